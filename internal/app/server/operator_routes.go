package server

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/kbd/kbd/api"
)

// readyTimeout bounds all the checks of one probe.
const readyTimeout = 2 * time.Second

type readyCheck struct {
	name  string
	check func(context.Context) error
}

// onReady adds a check to /readyz. Anyone may read its error, so that mustn't hold a secret.
func (s *Server) onReady(name string, check func(context.Context) error) {
	s.checks = append(s.checks, readyCheck{name, check})
}

func (s *Server) operatorRoutes() {
	op := func(id, path, summary, description string) huma.Operation {
		return huma.Operation{
			OperationID: id, Method: http.MethodGet, Path: path, Summary: summary, Description: description, Tags: []string{"operators"},
			SkipValidateParams: true, // Probes add parameters of their own to defeat caches.
		}
	}
	route(s, needing(openAccess, op("health", "/healthz", "Say that the process is alive", "It asks nothing of the store, so restart the process if this fails.")),
		func(context.Context, *struct{}) (*reply[api.Health], error) {
			return answer(api.Health{Status: "ok"}, nil)
		})
	ready := op("ready", "/readyz", "Say whether the server takes requests", "If it doesn't, `errors` names each check that failed.")
	ready.Errors = []int{http.StatusServiceUnavailable}
	route(s, needing(openAccess, ready), s.ready)
	for _, r := range s.router.Routes() { // Some monitors ask with HEAD.
		if r.Path == "/healthz" || r.Path == ready.Path {
			s.rules[routeName{http.MethodHead, r.Path}] = rules{needs: openAccess}
			s.router.HEAD(r.Path, r.HandlerFunc)
		}
	}

	s.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), s.knowledge.reloads)
	exporter := promhttp.HandlerFor(s.metrics, promhttp.HandlerOpts{})
	metrics := op("metrics", "/metrics", "Give the metrics", "They are in Prometheus's text format, and of this node only.")
	metrics.Responses = map[string]*huma.Response{"200": {
		Description: "The metrics", Content: map[string]*huma.MediaType{"text/plain": {Schema: &huma.Schema{Type: "string"}}},
	}}
	route(s, metrics, func(context.Context, *struct{}) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			c := humagin.Unwrap(ctx)
			exporter.ServeHTTP(c.Writer, c.Request)
		}}, nil
	})
}

func (s *Server) ready(ctx context.Context, _ *struct{}) (*reply[api.Health], error) {
	select {
	case <-s.stopping:
		return nil, stoppingProblem()
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	p := problem(api.CodeUnavailable, "the server isn't ready")
	for _, c := range s.checks {
		if err := c.check(ctx); err != nil {
			p.Errors = append(p.Errors, api.Fault{Location: c.name, Message: err.Error()})
		}
	}
	if len(p.Errors) > 0 {
		return nil, p
	}
	return answer(api.Health{Status: "ok", Hosting: s.hosting()}, nil)
}

func stoppingProblem() *api.Problem { return problem(api.CodeUnavailable, "the server is stopping") }
