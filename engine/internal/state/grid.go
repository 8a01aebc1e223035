package state

import (
	"iter"

	"github.com/kbd/kbd/engine/internal/lists"
	"github.com/kbd/kbd/engine/internal/model"
)

// grid is the spatial index: the instances that lie in a space, by cell.
type grid map[cell][]Handle

type cell [3]int32

// cellShift makes cells about four metres wide.
const cellShift = 22

func cellOf(p model.Point) cell {
	return cell{int32(p[0] >> cellShift), int32(p[1] >> cellShift), int32(p[2] >> cellShift)}
}

func (s *Store) enterCell(h Handle) {
	t := s.thing(h)
	c := cellOf(t.at)
	t.inCell, s.grid[c] = int32(len(s.grid[c])), append(s.grid[c], h)
}

func (s *Store) leaveCell(h Handle) {
	t := s.thing(h)
	c := cellOf(t.at)
	list := s.grid[c]
	s.thing(list[len(list)-1]).inCell = t.inCell
	if s.grid[c] = lists.SwapOut(list, t.inCell); len(list) == 1 {
		delete(s.grid, c)
	}
}

// Near yields the instances that lie in any space within the radius of a point,
// in no useful order.
func (s *View) Near(p model.Point, radius model.Value) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		visit := func(h Handle) bool {
			t := s.thing(h)
			return p.Distance(t.at) > radius || t.table.class.Abstract || yield(h)
		}
		for list := range s.grid.around(p, radius) {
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

// around yields at least the cells that a sphere touches.
func (g grid) around(p model.Point, radius model.Value) iter.Seq[[]Handle] {
	return func(yield func([]Handle) bool) {
		if side := int64(2*radius>>cellShift) + 2; side > 1000 || side*side*side > int64(len(g)) {
			for _, list := range g {
				if !yield(list) {
					return
				}
			}
			return
		}
		lo := cellOf(model.Point{p[0] - radius, p[1] - radius, p[2] - radius})
		hi := cellOf(model.Point{p[0] + radius, p[1] + radius, p[2] + radius})
		for x := lo[0]; x <= hi[0]; x++ {
			for y := lo[1]; y <= hi[1]; y++ {
				for z := lo[2]; z <= hi[2]; z++ {
					if !yield(g[cell{x, y, z}]) {
						return
					}
				}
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
