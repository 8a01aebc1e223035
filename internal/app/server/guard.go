package server

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
)

// AnyOrigin among Config.Origins lets every web page call a server that has keys.
const AnyOrigin = "*"

// A guard keeps web pages from using the server through their visitor's browser.
// Such a page either sends its own Origin, or has pointed its own host name at
// this machine.
type guard struct {
	origins, hosts []string
	keyed          bool
	// exposed is set if the server listens beyond loopback.
	exposed bool
}

func newGuard(config Config) (*guard, error) {
	g := &guard{keyed: config.HasKeys()}
	for _, origin := range config.Origins {
		u, err := url.Parse(strings.ToLower(strings.TrimSpace(origin)))
		switch {
		case origin == AnyOrigin && g.keyed:
			g.origins = append(g.origins, origin)
		case origin == AnyOrigin:
			return nil, fmt.Errorf("the origin %s would let any web page drive this server, so it needs --key", origin)
		case err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" || strings.Contains(u.Host, "*"):
			return nil, fmt.Errorf("%q isn't an origin: write a scheme and a host, as in http://localhost:5173", origin)
		default: // Browsers leave out a scheme's usual port.
			usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
			g.origins = append(g.origins, u.Scheme+"://"+strings.TrimSuffix(u.Host, usual))
		}
	}
	for _, host := range config.Hosts {
		name := hostName(strings.TrimSpace(host))
		if name == "" || strings.ContainsAny(host, "/*") {
			return nil, fmt.Errorf("%q isn't a host's name: write one such as kbd.example.com", host)
		}
		g.hosts = append(g.hosts, name)
	}
	return g, nil
}

func (g *guard) check(c *gin.Context) {
	r := c.Request
	if !g.answersTo(r.Host) {
		abort(c, problem(api.CodeForbidden, "this server doesn't answer to %.100q; call it by its address, or give kbd serve --allow-host", r.Host))
		return
	}
	if len(g.origins) > 0 {
		c.Header("Vary", "Origin")
	}
	origin := r.Header.Get("Origin")
	_, host, _ := strings.Cut(origin, "://")
	switch {
	case origin == "":
		// An image or a script is fetched with no Origin.
		if site := r.Header.Get("Sec-Fetch-Site"); strings.HasSuffix(site, "-site") && r.Header.Get("Sec-Fetch-Dest") != "document" {
			abort(c, problem(api.CodeForbidden, "other sites' pages may not embed what this server gives"))
		}
	case strings.EqualFold(host, r.Host):
	case !slices.Contains(g.origins, strings.ToLower(origin)) && !slices.Contains(g.origins, AnyOrigin):
		abort(c, problem(api.CodeForbidden, "pages of %.100q may not call this server; kbd serve --allow-origin lets them", origin))
	default:
		c.Header("Access-Control-Allow-Origin", origin)
		c.Header("Access-Control-Expose-Headers", "*")
		if method := r.Header.Get("Access-Control-Request-Method"); r.Method == http.MethodOptions && method != "" {
			c.Header("Access-Control-Allow-Methods", method)
			c.Header("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
			c.Header("Access-Control-Max-Age", "600")
			c.AbortWithStatus(http.StatusNoContent)
		}
	}
}

// answersTo is false for a name that a stranger could have pointed at this machine,
// unless the server is meant to be reached from elsewhere and has keys to keep him out.
func (g *guard) answersTo(hostPort string) bool {
	host := hostName(hostPort)
	ip := net.ParseIP(host)
	switch {
	// Only HTTP/1.0 can leave the host out, and no browser speaks it.
	case hostPort == "", ip.IsLoopback(), host == "localhost", strings.HasSuffix(host, ".localhost"), slices.Contains(g.hosts, host):
		return true
	case !g.exposed:
		return false
	}
	return ip != nil || !strings.Contains(host, ".") || g.keyed && len(g.hosts) == 0
}

func hostName(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}
