package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// maxMagnitude bounds the absolute value of every variable and effect.
const maxMagnitude = 1 << 61

// Problem is a task written out in full, as plain data.
type Problem struct {
	// Variables has one entry for each [Var], counting from 0.
	Variables []Variable
	Actions   []*Action
	// Goal lists alternatives, each a set of conditions that must all hold.
	Goal [][]Condition
	// Start and Travel are as in [Task] and [Source]. Without Travel, going from
	// place to place is free.
	Start  Place
	Travel func(from, to Place) (cost int64, direct bool)
	// Unit is the cost that people call 1, where costs are in fixed point. It is
	// a power of ten, and 0 stands for 1.
	Unit int64
}

// Check reports the first thing about the problem that makes no sense.
func (p *Problem) Check() error {
	for _, v := range p.Variables {
		if err := v.check(); err != nil {
			return err
		}
	}
	for _, a := range p.Actions {
		if err := checkAction(a, p.Variables); err != nil {
			return err
		}
	}
	for _, goal := range p.Goal {
		if err := checkConditions(goal, p.Variables); err != nil {
			return fmt.Errorf("the goal: %w", err)
		}
	}
	return nil
}

func (v Variable) check() error {
	switch {
	case v.Min < -maxMagnitude || v.Max > maxMagnitude:
		return fmt.Errorf("variable %q: its range must lie within ±2^61", v.Name)
	case v.Min > v.Max:
		return fmt.Errorf("variable %q: its range, from %d to %d, is empty", v.Name, v.Min, v.Max)
	case v.Start < v.Min || v.Start > v.Max:
		return fmt.Errorf("variable %q: it starts at %d, outside its range of %d to %d", v.Name, v.Start, v.Min, v.Max)
	}
	return nil
}

func checkAction(a *Action, variables []Variable) error {
	if a == nil {
		return errors.New("an action is nil")
	}
	if a.Cost < 0 || a.Cost >= Never/2 {
		return fmt.Errorf("action %q: its cost of %d must be at least 0 and below 2^60-1", a.Name, a.Cost)
	}
	if err := cmp.Or(checkConditions(a.Needs, variables), checkEffects(a.Effects, variables)); err != nil {
		return fmt.Errorf("action %q: %w", a.Name, err)
	}
	return nil
}

func checkEffects(effects []Effect, variables []Variable) error {
	for _, e := range effects {
		if err := e.Var.check(variables); err != nil {
			return err
		}
		if e.Value < -maxMagnitude || e.Value > maxMagnitude {
			return fmt.Errorf("an effect on %q must lie within ±2^61", variables[e.Var].Name)
		}
	}
	return nil
}

func checkConditions(conditions []Condition, variables []Variable) error {
	for _, c := range conditions {
		if err := c.Var.check(variables); err != nil {
			return err
		}
	}
	return nil
}

func (v Var) check(variables []Variable) error {
	switch {
	case v >= 0 && int(v) < len(variables):
		return nil
	case v < 0 && int(^v) < len(variables) && variables[^v].Values != nil: // As Choice.Is marks a bad value.
		return fmt.Errorf("%q has only the values %q", variables[^v].Name, variables[^v].Values)
	}
	return fmt.Errorf("there is no variable %d", v)
}

// Task makes the problem ready for one search, during which it must not change.
// The error is that of [Problem.Check].
func (p *Problem) Task() (Task, error) {
	if err := p.Check(); err != nil {
		return Task{}, err
	}
	t := &table{variables: p.Variables, writers: make([][]int32, len(p.Variables))}
	for _, a := range p.Actions {
		t.add(a)
	}
	return Task{Source: &tableSource{table: t, travel: p.Travel}, Goal: p.Goal, Start: p.Start}, nil
}

// table holds actions by the variables that they change.
type table struct {
	variables []Variable
	actions   []*Action
	writers   [][]int32
}

func (t *table) add(a *Action) {
	index := int32(len(t.actions))
	t.actions = append(t.actions, a)
	for _, e := range a.Effects {
		if list := t.writers[e.Var]; len(list) == 0 || list[len(list)-1] != index {
			t.writers[e.Var] = append(list, index)
		}
	}
}

// tableSource is the Source of one search in a table.
type tableSource struct {
	*table
	travel func(from, to Place) (int64, bool)
	start  []int64  // In place of the first variables' own.
	asked  []uint64 // A bit for each variable.
	fresh  []*Action
}

func (r *tableSource) Variable(id Var) Variable {
	v := r.variables[id]
	if int(id) < len(r.start) {
		v.Start = r.start[id]
	}
	return v
}

func (r *tableSource) Travel(from, to Place) (int64, bool) {
	if r.travel == nil {
		return 0, true
	}
	return r.travel(from, to)
}

func (r *tableSource) Achievers(want Condition, _ int64) ([]*Action, int64) {
	if r.asked == nil {
		r.asked = make([]uint64, len(r.variables)/64+1)
	}
	wasAsked := func(e Effect) bool { return r.asked[e.Var/64]>>(e.Var%64)&1 != 0 }
	if wasAsked(Effect{Var: want.Var}) {
		return nil, Never
	}
	r.fresh = r.fresh[:0]
	for _, i := range r.writers[want.Var] {
		if a := r.actions[i]; !slices.ContainsFunc(a.Effects, wasAsked) {
			r.fresh = append(r.fresh, a)
		}
	}
	r.asked[want.Var/64] |= 1 << (want.Var % 64)
	return r.fresh, Never
}

// Gather writes out all of a task that can matter to a plan that costs at most the
// horizon, which may be [Never]. It fails if that takes more than maxActions actions.
//
// The source must count its variables from 0, and they keep their numbers. Those
// that no condition reads are left as zero values, and the actions are copies
// without the effects on them. [Task.Verify] has no part in the result.
func Gather(ctx context.Context, task Task, horizon int64, maxActions int) (*Problem, error) {
	var f fetcher
	f.begin(task)
	for _, conditions := range task.Goal {
		f.bounds(conditions)
	}
	for complete := false; !complete; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, complete = f.fetchNext(horizon); len(f.actions) > maxActions {
			return nil, fmt.Errorf("the task has more than %d actions", maxActions)
		}
	}
	p := &Problem{Goal: task.Goal, Start: task.Start, Travel: task.Source.Travel}
	for _, want := range f.wants {
		v := want.v
		if v.id < 0 {
			return nil, fmt.Errorf("a variable has the negative number %d", v.id)
		}
		p.Variables = append(p.Variables, make([]Variable, max(0, int(v.id)+1-len(p.Variables)))...)
		p.Variables[v.id] = v.Variable
	}
	for _, a := range f.actions {
		if a.possible {
			kept := *a.Action
			kept.Effects = slices.DeleteFunc(slices.Clone(a.Effects), func(e Effect) bool { return f.vars[e.Var].index < 0 })
			p.Actions = append(p.Actions, &kept)
		}
	}
	return p, nil
}
