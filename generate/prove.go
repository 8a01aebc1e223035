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

const (
	// proofBudget bounds each search.
	proofBudget = 50_000
	// proofBatch is how many people are proved in one copy of the level.
	proofBatch = 24
)

// A prover asks the planner what people can do.
type prover struct {
	// proven is by role, room and need: those of one role in one room can do the same.
	proven map[[3]string]bool
	unmet  []string
}

// prove says who among a level's people can't meet its needs or do its work.
func (g *Generator) prove(ctx context.Context, file *world.File, people []string) ([]string, error) {
	baked, err := g.suggester.Bake(file)
	if err != nil {
		return nil, err
	}
	if len(people) == 0 {
		return nil, engine.Check(baked.File).Err()
	}
	p := &prover{proven: map[[3]string]bool{}}
	for batch := range slices.Chunk(people, proofBatch) {
		level := only(baked.File, batch, people)
		level.Day = proofs().Day
		w, err := engine.New(level, engine.Options{})
		if err == nil {
			err = makeNeedy(w)
		}
		if err == nil {
			err = p.ask(ctx, w, batch)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.unmet, nil
}

// only copies a level without the people who aren't in a batch, and without their bedrooms. A plan in the copy is one in
// the whole, and a search that needn't consider every bed and door costs the same in a level of any size.
func only(f *world.File, batch, people []string) *world.File {
	gone, needed, in, doors := map[string]bool{}, map[string]bool{}, map[string]string{}, map[string]int{}
	for _, inst := range f.Instances {
		in[inst.ID.Value] = inst.In.Value
		for _, side := range inst.Joins {
			doors[side.Value]++
		}
	}
	for _, id := range people {
		gone[id] = !slices.Contains(batch, id)
		needed[in[id]] = needed[in[id]] || !gone[id]
	}
	for _, r := range f.Relations {
		room := in[r[2].Value]
		needed[room] = needed[room] || !gone[r[0].Value]
	}
	for _, r := range f.Relations {
		room := in[r[2].Value]
		gone[room] = !needed[room] && doors[room] == 1
	}
	out := *f
	out.Instances = slices.DeleteFunc(slices.Clone(f.Instances), func(inst *world.Instance) bool {
		gone[inst.ID.Value] = gone[inst.ID.Value] || gone[inst.In.Value] || slices.ContainsFunc(inst.Joins, func(side world.Text) bool { return gone[side.Value] })
		return gone[inst.ID.Value]
	})
	out.Relations = slices.DeleteFunc(slices.Clone(f.Relations), func(r []world.Text) bool { return gone[r[0].Value] || gone[r[2].Value] })
	return &out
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

func (p *prover) ask(ctx context.Context, w *engine.World, batch []string) error {
	var order [][2]string
	failures := map[[2]string]string{} // By person and need.
	for _, goal := range proofs().Goals {
		need, _, _ := strings.Cut(goal.Name.Value, " ")
		var people []engine.Instance
		for _, class := range goal.For {
			// A game's library may have done away with a class, and then nobody is of it.
			members, _ := w.Instances(engine.InstanceQuery{Class: class.Value.Value})
			people = append(people, members...)
		}
		for _, person := range people {
			key, alike := [2]string{person.ID, need}, [3]string{person.Concept, person.In, need}
			if need == "sleep" { // Each has a bed of its own.
				alike[0] = person.ID
			}
			if p.proven[alike] || !slices.Contains(batch, person.ID) {
				delete(failures, key)
				continue
			}
			plan, err := w.Plan(ctx, engine.PlanRequest{Actor: person.ID, Goal: goal.Want.Value, Fast: true, Nodes: proofBudget})
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil { // There is nothing for the goal to be about.
				plan.Why = "the level has nothing to do that with"
			}
			if p.proven[alike] = plan.Found; plan.Found {
				delete(failures, key)
			} else if failures[key] == "" {
				order, failures[key] = append(order, key), fmt.Sprintf("%s can't %s: %.300s", person.ID, goal.Name.Value, cmp.Or(plan.Why, string(plan.Reason)))
			}
		}
	}
	for _, key := range order {
		if failures[key] != "" {
			p.unmet = append(p.unmet, failures[key])
		}
	}
	return nil
}
