package engine_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// game is a world under test, with all its events so far.
type game struct {
	*engine.World
	t      *testing.T
	file   *world.File
	events []engine.Event
}

func start(t *testing.T, text string) *game {
	t.Helper()
	file, err := world.Parse("w.yaml", []byte("kbd: 1\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return startFile(t, file, 0)
}

// example starts one of the fixtures.
func example(t *testing.T, name string, seed uint64) *game {
	t.Helper()
	file, err := world.Load("../fixtures/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return startFile(t, file, seed)
}

func startFile(t *testing.T, file *world.File, seed uint64) *game {
	t.Helper()
	baked, err := affordance.Bake(file)
	if err != nil {
		t.Fatal(err)
	}
	return (&game{t: t, file: baked.File}).again(seed)
}

// again starts the game's file afresh.
func (g *game) again(seed uint64) *game {
	g.t.Helper()
	w, err := engine.New(g.file, engine.Options{Seed: seed})
	if err != nil {
		g.t.Fatal(err)
	}
	return &game{World: w, t: g.t, file: g.file}
}

// reload goes on with a copy of the world, made by way of a save.
func (g *game) reload() {
	g.t.Helper()
	var save bytes.Buffer
	err := g.Save(&save)
	if err == nil {
		g.World, err = engine.Restore(&save, engine.Options{})
	}
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) step(d time.Duration, commands ...engine.Command) []engine.CommandResult {
	g.t.Helper()
	out, err := g.Step(d, commands...)
	if err != nil {
		g.t.Fatal(err)
	}
	g.events = append(g.events, out.Events...)
	return out.Results
}

func (g *game) wait(seconds float64) { g.step(time.Duration(seconds*1000+0.5) * time.Millisecond) }

func (g *game) send(commands ...engine.Command) {
	g.t.Helper()
	for i, r := range g.step(0, commands...) {
		if !r.OK {
			g.t.Fatalf("%+v: %s", commands[i], r.Error)
		}
	}
}

// act makes a command of "actor action target [tool]".
func act(words string) engine.Command {
	w := append(strings.Fields(words), "")
	return engine.Command{Type: engine.CommandPerform, Actor: w[0], Action: w[1], Target: w[2], With: w[3]}
}

func (g *game) do(acts ...string) {
	g.t.Helper()
	for _, words := range acts {
		g.send(act(words))
	}
}

// refuses checks that a command is refused for that reason, and changes nothing.
func (g *game) refuses(c engine.Command, why string) {
	g.t.Helper()
	before, events := g.snapshot(), len(g.events)
	if r := g.step(0, c)[0]; r.OK || !strings.Contains(r.Error, why) {
		g.t.Errorf("%+v: got %+v, want a refusal with %q", c, r, why)
	}
	if after := g.snapshot(); after != before || len(g.events) != events {
		g.t.Errorf("%+v was refused, but changed\n%s\nto\n%s", c, before, after)
	}
}

func (g *game) snapshot() string {
	all, _ := g.Instances(engine.InstanceQuery{})
	var b strings.Builder
	for _, inst := range all {
		fmt.Fprintln(&b, inst.ID, inst.In, inst.At, inst.Attributes, inst.Inventory, inst.Doing, inst.Using)
	}
	return b.String()
}

func (g *game) holds(condition string) bool {
	g.t.Helper()
	c, err := g.Condition(condition)
	if err != nil {
		g.t.Fatal(err)
	}
	ok, err := c.Holds()
	if err != nil {
		g.t.Fatal(err)
	}
	return ok
}

func (g *game) expect(conditions ...string) {
	g.t.Helper()
	for _, c := range conditions {
		if !g.holds(c) {
			g.t.Errorf("at %v, not %s:\n%s%s", g.Time(), c, g.snapshot(), g.told(""))
		}
	}
}

// told gives the events of one type, or of all, a line each.
func (g *game) told(only engine.EventType) string {
	var b strings.Builder
	for _, e := range g.events {
		if only == "" || e.Type == only {
			fmt.Fprintln(&b, e)
		}
	}
	return b.String()
}

// plan gives a plan in one line.
func (g *game) plan(actor, goal string) string {
	g.t.Helper()
	p, err := g.Plan(g.t.Context(), engine.PlanRequest{Actor: actor, Goal: goal, Nodes: 200_000})
	if err != nil {
		g.t.Fatal(err)
	}
	if !p.Found {
		return fmt.Sprintf("%s: %s", p.Reason, strings.Join(p.Missing, "; "))
	}
	text := strings.Trim(strings.ReplaceAll(fmt.Sprintf("%q", p.Steps), `" "`, ", "), `["]`)
	if !p.Optimal {
		return fmt.Sprintf("about %v: %s", p.Cost, text)
	}
	return fmt.Sprintf("%v: %s", p.Cost, text)
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
