package server_test

import (
	"testing"

	"github.com/kbd/kbd/internal/server/servertest"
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
			{"PUT " + w + "/clock", `{"paused": true}`, 200, `"paused":false`, key("pause")},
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
