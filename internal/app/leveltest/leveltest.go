// Package leveltest runs the tests of a world file, and its scenario's playthroughs, for kbd test.
package leveltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/headless"
	"github.com/kbd/kbd/world"
)

// Case is one test of a baked file.
type Case struct {
	Name string
	// Seeds is how many seeds it asks for.
	Seeds int

	file  *world.File
	test  *world.Test
	cache *engine.RuleCache
	// recorded is set for a playthrough by itself, whose score is that of seed 0.
	recorded bool
}

// HasAny reports whether a file has tests, or objectives that stand for one.
func HasAny(f *world.File) bool {
	return len(f.Tests) > 0 || f.Scenario != nil && len(f.Scenario.Objectives) > 0
}

// Cases lists a baked file's tests, and then one for each playthrough. A scenario that has objectives and
// nothing else to test it has to be won with no inputs. An error is [world.Problems].
func Cases(f *world.File) ([]*Case, error) {
	var cases []*Case
	cache := &engine.RuleCache{}
	for _, test := range f.Tests {
		cases = append(cases, &Case{Name: test.Name.Value, file: f, test: test, cache: cache})
	}
	if s := f.Scenario; s != nil && len(s.Objectives) > 0 {
		for _, p := range s.Playthroughs {
			test := &world.Test{Name: p.Name, Playthrough: p.Name, Seeds: world.Text{Value: "1"}}
			cases = append(cases, &Case{Name: "playthrough " + p.Name.Value, file: f, test: test, cache: cache, recorded: true})
		}
		if len(cases) == 0 {
			cases = append(cases, &Case{Name: "scenario", file: f, test: &world.Test{Name: world.Text{Pos: s.Pos}}, cache: cache})
		}
	}
	w, err := engine.New(f, engine.Options{Cache: cache})
	if err != nil {
		return nil, err
	}
	var problems world.Problems
	for _, c := range cases {
		_, trial, mistakes := c.compile(w)
		if problems = append(problems, mistakes...); trial != nil {
			c.Seeds = trial.Seeds
		}
	}
	return cases, problems.Err()
}

// compile sets a run up, without changing the world.
func (c *Case) compile(w *engine.World) (game *headless.Game, trial *engine.Trial, problems world.Problems) {
	trial, err := w.Trial(c.test)
	problems, _ = errors.AsType[world.Problems](err)
	if game, err = headless.New(w, c.test.Playthrough.Value); err != nil {
		problems.Addf(c.test.Playthrough.Pos, "%v", err)
	}
	if !c.recorded || w.Seed() != 0 {
		game.Script.Score = nil
	}
	switch outcome := c.test.Outcome; {
	case !outcome.IsSet():
	case !game.HasObjectives():
		problems.Addf(outcome.Pos, "only a scenario with objectives has an outcome")
	case !slices.Contains([]string{"won", "lost", "any"}, outcome.Value):
		problems.Addf(outcome.Pos, "outcome must be won, lost or any, not %q", outcome.Value)
	default:
		game.Script.Outcome = outcome.Value
	}
	return game, trial, problems
}

// Result is what became of a case with one seed.
type Result struct {
	Seed uint64
	// Ran is the simulated time.
	Ran      time.Duration
	Failures world.Problems
}

// Run runs the case until nothing that it expects is open, or its time is up.
func (c *Case) Run(ctx context.Context, seed uint64) (Result, error) {
	w, err := engine.New(c.file, engine.Options{Seed: seed, Cache: c.cache})
	if err != nil {
		return Result{}, err
	}
	game, trial, problems := c.compile(w)
	if err := problems.Err(); err != nil {
		return Result{}, err
	}
	for _, command := range trial.Commands() {
		if err := game.SetUp(command); err != nil {
			return Result{}, err
		}
	}
	t, judged := c.test, game.HasObjectives() && game.Script.Outcome != "any"
	expects := len(t.Must)+len(t.Never)+len(t.Always)+len(t.Finally) > 0
	var events []engine.Event
	ticks := time.Duration(-1)
	done := func() (bool, error) {
		trial.Observe(events)
		events, ticks = events[:0], ticks+1
		if judged {
			return game.Over() && (!t.For.IsSet() || trial.Settled()), nil
		}
		return expects && ticks > 0 && trial.Settled(), nil
	}
	_, err = headless.Run(ctx, game, trial.For, done, func(e *engine.Event) error {
		events = append(events, *e)
		return nil
	})
	r := Result{Seed: seed, Ran: ticks * w.TickLength(), Failures: trial.Failures()}
	if surprise := game.Surprise(); judged && surprise != "" {
		r.Failures.Addf(world.Pos{}, "the scenario is %s after %v, and %s", standing(game.Scenario()), r.Ran, surprise)
	}
	for i := range r.Failures {
		r.Failures[i].Pos = cmp.Or(r.Failures[i].Pos, t.Name.Pos)
	}
	return r, err
}

// standing gives a scenario's outcome and score, with the required objectives that aren't met.
func standing(s *engine.Scenario) string {
	text := fmt.Sprintf("%s with a score of %v", cmp.Or(s.Outcome, "undecided"), s.Score)
	var unmet []string
	for _, o := range s.Objectives {
		if !o.Optional && o.Status != "met" {
			unmet = append(unmet, o.Name+" "+o.Status)
		}
	}
	if len(unmet) > 0 {
		text += " (" + strings.Join(unmet, ", ") + ")"
	}
	return text
}

// RunFlags are those with which kbd run repeats a result.
func (c *Case) RunFlags(r Result) string {
	flags := fmt.Sprintf("--seed %d --for %v", r.Seed, r.Ran)
	if c.test.Playthrough.IsSet() {
		flags += " --playthrough " + c.test.Playthrough.Value
	}
	return flags
}
