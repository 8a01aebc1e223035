package ground

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/engine/internal/system"
	"github.com/kbd/kbd/planner"
	"github.com/kbd/kbd/world"
)

var worlds = flag.Uint64("worlds", 120, "how many random worlds to plan in")

func load(t testing.TB, text, goal string) (*sim.Sim, Request) {
	t.Helper()
	file, err := world.Parse("random", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	m, problems := model.Compile(file)
	if m == nil {
		t.Fatalf("%v\n%s", problems, text)
	}
	s, _ := system.New(m, 0)
	r := Request{Options: planner.Options{Nodes: 200_000}}
	r.Env.Roles[model.Actor] = s.Lookup("ada")
	if r.Want, err = m.Condition(world.Text{Value: goal}, true, s); err != nil {
		t.Fatal(err)
	}
	return s, r
}

// move is an act by ids, which mean the same whenever a path is replayed.
type move struct {
	state.ActionRef
	side state.Handle
}

func (m move) do(s *sim.Sim, actor state.Handle) (model.Value, error) {
	return rehearse.Act(s, sim.Act{Actor: actor, Service: m.Service, Target: s.Store.SingleOut(m.Target), Tool: s.Store.SingleOut(m.Tool), Side: m.side})
}

// everything singles out all stock and lists every instance.
func everything(s *sim.Sim) []state.Handle {
	for _, h := range s.Members(nil) {
		for _, stock := range s.Stock(h) {
			for range stock.Count {
				s.Store.Pick(h, stock.Class, func(h state.Handle) bool { return h < 0 })
			}
		}
	}
	return s.Members(nil)
}

func fingerprint(s *sim.Sim) string {
	var b strings.Builder
	for _, h := range everything(s) {
		name, _, _ := strings.Cut(s.ID(h), "#")
		fmt.Fprint(&b, name, s.Class(h).ID, s.IsPart(h), s.Relations(h), s.Holder(h), [3]model.Value(s.Position(h)))
		for _, v := range s.Attributes(h) {
			fmt.Fprint(&b, " ", int64(v.Value))
		}
	}
	return b.String()
}

func moves(s *sim.Sim, actor state.Handle) (list []move) {
	for _, target := range everything(s) {
		for _, service := range s.Class(target).Services {
			tools := []state.Handle{0}
			if !s.Class(actor).Performs(service) {
				continue
			} else if service.With != nil {
				tools = s.Contents(actor, service.With)
			}
			for _, tool := range tools {
				for _, side := range s.Sides(s.Outermost(target)) {
					list = append(list, move{s.Actions.Ref(sim.Act{Service: service, Target: target, Tool: tool}), side})
				}
			}
		}
	}
	return list
}

// exhaustive searches forward through the simulation itself, cheapest first. It
// gives the cost of a cheapest plan or, if it gives up, a cost that none is below.
func exhaustive(s *sim.Sim, r Request) (cost model.Value, found, gaveUp bool) {
	type path struct {
		moves []move
		cost  model.Value
		key   string
	}
	actor, open, done := r.Env.Roles[model.Actor], []path{{}}, map[string]bool{}
	for len(open) > 0 && !found {
		p := open[0]
		if open, cost = open[1:], p.cost; done[p.key] {
			continue
		}
		if done[p.key] = true; len(done) > 300 {
			return cost, false, true
		}
		s.DryRun(func() {
			for _, m := range p.moves {
				_, _ = m.do(s, actor)
			}
			found, _ = s.Holds(r.Want, &r.Env)
			for _, m := range moves(s, actor) {
				s.DryRun(func() {
					if price, err := m.do(s, actor); err == nil {
						next := path{append(slices.Clip(p.moves), m), p.cost + price, fingerprint(s)}
						i, _ := slices.BinarySearchFunc(open, next.cost+1, func(p path, c model.Value) int { return int(p.cost - c) })
						open = slices.Insert(open, i, next)
					}
				})
			}
		})
	}
	return cost, found, false
}

// The planner may fall short, but what it claims must be true.
func TestPlansAgreeWithExhaustiveSearch(t *testing.T) {
	t.Run("core", func(t *testing.T) { compareWithExhaustiveSearch(t, core, *worlds, *worlds/20) })
	t.Run("structured", func(t *testing.T) { compareWithExhaustiveSearch(t, structured, *worlds/2, *worlds/6) })
	t.Run("cramped", func(t *testing.T) { compareWithExhaustiveSearch(t, cramped, *worlds/3, *worlds/20) })
}

func compareWithExhaustiveSearch(t *testing.T, rich richness, count, maxShort uint64) {
	tally := map[string]uint64{}
	for seed := range count {
		text, goal := randomWorld(seed, rich)
		s, r := load(t, text, goal)
		if seed%3 > 0 {
			goal = wander(s, seed, false)
			s, r = load(t, text, goal)
		}
		before := stateOf(s)
		plan := New(s).Plan(t.Context(), r)
		if stateOf(s) != before {
			t.Fatalf("seed %d: planning changed the world", seed)
		}
		cost, found, gaveUp := exhaustive(s, r)
		wrong := plan.Found && (plan.Cost < cost || !found && !gaveUp) ||
			found && (plan.Optimal && plan.Cost != cost || plan.Reason == planner.Unreachable)
		if wrong {
			t.Errorf("seed %d: %s\nplanned %s\nexhaustive search: %v %v\n%s", seed, goal, summary(s, plan), found, cost, text)
		}
		if plan.Found {
			if err := carryOut(s, r, plan); err != nil {
				t.Errorf("seed %d: %s, by %s: %v\n%s", seed, goal, summary(s, plan), err, text)
			}
		}
		switch {
		case plan.Optimal && len(plan.Steps) > 0:
			tally["cheapest"]++
		case plan.Optimal || plan.Reason == planner.Unreachable:
			tally["met or unreachable"]++
		default:
			tally["short"]++
			if !plan.Found && found {
				tally["missed"]++
			} else if found && plan.Cost > cost {
				tally["dearer"]++
			}
			t.Logf("seed %d falls short on %s: %v %v %s %v; exhaustive search: %v %v", seed, goal, plan.Found, plan.Cost, plan.Reason, plan.Missing, found, cost)
		}
	}
	if t.Log(tally); tally["cheapest"] < count/3 || tally["short"] > maxShort {
		t.Errorf("too few worlds were settled: %v", tally)
	}
}

// Time can't be searched exhaustively. But a goal that random play has reached is
// not unreachable, and most get a plan that works tick by tick.
func TestPlansThatWaitAgreeWithRandomPlay(t *testing.T) {
	tally := map[string]uint64{}
	for seed := range *worlds {
		text, _ := randomWorld(seed, timed)
		s, _ := load(t, text, "true")
		goal := wander(s, seed, true)
		s, r := load(t, text, goal)
		r.Options.Nodes = 20_000
		before := stateOf(s)
		plan := New(s).Plan(t.Context(), r)
		if plan.Reason == planner.Unreachable || stateOf(s) != before {
			t.Errorf("seed %d: %s: %s\n%s", seed, goal, summary(s, plan), text)
		}
		if !plan.Found {
			tally["missed"]++
			t.Logf("seed %d: %s: %s", seed, goal, summary(s, plan))
		} else if err := carryOut(s, r, plan); err != nil {
			// A rehearsal leaves out the time that passes before the first wait.
			tally["overtaken"]++
			t.Logf("seed %d: %s, by %s: %v", seed, goal, summary(s, plan), err)
		} else {
			tally["worked"]++
		}
	}
	if t.Log(tally); tally["worked"] < *worlds*98/100 {
		t.Errorf("too few plans worked: %v", tally)
	}
}

func stateOf(s *sim.Sim) (text string) {
	s.DryRun(func() { text = fmt.Sprint(s.Now, s.Changes.Revision, s.Youngest(), fingerprint(s)) })
	return text
}
