package engine_test

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/world"
)

func rulesWithoutGoals(t *testing.T, r *rand.Rand) string {
	return revised(t, randomRules(r, false), ", goals: [rich, tidy]", "")
}

func commandsWithoutGoals(r *rand.Rand, w *engine.World) []engine.Command {
	return slices.DeleteFunc(randomCommands(r, w, false), func(c engine.Command) bool { return c.Type == engine.CommandPursue })
}

// A world with no plans under way that goes over to the same rules goes on as its twin does.
func TestMigrationToTheSameRulesChangesNothing(t *testing.T) {
	for seed := range historiesToPlay() / 2 {
		r := rand.New(rand.NewPCG(seed, 11))
		text := rulesWithoutGoals(t, r)
		file, w, twin := parseRules(t, text), begin(t, text, seed), begin(t, text, seed)
		for step := range 25 {
			commands := commandsWithoutGoals(r, w)
			d := time.Duration(r.IntN(450)) * time.Millisecond
			if r.IntN(3) == 0 {
				next, report, err := twin.Migrate(file, engine.MigrationOptions{Previous: file})
				if err != nil || len(report.Changes)+len(report.Events) > 0 {
					t.Fatalf("seed %d, step %d: %v, %v\n%s", seed, step, err, report, text)
				}
				twin = next
			}
			if a, b := advance(w, d, commands), advance(twin, d, commands); a != b {
				t.Fatalf("seed %d, step %d:\n%s\nbut the twin has\n%s\n%s", seed, step, strings.Fields(a), strings.Fields(b), text)
			}
		}
	}
}

// Whatever the services become, the world goes on, keeps its coins and water, and can be saved.
func TestMigrationBetweenRandomRules(t *testing.T) {
	for seed := range historiesToPlay() / 2 {
		r := rand.New(rand.NewPCG(seed, 13))
		w := begin(t, randomRules(r, true), seed)
		coins, litres := totals(t, w)
		for round := range 4 {
			for range 6 {
				advance(w, time.Duration(r.IntN(450))*time.Millisecond, randomCommands(r, w, true))
			}
			text := randomRules(r, true) + "tick: " + []string{"100ms", "30ms", "0.25s"}[r.IntN(3)]
			next, _, err := w.Migrate(parseRules(t, text), lossy)
			if err != nil {
				t.Fatalf("seed %d, round %d: %v\n%s", seed, round, err, text)
			}
			twin := restore(t, save(t, next))
			if w = next; advance(w, time.Second, nil) != advance(twin, time.Second, nil) {
				t.Fatalf("seed %d, round %d: the save goes on differently\n%s", seed, round, text)
			}
			if c, l := totals(t, w); c != coins || l != litres {
				t.Fatalf("seed %d, round %d: %v coins and %v l have become %v and %v", seed, round, coins, litres, c, l)
			}
		}
	}
}

// This covers every kind of state that some example has, also those that come later.
func TestEveryExampleMigratesToItself(t *testing.T) {
	paths, _ := fs.Glob(fixtures.FS, "*.yaml")
	more, _ := fs.Glob(fixtures.FS, "*/*.yaml")
	tried := 0
	for _, path := range append(paths, more...) {
		data, _ := fixtures.FS.ReadFile(path)
		file, err := world.Parse(path, data)
		if err != nil || len(file.Instances) > 100 || slices.ContainsFunc(file.Instances, (*world.Instance).Unbaked) || engine.Check(file).Err() != nil {
			continue // It needs baking or another file, or takes long.
		}
		w, err := engine.New(file, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		advance(w, 1500*time.Millisecond, nil)
		next, report, err := w.Migrate(file, engine.MigrationOptions{})
		if err != nil {
			t.Fatalf("%s: %v, %v", path, err, report)
		}
		if slices.ContainsFunc(report.Changes, func(c engine.Change) bool { return c.Kind != engine.ChangeRestarted }) {
			t.Errorf("%s: %v", path, report.Changes)
		}
		if tried++; len(report.Changes) > 0 {
			continue
		}
		state := func(w *engine.World) string {
			advance(w, 5*time.Second, nil)
			all, _ := w.Instances(engine.InstanceQuery{})
			text, _ := json.Marshal(all)
			return string(text)
		}
		if a, b := state(w), state(next); a != b && w.Idle() && next.Idle() {
			t.Errorf("%s goes on as\n%s\nand not as\n%s", path, b, a)
		}
	}
	if tried < 10 {
		t.Errorf("only %d examples were tried", tried)
	}
}
