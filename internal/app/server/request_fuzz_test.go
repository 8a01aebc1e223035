package server_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

// FuzzRequest reaches what the routes read for themselves: cursors, renames,
// points, goals, and commands with their quantities. None may be the server's fault.
func FuzzRequest(f *testing.F) {
	routes := []struct{ method, path, query, body string }{
		{"POST", "/v1/worlds/w/step", "", `{"seconds": 1, "commands": [{"type": "set", "id": "beacon", "attributes": {"lit": "2 kg"}}]}`},
		{"POST", "/v1/worlds/w/step", "", `{"commands": [{"type": "spawn", "class": "oil", "at": [1, 2, 3]}, {"type": "pursue", "actor": "keeper", "goal": "beacon.lit"}]}`},
		{"POST", "/v1/worlds/w/questions", "", `{"questions": [{"actions": {"actor": "keeper", "refused": true}}, {"instances": {"near": "keeper", "within": 2}}]}`},
		{"POST", "/v1/worlds/w/plans", "", `{"actor": "keeper", "goal": "not beacon.lit or count(oil, true) > 1", "nodes": 100}`},
		{"PUT", "/v1/worlds/w/library", "dry_run=true&rename=attributes:lit:on", `{"library": "kbd: 1", "renames": {"states": {"lit.true": "a"}}}`},
		{"GET", "/v1/worlds/w/events", "after=0&limit=2", ""},
		{"GET", "/v1/worlds/w/instances", "at=1,2,3&within=4&class=oil&stock=true", ""},
		{"GET", "/v1/edges", "start=chair.n.01&relations=IsA,partof&after=AA", ""},
		{"GET", "/v1/words", "prefix=ch&after=chair&limit=2", ""},
		{"GET", "/v1/concepts/seat.n.03/descendants", "after=1:chair.n.01", ""},
		{"GET", "/v1/suggestions", "name=SM_Chair_01&actions=sit,pick_up&scene=table", ""},
		{"POST", "/v1/next-objects", "", `{"name": "chair", "assets": ["table"], "without": ["sit"]}`},
	}
	for i, r := range routes {
		f.Add(uint(i), r.query, r.body)
	}
	lighthouse := string(must(fixtures.FS.ReadFile("lighthouse.yaml")))
	config := server.Config{Log: slog.New(slog.DiscardHandler), Hosting: host.Config{Limits: host.Limits{StepTime: time.Second}}}
	s := servertest.Start(f, config)
	f.Fuzz(func(t *testing.T, route uint, query, body string) {
		values, _ := url.ParseQuery(query)
		values.Del("wait")
		r, s := routes[route%uint(len(routes))], s.For(t)
		if strings.HasPrefix(r.path, "/v1/worlds/") {
			if put := s.Do(http.MethodPut, "/v1/worlds/w", lighthouse); put.Status >= 300 {
				t.Fatal(put.Body)
			}
		}
		if got := s.Do(r.method, r.path+"?"+values.Encode(), body); got.Status >= 500 {
			t.Errorf("%s: %d %s", r.path, got.Status, got.Body)
		}
	})
}
