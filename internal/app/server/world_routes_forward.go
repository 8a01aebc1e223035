package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/store"
)

// forwardedHeader marks a request that another node has passed on. It isn't passed on again.
const forwardedHeader = "Kbd-Forwarded"

// nodeHeader has the id of a node that sends such a request back.
const nodeHeader = "Kbd-Node"

// The headers that go to a world's owner, and come back. Origin isn't one: the first node has checked it.
var (
	requestHeaders  = []string{"Authorization", "Accept", "Content-Type", "Idempotency-Key", "If-None-Match", "X-Request-Id"}
	responseHeaders = []string{"Content-Type", "Content-Length", "Retry-After", "Www-Authenticate"}
)

// A forwarder has a world's owner answer for it, whichever node was asked.
type forwarder struct {
	*Server
	transport *http.Transport
	attempts  *prometheus.CounterVec
}

// forwardToOwner is for the routes under /v1/worlds/{id}, bar events, which any node reads from the store.
func (s *Server) forwardToOwner() gin.HandlerFunc {
	if !s.host.Shared() {
		return func(*gin.Context) {}
	}
	f := &forwarder{s, s.nodeTransport(), prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "kbd_http_forwards_total", Help: "Attempts to have a world's owner answer, by result.",
	}, []string{"result"})}
	s.metrics.MustRegister(f.attempts)
	s.onClose(func() error { f.transport.CloseIdleConnections(); return nil })
	one := ginPath.Replace(oneWorld)
	return func(c *gin.Context) {
		if path := c.FullPath(); strings.HasPrefix(path, one) && !strings.HasPrefix(path, one+"/events") {
			f.route(c, c.Param("id"))
		}
	}
}

// route waits out the lease of an owner that doesn't answer, and then lets this node take the world.
func (f *forwarder) route(c *gin.Context, id string) {
	ctx, began := c.Request.Context(), time.Now()
	var body []byte
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := f.host.Locate(ctx, id)
		elsewhere, ok := errors.AsType[*host.ElsewhereError](err)
		switch {
		case errors.Is(err, host.ErrUnavailable):
			abort(c, problem(api.CodeUnavailable, "world %.200q: %v", id, err))
			return
		case !ok:
			return
		case c.GetHeader(forwardedHeader) != "":
			c.Header(nodeHeader, f.host.Health().Self.ID)
			c.AbortWithStatus(http.StatusMisdirectedRequest)
			return
		case body == nil:
			if body, err = io.ReadAll(c.Request.Body); err != nil {
				abort(c, &frameworkProblem(http.StatusBadRequest, "cannot read request body", err).(*problemResponse).Problem)
				return
			}
			c.Request.Body = io.NopCloser(bytes.NewReader(body))
		}
		mayHaveActed, err := f.pass(c, id, elsewhere.Owner, body)
		if err == nil {
			f.attempts.WithLabelValues("answered").Inc()
			c.Abort()
			return
		}
		f.attempts.WithLabelValues("failed").Inc()
		repeatable := !mayHaveActed || f.rulesFor(c).needs != fullAccess || c.GetHeader(keyHeader) != ""
		if !repeatable || time.Since(began) > 2*f.host.Lease() || !f.rest(ctx, pause) {
			f.log.Warn("a request can't be passed to its world's owner", "world", clip(id), "owner", elsewhere.Owner.ID, "advertised", elsewhere.Owner.URL, "error", err)
			abort(c, problem(api.CodeUnavailable, "world %.200q: the node that owns it doesn't answer at its advertised address, %s (%.300v); "+
				"try again, with an Idempotency-Key if the request mustn't be applied twice", id, elsewhere.Owner.URL, err))
			return
		}
	}
}

func (f *forwarder) rest(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
	case <-f.stopping:
	}
	return false
}

var errMoved = errors.New("the world is no longer that node's")

// pass gives the client the owner's answer, unless it fails before that has begun.
func (f *forwarder) pass(c *gin.Context, id string, owner store.Owner, body []byte) (mayHaveActed bool, _ error) {
	ctx, cancel := context.WithCancelCause(c.Request.Context())
	defer cancel(nil)
	// A frozen owner keeps its connections open, and only its lease gives it away.
	interval := f.host.Lease() / 10
	defer time.AfterFunc(interval, func() {
		for ticker := time.Tick(interval); ctx.Err() == nil; <-ticker {
			if f.host.HasLeft(ctx, id, owner) {
				cancel(errMoved)
			}
		}
	}).Stop()
	var connected atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	req, err := http.NewRequestWithContext(traced, c.Request.Method, owner.URL+c.Request.URL.RequestURI(), bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	copyHeaders(req.Header, c.Request.Header, requestHeaders)
	req.Header.Set(forwardedHeader, "1")
	resp, err := f.transport.RoundTrip(req)
	if err != nil {
		return connected.Load(), err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusMisdirectedRequest {
		if node := resp.Header.Get(nodeHeader); node != "" && node != owner.ID {
			return false, otherNodeError(node)
		}
		return false, errMoved
	}
	copyHeaders(c.Writer.Header(), resp.Header, responseHeaders)
	c.Writer.WriteHeader(resp.StatusCode)
	c.Writer.WriteHeaderNow()
	if _, err := io.Copy(c.Writer, resp.Body); err != nil {
		panic(http.ErrAbortHandler) // Half an answer mustn't pass for a whole one.
	}
	return true, nil
}

func copyHeaders(to, from http.Header, names []string) {
	for _, name := range names {
		if values, ok := from[name]; ok {
			to[name] = values
		}
	}
}
