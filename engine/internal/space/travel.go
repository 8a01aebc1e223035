package space

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
)

const (
	// maxKnownWalks bounds the travel costs that a world keeps. Past it, all are
	// forgotten, and asked for again as they are needed.
	maxKnownWalks = 200_000
	// travelTolerance is how near to its origin a cost still counts.
	travelTolerance = 4 * model.One
)

// TravelCosts has what the game says that walks cost, by their ends, rounded to whole metres.
type TravelCosts struct {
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
func (tr *TravelCosts) find(from, to model.Point, asked bool) (best *savefile.KnownWalk) {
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
func (tr *TravelCosts) Cost(from, to model.Point) model.Value {
	cost, _ := tr.Known(from, to)
	return cost
}

// Known is Cost that also reports whether the game has told of the walk.
func (tr *TravelCosts) Known(from, to model.Point) (cost model.Value, known bool) {
	line := from.Distance(to)
	if tr.known == 0 || line == 0 {
		return line, false
	}
	if w := tr.find(from, to, false); w != nil {
		return line + w.Detour, true
	}
	if w := tr.find(to, from, false); w != nil {
		return line + w.Detour, true
	}
	return line, false
}

// CostBy is Cost for a walk that goes by some points, and ends at the last. What the game has told takes the place of their length.
func (tr *TravelCosts) CostBy(from model.Point, points []model.Point) model.Value {
	cost, known := tr.Known(from, points[len(points)-1])
	if !known {
		cost = 0
		for _, p := range points {
			cost, from = cost+from.Distance(p), p
		}
	}
	return cost
}

// Set takes the game's cost for a walk, and gives the question that this answers, if there was one.
func (tr *TravelCosts) Set(from, to model.Point, cost model.Value) (asked savefile.KnownWalk) {
	told := savefile.KnownWalk{From: rounded(from), Detour: max(cost-from.Distance(to), 0)}
	w := tr.find(told.From, to, true)
	if w == nil || w.From != told.From {
		tr.keep(rounded(to), told)
		return asked
	}
	if w.Asked {
		asked = *w
	}
	*w = told
	return asked
}

func (tr *TravelCosts) keep(to model.Point, w savefile.KnownWalk) {
	if tr.walks == nil || tr.known >= maxKnownWalks {
		tr.walks, tr.known = map[model.Point][]savefile.KnownWalk{}, 0
	}
	tr.walks[to] = append(tr.walks[to], w)
	tr.known++
}

// Ask notes that somebody wants to know a walk's cost. It reports false if the walk is
// short, or if the game has been asked already or has told.
func (tr *TravelCosts) Ask(from, to model.Point, asker savefile.Ref, askerID string) bool {
	isNew := from.Distance(to) > model.One && tr.find(from, to, true) == nil && tr.find(to, from, true) == nil
	if isNew {
		tr.keep(rounded(to), savefile.KnownWalk{From: rounded(from), Asked: true, Asker: asker, AskerID: askerID})
	}
	return isNew
}

// Save writes the costs down.
func (tr *TravelCosts) Save() (saved []savefile.Travel) {
	for to, walks := range tr.walks {
		saved = append(saved, savefile.Travel{To: to, Ways: slices.Clone(walks)})
	}
	slices.SortFunc(saved, func(a, b savefile.Travel) int { return slices.Compare(a.To[:], b.To[:]) })
	return saved
}

// Load is the reverse of Save.
func (tr *TravelCosts) Load(saved []savefile.Travel) {
	for _, t := range saved {
		for _, w := range t.Ways {
			w.Detour = min(max(w.Detour, 0), model.Limit)
			tr.keep(t.To, w)
		}
	}
}
