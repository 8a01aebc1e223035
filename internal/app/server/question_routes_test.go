package server_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

// Each field has a question whose answer depends on it, so none can get lost in a URL.
func TestSingleQuestionsAndBatchesAgree(t *testing.T) {
	s, ctx := servertest.Start(t, server.Config{}), t.Context()
	must(s.PutWorld(ctx, "w", fixture(t, "lighthouse.yaml"), api.WorldOptions{}))
	for _, f := range []engine.InstanceQuery{
		{Class: "key"}, {Action: "buy"}, {Supplies: "oil"}, {Demands: "token"}, {In: "shelf", Stock: true},
		{AccessibleTo: "keeper"}, {Near: "pump", Within: new(1.5)}, {At: []float64{6, -0.5, 1e-3}, Limit: new(2)},
		{At: []float64{2, 0, 0}, Within: new(0.0)}, {Class: "key", At: []float64{}},
	} {
		single, batch := must(s.Instances(ctx, "w", f)).Instances, must(s.Ask(ctx, "w", engine.Question{Instances: &f})).Answers
		if len(single) == 0 || !reflect.DeepEqual(single, batch[0].Instances) {
			t.Errorf("%+v: alone %+v, in a batch %+v", f, single, batch)
		}
	}
	for _, q := range []engine.ActionQuery{
		{Actor: "keeper", Useful: true}, {Actor: "keeper", Within: new(1.0)}, {Actor: "keeper", Action: "buy"},
		{Actor: "keeper", Target: "hatch", With: "boat_key", Refused: true},
	} {
		single, batch := must(s.Actions(ctx, "w", q)).Actions, must(s.Ask(ctx, "w", engine.Question{Actions: &q})).Answers
		if len(single) == 0 || !reflect.DeepEqual(single, batch[0].Actions) {
			t.Errorf("%+v: alone %+v, in a batch %+v", q, single, batch)
		}
	}
	if w := must(s.World(ctx, "w")); w.Tick != 0 || !strings.HasSuffix(w.Cursor, "-0") || len(must(s.Ask(ctx, "w")).Answers) > 0 {
		t.Errorf("asking changed the world: %+v", w)
	}
}

func TestQuestionsAsCurlAsksThem(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	must(s.PutWorld(t.Context(), "w", fixture(t, "lighthouse.yaml"), api.WorldOptions{}))
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"GET", "/w/actions?actor=keeper&target=hatch", "", 200, `{"actions":[]}`},
		{"GET", "/w/actions?actor=keeper&target=hatch&action=open&refused=true", "", 200, `but hatch.latch is \"locked\"`},
		{"GET", "/w/actions", "", 422, "query.actor"},
		{"GET", "/w/actions?actor=kepper", "", 422, `did you mean \"keeper\"`},
		{"GET", "/w/instances?at=2,0,0&limit=1", "", 200, `"id":"pump"`},
		{"GET", "/w/instances?at=2,0,0&within=0", "", 200, `"id":"pump"`},
		{"GET", "/w/instances?at=2,0,0.5&within=0", "", 200, `{"instances":[]}`},
		{"GET", "/w/instances?limit=0", "", 200, `{"instances":[]}`},
		{"GET", "/w/actions?actor=keeper&action=buy&within=0", "", 200, `{"actions":[]}`},
		{"POST", "/w/questions", `{"questions": [{"instances": {"near": "pump", "class": "key", "within": 0}}, {"instances": {"limit": 0}}]}`, 200,
			`[{"actions":[],"instances":[]},{"actions":[],"instances":[]}]`},
		{"GET", "/w/instances?at=2,0", "", 422, "three"},
		{"GET", "/w/instances?near=pump&within=NaN", "", 422, "within"},
		{"GET", "/none/actions?actor=keeper", "", 404, "no such world"},
		{"POST", "/w/questions", `{"questions": [{"instances": {"class": "pmup"}}, {"instances": {"class": "key", "limit": 1.0}}]}`, 200,
			`{"actions":[],"instances":[],"error":"unknown class \"pmup\"; did you mean \"pump\"?"},{"actions":[],"instances":[{"id":"boat_key"`},
		{"POST", "/w/questions", `{"questions": [{"instances": {"klass": "key"}}]}`, 422, "body.questions[0].instances.klass"},
	} {
		if got := s.Do(c.method, "/v1/worlds"+c.path, c.body); got.Status != c.status || !strings.Contains(got.Body, c.want) {
			t.Errorf("%s %s %.60s: got %d %.400s, want %d %s", c.method, c.path, c.body, got.Status, got.Body, c.status, c.want)
		}
	}
}
