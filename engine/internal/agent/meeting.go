package agent

import (
	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// partners is the agents' side of what is done together. It implements sim.MeetingAgents.
type partners struct{ crowd *Crowd }

func (ps partners) Urgency(actor state.Handle) model.Value {
	switch a := ps.crowd.find(actor); {
	case a == nil && ps.crowd.state.Jobs.Of(actor) != nil, a != nil && ps.crowd.plans.isCommanded(a):
		return model.Limit
	case a != nil && a.pursuit != nil:
		return a.pursuit.priority
	case a != nil:
		return a.urgency
	}
	return 0
}

// Held has an agent stop if it is walking. An action that it has begun goes on to its end.
func (ps partners) Held(owner state.Handle) {
	c := ps.crowd
	if a := c.find(owner); a != nil {
		if c.searches.cancel(a); c.state.Jobs.IsWalking(a.self) {
			c.plans.putAside(a)
		}
		c.attention.wake(a, goals)
	}
}

func (ps partners) Released(owner state.Handle) {
	if a := ps.crowd.find(owner); a != nil {
		ps.crowd.attention.wake(a, goals)
	}
}

// isHeldFrom reports whether a meeting keeps an agent from what has that priority.
func (c *Crowd) isHeldFrom(a *agent, priority model.Value) bool {
	floor, held := c.state.Meetings.Priority(a.self)
	return held && priority <= floor
}

// urgency is a match's priority, or the limit for the game's order.
func (ch *chooser) urgency(a *agent, match GoalMatch) model.Value {
	if a.isOrder(match) {
		return model.Limit
	}
	return ch.option(a.self, match, 0).priority
}

// putAside drops the plan of an agent that a meeting holds. It takes the goal up again afterwards.
func (ex *executor) putAside(a *agent) {
	if p := a.pursuit; p != nil {
		ex.crowd.goals.record(a, p.match, interrupted)
		ex.crowd.goals.emit(state.GoalInterrupted, a, p.match, p.names, "it stops for another")
	}
	ex.drop(a)
}

// cameTooLate reports whether the other has turned to something else since an agent chose a goal that asks for its urgency.
// The goal is then no longer due, rather than blocked.
func (ch *chooser) cameTooLate(a *agent, match GoalMatch) bool {
	when := match.Goal.When
	return match.isShared() && !a.isOrder(match) && analysis.Mentions(when, model.OpUrgency) && !ch.holds(a.self, match, when)
}
