package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// Aim is a goal with an instance for each of its `for` names.
type Aim struct {
	Goal  *model.Goal
	Bound [model.Roles - model.FirstBound]sim.Handle
}

// Env gives the roles of the goal's expressions.
func (aim Aim) Env(actor sim.Handle) sim.Env {
	var env sim.Env
	env.Roles[model.Actor] = actor
	copy(env.Roles[model.FirstBound:], aim.Bound[:])
	return env
}

// matches lists a goal's aims, oldest instances first.
func (c *Crowd) matches(goal *model.Goal) []Aim {
	aims := []Aim{{Goal: goal}}
	for i, binding := range goal.For {
		members, wider := c.state.Members(binding.Class), []Aim(nil)
		for _, aim := range aims {
			for _, aim.Bound[i] = range members {
				wider = append(wider, aim)
			}
		}
		aims = wider
	}
	return aims
}

func (c *Crowd) holds(actor sim.Handle, aim Aim, e *model.Expr) bool {
	env := aim.Env(actor)
	ok, err := c.state.Holds(e, &env)
	if err != nil {
		c.state.Report(actor, "the goal "+aim.Goal.Name, err)
	}
	return ok
}

func (c *Crowd) isDue(actor sim.Handle, aim Aim) bool {
	return c.holds(actor, aim, aim.Goal.When) && !c.holds(actor, aim, aim.Goal.Want)
}

// Best picks the aim of a goal that the actor would take up first or, if none is
// due, its first match. It fails if the goal's `for` matches nothing.
func (c *Crowd) Best(actor sim.Handle, goal *model.Goal) (Aim, bool) {
	all := c.matches(goal)
	if len(all) == 0 {
		return Aim{}, false
	}
	due := slices.DeleteFunc(slices.Clone(all), func(aim Aim) bool { return !c.isDue(actor, aim) })
	return append(c.byUrgency(actor, due), all[0])[0], true
}

// noticeNeeds starts the agent's own goals. One that has started lasts until it
// is met or given up, whatever becomes of its `when`.
func (c *Crowd) noticeNeeds(a *agent) {
	for _, goal := range c.state.Class(a.self).Goals {
		if len(goal.For) == 0 && !slices.Contains(a.started, goal) && c.isDue(a.self, Aim{Goal: goal}) {
			a.started = append(a.started, goal)
		}
	}
}

// openAims lists what the agent could pursue, most urgent first.
func (c *Crowd) openAims(a *agent) []Aim {
	var aims []Aim
	for _, goal := range c.state.Class(a.self).Goals {
		if slices.Contains(a.started, goal) {
			aims = append(aims, Aim{Goal: goal})
		} else if len(goal.For) > 0 {
			aims = append(aims, slices.DeleteFunc(c.matches(goal), func(aim Aim) bool { return c.taken[aim] || !c.isDue(a.self, aim) })...)
		}
	}
	if aims = c.byUrgency(a.self, aims); a.order != nil {
		return slices.Insert(aims, 0, *a.order)
	}
	return aims
}

// byUrgency sorts aims by priority, and equal ones by how near they are.
func (c *Crowd) byUrgency(actor sim.Handle, aims []Aim) []Aim {
	if len(aims) < 2 {
		return aims
	}
	type rank struct{ priority, distance model.Value }
	ranks := make(map[Aim]rank, len(aims))
	for _, aim := range aims {
		env := aim.Env(actor)
		var r rank
		var err error
		if r.priority, err = c.state.Eval(aim.Goal.Priority, &env); sim.IsFault(err) {
			c.state.Report(actor, "the priority of "+aim.Goal.Name, err)
		}
		if aim.Bound[0] != 0 {
			r.distance = c.state.Position(actor).Distance(c.state.Position(aim.Bound[0]))
		}
		ranks[aim] = r
	}
	slices.SortStableFunc(aims, func(a, b Aim) int {
		return cmp.Or(cmp.Compare(ranks[b].priority, ranks[a].priority), cmp.Compare(ranks[a].distance, ranks[b].distance))
	})
	return aims
}

// names gives the ids that an aim's `for` names stand for.
func (c *Crowd) names(aim Aim) map[string]string {
	if len(aim.Goal.For) == 0 {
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
