package server_test

import (
	"encoding/json"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

const fullKey, readKey = "a-full-key-for-tests", "a+read/key-for-tests=="

func keyed() server.Config {
	return server.Config{Keys: []string{fullKey}, ReadKeys: []string{readKey}}
}

// The lists are written out, so that a new route is closed to read-only keys unless someone decides otherwise.
func TestEveryRouteAsksForTheRightKey(t *testing.T) {
	open := []string{"GET /healthz", "GET /readyz"}
	changesNothing := regexp.MustCompile(`^(GET .*|POST /v1/(suggestions|asset-lists|next-objects|plans|drafts.*|worlds/\{id\}/(plans|questions)))$`)
	fullOnly := []string{"GET /v1/backup"}

	s := servertest.Start(t, keyed())
	var doc struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal([]byte(s.Do("GET", "/openapi.json", "").Body), &doc); err != nil || len(doc.Paths) < 20 {
		t.Fatalf("%d paths, and %v", len(doc.Paths), err)
	}
	for path, methods := range doc.Paths {
		for method := range methods {
			method = strings.ToUpper(method)
			name := method + " " + path
			want := map[string]int{"": 401, "Bearer " + fullKey + "x": 401, "Basic " + fullKey: 401, "Bearer " + readKey: 403, "bearer " + fullKey: 0}
			if changesNothing.MatchString(name) && !slices.Contains(fullOnly, name) {
				want["Bearer "+readKey] = 0
			}
			for header, refusal := range want {
				got := s.Do(method, regexp.MustCompile(`\{.*?\}`).ReplaceAllString(path, "x"), "", "Authorization", header)
				if slices.Contains(open, name) {
					refusal = 0
				}
				if refused := got.Status == 401 || got.Status == 403; refused != (refusal != 0) || refused && got.Status != refusal {
					t.Errorf("%s with %q: got %d, want the refusal %d", name, header, got.Status, refusal)
				}
				if got.Status == 401 && got.Header.Get("WWW-Authenticate") == "" {
					t.Errorf("%s: no challenge", name)
				}
			}
		}
	}
	for _, page := range []string{"/", "/docs"} {
		if got := s.Do("GET", page, ""); got.Status != 200 || got.Header.Get("X-Frame-Options") != "DENY" {
			t.Errorf("%s: got %d, %v", page, got.Status, got.Header)
		}
	}
}

func TestOnlyEventsTakeAKeyInTheURLAndNoKeyIsLogged(t *testing.T) {
	var log lockedText
	config := keyed()
	config.Log = slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	s := servertest.Start(t, config)
	must(s.PutWorld(t.Context(), "w", fixture(t, "lighthouse.yaml"), api.WorldOptions{}))
	for path, want := range map[string]int{
		"/v1/worlds/w/events?after=0&access_token=" + readKey:  200,
		"/v1/worlds/w/events?access_token=wrong-key-for-tests": 401,
		"/v1/worlds/w?access_token=" + fullKey:                 401,
	} {
		if got := s.Do("GET", path, "", "X-Request-Id", "r-17"); got.Status != want {
			t.Errorf("%s: got %d %s, want %d", path, got.Status, got.Body, want)
		}
	}
	await(t, "three requests in the log", func() bool { return strings.Count(log.String(), `"request_id":"r-17"`) == 3 })
	if strings.Contains(log.String(), "for-tests") {
		t.Errorf("a key is in the log:\n%s", log.String())
	}
}

func TestPreflightsNeedNoKeyAndAnyOriginNeedsOne(t *testing.T) {
	config := keyed()
	config.Origins = []string{server.AnyOrigin}
	s := servertest.Start(t, config)
	preflight := s.Do("OPTIONS", "/v1/worlds/w/step", "", "Origin", "https://games.example", "Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization")
	if preflight.Status != 204 || preflight.Header.Get("Access-Control-Allow-Headers") != "authorization" {
		t.Errorf("the preflight got %+v", preflight)
	}
	// A page can read the refusal, and so ask its user for a key.
	if got := s.Do("GET", "/v1/worlds", "", "Origin", "https://games.example"); got.Status != 401 || got.Header.Get("Access-Control-Allow-Origin") == "" {
		t.Errorf("got %+v", got)
	}
	if _, err := server.New(server.Config{DataDir: t.TempDir(), Origins: config.Origins}); err == nil {
		t.Error("a server without keys let every origin in")
	}
}
