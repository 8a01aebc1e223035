package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// SpaceAfter is the space that an instance is in once the game has moved it straight to a point. It changes
// only by a door that the move passes, since spaces that no door joins there may share their coordinates.
func (s *Evaluator) SpaceAfter(h state.Handle, to model.Point) state.Handle {
	const nearDoor, maxSpaces = 2, 16
	best, a, b := s.Space(h), s.flat(s.Position(h)), s.flat(to)
	reached := append(make([]state.Handle, 0, maxSpaces), best)
	for i := 0; i < len(reached); i++ {
		for _, door := range s.Doors(reached[i]) {
			if !s.Exists(door) || len(reached) == maxSpaces {
				continue
			}
			at, beyond := s.flat(s.Position(door)), s.Beyond(door, reached[i])
			if at.Distance(at.NearestOn(a, b)) <= nearDoor && !slices.Contains(reached, beyond) {
				if reached = append(reached, beyond); s.holdsBetter(beyond, best, to) {
					best = beyond
				}
			}
		}
	}
	return best
}

// holdsBetter reports whether a point belongs to one space rather than to another, as far as their extents tell.
func (s *Evaluator) holdsBetter(one, other state.Handle, point model.Point) bool {
	first, isRoom := s.bounds(one)
	second, leavesRoom := s.bounds(other)
	switch at := s.flat(point); {
	case isRoom && !first.Contains(at):
		return false
	case leavesRoom && !second.Contains(at):
		return true
	case !isRoom:
		return false
	}
	area := func(r space.Rect) float64 { return (r.Max.X - r.Min.X) * (r.Max.Y - r.Min.Y) }
	rise := s.Position(one)[s.Model.Up] - point[s.Model.Up]
	return max(rise, -rise) <= maxStoop && (!leavesRoom || area(first) < area(second))
}
