package server

import (
	"io"
	"maps"
	"net/http"
	"strconv"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/internal/base/wirejson"
)

var jsonFormat = huma.Format{Marshal: writeJSON, Unmarshal: wirejson.Unmarshal}

// maxPooledBytes keeps one large answer from holding its memory for ever.
const maxPooledBytes = 1 << 20

var answerBuffers = sync.Pool{New: func() any { return new([]byte) }}

// writeJSON gives an answer its length, which saves a write and lets any client tell a whole one.
func writeJSON(w io.Writer, v any) error {
	buffer := answerBuffers.Get().(*[]byte)
	data, err := wirejson.Append((*buffer)[:0], v)
	if data = append(data, '\n'); err == nil {
		if response, ok := w.(http.ResponseWriter); ok {
			response.Header()["Content-Length"] = []string{strconv.Itoa(len(data))}
			if p, isProblem := v.(*problemResponse); isProblem {
				maps.Copy(response.Header(), p.headers())
			}
		}
		_, _ = w.Write(data) // only fails if the caller has gone
	}
	if *buffer = data; cap(data) <= maxPooledBytes {
		answerBuffers.Put(buffer)
	}
	return err
}
