package server

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
)

// rules say what a request must satisfy before its handler hears of it.
type rules struct {
	needs        access
	keyInQuery   bool
	keepsAnswers bool
	maxBody      int64
	parameters   *parameters // Nil for a page.
}

// A routeName has the path as gin writes it.
type routeName struct{ method, path string }

var ginPath = strings.NewReplacer("{", ":", "}", "")

// admit sets an operation's rules. in is its input struct.
func (s *Server) admit(op *huma.Operation, in reflect.Type) {
	if _, readsKey := in.FieldByName("Once"); keepsAnswers(op) && !readsKey {
		describeKey(op)
	}
	s.rules[routeName{op.Method, ginPath.Replace(op.Path)}] = rules{
		needs:        accessOf(op),
		keyInQuery:   takesKeyInQuery(op),
		keepsAnswers: keepsAnswers(op),
		maxBody:      op.MaxBodyBytes - 1,
		parameters:   parametersOf(in, op.Method != http.MethodGet && accessOf(op) == fullAccess),
	}
}

// rulesFor is strict with a route that was added straight to the router.
func (s *Server) rulesFor(c *gin.Context) rules {
	r, known := s.rules[routeName{c.Request.Method, c.FullPath()}]
	if !known {
		r = rules{needs: fullAccess, maxBody: s.config.MaxBody}
		if c.FullPath() == "" { // The list of routes is no secret.
			r.needs = openAccess
		}
	}
	return r
}

// page serves files that hold nothing of the user's, and so need no key.
func (s *Server) page(path string, h http.Handler) {
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		s.rules[routeName{method, path}] = rules{needs: openAccess}
		s.router.Handle(method, path, func(c *gin.Context) {
			c.Header("X-Content-Type-Options", "nosniff")
			c.Header("X-Frame-Options", "DENY")
			c.Header("Referrer-Policy", "same-origin")
			h.ServeHTTP(c.Writer, c.Request)
		})
	}
}

// unescapeParams decodes path parameters, which are matched while still escaped so that they can hold a slash.
func unescapeParams(c *gin.Context) {
	for i, p := range c.Params {
		if value, err := url.PathUnescape(p.Value); err == nil {
			c.Params[i].Value = value
		}
	}
}
