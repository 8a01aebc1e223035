package server

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/base/jsonlimit"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/wirejson"
)

// The limits that a Config can change.
const (
	DefaultMaxBody       = 32 << 20
	DefaultMaxStreams    = 4096
	DefaultClientTimeout = 30 * time.Second
)

const (
	maxHeaderBytes = 64 << 10
	// slowestRate, in bytes a second, is what a body has to keep up beyond the client's time-out.
	slowestRate = 16 << 10
)

// paceClients starts the clock on a request's body. That holds for a refused request
// too, since net/http reads the rest of its body in order to keep the connection.
func (s *Server) paceClients(c *gin.Context) {
	if c.Request.ContentLength != 0 {
		_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(s.config.ClientTimeout)) // only a recorder has none
	}
}

func (s *Server) limitBody(c *gin.Context) {
	r, limit := c.Request, s.rulesFor(c).maxBody
	if r.ContentLength == 0 {
		return
	}
	if r.ContentLength > limit {
		abort(c, bodyTooLarge(limit))
		return
	}
	r.Body = &pacedBody{
		ReadCloser: http.MaxBytesReader(c.Writer, r.Body, limit), control: http.NewResponseController(c.Writer),
		patience: s.config.ClientTimeout, start: time.Now(),
	}
	defer r.Body.(*pacedBody).ended.Store(true)
	// A request with no body builds little that isn't gauged, and a DELETE has to work when memory is full.
	memory.Admit()
	c.Next()
}

// A pacedBody fails if it stalls or trickles, or if the server has no memory for it.
type pacedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	patience time.Duration
	start    time.Time
	read     int64
	err      error
	memory   memory.Gauge
	ended    atomic.Bool // A proxy may read on after the request has ended.
}

func (b *pacedBody) Read(p []byte) (n int, _ error) {
	if b.err != nil || b.ended.Load() {
		return 0, cmp.Or(b.err, http.ErrBodyReadAfterClose)
	}
	credit := time.Duration(b.read/slowestRate)*time.Second - time.Since(b.start)
	_ = b.control.SetReadDeadline(time.Now().Add(b.patience + min(credit, 0))) // only a recorder has none
	n, b.err = b.ReadCloser.Read(p)
	b.read += int64(n)
	b.memory.Add(2 * n) // Its buffer grows by doubling.
	return n, b.err
}

// withinShape passes JSON on until it is too deep or has too much in it. Whether it
// is well-formed is left to the decoder.
func withinShape(r io.Reader) io.Reader {
	return shapeRefusals{wirejson.Shape.Reader(r)}
}

// shapeRefusals blames the request for a body that is past a limit.
type shapeRefusals struct{ io.Reader }

func (r shapeRefusals) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if errors.Is(err, jsonlimit.Err) {
		err = problem(api.CodeInvalid, "in the body, %v", err)
	}
	return n, err
}
