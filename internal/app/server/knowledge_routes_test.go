package server_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

func TestKnowledgeRoutes(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	for _, tc := range []struct {
		path   string
		status int
		want   string
	}{
		{"/v1/words?word=Geese", 200, `{"words":[{"word":"goose","senses":[{"id":"goose.n.01"`},
		{"/v1/words?prefix=coffee+t&limit=1", 200, `"next":"coffee_table"`},
		{"/v1/words?word=chair&pos=verb", 200, `"senses":[{"id":"chair.v.01"`},
		{"/v1/words?word=xyzzy", 200, `{"words":[]}`},
		{"/v1/words", 422, "give either a word or a prefix"},
		{"/v1/concepts/9%2F11.n.01", 200, `"id":"9/11.n.01"`},
		{"/v1/concepts/entity", 200, `"parents":[]`},
		{"/v1/concepts/chair.n.99", 404, `"code":"not_found"`},
		{"/v1/concepts/chair/ancestors?limit=1", 200, `"next":"1:seat.n.03"`},
		{"/v1/concepts/chair/parts", 200, `"id":"back.n.08"`},
		{"/v1/concepts/bread/materials", 200, `"id":"flour.n.01"`},
		{"/v1/concepts/open/states", 200, `"id":"shut.a.01"`},
		{"/v1/concepts/chair/descendants?after=x", 422, "not a cursor"},
		{"/v1/edges?start=chair.n.01&relations=isa", 200, `{"edges":[{"start":"chair.n.01","relation":"IsA","end":"seat.n.03","source":"wordnet","weight":1}]}`},
		{"/v1/edges?start=chair.n.01&relations=IsA,PartOf", 200, `"end":"seat.n.03"`},
		{"/v1/edges?after=x", 422, "not a cursor"},
		{"/v1/edges?source=conceptnet", 404, "only wordnet"},
		{"/v1/edges?limit=1001", 422, "query.limit"},
		{"/v1/edges?strat=chair", 422, "query.strat"},
		{"/v1/paths?from=chair&to=eat.v.01&relations=PartOf", 200, `{"found":false,"edges":[]}`},
		{"/v1/paths?from=chair", 422, "query.to"},
		{"/healthz?fresh=1", 200, `{"status":"ok"}`},
		{"/nowhere", 404, `"code":"not_found"`},
	} {
		if got := s.Do("GET", tc.path, ""); got.Status != tc.status || !strings.Contains(got.Body, tc.want) {
			t.Errorf("%s: got %d %.300s, want %d %s", tc.path, got.Status, got.Body, tc.status, tc.want)
		}
	}
	if got := s.Do("DELETE", "/v1/edges", ""); got.Status != 405 || got.Header.Get("Allow") != "GET" {
		t.Errorf("got %+v", got)
	}
	if got := s.Do("GET", "/metrics", "").Body; !strings.Contains(got, `kbd_http_requests_total{method="GET",route="/v1/concepts/:id",status="404"} 1`) {
		t.Errorf("the metrics are\n%s", got)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// wantSamePaged checks that pages of 7 add up to one large page.
func wantSamePaged[T any](t *testing.T, fetch func(api.Page) ([]T, string)) {
	t.Helper()
	whole, _ := fetch(api.Page{Limit: 1000})
	var paged []T
	for page := (api.Page{Limit: 7}); ; {
		items, next := fetch(page)
		if paged, page.After = append(paged, items...), next; next == "" {
			break
		}
	}
	if len(whole) < 15 || !reflect.DeepEqual(paged, whole) {
		t.Errorf("got %d in pages and %d at once", len(paged), len(whole))
	}
}

func TestClient(t *testing.T) {
	s, ctx := servertest.Start(t, server.Config{}), t.Context()
	wantSamePaged(t, func(p api.Page) ([]api.Word, string) {
		page := must(s.Words(ctx, api.WordQuery{Prefix: "coffee", POS: "noun", Page: p}))
		return page.Words, page.Next
	})
	wantSamePaged(t, func(p api.Page) ([]api.Relative, string) {
		page := must(s.Relatives(ctx, "seat.n.03", api.KinshipDescendants, p))
		return page.Relatives, page.Next
	})
	wantSamePaged(t, func(p api.Page) ([]api.Edge, string) {
		page := must(s.Edges(ctx, api.EdgeQuery{End: "chair.n.01", Relations: []string{"IsA", "PartOf"}, Page: p}))
		return page.Edges, page.Next
	})
	if path := must(s.Path(ctx, api.PathQuery{From: "sofa", To: "chair"})); !path.Found || len(path.Edges) != 2 {
		t.Errorf("got %+v", path)
	}
	if sources := must(s.Sources(ctx)).Sources; len(sources) != 1 || sources[0].Relations["InLexFile"] != 117659 || s.Ready(ctx) != nil {
		t.Errorf("got %+v", sources)
	}
	_, err := s.Concept(ctx, "no/such thing")
	if p, ok := errors.AsType[*api.Problem](err); !ok || p.Code != api.CodeNotFound || !strings.Contains(p.Detail, "no/such thing") {
		t.Errorf("got %v", err)
	}
}

func TestEditedFactsAreLoadedAndBadOnesAreNot(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	edit := func(facts, path, want string) {
		t.Helper()
		draft := filepath.Join(s.DataDir, "draft")
		if err := errors.Join(os.WriteFile(draft, []byte(facts), 0o666), os.Rename(draft, filepath.Join(s.DataDir, "facts.txt"))); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); !strings.Contains(s.Do("GET", path, "").Body, want); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s never had %s", path, want)
			}
		}
	}
	edit("mithril is a metal\n", "/v1/concepts/mithril", "mithril.n.00")
	edit("mithril mithril\n", "/metrics", `kbd_knowledge_reloads_total{result="failed"}`)
	if _, err := s.Concept(t.Context(), "mithril"); err != nil {
		t.Errorf("a bad edit lost the old facts: %v", err)
	}
}

func TestWebPagesAreKeptOut(t *testing.T) {
	s := servertest.Start(t, server.Config{Origins: []string{"http://Localhost:5173/"}})
	for _, tc := range []struct {
		header, value string
		status        int
	}{
		{"Origin", s.URL, 200}, {"Origin", "http://localhost:5173", 200}, {"Host", "localhost:1", 200}, {"Host", "[::1]", 200},
		{"Origin", "http://pages.example", 403}, {"Origin", "null", 403}, {"Origin", "http://localhost:8000", 403},
		{"Host", "pages.example", 403}, {"Host", "127.0.0.1.pages.example:80", 403},
	} {
		if got := s.Do("GET", "/healthz", "", tc.header, tc.value); got.Status != tc.status {
			t.Errorf("%s %s: got %d, want %d", tc.header, tc.value, got.Status, tc.status)
		}
	}
	got := s.Do("OPTIONS", "/v1/edges", "", "Origin", "http://localhost:5173", "Access-Control-Request-Method", "GET")
	if got.Status != 204 || got.Header.Get("Access-Control-Allow-Origin") != "http://localhost:5173" {
		t.Errorf("the preflight got %+v", got)
	}
}

func TestOpenAPIDescribesTheRoutes(t *testing.T) {
	var doc struct {
		Paths      map[string]map[string]struct{ Parameters []struct{ Name string } }
		Components struct {
			Schemas map[string]struct{ Properties map[string]any }
		}
	}
	if err := json.Unmarshal([]byte(servertest.Start(t, server.Config{}).Do("GET", "/openapi.json", "").Body), &doc); err != nil {
		t.Fatal(err)
	}
	if len(doc.Paths["/v1/edges"]["get"].Parameters) != 6 || doc.Components.Schemas["Problem"].Properties["code"] == nil {
		t.Errorf("got %+v", doc)
	}
}
