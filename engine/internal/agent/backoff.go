package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

const (
	// A goal with no plan is tried again once something that it depends on has
	// changed. Each time that is in vain its pause doubles, up to maxPause or, for
	// a dear search, pausePerNode. Rates and walking don't count as changes, so it
	// is also tried after patience, which grows up to maxRetry.
	maxPause      = 2 * time.Second
	pausePerNode  = 100 * time.Millisecond
	pausePerAgent = 100 * time.Millisecond
	restPerNode   = 4 * time.Millisecond
	firstRetry    = 10 * time.Second
	maxRetry      = time.Minute
)

// backoffs decides when a match that has failed is tried again.
type backoffs struct {
	crowd  *Crowd
	queues map[uint64][]*backoff // By their case. See case.go.
	queued map[*model.Goal]int   // How many are in those.
}

// backoff is why a match is not being searched for again just yet.
type backoff struct {
	agent *agent
	match GoalMatch
	RetryState
	// queued is set while it is in its case's queue, and follows while it isn't the first there.
	queued, follows bool
	// aside is set if its agent has turned to something else, and it only keeps the first place warm.
	aside    bool
	slots    []state.Handle // The things that had no free slot.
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
	Why planner.Reason `json:"why,omitempty"`
	cause.Explanation
	Since     model.Ticks `json:"since,omitempty"`
	Abandoned bool        `json:"abandoned,omitempty"`
	// Case is that of the search which found no plan, or 0 if no other search is like it. Tried is the tick after the agent's own last search, or 0.
	Case  uint64      `json:"case,omitempty"`
	Tried model.Ticks `json:"tried,omitempty"`
	// WaitsTurn is set if all that it lacks is a slot of a brief service. LinedUp is set once its agent has gone there.
	WaitsTurn bool `json:"waits_turn,omitempty"`
	LinedUp   bool `json:"lined_up,omitempty"`
}

func (b *backoff) due() model.Ticks {
	if b.Changed {
		return b.Until
	} else if b.follows {
		return never
	}
	return b.Latest
}

const never = model.Ticks(math.MaxInt64)

func (a *agent) backoff(match GoalMatch) *backoff {
	for _, b := range a.backoffs {
		if b.match == match {
			return b
		}
	}
	return nil
}

// hasNoPlan reports whether the last search for a match, or for one of its case, found none.
func (a *agent) hasNoPlan(match GoalMatch) bool {
	b := a.backoff(match)
	return b != nil && b.Why != ""
}

func (a *agent) ensureBackoff(match GoalMatch) *backoff {
	b := a.backoff(match)
	if b == nil {
		b = &backoff{agent: a, match: match}
		a.backoffs = append(a.backoffs, b)
	}
	return b
}

// remove ends those of an agent's backoffs that fit.
func (bo *backoffs) remove(a *agent, fits func(*backoff) bool) {
	a.backoffs = slices.DeleteFunc(a.backoffs, func(b *backoff) bool {
		ends := fits(b)
		if ends {
			bo.stopWaiting(b)
		}
		return ends
	})
}

func (bo *backoffs) clear(a *agent, match GoalMatch) {
	bo.remove(a, func(b *backoff) bool { return b.match == match })
}

// stopWaiting takes a backoff out of its case's queue, and off the waiting lists of slots.
func (bo *backoffs) stopWaiting(b *backoff) {
	bo.leave(b)
	bo.crowd.slots.waitFor(b, nil)
}

// afterPlan takes in that a search has found one.
func (bo *backoffs) afterPlan(a *agent, match GoalMatch) {
	if b := a.backoff(match); b != nil {
		bo.letNextTry(b)
		bo.stopWaiting(b)
		b.RetryState = RetryState{Pause: b.Pause}
	}
}

// markChanged has an agent try its goals again. For those that it queues for, the first in the queue does that.
func (a *agent) markChanged() {
	for _, b := range a.backoffs {
		b.Changed = b.Changed || !b.follows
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
	s, key := c.state, bo.sharedCase(a, match)
	if p.IsLocal {
		key = a.ownCase(key)
	}
	// In a crowd something changes all the time, so each who retries has to do that less often.
	perAgent := pausePerAgent * time.Duration(c.count/max(len(bo.queues[key]), 1))
	b := bo.pause(a, match, min(max(maxPause, pausePerNode*time.Duration(p.Nodes), perAgent), maxRetry/2))
	if c.count > smallCrowd {
		b.Pause = max(b.Pause, s.Model.Ticks(min(perAgent, maxRetry/2)/8))
		b.Until = s.Now + b.Pause
	}
	if p.Fault != nil {
		s.Report(a.self, "planning for "+match.Goal.Name, p.Fault)
	}
	bo.setReason(b, p.Reason, p.Explanation)
	// After a dear search the next would be dear too.
	b.Until = max(b.Until, s.Now+s.Model.Ticks(min(restPerNode*time.Duration(p.Nodes), maxRetry/2)))
	b.Latest = b.Until + min(max(s.Now-b.Since, s.Model.Ticks(firstRetry)), s.Model.Ticks(maxRetry))
	b.classes, b.Changed, b.Tried = p.Classes, false, s.Now+1
	b.WaitsTurn = p.IsLocal && len(p.Causes) > 0 && p.Causes[0].Kind == cause.Occupied
	if p.IsLocal {
		b.classes = nil // Its turn will wake it.
	}
	if b.Case != key {
		bo.leave(b)
	}
	b.Case = key
	bo.join(b)
	// A plan may need several slots at once, so for a time it keeps its turn at those that have come free.
	for i := 0; len(p.Occupied) > 0 && s.Now-b.Since < s.Model.Ticks(maxWait) && i < len(b.slots); i++ {
		if s.Exists(b.slots[i]) {
			p.Occupied = lists.AppendNew(p.Occupied, b.slots[i])
		}
	}
	c.slots.waitFor(b, p.Occupied)
	bo.afterVainTry(b, 2*restPerNode*time.Duration(p.Nodes))
	bo.giveUpIfNotDue(b)
}

// giveUpIfNotDue ends a goal that has no plan, if its `when` no longer holds.
func (bo *backoffs) giveUpIfNotDue(b *backoff) {
	if goals, a := &bo.crowd.goals, b.agent; !a.isOrder(b.match) && !goals.holds(a.self, b.match, b.match.Goal.When) {
		goals.record(a, b.match, failed)
		goals.close(a, b.match)
	}
}

// setReason notes why a match has no plan, and tells the game if that is news.
func (bo *backoffs) setReason(b *backoff, why planner.Reason, x cause.Explanation) {
	s := bo.crowd.state
	if b.Why == "" {
		b.Since = s.Now
	}
	if b.Why != why {
		told := ground.Word(x, s, b.match.Env(b.agent.self).Roles)
		s.Emit(state.Event{
			Kind: state.GoalBlocked, Actor: s.ID(b.agent.self), Goal: b.match.Goal.Name, For: bo.crowd.goals.names(b.match),
			Message: cmp.Or(told.Sentence(), string(why)), Detail: &state.Detail{Reason: string(why), Causes: told.Causes},
		})
	}
	b.Why, b.Explanation = why, x
}

// explain says why a backoff's match has no plan. The first in a queue knows best, since only it tries again.
func (bo *backoffs) explain(b *backoff) cause.Explanation {
	x := b.Explanation
	if b.follows && bo.queues[b.Case][0].Why == b.Why {
		x = bo.queues[b.Case][0].Explanation
	}
	return ground.Word(x, bo.crowd.state, b.match.Env(b.agent.self).Roles)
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
	for _, b := range a.backoffs {
		// One that isn't being attended to could miss its change, and would hold others up.
		b.aside = false
		if slices.Contains(backoffs, b) {
			continue
		}
		switch b.Changed, b.LinedUp = true, false; {
		case a.search != nil && a.search.match == b.match:
		case b.queued && len(bo.queues[b.Case]) == 1:
			b.aside = true // What it has found out is of use to the next that comes.
			bo.crowd.slots.waitFor(b, nil)
		default:
			bo.stopWaiting(b)
		}
	}
	backoffs = slices.DeleteFunc(backoffs, func(b *backoff) bool { return b.Changed })
	if len(backoffs) == 0 {
		bo.crowd.attention.forget(a, retry)
		return
	}
	t := bo.crowd.attention.watch(a, retry)
	t.follow(a.self, everything)
	for _, b := range backoffs {
		for i := 0; !b.follows && i < len(b.classes); i++ {
			t.watchClass(b.classes[i])
		}
		for _, h := range b.match.Bound {
			t.follow(h, everything)
		}
	}
	t.done()
}
