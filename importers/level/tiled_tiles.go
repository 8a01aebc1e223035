package level

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// maxCells bounds the tile layers of a map together.
const maxCells = 64 << 20

// zstdWindow is the window that zstd's specification asks every decoder to allow, however small the data.
const zstdWindow = 8 << 20

// tileLayer places the tiles that are in a walker's way, and counts the others.
// With Options.Tiles it places all that have a class, or the property asset.
func (t *tiledReader) tileLayer(l *tiledLayer, offset vector) {
	chunks, left := l.Chunks, 0
	if chunks == nil && len(l.Data) > 0 && string(l.Data) != `""` {
		chunks = []tiledChunk{l.tiledChunk}
	}
	var walls wallCells
	ground := map[uint32]bool{} // The tiles that are left out.
	isWalls := isSolid(wallLayerName.MatchString(l.Name), t.resolve(l.Class, l.Properties))
	for _, c := range chunks {
		gids, err := t.unpack(l, c)
		if err != nil {
			t.problems = append(t.problems, world.Problem{Pos: t.place(l.pos), Message: err.Error(), Warning: !t.Options.Tiles})
			t.missing[tileLayerKey(l.ID)] = true
			return
		}
		for i, gid := range gids {
			if ground[gid] {
				left++
			} else if gid != 0 && !t.cell(l, gid, c.X+i%c.Width, c.Y+i/c.Width, offset, isWalls, &walls) {
				t.memory.Add(16)
				ground[gid] = true
				left++
			}
		}
	}
	for _, b := range walls.blocks() {
		t.wall(l, b, offset)
	}
	if t.Options.Tiles {
		t.tallies.add("tiles without a class are left out", l.Name, left, t.place(l.pos))
	} else {
		t.tallies.add("tiles that aren't solid are left out, unless you ask for those that have a class", l.Name, left, t.place(l.pos))
	}
}

func (t *tiledReader) unpack(l *tiledLayer, c tiledChunk) ([]uint32, error) {
	if c.Width < 0 || c.Height < 0 || float64(t.cells)+float64(c.Width)*float64(c.Height) > maxCells {
		return nil, fmt.Errorf("with the layer %q the map has more than the limit of %d tiles, or fewer than none", l.Name, maxCells)
	}
	t.cells += c.Width * c.Height
	defer memory.Reserve(4 * int64(c.Width*c.Height))()
	gids, err := c.decode(l.Encoding, l.Compression)
	if err == nil && len(gids) != c.Width*c.Height {
		err = fmt.Errorf("there aren't %d by %d of them", c.Width, c.Height)
	}
	if err != nil {
		return nil, fmt.Errorf("the tiles of %q are damaged: %w", l.Name, err)
	}
	return gids, nil
}

// wall places a block of a layer's cells.
func (t *tiledReader) wall(l *tiledLayer, b block, offset vector) {
	middle := t.middleOf(b.x, b.y).plus(t.middleOf(b.x+b.width-1, b.y+b.depth-1)).times(0.5)
	t.add(&thing{
		key: fmt.Sprintf("%s%d,%d", tileLayerKey(l.ID), b.x, b.y), name: fmt.Sprintf("wall_%d_%d", b.x, b.y), assets: []string{"wall"}, pos: t.place(l.pos),
		at: offset.plus(middle).times(t.scale()), extent: vector{float64(b.width) * t.scale(), wallHeight, float64(b.depth) * t.scale()}, solid: true,
	})
}

// cell places a tile or adds it to the walls, and reports false if it is left out. With isWalls, its layer is a solid one.
func (t *tiledReader) cell(l *tiledLayer, gid uint32, x, y int, offset vector, isWalls bool, walls *wallCells) bool {
	tile, set := t.tile(gid, t.Tilesets, t.name)
	if len(t.things) > maxThings || !t.countCopied(len(tile.Properties)) {
		return true
	}
	if set.missing {
		t.missing[tileLayerKey(l.ID)] = true
	}
	class := cmp.Or(tile.Class, tile.Type, find(tile.Properties, "asset").value, find(tile.Properties, "class").value)
	properties := t.resolve(class, tile.Properties)
	barrier := t.barriers.of(class)
	solid := isSolid(isWalls || barrier == wallBarrier || len(tile.ObjectGroup.Objects) > 0, properties)
	switch isWall := solid && (class == "" || barrier == wallBarrier); {
	case !solid && (class == "" || !t.Options.Tiles && barrier != doorBarrier):
		return false
	case t.skips(cmp.Or(class, "wall"), properties), isWall && t.skips("wall", nil):
	case isWall:
		if t.Orientation == "staggered" || t.Orientation == "hexagonal" {
			t.wall(l, block{x, y, 1, 1}, offset)
		} else {
			walls.add(t.reader, x, y)
		}
	default:
		out := &thing{
			key: fmt.Sprintf("%s%d,%d", tileLayerKey(l.ID), x, y), name: fmt.Sprintf("%s_%d_%d", class, x, y), assets: []string{class}, properties: properties,
			at: offset.plus(t.middleOf(x, y)).times(t.scale()), rotation: axisRotation(1, -t.clockwise(gid)*math.Pi/180).angles(), pos: t.place(l.pos),
		}
		if height := barrier.height(solid); height > 0 {
			out.extent, out.solid = vector{t.scale(), height, t.scale()}, solid
		}
		t.classed = append(t.classed, out)
		t.add(out)
	}
	return true
}

// tileLayerKey is the prefix of the keys of a layer's tiles, which tileKey matches.
func tileLayerKey(id int) string { return fmt.Sprint(id, ":") }

var tileKey = regexp.MustCompile(`^(\d+:)-?\d+,-?\d+(#\d+)?$`)

// middleOf gives the middle of a cell, in tiles.
func (t *tiledReader) middleOf(x, y int) vector {
	v := vector{float64(x), 0, float64(y)}
	if t.Orientation == "staggered" || t.Orientation == "hexagonal" {
		// Rows overlap, and every other one is shifted by half a tile. With the axis x, columns do.
		axis, other, index, length, side := 2, 0, y, t.TileHeight, 0.0
		if t.StaggerAxis == "x" {
			axis, other, index, length = 0, 2, x, t.TileWidth
		}
		if t.Orientation == "hexagonal" {
			side = t.HexSideLength
		}
		if v[axis] *= (length + side) / 2 / length; (index%2 == 0) == (t.StaggerIndex == "even") {
			v[other] += 0.5
		}
	}
	return v.plus(vector{0.5, 0, 0.5})
}

// clockwise gives the degrees by which a tile's flip bits turn it. A tile that they mirror isn't turned.
func (t *tiledReader) clockwise(gid uint32) float64 {
	const horizontal, vertical, diagonal, third = 8, 4, 2, 1
	turns := map[uint32]float64{horizontal | diagonal: 90, horizontal | vertical: 180, vertical | diagonal: 270}
	flips := gid >> 28
	if t.Orientation == "hexagonal" {
		return turns[flips&(horizontal|vertical)] + float64(flips&diagonal)*30 + float64(flips&third)*120
	}
	return turns[flips&^third]
}

func (c tiledChunk) decode(encoding, compression string) (gids []uint32, err error) {
	var text string
	if json.Unmarshal(c.Data, &text) != nil {
		err = json.Unmarshal(c.Data, &gids)
		return gids, err
	}
	if encoding != "base64" {
		err = json.Unmarshal([]byte("["+text+"]"), &gids)
		return gids, err
	}
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return nil, err
	}
	var in io.Reader = bytes.NewReader(data)
	switch compression {
	case "":
	case "zlib":
		in, err = zlib.NewReader(in)
	case "gzip":
		in, err = gzip.NewReader(in)
	case "zstd":
		var dec *zstd.Decoder
		if dec, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(max(4*uint64(c.Width*c.Height), zstdWindow))); err == nil {
			defer dec.Close()
			in = dec
		}
	default:
		err = fmt.Errorf("the compression %.20q is unknown", compression)
	}
	if err != nil {
		return nil, err
	}
	// One more than there should be shows that there are too many.
	in = io.LimitReader(in, 4*int64(c.Width*c.Height+1))
	gids = make([]uint32, 0, c.Width*c.Height+1)
	for block := make([]byte, 4096); err == nil; {
		var n int
		n, err = io.ReadFull(in, block)
		for data = block[:n]; len(data) >= 4; data = data[4:] {
			gids = append(gids, binary.LittleEndian.Uint32(data))
		}
	}
	// The caller tells by their number whether they were cut short.
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return gids, err
}
