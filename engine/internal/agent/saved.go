package agent

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

// Saved is one agent, as a save holds it.
type Saved struct {
	Self    sim.Ref       `json:"self"`
	Order   *savedAim     `json:"order,omitempty"`
	Started []string      `json:"started,omitempty"`
	Blocked []savedBlock  `json:"blocked,omitempty"`
	Pursuit *savedPursuit `json:"pursuit,omitempty"`
}

// savedAim has a Goal's name, or a Condition that the game gave.
type savedAim struct {
	Goal      string    `json:"goal,omitempty"`
	Condition string    `json:"condition,omitempty"`
	Bound     []sim.Ref `json:"bound,omitempty"`
}

type savedBlock struct {
	savedAim
	Revision uint64         `json:"revision"`
	Until    model.Ticks    `json:"until"`
	Pause    model.Ticks    `json:"pause"`
	Why      planner.Reason `json:"why,omitempty"`
}

type savedPursuit struct {
	savedAim
	Class    string            `json:"class"`
	Names    map[string]string `json:"names,omitempty"`
	Past     []*model.Value    `json:"past,omitempty"`
	Plan     ground.Saved      `json:"plan"`
	Next     int               `json:"next"`
	Job      string            `json:"job,omitempty"` // "running", "done" or "failed".
	Revision uint64            `json:"revision"`
}

// Save writes every agent down, in the order in which they think.
func (c *Crowd) Save() (all []Saved) {
	c.muster()
	for _, a := range c.agents {
		saved := Saved{Self: c.state.Ref(a.self)}
		if a.order != nil {
			saved.Order = new(c.saveAim(*a.order))
		}
		for _, goal := range a.started {
			saved.Started = append(saved.Started, goal.Name)
		}
		for aim, b := range a.blocked {
			if ref := c.saveAim(aim); !slices.Contains(ref.Bound, 0) && (ref.Condition == "" || a.order != nil && aim == *a.order) {
				saved.Blocked = append(saved.Blocked, savedBlock{ref, b.revision, b.until, b.pause, b.why})
			}
		}
		slices.SortFunc(saved.Blocked, func(a, b savedBlock) int {
			return cmp.Or(cmp.Compare(a.Goal, b.Goal), slices.Compare(a.Bound, b.Bound))
		})
		if a.pursuit != nil {
			saved.Pursuit = c.savePursuit(a.pursuit)
		}
		all = append(all, saved)
	}
	return all
}

func (c *Crowd) saveAim(aim Aim) savedAim {
	if c.state.Model.Goals.Get(aim.Goal.Name) != aim.Goal {
		return savedAim{Condition: aim.Goal.Name}
	}
	return savedAim{Goal: aim.Goal.Name, Bound: c.state.Refs(aim.Bound[:len(aim.Goal.For)])}
}

// eachMemory visits the uses of was(…) in a goal.
func eachMemory(goal *model.Goal, visit func(slot int, isThing bool)) {
	for n := range goal.Want.Nodes() {
		if n.Op == model.OpWas {
			visit(int(n.Value), n.Type == model.Thing)
		}
	}
}

func (c *Crowd) savePursuit(p *pursuit) *savedPursuit {
	out := &savedPursuit{
		savedAim: c.saveAim(p.aim), Class: c.state.Model.Classes.Names[p.class.ID], Names: p.names,
		Past: make([]*model.Value, len(p.env.Past)), Plan: p.plan.Save(), Next: p.next, Revision: p.revision,
	}
	eachMemory(p.aim.Goal, func(i int, isThing bool) {
		if m := p.env.Past[i]; m.Err == nil && isThing {
			out.Past[i] = new(model.Value(c.state.Ref(sim.Handle(m.Value))))
		} else if m.Err == nil {
			out.Past[i] = new(m.Value)
		}
	})
	switch {
	case p.job == nil:
	case !p.job.Done:
		out.Job = "running"
	case p.job.Err == nil:
		out.Job = "done"
	default:
		out.Job = "failed"
	}
	return out
}

var errBeforeSave = errors.New("it failed before the save")

// Restore reads the agents back. It notes what is wrong in the loader.
func (c *Crowd) Restore(l *sim.Loader, all []Saved) {
	for _, saved := range all {
		a := c.agent(l.Present(saved.Self))
		aimOf := func(saved savedAim) Aim {
			if saved.Condition != "" && a.order != nil {
				return *a.order
			}
			return c.restoreAim(l, saved)
		}
		if saved.Order != nil {
			a.order = new(aimOf(*saved.Order))
		}
		for _, name := range saved.Started {
			a.started = append(a.started, aimOf(savedAim{Goal: name}).Goal)
		}
		for _, b := range saved.Blocked {
			a.blocked[aimOf(b.savedAim)] = &block{b.Revision, b.Until, b.Pause, b.Why}
		}
		if p := saved.Pursuit; p != nil {
			if aim := aimOf(p.savedAim); len(l.Problems) == 0 {
				c.restorePursuit(l, a, aim, p)
			}
		}
	}
}

func (c *Crowd) restoreAim(l *sim.Loader, saved savedAim) (aim Aim) {
	if aim.Goal = c.state.Model.Goals.Get(saved.Goal); aim.Goal == nil {
		goal, err := c.state.Model.SavedGoal(saved.Condition)
		if aim.Goal = goal; err != nil {
			l.Fail("the goal %q%s: %v", saved.Goal, saved.Condition, err)
		}
	}
	for i, r := range saved.Bound[:min(len(saved.Bound), len(aim.Bound))] {
		aim.Bound[i] = l.Handle(r)
	}
	return aim
}

func (c *Crowd) restorePursuit(l *sim.Loader, a *agent, aim Aim, saved *savedPursuit) {
	p := &pursuit{aim: aim, class: l.Class(saved.Class), names: saved.Names, env: aim.Env(a.self), next: saved.Next, revision: saved.Revision}
	c.state.Remember(aim.Goal.Want, &p.env)
	if len(p.env.Past) != len(saved.Past) || p.next < 0 || p.next >= len(saved.Plan.Steps) {
		l.Fail("the plan of %s doesn't fit its goal", c.state.ID(a.self))
		return
	}
	eachMemory(aim.Goal, func(i int, isThing bool) {
		switch v := saved.Past[i]; {
		case v == nil:
			p.env.Past[i] = sim.Memory{Err: errBeforeSave}
		case isThing:
			p.env.Past[i] = sim.Memory{Value: model.Value(l.Handle(sim.Ref(*v)))}
		default:
			p.env.Past[i] = sim.Memory{Value: *v}
		}
	})
	p.plan = c.planner.Restore(l, ground.Request{Want: aim.Goal.Want, Env: p.env, Agent: true}, saved.Plan)
	p.job = map[string]*sim.Job{"running": c.state.Job(a.self), "done": {Done: true}, "failed": {Done: true, Err: errBeforeSave}}[saved.Job]
	if a.pursuit = p; len(aim.Goal.For) > 0 {
		c.taken[aim] = true
	}
}
