package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// A goal's baseline is the values of its was(…), as its first plan read them. Later
// plans for the same match use them too, so that "three more logs" doesn't start its
// count again when a tree is lost. The baseline is kept in the match's backoff, and so
// ends when the match is met or given up.

// keepBaseline has later plans for a match start from the same values as this one.
func (a *agent) keepBaseline(match GoalMatch, past []sim.PastValue) {
	if !asksForAnyChange(match.Goal.Want) {
		a.ensureBackoff(match).baseline = past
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
	return !readsPast(want)
}

// searchEnv gives the roles and the baseline for a search.
func (ch *chooser) searchEnv(a *agent, match GoalMatch) sim.Env {
	env := match.Env(a.self)
	if b := a.backoff(match); b != nil && b.baseline != nil {
		env.Past = b.baseline
	} else {
		ch.crowd.state.Remember(match.Goal.Want, &env)
	}
	return env
}

// eachPastValue visits the uses of was(…) in a goal.
func eachPastValue(goal *model.Goal, visit func(slot int, isThing bool)) {
	for n := range goal.Want.Nodes() {
		if n.Op == model.OpWas {
			visit(int(n.Value), n.Type == model.Thing)
		}
	}
}

// saveBaseline gives nil for each value that couldn't be read.
func (sv *saver) saveBaseline(goal *model.Goal, past []sim.PastValue) []*model.Value {
	if past == nil {
		return nil
	}
	saved := make([]*model.Value, len(past))
	eachPastValue(goal, func(i int, isThing bool) {
		if m := past[i]; m.Err == nil && isThing {
			saved[i] = new(model.Value(sv.crowd.state.Ref(state.Handle(m.Value))))
		} else if m.Err == nil {
			saved[i] = new(m.Value)
		}
	})
	return saved
}

func (rs *restorer) restoreBaseline(l *sim.Loader, a *agent, match GoalMatch, saved []*model.Value) []sim.PastValue {
	env := match.Env(a.self)
	if rs.crowd.state.Remember(match.Goal.Want, &env); len(env.Past) != len(saved) {
		l.Fail("the plan of %s doesn't fit its goal", rs.crowd.state.ID(a.self))
		return nil
	}
	eachPastValue(match.Goal, func(i int, isThing bool) {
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
