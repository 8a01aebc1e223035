package level

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/kbd/kbd/importers/internal/xmltree"
	"github.com/kbd/kbd/internal/textfile"
	"github.com/kbd/kbd/world"
)

// tiledFile is a map, a tileset or a template, in the shape of Tiled's JSON. Its
// XML is read into the same.
type tiledFile struct {
	Type string
	// A map has these.
	Orientation           string
	TileWidth, TileHeight float64
	Layers                []*tiledLayer
	Tilesets              []*tiledTileset
	// A tileset has these.
	ObjectAlignment string
	Tiles           []tiledTile
	// A template has these.
	Object  *tiledObject
	Tileset *tiledTileset
}

type tiledTileset struct {
	FirstGID        uint32
	Source          string
	ObjectAlignment string
	Tiles           []tiledTile

	byID map[uint32]*tiledTile
	pos  world.Pos
}

type tiledTile struct {
	ID                 uint32
	Type, Class, Image string
	Properties         tiledProperties
}

type tiledLayer struct {
	ID               int
	Type, Name       string
	OffsetX, OffsetY float64
	Properties       tiledProperties
	Layers           []*tiledLayer
	Objects          []*tiledObject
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
	Polygon, Polyline       []struct{ X, Y float64 }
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
	var list []struct {
		Name, Type string
		Value      any
	}
	if json.Unmarshal(data, &list) != nil {
		return errors.New("properties are a list of objects, each with a name and a value")
	}
	for _, item := range list {
		for _, flat := range flatten(item.Name, item.Value) {
			flat.refers = item.Type == "object"
			*p = append(*p, flat)
		}
	}
	return nil
}

// readTiled reads a file of a kind, or gives nil. Tiled lets any have either form.
func (r *reader) readTiled(name string, data []byte, kind string) *tiledFile {
	f, before := &tiledFile{}, len(r.problems)
	if text := bytes.TrimSpace(textfile.Decode(data[:min(len(data), 1024)])); !bytes.HasPrefix(text, []byte("<")) && !strings.EqualFold(path.Ext(name), ".tmx") {
		if r.decodeJSON(name, data, f) && f.Type == "" && f.Orientation != "" {
			f.Type = "map" // Tiled wrote no type before 1.0.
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
		if len(x.problems) < mostThings {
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

func (x tmx) whole(e *xmltree.Element, name string) int64 {
	v := x.number(e, name)
	if v != math.Trunc(v) || math.Abs(v) > math.MaxUint32 {
		x.problems.Addf(e.Pos, "the %s of <%s> is a whole number of 32 bits, not %v", name, e.Name, v)
		return 0
	}
	return int64(v)
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

func (x tmx) file(e *xmltree.Element) *tiledFile {
	f := &tiledFile{Type: e.Name, Orientation: attribute(e, "orientation"), TileWidth: x.number(e, "tilewidth"), TileHeight: x.number(e, "tileheight")}
	set := x.tileset(e)
	f.Layers, f.ObjectAlignment, f.Tiles = x.layer(e).Layers, set.ObjectAlignment, set.Tiles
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
	set := &tiledTileset{FirstGID: uint32(x.whole(e, "firstgid")), Source: attribute(e, "source"), ObjectAlignment: attribute(e, "objectalignment"), pos: e.Pos}
	for _, child := range e.Children {
		if child.Name != "tile" {
			continue
		}
		tile := tiledTile{ID: uint32(x.whole(child, "id")), Type: attribute(child, "type"), Class: attribute(child, "class"), Properties: x.properties(child, "")}
		for _, image := range child.Children {
			if image.Name == "image" {
				tile.Image = attribute(image, "source")
			}
		}
		set.Tiles = append(set.Tiles, tile)
	}
	return set
}

func (x tmx) properties(owner *xmltree.Element, prefix string) (list []property) {
	for _, e := range owner.Children {
		switch name, kind := prefix+attribute(e, "name"), attribute(e, "type"); {
		case e.Name == "properties":
			list = append(list, x.properties(e, prefix)...)
		case e.Name != "property":
		case kind == "class":
			list = append(list, x.properties(e, name+".")...)
		case kind == "float" || kind == "int":
			list = append(list, property{name: name, value: format(x.number(e, "value"))})
		default:
			list = append(list, property{name: name, value: cmp.Or(attribute(e, "value"), e.Text), refers: kind == "object"})
		}
	}
	return list
}

func (x tmx) layer(e *xmltree.Element) *tiledLayer {
	l := &tiledLayer{
		ID: int(x.whole(e, "id")), Name: attribute(e, "name"), OffsetX: x.number(e, "offsetx"), OffsetY: x.number(e, "offsety"),
		Properties: x.properties(e, ""), pos: e.Pos,
	}
	for _, child := range e.Children {
		switch child.Name {
		case "group", "objectgroup", "layer":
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
	c := tiledChunk{X: int(x.whole(frame, "x")), Y: int(x.whole(frame, "y")), Width: int(x.whole(frame, "width")), Height: int(x.whole(frame, "height"))}
	var content any = data.Text
	if len(data.Children) > 0 {
		var gids []uint32
		for _, tile := range data.Children {
			gids = append(gids, uint32(x.whole(tile, "gid")))
		}
		content = gids
	}
	c.Data, _ = json.Marshal(content) // Text and numbers always encode.
	return c
}

func (x tmx) object(e *xmltree.Element) *tiledObject {
	o := &tiledObject{
		ID: int(x.whole(e, "id")), Name: optional(e, "name"), Type: optional(e, "type"), Class: optional(e, "class"), Template: attribute(e, "template"),
		X: x.number(e, "x"), Y: x.number(e, "y"), Width: x.optionalNumber(e, "width"), Height: x.optionalNumber(e, "height"),
		Rotation: x.optionalNumber(e, "rotation"), Properties: x.properties(e, ""), pos: e.Pos,
	}
	if optional(e, "gid") != nil {
		o.GID = new(uint32(x.whole(e, "gid")))
	}
	for _, child := range e.Children {
		if child.Name == "text" {
			o.Text = child.Text
		}
		for point := range strings.FieldsSeq(attribute(child, "points")) {
			if !x.repeat(1) {
				break
			}
			across, down, _ := strings.Cut(point, ",")
			o.Polygon = append(o.Polygon, struct{ X, Y float64 }{x.parse(child, "point", across), x.parse(child, "point", down)})
		}
	}
	return o
}
