package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

// Mind is an account of one agent. Package engine documents its parts.
type Mind struct {
	Needs   model.Settings
	Goals   []Status
	Shunned []Shun
	Beliefs []Recollection
}

// Status is how one aim stands.
type Status struct {
	Aim
	Record
	For      map[string]string
	Priority model.Value
	Ordered  bool
	State    Standing
	Reason   planner.Reason
	Missing  []string
}

// Standing is what an agent is doing about an aim.
type Standing string

// Outcome is how a pursuit ended.
type Outcome string

// Record is what has become of a goal so far.
type Record struct {
	Last     Outcome     `json:"last,omitempty"`
	LastTick model.Ticks `json:"last_tick,omitempty"`
	TimesMet int64       `json:"times_met,omitempty"`
}

// Shun is a target that an agent keeps off for a time.
type Shun struct {
	Target sim.Handle
	Until  model.Ticks
}

// Recollection is a belief, by ids.
type Recollection struct {
	ID, In string
	Class  *model.Class
	At     model.Point
	Seen   model.Ticks
}

// Mind gives an account of an actor, and changes nothing.
func (c *Crowd) Mind(actor sim.Handle) (m Mind) {
	a := cmp.Or(c.byActor[actor], &agent{self: actor})
	for _, goal := range c.state.Class(actor).Goals {
		for n := range goal.Want.Nodes() {
			if n.Op == model.OpAttribute && n.Args[0].IsRole(model.Actor) {
				v, _ := c.state.Get(actor, n.Attribute)
				m.Needs = m.Needs.With(n.Attribute, v)
			}
		}
	}
	for _, aim := range c.openAims(a) {
		env := aim.Env(actor)
		status := Status{Aim: aim, For: c.names(aim), State: "queued"}
		status.Priority, _ = c.state.Eval(aim.Goal.Priority, &env)
		if a.pursuit != nil && a.pursuit.aim == aim {
			status.State = "pursued"
		} else if b := a.blocked[aim]; b != nil {
			status.State, status.Reason = "blocked", b.why
		}
		m.Goals = append(m.Goals, status)
	}
	m.Shunned = slices.Clone(a.shunned)
	return m
}

// Block has an agent keep off a target for a time. No time ends that.
func (c *Crowd) Block(actor, target sim.Handle, span model.Ticks) {
	a := c.agent(actor)
	if a.shunned = slices.DeleteFunc(a.shunned, func(s Shun) bool { return s.Target == target }); span > 0 {
		a.shunned = append(a.shunned, Shun{target, c.state.Now + span})
	}
}

// SetTravel takes the game's cost for a walk.
func (c *Crowd) SetTravel(from, to model.Point, cost model.Value) { c.state.SetTravel(from, to, cost) }
