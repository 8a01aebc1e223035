package affordance

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/textfile"
)

// ParseNames reads a list of assets' names, one a line, in UTF-8 or UTF-16.
// Blank lines are skipped. The file's name is for errors.
func ParseNames(file string, data []byte) ([]string, error) {
	lines, err := textfile.Lines(file, data)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" }), err
}

var (
	modelExtensions = strings.Fields(`fbx obj glb gltf dae blend max ma mb 3ds stl ply usd usda usdc usdz abc vox mdl mesh dts
		prefab uasset tscn scn`)
	spriteExtensions = strings.Fields("png jpg jpeg svg webp gif tga psd ase aseprite")
	// Unreal keeps everything in .uasset files, and tells them apart by these prefixes.
	unrealNonModels = strings.Fields("t_ m_ mi_ mf_ mpc_ a_ am_ as_ abp_ bs_ phys_ pa_ skel_ s_ sc_ sw_ ns_ ps_ wbp_ dt_")
)

// FindAssets lists the assets in a folder and below it, as sorted paths with
// slashes. With no extensions given, they are its models, prefabs and scenes or,
// if it has none of those, its images. Hidden files and folders are left out.
func FindAssets(folder fs.FS, extensions ...string) ([]string, error) {
	wanted := modelExtensions
	if len(extensions) > 0 {
		wanted = nil
		for _, e := range extensions {
			wanted = append(wanted, strings.ToLower(strings.TrimLeft(strings.TrimSpace(e), "*.")))
		}
	}
	var assets, sprites []string
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		base := strings.ToLower(entry.Name())
		hidden := base[0] == '.' || base == "__macosx"
		extension := strings.TrimPrefix(path.Ext(base), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case extension == "uasset" && slices.ContainsFunc(unrealNonModels, func(p string) bool { return strings.HasPrefix(base, p) }):
		case slices.Contains(wanted, extension):
			assets = append(assets, name)
		case len(extensions) == 0 && slices.Contains(spriteExtensions, extension):
			sprites = append(sprites, name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(assets) == 0 {
		assets = sprites
	}
	slices.Sort(assets)
	return assets, nil
}
