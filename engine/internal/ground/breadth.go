package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// A pruned search admits only so many things of each class, its breadth. This file decides which things count toward that.

const (
	// maxPassed is how many things of a class a pruned search passes over as useless, before they count toward its breadth.
	maxPassed = 64
	// maxDetour is how much farther an agent walks to a free thing, rather than wait a moment for a busy one.
	maxDetour = 10 * model.One
)

// tally is what has become of the things that a census has admitted.
type tally struct {
	admitted int // How many count.
	// unproven has those admitted since the last round of grounding, and fruitful the things and places that have yielded an action.
	unproven, fruitful []party
	closed             int         // How many were taken, or forbidden.
	shutOff            int         // How many lay behind doors that the actor can't open as it is.
	busy               bool        // Whether any was admitted that has no free slot for the moment.
	busyBound          model.Value // Of the first such.
	passed             int         // How many were admitted, and yielded none.
}

func (ct *classTable) isFull(c *census) bool {
	if c.busy && (len(c.waiting) > 0 && c.waiting[0].bound > c.busyBound+maxDetour || len(c.waiting) == 0 && c.seen > c.busyBound+maxDetour) {
		return true
	}
	return ct.g.strategy.breadth > 0 && c.admitted >= ct.g.strategy.breadth
}

// admitOne reports whether the thing counts toward the breadth: one that the actor
// can't use now doesn't.
func (ct *classTable) admitOne(c *census, f state.Found) bool {
	g := ct.g
	s, h := g.view, f.Handle
	switch {
	case !s.Exists(h) || h == g.actor || !g.knows(h):
		return false
	case g.strategy.breadth > 0 && g.doors.isShutOff(s.Space(h)):
		// The nearest few may be worth fetching a key for.
		if c.shutOff++; c.shutOff <= g.strategy.breadth {
			ct.takeIn(c, f)
		}
		return false
	}
	return ct.takeIn(c, f)
}

func (ct *classTable) takeIn(c *census, f state.Found) bool {
	g := ct.g
	s, h := g.view, f.Handle
	switch {
	case f.Stock:
		g.tokens.discover(c.plain(), in(h))
		return s.StockOf(h, c.class) > g.claimedAmount(h, c.class)
	case s.Class(h) != c.class || !g.isFree(h) || ct.isBlocked(h):
		return false
	}
	closed := len(c.offers) > 0 && !slices.ContainsFunc(c.offers, func(o offer) bool { return g.services.isOpenTo(o.service, h, s.Holder(h)) })
	// What is only busy for a moment is worth waiting for, rather than a walk to a free one far away.
	if closed && slices.ContainsFunc(c.offers, func(o offer) bool { return g.isBrieflyBusy(o.service, h) }) {
		if !c.busy {
			c.busy, c.busyBound, ct.metBusy = true, ct.boundOf(h), true
		}
		g.tokens.discover(g.tokens.of(h), g.placeOf(h))
		return true
	}
	if c.closed += int(model.Bool(closed)); closed && g.strategy.breadth > 0 && c.closed > g.strategy.breadth {
		return false // A few are enough to say why, or to be of use in some other way.
	}
	p := party{token: g.tokens.of(h), in: g.placeOf(h)}
	if g.tokens.discover(p.token, p.in); closed {
		return false
	}
	if g.strategy.breadth > 0 && c.passed < maxPassed {
		c.unproven = g.mem.parties.push(c.unproven, p)
	}
	return true
}

// noteFruit is told of each attempt that yields an action.
func (ct *classTable) noteFruit(a *attempt) {
	if a == nil || a.service == nil || ct.g.strategy.breadth == 0 {
		return
	}
	c, p := ct.of(a.owner.first.class), party{token: a.owner.first, in: a.place}
	if n := len(c.fruitful); n == 0 || c.fruitful[n-1] != p {
		c.fruitful = ct.g.mem.parties.push(c.fruitful, p)
	}
}

// replaceUseless admits further things in place of those that have yielded no action, such as broken taps.
// Most plans lie within the first horizon, so it waits until the planner looks beyond that.
func (ct *classTable) replaceUseless() {
	g := ct.g
	for i := 0; i < len(ct.opened); i++ {
		c := ct.opened[i]
		if len(c.unproven) == 0 {
			continue
		} else if g.horizon == firstHorizon {
			g.next = min(g.next, g.horizon+1)
			continue
		}
		before := c.passed
		if slices.ContainsFunc(c.offers, func(o offer) bool { return o.effect == nil && g.services.mayApply(o.service, c.class) }) {
			for _, p := range c.unproven {
				if !slices.Contains(c.fruitful, p) {
					c.admitted, c.passed = c.admitted-1, c.passed+1
				}
			}
		}
		if c.unproven = c.unproven[:0]; c.passed > before {
			ct.admit(c)
		}
	}
}
