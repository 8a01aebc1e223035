package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kbd/kbd/engine"
)

// delegated starts the world in which the game carries out Ada's steps.
func delegated(t *testing.T) *game {
	g := story(t, "09-game-steps")
	g.send(engine.Command{Type: engine.CommandDelegate, Actor: "ada", Seconds: 10})
	g.wait(0.1)
	return g
}

// given is the last step that the game has been given.
func (g *game) given() engine.Event {
	for _, e := range slices.Backward(g.events) {
		if e.Step != "" && e.Type != engine.EventCancelled {
			return e
		}
	}
	return engine.Event{}
}

func (g *game) expectStep(want string) {
	g.t.Helper()
	e := g.given()
	same(g.t, fmt.Sprint(e.Step, " ", e.Type, " ", e.Target, " ", e.At, e.Animation), want)
}

func done(step string) engine.Command { return engine.Command{Type: engine.CommandDone, Step: step} }

func TestTheGameCarriesOutTheSteps(t *testing.T) {
	g := delegated(t)
	g.expectStep("1 walking near [7 0 0]")
	g.wait(8)
	g.expect("distance(ada, near) == 7")
	g.World = restore(t, save(t, g.World))
	g.send(done("1"))
	g.expectStep("2 started near [7 0 0]eat")
	g.World = restore(t, save(t, g.World))
	if m := g.mind("ada"); !m.Delegated || m.Step != "2" || g.given().Seconds != 5 {
		t.Errorf("%+v", m)
	}
	// Where the game leaves her while she eats is its own affair.
	g.send(engine.Command{Type: engine.CommandLocate, Positions: []engine.Position{{ID: "ada", At: []float64{5, 0, 0}}}})
	g.wait(8)
	g.expect("exists(near)")
	same(t, fmt.Sprint(g.step(0, done("1"), done("2"), done("2"))), fmt.Sprint([]engine.CommandResult{
		{OK: true, Skipped: []string{"1"}}, {OK: true}, {OK: true, Skipped: []string{"2"}},
	}))
	g.wait(0.1)
	same(t, g.life("ada"), "eat near, met:eat")
	g.refuses(done("3"), "no step 3")
	g.refuses(done("first"), "not the id of a step")
	g.refuses(engine.Command{Type: engine.CommandDelegate, Seconds: -1}, "between 0 and")
	g.refuses(engine.Command{Type: engine.CommandDelegate, Actor: "nobody"}, "nobody")
}

func TestAfterAFailedStepAnAgentTriesAnotherWay(t *testing.T) {
	g := delegated(t)
	g.send(engine.Command{Type: engine.CommandFail, Step: "1", Message: "no path", Seconds: 60})
	g.wait(0.5)
	g.expectStep("2 walking far [-14 0 0]")
	same(t, g.told(engine.EventFailed), "ada fails: eat near, since no path\n")
	same(t, fmt.Sprint(g.mind("ada").Blocked), "[{near 601}]")

	// The walk should take 10 s, and she waits 10 s more for word of it.
	g.wait(25)
	same(t, fmt.Sprint(g.when("ada", engine.EventCancelled)), "[202]")
	same(t, g.goals("ada"), "eat 60 blocked failed")
	g.wait(6)
	g.expectStep("3 walking far [-14 0 0]")
}

func TestAWalksTimeOutFollowsTheTravelAnswer(t *testing.T) {
	g := story(t, "09-game-steps")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "far"}, engine.Command{Type: engine.CommandDelegate, Seconds: 10})
	g.wait(6)
	// The answer comes late, when Ada is on her way round. 140 m take her 100 s.
	g.send(engine.Command{Type: engine.CommandLocate, Positions: []engine.Position{{ID: "ada", At: []float64{0, 8, 0}}}},
		engine.Command{Type: engine.CommandTravel, Origin: []float64{0, 0, 0}, At: []float64{7, 0, 0}, Cost: 140})
	for range 11 {
		g.reload()
		g.wait(10)
	}
	same(t, fmt.Sprint(g.when("ada", engine.EventCancelled)), "[1100]")
}

func TestBackoffGrowsUntilAFarTargetGetsItsTurn(t *testing.T) {
	g := start(t, `
include: [std]
instances:
  janitor: {asset: janitor}
  a: {class: mess, at: [3, 0, 0]}
  b: {class: mess, at: [0, 4, 0]}
  c: {class: mess, at: [-5, 0, 0]}
  far: {class: mess, at: [0, -20, 0]}`)
	g.send(engine.Command{Type: engine.CommandDelegate})
	for range 24 {
		// The game takes a while to find that there is no path.
		g.wait(6)
		if step := g.given(); step.Target == "far" {
			g.send(done(step.Step))
		} else {
			g.send(engine.Command{Type: engine.CommandFail, Step: step.Step})
		}
	}
	g.expect("!exists(far)")
}

func TestBackoffIsSavedAndEndsWithASuccess(t *testing.T) {
	g := start(t, `
attributes: {water: {}}
goals: {draw: {want: actor.water > was(actor.water)}}
classes:
  well: {services: {draw: {action: draw, do: [actor.water += 1]}}}
  carrier: {attributes: [water], can: [draw], goals: [draw]}
instances: {ada: {class: carrier}, well: {class: well, at: [5, 0, 0]}}`)
	g.send(engine.Command{Type: engine.CommandDelegate})
	report := func(as engine.CommandType) (blockedFor int64) {
		for g.mind("ada").Step == "" {
			g.wait(1)
		}
		g.send(engine.Command{Type: as, Step: g.mind("ada").Step})
		g.reload()
		g.wait(0.1)
		if blocked := g.mind("ada").Blocked; len(blocked) > 0 {
			return (blocked[0].UntilTick - g.Tick() + 1) / 10
		}
		return 0
	}
	const fail, done = engine.CommandFail, engine.CommandDone
	same(t, fmt.Sprint(report(fail), report(fail), report(done), report(fail), report(done), report(done), report(fail)), "10 20 0 40 0 0 10")
}

func TestADroppedStepIsCancelled(t *testing.T) {
	g := delegated(t)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "near"})
	g.wait(0.1)
	g.expectStep("2 walking far [-14 0 0]")
	g.send(done("1"), engine.Command{Type: engine.CommandUndelegate})
	g.wait(20)
	same(t, g.told(engine.EventCancelled), "ada drops step 1, since it was interrupted\nada drops step 2, since its steps have changed hands between kbd and the game\n")
	same(t, g.life("ada"), "eat far, met:eat")
}

func TestAWalkFollowsATargetThatHasMoved(t *testing.T) {
	g := delegated(t)
	r := g.step(0, engine.Command{Type: engine.CommandLocate, Positions: []engine.Position{{ID: "gone", At: []float64{0, 0, 0}}, {ID: "near", At: []float64{7, 5, 0}}}}, done("1"))
	same(t, fmt.Sprint(r[0].OK, r[0].Skipped), "true [gone]")
	g.expectStep("2 walking near [7 5 0]")
	g.refuses(engine.Command{Type: engine.CommandLocate, Positions: []engine.Position{{ID: "near", At: []float64{1, 1, 1}}, {ID: "far"}}}, "positions[1], of far")
}

func TestTheGameCanBlockATargetOrADoor(t *testing.T) {
	g := story(t, "09-game-steps")
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandBlock, Actor: "ada", Target: "near", Seconds: 100})
	g.wait(20)
	same(t, g.life("ada"), "eat far, met:eat")

	g = story(t, "03-replanning")
	g.wait(7)
	g.send(engine.Command{Type: engine.CommandBlock, Actor: "ada", Target: "front_door", Seconds: 100})
	g.wait(13)
	g.expect("distance(ada, side_door) < 3")
}

func TestABlockedThingIsNotCountedAmongItsLike(t *testing.T) {
	g := start(t, `
attributes: {cheer: {}}
goals: {cheer_up: {want: actor.cheer >= 40}}
classes:
  token: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  jukebox: {services: {play: {action: use, demands: [{class: token}], do: [actor.cheer += 40]}}}
  regular: {attributes: [cheer], goals: [cheer_up], can: [take, use]}
instances:
  jukebox: {class: jukebox, at: [0, 6, 0]}
  token: {class: token, at: [0, 3, 0]}
  mabel: {class: regular}`)
	g.send(engine.Command{Type: engine.CommandBlock, Actor: "mabel", Target: "token", Seconds: 100})
	g.wait(1)
	same(t, g.told(engine.EventGoalBlocked), "mabel has no plan for cheer_up: to use jukebox, mabel needs to hold something of class token, "+
		"but the game has blocked token\n")
	g.send(engine.Command{Type: engine.CommandSpawn, ID: "spare", Class: "token", At: []float64{0, 3, 0}})
	g.wait(30)
	g.expect("mabel.cheer == 40 && holds(jukebox, spare)")
}

func TestAnAgentGoesByTheGamesTravelCosts(t *testing.T) {
	g := delegated(t)
	same(t, g.told(engine.EventTravelAsked), "ada asks the cost from [0 0 0] to [7 0 0]\n")
	g.World = restore(t, save(t, g.World))
	g.send(engine.Command{Type: engine.CommandTravel, Origin: []float64{0, 0, 0}, At: []float64{7, 0, 0}, Cost: 40})
	g.wait(0.1)
	g.expectStep("2 walking far [-14 0 0]")
	g.send(engine.Command{Type: engine.CommandTravel, Origin: []float64{0, 0, 0}, At: []float64{-14, 0, 0}, Cost: 20})
	g.wait(1)
	g.expectStep("2 walking far [-14 0 0]")
	g.World = restore(t, save(t, g.World))
	same(t, g.plan("ada", "!exists(near)"), "41: eat near")
	g.refuses(engine.Command{Type: engine.CommandTravel, Origin: []float64{0, 0, 0}, At: []float64{1, 0, 0}, Cost: -1}, "cost")
}

func TestTheGameCanTakeControlOfAnAgent(t *testing.T) {
	g := story(t, "04-claims")
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandControl, Actor: "ada"}, act("ada read notice"))
	g.World = restore(t, save(t, g.World))
	g.wait(20)
	same(t, g.life("ada"), "read notice")
	g.expect("bob.seated")
	g.send(engine.Command{Type: engine.CommandRelease, Actor: "ada"}, engine.Command{Type: engine.CommandRemove, ID: "bob"})
	g.wait(10)
	g.expect("ada.seated")
}
