package server_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

func TestASnapshotGoesOnAsItsWorldDoes(t *testing.T) {
	s, ctx := servertest.Start(t, server.Config{}), t.Context()
	must(s.PutWorld(ctx, "first", fixture(t, "lighthouse.yaml"), api.WorldOptions{Seed: 7}))
	must(s.Step(ctx, "first", api.StepRequest{Seconds: 4.25}))
	save := must(s.Save(ctx, "first"))
	if w := must(s.PutSave(ctx, "second", save, api.WorldOptions{})); w.Tick != 42 || w.Seed != "7" {
		t.Errorf("restored %+v", w)
	}
	first, second := must(s.Step(ctx, "first", api.StepRequest{Seconds: 60})), must(s.Step(ctx, "second", api.StepRequest{Seconds: 60}))
	if len(first.Events) == 0 || !reflect.DeepEqual(first.StepResult, second.StepResult) {
		t.Errorf("the first went on with\n%v\nand the second with\n%v", first.Events, second.Events)
	}

	if got := s.Do("GET", "/v1/worlds/first/save", ""); got.Header.Get("Content-Type") != "application/gzip" {
		t.Errorf("the save came as %v", got.Header)
	}
	for body, want := range map[string]string{"kbd: 1": "not a saved world", string(save[:len(save)-9]): "cut short"} {
		if got := s.Do("PUT", "/v1/worlds/first/save", body); got.Status != 422 || !strings.Contains(got.Body, want) {
			t.Errorf("got %d %s, want 422 with %q", got.Status, got.Body, want)
		}
	}
	if w := must(s.World(ctx, "first")); w.Tick != first.Tick {
		t.Errorf("a refused save changed the world: %+v", w)
	}
	if got := s.Do("PUT", "/v1/worlds/first/save", string(save)); got.Status != 200 || !strings.Contains(got.Body, `"tick":42`) {
		t.Errorf("going back: %d %s", got.Status, got.Body)
	}
	_, err := s.Save(ctx, "third")
	if p, ok := errors.AsType[*api.Problem](err); !ok || p.Code != api.CodeNotFound {
		t.Errorf("saving no world: %v", err)
	}
}
