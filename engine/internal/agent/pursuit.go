package agent

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

const (
	// searchNodes is an agent's budget for one search. It is counted in nodes, not
	// in time, so that a slow machine gives the same history.
	searchNodes = 20_000
	// A goal with no plan is tried again once the world has changed, after a pause
	// that doubles up to longestPause. Rates and walking don't count as changes,
	// so it is also tried after patience.
	longestPause = 2 * time.Second
	patience     = 10 * time.Second
)

// pursuit is a plan being carried out.
type pursuit struct {
	aim   Aim
	class *model.Class
	names map[string]string
	env   sim.Env
	plan  *ground.Plan
	next  int      // The step that is under way, or comes next.
	job   *sim.Job // Of that step, once it has begun.
	// revision is the world's when the plan was last known to work.
	revision uint64
}

// block is why an aim is not being searched for again just yet.
type block struct {
	revision     uint64
	until, pause model.Ticks
	why          planner.Reason
}

func (c *Crowd) isBlocked(a *agent, aim Aim) bool {
	b, s := a.blocked[aim], c.state
	return b != nil && (s.Now < b.until || b.revision == s.Revision && s.Now < b.until+s.Model.Ticks(patience))
}

func (c *Crowd) block(a *agent, aim Aim) *block {
	b := a.blocked[aim]
	if b == nil {
		b = &block{}
		a.blocked[aim] = b
	}
	b.pause = min(max(1, 2*b.pause), c.state.Model.Ticks(longestPause))
	b.until, b.revision = c.state.Now+b.pause, c.state.Revision
	return b
}

// choose takes up the most urgent aim that has a plan.
func (c *Crowd) choose(a *agent) {
	aims := c.openAims(a)
	maps.DeleteFunc(a.blocked, func(aim Aim, _ *block) bool { return !slices.Contains(aims, aim) })
	for _, aim := range aims {
		if c.holds(a.self, aim, aim.Goal.Want) {
			c.close(a, aim)
		} else if !c.isBlocked(a, aim) && c.tryAim(a, aim) {
			return
		}
	}
}

func (c *Crowd) tryAim(a *agent, aim Aim) bool {
	s := c.state
	p := &pursuit{aim: aim, class: s.Class(a.self), names: c.names(aim), env: aim.Env(a.self)}
	s.Remember(aim.Goal.Want, &p.env)
	request := ground.Request{Want: aim.Goal.Want, Env: p.env, Agent: true, Options: planner.Options{Nodes: searchNodes}}
	if p.plan = c.planner.Plan(context.Background(), request); p.plan.Reason == planner.Budget {
		request.Options.Fast = true
		p.plan = c.planner.Plan(context.Background(), request)
	}
	event := sim.Event{Actor: s.ID(a.self), Goal: aim.Goal.Name, For: p.names}
	if !p.plan.Found {
		event.Kind, event.Message = sim.GoalBlocked, string(p.plan.Reason)
		if len(p.plan.Missing) > 0 {
			event.Message += ", for want of " + strings.Join(p.plan.Missing, " or ")
		}
		if p.plan.Fault != nil {
			s.Report(a.self, "planning for "+aim.Goal.Name, p.plan.Fault)
		}
		if b := c.block(a, aim); b.why != p.plan.Reason {
			b.why = p.plan.Reason
			s.Emit(event)
		}
		if !c.holds(a.self, aim, aim.Goal.When) && (a.order == nil || aim != *a.order) {
			c.close(a, aim)
		}
		return false
	}
	p.plan.Claim()
	a.pursuit, p.revision = p, s.Revision
	if len(aim.Goal.For) > 0 {
		c.taken[aim] = true
	}
	event.Kind, event.Plan, event.Cost = sim.Planned, p.plan.Deeds, p.plan.Cost
	s.Emit(event)
	return true
}

// close ends an aim that is met or given up.
func (c *Crowd) close(a *agent, aim Aim) {
	a.started = slices.DeleteFunc(a.started, func(g *model.Goal) bool { return g == aim.Goal })
	delete(a.blocked, aim)
	if a.order != nil && *a.order == aim {
		a.order = nil
	}
}

// review moves past a finished step, and ends a pursuit that has succeeded or
// no longer can.
func (c *Crowd) review(a *agent) {
	s, p := c.state, a.pursuit
	failed := p.job != nil && p.job.Err != nil
	if p.job != nil && p.job.Done {
		p.job = nil
		p.next++
	}
	switch met, _ := s.Holds(p.aim.Goal.Want, &p.env); {
	case met:
		c.drop(a)
		c.close(a, p.aim)
		s.Emit(sim.Event{Kind: sim.GoalMet, Actor: s.ID(a.self), Goal: p.aim.Goal.Name, For: p.names})
	case failed || p.next == len(p.plan.Deeds):
		c.drop(a)
		c.block(a, p.aim).revision = 0 // A pause keeps a step that always fails from filling every tick.
	case p.revision != s.Revision && !p.plan.StillWorks(p.next):
		c.drop(a)
	default:
		p.revision = s.Revision
	}
}

func (c *Crowd) takeStep(a *agent) {
	p := a.pursuit
	act, err := p.plan.Bind(p.next)
	if err != nil {
		c.drop(a)
		return
	}
	p.job = c.state.Begin(act)
}

// drop ends the agent's pursuit, with its step and its claims.
func (c *Crowd) drop(a *agent) {
	p := a.pursuit
	if p == nil {
		return
	}
	a.pursuit = nil
	delete(c.taken, p.aim)
	if c.state.Exists(a.self) {
		if p.job != nil && !p.job.Done {
			c.state.Interrupt(a.self)
		}
		c.state.Unclaim(a.self)
	}
}
