package agent

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// A goal with no plan is tried again once something that it hangs on has
	// changed. Each time that is in vain its pause doubles, up to longestPause or, for
	// a dear search, pausePerNode. Rates and walking don't count as changes, so it
	// is also tried after patience, which grows up to mostPatience.
	longestPause = 2 * time.Second
	pausePerNode = 100 * time.Millisecond
	restPerNode  = 4 * time.Millisecond
	patience     = 10 * time.Second
	mostPatience = time.Minute
)

// setback is why an aim is not being searched for again just yet.
type setback struct {
	aim Aim
	Hindrance
	concerns []*model.Class
	baseline []sim.PastValue // See [agent.keepBaseline]. A setback may exist for this alone.
}

// Hindrance is the part of a setback that a save holds as it is.
type Hindrance struct {
	// The aim is tried again at Until if it is Stirred, and otherwise at Latest.
	Until   model.Ticks `json:"until"`
	Latest  model.Ticks `json:"latest"`
	Pause   model.Ticks `json:"pause"`
	Stirred bool        `json:"stirred,omitempty"`
	// Why is empty if there was a plan, and carrying it out failed.
	Why       planner.Reason `json:"why,omitempty"`
	Missing   []string       `json:"missing,omitempty"`
	Since     model.Ticks    `json:"since,omitempty"`
	Abandoned bool           `json:"abandoned,omitempty"`
}

func (b *setback) due() model.Ticks {
	if b.Stirred {
		return b.Until
	}
	return b.Latest
}

func (a *agent) setback(aim Aim) *setback {
	for _, b := range a.setbacks {
		if b.aim == aim {
			return b
		}
	}
	return nil
}

func (a *agent) ensureSetback(aim Aim) *setback {
	b := a.setback(aim)
	if b == nil {
		b = &setback{aim: aim}
		a.setbacks = append(a.setbacks, b)
	}
	return b
}

func (a *agent) forgive(aim Aim) {
	a.setbacks = slices.DeleteFunc(a.setbacks, func(b *setback) bool { return b.aim == aim })
}

func (a *agent) stir() {
	for _, b := range a.setbacks {
		b.Stirred = true
	}
}

// setBack keeps an aim that always fails from filling every tick.
func (c *Crowd) setBack(a *agent, aim Aim) { c.pause(a, aim, longestPause) }

func (c *Crowd) pause(a *agent, aim Aim, longest time.Duration) *setback {
	b := a.ensureSetback(aim)
	if b.Stirred || b.Why == "" {
		b.Pause = min(max(1, 2*b.Pause), c.state.Model.Ticks(longest))
	}
	b.Until, b.Stirred = c.state.Now+b.Pause, true
	return b
}

// noPlan takes in that a search has found none.
func (c *Crowd) noPlan(a *agent, aim Aim, p *ground.Plan) {
	s, b := c.state, c.pause(a, aim, min(max(longestPause, pausePerNode*time.Duration(p.Nodes)), mostPatience/2))
	if p.Fault != nil {
		s.Report(a.self, "planning for "+aim.Goal.Name, p.Fault)
	}
	if b.Why == "" {
		b.Since = s.Now
	}
	if b.Why != p.Reason {
		message := string(p.Reason)
		if len(p.Missing) > 0 && p.Reason == planner.Unsupported {
			message += ", since a plan would take " + strings.Join(p.Missing, " or ")
		} else if len(p.Missing) > 0 {
			message += ", for want of " + strings.Join(p.Missing, " or ")
		}
		c.tell(state.GoalBlocked, a, aim, c.names(aim), message)
	}
	// After a dear search the next would be dear too.
	b.Until = max(b.Until, s.Now+s.Model.Ticks(min(restPerNode*time.Duration(p.Nodes), mostPatience/2)))
	b.Latest = b.Until + min(max(s.Now-b.Since, s.Model.Ticks(patience)), s.Model.Ticks(mostPatience))
	b.Why, b.Missing, b.concerns, b.Stirred = p.Reason, p.Missing, p.Concerns, false
	if !a.isOrder(aim) && !c.holds(a.self, aim, aim.Goal.When) {
		c.record(a, aim, failed)
		c.close(a, aim)
	}
}

// isWaiting reports whether the agent holds out for an aim that has no plan.
func (c *Crowd) isWaiting(b *setback) bool {
	return b.Why != "" && !b.Abandoned && c.state.Now < b.Since+b.aim.Goal.Waits
}

// isWaitingFor is isWaiting that gives up when the time has come. An aim that is
// only pausing after a failed step is waited for too.
func (w *weighing) isWaitingFor(b *setback) bool {
	waits := b.aim.Goal.Waits
	switch {
	case b.Why == "":
		return b.Pause < w.s.Model.Ticks(longestPause)
	case w.c.isWaiting(b):
		w.at(b.Since + waits)
		return true
	case waits > 0 && !b.Abandoned:
		b.Abandoned = true
		w.c.record(w.a, b.aim, abandoned)
		w.c.tell(state.GoalAbandoned, w.a, b.aim, w.c.names(b.aim), fmt.Sprintf("it has had no plan for %v s", w.s.Model.Seconds(waits)))
	}
	return false
}

// awaitChange attends to what could give some aims a plan.
func (c *Crowd) awaitChange(a *agent, setbacks []*setback) {
	setbacks = slices.DeleteFunc(setbacks, func(b *setback) bool { return b.Stirred })
	// One that isn't being attended to could miss its change.
	for _, b := range a.setbacks {
		b.Stirred = b.Stirred || !slices.Contains(setbacks, b)
	}
	if len(setbacks) == 0 {
		c.forget(a, retry)
		return
	}
	t := c.attend(a, retry)
	t.follow(a.self, everything)
	for _, b := range setbacks {
		for _, class := range b.concerns {
			t.survey(class)
		}
		for _, h := range b.aim.Bound {
			t.follow(h, everything)
		}
	}
	t.done()
}
