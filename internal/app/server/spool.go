package server

import (
	"bytes"
	"io"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/s2"

	"github.com/kbd/kbd/internal/base/memory"
)

// spoolBlock is how much of a spool's text is compressed at a time.
const spoolBlock = 64 << 10

// A spool holds a long JSON answer in compressed blocks while the client reads it. So the world
// that gave the answer is free at once, and a slow reader holds a small part of the answer's size.
type spool struct {
	blocks [][]byte
	text   []byte // What isn't in a block yet.
	length int
	memory memory.Gauge
}

// flush compresses the text once it fills a block.
func (s *spool) flush() {
	if len(s.text) >= spoolBlock {
		block := bytes.Clone(s2.Encode(nil, s.text))
		s.memory.Add(len(block))
		s.blocks, s.length, s.text = append(s.blocks, block), s.length+len(s.text), s.text[:0]
	}
}

// send answers with the whole text.
func (s *spool) send(ctx huma.Context) {
	ctx.SetHeader("Content-Type", "application/json")
	ctx.SetHeader("Content-Length", strconv.Itoa(s.length+len(s.text)))
	ctx.SetStatus(http.StatusOK)
	_ = s.writeTo(ctx.BodyWriter()) // It fails only if the caller has gone.
}

func (s *spool) writeTo(w io.Writer) (err error) {
	var text []byte
	for _, block := range s.blocks {
		if text, err = s2.Decode(text[:cap(text)], block); err == nil {
			_, err = w.Write(text)
		}
		if err != nil {
			return err
		}
	}
	_, err = w.Write(s.text)
	return err
}
