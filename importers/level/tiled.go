package level

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/world"
)

// flipBits are the top four of a tile's number.
const flipBits = 0xf0000000

var blankTile = &tiledTile{}

type tiledReader struct {
	*reader
	*tiledFile
	files   map[string]*tiledFile // Nil for one that can't be had.
	ids     map[int]bool
	unnamed int
	cells   int
}

func (r *reader) tiled(data []byte) {
	t := &tiledReader{reader: r, tiledFile: r.readTiled(r.name, data, "map"), files: map[string]*tiledFile{}, ids: map[int]bool{}}
	if t.tiledFile == nil {
		return
	}
	if !(t.TileWidth > 0 && t.TileHeight > 0) {
		r.problems.Addf(world.Pos{File: r.name}, "the map needs a tilewidth and a tileheight above 0")
		return
	}
	t.Tilesets = slices.DeleteFunc(t.Tilesets, func(set *tiledTileset) bool { return set == nil })
	slices.SortStableFunc(t.Tilesets, func(a, b *tiledTileset) int { return cmp.Compare(a.FirstGID, b.FirstGID) })
	t.layers(t.Layers, vector{})
}

func (t *tiledReader) place(pos world.Pos) world.Pos { return cmp.Or(pos, world.Pos{File: t.name}) }

// load reads a tileset or a template, or gives nil.
func (t *tiledReader) load(file, kind string, pos world.Pos) *tiledFile {
	if f, known := t.files[kind+file]; known {
		return f
	}
	t.files[kind+file] = nil
	if data, err := t.open(file); err == nil {
		t.files[kind+file] = t.readTiled(file, data, kind)
	} else {
		warnf(&t.problems, t.place(pos), "the %s %s can't be read, so its classes, sizes and properties are missing: %v", kind, file, err)
	}
	return t.files[kind+file]
}

// tile finds a tile, which is blank if nothing is said of it, and its tileset's
// alignment. The sets are in order, and were listed in that file.
func (t *tiledReader) tile(gid uint32, sets []*tiledTileset, file string) (tile *tiledTile, alignment string) {
	gid &^= flipBits
	i, _ := slices.BinarySearchFunc(sets, gid+1, func(set *tiledTileset, gid uint32) int { return cmp.Compare(set.FirstGID, gid) })
	if i == 0 {
		return blankTile, ""
	}
	set := sets[i-1]
	if set.byID == nil {
		if set.Source != "" {
			external := orZero(t.load(beside(file, set.Source), "tileset", set.pos))
			if t.repeat(len(external.Tiles)) {
				set.Tiles, set.ObjectAlignment = external.Tiles, external.ObjectAlignment
			}
		}
		set.byID = map[uint32]*tiledTile{}
		for i := range set.Tiles {
			set.byID[set.Tiles[i].ID] = &set.Tiles[i]
		}
	}
	return cmp.Or(set.byID[gid-set.FirstGID], blankTile), set.ObjectAlignment
}

// layers reads some whose groups are shifted by an offset, in tiles.
func (t *tiledReader) layers(layers []*tiledLayer, offset vector) {
	for _, l := range layers {
		if l == nil || t.skips(l.Name, l.Properties) {
			continue
		}
		shifted := offset
		if across, down := l.OffsetX/t.TileWidth, l.OffsetY/t.TileHeight; t.Orientation == "isometric" {
			shifted[0], shifted[2] = shifted[0]+down+across, shifted[2]+down-across // The offset is on the screen.
		} else {
			shifted[0], shifted[2] = shifted[0]+across, shifted[2]+down
		}
		t.layers(l.Layers, shifted)
		t.unnamed = 0
		for _, o := range l.Objects {
			if o != nil {
				t.object(*o, shifted)
			}
		}
		if t.unnamed > 0 {
			warnf(&t.problems, t.place(l.pos), "the layer %q has objects with no name, class or image, which are left out: %d", l.Name, t.unnamed)
		}
		if l.Type == "tilelayer" && t.Options.Tiles {
			t.tileLayer(l, shifted)
		}
	}
}

func (t *tiledReader) object(o tiledObject, offset vector) {
	sets, file := t.Tilesets, t.name
	if o.Template != "" {
		name := beside(t.name, o.Template)
		template := orZero(t.load(name, "template", o.pos))
		base := orZero(template.Object)
		if !t.repeat(len(base.Properties) + len(base.Polygon) + len(base.Polyline)) {
			return
		}
		if o.GID == nil && template.Tileset != nil {
			sets, file = []*tiledTileset{template.Tileset}, name
		}
		o.Name, o.GID, o.Properties = cmp.Or(o.Name, base.Name), cmp.Or(o.GID, base.GID), slices.Concat(base.Properties, o.Properties)
		o.Width, o.Height, o.Rotation = cmp.Or(o.Width, base.Width), cmp.Or(o.Height, base.Height), cmp.Or(o.Rotation, base.Rotation)
		o.Class = new(cmp.Or(orZero(o.Class), orZero(o.Type), orZero(base.Class), orZero(base.Type)))
		if len(o.Polygon)+len(o.Polyline) == 0 {
			o.Polygon, o.Polyline = base.Polygon, base.Polyline
		}
		if base.Text != nil {
			return
		}
	}
	tile, alignment := blankTile, "topleft"
	if orZero(o.GID) != 0 {
		if tile, alignment = t.tile(*o.GID, sets, file); alignment == "" || alignment == "unspecified" {
			alignment = "bottomleft"
		}
	}
	if !t.repeat(len(tile.Properties)) {
		return
	}
	name, properties := orZero(o.Name), slices.Concat(tile.Properties, o.Properties)
	if o.Text != nil || t.skips(name, properties) {
		return
	}
	out := &thing{key: strconv.Itoa(o.ID), name: name, properties: properties, pos: t.place(o.pos)}
	if o.ID == 0 || t.ids[o.ID] {
		out.key = fmt.Sprintf("%s at %v,%v #%d", name, o.X, o.Y, len(t.things)) // Old maps have no ids.
	}
	t.ids[o.ID] = true
	out.assets = telling(cmp.Or(orZero(o.Class), orZero(o.Type), tile.Class, tile.Type), uncopied(name), stem(tile.Image), stem(o.Template))
	if len(out.assets) == 0 && find(properties, "asset").value+find(properties, "class").value == "" {
		t.unnamed++
		return
	}
	t.locate(out, o, alignment, offset)
	t.add(out)
}

// broadName fits the classes that sort objects without saying what each is.
var broadName = regexp.MustCompile(`(?i)^(furniture|food|props|items|objects|pickup|collectible|interact(able|ive)|spawn(_?point|er)?|enemy|person|static|scenery)$`)

// telling puts the names that say what a thing is before the others.
func telling(names ...string) []string {
	var first, last []string
	for _, name := range names {
		if name = strings.TrimSpace(name); !plainName.MatchString(name) && !broadName.MatchString(name) {
			first = append(first, name)
		} else if name != "" {
			last = append(last, name)
		}
	}
	return append(first, last...)
}

// locate puts a thing at the middle of its object, which turns about its own x and y.
func (t *tiledReader) locate(out *thing, o tiledObject, alignment string, offset vector) {
	size := vector{orZero(o.Width), 0, orZero(o.Height)}
	var middle vector
	if strings.Contains(alignment, "left") {
		middle[0] = size[0] / 2
	} else if strings.Contains(alignment, "right") {
		middle[0] = -size[0] / 2
	}
	if strings.Contains(alignment, "top") {
		middle[2] = size[2] / 2
	} else if strings.Contains(alignment, "bottom") {
		middle[2] = -size[2] / 2
	}
	if points := slices.Concat(o.Polygon, o.Polyline); len(points) > 0 {
		least, most := points[0], points[0]
		for _, p := range points {
			least.X, least.Y, most.X, most.Y = min(least.X, p.X), min(least.Y, p.Y), max(most.X, p.X), max(most.Y, p.Y)
		}
		middle, size = vector{(least.X + most.X) / 2, 0, (least.Y + most.Y) / 2}, vector{most.X - least.X, 0, most.Y - least.Y}
	}
	turned := turn(1, -orZero(o.Rotation)*math.Pi/180)
	perTile, spin := vector{1 / t.TileWidth, 1, 1 / t.TileHeight}, turned
	if t.Orientation == "isometric" {
		// Both axes count in tile heights, objects turn on the screen, and a picture stands on its place.
		w := t.TileWidth / t.TileHeight
		toScreen := transform{{w / 2, 0, -w / 2, 0}, {0, 1, 0, 0}, {0.5, 0, 0.5, 0}}
		spin = transform{{1 / w, 0, 1, 0}, {0, 1, 0, 0}, {-1 / w, 0, 1, 0}}.of(turned).of(toScreen)
		if perTile[0] = perTile[2]; orZero(o.GID) != 0 {
			middle = vector{}
		}
	}
	metres := scaling(vector{1, 1, 1}.times(cmp.Or(t.Scale, 1)))
	out.at = metres.of(translation(offset)).of(scaling(perTile)).of(translation(vector{o.X, 0, o.Y})).of(spin).of(translation(middle)).origin()
	out.size, out.rotation = metres.of(scaling(perTile)).of(translation(size)).origin(), turned.angles()
}
