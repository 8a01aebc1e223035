package agent

import (
	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// A goal with `wander` is met by one walk to a random point. It takes no search, rehearsal or claim.

// isResting reports whether a goal is a stroll that isn't due yet, and has the agent woken when it is. A rest
// lasts from half to one and a half times the goal's, and the first from none to all of it.
func (w *selection) isResting(goal *model.Goal) bool {
	if goal.Wander == nil {
		return false
	}
	last, rests := w.a.records[goal], goal.Wander.Rests
	share := model.Ticks(model.Scramble(uint64(w.a.age)<<32+uint64(last.LastTick)) % uint64(rests+1))
	until := last.LastTick + max(rests/2+share, 1)
	if last.Last == "" {
		until = share
	}
	if w.s.Now < until {
		w.at(until)
	}
	return w.s.Now < until
}

// stroll sets an agent off on one, in place of any plan. It reports false if there is nowhere to go.
func (ex *executor) stroll(a *agent, match GoalMatch) bool {
	c := ex.crowd
	s, wander, env := c.state, match.Goal.Wander, match.Env(a.self)
	side, here := s.Space(a.self), s.Position(a.self)
	// A step or two beyond the radius is only from a difference in height.
	if a.haunt == nil || !here.IsWithin(2*wander.Radius, *a.haunt) {
		a.haunt = &here
	}
	var to model.Point
	found := false
	if wander.Around != nil {
		if h, err := s.Thing(wander.Around, &env); err == nil && s.Outermost(h) != a.self {
			to, found = s.Routes.PickStroll(a.self, s.Space(h), s.Position(h), wander.Radius)
			if found {
				side = s.Space(h)
			}
		}
	}
	if !found {
		if to, found = s.Routes.PickStroll(a.self, side, *a.haunt, wander.Radius); !found {
			c.goals.record(a, match, failed)
			c.goals.close(a, match)
			return false
		}
	}
	if old := a.pursuit; old != nil {
		c.goals.record(a, old.match, interrupted)
		c.goals.emit(state.GoalInterrupted, a, old.match, old.names, match.Goal.Name+" is more urgent")
	}
	c.searches.cancel(a)
	ex.drop(a)
	c.goals.take(a, match)
	p := &pursuit{match: match, names: c.goals.names(match), env: env, priority: c.goals.urgency(a, match), plan: ground.Stroll(sim.WalkRef(""))}
	s.Emit(state.Event{Kind: state.Planned, Actor: s.ID(a.self), Goal: match.Goal.Name, For: p.names, Plan: p.plan.Steps, Cost: here.Distance(to)})
	a.pursuit, p.job = p, s.Jobs.Go(sim.Act{Actor: a.self, Side: side, Pace: match.Goal.Pace, IsStroll: true}, to, "")
	t := c.attention.watch(a, plan)
	t.follow(a.self, touches)
	if t.done(); p.job.Done {
		c.attention.wake(a, plan)
	}
	return true
}

// reviewStroll ends a stroll whose walk has ended.
func (ex *executor) reviewStroll(a *agent) {
	c, p := ex.crowd, a.pursuit
	switch {
	case p.job != nil && !p.job.Done:
	case p.job != nil && p.job.Err == nil:
		ex.drop(a)
		ex.succeed(a, p.match, p.names)
	default:
		ex.drop(a)
		c.goals.record(a, p.match, failed)
		c.goals.close(a, p.match)
	}
}
