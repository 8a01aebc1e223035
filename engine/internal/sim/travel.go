package sim

import "github.com/kbd/kbd/engine/internal/model"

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
	walks map[model.Point][]knownWalk
	known int
}

// knownWalk is a walk from a point. It is Detour longer than the straight line, unless
// the game has yet to answer.
type knownWalk struct {
	From   model.Point `json:"from"`
	Detour model.Value `json:"detour,omitempty"`
	Asked  bool        `json:"asked,omitempty"`
	Asker  Ref         `json:"asker,omitempty"`
	// AskerID finds the asker, and Asker tells it from a later one of that id.
	AskerID string `json:"asker_id,omitempty"`
}

func rounded(p model.Point) model.Point {
	for axis, v := range p {
		v += model.One / 2
		p[axis] = v - (v%model.One+model.One)%model.One
	}
	return p
}

// find finds the known walk to a point that starts nearest to another, or nil.
func (tr *Travel) find(from, to model.Point, asked bool) (best *knownWalk) {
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
func (tr *Travel) Set(from, to model.Point, cost model.Value) (asker Handle) {
	told := knownWalk{From: rounded(from), Detour: max(cost-from.Distance(to), 0)}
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

func (tr *Travel) keep(to model.Point, w knownWalk) {
	if tr.walks == nil || tr.known >= maxKnownWalks {
		tr.walks, tr.known = map[model.Point][]knownWalk{}, 0
	}
	tr.walks[to] = append(tr.walks[to], w)
	tr.known++
}

// Ask asks the game for the cost of an actor's walk, unless the walk is
// short, or the game has been asked already or has told.
func (tr *Travel) Ask(actor Handle, from, to model.Point) {
	s := tr.sim
	if from.Distance(to) > model.One && tr.find(from, to, true) == nil && tr.find(to, from, true) == nil {
		tr.keep(rounded(to), knownWalk{From: rounded(from), Asked: true, Asker: s.Ref(actor), AskerID: s.ID(actor)})
		s.Emit(Event{Kind: TravelAsked, Actor: s.ID(actor), Origin: &from, At: &to})
	}
}
