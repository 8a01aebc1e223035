package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// Shun is a target that an agent keeps off for a time.
type Shun struct {
	Target sim.Handle
	Until  model.Ticks
}

// Block has an agent keep off a target, or a door, for a time. No time ends that.
func (c *Crowd) Block(actor, target sim.Handle, span model.Ticks) {
	if !c.state.Exists(actor) {
		return
	}
	c.muster()
	a := c.enlist(actor)
	c.shun(a, target, span)
	if p := a.pursuit; p != nil && p.job != nil && !p.job.Done && span > 0 && c.state.LeadsTo(p.job, target) {
		c.drop(a)
	}
	c.callOff(a)
	c.wake(a, plan)
	c.wake(a, retry)
}

func (c *Crowd) shun(a *agent, target sim.Handle, span model.Ticks) {
	a.shunned = slices.DeleteFunc(a.shunned, func(s Shun) bool { return s.Target == target })
	if span > 0 && c.state.Exists(target) {
		a.shunned = append(a.shunned, Shun{target, c.state.Now + span})
	}
}

// expire lets the agent use again what it has kept off for long enough.
func (c *Crowd) expire(t *tracer) {
	a := t.a
	a.shunned = slices.DeleteFunc(a.shunned, func(s Shun) bool {
		if !c.state.Exists(s.Target) {
			return true
		}
		if s.Until > c.state.Now {
			t.at(s.Until)
			return false
		}
		a.stir()
		return true
	})
}

func (a *agent) isShunning(h sim.Handle, now model.Ticks) bool {
	return slices.ContainsFunc(a.shunned, func(s Shun) bool { return s.Target == h && s.Until > now })
}

func (c *Crowd) avoids(actor, door sim.Handle) bool {
	a := c.find(actor)
	return a != nil && a.isShunning(door, c.state.Now)
}

// shuns reports whether an agent may not use a service of a target that lies in a
// holder: because the game has said so, or another has claimed it or owns it. It only reads.
func (c *Crowd) shuns(a *agent, service *model.Service, target, holder sim.Handle) bool {
	s := c.state
	if len(a.shunned) > 0 {
		if a.isShunning(target, s.Now) {
			return true
		}
		for h := holder; s.Exists(h) && h != a.self; h = s.Holder(h) {
			if a.isShunning(h, s.Now) {
				return true
			}
		}
	}
	if service == nil {
		return false
	}
	// Searches that run side by side see each other's claims only when their plans are rehearsed.
	if s.Exists(target) && (s.ClaimedByOther(a.self, target) || !s.HasSlot(a.self, target, service, true)) {
		return true
	}
	if a.class.Respects == nil || holder == a.self {
		return false
	}
	owned, mine := s.Ownership(a.self, *a.class.Respects, target)
	if owned && service.Slots > 0 && !mine {
		return true
	}
	for h := holder; !owned && s.Exists(h) && h != a.self; h = s.Holder(h) {
		owned, mine = s.Ownership(a.self, *a.class.Respects, h)
	}
	return owned && !mine && slices.ContainsFunc(service.Effects(), func(e *model.Effect) bool {
		return (e.Kind == model.Move || e.Kind == model.Destroy) && e.Who.IsRole(model.Self)
	})
}
