package finite

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

var seeds = flag.Uint64("seeds", 200, "how many random tasks to compare with exhaustive search")

type state [7]int32

// randomTask has three variables of its own and two pairs. In half the tasks the
// pairs can be swapped.
func randomTask(seed uint64) *Task {
	r := rand.New(rand.NewPCG(seed, 0))
	twin := []int32{0, 1, 2, 5, 6, 3, 4}
	t := &Task{}
	for range 5 {
		size := 2 + r.Int32N(3)
		t.Sizes, t.Start = append(t.Sizes, size), append(t.Start, r.Int32N(size))
	}
	t.Sizes, t.Start = append(t.Sizes, t.Sizes[3:]...), append(t.Start, t.Start[3:]...)
	facts := func(n, among int) (list []Fact) {
		for _, v := range r.Perm(among)[:n] {
			list = append(list, Fact{int32(v), r.Int32N(t.Sizes[v])})
		}
		return list
	}
	swap := func(list []Fact) (swapped []Fact) {
		for _, f := range list {
			swapped = append(swapped, Fact{twin[f.Var], f.Value})
		}
		return swapped
	}
	for range 10 + r.IntN(20) {
		a := Action{facts(r.IntN(4), 7), facts(1+r.IntN(3), 7), r.Int64N(5)}
		if t.Actions = append(t.Actions, a); seed%2 == 0 {
			t.Actions = append(t.Actions, Action{swap(a.Needs), swap(a.Sets), a.Cost})
		}
	}
	t.Goal = facts(3, 5)
	for _, f := range swap(t.Goal) {
		if f.Var > 4 {
			t.Goal = append(t.Goal, f)
		}
	}
	return t
}

func (s state) meets(facts []Fact) bool {
	return !slices.ContainsFunc(facts, func(f Fact) bool { return s[f.Var] != f.Value })
}

func (s state) after(a Action) state {
	for _, f := range a.Sets {
		s[f.Var] = f.Value
	}
	return s
}

// distances searches every state forward.
func distances(t *Task) map[state]int64 {
	costs := map[state]int64{state(t.Start): 0}
	for todo := []state{state(t.Start)}; len(todo) > 0; todo = todo[1:] {
		for _, a := range t.Actions {
			if !todo[0].meets(a.Needs) {
				continue
			}
			next, cost := todo[0].after(a), costs[todo[0]]+a.Cost
			if old, seen := costs[next]; !seen || cost < old {
				costs[next], todo = cost, append(todo, next)
			}
		}
	}
	return costs
}

func always() bool { return true }

func TestEachSearchAgreesWithExhaustiveSearch(t *testing.T) {
	var solved, symmetric uint64
	for seed := range *seeds {
		task, want := randomTask(seed), Never
		for s, cost := range distances(task) {
			if s.meets(task.Goal) {
				want = min(want, cost)
			}
		}
		for _, mode := range []string{"greedy", "A*", "both"} {
			s := New(task, mode == "greedy", always)
			if mode != "greedy" && s.greedy != nil {
				s.greedy.work = headStart
			}
			for done := false; !done; {
				if mode == "A*" && s.greedy != nil {
					s.greedy.work = Never
				}
				done = s.Step()
			}
			now := state(task.Start)
			for _, i := range s.Plan {
				if !now.meets(task.Actions[i].Needs) {
					t.Fatalf("seed %d, %s: a step's needs don't hold", seed, mode)
				}
				now = now.after(task.Actions[i])
			}
			if s.Found != (want < Never) || s.Found && (!now.meets(task.Goal) || mode != "greedy" && s.Cost != want) {
				t.Fatalf("seed %d, %s: found %v at %d; the cheapest costs %d", seed, mode, s.Found, s.Cost, want)
			}
			if mode == "A*" && s.Found {
				solved++
				symmetric += uint64(min(1, len(s.astars[0].symmetries)))
			}
		}
	}
	if solved < *seeds/4 || symmetric < *seeds/10 {
		t.Errorf("only %d tasks had a plan, and %d a symmetry", solved, symmetric)
	}
}

func TestNoEstimateIsTooHigh(t *testing.T) {
	var truth, byPatterns, byCuts int64
	for seed := range *seeds / 4 {
		task := randomTask(seed)
		m := New(task, false, always).model
		m.findTriples(maxPreparationWork)
		m.balances, _ = m.findBalances(maxPreparationWork)
		d, l := newDatabases(m), newLMCut(m)
		var states []subgoal
		costs := distances(task)
		for _, s := range slices.SortedFunc(maps.Keys(costs), func(a, b state) int { return slices.Compare(a[:], b[:]) }) {
			full := m.newSubgoal()
			for v, value := range s {
				full[v] = m.first[v] + value
			}
			states = append(states, full)
			d.sample(full)
		}
		for d.rounds < 7 {
			d.learn()
		}
		for n, s := range states {
			var values state
			for v, f := range s {
				values[v] = f - m.first[v]
			}
			// What is true of a state is true of any part of it.
			s[n%len(s)], s[n/7%len(s)] = free, free
			patterns, cuts := d.estimate(s), l.estimate(s)
			if !m.complete(s) || max(patterns, cuts) > costs[values] {
				t.Fatalf("seed %d: %v costs %d; patterns say %d and cuts %d", seed, values, costs[values], patterns, cuts)
			}
			truth, byPatterns, byCuts = truth+costs[values], byPatterns+patterns, byCuts+cuts
		}
	}
	if min(byPatterns, byCuts) < truth/3 {
		t.Errorf("of %d in all, patterns see only %d and cuts %d", truth, byPatterns, byCuts)
	}
}
