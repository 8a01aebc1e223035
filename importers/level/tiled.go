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
	types   tiledTypes
	unnamed int
	cells   int
	// perPixel turns an object's coordinates into tiles, and fromScreen turns a
	// distance on the screen into such coordinates.
	perPixel, fromScreen transform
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
	t.perPixel, t.fromScreen = scaling(vector{1 / t.TileWidth, 1, 1 / t.TileHeight}), identity
	switch w := t.TileWidth / t.TileHeight; t.Orientation {
	case "isometric": // Both axes count in tile heights.
		t.perPixel[0][0], t.fromScreen = 1/t.TileHeight, transform{{1 / w, 0, 1, 0}, {0, 1, 0, 0}, {-1 / w, 0, 1, 0}}
	case "oblique":
		t.fromScreen = transform{{1, 0, t.SkewX / t.TileHeight, 0}, {0, 1, 0, 0}, {t.SkewY / t.TileWidth, 0, 1, 0}}.inverse()
	}
	t.types = r.tiledProject()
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

// tile finds a tile and its tileset. The tile is blank if the tileset says nothing of it. The sets are sorted by
// first id, and file is the one that lists them.
func (t *tiledReader) tile(gid uint32, sets []*tiledTileset, file string) (*tiledTile, *tiledTileset) {
	gid &^= flipBits
	i, _ := slices.BinarySearchFunc(sets, gid+1, func(set *tiledTileset, gid uint32) int { return cmp.Compare(set.FirstGID, gid) })
	if i == 0 {
		return blankTile, &tiledTileset{}
	}
	set := sets[i-1]
	if set.byID == nil {
		if set.Source != "" {
			external := t.load(relativeTo(file, set.Source), "tileset", set.pos)
			if set.missing = external == nil; external != nil && t.countCopied(len(external.Tiles)+len(external.TileProperties)) {
				first := set.FirstGID
				*set = external.tiledTileset
				set.FirstGID = first
			}
		}
		set.index()
	}
	return cmp.Or(set.byID[gid-set.FirstGID], blankTile), set
}

// index fills byID. A tile that is cut from an atlas loses its image, whose name says nothing of the tile.
func (set *tiledTileset) index() {
	set.byID = map[uint32]*tiledTile{}
	corners, isAtlas := map[string]tiledPoint{}, map[string]bool{}
	for _, tile := range set.Tiles {
		corner, seen := corners[tile.Image]
		corners[tile.Image] = tiledPoint{tile.X, tile.Y}
		if area := tile.Width * tile.Height; seen && corner != corners[tile.Image] || area > 0 && area <= tile.ImageWidth*tile.ImageHeight/2 {
			isAtlas[tile.Image] = true
		}
	}
	for _, tile := range set.Tiles {
		if isAtlas[tile.Image] {
			tile.Image = ""
		}
		set.byID[tile.ID] = &tile
	}
	for id, properties := range set.TileProperties {
		set.byID[id] = cmp.Or(set.byID[id], &tiledTile{ID: id})
		set.byID[id].Properties = properties
	}
}

// layers reads layers whose groups are shifted by an offset, in tiles. Parallax depends on where a camera is, and
// shifts nothing here.
func (t *tiledReader) layers(layers []*tiledLayer, offset vector) {
	for _, l := range layers {
		if l == nil || t.skips(l.Name, t.resolve(l.Class, l.Properties)) {
			continue
		}
		shifted := offset.plus(t.perPixel.mul(t.fromScreen).apply(vector{l.OffsetX, 0, l.OffsetY}))
		t.layers(l.Layers, shifted)
		t.unnamed = 0
		for _, o := range l.Objects {
			if o != nil {
				t.object(*o, shifted)
			}
		}
		if t.unnamed > 0 {
			warnf(&t.problems, t.place(l.pos), "the layer %q has objects with no name, class or image of their own, which are left out: %d", l.Name, t.unnamed)
		}
		if l.Type == "tilelayer" {
			t.tileLayer(l, shifted)
		} else if l.Image != "" {
			t.imageLayer(l, shifted)
		}
	}
}

// imageLayer places an image that is said to be something. Any other is taken for a backdrop.
func (t *tiledReader) imageLayer(l *tiledLayer, offset vector) {
	properties := t.resolve(l.Class, l.Properties)
	if !declaresKind(properties) {
		t.tallies.add("image layers without the property asset are left out", l.Name, 1, t.place(l.pos))
		return
	}
	middle := t.perPixel.mul(t.fromScreen).apply(vector{l.ImageWidth / 2, 0, l.ImageHeight / 2})
	t.add(&thing{key: fmt.Sprint("layer ", l.ID), name: l.Name, properties: properties, pos: t.place(l.pos), at: offset.plus(middle).times(t.scale())})
}

func (t *tiledReader) object(o tiledObject, offset vector) {
	sets, file, missing := t.Tilesets, t.name, false
	if o.Template != "" {
		name := relativeTo(t.name, o.Template)
		template := orZero(t.load(name, "template", o.pos))
		base := orZero(template.Object)
		missing = template.Object == nil
		if !t.countCopied(len(base.Properties) + len(base.Polygon) + len(base.Polyline)) {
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
		if o.Text == nil {
			o.Text = base.Text
		}
	}
	tile, set := blankTile, (*tiledTileset)(nil)
	if orZero(o.GID) != 0 {
		tile, set = t.tile(*o.GID, sets, file)
		missing = missing || set.missing
	}
	if !t.countCopied(len(tile.Properties)) {
		return
	}
	name, class := orZero(o.Name), cmp.Or(orZero(o.Class), orZero(o.Type), tile.Class, tile.Type)
	out := &thing{key: strconv.Itoa(o.ID), name: name, properties: t.resolve(class, slices.Concat(tile.Properties, o.Properties)), pos: t.place(o.pos)}
	if t.skips(name, out.properties) {
		return
	}
	if o.Text != nil && class == "" && !declaresKind(out.properties) {
		t.tallies.add("text objects without a class are left out", name, 1, out.pos)
		return
	}
	if o.ID == 0 || t.ids[o.ID] {
		out.key = fmt.Sprintf("%s at %v,%v #%d", name, o.X, o.Y, len(t.things)) // Old maps have no ids.
	}
	if t.ids[o.ID] = true; missing {
		out.uncertainty = unknownPlace
	}
	out.assets = specificFirst(class, trimCopyNumber(name), stem(tile.Image), stem(o.Template))
	if len(out.assets) == 0 && !declaresKind(out.properties) {
		if t.unnamed++; missing {
			t.missing[out.key] = true
		}
		return
	}
	if class != "" {
		t.classed = append(t.classed, out)
	}
	t.locate(out, o, tile, set, offset)
	if len(out.assets) > 0 && len(o.Polygon)+len(o.Polyline) == 0 {
		barrier := t.barriers.of(out.assets[0])
		out.solid = isSolid(barrier == wallBarrier || len(tile.ObjectGroup.Objects) > 0, out.properties)
		if height := barrier.height(out.solid); height > 0 {
			out.extent = vector{cmp.Or(out.size[0], t.scale()), height, cmp.Or(out.size[2], t.scale())}
		}
	}
	t.add(out)
}

// broadName matches the classes that group objects without saying what each is.
var broadName = regexp.MustCompile(`(?i)^(furniture|food|props|items|objects|pickup|collectible|interact(able|ive)|spawn(_?point|er)?|enemy|person|static|scenery)$`)

// specificFirst puts the names that say what a thing is before the generic ones.
func specificFirst(names ...string) []string {
	var first, last []string
	for _, name := range names {
		if name = strings.TrimSpace(name); !genericName.MatchString(name) && !broadName.MatchString(name) {
			first = append(first, name)
		} else if name != "" {
			last = append(last, name)
		}
	}
	return append(first, last...)
}

// locate puts a thing at the middle of its object, which turns on the screen about
// its own x and y. The set is nil unless the object shows a tile.
func (t *tiledReader) locate(out *thing, o tiledObject, tile *tiledTile, set *tiledTileset, offset vector) {
	size, turned := vector{orZero(o.Width), 0, orZero(o.Height)}, axisRotation(1, -orZero(o.Rotation)*math.Pi/180)
	metres := scaling(vector{1, 1, 1}.times(t.scale()))
	onScreen := metres.mul(translation(offset)).mul(t.perPixel).mul(translation(vector{o.X, 0, o.Y})).mul(t.fromScreen).mul(turned)
	onGround := onScreen.mul(t.fromScreen.inverse())
	var points []vector
	for _, p := range slices.Concat(o.Polygon, o.Polyline) {
		points = append(points, vector{p.X, 0, p.Y})
	}
	switch {
	case len(points) > 0:
		lo, hi := bounds(points)
		out.at, size = onGround.apply(lo.plus(hi).times(0.5)), hi.plus(lo.times(-1))
		for _, p := range points[:len(o.Polygon)] {
			out.outline = append(out.outline, onGround.apply(p))
		}
	case set != nil:
		var middle vector
		middle, size = t.tileBox(size, tile, set)
		out.at = onScreen.apply(middle)
	default:
		out.at = onGround.apply(size.times(0.5))
	}
	out.size, out.rotation = metres.mul(t.perPixel).apply(size), turned.angles()
}

// tileBox gives the size of a tile object, and the offset on the screen from its x and y to its middle. On an
// isometric map that is to the middle of its lower edge, where it stands.
func (t *tiledReader) tileBox(given vector, tile *tiledTile, set *tiledTileset) (middle, size vector) {
	own := vector{cmp.Or(tile.Width, tile.ImageWidth, set.TileWidth, t.TileWidth), 0, cmp.Or(tile.Height, tile.ImageHeight, set.TileHeight, t.TileHeight)}
	size = vector{cmp.Or(given[0], own[0]), 0, cmp.Or(given[2], own[2])}
	middle = vector{set.TileOffset.X * size[0] / own[0], 0, set.TileOffset.Y * size[2] / own[2]}
	alignment, isometric := set.ObjectAlignment, t.Orientation == "isometric"
	if alignment == "" || alignment == "unspecified" {
		if alignment = "bottomleft"; isometric {
			alignment = "bottom"
		}
	}
	for side, half := range map[string]vector{"left": {size[0] / 2}, "right": {-size[0] / 2}, "top": {2: size[2] / 2}, "bottom": {2: -size[2] / 2}} {
		if strings.Contains(alignment, side) {
			middle = middle.plus(half)
		}
	}
	if isometric {
		middle[2] += size[2] / 2
	}
	return middle, size
}
