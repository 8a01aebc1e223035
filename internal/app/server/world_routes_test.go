package server_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := fixtures.FS.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAGameRunsTheRestaurant(t *testing.T) {
	s, ctx, id := servertest.Start(t, server.Config{}), t.Context(), "levels/café 1"
	created := must(s.PutWorld(ctx, id, fixture(t, "restaurant.yaml"), api.WorldOptions{Seed: 1<<63 + 1}))
	if created.ID != id || created.Seed != "9223372036854775809" {
		t.Errorf("created %+v", created)
	}
	var stepped []engine.Event
	for range 600 {
		stepped = append(stepped, must(s.Step(ctx, id, api.StepRequest{Seconds: 0.1})).Events...)
	}
	if w := must(s.World(ctx, id)); w.Tick != 600 {
		t.Errorf("after 600 steps of a tick: %+v", w)
	}
	page := must(s.Events(ctx, id, api.EventQuery{After: created.Cursor}))
	if !reflect.DeepEqual(page.Events, stepped) || page.More || len(must(s.Events(ctx, id, api.EventQuery{After: page.Cursor})).Events) > 0 {
		t.Errorf("the log has %d events and the steps brought %d", len(page.Events), len(stepped))
	}
	if !slices.ContainsFunc(stepped, func(e engine.Event) bool {
		return e.Type == engine.EventPerformed && e.Target == "cheesecake" && e.Action == "eat"
	}) {
		t.Error("nobody ate the cheesecake")
	}
	guests := must(s.Instances(ctx, id, engine.InstanceQuery{Class: "patron"})).Instances
	if len(guests) != 1 || guests[0].Attributes["seated"] != true || guests[0].Using[0].Target != "chair" {
		t.Errorf("guests: %+v", guests)
	}

	must(s.PutWorld(ctx, id, fixture(t, "restaurant.yaml"), api.WorldOptions{}))
	_, err := s.Events(ctx, id, api.EventQuery{After: page.Cursor})
	if p, ok := errors.AsType[*api.Problem](err); !ok || p.Code != api.CodeExpired || p.Status != 410 {
		t.Errorf("a cursor from the replaced world: %v", err)
	}
	if err := s.DeleteWorld(ctx, id); err != nil || len(must(s.Worlds(ctx)).IDs) > 0 {
		t.Errorf("deleting: %v", err)
	}
}

func TestPlansAreTheSameLiveAndStateless(t *testing.T) {
	s, ctx, file := servertest.Start(t, server.Config{}), t.Context(), fixture(t, "lighthouse.yaml")
	must(s.PutWorld(ctx, "w", file, api.WorldOptions{}))
	request := api.PlanRequest{PlanRequest: engine.PlanRequest{Actor: "keeper", Goal: "keep_the_light"}}
	live, stateless := must(s.Plan(ctx, "w", request)), must(s.PlanInFile(ctx, file, request))
	if !live.Optimal || live.Cost != 27 || !reflect.DeepEqual(live, stateless) {
		t.Fatalf("live %+v, stateless %+v", live, stateless)
	}
	if item := must(s.Instance(ctx, "w", live.Steps[slices.IndexFunc(live.Steps, func(s engine.Step) bool { return strings.Contains(s.Target, "#") })].Target)); item.In != "shelf" {
		t.Errorf("the token: %+v", item)
	}
	if w := must(s.World(ctx, "w")); w.Tick != 0 || !strings.HasSuffix(w.Cursor, "-0") {
		t.Errorf("asking changed the world: %+v", w)
	}
}

func TestWorldRoutesAsCurlUsesThem(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	file := string(fixture(t, "lighthouse.yaml"))
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"PUT", "/v1/worlds/w", file, 201, `"tick":0`},
		{"PUT", "/v1/worlds/w", file, 200, `"warnings":[]`},
		{"POST", "/v1/worlds/w/step", `{"seconds": 0.25}`, 200, `"tick":2`},
		{"POST", "/v1/worlds/w/step", `{"seconds": 0.05, "commands": [{"type": "remove", "id": "pmup"}]}`, 200, `"tick":3,"results":[{"ok":false,"error":"unknown instance \"pmup\"; did you mean \"pump\"?"}]`},
		{"GET", "/v1/worlds/w/events?after=0&limit=1", "", 200, `"more":true`},
		{"GET", "/v1/worlds/w/events?after=soon", "", 422, "not a cursor"},
		{"PUT", "/v1/worlds/w", strings.Replace(file, "class: pump", "class: pum", 1), 422, `"location":"world:64:17","message":"unknown class \"pum\"; did you mean \"pump\"?"`},
		{"PUT", "/v1/worlds/w", strings.ReplaceAll(file, "\n", ""), 422, "--data-binary"},
		{"PUT", "/v1/worlds/w", "kbd: 1\ninclude: [other.yaml]\n", 422, "only std and stored libraries"},
		{"POST", "/v1/worlds/w/step", `{"seconds": -1}`, 422, "body.seconds"},
		{"POST", "/v1/worlds/w/step", `{"seconds": 1e300}`, 422, "at most 36000 ticks"},
		{"POST", "/v1/worlds/w/step", `{"commands": [{"type": "explode"}]}`, 422, "body.commands[0].type"},
		{"GET", "/v1/worlds/w", "", 200, `"tick":3`},
		{"POST", "/v1/worlds/w/plans", `{"actor": "keeper", "goal": "beacon.lt"}`, 422, `goal:1:8: unknown attribute`},
		{"POST", "/v1/worlds/w/plans", `{"actor": "keeper", "goal": "amount(actor, \"oil\") >= 3"}`, 200, `"reason":"unreachable"`},
		{"POST", "/v1/plans", `{"actor": "a", "goal": "actor.x >= 2", "world": {"kbd": 1.0, "attributes": {"x": {}},
			"classes": {"c": {"can": ["go"], "attributes": {"x": 0}, "services": {"s": {"action": "go", "do": ["self.x += 1"]}}}},
			"instances": {"a": {"class": "c"}}}}`, 200, `"found":true,"optimal":true,"cost":2`},
		{"GET", "/v1/worlds/nowhere", "", 404, `"code":"not_found"`},
		{"DELETE", "/v1/worlds/w", "", 204, ""},
		{"POST", "/v1/worlds/w/step", `{}`, 404, "no such world"},
	} {
		if got := s.Do(c.method, c.path, c.body); got.Status != c.status || !strings.Contains(got.Body, c.want) {
			t.Errorf("%s %s %.60s: got %d %.400s, want %d %s", c.method, c.path, c.body, got.Status, got.Body, c.status, c.want)
		}
	}
}

func TestStepsFromManyClientsAllCount(t *testing.T) {
	s, ctx := servertest.Start(t, server.Config{}), t.Context()
	must(s.PutWorld(ctx, "w", fixture(t, "lighthouse.yaml"), api.WorldOptions{}))
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for range 25 {
				must(s.Step(ctx, "w", api.StepRequest{Seconds: 0.1}))
				must(s.Events(ctx, "w", api.EventQuery{}))
			}
		})
	}
	clients.Wait()
	if w := must(s.World(ctx, "w")); w.Tick != 200 {
		t.Errorf("after 200 steps: %+v", w)
	}
}
