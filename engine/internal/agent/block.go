package agent

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// After the game has failed a step, the agent keeps off its target for firstBackoff.
// The time doubles with each failure in a row, so that near targets which can't be
// reached don't keep the agent from a far one for ever.
const (
	firstBackoff = 10 * time.Second
	maxBackoff   = time.Hour
	maxDoublings = 9
)

// blocker keeps agents off targets: those that have failed, and those that are another's.
type blocker struct{ crowd *Crowd }

// BlockedTarget is a target that an agent keeps off for a time.
type BlockedTarget struct {
	Target state.Handle
	// Until is 0 once the time has passed, and the entry is kept only for its Failures.
	Until model.Ticks
	// Failures counts the steps on the target that have failed in a row, up to maxDoublings.
	Failures int
}

// Block has an agent keep off a target, or a door, for a time. No time ends that.
func (c *Crowd) Block(actor, target state.Handle, span model.Ticks) {
	if !c.state.Exists(actor) {
		return
	}
	c.admitArrivals()
	a := c.ensureAgent(actor)
	c.blocks.block(a, target, span, 0)
	if p := a.pursuit; p != nil && p.job != nil && !p.job.Done && span > 0 && c.state.Jobs.LeadsTo(p.job, target) {
		c.plans.drop(a)
	}
	c.searches.cancel(a)
	c.attention.wake(a, plan)
	c.attention.wake(a, retry)
}

// afterJob takes in how a job has ended. A time that the game has named stays as it is.
func (bl *blocker) afterJob(a *agent, job *sim.Job) {
	s, target, failures := bl.crowd.state, bl.crowd.state.Jobs.Destination(job), 0
	if i := slices.IndexFunc(a.blocked, func(s BlockedTarget) bool { return s.Target == target }); i >= 0 {
		failures = a.blocked[i].Failures
	}
	switch {
	case a.isBlocked(target, s.Now):
	case job.WasRefused():
		bl.block(a, target, s.Model.Ticks(min(firstBackoff<<failures, maxBackoff)), min(failures+1, maxDoublings))
	case job.Err == nil && job.Service != sim.Walk && failures > 0:
		bl.block(a, target, 0, 0)
	}
}

func (bl *blocker) block(a *agent, target state.Handle, span model.Ticks, failures int) {
	a.blocked = slices.DeleteFunc(a.blocked, func(s BlockedTarget) bool { return s.Target == target })
	if span > 0 && bl.crowd.state.Exists(target) {
		a.blocked = append(a.blocked, BlockedTarget{target, bl.crowd.state.Now + span, failures})
	}
}

// expire lets the agent use again what it has kept off for long enough.
func (bl *blocker) expire(t *tracer) {
	c := bl.crowd
	a := t.a
	for i, s := range a.blocked {
		switch {
		case s.Until == 0 || !c.state.Exists(s.Target):
		case s.Until > c.state.Now:
			t.at(s.Until)
		default:
			a.blocked[i].Until = 0
			a.markChanged()
		}
	}
	a.blocked = slices.DeleteFunc(a.blocked, func(s BlockedTarget) bool { return !c.state.Exists(s.Target) || s.Until == 0 && s.Failures == 0 })
}

func (a *agent) isBlocked(h state.Handle, now model.Ticks) bool {
	return slices.ContainsFunc(a.blocked, func(s BlockedTarget) bool { return s.Target == h && s.Until > now })
}

func (bl *blocker) avoids(actor, door state.Handle) bool {
	a := bl.crowd.find(actor)
	return a != nil && a.isBlocked(door, bl.crowd.state.Now)
}

// promises collects the first few things whose slots a search has found kept for others.
type promises struct{ things []state.Handle }

const maxPromises = 3

func (p *promises) note(c *Crowd, a *agent, bar ground.Hindrance) {
	if p != nil && bar.Kind == cause.Occupied && len(p.things) < maxPromises && c.slots.isPromised(a, bar.Thing) {
		p.things = lists.AppendNew(p.things, bar.Thing)
	}
}

// obstacleTo reports what keeps an agent from using a service of a target that lies in a
// holder, if anything does. With no service, the target is a door to pass. It only reads.
func (bl *blocker) obstacleTo(s *sim.Evaluator, a *agent, service *model.Service, target, holder state.Handle) (ground.Hindrance, bool) {
	if len(a.blocked) > 0 {
		if a.isBlocked(target, s.Now) {
			return ground.Hindrance{Kind: cause.Blocked, Thing: target}, true
		}
		for h := holder; s.Exists(h) && h != a.self; h = s.Holder(h) {
			if a.isBlocked(h, s.Now) {
				return ground.Hindrance{Kind: cause.Blocked, Thing: h}, true
			}
		}
	}
	if service == nil {
		return ground.Hindrance{}, false
	}
	if h := avoided(s, a, service, target, holder); h != 0 {
		return ground.Hindrance{Kind: cause.Avoided, Thing: h}, true
	}
	if h := othersProperty(s, a, service, target, holder); h != 0 {
		return ground.Hindrance{Kind: cause.Owned, Thing: h, By: s.OwnerOf(h, *a.class.Respects)}, true
	}
	if service.Slots > 0 && bl.crowd.slots.isPromised(a, target) {
		return ground.Hindrance{Kind: cause.Occupied, Thing: target, By: bl.crowd.slots.waiting[target][0].agent.self}, true
	}
	// Searches that run side by side see each other's claims only when their plans are rehearsed.
	return ground.Hindrance{Kind: cause.Claimed, Thing: target}, s.Exists(target) && (bl.crowd.state.Claims.ClaimedByOther(a.self, target) || !bl.crowd.state.Claims.HasSlot(a.self, target, service, true))
}

// othersProperty gives the target or the holder of it that is another's, if a
// service would take the target, use it up or fill a slot of it.
func othersProperty(s *sim.Evaluator, a *agent, service *model.Service, target, holder state.Handle) state.Handle {
	property := target
	if a.class.Respects == nil || holder == a.self {
		return 0
	}
	owned, mine := s.Ownership(a.self, *a.class.Respects, target)
	if owned && service.Slots > 0 && !mine {
		return target
	}
	for h := holder; !owned && s.Exists(h) && h != a.self; h = s.Holder(h) {
		owned, mine = s.Ownership(a.self, *a.class.Respects, h)
		property = h
	}
	if owned && !mine && service.TakesTarget() {
		return property
	}
	return 0
}
