package server

import (
	"cmp"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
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
	// All large bodies together may be as long as this many of the longest.
	bodiesAtOnce = 8
	// smallBody bytes of each body don't count, so that uploads never crowd out a game's steps.
	smallBody = 64 << 10

	// The limits on a JSON body's shape, which bound the time and memory that decoding takes.
	maxDepth  = 100
	maxItems  = 100_000
	maxValues = 2_000_000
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
	body := &pacedBody{
		ReadCloser: http.MaxBytesReader(c.Writer, r.Body, limit), control: http.NewResponseController(c.Writer),
		patience: s.config.ClientTimeout, start: time.Now(), held: &s.heldBytes, room: bodiesAtOnce * s.config.MaxBody, counts: s.config.MaxBody,
	}
	defer func() { s.heldBytes.Add(-body.charged.Swap(settled)) }()
	r.Body = body
	c.Next()
}

// settled, as what a body is charged, says that its request has ended. A proxy may read on after that.
const settled = -1

// A pacedBody fails if it stalls or trickles, or if the server holds too many bytes already.
type pacedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	patience time.Duration
	start    time.Time
	read     int64
	err      error

	held    *atomic.Int64 // by all bodies
	room    int64
	counts  int64 // the most to charge: a route that takes more streams it
	charged atomic.Int64
}

func (b *pacedBody) Read(p []byte) (n int, _ error) {
	charged := b.charged.Load()
	if b.err != nil || charged == settled {
		return 0, cmp.Or(b.err, http.ErrBodyReadAfterClose)
	}
	credit := time.Duration(b.read/slowestRate)*time.Second - time.Since(b.start)
	_ = b.control.SetReadDeadline(time.Now().Add(b.patience + min(credit, 0))) // only a recorder has none
	n, b.err = b.ReadCloser.Read(p)
	b.read += int64(n)
	if due := min(b.read, b.counts) - smallBody; due > charged && b.charged.CompareAndSwap(charged, due) && b.held.Add(due-charged) > b.room {
		b.err = problem(api.CodeTooMany, "the server is taking in too many large bodies at once; try again")
	}
	return n, b.err
}

// A shapeLimiter passes JSON on until it is too deep or has too much in it.
// Whether it is well-formed is left to the decoder.
type shapeLimiter struct {
	r                 io.Reader
	inString, escaped bool
	values, depth     int
	// items counts those of each open list. It is 0 for an object.
	items [maxDepth + 1]int32
}

func (l *shapeLimiter) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	for _, c := range p[:n] {
		switch {
		case l.escaped:
			l.escaped = false
		case l.inString:
			l.inString, l.escaped = c != '"', c == '\\'
		case c == '"':
			l.inString = true
		case c == '[' || c == '{':
			if l.depth == maxDepth {
				return 0, problem(api.CodeInvalid, "the body is nested more than %d deep", maxDepth)
			}
			l.values, l.depth = l.values+1, l.depth+1
			if l.items[l.depth] = 0; c == '[' {
				l.items[l.depth] = 1
			}
		case c == ']' || c == '}':
			l.depth = max(l.depth-1, 0)
		case c == ',':
			if l.values++; l.items[l.depth] == maxItems {
				return 0, problem(api.CodeInvalid, "a list in the body has more than %d items", maxItems)
			} else if l.items[l.depth] > 0 {
				l.items[l.depth]++
			}
		}
	}
	if l.values > maxValues {
		return 0, problem(api.CodeInvalid, "the body has more than %d values", maxValues)
	}
	return n, err
}
