package agent

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// After the game has failed a step, the agent keeps off its target for firstBackoff.
// The time doubles with each failure in a row, so that near targets which can't be
// reached don't keep the agent from a far one for ever.
const (
	firstBackoff = 10 * time.Second
	maxBackoff   = time.Hour
	maxDoublings = 9
)

// Shun is a target that an agent keeps off for a time.
type Shun struct {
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
	c.muster()
	a := c.enlist(actor)
	c.shun(a, target, span, 0)
	if p := a.pursuit; p != nil && p.job != nil && !p.job.Done && span > 0 && c.state.Jobs.LeadsTo(p.job, target) {
		c.drop(a)
	}
	c.callOff(a)
	c.wake(a, plan)
	c.wake(a, retry)
}

// updateBackoff takes in how a job has ended. A time that the game has named stays as it is.
func (c *Crowd) updateBackoff(a *agent, job *sim.Job) {
	s, target, failures := c.state, c.state.Jobs.Destination(job), 0
	if i := slices.IndexFunc(a.shunned, func(s Shun) bool { return s.Target == target }); i >= 0 {
		failures = a.shunned[i].Failures
	}
	switch {
	case a.isShunning(target, s.Now):
	case job.WasRefused():
		c.shun(a, target, s.Model.Ticks(min(firstBackoff<<failures, maxBackoff)), min(failures+1, maxDoublings))
	case job.Err == nil && job.Service != sim.Walk && failures > 0:
		c.shun(a, target, 0, 0)
	}
}

func (c *Crowd) shun(a *agent, target state.Handle, span model.Ticks, failures int) {
	a.shunned = slices.DeleteFunc(a.shunned, func(s Shun) bool { return s.Target == target })
	if span > 0 && c.state.Exists(target) {
		a.shunned = append(a.shunned, Shun{target, c.state.Now + span, failures})
	}
}

// expire lets the agent use again what it has kept off for long enough.
func (c *Crowd) expire(t *tracer) {
	a := t.a
	for i, s := range a.shunned {
		switch {
		case s.Until == 0 || !c.state.Exists(s.Target):
		case s.Until > c.state.Now:
			t.at(s.Until)
		default:
			a.shunned[i].Until = 0
			a.stir()
		}
	}
	a.shunned = slices.DeleteFunc(a.shunned, func(s Shun) bool { return !c.state.Exists(s.Target) || s.Until == 0 && s.Failures == 0 })
}

func (a *agent) isShunning(h state.Handle, now model.Ticks) bool {
	return slices.ContainsFunc(a.shunned, func(s Shun) bool { return s.Target == h && s.Until > now })
}

func (c *Crowd) avoids(actor, door state.Handle) bool {
	a := c.find(actor)
	return a != nil && a.isShunning(door, c.state.Now)
}

// bar is something that keeps an agent from a step.
type bar struct {
	thing state.Handle
	why   string
}

// bars collects the first few that a search has met, to say why it found no plan.
type bars struct{ met []bar }

const mostBars = 3

func (b *bars) note(met bar) {
	if b != nil && len(b.met) < mostBars && !slices.Contains(b.met, met) {
		b.met = append(b.met, met)
	}
}

func (b *bars) describe(s *sim.Sim) (lines []string) {
	for _, met := range b.met {
		if s.Exists(met.thing) {
			lines = append(lines, "the use of "+s.ID(met.thing)+", which "+met.why)
		}
	}
	return lines
}

// barred reports what keeps an agent from using a service of a target that lies in a
// holder, if anything does. With no service, the target is a door to pass. It only reads.
func (c *Crowd) barred(a *agent, service *model.Service, target, holder state.Handle) (bar, bool) {
	s := c.state
	if len(a.shunned) > 0 {
		const why = "the game has blocked"
		if a.isShunning(target, s.Now) {
			return bar{target, why}, true
		}
		for h := holder; s.Exists(h) && h != a.self; h = s.Holder(h) {
			if a.isShunning(h, s.Now) {
				return bar{h, why}, true
			}
		}
	}
	if service == nil {
		return bar{}, false
	}
	if h := c.othersProperty(a, service, target, holder); h != 0 {
		return bar{h, "another owns"}, true
	}
	// Searches that run side by side see each other's claims only when their plans are rehearsed.
	return bar{target, "another has claimed"}, s.Exists(target) && (s.Claims.ClaimedByOther(a.self, target) || !s.Claims.HasSlot(a.self, target, service, true))
}

// othersProperty gives the target or the holder of it that is another's, if a
// service would take the target, use it up or fill a slot of it.
func (c *Crowd) othersProperty(a *agent, service *model.Service, target, holder state.Handle) state.Handle {
	s, property := c.state, target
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
	takes := func(e *model.Effect) bool {
		return (e.Kind == model.Move || e.Kind == model.Destroy) && e.Who.IsRole(model.Self)
	}
	if owned && !mine && slices.ContainsFunc(service.Effects(), takes) {
		return property
	}
	return 0
}
