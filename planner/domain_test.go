package planner

import (
	"fmt"
	"math"
	"sync"
	"testing"
)

func TestMistakesAreReported(t *testing.T) {
	for want, build := range map[string]func(d *Domain) Condition{
		`variable "gold": its range, from 5 to 1, is empty`:  func(d *Domain) Condition { return d.Number("gold", 5, 1).Is(1) },
		`variable "mood": its range, from 0 to -1, is empty`: func(d *Domain) Condition { return Condition{Var: d.Choice("mood").Var} },
		`the goal: "mood" has only the values ["calm" "cross"]`: func(d *Domain) Condition {
			return d.Choice("mood", "calm", "cross").Is("clam")
		},
		`the goal: there is no variable 0`: func(*Domain) Condition { return new(Domain).Fact("another's").Is(true) },
		`action "sulk": "mood" has only the values ["calm"]`: func(d *Domain) Condition {
			mood := d.Choice("mood", "calm")
			d.Add(Action{Name: "sulk", Effects: []Effect{mood.Set("cross")}})
			return mood.Is("calm")
		},
		`action "rob": its cost of -1 must be at least 0 and below 2^60-1`: func(d *Domain) Condition {
			d.Add(Action{Name: "rob", Cost: -1})
			return d.Fact("rich").Is(true)
		},
		`action "mint": an effect on "gold" must lie within ±2^61`: func(d *Domain) Condition {
			gold := d.Number("gold", math.MinInt64, math.MaxInt64)
			d.Add(Action{Name: "mint", Effects: []Effect{gold.Add(math.MaxInt64)}})
			return gold.Is(1)
		},
	} {
		var d Domain
		goal := build(&d)
		if _, err := d.NewState().Plan(t.Context(), Options{}, goal); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWhatIsMissingIsToldInWords(t *testing.T) {
	var d Domain
	lit, gold, mood := d.Fact("lit"), d.Number("gold", -5, 10), d.Choice("mood", "calm", "cross", "furious")
	s := d.NewState()
	if err := s.Apply(lit.Set(true)); err != nil {
		t.Fatal(err)
	}
	for want, goal := range map[string][]Condition{
		"not lit":                                {lit.Is(false)},
		"lit and not lit at once":                {lit.Is(false), lit.Is(true)},
		"gold >= 10, mood == cross":              {gold.AtLeast(10), mood.Is("cross")},
		"gold <= -1":                             {gold.AtMost(-1)},
		"gold == 3":                              {gold.Is(3)},
		"gold between 2 and 4":                   {gold.AtLeast(2), gold.AtMost(4)},
		"gold <= 2 and gold >= 4 at once":        {gold.AtLeast(4), gold.AtMost(2)},
		"gold >= 11, which is above its maximum": {gold.AtLeast(11)},
		"gold <= -6, which is below its minimum": {gold.AtMost(-6)},
		"mood is one of cross, furious":          {{mood.Var, 1, 2}},
		"mood == calm and mood == cross at once": {mood.Is("calm"), mood.Is("cross")},
	} {
		r, err := s.Plan(t.Context(), Options{}, goal...)
		if got := d.Explain(r); err != nil || got != "no plan; missing: "+want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

// chain is five steps, each of which needs the last, among switches that have
// nothing to do with them.
func chain(switches int) (*Domain, Condition) {
	d := &Domain{}
	var needs []Condition
	for i := range 5 {
		for range switches/5 + min(max(switches%5-i, 0), 1) {
			on := d.Fact(fmt.Sprint("switch ", len(d.table.variables)))
			d.Add(Action{Name: "switch on", Cost: 1, Needs: []Condition{on.Is(false)}, Effects: []Effect{on.Set(true)}})
			d.Add(Action{Name: "switch off", Cost: 1, Needs: []Condition{on.Is(true)}, Effects: []Effect{on.Set(false)}})
		}
		done := d.Fact(fmt.Sprint("done ", i))
		d.Add(Action{Name: fmt.Sprint("step ", i), Cost: 1, Needs: needs, Effects: []Effect{done.Set(true)}})
		needs = []Condition{done.Is(true)}
	}
	return d, needs[0]
}

func TestIrrelevantSwitchesCostNoNodes(t *testing.T) {
	var wg sync.WaitGroup
	for _, switches := range []int{0, 12, 1000} {
		d, goal := chain(switches)
		s := d.NewState()
		for range 3 { // They share the domain and the state.
			wg.Go(func() {
				if r, err := s.Plan(t.Context(), Options{}, goal); err != nil || !r.Optimal || r.Cost != 5 || r.Nodes != 11 {
					t.Errorf("among %d: %+v, %v", switches, r, err)
				}
			})
		}
	}
	wg.Wait()
}

func TestPricesAddUpARecipesIngredients(t *testing.T) {
	var d Domain
	feast := Action{Name: "cook", Cost: 1}
	for _, name := range []string{"egg", "leek", "fish", "bean", "plum", "nut"} {
		n := d.Number(name, 0, math.MaxInt64)
		d.Add(Action{Name: "gather " + name, Cost: 2, Effects: []Effect{n.Add(1)}})
		feast.Needs, feast.Effects = append(feast.Needs, n.AtLeast(9)), append(feast.Effects, n.Add(-9))
	}
	fed := d.Fact("fed")
	feast.Effects = append(feast.Effects, fed.Set(true))
	d.Add(feast)
	// There are a million subgoals on the way, and all lie on a cheapest plan.
	if r, err := d.NewState().Plan(t.Context(), Options{Nodes: 2000}, fed.Is(true)); err != nil || !r.Optimal || r.Cost != 109 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAClonedStateChangesAlone(t *testing.T) {
	var d Domain
	lit := d.Fact("lit")
	dark := d.NewState()
	bright := dark.Clone()
	if err := bright.Apply(lit.Set(true)); err != nil || d.Err() != nil || !lit.In(bright) || lit.In(dark) {
		t.Errorf("lit is %v in the clone and %v in the original: %v, %v", lit.In(bright), lit.In(dark), err, d.Err())
	}
	if d.Number("wood", 5, 1); d.Err() == nil {
		t.Error("a number with no values passed")
	}
}
