package pddl

import (
	"slices"

	"github.com/kbd/kbd/planner"
)

// encoder turns atoms into values of variables.
type encoder struct {
	*grounder
	out *planner.Problem
	// By atom: the condition that it is true, the condition that it is false, and whether it has a variable yet.
	holds, fails []planner.Condition
	placed       []bool
	// By atom: whether some condition needs it to be false, which no single value of a multi-valued variable can
	// say; and the actions that delete it without having it as a precondition.
	negated  []bool
	deleters [][]*action
}

func (g *grounder) encode(groups [][]int32) *planner.Problem {
	n := len(g.atoms)
	e := &encoder{g, &planner.Problem{Unit: 1}, make([]planner.Condition, n), make([]planner.Condition, n), make([]bool, n), make([]bool, n), make([][]*action, n)}
	for i := range g.actions {
		a := &g.actions[i]
		for _, id := range a.negPre {
			e.negated[id] = true
		}
		for _, id := range a.deletes {
			if !has(a.pre, id) {
				e.deleters[id] = append(e.deleters[id], a)
			}
		}
		for int64(a.cost)*e.out.Unit%one != 0 {
			e.out.Unit *= 10
		}
	}
	for _, l := range g.goal {
		if id, found := g.find(l, nil); found && l.negated {
			e.negated[id] = true
		}
	}
	e.cover(groups)
	for id, a := range g.atoms {
		if a.fluent && !e.placed[id] {
			v := e.fact(call(a.name, g.names(a.objects)), int32(id) < g.initial)
			e.holds[id], e.fails[id] = is(v, 1), is(v, 0)
		}
	}
	for i := range g.actions {
		e.addAction(&g.actions[i])
	}
	e.setGoal()
	return e.out
}

func is(v planner.Var, value int) planner.Condition {
	return planner.Condition{Var: v, Min: int64(value), Max: int64(value)}
}

var truth = []string{"false", "true"}

func (e *encoder) fact(name string, holds bool) planner.Var {
	v := planner.Variable{Name: name, Max: 1, Values: truth}
	if holds {
		v.Start = 1
	}
	e.out.Variables = append(e.out.Variables, v)
	return planner.Var(len(e.out.Variables) - 1)
}

// cover turns mutex groups into variables, always taking the one with the most atoms left.
func (e *encoder) cover(groups [][]int32) {
	var bySize [][][]int32
	file := func(atoms []int32) {
		bySize = append(bySize, make([][][]int32, max(0, len(atoms)+1-len(bySize)))...)
		bySize[len(atoms)] = append(bySize[len(atoms)], atoms)
	}
	for _, atoms := range groups {
		file(atoms)
	}
	for size := len(bySize) - 1; size > 1; size-- {
		for _, atoms := range bySize[size] {
			if atoms = e.usable(atoms); len(atoms) < size {
				file(atoms)
			} else {
				e.choice(atoms)
			}
		}
	}
}

// usable drops from a group the atoms that can't be among one variable's values.
func (e *encoder) usable(atoms []int32) []int32 {
	atoms = slices.DeleteFunc(atoms, func(id int32) bool { return e.placed[id] || e.negated[id] })
	within := func(id int32) bool { return has(atoms, id) }
	// After an action deletes an atom that may not have held, the variable's value still has to be known.
	unclear := func(a *action) bool {
		return !slices.ContainsFunc(a.adds, within) && !slices.ContainsFunc(a.pre, within) &&
			slices.ContainsFunc(atoms, func(id int32) bool { return !has(a.deletes, id) })
	}
	return slices.DeleteFunc(slices.Clone(atoms), func(id int32) bool { return slices.ContainsFunc(e.deleters[id], unclear) })
}

// choice makes a variable whose values are the atoms, and lastly none of them.
func (e *encoder) choice(atoms []int32) {
	id, none := planner.Var(len(e.out.Variables)), len(atoms)
	v := planner.Variable{Start: int64(none), Max: int64(none)}
	for value, atom := range atoms {
		e.placed[atom], e.holds[atom], e.fails[atom] = true, is(id, value), is(id, none)
		if v.Values = append(v.Values, call(e.atoms[atom].name, e.names(e.atoms[atom].objects))); atom < e.initial {
			v.Start = int64(value)
		}
	}
	v.Values = append(v.Values, "none")
	e.out.Variables = append(e.out.Variables, v)
}

func (e *encoder) addAction(a *action) {
	step := Step{a.schema.name, e.names(a.args)}
	out := &planner.Action{Name: step.String(), Data: step, Cost: int64(a.cost) / (one / e.out.Unit)}
	for _, id := range a.pre {
		out.Needs = append(out.Needs, e.holds[id])
	}
	for _, id := range a.negPre {
		out.Needs = append(out.Needs, e.fails[id])
	}
	set := func(c planner.Condition) {
		if !slices.ContainsFunc(out.Effects, func(f planner.Effect) bool { return f.Var == c.Var }) {
			out.Effects = append(out.Effects, planner.Effect{Var: c.Var, Value: c.Min})
		}
	}
	for _, id := range a.adds {
		set(e.holds[id])
	}
	for _, id := range a.deletes {
		// If a precondition gives the variable a value that the action doesn't delete, it keeps that value.
		stays := func(need int32) bool { return e.holds[need].Var == e.holds[id].Var && !has(a.deletes, need) }
		if !slices.ContainsFunc(a.pre, stays) {
			set(e.fails[id])
		}
	}
	if len(out.Effects) > 0 {
		e.out.Actions = append(e.out.Actions, out)
	}
}

func (e *encoder) setGoal() {
	goal := []planner.Condition{}
	for _, l := range e.goal {
		switch id, found := e.find(l, nil); {
		case found && l.fluent && l.negated:
			goal = append(goal, e.fails[id])
		case found && l.fluent:
			goal = append(goal, e.holds[id])
		case e.grounder.holds(l, nil):
		case l.negated:
			goal = append(goal, is(e.fact(e.atomText(l, nil), true), 0))
		default:
			goal = append(goal, is(e.fact(e.atomText(l, nil), false), 1))
		}
	}
	e.out.Goal = [][]planner.Condition{goal}
}
