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
	"strings"

	"github.com/klauspost/compress/zstd"
)

// mostCells bounds the tile layers of a map together.
const mostCells = 64 << 20

// tileLayer places the tiles that have a class, or the property asset.
func (t *tiledReader) tileLayer(l *tiledLayer, offset vector) {
	pos := t.place(l.pos)
	if t.Orientation != "orthogonal" && t.Orientation != "isometric" {
		warnf(&t.problems, pos, "the tiles of %q aren't read, since the map is %s", l.Name, t.Orientation)
		return
	}
	chunks := l.Chunks
	if chunks == nil && len(l.Data) > 0 && string(l.Data) != `""` {
		chunks = []tiledChunk{l.tiledChunk}
	}
	for _, c := range chunks {
		if c.Width < 0 || c.Height < 0 || float64(t.cells)+float64(c.Width)*float64(c.Height) > mostCells {
			t.problems.Addf(pos, "with the layer %q the map has more than the limit of %d tiles, or fewer than none", l.Name, mostCells)
			return
		}
		t.cells += c.Width * c.Height
		gids, err := c.decode(l.Encoding, l.Compression)
		if err == nil && len(gids) != c.Width*c.Height {
			err = fmt.Errorf("there aren't %d by %d of them", c.Width, c.Height)
		}
		if err != nil {
			t.problems.Addf(pos, "the tiles of %q are damaged: %v", l.Name, err)
			return
		}
		for i, gid := range gids {
			if gid == 0 || len(t.things) > mostThings {
				continue
			}
			tile, _ := t.tile(gid, t.Tilesets, t.name)
			if !t.repeat(len(tile.Properties)) {
				return
			}
			class := cmp.Or(tile.Class, tile.Type, find(tile.Properties, "asset").value)
			if class == "" || t.skips(class, tile.Properties) {
				continue
			}
			x, y := c.X+i%c.Width, c.Y+i/c.Width
			t.add(&thing{
				key: fmt.Sprintf("%d:%d,%d", l.ID, x, y), name: fmt.Sprintf("%s_%d_%d", class, x, y), assets: []string{class}, properties: tile.Properties, pos: pos,
				at: vector{offset[0] + float64(x) + 0.5, 0, offset[2] + float64(y) + 0.5}.times(cmp.Or(t.Scale, 1)),
			})
		}
	}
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
		if dec, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(4*mostCells)); err == nil {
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
