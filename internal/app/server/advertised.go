package server

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/store"
)

// nodeTransport is how one node calls another.
func (s *Server) nodeTransport() *http.Transport {
	return &http.Transport{
		DialContext:         (&net.Dialer{Timeout: time.Second}).DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: trusted(s.config.CertFile), MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout: 2 * time.Second, MaxIdleConnsPerHost: 256, IdleConnTimeout: idleTimeout / 2, DisableCompression: true,
	}
}

// trusted adds this node's own certificates to the system's, so that nodes may share a private one.
func trusted(certFile string) *x509.CertPool {
	if certFile == "" {
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	own, _ := os.ReadFile(certFile) // It has just been loaded.
	pool.AppendCertsFromPEM(own)
	return pool
}

// checkAdvertised calls this node as the others will. A failure is only a warning, since
// some networks let a node be reached by an address that it can't reach itself.
func (s *Server) checkAdvertised(self store.Owner) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	var checking sync.WaitGroup
	s.onClose(func() error { cancel(); checking.Wait(); return nil })
	checking.Go(func() {
		err := s.reach(ctx, self)
		select {
		case <-s.stopping:
		default:
			if err != nil {
				s.log.Warn("this node doesn't find itself at its advertised address; if the other nodes don't either, set --advertise", "advertised", self.URL, "error", err)
			}
		}
	})
}

func (s *Server) reach(ctx context.Context, node store.Owner) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, node.URL+"/readyz", http.NoBody)
	if err != nil {
		return err
	}
	req.Close = true
	resp, err := s.nodeTransport().RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // What is cut short is no JSON.
	var health api.Health
	if json.Unmarshal(body, &health) != nil || health.Hosting == nil {
		return fmt.Errorf("its /readyz gives %s: %.200s", resp.Status, body)
	} else if health.Hosting.Node != node.ID {
		return otherNodeError(health.Hosting.Node)
	}
	return nil
}

// otherNodeError has the id of a node that answers at an address which is not only its own.
type otherNodeError string

func (e otherNodeError) Error() string {
	return fmt.Sprintf("another node, %.20s, answers there; each needs an --advertise of its own", string(e))
}
