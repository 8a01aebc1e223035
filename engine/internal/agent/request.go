package agent

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

const (
	// maxRequests is how many things an agent agrees to at a time.
	maxRequests = 8
	// requestPatience is how long it keeps a request that has no plan, unless the goal waits longer.
	requestPatience = time.Minute
)

// ask hands an agent a match at another's request, unless it declines.
func (c *Crowd) ask(asker, asked state.Handle, goal *model.Goal, bound []state.Handle) {
	s, match := c.state, GoalMatch{Goal: goal}
	if !s.Exists(asked) {
		return
	}
	copy(match.Bound[:], bound)
	e := state.Event{Kind: state.Asked, Actor: s.ID(asked), Goal: goal.Name, For: c.goals.names(match)}
	if s.Exists(asker) {
		e.From = s.ID(asker)
	}
	if e.Message = c.objection(asked, match); e.Message != "" {
		e.Kind = state.Declined
	} else {
		a := c.ensureAgent(asked)
		a.requests = lists.AppendNew(a.requests, match)
		c.attention.wake(a, goals)
	}
	s.Emit(e)
}

// objection says why an instance declines a request, and is empty if it agrees.
func (c *Crowd) objection(h state.Handle, match GoalMatch) string {
	s, a := c.state, c.find(h)
	for i, binding := range match.Goal.For {
		if thing := match.Bound[i]; thing < 0 || !s.Exists(thing) || !s.Class(thing).Fits(binding.Class) {
			return "its " + binding.Name + " has to be something of class " + binding.Class.Name
		}
	}
	switch {
	case len(s.Class(h).Goals) == 0 || a != nil && a.controlled:
		return "it doesn't choose its own goals"
	case s.CheckAble(h) != nil:
		return s.CheckAble(h).Error()
	case !c.goals.holds(h, match, match.Goal.When):
		return "it needs " + match.Goal.When.Source
	case a != nil && len(a.requests) == maxRequests && !slices.Contains(a.requests, match):
		return "it has been asked for too much already"
	}
	return ""
}

// considerRequests ranks what an agent has agreed to among its own goals. A request lapses if its `when`
// no longer holds, or it has long had no plan.
func (w *selection) considerRequests() {
	c, a := w.c, w.a
	for _, match := range a.requests {
		patience, b := max(match.Goal.Waits, w.s.Model.Ticks(requestPatience)), a.backoff(match)
		switch isStuck := a.hasNoPlan(match); {
		case a.controlled || w.busy && a.pursuit.match == match:
		case !c.goals.targetsExist(match) || w.isMet(match):
			c.goals.close(a, match)
		case !w.test(match, match.Goal.When) || isStuck && w.s.Now >= b.Since+patience:
			c.goals.emit(state.GoalAbandoned, a, match, c.goals.names(match), "the request has lapsed")
			c.goals.close(a, match)
		default:
			if w.offer(match, len(a.class.Goals)); isStuck {
				w.at(b.Since + patience)
			}
		}
	}
}

func (a *agent) endRequest(match GoalMatch) {
	if slices.Contains(a.requests, match) {
		a.requests = lists.Without(a.requests, match)
	}
}

func translateRequest(m *migrate.Migration, request *savedMatch, id string) bool {
	old := request.Goal
	request.Goal = m.Rename("goal", m.Renames.Goals, old, id)
	goal := m.To.Goals.Get(request.Goal)
	fits := goal != nil && bindingsFit(m, goal, request.Bound)
	if !fits {
		m.Note(migrate.Lost, "goal", old, id, "it was asked for a goal that the new rules lack, or have for other classes")
	}
	return fits
}
