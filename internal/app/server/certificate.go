package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync"
)

// A certificate follows its files, so that renewing it needs no restart.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mu      sync.Mutex
	seen    [2]fileStamp
	current *tls.Certificate
}

// loadCertificate returns nil for a server without TLS.
func loadCertificate(config Config, log *slog.Logger) (*certificate, error) {
	switch {
	case config.CertFile == "" && config.CertKeyFile == "":
		return nil, nil
	case config.CertFile == "" || config.CertKeyFile == "":
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	}
	c := &certificate{certFile: config.CertFile, keyFile: config.CertKeyFile, log: log}
	return c, c.refresh()
}

func (c *certificate) refresh() error {
	now := [2]fileStamp{stampOf(c.certFile), stampOf(c.keyFile)}
	if now == c.seen && now[0].settled && now[1].settled {
		return nil
	}
	c.seen = now
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("the certificate in %s, with its key in %s: %w", c.certFile, c.keyFile, err)
	}
	c.current = &pair
	return nil
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.refresh(); err != nil {
		c.log.Error("the certificate has changed and can't be loaded, so the old one stays", "error", err)
	}
	return c.current, nil
}
