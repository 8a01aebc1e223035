package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// A goal's baseline is the values of its was(…), as its first plan read them. Later
// plans for the same aim use them too, so that "three more logs" doesn't start its
// count again when a tree is lost. The baseline is kept in the aim's setback, and so
// ends when the aim is met or given up.

// keepBaseline has later plans for an aim start from the same values as this one.
func (a *agent) keepBaseline(aim Aim, past []sim.PastValue) {
	if !asksForAnyChange(aim.Goal.Want) {
		a.ensureSetback(aim).baseline = past
	}
}

// asksForAnyChange reports whether a want can't be partly met, as hunger < was(hunger)
// can't. It has no progress to lose, and an old baseline could put it out of reach.
func asksForAnyChange(want *model.Expr) bool {
	switch want.Op {
	case model.OpOr:
		return asksForAnyChange(want.Args[0]) && asksForAnyChange(want.Args[1])
	case model.OpLt, model.OpGt, model.OpNe:
		if slices.ContainsFunc(want.Args, func(e *model.Expr) bool { return e.Op == model.OpWas }) {
			return true
		}
	}
	return !remembers(want)
}

// searchEnv gives the roles and the baseline for a search.
func (c *Crowd) searchEnv(a *agent, aim Aim) sim.Env {
	env := aim.Env(a.self)
	if b := a.setback(aim); b != nil && b.baseline != nil {
		env.Past = b.baseline
	} else {
		c.state.Remember(aim.Goal.Want, &env)
	}
	return env
}

// eachMemory visits the uses of was(…) in a goal.
func eachMemory(goal *model.Goal, visit func(slot int, isThing bool)) {
	for n := range goal.Want.Nodes() {
		if n.Op == model.OpWas {
			visit(int(n.Value), n.Type == model.Thing)
		}
	}
}

// saveBaseline gives nil for each value that couldn't be read.
func (c *Crowd) saveBaseline(goal *model.Goal, past []sim.PastValue) []*model.Value {
	if past == nil {
		return nil
	}
	saved := make([]*model.Value, len(past))
	eachMemory(goal, func(i int, isThing bool) {
		if m := past[i]; m.Err == nil && isThing {
			saved[i] = new(model.Value(c.state.Ref(state.Handle(m.Value))))
		} else if m.Err == nil {
			saved[i] = new(m.Value)
		}
	})
	return saved
}

func (c *Crowd) restoreBaseline(l *sim.Loader, a *agent, aim Aim, saved []*model.Value) []sim.PastValue {
	env := aim.Env(a.self)
	if c.state.Remember(aim.Goal.Want, &env); len(env.Past) != len(saved) {
		l.Fail("the plan of %s doesn't fit its goal", c.state.ID(a.self))
		return nil
	}
	eachMemory(aim.Goal, func(i int, isThing bool) {
		switch v := saved[i]; {
		case v == nil:
			env.Past[i] = sim.PastValue{Err: errBeforeSave}
		case isThing:
			env.Past[i] = sim.PastValue{Value: model.Value(l.Handle(savefile.Ref(*v)))}
		default:
			env.Past[i] = sim.PastValue{Value: *v}
		}
	})
	return env.Past
}
