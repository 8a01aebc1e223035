package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Domain is a game's facts, numbers and actions, for goal-oriented action planning
// without a world. The zero value is empty and ready for use.
//
// Build it once. After that any number of goroutines may plan in it, each from its
// own [State]. A mistake in building it is reported by [Domain.Err], and by every
// attempt to plan.
type Domain struct {
	table table
	err   error
}

// Fact is a variable that is true or false.
type Fact struct{ Var Var }

// Number is a variable that is a whole number within bounds.
type Number struct{ Var Var }

// Choice is a variable that has one of several named values.
type Choice struct {
	Var    Var
	values []string
}

var booleanNames = []string{"false", "true"}

// Fact declares a fact, which starts false.
func (d *Domain) Fact(name string) Fact {
	return Fact{d.declare(Variable{Name: name, Max: 1, Values: booleanNames})}
}

// Number declares a number, which starts as near 0 as it can. A change that would
// take it past a bound stops there, so an action that spends it should also need
// it. Bounds beyond ±2^61, such as math.MaxInt64, are taken as that.
func (d *Domain) Number(name string, lo, hi int64) Number {
	v := Variable{Name: name, Min: max(lo, -maxMagnitude), Max: min(hi, maxMagnitude)}
	v.Start = v.clamp(0)
	return Number{d.declare(v)}
}

// Choice declares a choice, which starts at its first value.
func (d *Domain) Choice(name string, values ...string) Choice {
	values = slices.Clone(values)
	return Choice{d.declare(Variable{Name: name, Max: int64(len(values) - 1), Values: values}), values}
}

func (d *Domain) declare(v Variable) Var {
	t := &d.table
	d.err, t.variables, t.writers = cmp.Or(d.err, v.check()), append(t.variables, v), append(t.writers, nil)
	return Var(len(t.variables) - 1)
}

// Add adds an action, and returns it as plans will list it. It must not change
// afterwards. A domain has no places, so At has no effect.
func (d *Domain) Add(a Action) *Action {
	a.Needs, a.Effects = slices.Clone(a.Needs), slices.Clone(a.Effects)
	if err := checkAction(&a, d.table.variables); err != nil {
		d.err = cmp.Or(d.err, err)
	} else {
		d.table.add(&a)
	}
	return &a
}

// Err is the first mistake that was made in building the domain, or nil.
func (d *Domain) Err() error { return d.err }

// Explain puts a result in words: the steps and their cost, or what is missing.
func (d *Domain) Explain(r Result) string {
	var parts []string
	for _, a := range r.Steps {
		parts = append(parts, a.Name)
	}
	for _, c := range r.Missing {
		parts = append(parts, d.table.variables[c.Var].Describe(c))
	}
	switch list := strings.Join(parts, ", "); {
	case r.Found && len(parts) == 0:
		return "the goal is met already"
	case r.Found:
		return fmt.Sprintf("%s (cost %d)", list, r.Cost)
	case r.Reason == Unreachable:
		return "no plan; missing: " + list
	case r.Reason == Unsupported:
		return "no plan that passed verification"
	}
	return "no plan found within the budget"
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Is is the condition that the fact has the value.
func (f Fact) Is(value bool) Condition { return Condition{f.Var, bit(value), bit(value)} }

// Set is the effect of giving the fact the value.
func (f Fact) Set(value bool) Effect { return Effect{Var: f.Var, Value: bit(value)} }

// In reads the fact in a state.
func (f Fact) In(s *State) bool { return s.value(f.Var) != 0 }

// Is is the condition that the number has the value.
func (n Number) Is(value int64) Condition { return Condition{n.Var, value, value} }

// AtLeast is the condition that the number has the value or a higher one.
func (n Number) AtLeast(value int64) Condition { return Condition{n.Var, value, maxMagnitude} }

// AtMost is the condition that the number has the value or a lower one.
func (n Number) AtMost(value int64) Condition { return Condition{n.Var, -maxMagnitude, value} }

// Set is the effect of giving the number the value.
func (n Number) Set(value int64) Effect { return Effect{Var: n.Var, Value: value} }

// Add is the effect of adding an amount, which may be negative.
func (n Number) Add(amount int64) Effect { return Effect{n.Var, true, amount} }

// In reads the number in a state.
func (n Number) In(s *State) int64 { return s.value(n.Var) }

// Is is the condition that the choice has the value. For a value that it doesn't
// have, whatever is given the condition reports an error.
func (c Choice) Is(value string) Condition {
	if i := slices.Index(c.values, value); i >= 0 {
		return is(c.Var, i)
	}
	return Condition{Var: ^c.Var}
}

// Set is the effect of giving the choice the value, and fails as Is does.
func (c Choice) Set(value string) Effect {
	after := c.Is(value)
	return Effect{Var: after.Var, Value: after.Min}
}

// In reads the choice in a state.
func (c Choice) In(s *State) string { return c.values[s.value(c.Var)] }

// State is a value for each variable of a domain, such as one character's view of
// things. Goroutines may share it while none changes it.
type State struct {
	domain *Domain
	values []int64 // As far as any was changed.
}

// NewState gives a state in which every variable has its starting value.
func (d *Domain) NewState() *State { return &State{domain: d} }

// Clone gives a copy that changes on its own.
func (s *State) Clone() *State { return &State{s.domain, slices.Clone(s.values)} }

func (s *State) value(v Var) int64 {
	if int(v) < len(s.values) {
		return s.values[v]
	}
	return s.domain.table.variables[v].Start
}

// Apply changes the state, by what the game has seen or by a step's effects. If it
// fails, it changes nothing.
func (s *State) Apply(effects ...Effect) error {
	variables := s.domain.table.variables
	if err := checkEffects(effects, variables); err != nil {
		return err
	}
	for _, e := range effects {
		for len(s.values) <= int(e.Var) {
			s.values = append(s.values, variables[len(s.values)].Start)
		}
		s.values[e.Var] = variables[e.Var].after(s.values[e.Var], e)
	}
	return nil
}

// Meets reports whether all the conditions hold, such as a step's needs.
func (s *State) Meets(conditions ...Condition) bool {
	return checkConditions(conditions, s.domain.table.variables) == nil &&
		!slices.ContainsFunc(conditions, func(c Condition) bool { return s.value(c.Var) < c.Min || s.value(c.Var) > c.Max })
}

// Plan finds a cheapest way from the state to one that meets all of the goal. Having
// no plan is an answer; the error is for a mistake in the domain or the goal.
func (s *State) Plan(ctx context.Context, options Options, goal ...Condition) (Result, error) {
	task, err := s.Task(goal...)
	if err != nil {
		return Result{}, err
	}
	return Search(ctx, task, options), nil
}

// Task is the task that Plan solves, for one [Searcher] or for [Gather]. Later
// changes to the state don't affect it. Append to its Goal for alternatives.
func (s *State) Task(goal ...Condition) (Task, error) {
	if s.domain.err != nil {
		return Task{}, s.domain.err
	}
	if err := checkConditions(goal, s.domain.table.variables); err != nil {
		return Task{}, fmt.Errorf("the goal: %w", err)
	}
	return Task{Source: &tableSource{table: &s.domain.table, start: slices.Clone(s.values)}, Goal: [][]Condition{goal}}, nil
}
