package planner

import (
	"slices"

	"github.com/kbd/kbd/internal/base/container"
)

// fetcher asks the source for the relevant part of a task, and holds it: the actions that can help the goal, those
// that can help them, and so on.
type fetcher struct {
	source  Source
	vars    map[Var]*variable
	wants   []bound
	actions []*action
	places  []Place // The first is Anywhere and the second the start.
	placeOf map[Place]int32
	// nextBound is a lower bound on the cost of every plan that uses an action not yet fetched.
	nextBound int64

	// The present round: how many wants have been put to the source, and whether that brought anything new.
	asked int
	grew  bool

	variableSlab container.Slab[variable]
	actionSlab   container.Slab[action]
	actionLists  container.Slab[*action]
	boundLists   container.Slab[bound]
}

type variable struct {
	Variable
	id    Var
	index int32
	now   int64 // Its value during a replay.
	wants []bound
	// writers are the fetched actions that change it, relevant or not.
	writers []*action
	// rises and falls say whether any of them adds to it or takes from it.
	rises, falls bool
	// changes are what the relevant ones do to it; the heuristic fills these in.
	changes []*change
}

// bit is the variable's place in a quick filter. It may share that with others.
func (v *variable) bit() uint64 { return 1 << (uint64(v.id) % 64) }

func (v *Variable) clamp(x int64) int64 { return min(max(x, v.Min), v.Max) }

// after is the value that an effect makes of x.
func (v *Variable) after(x int64, e Effect) int64 {
	if e.Add {
		return v.clamp(x + e.Value)
	}
	return v.clamp(e.Value)
}

// bound is a condition, cut to its variable's range.
type bound struct {
	v      *variable
	lo, hi int64
}

func (b bound) has(x int64) bool        { return b.lo <= x && x <= b.hi }
func (b bound) covers(other bound) bool { return b.lo <= other.lo && other.hi <= b.hi }
func (b bound) isOpen() bool            { return b.lo <= b.v.Min && b.hi >= b.v.Max }
func (b bound) condition() Condition    { return Condition{b.v.id, b.lo, b.hi} }

type action struct {
	*Action
	relevant bool
	possible bool // Whether its needs can hold together.
	place    int32
	needs    []bound
	seenBy   int    // The last expansion that tried it.
	written  uint64 // The bits of the variables that it changes.

	// For the heuristic: the changes that it makes, and the least cost of having done it.
	changes  []*change
	doneCost int64
}

func (f *fetcher) begin(t Task) {
	if f.vars == nil {
		f.vars, f.placeOf = map[Var]*variable{}, map[Place]int32{}
	}
	f.source, f.places = t.Source, append(f.places, Anywhere, t.Start)
	f.placeOf[t.Start] = 1
	f.newRound()
}

func (f *fetcher) reset() {
	clear(f.vars)
	clear(f.placeOf)
	f.source, f.wants, f.actions, f.places = nil, container.Emptied(f.wants), container.Emptied(f.actions), f.places[:0]
	f.variableSlab.Reset()
	f.actionSlab.Reset()
	f.actionLists.Reset()
	f.boundLists.Reset()
}

func (f *fetcher) variable(id Var) *variable {
	v := f.vars[id]
	if v == nil {
		v = f.variableSlab.New(variable{id: id, index: -1})
		f.vars[id] = v
	}
	return v
}

// bounds makes a subgoal of conditions and marks them as wanted. It reports
// whether they can hold together.
func (f *fetcher) bounds(conditions []Condition) (list []bound, possible bool) {
	list, possible = f.boundLists.Make(len(conditions))[:0], true
	for _, c := range conditions {
		v := f.variable(c.Var)
		if v.index < 0 {
			v.Variable, v.index = f.source.Variable(c.Var), int32(len(f.wants))
		}
		b := bound{v, max(c.Min, v.Min), min(c.Max, v.Max)}
		if !slices.Contains(v.wants, b) {
			v.wants, f.wants = append(f.boundLists.Grow(v.wants, 1), b), append(f.wants, b)
		}
		var ok bool
		list, ok = require(list, b)
		possible = possible && ok
	}
	return list, possible
}

// require adds a bound to a list that is sorted by variable, and reports whether
// that variable can still have some value.
func require(list []bound, b bound) ([]bound, bool) {
	i := 0
	for i < len(list) && list[i].v.index < b.v.index {
		i++
	}
	switch {
	case i < len(list) && list[i].v == b.v:
		list[i].lo, list[i].hi = max(list[i].lo, b.lo), min(list[i].hi, b.hi)
	case b.isOpen():
		return list, true
	default:
		list = slices.Insert(list, i, b)
	}
	return list, list[i].lo <= list[i].hi
}

func (f *fetcher) newRound() { f.asked, f.grew, f.nextBound = 0, false, Never }

// fetchNext asks the source for the achievers of the next want. It reports how many actions came, and whether
// every relevant one within the horizon is now there.
func (f *fetcher) fetchNext(horizon int64) (count int, complete bool) {
	if f.asked == len(f.wants) {
		if !f.grew {
			return 0, true
		}
		f.newRound()
	}
	want := f.wants[f.asked]
	if f.asked++; want.isOpen() || want.lo > want.hi {
		return 0, false
	}
	fresh, next := f.source.Achievers(want.condition(), horizon)
	f.nextBound = min(f.nextBound, next)
	for _, a := range fresh {
		f.index(f.actionSlab.New(action{Action: a}))
	}
	f.grew = f.markRelevant(want) || f.grew || len(fresh) > 0
	return len(fresh), false
}

func (f *fetcher) index(a *action) {
	for _, e := range a.Effects {
		v := f.variable(e.Var)
		a.written |= v.bit()
		v.rises, v.falls = v.rises || e.Add && e.Value > 0, v.falls || e.Add && e.Value < 0
		if len(v.writers) == 0 || v.writers[len(v.writers)-1] != a {
			v.writers = append(f.actionLists.Grow(v.writers, 1), a)
		}
	}
}

// markRelevant marks the writers that can help want, and reports whether any was new.
func (f *fetcher) markRelevant(want bound) (grew bool) {
	v := want.v
	up, down := want.lo > v.Min, want.hi < v.Max
	// If some action adds toward want, then setting the variable to any value may be a first step.
	shifted := up && v.rises || down && v.falls
	helps := func(e Effect) bool {
		if e.Add {
			return e.Var == v.id && (e.Value > 0 && up || e.Value < 0 && down)
		}
		return e.Var == v.id && (shifted || want.has(v.clamp(e.Value)))
	}
	for _, a := range v.writers {
		if a.relevant || !slices.ContainsFunc(a.Effects, helps) {
			continue
		}
		a.relevant, grew = true, true
		a.needs, a.possible = f.bounds(a.Needs)
		a.place = f.place(a.At)
		f.actions = append(f.actions, a)
	}
	return grew
}

func (f *fetcher) place(p Place) int32 {
	if p == Anywhere {
		return 0
	}
	index, known := f.placeOf[p]
	if !known {
		index = int32(len(f.places))
		f.placeOf[p], f.places = index, append(f.places, p)
	}
	return index
}
