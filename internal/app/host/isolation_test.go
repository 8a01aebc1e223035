package host

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/worldapi"
)

// heavy takes minutes for the longest step, and tells of nothing.
const heavy = `kbd: 1
attributes: {heat: {}}
classes:
  coin: {}
  box: {}
  ember:
    attributes: {heat: 1}
    services: {flicker: {every: 100ms, do: [self.heat = 3 - self.heat * self.heat / 7]}}
instances:
  till: {class: box}
  embers: {class: ember, grid: {count: [150, 150, 1], spacing: [1, 1, 1]}}
`

// endless has a goal that can't be reached, for a reason that no search finds.
const endless = `kbd: 1
attributes: {x: {}, y: {}, z: {}}
classes:
  juggler:
    can: [toss]
    attributes: {x: 0, y: 0, z: 0}
    services:
      a: {action: toss, do: [self.x += 1, self.y -= 1]}
      b: {action: toss, do: [self.y += 1, self.z -= 1]}
      c: {action: toss, do: [self.z += 1, self.x -= 1]}
instances:
  jo: {class: juggler}
`

func TestAPanicTakesBackOnlyItsOwnRequest(t *testing.T) {
	t.Parallel()
	b := open(t, Config{})
	b.put("w", mint, Clock{})
	release := b.occupy("w")
	before := later(func() error { return errOf(b.Step(b.ctx, "w", Step{Commands: []engine.Command{addCoin}})) })
	b.eventually("the step is waiting", func() bool { return len(b.local("w").queue) == 1 })
	panicked := later(func() error {
		return errOf(call(b.ctx, b.Host, "w", writes, func(w *hosted) (int, error) {
			must(w.state.world.Step(time.Second, addCoin))
			panic("oh")
		}))
	})
	b.eventually("both are waiting", func() bool { return len(b.local("w").queue) == 2 })
	release()
	b.want(before(), nil)
	if err := panicked(); err == nil || !strings.Contains(err.Error(), "oh") {
		t.Errorf("the panic: %v", err)
	}
	b.same([]any{b.tick("w"), b.coins("w")}, []any{int64(0), 1.0})
}

func TestABusyWorldHoldsUpOnlyItsOwnQueue(t *testing.T) {
	t.Parallel()
	b := open(t, Config{Limits: Limits{Queue: 2, Worlds: 2}})
	b.put("busy", mint, Clock{})
	b.put("other", mint, Clock{})
	b.want(errOf(b.Fork(b.ctx, "other", "third", "")), ErrTooMany, "limit of 2 worlds")
	last := b.step("busy", 0, addCoin)
	release := b.occupy("busy")
	gone, leave := context.WithCancel(b.ctx)
	left := later(func() error { return errOf(b.Step(gone, "busy", Step{Seconds: 5})) })
	waited := later(func() Stepped { return must(b.Step(b.ctx, "busy", Step{Seconds: 0.1})) })
	b.eventually("the queue is full", func() bool { return len(b.local("busy").queue) == 2 })
	b.want(errOf(b.Step(b.ctx, "busy", Step{})), ErrTooMany, "2 requests")
	b.same(b.step("other", 1).Tick, int64(10))
	b.same(must(b.Events(b.ctx, "busy", "", 10)).Events, last.Events)
	leave()
	b.want(left(), context.Canceled)
	release()
	waited()
	b.same(b.tick("busy"), int64(1))
}

func TestAStepPastItsLimitIsTakenBack(t *testing.T) {
	t.Parallel()
	b := open(t, Config{Limits: Limits{StepTime: 50 * time.Millisecond}})
	start := b.put("w", strings.Replace(heavy, "150, 150", "50, 50", 1), Clock{})
	b.want(errOf(b.Step(b.ctx, "w", Step{Seconds: 3600, Commands: []engine.Command{addCoin}, Key: "k"})), ErrInvalid, "longer than 50ms", "none of it")
	b.same([]any{must(b.Status(b.ctx, "w")), b.coins("w")}, []any{start, 0.0})
	b.want(errOf(b.Step(b.ctx, "w", Step{Seconds: 3600.1})), ErrInvalid, "36000 ticks")
	b.want(errOf(b.Step(b.ctx, "w", Step{Commands: slices.Repeat([]engine.Command{addCoin}, MaxCommands+1)})), ErrInvalid, "10000 commands")
}

func TestADeletedWorldStopsComputing(t *testing.T) {
	t.Parallel()
	b := open(t, Config{Limits: Limits{StepTime: time.Hour}})
	b.put("w", heavy, Clock{})
	w, release := b.local("w"), b.occupy("w")
	stepped := later(func() error { return errOf(b.Step(b.ctx, "w", Step{Seconds: 3600})) })
	b.eventually("the step is waiting", func() bool { return len(w.queue) == 1 })
	release()
	b.eventually("it has begun", func() bool { return len(w.queue) == 0 })
	b.want(b.Delete(b.ctx, "w"), nil)
	b.want(stepped(), ErrNotFound)
	<-w.ended
	if tick := w.state.world.Tick(); tick == worldapi.MaxTicks {
		t.Error("the step ran to its end")
	}
}

func TestLongSearchesAreLimitedAndEndWithTheirWorld(t *testing.T) {
	t.Parallel()
	b := open(t, Config{Limits: Limits{Searches: 1}})
	plan := func(id, goal string) (p engine.Plan, _ error) {
		err := b.View(b.ctx, id, func(ctx context.Context, w *engine.World) (err error) {
			p, err = b.Plan(ctx, w, engine.PlanRequest{Actor: "jo", Goal: goal})
			return err
		})
		return p, err
	}
	const hard = "jo.x >= 1 && jo.y >= 1 && jo.z >= 1"
	b.put("a", endless, Clock{})
	b.put("b", endless, Clock{})
	first := later(func() error { return errOf(plan("a", hard)) })
	b.eventually("the search counts as long", func() bool { return len(b.searches) == 1 })
	b.want(errOf(plan("b", hard)), ErrTooMany, "long searches")
	b.same(must(plan("b", "jo.x >= 0")).Found, true)
	b.want(b.Delete(b.ctx, "a"), nil)
	if err := first(); !errors.Is(err, ErrNotFound) {
		t.Errorf("the search in a deleted world: %v", err)
	}
	b.eventually("there is room again", func() bool { return len(b.searches) == 0 })
}
