package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/lists"
	"github.com/kbd/kbd/engine/internal/state"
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
		if sl.waiting[h] = lists.Without(sl.waiting[h], b); len(sl.waiting[h]) == 0 {
			delete(sl.waiting, h)
		} else if wasFirst {
			sl.changed(h)
		}
	}
}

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
