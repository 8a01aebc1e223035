// Package server is kbd's HTTP API.
//
// A route is added with [route], which gives it what every route has: lenient
// JSON in, lists that are never null out, a limit on the body, metrics, and
// errors as problem details. A handler reports the caller's mistakes with
// [problem]; any other error is logged and answered with a 500.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/kbd/kbd/api"
)

// DefaultMaxBody is the limit on a request's body, in bytes, unless Config sets one.
const DefaultMaxBody = 32 << 20

// shutdownGrace is how long requests in flight get to finish.
const shutdownGrace = 10 * time.Second

// Config says how a server runs. Only DataDir is needed.
type Config struct {
	DataDir string
	// Facts are files of a game's own facts, beside the data folder's.
	Facts []string
	// Origins are the web pages elsewhere, such as "http://localhost:5173", that may call the server.
	Origins []string
	MaxBody int64
	// Refresh is how often to look for new knowledge: every second by default.
	Refresh time.Duration
	Log     *slog.Logger
}

// A Server is the API and everything behind it.
type Server struct {
	config    Config
	log       *slog.Logger
	router    *gin.Engine
	api       huma.API
	metrics   *prometheus.Registry
	knowledge *knowledge

	// stopping is closed when shutdown begins. A handler that waits or streams has to watch it.
	stopping chan struct{}
	closers  []func() error
}

// configureLibraries sets what gin and huma only offer as globals.
var configureLibraries = sync.OnceFunc(func() {
	gin.SetMode(gin.ReleaseMode)
	huma.DefaultArrayNullable = false
	huma.NewError = frameworkProblem
})

// New opens the knowledge and registers the routes. The caller closes the server.
func New(config Config) (*Server, error) {
	configureLibraries()
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	s := &Server{
		config: config, log: cmp.Or(config.Log, slog.Default()),
		router: gin.New(), metrics: prometheus.NewRegistry(), stopping: make(chan struct{}),
	}
	origins, err := parseOrigins(config.Origins)
	if err != nil {
		return nil, err
	}
	if err := s.router.SetTrustedProxies(nil); err != nil {
		return nil, err
	}
	if s.knowledge, err = watchKnowledge(config, s.log); err != nil {
		return nil, err
	}
	s.onClose(s.knowledge.close)

	s.router.UseEscapedPath = true
	s.router.UnescapePathValues = false // gin would turn "+" into a space
	s.router.HandleMethodNotAllowed = true
	s.router.RedirectTrailingSlash = false
	s.router.Use(s.measure(), s.recoverPanics, guard(origins), unescapeParams, s.limitBody)
	s.router.NoRoute(func(c *gin.Context) {
		abort(c, problem(api.CodeNotFound, "there is no route %.200s; /openapi.json lists them", c.Request.URL.Path))
	})
	s.router.NoMethod(func(c *gin.Context) {
		abort(c, problem(api.CodeMethodNotAllowed, "%.200s takes %s", c.Request.URL.Path, c.Writer.Header().Get("Allow")))
	})
	s.api = humagin.New(s.router, huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI:    "3.1.0",
			Info:       &huma.Info{Title: "kbd", Version: "1", Description: "Common sense for games."},
			Components: &huma.Components{Schemas: huma.NewMapRegistry("#/components/schemas/", schemaName)},
		},
		OpenAPIPath:   "/openapi",
		Formats:       map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat},
		DefaultFormat: "application/json",
		// A misspelt filter would otherwise select everything.
		RejectUnknownQueryParameters: true,
	})
	s.operatorRoutes()
	s.knowledgeRoutes()
	s.suggestionRoutes()
	s.worldRoutes()
	return s, nil
}

// onClose has Close call f, before the functions that were given earlier.
func (s *Server) onClose(f func() error) { s.closers = append(s.closers, f) }

// Serve answers on l until ctx ends, then lets the requests in flight finish. Call it once.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	addr, isTCP := l.Addr().(*net.TCPAddr)
	base := context.WithValue(context.WithoutCancel(ctx), loopbackKey{}, isTCP && addr.IP.IsLoopback())
	fresh := &freshConns{conns: map[net.Conn]bool{}}
	server := &http.Server{
		Handler:           s.router,
		BaseContext:       func(net.Listener) context.Context { return base },
		ConnState:         fresh.track,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(fresh.close)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	close(s.stopping)
	grace, cancel := context.WithTimeout(base, shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		s.log.Warn("closing requests that outlasted the shutdown", "waited", shutdownGrace)
		return errors.Join(err, server.Close())
	}
	return err
}

// Close releases what the server holds, after Serve has returned.
func (s *Server) Close() error {
	var errs []error
	for _, f := range slices.Backward(s.closers) {
		errs = append(errs, f())
	}
	s.closers = nil
	return errors.Join(errs...)
}

// freshConns are connections that have sent nothing yet. Clients open them
// ahead of need, and http.Server.Shutdown would wait five seconds for each.
type freshConns struct {
	mu    sync.Mutex
	conns map[net.Conn]bool
}

func (f *freshConns) track(c net.Conn, state http.ConnState) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if delete(f.conns, c); state == http.StateNew {
		f.conns[c] = true
	}
}

func (f *freshConns) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for c := range f.conns {
		c.Close()
	}
}
