package server

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
)

// loopbackKey holds, in a request's context, whether the server listens on loopback only.
type loopbackKey struct{}

func parseOrigins(origins []string) ([]string, error) {
	var parsed []string
	for _, origin := range origins {
		u, err := url.Parse(strings.ToLower(strings.TrimSpace(origin)))
		if err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" {
			return nil, fmt.Errorf("%q isn't an origin: write a scheme and a host, as in http://localhost:5173", origin)
		}
		parsed = append(parsed, u.Scheme+"://"+u.Host)
	}
	return parsed, nil
}

// guard keeps web pages from using the server through their visitor's browser.
// Such a page either sends its own Origin, or has pointed its own host name at
// this machine.
func guard(allowed []string) gin.HandlerFunc {
	return func(c *gin.Context) {
		r := c.Request
		if loopback, _ := r.Context().Value(loopbackKey{}).(bool); loopback && !isLoopback(r.Host) {
			abort(c, problem(api.CodeForbidden, "this server listens on loopback, so call it localhost or 127.0.0.1, not %.100q", r.Host))
			return
		}
		origin := r.Header.Get("Origin")
		_, host, _ := strings.Cut(origin, "://")
		switch {
		case origin == "" || strings.EqualFold(host, r.Host):
		case !slices.Contains(allowed, strings.ToLower(origin)):
			abort(c, problem(api.CodeForbidden, "pages of %.100q may not call this server; kbd serve --allow-origin lets them", origin))
		default:
			c.Header("Access-Control-Allow-Origin", origin)
			c.Header("Vary", "Origin")
			if method := r.Header.Get("Access-Control-Request-Method"); r.Method == http.MethodOptions && method != "" {
				c.Header("Access-Control-Allow-Methods", method)
				c.Header("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				c.AbortWithStatus(http.StatusNoContent)
			}
		}
	}
}

func isLoopback(hostPort string) bool {
	host := strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
	// Only HTTP/1.0 can leave the host out, and no browser speaks it.
	return hostPort == "" || host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// unescapeParams decodes path parameters, which are matched while still escaped so that they can hold a slash.
func unescapeParams(c *gin.Context) {
	for i, p := range c.Params {
		if value, err := url.PathUnescape(p.Value); err == nil {
			c.Params[i].Value = value
		}
	}
}

func (s *Server) limitBody(c *gin.Context) {
	if c.Request.ContentLength > s.config.MaxBody {
		abort(c, bodyTooLarge(s.config.MaxBody))
		return
	}
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, s.config.MaxBody)
}

func (s *Server) recoverPanics(c *gin.Context) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
			s.log.Error("a request panicked", "route", c.FullPath(), "panic", cause, "stack", string(debug.Stack()))
		}
		if c.Writer.Written() {
			panic(http.ErrAbortHandler) // half an answer mustn't pass for a whole one
		}
		abort(c, internalProblem())
	}()
	c.Next()
}
