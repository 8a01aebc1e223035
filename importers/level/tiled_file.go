package level

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/importers/internal/xmltree"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// tiledFile is a map, a tileset or a template, in the shape of Tiled's JSON. Its
// XML is read into the same.
type tiledFile struct {
	Type string
	// A map has these.
	Orientation, StaggerAxis, StaggerIndex string
	HexSideLength, SkewX, SkewY            float64
	Layers                                 []*tiledLayer
	Tilesets                               []*tiledTileset
	// A tileset has these. A map has the size of a tile too.
	tiledTileset
	// A template has these.
	Object  *tiledObject
	Tileset *tiledTileset
}

type tiledTileset struct {
	FirstGID              uint32
	Source                string
	ObjectAlignment       string
	TileWidth, TileHeight float64
	TileOffset            tiledPoint
	Tiles                 tiledTiles
	TileProperties        map[uint32]tiledProperties // Before Tiled 1.2.

	byID    map[uint32]*tiledTile
	missing bool // Whether its file can't be read.
	pos     world.Pos
}

type tiledPoint struct{ X, Y float64 }

type tiledTile struct {
	ID                      uint32
	Type, Class, Image      string
	ImageWidth, ImageHeight float64
	// X, Y, Width and Height are the part of the image that it shows. The default is all.
	X, Y, Width, Height float64
	Properties          tiledProperties
	// ObjectGroup has its collision shapes.
	ObjectGroup struct{ Objects []struct{} }
}

type tiledTiles []tiledTile

// UnmarshalJSON reads a list, or the object by ids that Tiled wrote before 1.2.
func (t *tiledTiles) UnmarshalJSON(data []byte) (err error) {
	var byID map[uint32]tiledTile
	if bytes.HasPrefix(data, []byte("{")) {
		err = json.Unmarshal(data, &byID)
	} else {
		err = json.Unmarshal(data, (*[]tiledTile)(t))
	}
	for id, tile := range byID {
		tile.ID = id
		*t = append(*t, tile)
	}
	if err != nil {
		return errors.New("a tileset's tiles are a list of objects, each with a whole number as its id and numbers as its sizes")
	}
	return nil
}

type tiledLayer struct {
	ID                int
	Type, Name, Class string
	OffsetX, OffsetY  float64
	Properties        tiledProperties
	Layers            []*tiledLayer
	Objects           []*tiledObject
	// An image layer has these.
	Image                   string
	ImageWidth, ImageHeight float64
	// A tile layer is one chunk, or on an infinite map has many.
	tiledChunk
	Chunks                []tiledChunk
	Encoding, Compression string

	pos world.Pos
}

type tiledChunk struct {
	X, Y, Width, Height int
	// Data is text in the layer's encoding, or a list of numbers.
	Data json.RawMessage
}

// tiledObject has nil for what it leaves to its template.
type tiledObject struct {
	ID                      int
	Name, Type, Class       *string
	Template                string
	X, Y                    float64
	Width, Height, Rotation *float64
	GID                     *uint32
	Polygon, Polyline       []tiledPoint
	Text                    any
	Properties              tiledProperties

	pos world.Pos
}

type tiledProperties []property

// UnmarshalJSON reads a list, or the object that Tiled wrote before 1.2.
func (p *tiledProperties) UnmarshalJSON(data []byte) error {
	var object map[string]any
	if json.Unmarshal(data, &object) == nil {
		*p = flatten("", object)
		return nil
	}
	var list []tiledValue
	if json.Unmarshal(data, &list) != nil {
		return errors.New("properties are a list of objects, each with a name and a value")
	}
	for _, item := range list {
		*p = append(*p, item.properties()...)
	}
	return nil
}

// tiledValue is a property, a member of a class or an item of a list, in JSON.
type tiledValue struct {
	Name, Type, PropertyType string
	Value                    any
}

func (v tiledValue) properties() (list []property) {
	switch value := v.Value.(type) {
	case []any:
		for _, item := range value {
			if typed, ok := item.(map[string]any); ok {
				kind, _ := typed["type"].(string)
				custom, _ := typed["propertytype"].(string)
				list = append(list, tiledValue{v.Name, kind, custom, typed["value"]}.properties()...)
			} else {
				list = append(list, flatten(v.Name, item)...)
			}
		}
		return []property{listOf(v.Name, list)}
	case map[string]any:
		list = []property{{name: v.Name, customType: v.PropertyType}}
		for _, member := range slices.Sorted(maps.Keys(value)) {
			list = append(list, tiledValue{Name: v.Name + "." + member, Value: value[member]}.properties()...)
		}
		return list
	}
	list = flatten(v.Name, v.Value)
	for i := range list {
		list[i].refers, list[i].customType = v.Type == "object", v.PropertyType
	}
	return list
}

// readTiled reads a file of a kind, or gives nil. Tiled lets any have either form.
func (r *reader) readTiled(name string, data []byte, kind string) *tiledFile {
	f, before := &tiledFile{}, len(r.problems)
	if text := bytes.TrimSpace(textfile.Decode(data[:min(len(data), 1024)])); !bytes.HasPrefix(text, []byte("<")) && !strings.EqualFold(path.Ext(name), ".tmx") {
		if r.decodeJSON(name, data, f) && f.Type == "" && f.Orientation != "" {
			f.Type = "map" // Tiled wrote no type before 1.0.
		} else if f.Type == "" && f.TileWidth > 0 {
			f.Type = "tileset"
		}
	} else if top, err := xmltree.Parse(name, data); err == nil {
		f = tmx{r}.file(lowered(top[0]))
	} else if problems, ok := errors.AsType[world.Problems](err); ok {
		r.problems = append(r.problems, problems...)
	}
	if len(r.problems) == before && (f.Type != kind || kind == "template" && f.Object == nil) {
		r.problems.Addf(world.Pos{File: name}, "this is not a %s of Tiled's", kind)
	}
	if len(r.problems) > before {
		return nil
	}
	return f
}

// tmx reads Tiled's XML.
type tmx struct{ *reader }

// lowered puts the names of elements and attributes in lower case, as all of Tiled's are.
func lowered(e *xmltree.Element) *xmltree.Element {
	e.Name = strings.ToLower(e.Name)
	for i, a := range e.Attributes {
		e.Attributes[i].Name.Local = strings.ToLower(a.Name.Local)
	}
	for _, child := range e.Children {
		lowered(child)
	}
	return e
}

func attribute(e *xmltree.Element, name string) string {
	value, _ := e.Attribute(name)
	return value
}

func optional(e *xmltree.Element, name string) *string {
	if value, ok := e.Attribute(name); ok {
		return &value
	}
	return nil
}

func (x tmx) parse(e *xmltree.Element, name, text string) float64 {
	v, err := strconv.ParseFloat(textfile.DecimalPoint(strings.TrimSpace(text)), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		if len(x.problems) < maxThings {
			x.problems.Addf(e.Pos, "the %s of <%s> is a number, not %.40q%s", name, e.Name, text, commaHint(text))
		}
		return 0
	}
	return v
}

func (x tmx) optionalNumber(e *xmltree.Element, name string) *float64 {
	if text, ok := e.Attribute(name); ok {
		return new(x.parse(e, name, text))
	}
	return nil
}

func (x tmx) number(e *xmltree.Element, name string) float64 {
	return orZero(x.optionalNumber(e, name))
}

func (x tmx) integer(e *xmltree.Element, name string) int64 {
	v := x.number(e, name)
	if v != math.Trunc(v) || math.Abs(v) > math.MaxUint32 {
		x.problems.Addf(e.Pos, "the %s of <%s> is a whole number of 32 bits, not %v", name, e.Name, v)
		return 0
	}
	return int64(v)
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

func (x tmx) file(e *xmltree.Element) *tiledFile {
	f := &tiledFile{
		Type: e.Name, Orientation: attribute(e, "orientation"), StaggerAxis: attribute(e, "staggeraxis"), StaggerIndex: attribute(e, "staggerindex"),
		HexSideLength: x.number(e, "hexsidelength"), SkewX: x.number(e, "skewx"), SkewY: x.number(e, "skewy"),
		Layers: x.layer(e).Layers, tiledTileset: *x.tileset(e),
	}
	for _, child := range e.Children {
		switch child.Name {
		case "tileset":
			f.Tileset = x.tileset(child)
			f.Tilesets = append(f.Tilesets, f.Tileset)
		case "object":
			f.Object = x.object(child)
		}
	}
	return f
}

func (x tmx) tileset(e *xmltree.Element) *tiledTileset {
	set := &tiledTileset{
		FirstGID: uint32(x.integer(e, "firstgid")), Source: attribute(e, "source"), ObjectAlignment: attribute(e, "objectalignment"),
		TileWidth: x.number(e, "tilewidth"), TileHeight: x.number(e, "tileheight"), pos: e.Pos,
	}
	for _, child := range e.Children {
		switch child.Name {
		case "tileoffset":
			set.TileOffset = tiledPoint{x.number(child, "x"), x.number(child, "y")}
		case "tile":
			tile := tiledTile{
				ID: uint32(x.integer(child, "id")), Type: attribute(child, "type"), Class: attribute(child, "class"), Properties: x.properties(child, ""),
				X: x.number(child, "x"), Y: x.number(child, "y"), Width: x.number(child, "width"), Height: x.number(child, "height"),
			}
			tile.Image, tile.ImageWidth, tile.ImageHeight = x.image(child)
			for _, group := range child.Children {
				if group.Name == "objectgroup" && slices.ContainsFunc(group.Children, func(e *xmltree.Element) bool { return e.Name == "object" }) {
					tile.ObjectGroup.Objects = make([]struct{}, 1)
				}
			}
			set.Tiles = append(set.Tiles, tile)
		}
	}
	return set
}

func (x tmx) image(owner *xmltree.Element) (source string, width, height float64) {
	for _, e := range owner.Children {
		if e.Name == "image" {
			return attribute(e, "source"), x.number(e, "width"), x.number(e, "height")
		}
	}
	return "", 0, 0
}

// properties reads those of an element, the members of a class or the items of a list.
func (x tmx) properties(owner *xmltree.Element, prefix string) (list []property) {
	for _, e := range owner.Children {
		p := property{name: prefix + attribute(e, "name"), customType: attribute(e, "propertytype")}
		switch kind := attribute(e, "type"); {
		case e.Name == "properties":
			list = append(list, x.properties(e, prefix)...)
		case e.Name != "property" && e.Name != "item":
		case kind == "class":
			list = append(append(list, p), x.properties(e, p.name+".")...)
		case kind == "list":
			list = append(list, listOf(p.name, x.properties(e, p.name)))
		case (kind == "float" || kind == "int") && owner.Name != "objecttype":
			p.value = format(x.number(e, "value"))
			list = append(list, p)
		default:
			p.value, p.refers = cmp.Or(attribute(e, "value"), attribute(e, "default"), e.Text), kind == "object"
			list = append(list, p)
		}
	}
	return list
}

func (x tmx) layer(e *xmltree.Element) *tiledLayer {
	l := &tiledLayer{
		ID: int(x.integer(e, "id")), Name: attribute(e, "name"), Class: attribute(e, "class"), OffsetX: x.number(e, "offsetx"), OffsetY: x.number(e, "offsety"),
		Properties: x.properties(e, ""), pos: e.Pos,
	}
	l.Image, l.ImageWidth, l.ImageHeight = x.image(e)
	for _, child := range e.Children {
		switch child.Name {
		case "group", "objectgroup", "layer", "imagelayer":
			l.Layers = append(l.Layers, x.layer(child))
		case "object":
			l.Objects = append(l.Objects, x.object(child))
		case "data":
			l.Type, l.Encoding, l.Compression = "tilelayer", attribute(child, "encoding"), attribute(child, "compression")
			for _, chunk := range child.Children {
				if chunk.Name == "chunk" {
					l.Chunks = append(l.Chunks, x.chunk(chunk, chunk))
				}
			}
			if l.Chunks == nil {
				l.tiledChunk = x.chunk(e, child)
			}
		}
	}
	return l
}

func (x tmx) chunk(frame, data *xmltree.Element) tiledChunk {
	c := tiledChunk{X: int(x.integer(frame, "x")), Y: int(x.integer(frame, "y")), Width: int(x.integer(frame, "width")), Height: int(x.integer(frame, "height"))}
	var content any = data.Text
	if len(data.Children) > 0 {
		var gids []uint32
		for _, tile := range data.Children {
			gids = append(gids, uint32(x.integer(tile, "gid")))
		}
		content = gids
	}
	c.Data, _ = json.Marshal(content) // Text and numbers always encode.
	return c
}

func (x tmx) object(e *xmltree.Element) *tiledObject {
	o := &tiledObject{
		ID: int(x.integer(e, "id")), Name: optional(e, "name"), Type: optional(e, "type"), Class: optional(e, "class"), Template: attribute(e, "template"),
		X: x.number(e, "x"), Y: x.number(e, "y"), Width: x.optionalNumber(e, "width"), Height: x.optionalNumber(e, "height"),
		Rotation: x.optionalNumber(e, "rotation"), Properties: x.properties(e, ""), pos: e.Pos,
	}
	if optional(e, "gid") != nil {
		o.GID = new(uint32(x.integer(e, "gid")))
	}
	for _, child := range e.Children {
		if child.Name == "text" {
			o.Text = child.Text
		}
		for point := range strings.FieldsSeq(attribute(child, "points")) {
			if !x.countCopied(1) {
				break
			}
			across, down, _ := strings.Cut(point, ",")
			o.Polygon = append(o.Polygon, tiledPoint{x.parse(child, "point", across), x.parse(child, "point", down)})
		}
	}
	return o
}
