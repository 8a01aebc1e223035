// Package level reads the levels of other editors: Tiled's maps, glTF and Godot's scenes.
//
// [Read] finds the things in a level, with their names and places. [Level.Into]
// writes them to a world file as instances, most of them of assets, and the next
// time brings that file up to date without undoing what a designer has done there.
package level

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// MaxBytes is the size of the largest file that is read. Of a GLB only the part
// that describes the scene counts, and the rest may be cut off.
const MaxBytes = 256 << 20

// The limits of a level with all the files that it refers to.
const (
	maxThings = 200_000
	maxSpaces = 5_000
	maxNodes  = 2_000_000 // With those of instanced scenes.
	// maxValues is for each JSON file. It also bounds what templates, tiles and instanced scenes repeat.
	maxValues = 20_000_000
	maxFiles  = 20_000
	maxDepth  = 200
	// maxCopies is for one mesh. More of them are ground cover, such as grass.
	maxCopies     = 10_000
	maxCoordinate = 1e9
)

// Options say how to read a level. Where Scale, Tiles or Skip is left out,
// [Level.Into] takes it from the level's last import into that world file.
type Options struct {
	// Open reads a file that the level refers to: a tileset, a template or a scene.
	// The path has slashes, and is joined to the folder of the level's name. A file
	// that can't be had is a warning, and with a nil Open none can.
	Open func(path string) ([]byte, error)
	// List gives the names in a folder, with a slash after those of folders. It is used to
	// find a Tiled project, and the files that Godot knows by a uid. [ListFolder] lists the disk.
	List func(folder string) ([]string, error)
	// Scale is the metres in a tile, a unit of a 3D scene, or a pixel of one of
	// Godot's 2D scenes. The default is 1, and 0.01 for that pixel.
	Scale float64
	// Tiles also places the painted tiles that have a class in Tiled, or a name in Godot. Solid tiles and doors are always placed.
	// NoTiles turns that off after an import that had it on.
	Tiles, NoTiles bool
	// Skip has patterns, as of [path.Match], for the names of layers, objects and
	// nodes to leave out with all that they hold. An empty pattern skips nothing.
	Skip []string
}

// A Level is what was found in a file.
type Level struct {
	// Source tells this level's instances from others' in a world file. It starts
	// as the file's name, without its folder.
	Source string

	data []byte
	read *reader
}

// thing is what will become one instance. Its place is in metres, with y up.
type thing struct {
	// key tells it from the others in every version of the level.
	key, name string
	// assets are what it may be an instance of, best first.
	assets       []string
	at, rotation vector
	size         vector   // Of a rectangle on the ground, or zero.
	outline      []vector // The corners of a polygon within that rectangle.
	// extent is the size of a wall, a door or the like, or zero. With solid it blocks walking, whatever its asset is.
	extent      vector
	solid       bool
	parent      *thing
	properties  []property
	uncertainty uncertainty
	pos         world.Pos
}

// uncertainty says how much of a thing is unknown because a file can't be read.
type uncertainty int

const (
	certain      uncertainty = iota
	unknownKind              // Its asset may be wrong, and it may have more properties.
	unknownPlace             // Its place may be wrong too.
)

type reader struct {
	Options
	name     string
	things   []*thing
	problems world.Problems
	matched  map[string]bool // The patterns of Skip that have matched a name.
	keys     map[string]int  // How many things have asked for each key.
	tallies  tallies
	// missing has the keys at and below which things may be absent because a file can't be read.
	missing  map[string]bool
	barriers barriers
	unit     float64  // The default scale.
	project  string   // The name of the Tiled project that has classes for the level.
	world    string   // The world file that the level was exported from, less its instances.
	classed  []*thing // The things to which such a project could give properties.
	// What has been used of the limits, by the files that the level refers to and by what it repeats.
	opened, bytes, copiedValues, meshCopies int
	memory                                  memory.Gauge
}

func newReader(name string, options Options) *reader {
	return &reader{Options: options, name: name, matched: map[string]bool{}, keys: map[string]int{}, missing: map[string]bool{}, barriers: barriers{}, unit: 1}
}

func (r *reader) scale() float64 { return cmp.Or(r.Scale, r.unit) }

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
	r := newReader(name, options)
	whole := world.Pos{File: name}
	switch extension := strings.ToLower(path.Ext(name)); {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		r.problems.Addf(whole, "this is a pointer of Git LFS, and not the file; run git lfs pull")
	case extension == ".glb", extension == ".gltf" && bytes.HasPrefix(data, []byte("glTF")):
		r.gltf(data)
	case len(data) > MaxBytes:
		r.problems.Addf(whole, "larger than the limit of %d MiB", MaxBytes>>20)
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
	r.problems = append(r.problems, r.tallies.warnings()...)
	for _, pattern := range options.Skip {
		if pattern != "" && !r.matched[pattern] {
			warnf(&r.problems, whole, "%q skips nothing that would be placed; it is one pattern, and letter case counts", pattern)
		}
	}
	if len(r.things) == 0 {
		warnf(&r.problems, whole, "nothing was found to place")
	}
	return &Level{Source: sourceOf(name), data: data, read: r}, nil
}

func sourceOf(name string) string { return norm.NFC.String(path.Base(toSlash(name))) }

func toSlash(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// stem is a file's name without its folder and extension.
func stem(name string) string {
	if name == "" {
		return ""
	}
	name = path.Base(toSlash(name))
	return strings.TrimSuffix(name, path.Ext(name))
}

func warnf(problems *world.Problems, pos world.Pos, format string, args ...any) {
	*problems = append(*problems, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}

// skips reports whether a layer, an object or a node is to be left out.
func (r *reader) skips(name string, properties []property) bool {
	skip := find(properties, "ignore").is("true")
	for _, pattern := range r.Skip {
		if ok, _ := path.Match(norm.NFC.String(pattern), norm.NFC.String(name)); ok && pattern != "" { // Read has checked it.
			skip, r.matched[pattern] = true, true
		}
	}
	return skip
}

func (r *reader) add(t *thing) {
	switch {
	case len(r.things) == maxThings:
		r.problems.Addf(world.Pos{File: r.name}, "the level has more than the limit of %d things", maxThings)
	case len(r.things) > maxThings:
		return
	case slices.ContainsFunc(slices.Concat(t.at[:], t.size[:], t.extent[:], t.rotation[:]), func(v float64) bool { return !(math.Abs(v) <= maxCoordinate) }):
		r.problems.Addf(t.pos, "%q is more than 10⁹ m away or across, or its place is no number", t.name)
	}
	if r.keys[t.key]++; r.keys[t.key] > 1 {
		t.key = fmt.Sprintf("%s#%d", t.key, r.keys[t.key])
	}
	r.memory.Add(500 + t.textBytes())
	r.things = append(r.things, t)
}

// textBytes is about how much a thing's names and properties take in a world file.
func (t *thing) textBytes() int {
	n := len(t.key) + len(t.name)
	for _, asset := range t.assets {
		n += len(asset)
	}
	for _, p := range t.properties {
		n += 32 + len(p.name) + len(p.value)
	}
	return n
}

// countCopied counts values that are copied from a template, a tile or a scene, and reports whether they are
// within the limit.
func (r *reader) countCopied(count int) bool {
	if r.copiedValues <= maxValues && r.copiedValues+count > maxValues {
		r.problems.Addf(world.Pos{File: r.name}, "with what its templates, tiles and instanced scenes repeat, the level has more than the limit of %d values", maxValues)
	}
	r.copiedValues += count
	r.memory.Add(100 * count)
	return r.copiedValues <= maxValues
}
