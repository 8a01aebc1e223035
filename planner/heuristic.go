package planner

import (
	"slices"

	"github.com/kbd/kbd/internal/base/container"
)

// heuristic is an h-max table, computed once forward from the start. For every change that an action can make and
// every place, it has a lower bound on the cost of having made that change and then standing in that place. With
// the place, its bounds include the cost of travel.
type heuristic struct {
	*fetcher
	built bool    // Whether the table covers all that has been fetched.
	legs  [][]leg // From place to place, each filled in when first asked for.

	legLists    container.Slab[leg]
	changeSlab  container.Slab[change]
	changeLists container.Slab[*change]
	costLists   container.Slab[int64]
	actionLists container.Slab[*action]
}

func (e *heuristic) reset() {
	e.built, e.legs = false, container.Emptied(e.legs)
	e.legLists.Reset()
	e.changeSlab.Reset()
	e.changeLists.Reset()
	e.costLists.Reset()
	e.actionLists.Reset()
}

type leg struct {
	cost          int64
	direct, known bool
}

// change is a variable being set to a value, or moved by at most a step.
type change struct {
	add     bool
	value   int64
	minCost int64   // The cost of the cheapest action that makes it.
	cost    []int64 // By place.
	actions []*action
}

func (e *heuristic) leg(from, to int32) leg {
	if from == 0 || to == 0 || e.places[from] == Anywhere {
		return leg{direct: true}
	}
	if e.legs[from] == nil {
		e.legs[from] = e.legLists.Make(len(e.places))
	}
	l := &e.legs[from][to]
	if !l.known {
		l.cost, l.direct = e.source.Travel(e.places[from], e.places[to])
		l.known = true
	}
	return *l
}

// build fills in the table. It gives up if canContinue reports false meanwhile.
func (e *heuristic) build(f *fetcher, canContinue func() bool) bool {
	e.reset()
	e.fetcher = f
	for range f.places {
		e.legs = append(e.legs, nil)
	}
	for _, b := range f.wants {
		b.v.changes = nil
	}
	for _, a := range f.actions {
		a.changes, a.doneCost = e.changesOf(a), Never
	}
	for better := true; better; {
		better = false
		// Actions were found from the goal backward, so this order converges sooner.
		for _, a := range slices.Backward(f.actions) {
			if !canContinue() {
				return false
			}
			better = a.possible && e.relax(a) || better
		}
	}
	e.built = true
	return true
}

// relax lowers the costs of the action's changes, and reports whether any fell.
func (e *heuristic) relax(a *action) (better bool) {
	if a.place != 0 {
		cost := e.goal(a.needs, a.place) + a.Cost
		if cost >= a.doneCost {
			return false
		}
		a.doneCost = cost
	}
	for place := range int32(len(e.places)) {
		cost := a.doneCost + e.leg(a.place, place).cost
		if a.place == 0 {
			cost = e.goal(a.needs, place) + a.Cost
		}
		for _, c := range a.changes {
			if cost < c.cost[place] {
				c.cost[place], better = cost, true
			}
		}
	}
	return better
}

// changesOf sums up what an action does to each variable that is wanted.
func (e *heuristic) changesOf(a *action) (list []*change) {
	for i, first := range a.Effects {
		v := e.vars[first.Var]
		if v.index < 0 || slices.ContainsFunc(a.Effects[:i], func(f Effect) bool { return f.Var == v.id }) {
			continue
		}
		var up, down, value int64
		set := false
		for _, f := range a.Effects[i:] {
			if f.Var != v.id {
				continue
			}
			if !f.Add {
				set, value = true, 0
			}
			value = v.clamp(value + f.Value)
			up, down = min(up+max(f.Value, 0), Never), max(down+min(f.Value, 0), -Never)
		}
		if set {
			list = append(e.changeLists.Grow(list, 1), e.change(v, a, false, value))
			continue
		}
		for _, step := range []int64{up, down} {
			if step != 0 {
				list = append(e.changeLists.Grow(list, 1), e.change(v, a, true, step))
			}
		}
	}
	return list
}

func (e *heuristic) change(v *variable, a *action, add bool, value int64) *change {
	i := slices.IndexFunc(v.changes, func(c *change) bool { return c.add == add && c.value == value })
	if i < 0 {
		i = len(v.changes)
		cost := e.costLists.Make(len(e.places))
		for place := range cost {
			cost[place] = Never
		}
		v.changes = append(e.changeLists.Grow(v.changes, 1), e.changeSlab.New(change{add, value, Never, cost, nil}))
	}
	c := v.changes[i]
	c.minCost, c.actions = min(c.minCost, a.Cost), append(e.actionLists.Grow(c.actions, 1), a)
	return c
}

// goal is a lower bound on the cost of meeting all the bounds and then standing
// in the place, or Never.
func (e *heuristic) goal(goal []bound, place int32) int64 {
	cost := e.leg(1, place).cost
	for _, b := range goal {
		if !b.has(b.v.Start) {
			cost = max(cost, e.bound(b, place))
		}
	}
	return cost
}

// additive adds up what each bound would cost alone, as h-add does. It is not admissible, but it falls with every
// step that helps.
func (e *heuristic) additive(goal []bound) (sum int64) {
	for _, b := range goal {
		if !b.has(b.v.Start) {
			sum = min(sum+1+e.bound(b, 0), Never)
		}
	}
	return sum
}

// bound is the heuristic for one bound that doesn't hold at the start: the cost of the first change toward it,
// plus the least that the further ones can cost.
func (e *heuristic) bound(b bound, place int32) int64 {
	first, minCost, maxStep := Never, Never, int64(0)
	for c, step := range b.progress {
		first, minCost, maxStep = min(first, c.cost[place]), min(minCost, c.minCost), max(maxStep, step)
	}
	if first >= Never {
		return Never
	}
	further := (max(b.lo-b.v.Start, b.v.Start-b.hi) - 1) / maxStep
	if minCost > 0 && further > Never/2/minCost {
		return Never / 2
	}
	return min(first+further*minCost, Never/2)
}

// progress yields the changes that can be a step from the start toward the
// bound, each with the most that it gains.
func (b bound) progress(yield func(*change, int64) bool) {
	v, sign := b.v, int64(1)
	if b.lo > b.hi {
		return
	}
	if v.Start > b.hi {
		sign = -1
	}
	var onward, back bool
	for _, c := range v.changes {
		onward, back = onward || c.add && c.value*sign > 0, back || c.add && c.value*sign < 0
	}
	for _, c := range v.changes {
		gain, useful := c.value*sign, true
		if !c.add {
			gain -= v.Start * sign
			short := sign > 0 && c.value < b.lo || sign < 0 && c.value > b.hi
			useful = b.has(c.value) || short && onward || !short && back
		}
		if gain > 0 && useful && !yield(c, gain) {
			return
		}
	}
}
