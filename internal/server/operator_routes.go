package server

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/kbd/kbd/api"
)

func (s *Server) operatorRoutes() {
	probe := func(id, path, summary string) huma.Operation {
		// Probes add parameters of their own to defeat caches.
		return huma.Operation{OperationID: id, Method: http.MethodGet, Path: path, Summary: summary, Tags: []string{"operators"}, SkipValidateParams: true}
	}
	route(s, probe("health", "/healthz", "Say that the process is alive"), func(context.Context, *struct{}) (*reply[api.Health], error) {
		return answer(api.Health{Status: "ok"}, nil)
	})
	route(s, probe("ready", "/readyz", "Say whether the server takes requests"), func(context.Context, *struct{}) (*reply[api.Health], error) {
		select {
		case <-s.stopping:
			return nil, problem(api.CodeUnavailable, "the server is stopping")
		default:
			return answer(api.Health{Status: "ok"}, nil)
		}
	})
	s.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), s.knowledge.reloads)
	s.router.GET("/metrics", gin.WrapH(promhttp.HandlerFor(s.metrics, promhttp.HandlerOpts{})))
}

// measure counts and times requests by route. Callers can't invent labels.
func (s *Server) measure() gin.HandlerFunc {
	requests := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "kbd_http_requests_total", Help: "Requests answered, by route and status.",
	}, []string{"method", "route", "status"})
	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "kbd_http_request_duration_seconds", Help: "Time to answer, by route.",
		Buckets: prometheus.ExponentialBuckets(0.0001, 4, 9),
	}, []string{"method", "route"})
	s.metrics.MustRegister(requests, durations)
	return func(c *gin.Context) {
		start := time.Now()
		c.Next()
		method, route := c.Request.Method, cmp.Or(c.FullPath(), "unmatched")
		if c.FullPath() == "" {
			method = "any"
		}
		requests.WithLabelValues(method, route, strconv.Itoa(c.Writer.Status())).Inc()
		durations.WithLabelValues(method, route).Observe(time.Since(start).Seconds())
	}
}
