// Package headless runs a world with no game attached, for the command line: it gives a
// scenario the inputs of a playthrough, and judges the outcome.
package headless

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kbd/kbd/engine"
)

// Game is a world that is played by a playthrough, if it has one.
type Game struct {
	*engine.World
	// Script has the inputs that are still to come, and what is expected.
	Script engine.Playthrough
	// Warn, if it is set, is told of each input that did nothing.
	Warn func(message string)

	clock  time.Duration
	before []engine.Event // Of setting it up.
}

// New plays a world by the playthrough with that name, by its first if the name is empty, or by "none".
func New(w *engine.World, name string) (*Game, error) {
	g := &Game{World: w, Script: engine.Playthrough{Outcome: "won"}}
	if s := w.Scenario(); s != nil {
		g.clock = time.Duration(s.Seconds*1e6+0.5) * time.Microsecond
		name = cmp.Or(name, append(s.Playthroughs, "")[0])
	}
	var err error
	if name != "" && name != "none" {
		g.Script, err = w.Playthrough(name)
	}
	// A saved game has had its earlier inputs.
	g.Script.Commands = slices.DeleteFunc(g.Script.Commands, func(c engine.TimedCommand) bool { return c.At <= g.clock-w.TickLength() })
	return g, err
}

// SetDifficulty overrides the playthrough's difficulty, and so accepts any score.
func (g *Game) SetDifficulty(name string) error {
	g.Script.Commands = slices.DeleteFunc(g.Script.Commands, func(c engine.TimedCommand) bool { return c.Type == engine.CommandConfigure })
	g.Script.Score = nil
	return g.SetUp(engine.Command{Type: engine.CommandConfigure, Difficulty: name})
}

// SetUp gives a command before the game starts. Its events come with the first step.
func (g *Game) SetUp(c engine.Command) error {
	out, err := g.World.Step(0, c)
	if g.before = append(g.before, out.Events...); err == nil && !out.Results[0].OK {
		err = errors.New(out.Results[0].Error)
	}
	return err
}

// Step also gives the inputs whose time has come. One that is refused is lost, as a
// player's would be.
func (g *Game) Step(d time.Duration, commands ...engine.Command) (engine.StepResult, error) {
	for ; len(g.Script.Commands) > 0 && g.Script.Commands[0].At <= g.clock; g.Script.Commands = g.Script.Commands[1:] {
		commands = append(commands, g.Script.Commands[0].Command)
	}
	out, err := g.World.Step(d, commands...)
	for i, r := range out.Results {
		if !r.OK && g.Warn != nil {
			g.Warn(fmt.Sprintf("%s %s at %v did nothing: %s", commands[i].Type, commands[i].Input, g.clock, r.Error))
		}
	}
	out.Events, g.before, g.clock = slices.Insert(out.Events, 0, g.before...), nil, g.clock+d
	return out, err
}

// HasObjectives reports whether there is an outcome to judge.
func (g *Game) HasObjectives() bool {
	s := g.Scenario()
	return s != nil && len(s.Objectives) > 0
}

// Over reports whether the scenario's outcome is decided, or its last context left.
func (g *Game) Over() bool {
	s := g.Scenario()
	return s != nil && (s.Outcome != "" || len(s.Contexts) == 0)
}

// Surprise says how the game differs from what was expected of its end, if it does.
func (g *Game) Surprise() string {
	if !g.HasObjectives() {
		return ""
	}
	s, want := g.Scenario(), g.Script
	isRequired := func(o engine.Objective) bool { return !o.Optional }
	switch {
	case s.Outcome == "" && want.Outcome == "won" && !slices.ContainsFunc(s.Objectives, isRequired):
	case s.Outcome != want.Outcome:
		return "it should have been " + want.Outcome
	case want.Score != nil && *want.Score != s.Score:
		return fmt.Sprintf("the score should have been %v", *want.Score)
	}
	return ""
}

// Stepper is a world or a [Game].
type Stepper interface {
	TickLength() time.Duration
	Step(time.Duration, ...engine.Command) (engine.StepResult, error)
}

// Run ticks a world until done says so or the time is up, showing each event.
func Run(ctx context.Context, w Stepper, limit time.Duration, done func() (bool, error), show func(*engine.Event) error) (bool, error) {
	for spent := time.Duration(0); ; spent += w.TickLength() {
		if reached, err := done(); reached || err != nil || spent+w.TickLength() > limit {
			return reached, err
		}
		if ctx.Err() != nil {
			return false, fmt.Errorf("interrupted after %v of simulated time", spent)
		}
		out, err := w.Step(w.TickLength())
		for i := range out.Events {
			err = cmp.Or(err, show(&out.Events[i]))
		}
		if err != nil {
			return false, err
		}
	}
}
