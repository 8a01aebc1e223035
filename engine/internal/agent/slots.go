package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// slotLists has, for each thing whose slots were all taken when some agents wanted one, who those are.
// The one that has waited longest gets the next that comes free.
type slotLists struct {
	crowd   *Crowd
	waiting map[state.Handle][]*backoff
}

// waitFor puts a backoff on the lists of some things, and takes it off any others.
func (sl *slotLists) waitFor(b *backoff, things []state.Handle) {
	before := b.slots
	b.slots = things
	for _, h := range things {
		if list := sl.waiting[h]; !slices.Contains(list, b) {
			i, _ := slices.BinarySearchFunc(list, b, longestWaiting)
			sl.waiting[h] = slices.Insert(list, i, b)
		}
	}
	for _, h := range before {
		if slices.Contains(things, h) {
			continue
		}
		wasFirst := sl.waiting[h][0] == b
		if list := sl.waiting[h]; len(list) > maxLine && list[maxLine].WaitsTurn && sl.isInLine(b, h) {
			sl.crowd.attention.wake(list[maxLine].agent, goals) // It moves up.
		}
		if sl.waiting[h] = lists.Without(sl.waiting[h], b); len(sl.waiting[h]) == 0 {
			delete(sl.waiting, h)
		} else if wasFirst {
			sl.changed(h)
		}
	}
}

// maxLine is how many of those who wait for a brief service stand by it. The rest get on with other things.
const maxLine = 12

func (sl *slotLists) isInLine(b *backoff, h state.Handle) bool {
	list := sl.waiting[h]
	return slices.Contains(list[:min(len(list), maxLine)], b)
}

// lineUp has an agent whose turn at a brief service comes soon go and wait there, so that no slot
// stands empty while it walks. It reports whether the agent does.
func (sl *slotLists) lineUp(t *tracer, b *backoff) bool {
	s, a := sl.crowd.state, b.agent
	until := b.Since + s.Model.Ticks(maxWait)
	if !b.WaitsTurn || s.Now >= until {
		return false
	}
	i := slices.IndexFunc(b.slots, func(h state.Handle) bool { return s.Exists(h) && sl.isInLine(b, h) })
	if i < 0 {
		return false
	}
	if t.at(until); !b.LinedUp && !s.Within(b.slots[i], a.self) && s.Neighbour(b.slots[i], s.Position(a.self)).Distance > lineReach {
		w := sl.crowd.senses.waypoint(a, b.slots[i])
		if s.Routes.CheckWalk(sim.Act{Actor: a.self, Service: sim.Walk, Side: w.space}, w.at) == nil {
			a.roaming = s.Jobs.WalkTo(a.self, w.space, w.at, w.id)
		}
	}
	b.LinedUp = true
	return true
}

// lineReach is how near to a thing is near enough to wait for it.
const lineReach = 2 * model.One

// changed has the first on a thing's list search at once, if it has a free slot.
func (sl *slotLists) changed(h state.Handle) {
	if len(sl.waiting) == 0 {
		return
	}
	s, list := sl.crowd.state, sl.waiting[h]
	if len(list) > 0 && s.Exists(h) && s.Claims.HasFreeSlot(h) && list[0].due() > s.Now {
		sl.crowd.backoffs.letTry(list[0], s.Now)
	}
}

// isPromised reports whether a thing's next slot is for another agent, who has waited for it.
func (sl *slotLists) isPromised(a *agent, h state.Handle) bool {
	if len(sl.waiting) == 0 {
		return false
	}
	list := sl.waiting[h]
	return len(list) > 0 && list[0].agent != a && !sl.crowd.state.Claims.HoldsSlot(a.self, h)
}
