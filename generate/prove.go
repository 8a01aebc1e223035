package generate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// proofs has what the planner is asked, as goals, and as its one class the state in which people are put first.
var proofs = sync.OnceValue(func() *world.File { return embedded("proofs") })

// proofBudget bounds each search.
const proofBudget = 50_000

// prove asks the planner whether each person of a level can meet its needs and do its work, and says who can't.
func (g *Generator) prove(ctx context.Context, file *world.File) (unmet []string, err error) {
	baked, err := g.suggester.Bake(file)
	if err != nil {
		return nil, err
	}
	level := *baked.File
	level.Day = proofs().Day
	w, err := engine.New(&level, engine.Options{})
	if err != nil {
		return nil, err
	}
	if err := makeNeedy(w); err != nil {
		return nil, err
	}
	var order [][2]string
	failures, proven := map[[2]string]string{}, map[[3]string]bool{} // By person and need; by role, room and need.
	for _, goal := range proofs().Goals {
		need, _, _ := strings.Cut(goal.Name.Value, " ")
		// A game's library may have done away with a class, and then nobody is of it.
		people, _ := w.Instances(engine.InstanceQuery{Class: goal.For[0].Value.Value})
		for _, person := range people {
			// Those of one role in one room can do the same, but each has a bed of its own.
			key, alike := [2]string{person.ID, need}, [3]string{person.Concept, person.In, need}
			if need == "sleep" {
				alike[0] = person.ID
			}
			if proven[alike] {
				delete(failures, key)
				continue
			}
			plan, err := w.Plan(ctx, engine.PlanRequest{Actor: person.ID, Goal: goal.Want.Value, Fast: true, Nodes: proofBudget})
			if ctx.Err() != nil {
				return nil, ctx.Err()
			} else if err != nil { // There is nothing for the goal to be about.
				plan.Why = strings.TrimPrefix(err.Error(), "goal: ")
			}
			if proven[alike] = plan.Found; plan.Found {
				delete(failures, key)
			} else if failures[key] == "" {
				order, failures[key] = append(order, key), fmt.Sprintf("%s can't %s: %s", person.ID, goal.Name.Value, cmp.Or(plan.Why, string(plan.Reason)))
			}
		}
	}
	for _, key := range order {
		if failures[key] != "" {
			unmet = append(unmet, failures[key])
		}
	}
	return unmet, nil
}

// makeNeedy gives everyone the attributes of the proofs' class, as far as it has them.
func makeNeedy(w *engine.World) error {
	people, err := w.Instances(engine.InstanceQuery{Class: "humanoid"})
	if err != nil {
		return err
	}
	values := map[string]any{}
	for _, a := range proofs().Classes[0].Attributes {
		if values[a.Name.Value] = number(a.Value, 0); slices.Contains([]string{"true", "false"}, a.Value.Value) {
			values[a.Name.Value] = a.Value.Value == "true"
		}
	}
	var commands []engine.Command
	for _, person := range people {
		own := maps.Clone(values)
		maps.DeleteFunc(own, func(name string, _ any) bool { return person.Attributes[name] == nil })
		commands = append(commands, engine.Command{Type: engine.CommandSet, ID: person.ID, Attributes: own})
	}
	_, err = w.Step(0, commands...)
	return err
}
