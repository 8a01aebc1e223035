package engine_test

import (
	"bytes"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func TestWorldsThatShareRulesHaveTheirOwnHistories(t *testing.T) {
	const rules = `
kbd: 1
include: [std]
classes: {soup: {is: [edible]}, guest: {is: [patron], goals: [eat], attributes: {hunger: 90}}}
instances:
  ann: {class: guest}
`
	cache := &engine.RuleCache{}
	history := func(text string, cache *engine.RuleCache) (events []engine.Event, save []byte) {
		f, err := world.Parse("diner.yaml", []byte(text))
		if err != nil {
			t.Error(err)
			return nil, nil
		}
		w, err := engine.New(f, engine.Options{Cache: cache})
		for range 2 {
			var out engine.StepResult
			var saved bytes.Buffer
			if err == nil {
				out, err = w.Step(20 * time.Second)
			}
			if err == nil {
				err = w.Save(&saved)
			}
			if events, save = append(events, out.Events...), saved.Bytes(); err == nil {
				w, err = engine.Restore(&saved, engine.Options{Cache: cache})
			}
		}
		if err != nil {
			t.Error(err)
		}
		return events, save
	}
	var all sync.WaitGroup
	for _, level := range []string{
		"", "  a: {class: soup}", "  a: {class: soup, at: [9, 0, 0]}\n  bob: {class: guest}",
		"  a: {class: soup, services: {eat: {takes: 1 s}}}", "  a: {class: soup}\nrelations: [[ann, likes, a]]",
	} {
		wantEvents, wantSave := history(rules+level, nil)
		for range 3 {
			all.Go(func() {
				if events, save := history(rules+level, cache); !reflect.DeepEqual(events, wantEvents) || !bytes.Equal(save, wantSave) {
					t.Errorf("with a cache, %q has another history", level)
				}
			})
		}
	}
	all.Wait()
}
