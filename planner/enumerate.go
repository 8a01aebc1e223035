package planner

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// The limits of Enumerate.
const (
	maxValues  = 4096    // Of a variable that is added to.
	maxActions = 500_000 // More than the problem had.
)

// Enumerate gives the problem in the form that classical planners take: every condition is one value, every effect
// sets one, no action has a place, and the goal has one alternative. Values count from 0 and have names. An action
// becomes one action for each value that it can add to, with the original as its Data. Walks, and the step that
// says which alternative was met, are actions with no Data.
//
// Plans and their costs stay the same as far as they cost at most the horizon. That may be [Never], unless a
// number can rise and fall without bounds. The error names such a number.
func (p *Problem) Enumerate(horizon int64) (*Problem, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	return p.enumerate(horizon, maxValues, maxActions)
}

// enumerator builds the result of Enumerate.
type enumerator struct {
	in, out    *Problem
	vars       []finiteVar // By variable of in.
	maxActions int
}

// finiteVar is a variable whose values have been listed.
type finiteVar struct {
	Variable
	id      Var // In the result, or -1 if no condition needs it.
	values  []int64
	changes []usage
	// No condition distinguishes between the values up to low, nor between those from high on.
	low, high int64
	flags     []rangeFlag
}

// usage is what an action needs of one variable, and does to it.
type usage struct {
	Condition
	effects []Effect
	cost    int64
}

// rangeFlag is a boolean variable that says whether a finiteVar is in a range of positions.
type rangeFlag struct {
	id       Var
	from, to int
}

func (p *Problem) enumerate(horizon int64, maxValues, maxActions int) (*Problem, error) {
	e := &enumerator{in: p, out: &Problem{Unit: p.Unit}, maxActions: len(p.Actions) + maxActions}
	for _, v := range p.Variables {
		e.vars = append(e.vars, finiteVar{Variable: v, id: -1, low: v.Max, high: v.Min})
	}
	actions := slices.Clone(p.Actions)
	for _, goal := range p.Goal {
		actions = append(actions, &Action{Name: "reach the goal", Needs: goal})
	}
	usages := make([][]usage, len(actions))
	for i, a := range actions {
		usages[i] = e.collectUsages(a)
	}
	for i := range e.vars {
		if err := e.listValues(&e.vars[i], horizon, maxValues); err != nil {
			return nil, err
		}
	}
	// All range flags have to be known before any effect is written.
	needs := make([][]Condition, len(actions))
	for i := range actions {
		needs[i] = e.needs(usages[i])
	}
	for i, a := range p.Actions {
		if needs[i] != nil {
			e.addVariants(Action{Name: a.Name, Needs: needs[i], Cost: a.Cost, At: a.At, Data: a}, usages[i])
		}
	}
	e.setGoal(slices.DeleteFunc(needs[len(p.Actions):], func(goal []Condition) bool { return goal == nil }))
	if e.addWalks(); len(e.out.Actions) > e.maxActions {
		return nil, errors.New("its numbers and places combine into more than " + strconv.Itoa(maxActions) + " actions")
	}
	return e.out, nil
}

// collectUsages groups an action's conditions and effects by variable.
func (e *enumerator) collectUsages(a *Action) (usages []usage) {
	of := func(v Var) *usage {
		i := slices.IndexFunc(usages, func(u usage) bool { return u.Var == v })
		if i < 0 {
			i, usages = len(usages), append(usages, usage{Condition{v, e.vars[v].Min, e.vars[v].Max}, nil, a.Cost})
		}
		return &usages[i]
	}
	for _, c := range a.Needs {
		u := of(c.Var)
		u.Min, u.Max = max(u.Min, c.Min), min(u.Max, c.Max)
	}
	for _, effect := range a.Effects {
		u := of(effect.Var)
		u.effects = append(u.effects, effect)
	}
	for _, u := range usages {
		x := &e.vars[u.Var]
		if u.Min > x.Min && u.Min <= x.Max {
			x.low, x.high = min(x.low, u.Min-1), max(x.high, u.Min)
		}
		if u.Max < x.Max && u.Max >= x.Min {
			x.low, x.high = min(x.low, u.Max), max(x.high, u.Max+1)
		}
		if len(u.effects) > 0 {
			x.changes = append(x.changes, u)
		}
	}
	return usages
}

// adds reports whether the value after depends on the value before.
func (u usage) adds() bool {
	return len(u.effects) > 0 && !slices.ContainsFunc(u.effects, func(e Effect) bool { return !e.Add })
}

func (x *finiteVar) apply(value int64, u usage) int64 {
	for _, e := range u.effects {
		value = x.after(value, e)
	}
	return min(max(value, x.low), x.high)
}

// listValues finds the values that a variable can take, and adds it to the result.
func (e *enumerator) listValues(x *finiteVar, horizon int64, limit int) error {
	if x.low >= x.high {
		x.values = []int64{x.Start}
		return nil
	}
	// Values beyond all conditions can be merged only if no effect brings them back.
	var rises, falls bool
	for _, u := range x.changes {
		for _, effect := range u.effects {
			rises, falls = rises || effect.Add && effect.Value > 0, falls || effect.Add && effect.Value < 0
		}
	}
	if rises || !falls {
		x.low = x.Min
	}
	if falls || !rises {
		x.high = x.Max
	}
	start := x.apply(x.Start, usage{})
	if x.values = x.reachable(start, Never, limit); x.values == nil && horizon < Never {
		x.values = x.reachable(start, horizon, limit)
	}
	if x.values == nil {
		return fmt.Errorf("%s can take more than %d values", cmp.Or(x.Name, "a number"), limit)
	}
	names := make([]string, len(x.values))
	for i, value := range x.values {
		names[i] = x.text(value, e.in.Unit)
	}
	at, _ := slices.BinarySearch(x.values, start)
	x.id = e.variable(x.Name, at, names...)
	return nil
}

// reachable lists in order the values to which the variable's own changes can take
// it within the horizon. It gives nil if there are too many.
func (x *finiteVar) reachable(start, horizon int64, limit int) []int64 {
	costs, todo := map[int64]int64{start: 0}, []int64{start}
	reach := func(value, cost int64) {
		if horizon >= Never {
			cost = 0
		}
		if old, seen := costs[value]; cost <= horizon && (!seen || cost < old) {
			costs[value], todo = cost, append(todo, value)
		}
	}
	var shifts []usage
	for _, u := range x.changes {
		if u.adds() {
			shifts = append(shifts, u)
		} else {
			reach(x.apply(start, u), u.cost)
		}
	}
	for ; len(todo) > 0 && len(shifts) > 0; todo = todo[1:] {
		for _, u := range shifts {
			if u.Min <= todo[0] && todo[0] <= u.Max {
				reach(x.apply(todo[0], u), costs[todo[0]]+u.cost)
			}
		}
		if len(costs) > limit {
			return nil
		}
	}
	return slices.Sorted(maps.Keys(costs))
}

func (e *enumerator) variable(name string, start int, values ...string) Var {
	e.out.Variables = append(e.out.Variables, Variable{Name: name, Start: int64(start), Max: int64(len(values) - 1), Values: values})
	return Var(len(e.out.Variables) - 1)
}

// span gives the positions of the values that meet a condition, as a half-open range.
func (x *finiteVar) span(c Condition) (from, to int) {
	from, _ = slices.BinarySearch(x.values, min(c.Min, x.Max+1))
	to, _ = slices.BinarySearch(x.values, max(c.Max, x.Min-1)+1)
	return from, to
}

func is(v Var, position int) Condition { return Condition{v, int64(position), int64(position)} }

// needs translates an action's conditions, except those on variables that it adds to. It gives nil if some
// condition can't hold.
func (e *enumerator) needs(usages []usage) []Condition {
	needs := make([]Condition, 0, len(usages))
	for _, u := range usages {
		x := &e.vars[u.Var]
		switch from, to := x.span(u.Condition); {
		case from >= to:
			return nil
		case u.adds() || to-from == len(x.values):
		case to-from == 1:
			needs = append(needs, is(x.id, from))
		default:
			needs = append(needs, is(e.flagFor(x, from, to), 1))
		}
	}
	return needs
}

func (e *enumerator) flagFor(x *finiteVar, from, to int) Var {
	if i := slices.IndexFunc(x.flags, func(f rangeFlag) bool { return f.from == from && f.to == to }); i >= 0 {
		return x.flags[i].id
	}
	v, f := e.out.Variables[x.id], rangeFlag{from: from, to: to}
	f.id = e.variable(fmt.Sprintf("%s from %s to %s", x.Name, v.Values[from], v.Values[to-1]), f.at(int(v.Start)), "false", "true")
	x.flags = append(x.flags, f)
	return f.id
}

func (f rangeFlag) at(position int) int {
	if f.from <= position && position < f.to {
		return 1
	}
	return 0
}

// addVariants adds the action, once for every combination of the values that it adds to.
func (e *enumerator) addVariants(a Action, usages []usage) {
	if len(usages) == 0 {
		e.out.Actions = append(e.out.Actions, new(a))
		return
	}
	u, x := usages[0], &e.vars[usages[0].Var]
	if len(u.effects) == 0 || x.id < 0 {
		e.addVariants(a, usages[1:])
		return
	}
	from, to := x.span(u.Condition)
	for was := from; was < to && len(e.out.Actions) <= e.maxActions; was++ {
		b, known := a, u.adds() || to-from == 1
		now, within := slices.BinarySearch(x.values, x.apply(x.values[was], u))
		if u.adds() {
			b.Needs = append(slices.Clip(b.Needs), is(x.id, was))
		}
		b.Effects = append(slices.Clip(b.Effects), Effect{Var: x.id, Value: int64(now)})
		for _, f := range x.flags {
			if !known || f.at(was) != f.at(now) {
				b.Effects = append(b.Effects, Effect{Var: f.id, Value: int64(f.at(now))})
			}
		}
		if within {
			e.addVariants(b, usages[1:])
		}
		if !u.adds() {
			return
		}
	}
}

func (e *enumerator) setGoal(alternatives [][]Condition) {
	if e.out.Goal = alternatives; len(alternatives) == 1 {
		return
	}
	met := e.variable("goal met", 0, "false", "true")
	e.out.Goal = [][]Condition{{is(met, 1)}}
	for _, needs := range alternatives {
		e.out.Actions = append(e.out.Actions, &Action{Name: "meet the goal", Needs: needs, Effects: []Effect{{Var: met, Value: 1}}})
	}
}
