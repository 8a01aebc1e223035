package state

import (
	"iter"

	"github.com/kbd/kbd/engine/internal/model"
)

// Near yields the instances that lie in any space within the radius of a point,
// in no useful order.
func (s *View) Near(p model.Point, radius model.Value) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		visit := func(h Handle) bool {
			t := s.thing(h)
			return p.Distance(t.at) > radius || t.table.class.Abstract || yield(h)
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
