package sim

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/state"
)

const (
	// maxKnownWalks bounds the travel costs that a world keeps. Past it, all are
	// forgotten, and asked for again as they are needed.
	maxKnownWalks = 200_000
	// travelTolerance is how near to its origin a cost still counts.
	travelTolerance = 4 * model.One
)

// Travel has what the game says that walks cost, by their ends, rounded to whole metres.
type Travel struct {
	sim   *Sim
	walks map[model.Point][]savefile.KnownWalk
	known int
}

func rounded(p model.Point) model.Point {
	for axis, v := range p {
		v += model.One / 2
		p[axis] = v - (v%model.One+model.One)%model.One
	}
	return p
}

// find finds the known walk to a point that starts nearest to another, or nil.
func (tr *Travel) find(from, to model.Point, asked bool) (best *savefile.KnownWalk) {
	list := tr.walks[rounded(to)]
	for i := range list {
		w := &list[i]
		if d := w.From.Distance(from); d <= travelTolerance && (asked || !w.Asked) && (best == nil || d < best.From.Distance(from)) {
			best = w
		}
	}
	return best
}

// Cost is what a walk within a space costs: the straight line, and the detour
// that the game has told of for it, or else for the way back. It changes nothing.
func (tr *Travel) Cost(from, to model.Point) model.Value {
	line := from.Distance(to)
	if tr.known == 0 || line == 0 {
		return line
	}
	if w := tr.find(from, to, false); w != nil {
		return line + w.Detour
	}
	if w := tr.find(to, from, false); w != nil {
		return line + w.Detour
	}
	return line
}

// Set takes the game's cost for a walk, and gives who had asked for it.
func (tr *Travel) Set(from, to model.Point, cost model.Value) (asker state.Handle) {
	told := savefile.KnownWalk{From: rounded(from), Detour: max(cost-from.Distance(to), 0)}
	w := tr.find(told.From, to, true)
	if w == nil || w.From != told.From {
		tr.keep(rounded(to), told)
		return 0
	}
	if w.Asked {
		asker = tr.sim.LookupByAge(int64(w.Asker), w.AskerID)
	}
	*w = told
	return asker
}

func (tr *Travel) keep(to model.Point, w savefile.KnownWalk) {
	if tr.walks == nil || tr.known >= maxKnownWalks {
		tr.walks, tr.known = map[model.Point][]savefile.KnownWalk{}, 0
	}
	tr.walks[to] = append(tr.walks[to], w)
	tr.known++
}

// Ask asks the game for the cost of an actor's walk, unless the walk is
// short, or the game has been asked already or has told.
func (tr *Travel) Ask(actor state.Handle, from, to model.Point) {
	s := tr.sim
	if from.Distance(to) > model.One && tr.find(from, to, true) == nil && tr.find(to, from, true) == nil {
		tr.keep(rounded(to), savefile.KnownWalk{From: rounded(from), Asked: true, Asker: s.Ref(actor), AskerID: s.ID(actor)})
		s.Emit(state.Event{Kind: state.TravelAsked, Actor: s.ID(actor), Origin: &from, At: &to})
	}
}
