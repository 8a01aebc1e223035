// Package assetlist finds the names of a game's assets, in a folder or in a list that someone saved.
package assetlist

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxNames   = 500_000
	maxEntries = 5_000_000
	maxDepth   = 100
)

var (
	modelExtensions = strings.Fields(`fbx obj glb gltf dae blend max ma mb 3ds stl ply usd usda usdc usdz abc vox mdl mesh dts
		prefab uasset tscn scn`)
	spriteExtensions = strings.Fields("png jpg jpeg svg webp gif tga psd ase aseprite")
	// Unreal keeps everything in .uasset files, and tells them apart by these prefixes.
	unrealNonModels = strings.Fields("t_ m_ mi_ mf_ mpc_ a_ am_ as_ abp_ bs_ phys_ pa_ skel_ s_ sc_ sw_ ns_ ps_ wbp_ dt_")
)

// Find lists the assets in a folder and below it, as sorted paths with slashes.
// With no extensions given, they are its models, prefabs and scenes or, if it
// has none of those, its images. Hidden files and folders are left out. Links to
// folders are followed, but none is read twice, and none above this one.
func Find(folder string, extensions []string) ([]string, error) {
	f := finder{wanted: modelExtensions, fallback: spriteExtensions, seen: map[string]bool{}}
	if len(extensions) > 0 {
		f.wanted, f.fallback = nil, nil
		for _, e := range extensions {
			f.wanted = append(f.wanted, strings.ToLower(strings.TrimLeft(strings.TrimSpace(e), "*.")))
		}
	}
	if err := f.find(folder); err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	if len(f.assets) == 0 {
		f.assets = f.sprites
	}
	if len(f.assets) > maxNames {
		return nil, fmt.Errorf("%s: there are more than %d assets; give one subfolder at a time", folder, maxNames)
	}
	slices.Sort(f.assets)
	return f.assets, nil
}

type finder struct {
	wanted, fallback []string
	assets, sprites  []string
	entries          int
	seen             map[string]bool // By path on disk.
	links            []place         // They wait, so that a folder is found under its own name first.
}

// A place is a folder's name among the assets, and its path on disk, without links.
type place struct{ name, path string }

func (f *finder) find(folder string) error {
	root, err := filepath.Abs(folder)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return err
	}
	for above := root; above != filepath.Dir(above); above = filepath.Dir(above) {
		f.seen[filepath.Dir(above)] = true
	}
	f.links = []place{{"", root}}
	for i := 0; i < len(f.links) && err == nil; i++ {
		err = f.read(f.links[i])
	}
	return err
}

func (f *finder) read(folder place) error {
	if f.seen[folder.path] {
		return nil
	}
	f.seen[folder.path] = true
	if strings.Count(folder.name, "/") >= maxDepth {
		return fmt.Errorf("folders are nested more than %d deep, in %.80q", maxDepth, folder.name)
	}
	entries, err := os.ReadDir(folder.path)
	if err != nil {
		return err
	}
	if f.entries += len(entries); f.entries > maxEntries {
		return fmt.Errorf("there are more than %d files; give the folder of the assets", maxEntries)
	}
	for _, entry := range entries {
		at := place{path.Join(folder.name, entry.Name()), filepath.Join(folder.path, entry.Name())}
		switch base := strings.ToLower(entry.Name()); {
		case base[0] == '.' || base == "__macosx":
		case entry.IsDir():
			if err := f.read(at); err != nil {
				return err
			}
		// A junction of Windows is irregular.
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && f.follow(at):
		default:
			f.add(at.name, base)
		}
	}
	return nil
}

// follow reports whether a link leads to a folder, which is then read later.
func (f *finder) follow(link place) bool {
	if info, err := os.Stat(link.path); err != nil || !info.IsDir() {
		return false
	}
	if target, err := filepath.EvalSymlinks(link.path); err == nil {
		link.path = target
	}
	f.links = append(f.links, link)
	return true
}

// add keeps one name past the limit, and no more.
func (f *finder) add(name, base string) {
	switch extension := strings.TrimPrefix(path.Ext(base), "."); {
	case extension == "uasset" && slices.ContainsFunc(unrealNonModels, func(p string) bool { return strings.HasPrefix(base, p) }):
	case slices.Contains(f.wanted, extension) && len(f.assets) <= maxNames:
		f.assets = append(f.assets, name)
	case slices.Contains(f.fallback, extension) && len(f.sprites) <= maxNames:
		f.sprites = append(f.sprites, name)
	}
}
