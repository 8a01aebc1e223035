package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Aim is a goal with an instance for each of its `for` names.
type Aim struct {
	Goal  *model.Goal
	Bound [model.Roles - model.FirstBound]state.Handle
}

// Env gives the roles of the goal's expressions.
func (aim Aim) Env(actor state.Handle) sim.Env {
	var env sim.Env
	env.Roles[model.Actor] = actor
	copy(env.Roles[model.FirstBound:], aim.Bound[:])
	return env
}

// isShared reports whether the aim is one that only one agent takes.
func (aim Aim) isShared() bool { return len(aim.Goal.For) > 0 }

// nearby lists the instances of exactly some classes that are in the agent's range and that it
// knows of, in no useful order. With stock it lists each such stack too.
func (c *Crowd) nearby(a *agent, kinds []*model.Class, stock bool) (list []state.Handle) {
	s := c.state
	at, radius := s.Position(a.self), cmp.Or(a.class.Range, model.Limit)
	for _, kind := range kinds {
		if instances, stockists := s.Population(kind); instances+stockists == 0 {
			continue
		}
		c.finds, _ = s.Around(c.finds[:0], kind, false, at, radius)
		c.finds, _ = s.Around(c.finds, kind, true, at, radius)
		for _, f := range c.finds {
			switch h := f.Handle; {
			case f.Stock && !stock, !c.knows(a, h):
			case a.class.Range > 0 && at.Distance(s.Position(h)) > radius && !s.Class(s.Outermost(h)).Abstract:
			case f.Stock:
				list = append(list, s.StackOf(h, kind))
			default:
				list = append(list, h)
			}
		}
	}
	return list
}

// matches lists a goal's aims for an agent, in no useful order. A sieve may rule some out.
func (c *Crowd) matches(a *agent, goal *model.Goal, sieve *sieve) []Aim {
	aims := []Aim{{Goal: goal}}
	for i, binding := range goal.For {
		kinds := binding.Class.Family
		if sieve != nil {
			kinds = sieve.kinds[i]
		}
		members := c.nearby(a, kinds, false)
		c.state.Memory.Add(len(aims) * len(members) * 200) // With the options that are made of them.
		wider := make([]Aim, 0, len(aims)*len(members))
		for _, aim := range aims {
			for _, aim.Bound[i] = range members {
				wider = append(wider, aim)
			}
		}
		aims = wider
	}
	return aims
}

// option is an aim with what makes it more or less urgent than another.
type option struct {
	Aim
	priority, distance model.Value
	rank               int // Of its goal, among those of the agent's class.
	ages               [len(Aim{}.Bound)]int64
}

func (c *Crowd) option(actor state.Handle, aim Aim, rank int) option {
	s, env, o := c.state, aim.Env(actor), option{Aim: aim, rank: rank}
	var err error
	if o.priority, err = s.Eval(aim.Goal.Priority, &env); sim.IsFault(err) {
		s.Report(actor, "the priority of "+aim.Goal.Name, err)
	}
	for i, h := range aim.Bound {
		if s.Exists(h) {
			o.ages[i] = s.Age(h)
		}
	}
	if s.Exists(aim.Bound[0]) {
		o.distance = s.Position(actor).Distance(s.Position(aim.Bound[0]))
	}
	return o
}

// moreUrgent orders by priority, and equal options by how near they are.
func moreUrgent(a, b option) int {
	return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.distance, b.distance), a.rank-b.rank, slices.Compare(a.ages[:], b.ages[:]))
}

// holds evaluates one of an aim's conditions, for a question rather than a decision.
func (c *Crowd) holds(actor state.Handle, aim Aim, e *model.Expr) bool {
	env := aim.Env(actor)
	ok, _ := c.state.Holds(e, &env)
	return ok
}

func (c *Crowd) isDue(actor state.Handle, aim Aim) bool {
	return c.holds(actor, aim, aim.Goal.When) && !c.holds(actor, aim, aim.Goal.Want)
}

// Best picks the aim of a goal that the actor would take up first or, if none is
// due, its oldest match. It fails if the goal's `for` matches nothing.
func (c *Crowd) Best(actor state.Handle, goal *model.Goal) (Aim, bool) {
	var all, due []option
	for _, aim := range c.matches(&agent{self: actor, class: c.state.Model.Space}, goal, nil) {
		if all = append(all, c.option(actor, aim, 0)); c.isDue(actor, aim) {
			due = append(due, all[len(all)-1])
		}
	}
	switch {
	case len(due) > 0:
		return slices.MinFunc(due, moreUrgent).Aim, true
	case len(all) > 0:
		return slices.MinFunc(all, func(a, b option) int { return slices.Compare(a.ages[:], b.ages[:]) }).Aim, true
	}
	return Aim{}, false
}

// names gives the ids that an aim's `for` names stand for.
func (c *Crowd) names(aim Aim) map[string]string {
	if aim.Bound == (Aim{}).Bound {
		return nil
	}
	ids := map[string]string{}
	for i, binding := range aim.Goal.For {
		if c.state.Exists(aim.Bound[i]) {
			ids[binding.Name] = c.state.ID(aim.Bound[i])
		}
	}
	return ids
}

func (c *Crowd) take(a *agent, aim Aim) {
	if aim.isShared() && c.taken[aim] == nil {
		c.taken[aim] = a
	}
}

// release lets others have an aim, unless the agent is still about it.
func (c *Crowd) release(a *agent, aim Aim) {
	if c.taken[aim] == a && (a.pursuit == nil || a.pursuit.aim != aim) && (a.search == nil || a.search.aim != aim) {
		delete(c.taken, aim)
		c.nudge(aim.Bound[0])
	}
}
