package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// Mind is an account of one agent. Package engine documents its parts.
type Mind struct {
	Needs      model.Settings
	Goals      []Status
	Blocked    []BlockedTarget
	Controlled bool
	Beliefs    []*perceive.Belief
}

// Status is how one match stands.
type Status struct {
	GoalMatch
	Record
	For      map[string]string
	Priority model.Value
	Ordered  bool
	State    string
	Reason   planner.Reason
	cause.Explanation
}

// Outcome is how a pursuit ended.
type Outcome string

const (
	met         Outcome = "met"
	failed      Outcome = "failed"
	interrupted Outcome = "interrupted"
	abandoned   Outcome = "abandoned"
)

// Record is what has become of a goal so far.
type Record struct {
	Last     Outcome     `json:"last,omitempty"`
	LastTick model.Ticks `json:"last_tick,omitempty"`
	TimesMet int64       `json:"times_met,omitempty"`
}

// Mind gives an account of an actor. It is for use inside a dry run.
func (c *Crowd) Mind(actor state.Handle) (m Mind) {
	a := c.find(actor)
	if a == nil || a.class != c.state.Class(actor) {
		a = &agent{self: actor, class: c.state.Class(actor)}
	}
	var options []option
	for rank, goal := range a.class.Goals {
		m.Needs = c.needs(actor, goal, m.Needs)
		matches := slices.DeleteFunc(c.goals.matches(a, goal), func(match GoalMatch) bool { return match.isShared() && !c.goals.isDue(actor, match) })
		if p := a.pursuit; p != nil && p.match.Goal == goal && !slices.Contains(matches, p.match) {
			matches = append(matches, p.match)
		}
		if len(matches) == 0 {
			matches = append(matches, GoalMatch{Goal: goal})
		}
		for _, match := range matches {
			if !a.isOrder(match) {
				options = append(options, c.goals.option(actor, match, rank))
			}
		}
	}
	for _, match := range a.requests {
		if c.goals.targetsExist(match) && !slices.ContainsFunc(options, func(o option) bool { return o.GoalMatch == match }) {
			options = append(options, c.goals.option(actor, match, len(a.class.Goals)))
		}
	}
	if slices.SortFunc(options, moreUrgent); a.order != nil {
		options = slices.Insert(options, 0, c.goals.option(actor, *a.order, 0))
	}
	for _, o := range options {
		status := c.status(a, o)
		if status.State == "pursued" {
			m.Goals = slices.Insert(m.Goals, 0, status)
		} else {
			m.Goals = append(m.Goals, status)
		}
	}
	m.Controlled = a.controlled
	m.Blocked = slices.DeleteFunc(slices.Clone(a.blocked), func(s BlockedTarget) bool { return s.Until <= c.state.Now || !c.state.Exists(s.Target) })
	if a.memory != nil {
		m.Beliefs = a.memory.Beliefs()
	}
	return m
}

// needs adds the actor's attributes that a goal reads.
func (c *Crowd) needs(actor state.Handle, goal *model.Goal, needs model.Settings) model.Settings {
	for _, e := range []*model.Expr{goal.When, goal.Want, goal.Priority} {
		for n := range e.Nodes() {
			if n.Op != model.OpAttribute || !n.Args[0].IsRole(model.Actor) {
				continue
			}
			if v, has := c.state.Get(actor, n.Attribute); has {
				needs = needs.With(n.Attribute, v)
			}
		}
	}
	return needs
}

func (c *Crowd) status(a *agent, o option) Status {
	match, b := o.GoalMatch, a.backoff(o.GoalMatch)
	status := Status{GoalMatch: match, Record: a.records[match.Goal], For: c.goals.names(match), Priority: o.priority, Ordered: a.isOrder(match)}
	switch {
	case a.pursuit != nil && a.pursuit.match == match:
		status.State = "pursued"
	case !c.goals.targetsExist(match):
		status.State = "dormant"
	case c.state.CheckAble(a.self) != nil:
		status.State, status.Causes = "dormant", []cause.Cause{{Kind: cause.Condition, Text: c.state.CheckAble(a.self).Error()}}
	case c.goals.holds(a.self, match, match.Goal.Want):
		status.State = "met"
	case b != nil && b.Why != "":
		if status.State, status.Reason, status.Explanation = "blocked", b.Why, c.backoffs.explain(b); c.backoffs.isWaiting(b) {
			status.State = "waiting"
		}
	case a.search != nil && a.search.match == match:
		status.State = "searching"
	case match.isShared() && c.goals.isFull(match):
		status.State = "taken"
	case status.Ordered || slices.Contains(a.started, match.Goal) || c.goals.holds(a.self, match, match.Goal.When):
		status.State = "queued"
	default:
		status.State = "dormant"
	}
	return status
}
