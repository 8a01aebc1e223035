package planner

import "slices"

// problem is the part of a task that has been fetched and is relevant: the
// actions that can help the goal, those that can help them, and so on.
type problem struct {
	source  Source
	vars    map[Var]*variable
	wants   []bound
	wanted  map[bound]bool
	actions []*action
	places  []Place // The first is Anywhere and the second the start.
	placeOf map[Place]int32
	// next is a lower bound on every plan that uses an action not yet fetched.
	next int64
}

type variable struct {
	Variable
	id    Var
	index int32
	// writers are the fetched actions that change it, relevant or not.
	writers []*action
	// changes are what the relevant ones do to it; the estimate fills these in.
	changes []*change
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
	needs    []bound
	possible bool // Whether its needs can hold together.
	place    int32
	seenBy   int // The last expansion that tried it.
}

func newProblem(t Task) *problem {
	p := &problem{source: t.Source, vars: map[Var]*variable{}, wanted: map[bound]bool{}}
	p.places, p.placeOf = []Place{Anywhere, t.Start}, map[Place]int32{t.Start: 1}
	p.placeOf[Anywhere] = 0
	return p
}

func (p *problem) variable(id Var) *variable {
	v := p.vars[id]
	if v == nil {
		v = &variable{id: id, index: -1}
		p.vars[id] = v
	}
	return v
}

// bounds makes a subgoal of conditions and marks them as wanted. It reports
// whether they can hold together.
func (p *problem) bounds(conditions []Condition) (list []bound, possible bool) {
	possible = true
	for _, c := range conditions {
		v := p.variable(c.Var)
		if v.index < 0 {
			v.Variable, v.index = p.source.Variable(c.Var), int32(len(p.wants))
		}
		b := bound{v, max(c.Min, v.Min), min(c.Max, v.Max)}
		if !p.wanted[b] {
			p.wanted[b], p.wants = true, append(p.wants, b)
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
	i, found := slices.BinarySearchFunc(list, b.v, func(x bound, v *variable) int { return int(x.v.index - v.index) })
	switch {
	case found:
		list[i].lo, list[i].hi = max(list[i].lo, b.lo), min(list[i].hi, b.hi)
	case b.isOpen():
		return list, true
	default:
		list = slices.Insert(list, i, b)
	}
	return list, list[i].lo <= list[i].hi
}

// fetch takes in every relevant action within the horizon. Spend is told how
// many have come, and can end the work.
func (p *problem) fetch(horizon int64, spend func(int) bool) bool {
	for grew := true; grew; {
		grew, p.next = false, Never
		for i := 0; i < len(p.wants); i++ {
			want := p.wants[i]
			if want.isOpen() || want.lo > want.hi {
				continue
			}
			fresh, next := p.source.Achievers(want.condition(), horizon)
			if !spend(len(fresh)) {
				return false
			}
			p.next = min(p.next, next)
			for _, a := range fresh {
				p.index(&action{Action: a})
			}
			grew = p.adopt(want) || grew || len(fresh) > 0
		}
	}
	return true
}

func (p *problem) index(a *action) {
	for _, e := range a.Effects {
		if v := p.variable(e.Var); len(v.writers) == 0 || v.writers[len(v.writers)-1] != a {
			v.writers = append(v.writers, a)
		}
	}
}

// adopt makes relevant the writers that can help want, and says if any was new.
func (p *problem) adopt(want bound) (grew bool) {
	v := want.v
	shifts := func(e Effect) bool {
		return e.Var == v.id && e.Add && (e.Value > 0 && want.lo > v.Min || e.Value < 0 && want.hi < v.Max)
	}
	// Once something can shift the variable, any value that it is set to may be a start.
	shifted := slices.ContainsFunc(v.writers, func(a *action) bool { return slices.ContainsFunc(a.Effects, shifts) })
	helps := func(e Effect) bool {
		return shifts(e) || e.Var == v.id && !e.Add && (shifted || want.has(min(max(e.Value, v.Min), v.Max)))
	}
	for _, a := range v.writers {
		if a.relevant || !slices.ContainsFunc(a.Effects, helps) {
			continue
		}
		a.relevant, grew = true, true
		a.needs, a.possible = p.bounds(a.Needs)
		if _, known := p.placeOf[a.At]; !known {
			p.placeOf[a.At], p.places = int32(len(p.places)), append(p.places, a.At)
		}
		a.place = p.placeOf[a.At]
		p.actions = append(p.actions, a)
	}
	return grew
}
