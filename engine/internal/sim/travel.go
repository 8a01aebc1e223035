package sim

import "github.com/kbd/kbd/engine/internal/model"

// mostTravels bounds the travel costs that a world keeps. Past it, all are
// forgotten, and asked for again as they are needed.
const mostTravels = 200_000

// travels has what the game says that walks cost, between points rounded to
// whole metres. A cost of asked means that it has yet to answer.
type travels struct {
	costs map[journey]model.Value
}

type journey [2]model.Point

const asked model.Value = -1

func newTravels() travels { return travels{costs: map[journey]model.Value{}} }

func journeyOf(from, to model.Point) (j journey) {
	for i, p := range [2]model.Point{from, to} {
		for axis, v := range p {
			v += model.One / 2
			j[i][axis] = v - (v%model.One+model.One)%model.One
		}
	}
	return j
}

func (j journey) back() journey { return journey{j[1], j[0]} }

// Travel is what a walk within a space costs: what the game has said of it, or
// else of the way back, and never less than the straight line. It changes nothing.
func (s *State) Travel(from, to model.Point) model.Value {
	line := from.Distance(to)
	if len(s.costs) == 0 {
		return line
	}
	j := journeyOf(from, to)
	if cost, ok := s.costs[j]; ok && cost != asked {
		return max(cost, line)
	}
	return max(s.costs[j.back()], line)
}

// SetTravel takes the game's cost for a walk.
func (s *State) SetTravel(from, to model.Point, cost model.Value) { s.keep(journeyOf(from, to), cost) }

func (s *State) keep(j journey, cost model.Value) {
	if _, ok := s.costs[j]; !ok && len(s.costs) >= mostTravels {
		clear(s.costs)
	}
	s.costs[j] = cost
}

// AskTravel asks the game for the cost of an actor's walk, unless it has been
// asked already or has told.
func (s *State) AskTravel(actor Handle, from, to model.Point) {
	j := journeyOf(from, to)
	_, there := s.costs[j]
	if _, back := s.costs[j.back()]; !there && !back && j[0] != j[1] {
		s.keep(j, asked)
		s.Emit(Event{Kind: TravelAsked, Actor: s.ID(actor), Origin: &from, At: &to})
	}
}

// IsSameWalk reports whether a cost for one walk is also that of the other.
func IsSameWalk(a, b [2]model.Point) bool {
	x, y := journeyOf(a[0], a[1]), journeyOf(b[0], b[1])
	return x == y || x == y.back()
}
