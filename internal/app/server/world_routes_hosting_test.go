package server_test

import (
	"bytes"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

const (
	firstRules = "kbd: 1 # The first.\nattributes: {health: {}}\nclasses: {hero: {attributes: {health: 100}}}\n"
	firstLevel = "kbd: 1\ninclude: [rules]\ninstances: {ada: {class: hero, attributes: {health: 60}}}\n"
)

var secondRules = strings.ReplaceAll(firstRules, "health", "life")

// A hostingExchange is a request, with headers as names and values by turns, and what its answer must have.
type hostingExchange struct {
	request, body string
	status        int
	want          string
	headers       []string
}

// askInTurn sends each request to the next of the servers.
func askInTurn(t *testing.T, servers []*servertest.Server, exchanges ...hostingExchange) {
	t.Helper()
	for i, e := range exchanges {
		method, path, _ := strings.Cut(e.request, " ")
		if got := servers[i%len(servers)].Do(method, path, e.body, e.headers...); got.Status != e.status || !strings.Contains(got.Body, e.want) {
			t.Errorf("%s %.60q: got %d %.500s, want %d %s", e.request, e.body, got.Status, got.Body, e.status, e.want)
		}
	}
}

func redisNode(t *testing.T, r *redistest.Redis, config server.Config) *servertest.Server {
	config.Hosting.Store = must(store.OpenRedis(t.Context(), r.URL(), slog.Default()))
	return servertest.Start(t, config)
}

// onOneAndOnSeveral runs a test on one server in memory, and on two that share a Redis.
func onOneAndOnSeveral(t *testing.T, test func(*testing.T, []*servertest.Server)) {
	t.Parallel()
	config := server.Config{Hosting: host.Config{Limits: host.Limits{Worlds: 3}}}
	t.Run("memory", func(t *testing.T) { test(t, []*servertest.Server{servertest.Start(t, config)}) })
	t.Run("redis", func(t *testing.T) {
		r := redistest.For(t, 0)
		test(t, []*servertest.Server{redisNode(t, r, config), redisNode(t, r, config)})
	})
}

func TestClocksForksAndKeys(t *testing.T) {
	onOneAndOnSeveral(t, func(t *testing.T, servers []*servertest.Server) {
		const w = "/v1/worlds/a%2Fb+%7Bc%7D"
		file, key := firstRules+"instances: {ada: {class: hero}}", []string{"Idempotency-Key", "one"}
		askInTurn(t, servers, []hostingExchange{
			{"PUT " + w + "?clock=server&paused=true&speed=2", file, 201, `"clock":"server","paused":true,"speed":2`, nil},
			{"POST " + w + "/step", `{"seconds": 1}`, 409, "paused", nil},
			{"PUT " + w + "/clock", `{"speed": 0}`, 422, "body.speed", nil},
			{"PUT " + w + "/clock", `{"clock": "game"}`, 200, `"clock":"game","paused":true,"speed":2`, nil},
			{"PUT " + w + "/clock", `{"paused": false}`, 200, `"paused":false`, nil},
			{"POST " + w + "/step", `{"seconds": 1}`, 200, `"tick":10`, key},
			{"POST " + w + "/step", `{"seconds": 1.0, "commands": []}`, 200, `"repeated":true`, key},
			{"POST " + w + "/step", `{"seconds": 2}`, 422, "different request", key},
			{"POST " + w + "/forks", `{"id": "twin"}`, 201, `"id":"twin","tick":10`, key},
			{"POST /v1/worlds/twin/step", `{"seconds": 1}`, 200, `"tick":20`, key},
			{"POST " + w + "/forks", `{"id": "twin"}`, 201, `"id":"twin","tick":10`, key},
			{"POST " + w + "/forks", `{"id": "twin"}`, 409, "already", nil},
			{"GET /v1/worlds/twin", "", 200, `"tick":20`, nil},
			{"GET " + w, "", 200, `"id":"a/b+{c}","tick":10`, nil},
			{"PUT /v1/worlds/caf%E9", file, 422, "UTF-8", nil},
			{"PUT /v1/worlds/third", file, 201, "", nil},
			{"PUT /v1/worlds/fourth", file, 429, "limit of 3 worlds", nil},
			{"POST " + w + "/step", `{"commands": [` + strings.Repeat(`{"type": "stop"},`, 10_000) + `{"type": "stop"}]}`, 422, "10000", nil},
			{"PUT /v1/worlds/third", file, 200, "", nil},
			{"GET /v1/worlds/third/scenario", "", 404, "has no scenario", nil},
			{"DELETE /v1/worlds/third", "", 204, "", nil},
			{"GET /v1/worlds", "", 200, `["a/b+{c}","twin"]`, nil},
			{"DELETE /v1/worlds/third", "", 404, "no such world", nil},
		}...)
	})
}

func TestLibrariesAndMigration(t *testing.T) {
	onOneAndOnSeveral(t, func(t *testing.T, servers []*servertest.Server) {
		s, other, ctx := servers[0], servers[len(servers)-1], t.Context()
		first := must(s.PutLibrary(ctx, "rules", []byte(firstRules), api.NoVersion))
		if text, version, err := other.Library(ctx, "rules"); string(text) != firstRules || version != first.Version || err != nil {
			t.Errorf("read back %q, %s, %v", text, version, err)
		}
		must(s.PutWorld(ctx, "w", []byte(firstLevel), api.WorldOptions{}))
		save := string(must(other.Save(ctx, "w")))
		second := must(other.PutLibrary(ctx, "rules", []byte(secondRules), first.Version))
		const rules, rename = "kbd: 1\ninclude: [rules]\n", "rename=attributes:health:life"
		key := []string{"Idempotency-Key", "one"}
		askInTurn(t, servers, []hostingExchange{
			{"PUT /v1/libraries/rules", firstRules, 412, `"code":"stale"`, []string{"If-Match", `"` + first.Version + `"`}},
			{"PUT /v1/libraries/rules", firstRules, 412, "", []string{"If-None-Match", "*"}},
			{"PUT /v1/libraries/rules", firstRules, 422, "one version", []string{"If-Match", `""`}},
			{"PUT /v1/libraries/rules", "kbd: 1\nclases: {}\n", 422, `"location":"rules:2:1"`, nil},
			{"PUT /v1/libraries/std", firstRules, 422, "isn't std", nil},
			{"PUT /v1/libraries/more%2Frules.yaml", rules, 201, "", nil},
			{"PUT /v1/libraries/rules", "kbd: 1\ninclude: [more/rules.yaml]\n", 422, "include itself", nil},
			{"GET /v1/libraries", "", 200, `{"name":"rules","version":"` + second.Version + `"}]`, nil},

			{"PUT /v1/worlds/w/library", rules, 409, "lost attribute health", nil},
			{"PUT /v1/worlds/w/library?dry_run=true", rules, 200, `"applied":false,"loses":true`, nil},
			{"PUT /v1/worlds/w/library?dry_run=true&" + rename, rules, 200, `"kind":"renamed"`, nil},
			{"PUT /v1/worlds/w/library?rename=health:life", rules, 422, "SORT:OLD:NEW", nil},
			{"PUT /v1/worlds/w/library?rename=attributes:health:lif", rules, 422, "did you mean", nil},
			{"PUT /v1/worlds/w/library", `{"library": "kbd: 1", "renamed": {}}`, 422, "renamed", nil},
			{"GET /v1/worlds/w/instances/ada", "", 200, `{"health":60}`, nil},
			{"PUT /v1/worlds/w/library?" + rename, rules, 200, `"applied":true,"loses":false`, key},
			{"PUT /v1/worlds/w/library?" + rename, rules, 200, `"kind":"renamed"`, key},
			{"GET /v1/worlds/w/instances/ada", "", 200, `{"life":60}`, nil},
			{"PUT /v1/worlds/none/library", rules, 404, "no such world", nil},

			{"PUT /v1/worlds/old/save?" + rename, save, 422, "need a library", nil},
			{"PUT /v1/worlds/old/save?library=none", save, 404, "no such library", nil},
			{"PUT /v1/worlds/old/save?library=rules", save, 409, "lost attribute health", nil},
			{"PUT /v1/worlds/old/save?library=rules&" + rename, save, 201, `"kind":"renamed"`, nil},
			{"GET /v1/worlds/old/instances/ada", "", 200, `{"life":60}`, nil},
		}...)

		level := strings.ReplaceAll(firstLevel, "health", "life")
		before := must(s.World(ctx, "w")).Cursor
		done := must(other.Migrate(ctx, "w", []byte(strings.Replace(level, "ada", "bea", 1)), api.MigrationOptions{Previous: []byte(level)}))
		if logged := must(s.Events(ctx, "w", api.EventQuery{After: before})); len(done.Events) != 2 || !reflect.DeepEqual(logged.Events, done.Events) || logged.Cursor != done.Cursor {
			t.Errorf("ada was to give way to bea: %+v, and in the log %+v", done, logged)
		}

		var backup bytes.Buffer
		if err := errors.Join(other.Backup(ctx, &backup), s.DeleteLibrary(ctx, "rules", second.Version), s.DeleteWorld(ctx, "old")); err != nil {
			t.Fatal(err)
		}
		askInTurn(t, servers, []hostingExchange{
			{"PUT /v1/backup", backup.String()[:backup.Len()/2], 422, "cut short", nil},
			{"GET /v1/libraries/rules", "", 404, "no such library", nil},
			{"GET /v1/worlds/old", "", 404, "", nil},
			{"PUT /v1/backup", backup.String(), 200, `"worlds":2,"libraries":2`, nil},
			{"GET /v1/worlds/old/instances/ada", "", 200, `{"life":60}`, nil},
		}...)
	})
}

func TestProcessesScenariosAndMinds(t *testing.T) {
	s, ctx := servertest.Start(t, server.Config{}), t.Context()
	for _, name := range []string{"tap", "fire-drill", "lighthouse"} {
		must(s.PutWorld(ctx, name, fixture(t, name+".yaml"), api.WorldOptions{}))
		must(s.Step(ctx, name, api.StepRequest{Seconds: 0.2}))
	}
	if scenario := must(s.Scenario(ctx, "fire-drill")); scenario.Title == "" {
		t.Errorf("the scenario: %+v", scenario)
	}
	if active := must(s.Processes(ctx, "tap", "")); active.Tick == 0 || len(active.Processes) == 0 {
		t.Errorf("the processes: %+v", active)
	}
	askInTurn(t, []*servertest.Server{s}, []hostingExchange{
		{"GET /v1/worlds/tap/processes?instance=nothing", "", 422, "unknown instance", nil},
		{"GET /v1/worlds/lighthouse/instances/keeper/mind", "", 200, "keep_the_light", nil},
		{"GET /v1/worlds/lighthouse/instances/nobody/mind", "", 404, "unknown instance", nil},
	}...)
}

func TestReadinessShowsWhenKnowledgeDiffers(t *testing.T) {
	t.Parallel()
	r, config := redistest.For(t, 0), server.Config{Hosting: host.Config{Lease: 200 * time.Millisecond}}
	first := redisNode(t, r, config)
	until := func(want string, nodes int) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			got := first.Do("GET", "/readyz", "")
			if got.Status == http.StatusOK && strings.Contains(got.Body, want) && strings.Count(got.Body, `"knowledge":`) == nodes {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("got %d %s, want %s of %d nodes", got.Status, got.Body, want, nodes)
			}
		}
	}
	redisNode(t, r, config)
	until(`"knowledge_differs":false`, 2)
	config.Facts = []string{filepath.Join(t.TempDir(), "facts.txt")}
	if err := os.WriteFile(config.Facts[0], []byte("mithril is a metal\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	redisNode(t, r, config)
	until(`"knowledge_differs":true`, 3)
}
