// Package servertest starts the real server for a test.
package servertest

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/server"
)

// A Server is a client of a running server, with the first of its full keys.
type Server struct {
	*api.Client
	DataDir string
	// Stop shuts the server down before the test ends, and waits for it.
	Stop func()
	t    testing.TB
}

// Start serves on a free loopback port until the test ends, from an empty data
// folder unless config names one.
func Start(t testing.TB, config server.Config) *Server {
	t.Helper()
	if config.DataDir == "" {
		config.DataDir = t.TempDir()
	}
	if config.Log == nil {
		config.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	}
	if config.Refresh == 0 {
		config.Refresh = 20 * time.Millisecond
	}
	s, err := server.New(config)
	if err != nil {
		t.Fatal(err)
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(errors.Join(err, s.Close()))
	}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx, l) }()
	shutDown := sync.OnceFunc(func() {
		stop()
		if err := errors.Join(<-served, s.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(shutDown)
	client := &api.Client{URL: "http://" + l.Addr().String()}
	if len(config.Keys) > 0 {
		client.Key = config.Keys[0]
	}
	return &Server{client, config.DataDir, shutDown, t}
}

// For gives the same server to another test, such as each run of a fuzz target.
func (s Server) For(t testing.TB) *Server {
	s.t = t
	return &s
}

// A Response has been read to its end.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request as curl -d would, with no key. headers are names and values by turns.
func (s *Server) Do(method, path, body string, headers ...string) Response {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	if body != "" {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		s.t.Fatal(err)
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return Response{resp.StatusCode, resp.Header, string(answer)}
}
