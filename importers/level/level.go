// Package level reads the levels of other editors: Tiled's maps, glTF and Godot's scenes.
//
// [Read] finds the things in a level, with their names and places. [Level.Into]
// writes them to a world file as instances, most of them of assets, and the next
// time brings that file up to date without undoing what a designer has done there.
package level

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/world"
)

// MostBytes is the size of the largest file that is read. Of a GLB only the part
// that describes the scene counts, and the rest may be cut off.
const MostBytes = 256 << 20

// The limits of a level with all the files that it refers to.
const (
	mostThings = 200_000
	mostSpaces = 5_000
	mostNodes  = 2_000_000 // With those of instanced scenes.
	// mostValues is for each JSON file. It also bounds what templates, tiles and instanced scenes repeat.
	mostValues = 20_000_000
	mostFiles  = 20_000
	mostDepth  = 200
	farthest   = 1e9
)

// Options say how to read a level.
type Options struct {
	// Open reads a file that the level refers to: a tileset, a template or a scene.
	// The path has slashes, and is joined to the folder of the level's name. A file
	// that can't be had is a warning, and with a nil Open none can.
	Open func(path string) ([]byte, error)
	// Scale is the metres in a tile, a unit of a 3D scene, or a pixel of one of
	// Godot's 2D scenes. The default is 1, and 0.01 for that pixel.
	Scale float64
	// Tiles also places each tile of Tiled's tile layers that has a class.
	Tiles bool
	// Skip has patterns, as of [path.Match], for the names of layers, objects and
	// nodes to leave out with all that they hold.
	Skip []string
}

// A Level is what was found in a file.
type Level struct {
	// Source tells this level's instances from others' in a world file. It starts
	// as the file's name, without its folder.
	Source string

	things   []*thing
	warnings world.Problems
	partial  bool // Whether the options have left something out.
}

// thing is one instance to be. Its place is in metres, with y up.
type thing struct {
	// key tells it from the others in every version of the level.
	key, name string
	// assets are what it may be an instance of, best first.
	assets       []string
	at, rotation vector
	size         vector // Of a rectangle on the ground, or zero.
	parent       *thing
	properties   []property
	pos          world.Pos
}

type reader struct {
	Options
	name     string
	things   []*thing
	problems world.Problems
	fitted   map[string]bool // The patterns of Skip that a name has fitted.
	// What has been used of the limits, by the files that the level refers to and by what it repeats.
	opened, bytes, repeated int
}

// Read reads a level in the format that the name's extension stands for: .tmx,
// .tmj, .json (Tiled's), .gltf, .glb or .tscn. An error about a file is
// [world.Problems].
func Read(name string, data []byte, options Options) (*Level, error) {
	if s := options.Scale; s != 0 && !(s >= 1e-6 && s <= 1e6) {
		return nil, fmt.Errorf("the scale is from 0.000001 to a million, not %v", s)
	}
	for _, pattern := range options.Skip {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("the pattern %q: %w", pattern, err)
		}
	}
	r := &reader{Options: options, name: name, fitted: map[string]bool{}}
	whole := world.Pos{File: name}
	switch extension := strings.ToLower(path.Ext(name)); {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		r.problems.Addf(whole, "this is a pointer of Git LFS, and not the file; run git lfs pull")
	case extension == ".glb", extension == ".gltf" && bytes.HasPrefix(data, []byte("glTF")):
		r.glb(data)
	case len(data) > MostBytes:
		r.problems.Addf(whole, "larger than the limit of %d MiB", MostBytes>>20)
	case extension == ".gltf":
		r.gltf(data)
	case extension == ".tmx" || extension == ".tmj" || extension == ".json":
		r.tiled(data)
	case extension == ".tscn" || extension == ".escn":
		r.godot(data)
	case extension == ".scn":
		r.problems.Addf(whole, "this is a binary scene; save it from Godot as .tscn")
	default:
		r.problems.Addf(whole, "a level's name ends in .tmx, .tmj, .gltf, .glb or .tscn")
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	for _, pattern := range options.Skip {
		if !r.fitted[pattern] {
			warnf(&r.problems, whole, "%q skips nothing that would be placed; it is one pattern, and letter case counts", pattern)
		}
	}
	if len(r.things) == 0 {
		warnf(&r.problems, whole, "nothing was found to place")
	}
	return &Level{Source: norm.NFC.String(path.Base(slashed(name))), things: r.things, warnings: r.problems, partial: len(r.fitted) > 0}, nil
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// stem is a file's name without its folder and extension.
func stem(name string) string {
	if name == "" {
		return ""
	}
	name = path.Base(slashed(name))
	return strings.TrimSuffix(name, path.Ext(name))
}

func warnf(problems *world.Problems, pos world.Pos, format string, args ...any) {
	*problems = append(*problems, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}

// skips reports whether a layer, an object or a node is to be left out.
func (r *reader) skips(name string, properties []property) bool {
	skip := find(properties, "ignore").is("true")
	for _, pattern := range r.Skip {
		if ok, _ := path.Match(norm.NFC.String(pattern), norm.NFC.String(name)); ok { // Read has checked it.
			skip, r.fitted[pattern] = true, true
		}
	}
	return skip
}

func (r *reader) add(t *thing) {
	switch {
	case len(r.things) == mostThings:
		r.problems.Addf(world.Pos{File: r.name}, "the level has more than the limit of %d things", mostThings)
	case len(r.things) > mostThings:
		return
	case slices.ContainsFunc(slices.Concat(t.at[:], t.size[:], t.rotation[:]), func(v float64) bool { return !(math.Abs(v) <= farthest) }):
		r.problems.Addf(t.pos, "%q is more than 10⁹ m away or across, or its place is no number", t.name)
	}
	r.things = append(r.things, t)
}

// beside is the path of what a file refers to.
func beside(file, reference string) string {
	if reference = slashed(reference); path.IsAbs(reference) || len(reference) > 1 && reference[1] == ':' {
		return reference
	}
	return path.Join(path.Dir(slashed(file)), reference)
}

func (r *reader) open(name string) ([]byte, error) {
	if r.Open == nil {
		return nil, errors.New("it didn't come with the level")
	}
	if r.opened > mostFiles || r.bytes > MostBytes {
		return nil, errors.New("the level is past its limits")
	}
	data, err := r.Open(name)
	if r.opened, r.bytes = r.opened+1, r.bytes+len(data); r.opened > mostFiles || r.bytes > MostBytes {
		r.problems.Addf(world.Pos{File: r.name}, "the level refers to more than the limit of %d files, or of %d MiB in all", mostFiles, MostBytes>>20)
		return nil, errors.New("the level is past its limits")
	}
	return data, err
}

// repeat counts values that are copied from a template, a tile or a scene, and says whether they may be.
func (r *reader) repeat(count int) bool {
	if r.repeated <= mostValues && r.repeated+count > mostValues {
		r.problems.Addf(world.Pos{File: r.name}, "with what its templates, tiles and instanced scenes repeat, the level has more than the limit of %d values", mostValues)
	}
	r.repeated += count
	return r.repeated <= mostValues
}
