package cli

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/internal/app/assetlist"
	"github.com/kbd/kbd/internal/base/loosepath"
)

// A kitAsset is an asset of a kit, with the path of its file if it has one.
type kitAsset struct {
	generate.Asset
	file string
}

// readKits lists the assets of folders, lists of names and single models. An asset's name is its path within its
// folder, with the folder's name before it if an earlier kit has the same.
func readKits(cmd *cobra.Command, args []string) (assets []kitAsset, err error) {
	taken := map[string]string{}
	for _, arg := range args {
		found, err := readKit(cmd, arg)
		if err != nil {
			return nil, err
		}
		for _, a := range found {
			if file, ok := taken[a.Name]; ok && a.file != "" && !sameFile(file, a.file) {
				a.Name = path.Join(a.Kit, a.Name)
			}
			taken[a.Name], assets = a.file, append(assets, a)
		}
		if len(assets) > generate.MaxAssets {
			return nil, fmt.Errorf("%s: there are more than %d assets; give the folders that this place needs", arg, generate.MaxAssets)
		}
	}
	return assets, nil
}

func readKit(cmd *cobra.Command, arg string) (assets []kitAsset, err error) {
	info, err := os.Stat(arg)
	absolute, _ := filepath.Abs(arg) // Only its last element is used.
	var names []string
	switch {
	case err != nil && arg != "-":
		return nil, fmt.Errorf("%s: no such folder or list of names; name a place with --place%s", arg, foldersBeside(arg))
	case arg != "-" && info.IsDir():
		if names, err = assetlist.Find(arg, nil); err == nil && len(names) == 0 {
			err = fmt.Errorf("%s: no models in this folder, such as .gltf, .glb, .obj or .fbx%s", arg, foldersBeside(arg))
		}
		// A folder that holds only folders may hold several kits, but more often one kit's furniture, walls and props.
		for _, name := range names {
			assets = append(assets, kitAsset{generate.Asset{Name: name, Kit: filepath.Base(absolute)}, filepath.Join(arg, filepath.FromSlash(name))})
		}
	case level.CanMeasure(arg):
		assets = []kitAsset{{generate.Asset{Name: filepath.Base(arg), Kit: filepath.Base(filepath.Dir(absolute))}, arg}}
	default:
		if names, err = new(assetFlags).readList(cmd, arg); err == nil && len(names) == 0 {
			err = fmt.Errorf("%s: there are no names in this list", arg)
		}
		for _, name := range names {
			assets = append(assets, kitAsset{Asset: generate.Asset{Name: name, Kit: filepath.Base(absolute)}})
		}
	}
	return assets, err
}

// foldersBeside names some folders next to a path that have assets in them.
func foldersBeside(arg string) string {
	const maxEntries = 200
	parent := filepath.Dir(filepath.Clean(arg))
	entries, _ := os.ReadDir(parent) // It is only a hint.
	var found []string
	for _, e := range entries[:min(len(entries), maxEntries)] {
		inside, _ := level.ListFolder(filepath.Join(parent, e.Name()))
		for _, name := range inside {
			if level.CanMeasure(name) && len(found) < 5 {
				found = append(found, filepath.Join(parent, e.Name()))
				break
			}
		}
	}
	if len(found) == 0 {
		return ""
	}
	return ". Beside it, these have models: " + strings.Join(found, ", ")
}

// measure gives assets the shapes of their files. One that can't be read is left out, with a warning.
func measure(cmd *cobra.Command, assets []kitAsset) (measured []generate.Asset, err error) {
	open := loosepath.Reader(level.MaxBytes)
	for _, a := range assets {
		if level.CanMeasure(a.file) {
			data, err := open(a.file)
			if err != nil {
				cmd.PrintErrf("warning: %s: %s; it is left out\n", printable(a.file), printable(err.Error()))
				continue
			}
			shape, err := level.Measure(filepath.ToSlash(a.file), data, open)
			if a.Shape = &shape; err != nil {
				first, _, _ := strings.Cut(err.Error(), "\n")
				cmd.PrintErrf("warning: %s; it is left out\n", printable(first))
				continue
			}
		}
		measured = append(measured, a.Asset)
	}
	if len(measured) == 0 && len(assets) > 0 {
		return nil, fmt.Errorf("none of the kit's %d models can be read", len(assets))
	}
	return measured, nil
}
