package engine_test

import (
	"fmt"
	"testing"

	"github.com/kbd/kbd/engine"
)

func press(input string) engine.Command {
	return engine.Command{Type: engine.CommandInput, Input: input}
}

func (g *game) standing() string {
	s := g.Scenario()
	text := fmt.Sprint(s.Contexts, " ", s.Outcome, " ", s.Score)
	for _, o := range s.Objectives {
		text += " " + o.Status
	}
	return text
}

func TestTheFireDrillIsWonOneWayAndLostAnother(t *testing.T) {
	for name, want := range map[string]string{
		"by_the_book":    "[debriefing] won 106 met met met met",
		"takes_the_lift": "[debriefing] lost -20 pending pending failed pending",
	} {
		g := example(t, "fire-drill.yaml", 0)
		p, err := g.Playthrough(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range p.Commands {
			g.wait(c.At.Seconds() - g.Scenario().Seconds)
			g.send(c.Command)
			g.reload()
		}
		g.wait(60)
		same(t, g.standing(), want)
	}
}

func TestAPausedSimulationDoesNotAdvance(t *testing.T) {
	g := example(t, "fire-drill.yaml", 0)
	g.wait(100)
	same(t, fmt.Sprint(g.Tick(), g.standing()), "0[briefing]  0 pending pending pending pending")
	g.refuses(press("alarm"), "paused")
	g.refuses(press("pause"), "no trigger listens to pause in this context")
	g.refuses(press("strat"), `did you mean "start"`)
	g.send(engine.Command{Type: engine.CommandConfigure, Difficulty: "hard"}, press("start"), press("alarm"))
	g.wait(1)
	g.refuses(engine.Command{Type: engine.CommandConfigure, Difficulty: "normal"}, "only before the simulation starts")
	g.send(press("pause"))
	before := g.snapshot()
	g.wait(100)
	g.refuses(act("trainee press alarm"), "paused")
	same(t, g.snapshot(), before)
	same(t, fmt.Sprint(g.Tick(), g.Scenario().Contexts), "10 [drill pause]")
	g.expect("bin.blaze == 43", `difficulty("hard")`)
	g.send(press("pause"))
	g.wait(100)
	same(t, g.standing(), "[debriefing] lost 30 met failed failed pending")
	g.expect("time() == 90.1", "score() == 30", `met("raise_alarm")`)
}

func TestTriggersFireOncePerCause(t *testing.T) {
	g := start(t, `
attributes: {n: {}}
classes: {counter: {attributes: [n]}}
instances: {me: {class: counter}, flag: {class: counter, at: [5, 0, 0]}}
scenario:
  player: me
  contexts: {intro: , play: {simulates: true}, menu: }
  scoring:
    beat: {in: [play], every: 1s, times: 3, points: 1}
    big: {when: player.n > 5, points: 10}
    visit: {near: flag, within: 2, points: 100}
  triggers:
    skip: {in: [intro], after: 2s, replace: play}
    open: {in: [play], input: menu, push: menu}
    close: {in: [menu], after: 1s, pop: true}
    late: {after: 4s, do: [player.n += 1]}
    quit: {input: quit, pop: true}`)
	g.wait(3.5)
	g.send(press("menu"))
	g.wait(3.4)
	g.expect("time() == 3.9", "me.n == 0", "score() == 3")
	for _, x := range []float64{4, 5, 0, 6} {
		g.send(engine.Command{Type: engine.CommandMove, ID: "me", At: []float64{x, 0, 0}}, set("me", "n", x+1))
		g.wait(0.5)
	}
	same(t, fmt.Sprint(g.Scenario().Points), "map[beat:3 big:20 visit:200]")
	g.send(press("quit"))
	g.wait(5)
	g.expect("time() == 5.9")
}

func TestTriggersThatSetEachOtherOffDoNotHang(t *testing.T) {
	g := start(t, `
scenario:
  contexts: {a: {simulates: true}}
  triggers: {again: {in: [a], after: 0s, push: a}}`)
	g.wait(2)
	same(t, g.told(engine.EventError), "error: again: the stack holds its limit of 100 contexts\n")
}
