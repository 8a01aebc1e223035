package pddl

import (
	"fmt"
	"testing"

	"github.com/kbd/kbd/planner"
)

// flock is a task for the ferry with that many sheep to take across, one at a time.
func flock(sheep int) string {
	var objects, init, goal string
	for i := range sheep {
		objects, init, goal = objects+fmt.Sprint(" s", i), init+fmt.Sprintf("(at s%d mainland)", i), goal+fmt.Sprintf("(at s%d isle)", i)
	}
	return fmt.Sprintf("(define (problem flock) (:domain ferry) (:objects isle - shore %s - animal) (:init (moored mainland) %s) (:goal (and %s)))", objects, init, goal)
}

func TestAHardTaskIsSolvedWithinItsBudget(t *testing.T) {
	domain, _ := fixture(t)
	p, err := read(t.Context(), domain, flock(30))
	if err != nil {
		t.Fatal(err)
	}
	task, err := p.Task()
	if err != nil {
		t.Fatal(err)
	}
	// The sheep can be split between the shores in a billion ways.
	if r := planner.Search(t.Context(), task, planner.Options{Nodes: 200_000}); !r.Optimal || r.Cost != 4*30-1 {
		t.Errorf("found %v, optimal %v, cost %d, after %d nodes", r.Found, r.Optimal, r.Cost, r.Nodes)
	}
}
