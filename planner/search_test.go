package planner

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// line is a source whose places lie on a line, place p at p-1.
type line struct {
	vars    []Variable
	actions []*Action
	given   map[*Action]bool
}

func (l *line) Variable(v Var) Variable { return l.vars[v] }

func (l *line) Travel(from, to Place) (int64, bool) { return int64(max(from-to, to-from)), true }

func (l *line) Achievers(want Condition, horizon int64) (fresh []*Action, next int64) {
	next = Never
	for _, a := range l.actions {
		if l.given[a] || !slices.ContainsFunc(a.Effects, func(e Effect) bool { return e.Var == want.Var }) {
			continue
		}
		if bound := a.Cost + int64(max(a.At-1, 0)); bound > horizon {
			next = min(next, bound)
			continue
		}
		l.given[a], fresh = true, append(fresh, a)
	}
	return fresh, next
}

func (l *line) task(goal ...Condition) Task {
	l.given = map[*Action]bool{}
	return Task{Source: l, Goal: [][]Condition{goal}, Start: 1}
}

type state struct {
	values [5]int64
	at     Place
}

func (s state) meets(conditions []Condition) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool { return s.values[c.Var] < c.Min || s.values[c.Var] > c.Max })
}

func (l *line) start() state {
	s := state{at: 1}
	for i, v := range l.vars {
		s.values[i] = v.Start
	}
	return s
}

func (l *line) apply(s state, a *Action) (state, int64) {
	cost := a.Cost
	if a.At != Anywhere {
		walk, _ := l.Travel(s.at, a.At)
		s.at, cost = a.At, cost+walk
	}
	for _, e := range a.Effects {
		x := e.Value
		if e.Add {
			x += s.values[e.Var]
		}
		s.values[e.Var] = min(max(x, l.vars[e.Var].Min), l.vars[e.Var].Max)
	}
	return s, cost
}

// cheapest searches every state forward.
func (l *line) cheapest(goal []Condition) int64 {
	costs, best := map[state]int64{l.start(): 0}, Never
	for todo := []state{l.start()}; len(todo) > 0; todo = todo[1:] {
		s := todo[0]
		if s.meets(goal) {
			best = min(best, costs[s])
		}
		for _, a := range l.actions {
			next, cost := l.apply(s, a)
			if old, seen := costs[next]; s.meets(a.Needs) && (!seen || costs[s]+cost < old) {
				costs[next], todo = costs[s]+cost, append(todo, next)
			}
		}
	}
	return best
}

func randomTask(r *rand.Rand) (*line, []Condition) {
	l := &line{}
	for range 5 {
		top := 1 + r.Int64N(6)
		l.vars = append(l.vars, Variable{Start: r.Int64N(top + 1), Max: top})
	}
	conditions := func(n int) (list []Condition) {
		for range n {
			v := Var(r.IntN(5))
			x := r.Int64N(l.vars[v].Max + 1)
			list = append(list, []Condition{{v, x, x}, {v, x, 99}, {v, -99, x}}[r.IntN(3)])
		}
		return list
	}
	for range 4 + r.IntN(10) {
		a := &Action{Needs: conditions(r.IntN(3)), Cost: r.Int64N(5), At: Place(r.IntN(9))}
		for range 1 + r.IntN(3) {
			a.Effects = append(a.Effects, Effect{Var(r.IntN(5)), r.IntN(2) == 0, r.Int64N(7) - 2})
		}
		l.actions = append(l.actions, a)
	}
	return l, conditions(1 + r.IntN(3))
}

// impatient is Search, but calls in the hard search at once.
func impatient(ctx context.Context, task Task, options Options) Result {
	s := NewSearcher(task, options)
	s.search.finiteAfter = -1
	r, _ := s.Run(ctx, math.MaxInt)
	return r
}

// judge compares a result with the truth.
func (l *line) judge(got Result, goal []Condition, cheapest int64, fast bool) error {
	if got.Found != (cheapest < Never) || !got.Found && got.Reason != Unreachable {
		return fmt.Errorf("got %+v, and the cheapest costs %d", got, cheapest)
	}
	if !got.Found {
		if len(got.Missing) == 0 {
			return errors.New("nothing is said to be missing")
		}
		return nil
	}
	s, total := l.start(), int64(0)
	for _, a := range got.Steps {
		if !s.meets(a.Needs) {
			return errors.New("a step's needs don't hold")
		}
		next, cost := l.apply(s, a)
		s, total = next, total+cost
	}
	if !s.meets(goal) || total != got.Cost || !fast && !got.Optimal || got.Optimal && total != cheapest {
		return fmt.Errorf("got %+v, which really costs %d; the cheapest costs %d", got, total, cheapest)
	}
	return nil
}

var seeds = flag.Uint64("seeds", 1500, "how many random tasks to compare with exhaustive search")

func TestAgreesWithExhaustiveSearch(t *testing.T) {
	solved := uint64(0)
	for seed := range *seeds {
		l, goal := randomTask(rand.New(rand.NewPCG(seed, 0)))
		want := l.cheapest(goal)
		if want < Never {
			solved++
		}
		for _, fast := range []bool{false, true} {
			for i, search := range []func(context.Context, Task, Options) Result{Search, impatient} {
				if err := l.judge(search(t.Context(), l.task(goal...), Options{Fast: fast}), goal, want, fast); err != nil {
					t.Fatalf("seed %d, search %d, fast %v: %v", seed, i, fast, err)
				}
			}
		}
	}
	if solved < *seeds/3 {
		t.Errorf("only %d tasks had a plan", solved)
	}
}

func TestEnumeratingKeepsTheCost(t *testing.T) {
	for seed := range *seeds / 3 {
		r := rand.New(rand.NewPCG(seed, 3))
		l, goal := randomTask(r)
		p := &Problem{Variables: l.vars, Actions: l.actions, Goal: [][]Condition{goal, l.actions[0].Needs}[:1+seed%2], Start: Place(r.IntN(3))}
		p.Travel = func(from, to Place) (int64, bool) {
			cost, _ := l.Travel(from, to)
			return cost, seed%3 > 0 || from <= to
		}
		want := solve(t, p)
		simple, err := p.Enumerate(Never)
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range simple.Actions {
			if a.At != Anywhere || slices.ContainsFunc(a.Needs, func(c Condition) bool { return c.Min != c.Max }) ||
				slices.ContainsFunc(a.Effects, func(e Effect) bool { return e.Add }) {
				t.Fatalf("seed %d: %+v is not simple", seed, a)
			}
		}
		if got := solve(t, simple); got.Found != want.Found || got.Cost != want.Cost {
			t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
		}
	}
}

func solve(t *testing.T, p *Problem) Result {
	t.Helper()
	task, err := p.Task()
	if err != nil {
		t.Fatal(err)
	}
	return Search(t.Context(), task, Options{})
}

func TestOnlyAHorizonTamesAnEndlessNumber(t *testing.T) {
	p := &Problem{
		Variables: []Variable{{Name: "gold", Max: maxMagnitude}, {Max: 1}},
		Actions: []*Action{
			{Effects: []Effect{{0, true, 3}}, Cost: 1},
			{Needs: []Condition{{0, 10, maxMagnitude}}, Effects: []Effect{{0, true, -10}, {1, false, 1}}, Cost: 1},
		},
		Goal: [][]Condition{{{1, 1, 1}}},
	}
	if _, err := p.Enumerate(Never); err == nil || err.Error() != "gold can take more than 4096 values" {
		t.Errorf("without a horizon: %v", err)
	}
	if simple, err := p.Enumerate(5); err != nil || solve(t, simple).Cost != 5 {
		t.Errorf("with a horizon: %v", err)
	}
}

func TestDistantAndIrrelevantActionsAreNotFetched(t *testing.T) {
	near := &Action{Effects: []Effect{{Value: 1}}, Cost: 1, At: 3}
	far := &Action{Effects: []Effect{{Value: 1}}, At: 500}
	other := &Action{Effects: []Effect{{Var: 1, Value: 1}}}
	l := &line{vars: []Variable{{Max: 1}, {Max: 1}}, actions: []*Action{far, other, near}}
	got := Search(t.Context(), l.task(Condition{0, 1, 1}), Options{})
	if !got.Optimal || got.Cost != 3 || l.given[far] || l.given[other] {
		t.Errorf("got %+v after fetching %v", got, l.given)
	}
}

func TestMissingNamesTheRootCause(t *testing.T) {
	const hit, bow, arrow = 0, 1, 2
	l := &line{vars: []Variable{{Max: 1}, {Max: 1}, {Max: 1}}, actions: []*Action{
		{Needs: []Condition{{bow, 1, 1}, {arrow, 1, 1}}, Effects: []Effect{{Var: hit, Value: 1}}},
		{Effects: []Effect{{Var: arrow, Value: 1}}},
	}}
	got := Search(t.Context(), l.task(Condition{hit, 1, 1}), Options{})
	if got.Reason != Unreachable || !slices.Equal(got.Missing, []Condition{{bow, 1, 1}}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEndlessSearchStopsAtItsLimit(t *testing.T) {
	// Steps of two never reach an odd number.
	l := &line{vars: []Variable{{Min: -1 << 60, Max: 1 << 60}}, actions: []*Action{
		{Effects: []Effect{{Add: true, Value: 2}}, Cost: 1}, {Effects: []Effect{{Add: true, Value: -2}}, Cost: 1},
	}}
	if got := Search(t.Context(), l.task(Condition{0, 7, 7}), Options{Nodes: 500}); got.Reason != Budget || got.Nodes > 510 {
		t.Errorf("with 500 nodes: %+v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := Search(ctx, l.task(Condition{0, 7, 7}), Options{}); got.Reason != Budget {
		t.Errorf("cancelled: %+v", got)
	}
}

func TestVerifyHasTheLastWord(t *testing.T) {
	l := &line{vars: []Variable{{Max: 1}}}
	for _, cost := range []int64{1, 1, 4} {
		l.actions = append(l.actions, &Action{Effects: []Effect{{Value: 1}}, Cost: cost})
	}
	for works, want := range []string{"true true 1 ", "true true 1 ", "true false 4 ", "false false 0 unsupported"} {
		for _, search := range []func(context.Context, Task, Options) Result{Search, impatient} {
			task := l.task(Condition{0, 1, 1})
			task.Verify = func(steps []*Action) (int64, bool) {
				return steps[0].Cost, len(steps) == 1 && slices.Index(l.actions, steps[0]) == works
			}
			r := search(t.Context(), task, Options{})
			if got := fmt.Sprintf("%v %v %d %s", r.Found, r.Optimal, r.Cost, r.Reason); got != want {
				t.Errorf("when only action %d works: got %q, want %q", works, got, want)
			}
		}
	}
}

func TestPausesChangeNothing(t *testing.T) {
	pauses := 0
	for seed := range uint64(300) {
		l, goal := randomTask(rand.New(rand.NewPCG(seed, 1)))
		options := Options{Fast: seed%2 == 0}
		begin := func() *Searcher {
			s := NewSearcher(l.task(goal...), options)
			s.search.finiteAfter = int(seed % 20)
			return s
		}
		want, _ := begin().Run(t.Context(), math.MaxInt)
		s := begin()
		got, done := s.Run(t.Context(), 3)
		for ; !done; got, done = s.Run(t.Context(), 3) {
			// Go on with a search that is rebuilt from the nodes spent.
			spent := s.Nodes()
			s = begin()
			if _, done = s.Run(t.Context(), spent); done || s.Nodes() != spent {
				t.Fatalf("seed %d: paused at %d nodes, rebuilt at %d", seed, spent, s.Nodes())
			}
			pauses++
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
		}
	}
	if pauses < 300 {
		t.Errorf("only %d pauses", pauses)
	}
}

func TestAGatheredProblemCostsTheSame(t *testing.T) {
	for seed := range uint64(300) {
		l, goal := randomTask(rand.New(rand.NewPCG(seed, 2)))
		p, err := Gather(t.Context(), l.task(goal...), Never, 100)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := solve(t, p), l.cheapest(goal); got.Found != (want < Never) || got.Found && got.Cost != want {
			t.Fatalf("seed %d: got %+v, and the cheapest costs %d", seed, got, want)
		}
	}
}
