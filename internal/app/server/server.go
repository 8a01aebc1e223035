// Package server is kbd's HTTP API.
//
// A route is added with [route], which gives it what every route has: lenient
// JSON in, lists that are never null out, a limit on the body, metrics, and
// errors as problem details. If the server has keys, a GET needs a read-only one and
// all else a full one, unless [readOnly] or [fullKey] says otherwise. A handler reports the caller's mistakes with
// [problem]; any other error is logged and answered with a 500.
package server

import (
	"cmp"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
)

// Config says how a server runs. Only DataDir is needed.
type Config struct {
	DataDir string
	// Facts are files of a game's own facts, beside the data folder's.
	Facts []string
	// Origins are the web pages elsewhere, such as "http://localhost:5173", that may call the server.
	Origins []string
	// Hosts are further names that the server answers to, such as a proxy's.
	Hosts []string
	// Keys may do anything, and ReadKeys only what changes nothing. With neither, no key is asked for.
	Keys, ReadKeys []string
	// CertFile and CertKeyFile turn TLS on. They are in PEM.
	CertFile, CertKeyFile string

	// Hosting says where worlds are kept: in memory by default. A server closes its Store.
	Hosting host.Config

	// Watches are the worlds that follow a file.
	Watches []Watch

	// MaxBody is the most bytes in a request's body.
	MaxBody int64
	// MaxStreams is how many readers may wait for events at once.
	MaxStreams int
	// ClientTimeout is how long a client may stall while it sends or reads.
	ClientTimeout time.Duration
	// Refresh is how often to look for new knowledge: every second by default.
	Refresh time.Duration
	Log     *slog.Logger
}

// HasKeys reports whether the server will ask for a key.
func (c Config) HasKeys() bool { return len(c.Keys)+len(c.ReadKeys) > 0 }

// A Server is the API and everything behind it.
type Server struct {
	config    Config
	log       *slog.Logger
	router    *gin.Engine
	api       huma.API
	metrics   *prometheus.Registry
	knowledge *knowledge
	host      *host.Host
	worlds    *worlds
	adviser   *adviser
	answers   *host.Answers

	guard       *guard
	keys        keyring
	certificate *certificate
	rules       map[routeName]rules
	streams     *streams
	checks      []readyCheck

	// ballast is never touched, and so takes no memory. It keeps the collector from
	// running hundreds of times a second while the real heap is small.
	ballast []byte

	// stopping is closed when shutdown begins. A handler that waits or streams has to watch it.
	stopping chan struct{}
	closers  []func() error
}

// configureLibraries sets what gin and huma only offer as globals.
var configureLibraries = sync.OnceFunc(func() {
	gin.SetMode(gin.ReleaseMode)
	huma.DefaultArrayNullable = false
	huma.ValidateStrictCasing = true // Or else "Seconds" would overrule "seconds", unchecked.
	huma.NewError = frameworkProblem
})

// New opens the knowledge and registers the routes. The caller closes the server.
func New(config Config) (*Server, error) {
	configureLibraries()
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	config.MaxStreams = cmp.Or(config.MaxStreams, DefaultMaxStreams)
	config.ClientTimeout = cmp.Or(config.ClientTimeout, DefaultClientTimeout)
	s := &Server{
		config: config, log: cmp.Or(config.Log, slog.Default()), rules: map[routeName]rules{}, ballast: make([]byte, 32<<20),
		router: gin.New(), metrics: prometheus.NewRegistry(), stopping: make(chan struct{}), streams: newStreams(),
	}
	var err error
	if s.keys, err = newKeyring(config); err != nil {
		return nil, err
	}
	if s.guard, err = newGuard(config); err != nil {
		return nil, err
	}
	if s.certificate, err = loadCertificate(config, s.log); err != nil {
		return nil, err
	}
	if err := s.router.SetTrustedProxies(nil); err != nil {
		return nil, err
	}
	if s.knowledge, err = watchKnowledge(config, s.log); err != nil {
		return nil, err
	}
	s.onClose(s.knowledge.close)
	s.openHost()

	s.router.UseEscapedPath = true
	s.router.UnescapePathValues = false // gin would turn "+" into a space
	s.router.HandleMethodNotAllowed = true
	s.router.RedirectTrailingSlash = false
	s.router.Use(s.observe(), s.recoverPanics, s.paceClients, s.guard.check, s.checkKey, s.checkParameters, unescapeParams, s.limitBody, s.forwardToOwner(), s.applyOnce)
	s.router.NoRoute(func(c *gin.Context) {
		abort(c, problem(api.CodeNotFound, "there is no route %.200s; /docs lists them", c.Request.URL.Path))
	})
	s.router.NoMethod(func(c *gin.Context) {
		abort(c, problem(api.CodeMethodNotAllowed, "%.200s takes %s", c.Request.URL.Path, c.Writer.Header().Get("Allow")))
	})
	s.api = humagin.New(s.router, huma.Config{
		OpenAPI:       newOpenAPI(),
		Formats:       map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat},
		DefaultFormat: "application/json",
		// A misspelt filter would otherwise select everything.
		RejectUnknownQueryParameters: true,
	})
	s.operatorRoutes()
	s.referenceRoutes()
	s.knowledgeRoutes()
	s.suggestionRoutes()
	s.worldRoutes()
	s.eventRoutes()
	s.editorRoutes()
	if err := errors.Join(completeOpenAPI(s.api.OpenAPI()), s.watchFiles()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// onClose has Close call f, before the functions that were given earlier.
func (s *Server) onClose(f func() error) { s.closers = append(s.closers, f) }

// Close releases what the server holds, after Serve has returned.
func (s *Server) Close() error {
	var errs []error
	for _, f := range slices.Backward(s.closers) {
		errs = append(errs, f())
	}
	s.closers = nil
	return errors.Join(errs...)
}
