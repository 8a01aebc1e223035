package planner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/kbd/kbd/planner"
)

func Example() {
	var d planner.Domain
	axe, warm := d.Fact("has axe"), d.Fact("warm")
	wood := d.Number("wood", 0, 10)

	d.Add(planner.Action{Name: "fetch axe", Cost: 3, Effects: []planner.Effect{axe.Set(true)}})
	d.Add(planner.Action{Name: "gather twigs", Cost: 4, Effects: []planner.Effect{wood.Add(1)}})
	d.Add(planner.Action{
		Name: "chop", Cost: 2,
		Needs: []planner.Condition{axe.Is(true)}, Effects: []planner.Effect{wood.Add(2)},
	})
	d.Add(planner.Action{
		Name: "light fire", Cost: 1,
		Needs: []planner.Condition{wood.AtLeast(4)}, Effects: []planner.Effect{wood.Add(-4), warm.Set(true)},
	})

	plan, err := d.NewState().Plan(context.Background(), planner.Options{}, warm.Is(true))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.Explain(plan))
	// Output: fetch axe, chop, chop, light fire (cost 8)
}

func ExampleDomain_Explain() {
	var d planner.Domain
	fed, bow, gold := d.Fact("fed"), d.Fact("has bow"), d.Number("gold", 0, 100)
	d.Add(planner.Action{Name: "hunt", Needs: []planner.Condition{bow.Is(true)}, Effects: []planner.Effect{fed.Set(true)}})
	d.Add(planner.Action{
		Name:  "buy bow",
		Needs: []planner.Condition{gold.AtLeast(20)}, Effects: []planner.Effect{gold.Add(-20), bow.Set(true)},
	})

	plan, err := d.NewState().Plan(context.Background(), planner.Options{}, fed.Is(true))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.Explain(plan))
	// Output: no plan; missing: gold >= 20
}

// A state follows what the game sees, and what each step does.
func ExampleState_Apply() {
	var d planner.Domain
	place, fish := d.Choice("place", "hut", "lake"), d.Number("fish", 0, 5)
	for _, to := range []string{"hut", "lake"} {
		d.Add(planner.Action{Name: "go to " + to, Cost: 5, Effects: []planner.Effect{place.Set(to)}})
	}
	d.Add(planner.Action{Name: "fish", Cost: 1, Needs: []planner.Condition{place.Is("lake")}, Effects: []planner.Effect{fish.Add(1)}})

	s := d.NewState()
	if err := s.Apply(fish.Set(1)); err != nil {
		log.Fatal(err)
	}
	plan, err := s.Plan(context.Background(), planner.Options{}, fish.AtLeast(2), place.Is("hut"))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range plan.Steps {
		if !s.Meets(step.Needs...) {
			break // Things have changed, so plan again.
		}
		if err := s.Apply(step.Effects...); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: at the %s with %d fish\n", step.Name, place.In(s), fish.In(s))
	}
	// Output:
	// go to lake: at the lake with 1 fish
	// fish: at the lake with 2 fish
	// go to hut: at the hut with 2 fish
}

func ExampleSearcher() {
	var d planner.Domain
	bricks := d.Number("bricks", 0, 1000)
	d.Add(planner.Action{Name: "lay brick", Cost: 1, Effects: []planner.Effect{bricks.Add(1)}})
	task, err := d.NewState().Task(bricks.AtLeast(250))
	if err != nil {
		log.Fatal(err)
	}

	search := planner.NewSearcher(task, planner.Options{})
	for frame := 1; ; frame++ {
		if plan, done := search.Run(context.Background(), 100); done {
			fmt.Println(len(plan.Steps), "steps, in frame", frame)
			break
		}
	}
	// Output: 250 steps, in frame 3
}
