package agent

import (
	"math"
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

// watch is what an agent attends to for one reason to wake. The crowd's lists name
// it by its stamp, so a new stamp ends all that was entered under the old one.
type watch struct {
	stamp  uint32
	alarm  model.Ticks // 0 for none.
	region region
}

// region is the things of some classes around a point. With no classes it is
// empty, and with no radius it is everywhere.
type region struct {
	classes []*model.Class
	centre  model.Point
	radius  model.Value
}

type watchID struct {
	agent uint32 // The index of its handle.
	stamp uint32
	which wakeReason
}

// follower attends to one instance: to an attribute's leaving a range, or else
// to what the two constants below say.
type follower struct {
	watchID
	attribute int32
	who       state.Handle
	lo, hi    model.Value
}

const (
	touches    = -1 // Whatever [state.Observer.Touched] tells.
	everything = -2 // That, and discrete changes to any attribute.
)

// listener attends to a region. Its mask has a bit for each class, shared with others.
type listener struct {
	watchID
	mask uint64
}

const (
	// wheelSize bounds how far ahead an alarm is set. One that is meant for later
	// rings early, and is set again.
	wheelSize = 1024
	// maxBlocks is how wide a region may be, in blocks, before it is kept as everywhere.
	maxBlocks = 12
)

// attention wakes agents when what they watch changes, and lets them sleep until then.
type attention struct {
	crowd        *Crowd
	awake, spare []*agent
	stamps       uint32
	followers    [][]follower // By the index of the instance's handle.
	listeners    map[space.Block]*[]listener
	everywhere   []listener
	wheel        [][]watchID
}

func (an *attention) wake(a *agent, which wakeReason) {
	if a.woken == 0 {
		an.awake = append(an.awake, a)
	}
	a.woken |= 1 << which
}

// owner gives the agent whose watch it is, or nil if that has run out.
func (an *attention) owner(t watchID) *agent {
	if a := an.crowd.agents[t.agent]; a != nil && a.watches[t.which].stamp == t.stamp {
		return a
	}
	return nil
}

// forget ends all that an agent attends to for a reason to wake.
func (an *attention) forget(a *agent, which wakeReason) { a.watches[which] = watch{} }

// watch is forget, ahead of attending to other things.
func (an *attention) watch(a *agent, which wakeReason) *tracer {
	an.stamps = an.stamps%math.MaxUint32 + 1
	a.watches[which] = watch{stamp: an.stamps}
	return &tracer{c: an.crowd, s: an.crowd.state, a: a, watchID: watchID{uint32(a.self.Index()), an.stamps, which}}
}

// add appends to a list, which it first rids of what has run out if it is full.
func add[T interface{ held(*Crowd) bool }](c *Crowd, list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, func(old T) bool { return !old.held(c) })
		c.state.Memory.Add(32 * (len(list) + 1))
		list = slices.Grow(list, len(list)/2+1)
	}
	return append(list, item)
}

func (t watchID) held(c *Crowd) bool { return c.attention.owner(t) != nil }

func (an *attention) follow(f follower) {
	i := f.who.Index()
	an.followers = grown(an.followers, i)
	list := an.followers[i]
	for j := len(list) - 1; j >= 0 && list[j].stamp == f.stamp; j-- {
		if old := &list[j]; old.attribute == f.attribute {
			old.lo, old.hi = max(old.lo, f.lo), min(old.hi, f.hi)
			return
		}
	}
	an.followers[i] = add(an.crowd, list, f)
}

func (an *attention) setAlarm(t watchID, at model.Ticks) {
	if an.wheel == nil {
		an.wheel = make([][]watchID, wheelSize)
	}
	an.wheel[at%wheelSize] = append(an.wheel[at%wheelSize], t)
}

func (an *attention) ringAlarms() {
	if an.wheel == nil {
		return
	}
	slot := &an.wheel[an.crowd.state.Now%wheelSize]
	for _, t := range *slot {
		if a := an.owner(t); a != nil {
			a.watches[t.which].alarm = 0
			an.wake(a, t.which)
		}
	}
	*slot = (*slot)[:0]
}

func classBit(class *model.Class) uint64 { return 1 << (class.ID % 64) }

// blockOf ignores height.
func (an *attention) blockOf(p model.Point) space.Block {
	up := an.crowd.state.Model.Up
	return space.BlockOf(model.Point{p[(up+1)%3], p[(up+2)%3]})
}

func (an *attention) listen(t watchID, r region) {
	l := listener{watchID: t}
	for _, class := range r.classes {
		for _, kind := range class.Family {
			l.mask |= classBit(kind)
		}
	}
	if t.which == sight {
		l.mask = math.MaxUint64
	}
	p, d := r.centre, r.radius
	lo, hi := an.blockOf(model.Point{p[0] - d, p[1] - d, p[2] - d}), an.blockOf(model.Point{p[0] + d, p[1] + d, p[2] + d})
	if d == 0 || hi[0]-lo[0] >= maxBlocks {
		an.everywhere = add(an.crowd, an.everywhere, l)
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
	c := an.crowd
	an.wakeFollowers(h)
	s := c.state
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
	if how == state.Filled {
		for _, stock := range s.Stock(h) {
			an.broadcast(h, stock.Class, true)
		}
	}
}

// wakeFollowers wakes those who follow an instance as a whole.
func (an *attention) wakeFollowers(h state.Handle) {
	if i := h.Index(); i < len(an.followers) {
		for _, f := range an.followers[i] {
			if f.who == h && f.attribute < 0 {
				an.wakeOwner(f.watchID)
			}
		}
	}
}

func (an *attention) wakeOwner(t watchID) {
	if a := an.owner(t); a != nil {
		an.wake(a, t.which)
	}
}

// broadcast tells of a change to something of a class, where h is. Those who weigh
// goals already follow what is near them, and hear only of what has come.
func (an *attention) broadcast(h state.Handle, class *model.Class, come bool) {
	at, bit := an.crowd.state.Position(h), classBit(class)
	tell := func(list []listener) {
		for _, l := range list {
			if l.mask&bit == 0 || l.which == goals && !come {
				continue
			}
			if a := an.owner(l.watchID); a != nil && a.woken&(1<<l.which) == 0 {
				r := &a.watches[l.which].region
				if (l.which == sight || slices.ContainsFunc(r.classes, class.Is)) && (r.radius == 0 || r.centre.Distance(at) <= r.radius) {
					an.wake(a, l.which)
				}
			}
		}
	}
	if tell(an.everywhere); an.listeners[an.blockOf(at)] != nil {
		tell(*an.listeners[an.blockOf(at)])
	}
}
