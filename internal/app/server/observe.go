package server

import (
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
)

// observe counts, times and logs requests. Callers can't invent labels, and
// neither keys nor queries reach the log.
func (s *Server) observe() gin.HandlerFunc {
	requests := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "kbd_http_requests_total", Help: "Requests answered, by route and status.",
	}, []string{"method", "route", "status"})
	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "kbd_http_request_duration_seconds", Help: "Time to answer, by route.",
		Buckets: prometheus.ExponentialBuckets(0.0001, 2.5, 13),
	}, []string{"method", "route"})
	inFlight := prometheus.NewGauge(prometheus.GaugeOpts{Name: "kbd_http_requests_in_flight", Help: "Requests being answered, streams included."})
	s.metrics.MustRegister(requests, durations, inFlight)
	return func(c *gin.Context) {
		start, r := time.Now(), c.Request
		inFlight.Inc()
		defer inFlight.Dec()
		c.Next()
		method, route, status, took := r.Method, c.FullPath(), c.Writer.Status(), time.Since(start)
		if route == "" {
			method, route = "any", "unmatched"
		}
		requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
		durations.WithLabelValues(method, route).Observe(took.Seconds())
		if level := levelOf(status); s.log.Enabled(r.Context(), level) {
			attrs := []any{"method", clip(r.Method), "path", clip(r.URL.Path), "status", status, "seconds", took.Seconds(), "client", r.RemoteAddr}
			if id := r.Header.Get("X-Request-Id"); id != "" {
				attrs = append(attrs, "request_id", clip(id))
			}
			s.log.Log(r.Context(), level, "request", attrs...)
		}
	}
}

// levelOf keeps the usual log to what an operator may have to act on.
func levelOf(status int) slog.Level {
	switch status {
	case http.StatusInternalServerError:
		return slog.LevelError
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return slog.LevelWarn
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge:
		return slog.LevelInfo
	}
	return slog.LevelDebug
}

func clip(text string) string { return text[:min(len(text), 300)] }

func (s *Server) recoverPanics(c *gin.Context) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		answer := internalProblem()
		if err, _ := cause.(error); memoryProblem(err) != nil {
			answer = memoryProblem(err)
		} else if !errors.Is(err, http.ErrAbortHandler) {
			s.log.Error("a request panicked", "route", c.FullPath(), "panic", cause, "stack", string(debug.Stack()))
		}
		if c.Writer.Written() {
			panic(http.ErrAbortHandler) // half an answer mustn't pass for a whole one
		}
		abort(c, answer)
	}()
	c.Next()
}
