package server_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

const adaAlone = firstRules + "instances: {ada: {class: hero, attributes: {health: 60}}}"

func TestALateRepetitionUndoesNothing(t *testing.T) {
	onOneAndOnSeveral(t, func(t *testing.T, servers []*servertest.Server) {
		const w = "/v1/worlds/w"
		key := func(k string) []string { return []string{"Idempotency-Key", k} }
		onlyNew := []string{"If-None-Match", "*"}
		askInTurn(t, servers, []hostingExchange{
			{"PUT " + w, adaAlone, 201, `"tick":0`, append(key("put"), onlyNew...)},
			{"POST " + w + "/step", `{"seconds": 1}`, 200, `"tick":10`, nil},
			{"PUT " + w, adaAlone, 201, `"tick":0`, append(key("put"), onlyNew...)},
			{"PUT " + w, adaAlone, 201, `"tick":0`, key("put")},
			{"PUT " + w + "?seed=2", adaAlone, 422, "a different request", key("put")},
			{"PUT " + w, adaAlone, 412, "already", onlyNew},
			{"PUT " + w + "/clock", `{"paused": true}`, 200, `"paused":true`, key("pause")},
			{"PUT " + w + "/clock", `{"paused": false}`, 200, `"paused":false`, key("resume")},
			{"PUT " + w + "/clock", `{"paused": true}`, 200, `"paused":true`, key("pause")},
			{"GET " + w, "", 200, `"paused":false`, nil},
			{"POST " + w + "/step", `{"seconds": 1}`, 200, `"tick":20`, nil},
		}...)
		save := string(must(servers[0].Save(t.Context(), "w")))
		askInTurn(t, servers, []hostingExchange{
			{"PUT " + w + "/save", save, 200, `"tick":20`, key("load")},
			{"POST " + w + "/step", `{"seconds": 1}`, 200, `"tick":30`, nil},
			{"PUT " + w + "/save", save, 200, `"tick":20`, key("load")},
			{"PUT " + w + "/save", save, 412, "already", onlyNew},
			{"GET " + w, "", 200, `"tick":30`, nil},
		}...)
	})
}

func TestAnOldSaveHasADryRun(t *testing.T) {
	onOneAndOnSeveral(t, func(t *testing.T, servers []*servertest.Server) {
		askInTurn(t, servers, hostingExchange{"PUT /v1/worlds/w", adaAlone, 201, "", nil})
		save := string(must(servers[0].Save(t.Context(), "w")))
		askInTurn(t, servers, []hostingExchange{
			{"PUT /v1/libraries/next", secondRules, 201, "", nil},
			{"PUT /v1/worlds/new/save?library=next&dry_run=true", save, 200, `"kind":"lost"`, nil},
			{"GET /v1/worlds/new", "", 404, "", nil},
			{"PUT /v1/worlds/w/save?library=next&dry_run=true&rename=attributes:health:life", save, 200, `"kind":"renamed"`, nil},
			{"GET /v1/worlds/w/instances/ada", "", 200, `"health":60`, nil},
			{"PUT /v1/worlds/w", save, 422, "/save", nil},
			{"POST /v1/worlds/w/forks", `{"id": ".."}`, 422, "neither", nil},
			{"HEAD /healthz", "", 200, "", nil},
			{"HEAD /readyz", "", 200, "", nil},
		}...)
	})
}

func TestEveryChangingRouteHonoursTheKey(t *testing.T) {
	onOneAndOnSeveral(t, func(t *testing.T, servers []*servertest.Server) {
		const w, library = "/v1/worlds/w", "/v1/libraries/l"
		const eat, withdraw = `{"fields": ["affords", "soup", "eat", "no"]}`, "DELETE /v1/corrections?fields=affords&fields=soup&fields=eat&fields=no"
		key := func(k string) []string { return []string{"Idempotency-Key", k} }
		askInTurn(t, servers, []hostingExchange{
			{"PUT " + library, firstRules, 201, "", key("a")},
			{"PUT " + library, secondRules, 200, "", nil},
			{"PUT " + library, firstRules, 201, "", key("a")},
			{"PUT " + library, adaAlone, 422, "a different request", key("a")},
			{"GET " + library, "", 200, "life", nil},

			{"PUT " + w, adaAlone, 201, "", nil},
			{"DELETE " + w, "", 204, "", key("b")},
			{"PUT " + w, adaAlone, 201, "", nil},
			{"DELETE " + w, "", 204, "", key("b")},
			{"GET " + w, "", 200, "", nil},

			{"POST /v1/corrections", eat, 201, "", key("c")},
			{withdraw, "", 200, "", nil},
			{"POST /v1/corrections", eat, 201, "", key("c")},
			{"GET /v1/corrections", "", 200, `"corrections":[]`, nil},
		}...)
		backup := servers[0].Do("GET", "/v1/backup", "").Body
		askInTurn(t, servers[:1], []hostingExchange{
			{"PUT /v1/backup", backup, 200, "", key("d")},
			{"POST " + w + "/step", `{"seconds": 1}`, 200, `"tick":10`, nil},
			{"PUT /v1/backup", backup, 200, "", key("d")},
			{"GET " + w, "", 200, `"tick":10`, nil},
		}...)
	})
}

func TestAStepThatNamesItsTickIsNeverAppliedTwice(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	const step, first = "POST /v1/worlds/w/step", `{"seconds": 1, "after_tick": 0}`
	key, servers := []string{"Idempotency-Key", "first"}, []*servertest.Server{s}
	askInTurn(t, servers, []hostingExchange{
		{"PUT /v1/worlds/w", adaAlone, 201, "", nil},
		{step, first, 200, `"tick":10`, key},
		{step, first, 200, `"repeated":true`, key},
		{step, first, 412, "is at tick 10", nil},
		{step, `{"seconds": 1, "after_tick": 11}`, 412, "nothing was applied", nil},
	}...)
	patient := &api.Client{URL: s.URL, RetryFor: time.Second}
	must(patient.Step(t.Context(), "w", api.StepRequest{}))
	for i := range host.KeptKeys {
		must(s.Step(api.WithIdempotencyKey(t.Context(), strconv.Itoa(i)), "w", api.StepRequest{Seconds: 0.1}))
	}
	askInTurn(t, servers, hostingExchange{step, first, 410, "no longer knows", key})
	// A client that has only fallen behind the others still gets its step, once.
	if got := must(patient.Step(t.Context(), "w", api.StepRequest{Seconds: 1})); got.Tick != 20+host.KeptKeys {
		t.Errorf("the world is at tick %d", got.Tick)
	}
}
