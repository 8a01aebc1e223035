package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/wirejson"
)

const (
	// heartbeat is the longest silence on a stream. Proxies close quiet connections.
	heartbeat = 15 * time.Second
	// farewell is how long a reader has to hear that the server is stopping.
	farewell     = time.Second
	backlogBytes = 128 << 10
	// messageBytes keeps a WebSocket's messages within Godot's default buffer of 65,535 bytes, two at a time.
	messageBytes = 32_000
	// messageEvents is about how many events fill such a message.
	messageEvents = 200
	// problemStatuses is where a WebSocket's closing statuses for applications start.
	problemStatuses = 4000
)

// streams accounts for the readers that wait for events. None has a queue: each reads
// the world's log at its own pace, so a slow one costs only its connection.
type streams struct {
	count   atomic.Int64
	sockets sync.WaitGroup // which http.Server.Shutdown doesn't wait for
	open    *prometheus.GaugeVec
	dropped prometheus.Counter
}

func newStreams() *streams {
	return &streams{
		open:    prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "kbd_event_streams", Help: "Readers that wait for events, by kind."}, []string{"kind"}),
		dropped: prometheus.NewCounter(prometheus.CounterOpts{Name: "kbd_event_streams_dropped_total", Help: "Readers that were dropped because they had stalled."}),
	}
}

// connKey holds a request's net.Conn in its context.
type connKey struct{}

// hold runs f, if there is room for another stream, with a context that ends when the server stops.
func (s *Server) hold(c *gin.Context, kind string, f func(context.Context) error) error {
	defer s.streams.count.Add(-1)
	if s.streams.count.Add(1) > int64(s.config.MaxStreams) {
		return problem(api.CodeTooMany, "the server has its limit of %d event streams, which kbd serve --max-streams sets", s.config.MaxStreams)
	}
	open := s.streams.open.WithLabelValues(kind)
	open.Inc()
	defer open.Dec()
	ctx, cancel := context.WithCancelCause(c.Request.Context())
	defer cancel(nil)
	go func() {
		select {
		case <-ctx.Done():
		case <-s.stopping:
			cancel(stoppingProblem())
			if conn, ok := ctx.Value(connKey{}).(net.Conn); ok { // A stalled reader would hold the shutdown up.
				time.AfterFunc(farewell, func() { conn.Close() })
			}
		}
	}()
	return f(ctx)
}

// errReaderGone ends a stream on which there is nobody left to tell why.
var errReaderGone = errors.New("the reader has gone")

// follow sends page after page as JSON, until it returns why not. A page of several events has at most maxBytes.
func (s *Server) follow(ctx context.Context, q *eventsQuery, maxBytes int, send func(cursor string, page []byte) error) error {
	limitBacklog(ctx)
	for wait := time.Duration(0); ; wait = heartbeat {
		page, err := s.nextPageWithin(ctx, q, wait, maxBytes)
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if errors.Is(err, context.Canceled) {
			return errReaderGone
		} else if err != nil {
			return err
		}
		if err := send(q.After, page); err != nil {
			if errors.Is(err, os.ErrDeadlineExceeded) {
				s.streams.dropped.Inc()
				s.log.Info("dropped a reader of events that had stalled", "world", clip(q.ID), "waited", s.config.ClientTimeout)
			}
			return errReaderGone
		}
	}
}

// nextPageWithin is nextPage as JSON. It asks again for fewer events while that is too long.
func (s *Server) nextPageWithin(ctx context.Context, q *eventsQuery, wait time.Duration, maxBytes int) ([]byte, error) {
	for attempt := *q; ; attempt.After = q.After {
		page, err := s.nextPage(ctx, &attempt, wait)
		if err != nil {
			return nil, err
		}
		var data []byte
		err = memory.Catch(func() (err error) {
			defer memory.ReserveText(page)()
			data, err = wirejson.Append(nil, page)
			return err
		})
		if err != nil || len(data) <= maxBytes || len(page.Events) <= 1 {
			q.After = attempt.After
			return data, err
		}
		attempt.Limit = len(page.Events) / 2
	}
}

// limitBacklog keeps the system from holding megabytes for each reader that has stalled.
func limitBacklog(ctx context.Context) {
	conn := ctx.Value(connKey{})
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if paced, ok := conn.(*pacedConn); ok {
		if tcp, ok := paced.Conn.(*net.TCPConn); ok {
			_ = tcp.SetWriteBuffer(backlogBytes) // The stream works without.
		}
	}
}

func (s *Server) sendAsSSE(c *gin.Context, q *eventsQuery) {
	// gin's Flush gives no error, so this goes to the writer beneath.
	control := http.NewResponseController(c.Writer.(interface{ Unwrap() http.ResponseWriter }).Unwrap())
	send := func(head string, data []byte) error {
		if !c.Writer.Written() {
			c.Header("Content-Type", sseType)
			c.Header("X-Accel-Buffering", "no") // for nginx
			head = "retry: 1000\n" + head
		}
		_, err := fmt.Fprintf(c.Writer, "%s\ndata: %s\n\n", head, data)
		return errors.Join(err, control.Flush())
	}
	err := s.hold(c, "sse", func(ctx context.Context) error {
		return s.follow(ctx, q, math.MaxInt, func(cursor string, page []byte) error { return send("id: "+cursor, page) })
	})
	if errors.Is(err, errReaderGone) {
		return
	}
	// An EventSource gives up for good at any status but 200, and tries again when a stream ends.
	p := s.eventsProblem(c, q, err)
	passing := p.Status >= http.StatusInternalServerError || p.Status == http.StatusTooManyRequests && q.LastEventID != ""
	if !passing && !c.Writer.Written() {
		abort(c, &p.Problem)
		return
	}
	data, _ := wirejson.Append(nil, p) // A problem can always be encoded.
	_ = send("event: problem", data)   // The stream ends either way.
}

// sendOverWebSocket tells even of a first page's failure on the socket, since neither
// a browser nor a game engine shows why a handshake was refused.
func (s *Server) sendOverWebSocket(c *gin.Context, q *eventsQuery) {
	s.streams.sockets.Add(1)
	defer s.streams.sockets.Done()
	err := s.hold(c, "websocket", func(ctx context.Context) error {
		conn, err := websocket.Accept(c.Writer, c.Request, &websocket.AcceptOptions{InsecureSkipVerify: true}) // The guard has checked the Origin.
		if err != nil {
			return nil //nolint:nilerr // Accept has answered.
		}
		defer func() { _ = conn.CloseNow() }()
		ctx, gone := context.WithCancel(ctx)
		defer gone()
		go func() {
			defer gone()
			discardMessages(conn)
		}()
		send := func(_ string, message []byte) error {
			return conn.Write(context.Background(), websocket.MessageText, message) // pacedConn sets the deadline.
		}
		q.Limit = min(q.Limit, messageEvents)
		if err := s.follow(ctx, q, messageBytes, send); !errors.Is(err, errReaderGone) {
			p := s.eventsProblem(c, q, err)
			if message, _ := wirejson.Append(nil, p); send("", message) == nil { // A problem can always be encoded.
				_ = conn.Close(websocket.StatusCode(problemStatuses+p.Status), string(p.Code)) // It is closed either way.
			}
		}
		return nil
	})
	if err != nil {
		s.refuseEvents(c, q, err)
	}
}

// discardMessages reads until the socket closes, which answers pings. Some clients send their own as text.
func discardMessages(conn *websocket.Conn) {
	for {
		_, message, err := conn.Reader(context.Background())
		if err == nil {
			_, err = io.Copy(io.Discard, message)
		}
		if err != nil {
			return
		}
	}
}
