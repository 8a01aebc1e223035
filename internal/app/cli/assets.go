package cli

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/assetlist"
	"github.com/kbd/kbd/internal/base/textfile"
)

// An asset is a name to judge, with the names around it.
type asset struct {
	name  string
	scene []string
}

// assetFlags are the ways to name a game's assets, beside the arguments.
type assetFlags struct {
	files, extensions []string
	column            string
}

func (f *assetFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.files, "file", nil, "read names from a `file`, one a line or a column of CSV; - is standard input")
	cmd.Flags().StringVar(&f.column, "column", "", "the `heading` or number of the column of names in a --file (default the one headed name, asset or the like)")
	cmd.Flags().StringSliceVar(&f.extensions, "extensions", nil, "the `extensions` of the assets in a folder (default those of models, else of images)")
}

// read lists the assets that the arguments and then the files name. An argument
// that is a folder stands for the assets in it, and each subfolder is a scene.
func (f *assetFlags) read(cmd *cobra.Command, args []string) ([]asset, error) {
	if len(args)+len(f.files) == 0 {
		return nil, fmt.Errorf("give assets' names, a folder or --file; see '%s --help'", cmd.CommandPath())
	}
	var assets []asset
	for _, arg := range args {
		local := arg
		info, err := os.Stat(local)
		if err != nil { // A script may have been written for Windows.
			local = strings.ReplaceAll(arg, `\`, "/")
			info, err = os.Stat(local)
		}
		switch {
		case err == nil && info.IsDir() && (local == arg || strings.Trim(local, "/") != ""):
			found, err := f.readFolder(local)
			if err != nil {
				return nil, err
			}
			for _, asset := range found {
				warnOfSlip(cmd, asset.name, false)
			}
			assets = append(assets, found...)
		case strings.HasSuffix(arg, "/") || strings.HasSuffix(arg, `\`):
			return nil, fmt.Errorf("%s: no such folder", arg)
		case err != nil && meantAsFolder(local):
			return nil, fmt.Errorf("%s: no such folder; to judge it as an asset's name, give it with --file", arg)
		case strings.TrimSpace(arg) == "":
			return nil, fmt.Errorf("an asset's name is empty: argument %d", slices.Index(args, arg)+1)
		default:
			warnOfSlip(cmd, arg, err == nil)
			assets = append(assets, asset{name: arg})
		}
	}
	for _, file := range f.files {
		names, err := f.readList(cmd, file)
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			cmd.PrintErrf("warning: there are no names in --file %s\n", printable(file))
		}
		for _, name := range names {
			assets = append(assets, asset{name: name})
		}
	}
	return assets, nil
}

// meantAsFolder reports whether an argument that isn't on disk looks like a slip in a folder's
// path: it has no extension, and starts with . or .. or in a folder that exists. An engine's
// own path, such as /Game/Props/Chair, does neither, and one that lacks only its extension is an asset.
func meantAsFolder(arg string) bool {
	slashed := filepath.ToSlash(arg)
	first, _, nested := strings.Cut(strings.TrimPrefix(slashed, "/"), "/")
	if !nested || path.Ext(slashed) != "" {
		return false
	}
	if strings.HasPrefix(slashed, "/") {
		first = "/" + first
	}
	if info, err := os.Stat(first); err != nil || !info.IsDir() {
		return false
	}
	beside, _ := os.ReadDir(filepath.Dir(arg))
	return !slices.ContainsFunc(beside, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), filepath.Base(arg)+".") })
}

func (f *assetFlags) readFolder(folder string) ([]asset, error) {
	names, err := assetlist.Find(folder, f.extensions)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s: no assets in this folder; name their extensions with --extensions", folder)
	}
	// Each subfolder's assets stay together, in the output too.
	var order []string
	scenes := map[string][]string{}
	for _, name := range names {
		dir := path.Dir(name)
		if scenes[dir] == nil {
			order = append(order, dir)
		}
		scenes[dir] = append(scenes[dir], name)
	}
	assets := make([]asset, 0, len(names))
	for _, dir := range order {
		scene := sample(scenes[dir])
		for _, name := range scenes[dir] {
			assets = append(assets, asset{name, scene})
		}
	}
	return assets, nil
}

// sample takes names evenly from a scene so large that looking at all of it, for each of its assets, would take minutes.
func sample(scene []string) []string {
	const most = 5000
	if len(scene) <= most {
		return scene
	}
	taken := make([]string, most)
	for i := range taken {
		taken[i] = scene[int64(i)*int64(len(scene))/most]
	}
	return taken
}

func (f *assetFlags) readList(cmd *cobra.Command, file string) ([]string, error) {
	var data []byte
	var err error
	if file == "-" {
		file = "standard input"
		data, err = textfile.ReadAll(file, cmd.InOrStdin(), assetlist.MaxBytes)
	} else {
		data, err = textfile.ReadFile(file, assetlist.MaxBytes)
	}
	if err != nil {
		return nil, err
	}
	return assetlist.Parse(file, data, f.column)
}

// warnOfSlip speaks of a name that can be judged, but likely not as it was meant.
func warnOfSlip(cmd *cobra.Command, name string, onDisk bool) {
	switch {
	case !utf8.ValidString(name):
		cmd.PrintErrf("warning: the name %q is not UTF-8, so its words are cut at the bytes shown\n", name)
	case onDisk && slices.Contains([]string{".txt", ".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(name))):
		cmd.PrintErrf("warning: %q is taken as one asset's name; to read the names in it, give it with --file\n", name)
	}
}
