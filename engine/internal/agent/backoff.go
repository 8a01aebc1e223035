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
	// A goal with no plan is tried again once something that it depends on has
	// changed. Each time that is in vain its pause doubles, up to maxPause or, for
	// a dear search, pausePerNode. Rates and walking don't count as changes, so it
	// is also tried after patience, which grows up to maxRetry.
	maxPause     = 2 * time.Second
	pausePerNode = 100 * time.Millisecond
	restPerNode  = 4 * time.Millisecond
	firstRetry   = 10 * time.Second
	maxRetry     = time.Minute
)

// backoffs decides when a match that has failed is tried again.
type backoffs struct{ crowd *Crowd }

// backoff is why a match is not being searched for again just yet.
type backoff struct {
	match GoalMatch
	RetryState
	classes  []*model.Class
	baseline []sim.PastValue // See [agent.keepBaseline]. A backoff may exist for this alone.
}

// RetryState is the part of a backoff that a save holds as it is.
type RetryState struct {
	// The match is tried again at Until if it is Changed, and otherwise at Latest.
	Until   model.Ticks `json:"until"`
	Latest  model.Ticks `json:"latest"`
	Pause   model.Ticks `json:"pause"`
	Changed bool        `json:"stirred,omitempty"`
	// Why is empty if there was a plan, and carrying it out failed.
	Why       planner.Reason `json:"why,omitempty"`
	Missing   []string       `json:"missing,omitempty"`
	Since     model.Ticks    `json:"since,omitempty"`
	Abandoned bool           `json:"abandoned,omitempty"`
}

func (b *backoff) due() model.Ticks {
	if b.Changed {
		return b.Until
	}
	return b.Latest
}

func (a *agent) backoff(match GoalMatch) *backoff {
	for _, b := range a.backoffs {
		if b.match == match {
			return b
		}
	}
	return nil
}

func (a *agent) ensureBackoff(match GoalMatch) *backoff {
	b := a.backoff(match)
	if b == nil {
		b = &backoff{match: match}
		a.backoffs = append(a.backoffs, b)
	}
	return b
}

func (a *agent) clearBackoff(match GoalMatch) {
	a.backoffs = slices.DeleteFunc(a.backoffs, func(b *backoff) bool { return b.match == match })
}

func (a *agent) markChanged() {
	for _, b := range a.backoffs {
		b.Changed = true
	}
}

// afterFailure keeps a match that always fails from filling every tick.
func (bo *backoffs) afterFailure(a *agent, match GoalMatch) { bo.pause(a, match, maxPause) }

func (bo *backoffs) pause(a *agent, match GoalMatch, longest time.Duration) *backoff {
	b := a.ensureBackoff(match)
	if b.Changed || b.Why == "" {
		b.Pause = min(max(1, 2*b.Pause), bo.crowd.state.Model.Ticks(longest))
	}
	b.Until, b.Changed = bo.crowd.state.Now+b.Pause, true
	return b
}

// afterNoPlan takes in that a search has found none.
func (bo *backoffs) afterNoPlan(a *agent, match GoalMatch, p *ground.Plan) {
	c := bo.crowd
	s, b := c.state, bo.pause(a, match, min(max(maxPause, pausePerNode*time.Duration(p.Nodes)), maxRetry/2))
	if p.Fault != nil {
		s.Report(a.self, "planning for "+match.Goal.Name, p.Fault)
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
		c.goals.emit(state.GoalBlocked, a, match, c.goals.names(match), message)
	}
	// After a dear search the next would be dear too.
	b.Until = max(b.Until, s.Now+s.Model.Ticks(min(restPerNode*time.Duration(p.Nodes), maxRetry/2)))
	b.Latest = b.Until + min(max(s.Now-b.Since, s.Model.Ticks(firstRetry)), s.Model.Ticks(maxRetry))
	b.Why, b.Missing, b.classes, b.Changed = p.Reason, p.Missing, p.Classes, false
	if !a.isOrder(match) && !c.goals.holds(a.self, match, match.Goal.When) {
		c.goals.record(a, match, failed)
		c.goals.close(a, match)
	}
}

// isWaiting reports whether the agent holds out for a match that has no plan.
func (bo *backoffs) isWaiting(b *backoff) bool {
	return b.Why != "" && !b.Abandoned && bo.crowd.state.Now < b.Since+b.match.Goal.Waits
}

// isWaitingFor is isWaiting that gives up when the time has come. A match that is
// only pausing after a failed step is waited for too.
func (w *selection) isWaitingFor(b *backoff) bool {
	waits := b.match.Goal.Waits
	switch {
	case b.Why == "":
		return b.Pause < w.s.Model.Ticks(maxPause)
	case w.c.backoffs.isWaiting(b):
		w.at(b.Since + waits)
		return true
	case waits > 0 && !b.Abandoned:
		b.Abandoned = true
		w.c.goals.record(w.a, b.match, abandoned)
		w.c.goals.emit(state.GoalAbandoned, w.a, b.match, w.c.goals.names(b.match), fmt.Sprintf("it has had no plan for %v s", w.s.Model.Seconds(waits)))
	}
	return false
}

// awaitChange attends to what could give some matches a plan.
func (bo *backoffs) awaitChange(a *agent, backoffs []*backoff) {
	backoffs = slices.DeleteFunc(backoffs, func(b *backoff) bool { return b.Changed })
	// One that isn't being attended to could miss its change.
	for _, b := range a.backoffs {
		b.Changed = b.Changed || !slices.Contains(backoffs, b)
	}
	if len(backoffs) == 0 {
		bo.crowd.attention.forget(a, retry)
		return
	}
	t := bo.crowd.attention.watch(a, retry)
	t.follow(a.self, everything)
	for _, b := range backoffs {
		for _, class := range b.classes {
			t.watchClass(class)
		}
		for _, h := range b.match.Bound {
			t.follow(h, everything)
		}
	}
	t.done()
}
