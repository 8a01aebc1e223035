package agent

import (
	"math"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// concern is a reason for an agent to be woken.
type concern uint8

const (
	goals concern = iota // Which goal it should pursue may have changed.
	want                 // Its goal may be met, or its wait over.
	plan                 // Its step has ended, or its plan may no longer work.
	retry                // A goal that had no plan may have one.
	sight                // There may be something new to see.
	concerns
)

// interest is what an agent attends to for one concern. The crowd's lists name
// it by its stamp, so a new stamp ends all that was entered under the old one.
type interest struct {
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

type ticket struct {
	agent uint32 // The index of its handle.
	stamp uint32
	which concern
}

// follower attends to one instance: to an attribute's leaving a range, or else
// to what the two constants below say.
type follower struct {
	ticket
	attribute int32
	who       state.Handle
	lo, hi    model.Value
}

const (
	touches    = -1 // Whatever [sim.Observer.Touched] tells.
	everything = -2 // That, and discrete changes to any attribute.
)

// listener attends to a region. Its mask has a bit for each class, shared with others.
type listener struct {
	ticket
	mask uint64
}

const (
	// wheelSize bounds how far ahead an alarm is set. One that is meant for later
	// rings early, and is set again.
	wheelSize = 1024
	// mostBlocks is how wide a region may be, in blocks, before it is kept as everywhere.
	mostBlocks = 12
)

type attention struct {
	awake, spare []*agent
	stamps       uint32
	followers    [][]follower // By the index of the instance's handle.
	listeners    map[state.Block]*[]listener
	everywhere   []listener
	wheel        [][]ticket
}

func (c *Crowd) wake(a *agent, which concern) {
	if a.woken == 0 {
		c.awake = append(c.awake, a)
	}
	a.woken |= 1 << which
}

// holder gives the agent whose ticket it is, or nil if that has run out.
func (c *Crowd) holder(t ticket) *agent {
	if a := c.agents[t.agent]; a != nil && a.concerns[t.which].stamp == t.stamp {
		return a
	}
	return nil
}

// forget ends all that an agent attends to for a concern.
func (c *Crowd) forget(a *agent, which concern) { a.concerns[which] = interest{} }

// attend is forget, ahead of attending to other things.
func (c *Crowd) attend(a *agent, which concern) *tracer {
	c.stamps = c.stamps%math.MaxUint32 + 1
	a.concerns[which] = interest{stamp: c.stamps}
	return &tracer{c: c, s: c.state, a: a, ticket: ticket{uint32(a.self.Index()), c.stamps, which}}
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

func (t ticket) held(c *Crowd) bool { return c.holder(t) != nil }

func (c *Crowd) follow(f follower) {
	i := f.who.Index()
	c.followers = grown(c.followers, i)
	list := c.followers[i]
	for j := len(list) - 1; j >= 0 && list[j].stamp == f.stamp; j-- {
		if old := &list[j]; old.attribute == f.attribute {
			old.lo, old.hi = max(old.lo, f.lo), min(old.hi, f.hi)
			return
		}
	}
	c.followers[i] = add(c, list, f)
}

func (c *Crowd) setAlarm(t ticket, at model.Ticks) {
	if c.wheel == nil {
		c.wheel = make([][]ticket, wheelSize)
	}
	c.wheel[at%wheelSize] = append(c.wheel[at%wheelSize], t)
}

func (c *Crowd) ringAlarms() {
	if c.wheel == nil {
		return
	}
	slot := &c.wheel[c.state.Now%wheelSize]
	for _, t := range *slot {
		if a := c.holder(t); a != nil {
			a.concerns[t.which].alarm = 0
			c.wake(a, t.which)
		}
	}
	*slot = (*slot)[:0]
}

func classBit(class *model.Class) uint64 { return 1 << (class.ID % 64) }

// blockOf ignores height.
func (c *Crowd) blockOf(p model.Point) state.Block {
	up := c.state.Model.Up
	return state.BlockOf(model.Point{p[(up+1)%3], p[(up+2)%3]})
}

func (c *Crowd) listen(t ticket, r region) {
	l := listener{ticket: t}
	for _, class := range r.classes {
		for _, kind := range class.Family {
			l.mask |= classBit(kind)
		}
	}
	if t.which == sight {
		l.mask = math.MaxUint64
	}
	p, d := r.centre, r.radius
	lo, hi := c.blockOf(model.Point{p[0] - d, p[1] - d, p[2] - d}), c.blockOf(model.Point{p[0] + d, p[1] + d, p[2] + d})
	if d == 0 || hi[0]-lo[0] >= mostBlocks {
		c.everywhere = add(c, c.everywhere, l)
		return
	}
	if c.listeners == nil {
		c.listeners = map[state.Block]*[]listener{}
	}
	for b := lo; b[0] <= hi[0]; b[0]++ {
		for b[1] = lo[1]; b[1] <= hi[1]; b[1]++ {
			list := c.listeners[b]
			if list == nil {
				list = new([]listener)
				c.listeners[b] = list
			}
			*list = add(c, *list, l)
		}
	}
}

// Altered implements [sim.Observer].
func (c *Crowd) Altered(h state.Handle, attribute *model.Attribute, discrete bool) {
	if !c.state.Exists(h) {
		return
	}
	if i := h.Index(); i < len(c.followers) && len(c.followers[i]) > 0 {
		v, _ := c.state.Get(h, attribute)
		for _, f := range c.followers[i] {
			if f.who == h && (int(f.attribute) == attribute.ID && (v < f.lo || v > f.hi) || f.attribute == everything && discrete) {
				c.ring(f.ticket)
			}
		}
	}
	if discrete {
		c.broadcast(h, c.state.Class(h), false)
	}
}

// Touched implements [sim.Observer].
func (c *Crowd) Touched(h state.Handle, how state.Touch) {
	c.nudge(h)
	s := c.state
	if !s.Exists(h) {
		if a := c.find(h); a != nil {
			c.dismiss(a)
		}
		return
	}
	if a := c.find(h); a != nil && a.class != s.Class(h) {
		c.wake(a, goals)
	}
	if how != state.Busied && !s.IsSpace(h) {
		c.broadcast(h, s.Class(h), how == state.Shifted)
	}
	if how == state.Filled {
		for _, stock := range s.Stock(h) {
			c.broadcast(h, stock.Class, true)
		}
	}
}

// nudge wakes those who follow an instance as a whole.
func (c *Crowd) nudge(h state.Handle) {
	if i := h.Index(); i < len(c.followers) {
		for _, f := range c.followers[i] {
			if f.who == h && f.attribute < 0 {
				c.ring(f.ticket)
			}
		}
	}
}

func (c *Crowd) ring(t ticket) {
	if a := c.holder(t); a != nil {
		c.wake(a, t.which)
	}
}

// broadcast tells of a change to something of a class, where h is. Those who weigh
// goals already follow what is near them, and hear only of what has come.
func (c *Crowd) broadcast(h state.Handle, class *model.Class, come bool) {
	at, bit := c.state.Position(h), classBit(class)
	tell := func(list []listener) {
		for _, l := range list {
			if l.mask&bit == 0 || l.which == goals && !come {
				continue
			}
			if a := c.holder(l.ticket); a != nil && a.woken&(1<<l.which) == 0 {
				r := &a.concerns[l.which].region
				if (l.which == sight || slices.ContainsFunc(r.classes, class.Is)) && (r.radius == 0 || r.centre.Distance(at) <= r.radius) {
					c.wake(a, l.which)
				}
			}
		}
	}
	if tell(c.everywhere); c.listeners[c.blockOf(at)] != nil {
		tell(*c.listeners[c.blockOf(at)])
	}
}
