package state

import (
	"iter"
	"sync"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/container"
)

// Near yields the instances that lie in any space within the radius of a point,
// in no useful order.
func (s *View) Near(p model.Point, radius model.Value) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		visit := func(h Handle) bool {
			t := s.thing(h)
			return !p.IsWithin(radius, t.at) || t.table.class.Abstract || yield(h)
		}
		for list := range s.grid.Around(p, radius) {
			for _, h := range list {
				if !s.overlay.hasMoved(h) && !visit(h) {
					return
				}
			}
		}
		for i := 0; s.overlay != nil && i < len(s.overlay.moved); i++ {
			if h := s.overlay.moved[i]; s.IsSpace(s.Holder(h)) && !visit(h) {
				return
			}
		}
	}
}

// Nearest is the closest instance that lies in a space and fits, the oldest of
// equals, or none.
func (s *View) Nearest(p model.Point, radius model.Value, fits func(Handle) bool) (best Handle, visits int) {
	var least model.Value
	for h := range s.Near(p, radius) {
		visits++
		d := p.Distance(s.thing(h).at)
		if (best == 0 || d < least || d == least && s.CompareAge(h, best) < 0) && fits(h) {
			best, least = h, d
		}
	}
	return best, visits
}

// A Neighbour is an instance, or a stack as [View.StackOf] names it, at some distance from a point.
type Neighbour struct {
	Handle   Handle
	Distance model.Value // 0 for what is abstract.
	age      int64
}

// Before orders the nearest first, and of those the oldest.
func (a Neighbour) Before(b Neighbour) bool {
	if a.Distance != b.Distance {
		return a.Distance < b.Distance
	}
	return a.age < b.age || a.age == b.age && a.Handle > b.Handle
}

// Neighbour measures something's distance from a point.
func (s *View) Neighbour(h Handle, p model.Point) Neighbour {
	n, outermost := Neighbour{Handle: h, age: s.Age(h)}, s.thing(s.Outermost(h))
	if !outermost.table.class.Abstract {
		n.Distance = p.Distance(outermost.at)
	}
	return n
}

// ByDistance yields the instances and the stacks of exactly some classes within a radius of a point,
// nearest first and at any depth in their holders. The farther ones cost nothing until they are asked for.
func (s *View) ByDistance(classes []*model.Class, p model.Point, radius model.Value) iter.Seq[Neighbour] {
	return func(yield func(Neighbour) bool) {
		scratch := spareRings.Get().(*ringScratch)
		found, ring, done := scratch.found, scratch.ring[:0], model.Value(-1)
		defer func() {
			scratch.found, scratch.ring = found, ring
			spareRings.Put(scratch)
		}()
		for reach := min(radius, firstRing); done < radius; reach = min(radius, 2*reach) {
			all, beyond := true, false
			for _, class := range classes {
				if instances, holders := s.Population(class); instances+holders == 0 {
					continue
				}
				var allOpen, allShut bool
				found, allOpen = s.Around(found[:0], class, false, p, reach)
				found, allShut = s.Around(found, class, true, p, reach)
				all = all && allOpen && allShut
				for _, f := range found {
					if f.Stock {
						f.Handle = stockHandle(f.Handle, class)
					}
					if n := s.Neighbour(f.Handle, p); n.Distance > reach {
						beyond = true
					} else if n.Distance > done {
						ring.Push(n)
					}
				}
			}
			for len(ring) > 0 {
				if !yield(ring.Pop()) {
					return
				}
			}
			if done = reach; all && !beyond {
				return
			}
		}
	}
}

type ringScratch struct {
	found []Found
	ring  container.Heap[Neighbour]
}

var spareRings = sync.Pool{New: func() any { return new(ringScratch) }}

// firstRing is how far ByDistance looks at first.
const firstRing = 8 * model.One
