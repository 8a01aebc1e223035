package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"strconv"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/worldapi"
)

// openHost takes over the store of Config.Hosting.
func (s *Server) openHost() {
	config := s.config.Hosting
	config.Log, config.Knowledge = s.log, s.knowledge.fingerprint
	config.Files = host.FilesOf(s.config.DataDir, s.correctionsFile(), s.config.Facts)
	s.host = host.Open(config)
	s.adviser, s.answers = newAdviser(s), host.NewAnswers(s.host)
	s.worlds = &worlds{Host: s.host, adviser: s.adviser}
	s.onClose(s.host.Close)
	s.metrics.MustRegister(s.host.Metrics()...)
	s.onReady("store", func(context.Context) error {
		if s.host.Health().Err != nil {
			return errors.New("the store is out of reach; the server's log has the cause")
		}
		return nil
	})
}

// startHost tells the other nodes where this one listens.
func (s *Server) startHost(addr net.Addr) {
	url := "http://"
	if s.certificate != nil {
		url = "https://"
	}
	s.host.Start(url + reachable(addr))
	if health := s.host.Health(); s.host.Shared() {
		s.log.Info("joined the nodes", "node", health.Self.ID, "advertised", health.Self.URL, "nodes", len(health.Nodes))
		s.checkAdvertised(health.Self)
	}
}

// reachable gives an address that stands for every interface as that of the first to face a network.
func reachable(addr net.Addr) string {
	tcp, ok := addr.(*net.TCPAddr)
	if !ok || !tcp.IP.IsUnspecified() {
		return addr.String()
	}
	best := net.IPv4(127, 0, 0, 1)
	own, _ := net.InterfaceAddrs() // Loopback will have to do.
	for _, a := range own {
		if n, ok := a.(*net.IPNet); ok && n.IP.IsGlobalUnicast() && (best.IsLoopback() || best.To4() == nil && n.IP.To4() != nil) {
			best = n.IP
		}
	}
	return net.JoinHostPort(best.String(), strconv.Itoa(tcp.Port))
}

// fingerprint stands for the sources' names, releases and counts of edges by
// relation. Where and when they were imported makes no difference.
func (k *knowledge) fingerprint() string {
	graph, release := k.acquire()
	defer release()
	hash := sha256.New()
	for _, source := range graph.Sources() {
		fmt.Fprintln(hash, source.Name, source.Release, source.Relations)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// hosting is what readiness says of the store and the nodes. Their addresses stay
// out of it, since it needs no key.
func (s *Server) hosting() *api.Hosting {
	health := s.host.Health()
	out := &api.Hosting{Store: health.Store, Node: health.Self.ID}
	out.Nodes = convert(health.Nodes, func(n store.Node) api.Node {
		out.KnowledgeDiffers = out.KnowledgeDiffers || n.Knowledge != health.Nodes[0].Knowledge
		return api.Node{ID: n.ID, Knowledge: n.Knowledge}
	})
	return out
}

var hostCodes = []struct {
	cause error
	code  api.Code
}{
	{host.ErrNotFound, api.CodeNotFound},
	{host.ErrNoLibrary, api.CodeNotFound},
	{host.ErrInvalid, api.CodeInvalid},
	{host.ErrCursor, api.CodeInvalid},
	{host.ErrExpired, api.CodeExpired},
	{host.ErrConflict, api.CodeConflict},
	{host.ErrBroken, api.CodeConflict},
	{host.ErrStale, api.CodeStale},
	{host.ErrTooMany, api.CodeTooMany},
	{host.ErrUnavailable, api.CodeUnavailable},
}

// hostProblem words what the host says of a world, and passes other errors on.
func hostProblem(id string, err error) error {
	if err == nil {
		return nil
	}
	return refusalOf(fmt.Sprintf("world %q: ", id), err)
}

func refusalOf(subject string, err error) error {
	if _, elsewhere := errors.AsType[*host.ElsewhereError](err); elsewhere {
		return problem(api.CodeUnavailable, "%s%v", subject, err)
	}
	if loss, ok := errors.AsType[*worldapi.LossError](err); ok {
		return loss.Problem()
	}
	for _, c := range hostCodes {
		if errors.Is(err, c.cause) {
			return problem(c.code, "%s%v", subject, err)
		}
	}
	return err
}
