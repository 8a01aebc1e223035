package server_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func TestSuggestionsMatchTheCommandLine(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	suggester, err := affordance.New(kb.Builtin(), world.Std(), affordance.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for query, q := range map[string]affordance.Query{
		"name=SK_Chr_Waiter": {Name: "SK_Chr_Waiter"},
		"name=xyzzy":         {Name: "xyzzy"},
		"name=red+ball&actions=throw,%20sit&actions=eat":         {Name: "red ball", Actions: []string{"throw", "sit", "eat"}},
		"name=mouse&scene=keyboard&scene=computer&scene=monitor": {Name: "mouse", Scene: []string{"keyboard", "computer", "monitor"}},
	} {
		suggestion, err := suggester.Suggest(q)
		want, _ := json.Marshal(suggestion)
		if got := s.Do(http.MethodGet, "/v1/suggestions?"+query, ""); err != nil || strings.TrimSpace(got.Body) != string(want) {
			t.Errorf("%s gives %d %s\nwant %s, %v", query, got.Status, got.Body, want, err)
		}
	}
}

func TestSuggestionBodies(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"POST", "/v1/suggestions", `{"names": ["pew", "xyzzy"], "actions": ["sit"]}`, 200, `{"results":[{"name":"pew","kind":"object"`},
		{"POST", "/v1/suggestions", `{"names": []}`, 200, `{"results":[]}`},
		{"POST", "/v1/suggestions", `{"name": "pew"}`, 422, "names"},
		{"GET", "/v1/suggestions", "", 422, "query.name"},
		{"GET", "/v1/suggestions?name=pew&concept=pew.n.09", "", 422, "pew can be pew.n.01"},
		{"POST", "/v1/next-objects", `{"name": "xyzzy", "assets": ["pew"], "limit": 3.0}`, 200, `{"by_kind":[],"by_relation":[]}`},
		{"POST", "/v1/corrections", `{"fields": ["sense", "pew", "pew.n.09"]}`, 422, "unknown concept"},
		{"POST", "/v1/corrections", `{"fields": ["ignore", "a\nhead first"]}`, 422, "not text"},
		{"GET", "/v1/corrections", "", 200, `{"corrections":[]}`},
		{"GET", "/openapi.json", "", 200, `{"$ref":"#/components/schemas/SuggestedSense"},{"type":"null"}`},
	} {
		if got := s.Do(c.method, c.path, c.body); got.Status != c.status || !strings.Contains(got.Body, c.want) {
			t.Errorf("%s %s %s gives %d %.300s, want %d and %s", c.method, c.path, c.body, got.Status, got.Body, c.status, c.want)
		}
	}
}

func edible(t *testing.T, s *servertest.Server, name string) bool {
	t.Helper()
	got, err := s.Suggest(t.Context(), api.SuggestionRequest{Names: []string{name}, Actions: []string{"eat"}})
	if err != nil {
		t.Fatal(err)
	}
	return got.Results[0].Affordances[0].Suggested
}

func TestCorrectionsOverHTTP(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	if !edible(t, s, "lobster") {
		t.Fatal("a lobster should start edible")
	}
	if err := s.Correct(t.Context(), "affords", "lobster", "eat", "no"); err != nil || edible(t, s, "Lobster_02") {
		t.Errorf("the correction didn't hold: %v", err)
	}
	next, err := s.NextObjects(t.Context(), api.NextObjectsRequest{Name: "lobster", Assets: []string{"steak", "vase"}})
	if err != nil || len(next.ByKind) != 1 || next.ByKind[0].Name != "vase" {
		t.Errorf("after the lobster come %+v, %v", next, err)
	}
	if got, err := s.Corrections(t.Context()); err != nil || len(got.Corrections) != 1 || strings.Join(got.Corrections[0].Fields, " ") != "affords lobster eat no" {
		t.Errorf("the corrections are %v, %v", got, err)
	}

	file := filepath.Join(s.DataDir, "corrections.txt")
	if err := os.WriteFile(file, []byte("\naffords lobster\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err = s.Suggest(t.Context(), api.SuggestionRequest{Names: []string{"pew"}})
	if p, ok := errors.AsType[*api.Problem](err); !ok || p.Code != api.CodeConflict || p.Errors[0].Location != "corrections.txt:2:1" {
		t.Errorf("a broken file gives %v", err)
	}
	if err := os.Remove(file); err != nil || !edible(t, s, "lobster") {
		t.Errorf("without the file a lobster should be edible again: %v", err)
	}
}

func TestSuggestionsFollowNewFacts(t *testing.T) {
	facts := filepath.Join(t.TempDir(), "facts.txt")
	if err := os.WriteFile(facts, []byte("lembas is a tool\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	s := servertest.Start(t, server.Config{Facts: []string{facts}})
	if edible(t, s, "lembas") {
		t.Fatal("a tool is edible")
	}
	if err := os.WriteFile(facts, []byte("lembas is a kind of bread\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); !edible(t, s, "lembas"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the new fact was never used")
		}
	}
}

func TestABareNameIsAnsweredAsAnyQueryIs(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	for _, name := range []string{"chair", "old+caf%C3%A9%20table", "a%26b=c", "%ff", "%zz", "a;b", ""} {
		bare, full := s.Do("GET", "/v1/suggestions?name="+name, ""), s.Do("GET", "/v1/suggestions?&name="+name, "")
		if bare.Status != full.Status || bare.Body != full.Body || bare.Header.Get("Content-Type") != full.Header.Get("Content-Type") {
			t.Errorf("for %q: got %+v and %+v", name, bare, full)
		}
	}
}
