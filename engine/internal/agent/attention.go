package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// wakeReason is a reason for an agent to be woken.
type wakeReason uint8

const (
	goals wakeReason = iota // Which goal it should pursue may have changed.
	want                    // Its goal may be met, or its wait over.
	plan                    // Its step has ended, or its plan may no longer work.
	retry                   // A goal that had no plan may have one.
	sight                   // There may be something new to see.
	wakeReasons
)

// A watch is what will wake an agent for one reason, or else a posting. The crowd's lists name
// it with its stamp, so a new stamp ends all that was entered under the old one.
type watch struct {
	agent   *agent
	posting *posting
	which   wakeReason

	stamp         uint32
	alarm         model.Ticks // 0 for none.
	regions       []region
	subscriptions []subscription
}

// region is the things of a class, or of any if that is nil, around a point. With no radius it is everywhere.
type region struct {
	class  *model.Class
	centre model.Point
	radius model.Value
}

type watchID struct {
	*watch
	version uint32
}

func (id watchID) isLive() bool { return id.stamp == id.version }

// follower watches one instance: for an attribute's leaving a range, or else
// for what the constants below say.
type follower struct {
	watchID
	attribute int32
	who       state.Handle
	lo, hi    model.Value
}

const (
	touches    = -1 // Whatever [state.Observer.Touched] tells.
	everything = -2 // That, and discrete changes to any attribute.
	learns     = -3 // Its valued relations and its memories.
)

// listener watches a region.
type listener struct {
	watchID
	region
	arrivalsOnly bool // Its owner already follows what is there.
}

const (
	// wheelSize bounds how far ahead an alarm is set. One that is meant for later
	// rings early, and is set again.
	wheelSize = 1024
	// maxBlocks is how wide a region may be, in blocks, before it is kept with those that are everywhere.
	maxBlocks = 12
	// maxPlansFollowing is how many plans are checked at once when one thing changes. Others that use it poll.
	maxPlansFollowing = 16
)

// attention wakes agents and postings when what they watch changes, and lets them sleep until then.
type attention struct {
	crowd     *Crowd
	awake     []*agent
	followers [][]follower // By the index of the instance's handle.
	listeners map[space.Block]*[]listener
	// everywhere has the listeners of wide regions by their class's ID plus one, and those of any class first.
	everywhere [][]listener
	wheel      [][]watchID
}

func (an *attention) wake(a *agent, which wakeReason) {
	if a.woken == 0 {
		a.wokenAt, an.awake = an.crowd.state.Now, append(an.awake, a)
	}
	a.woken |= 1 << which
}

func (an *attention) wakeOwner(id watchID) {
	switch {
	case !id.isLive():
	case id.posting != nil:
		an.crowd.boards.wake(id.posting)
	default:
		an.wake(id.agent, id.which)
	}
}

// end has nothing wake a watch's owner any more.
func (w *watch) end() {
	w.stamp, w.alarm, w.regions, w.subscriptions = w.stamp+1, 0, w.regions[:0], w.subscriptions[:0]
}

// forget ends what an agent watches for one reason.
func (an *attention) forget(a *agent, which wakeReason) { a.watches[which].end() }

// watch is forget, ahead of watching other things.
func (an *attention) watch(a *agent, which wakeReason) *tracer { return an.renew(&a.watches[which]) }

func (an *attention) renew(w *watch) *tracer {
	w.end()
	return &tracer{c: an.crowd, s: an.crowd.state, a: w.agent, watchID: watchID{w, w.stamp}}
}

// add appends to a list, which it first rids of what has run out if it is full.
func add[T interface{ isLive() bool }](c *Crowd, list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, func(old T) bool { return !old.isLive() })
		c.state.Memory.Add(32 * (len(list) + 1))
		list = slices.Grow(list, len(list)/2+1)
	}
	return append(list, item)
}

func (an *attention) follow(f follower) {
	i := f.who.Index()
	an.followers = grown(an.followers, i)
	list := an.followers[i]
	for j := len(list) - 1; j >= 0 && list[j].watchID == f.watchID; j-- {
		if old := &list[j]; old.attribute == f.attribute {
			old.lo, old.hi = max(old.lo, f.lo), min(old.hi, f.hi)
			return
		}
	}
	an.followers[i] = add(an.crowd, list, f)
}

// isThronged reports whether maxPlansFollowing others' plans follow an instance already.
func (an *attention) isThronged(h state.Handle, own watchID) bool {
	n := 0
	if i := h.Index(); i < len(an.followers) && len(an.followers[i]) >= maxPlansFollowing {
		for _, f := range slices.Backward(an.followers[i]) {
			if f.attribute == everything && f.who == h && f.watchID != own && f.isLive() && f.which == plan {
				if n++; n == maxPlansFollowing {
					return true
				}
			}
		}
	}
	return false
}

func (an *attention) setAlarm(id watchID, at model.Ticks) {
	if an.wheel == nil {
		an.wheel = make([][]watchID, wheelSize)
	}
	an.wheel[at%wheelSize] = add(an.crowd, an.wheel[at%wheelSize], id)
}

func (an *attention) ringAlarms() {
	if an.wheel == nil {
		return
	}
	slot := &an.wheel[an.crowd.state.Now%wheelSize]
	for _, id := range *slot {
		if id.isLive() {
			id.alarm = 0
			an.wakeOwner(id)
		}
	}
	*slot = nil
}

// blockOf ignores height.
func (an *attention) blockOf(p model.Point) space.Block {
	up := an.crowd.state.Model.Up
	return space.BlockOf(model.Point{p[(up+1)%3], p[(up+2)%3]})
}

func (an *attention) listen(id watchID, r region) {
	l, p, d := listener{id, r, id.which == goals}, r.centre, r.radius
	lo, hi := an.blockOf(model.Point{p[0] - d, p[1] - d, p[2] - d}), an.blockOf(model.Point{p[0] + d, p[1] + d, p[2] + d})
	if d == 0 || hi[0]-lo[0] >= maxBlocks {
		i := 0
		if r.class != nil {
			i = r.class.ID + 1
		}
		an.everywhere = grown(an.everywhere, i)
		an.everywhere[i] = add(an.crowd, an.everywhere[i], l)
		return
	}
	if an.listeners == nil {
		an.listeners = map[space.Block]*[]listener{}
	}
	for b := lo; b[0] <= hi[0]; b[0]++ {
		for b[1] = lo[1]; b[1] <= hi[1]; b[1]++ {
			list := an.listeners[b]
			if list == nil {
				list = new([]listener)
				an.listeners[b] = list
			}
			*list = add(an.crowd, *list, l)
		}
	}
}

// Altered implements [state.Observer].
func (an *attention) Altered(h state.Handle, attribute *model.Attribute, discrete bool) {
	c := an.crowd
	if !c.state.Exists(h) {
		return
	}
	if i := h.Index(); i < len(an.followers) && len(an.followers[i]) > 0 {
		v, _ := c.state.Get(h, attribute)
		for _, f := range an.followers[i] {
			if f.who == h && (int(f.attribute) == attribute.ID && (v < f.lo || v > f.hi) || f.attribute == everything && discrete) {
				an.wakeOwner(f.watchID)
			}
		}
	}
	if discrete {
		an.broadcast(h, c.state.Class(h), false)
	}
}

// Touched implements [state.Observer].
func (an *attention) Touched(h state.Handle, how state.Touch) {
	c, s := an.crowd, an.crowd.state
	if how == state.Learned {
		an.learned(h)
		return
	}
	// What a space holds is watched by regions. Its followers are many, and only care what it is.
	if i := h.Index(); i < len(an.followers) && (how != state.Filled || !s.Exists(h) || !s.IsSpace(h)) {
		for _, f := range an.followers[i] {
			if f.who == h && (f.attribute == touches || f.attribute == everything) {
				an.wakeOwner(f.watchID)
			}
		}
	}
	if how == state.Shifted {
		c.boards.update(h)
	}
	c.slots.changed(h)
	if !s.Exists(h) {
		if a := c.find(h); a != nil {
			c.remove(a)
		}
		return
	}
	if a := c.find(h); a != nil && a.class != s.Class(h) {
		an.wake(a, goals)
	}
	if how != state.Busied && !s.IsSpace(h) {
		an.broadcast(h, s.Class(h), how == state.Shifted)
	}
	if how == state.Filled || how == state.Engaged {
		for _, stock := range s.Stock(h) {
			an.broadcast(h, stock.Class, how == state.Filled)
		}
	}
}

// broadcast tells of a change to something of a class, where h is.
func (an *attention) broadcast(h state.Handle, class *model.Class, arrived bool) {
	at := an.crowd.state.Position(h)
	hears := func(l *listener) bool {
		d := l.radius
		return (arrived || !l.arrivalsOnly) &&
			(d == 0 || at.IsWithin(d, l.centre)) && (l.class == nil || class.Is(l.class))
	}
	if list := an.listeners[an.blockOf(at)]; list != nil {
		for i := range *list {
			if l := &(*list)[i]; hears(l) {
				an.wakeOwner(l.watchID)
			}
		}
	}
	// One that has been woken will watch afresh, so these long lists let go of it.
	tell := func(i int) {
		if i < len(an.everywhere) && len(an.everywhere[i]) > 0 {
			an.everywhere[i] = slices.DeleteFunc(an.everywhere[i], func(l listener) bool {
				heard := hears(&l)
				if heard {
					an.wakeOwner(l.watchID)
				}
				return heard || !l.isLive()
			})
		}
	}
	tell(0)
	for _, ancestor := range class.Lineage {
		tell(ancestor.ID + 1)
	}
}
