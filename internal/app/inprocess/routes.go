package inprocess

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// routes has the handlers by path, with * for an id, and then by method.
var routes = map[string]map[string]handler{
	"/v1/worlds": {"GET": route(func(r *request, _, _ none) (any, error) { return wire.Worlds{IDs: r.runtime.ids()}, nil })},
	"/v1/worlds/*": {
		"PUT": route(put),
		"GET": ask(func(r *request, w *engine.World, _ none) (any, error) { return worldapi.Describe(r.id, w), nil }),
		"DELETE": route(func(r *request, _, _ none) (any, error) {
			r.status = statusNoContent
			return nil, r.runtime.remove(r.id)
		}),
	},
	"/v1/worlds/*/step":    {"POST": inWorld(step)},
	"/v1/worlds/*/plans":   {"POST": inWorld(plan)},
	"/v1/worlds/*/forks":   {"POST": inWorld(fork)},
	"/v1/worlds/*/library": {"PUT": inWorld(migrate)},
	"/v1/worlds/*/save": {
		"GET": ask(func(_ *request, w *engine.World, _ none) (any, error) { return save(w) }),
		"PUT": route(restore),
	},
	"/v1/worlds/*/questions": {"POST": inWorld(func(_ *request, h *hosted, _ none, batch wire.Questions) (any, error) {
		return worldapi.Ask(h.world, batch, func() error { return nil })
	})},
	"/v1/worlds/*/instances": {"GET": ask(func(_ *request, w *engine.World, q engine.InstanceQuery) (any, error) {
		list, err := w.Instances(q)
		return wire.Instances{Instances: list}, worldapi.Blame(wire.CodeInvalid, err)
	})},
	"/v1/worlds/*/instances/*":      {"GET": ask(func(r *request, w *engine.World, _ none) (any, error) { return worldapi.Instance(w, r.instance) })},
	"/v1/worlds/*/instances/*/mind": {"GET": ask(func(r *request, w *engine.World, _ none) (any, error) { return worldapi.Mind(w, r.instance) })},
	"/v1/worlds/*/actions":          {"GET": ask(func(_ *request, w *engine.World, q engine.ActionQuery) (any, error) { return worldapi.Actions(w, q) })},
	"/v1/worlds/*/processes": {"GET": ask(func(_ *request, w *engine.World, q processesQuery) (any, error) {
		return worldapi.Processes(w, q.Instance)
	})},
	"/v1/worlds/*/scenario": {"GET": ask(func(_ *request, w *engine.World, _ none) (any, error) { return worldapi.Scenario(w) })},
	"/v1/worlds/*/report":   {"GET": ask(func(_ *request, w *engine.World, _ none) (any, error) { return w.Report() })},
}

// ask makes a handler of a function that only reads a world.
func ask[Query any](f func(*request, *engine.World, Query) (any, error)) handler {
	return inWorld(func(r *request, h *hosted, query Query, _ none) (any, error) { return f(r, h.world, query) })
}

type processesQuery struct {
	Instance string `json:"instance,omitempty"`
}

type putQuery struct {
	Seed string `json:"seed,omitempty"`
}

func put(r *request, q putQuery, text file) (any, error) {
	seed, err := worldapi.Seed(cmp.Or(q.Seed, "0"))
	if err != nil {
		return nil, err
	}
	f, err := world.Parse("world", text)
	if err != nil {
		return nil, err
	}
	w, err := engine.New(f, engine.Options{Seed: seed, Cache: worldapi.RuleCache})
	if err != nil {
		return nil, err
	}
	return begin(r, r.id, w, true)
}

func begin(r *request, id string, w *engine.World, mayReplace bool) (any, error) {
	described := worldapi.Describe(id, w) // Once it is hosted, another thread may step it.
	replaced, err := r.runtime.add(id, w, mayReplace)
	if !replaced {
		r.status = statusCreated
	}
	return described, err
}

func save(w *engine.World) ([]byte, error) {
	var data bytes.Buffer
	err := w.Save(&data)
	return data.Bytes(), err
}

func restore(r *request, _ none, saved file) (any, error) {
	w, err := worldapi.Restore(saved)
	if err != nil {
		return nil, worldapi.Blame(wire.CodeInvalid, err)
	}
	return begin(r, r.id, w, true)
}

func fork(r *request, h *hosted, _ none, body wire.ForkRequest) (any, error) {
	saved, err := save(h.world)
	if err != nil {
		return nil, err
	}
	twin, err := worldapi.Restore(saved)
	if err != nil {
		return nil, err
	}
	return begin(r, body.ID, twin, false)
}

func step(r *request, h *hosted, _ none, body wire.StepRequest) (any, error) {
	passing, err := worldapi.StepTime(h.world, body.Seconds)
	if err != nil {
		return nil, err
	}
	if body.AfterTick != nil && *body.AfterTick != h.world.Tick() {
		return nil, wire.Problemf(wire.CodeStale, "the step follows tick %d, and the world is at %d", *body.AfterTick, h.world.Tick())
	}
	out, err := h.world.Step(passing, body.Commands...)
	if len(h.unread) > 0 {
		out.Events, h.unread = append(h.unread, out.Events...), nil
	}
	const fewEvents = 100
	if len(out.Events) > fewEvents { // Here, a refusal marks the world as broken. Later it would lose the events in silence.
		defer memory.ReserveText(out.Events)()
	}
	r.mayBeLarge = false
	return wire.Stepped{StepResult: out}, err
}

func plan(_ *request, h *hosted, _ none, body wire.PlanRequest) (any, error) {
	found, err := h.world.Plan(deadline{context.Background(), time.Now().Add(worldapi.PlanTime(body))}, body.PlanRequest)
	return found, worldapi.Blame(wire.CodeInvalid, err)
}

// deadline ends a search without a timer, which in WebAssembly would get no turn while the search runs.
type deadline struct {
	context.Context
	end time.Time
}

func (d deadline) Err() error {
	if time.Until(d.end) < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

type migrateQuery struct {
	Rename    []string `json:"rename,omitempty"`
	AllowLoss bool     `json:"allow_loss,omitempty"`
	DryRun    bool     `json:"dry_run,omitempty"`
}

func migrate(r *request, h *hosted, q migrateQuery, body file) (any, error) {
	library, previous, renames, err := worldapi.ReadMigration(body)
	if err != nil {
		return nil, err
	}
	how, err := worldapi.MigrationOptions(renames, q.Rename, q.AllowLoss || q.DryRun)
	if err == nil && len(previous) > 0 {
		how.Previous, err = world.Parse("previous", previous)
	}
	if err != nil {
		return nil, err
	}
	rules, err := world.Parse("library", library)
	if err != nil {
		return nil, err
	}
	next, report, err := worldapi.Migrate(h.world, rules, how)
	if err != nil {
		return nil, err
	}
	if !q.DryRun {
		h.world, h.unread, report.Events = next, nil, append(h.unread, report.Events...)
		next.Keep(&h.tally)
	}
	out := wire.Migrated{World: worldapi.Describe(r.id, h.world), Applied: !q.DryRun, Loses: report.Loses(), Events: report.Events}
	out.Changes = report.Changes
	return out, nil
}
