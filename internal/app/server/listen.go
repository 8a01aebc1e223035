package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// shutdownGrace is how long requests in flight get to finish.
	shutdownGrace = 10 * time.Second
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
)

// Exposed reports whether other machines can reach an address.
func Exposed(addr net.Addr) bool {
	tcp, ok := addr.(*net.TCPAddr)
	return ok && !tcp.IP.IsLoopback()
}

// Serve answers on l until ctx ends, then lets the requests in flight finish. Call it once.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	s.guard.exposed = Exposed(l.Addr())
	s.startHost(l.Addr())
	l = pacedListener{l, s.config.ClientTimeout}
	if s.certificate != nil {
		// HTTP/2 has no WebSocket, and its flow control would hide a slow reader from pacedConn.
		l = tls.NewListener(l, &tls.Config{GetCertificate: s.certificate.get, MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"}})
	}
	base := context.WithoutCancel(ctx)
	fresh := &freshConns{conns: map[net.Conn]bool{}}
	server := &http.Server{
		Handler:           s.router,
		BaseContext:       func(net.Listener) context.Context { return base },
		ConnContext:       func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) },
		ConnState:         fresh.track,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: min(headerTimeout, s.config.ClientTimeout),
		IdleTimeout:       idleTimeout,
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
	s.streams.sockets.Wait()
	return err
}

// A pacedListener's connections fail when the other end stops reading.
type pacedListener struct {
	net.Listener
	patience time.Duration
}

func (l pacedListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &pacedConn{c, l.patience}, nil
}

type pacedConn struct {
	net.Conn
	patience time.Duration
}

// Write gives each piece its own deadline, so that a long answer needs only to keep moving.
func (c *pacedConn) Write(p []byte) (written int, err error) {
	const piece = 256 << 10
	for written < len(p) && err == nil {
		if err = c.SetWriteDeadline(time.Now().Add(c.patience)); err == nil {
			var n int
			n, err = c.Conn.Write(p[written:min(written+piece, len(p))])
			written += n
		}
	}
	return written, err
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c *pacedConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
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
