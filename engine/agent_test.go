package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

const commons = `
include: [std]
classes:
  chair: {affords: [sit]}
  apple: {affords: [eat, pick_up]}
  table: {is: [surface]}
  idler: {goals: [sit]}
  forager: {goals: [eat], attributes: {hunger: 60}}
  sweeper: {goals: [clean]}
  spill: {is: [mess]}
instances:
`

func TestTwoAgentsAndOneChair(t *testing.T) {
	g := start(t, commons+`
  ada: {class: idler}
  bob: {class: idler}
  cy: {class: idler}
  near: {class: chair, at: [2, 0, 0]}
  far: {class: chair, at: [9, 0, 0]}`)
	g.wait(20)
	same(t, g.told(engine.EventPlanned), "ada plans for sit: sit near\nbob plans for sit: sit far\n")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "ada"})
	g.wait(5)
	g.expect("cy.seated", "distance(cy, near) == 0")
}

func TestAGoalOverAnyInstanceIsTakenByOneAgent(t *testing.T) {
	g := start(t, commons+`
  ada: {class: sweeper}
  bob: {class: sweeper}
  milk: {class: spill, at: [20, 0, 0]}`)
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandSpawn, ID: "tea", Class: "spill", At: []float64{0, 3, 0}})
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "ada"})
	g.wait(30)
	same(t, g.told(engine.EventPlanned), `ada plans for clean (mess: milk): clean milk
bob plans for clean (mess: tea): clean tea
bob plans for clean (mess: milk): clean milk
`)
	g.expect(`!any("mess", true)`)
}

func TestAnAgentWaitsForFoodAndPlansAgainWhenItIsTaken(t *testing.T) {
	g := start(t, commons+"  ada: {class: forager}")
	g.wait(60)
	if n := strings.Count(g.told(""), "\n"); n != 1 {
		t.Errorf("with no food, %d events:\n%s", n, g.told(""))
	}
	spawn := func(id string, x float64) engine.Command {
		return engine.Command{Type: engine.CommandSpawn, ID: id, Class: "apple", At: []float64{x, 0, 0}}
	}
	g.send(spawn("first", 10), spawn("second", -20))
	g.wait(3)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "first"})
	g.wait(0.1)
	same(t, g.told(engine.EventPlanned), "ada plans for eat: eat first\nada plans for eat: eat second\n")
	g.wait(30)
	g.expect("ada.hunger < 30")
}

func TestClaimedStockIsLeftToItsClaimant(t *testing.T) {
	g := start(t, commons+`
  ada: {class: forager}
  bob: {class: forager}
  cy: {class: forager}
  table: {class: table, at: [5, 0, 0], inventory: {apple: 2}}`)
	g.wait(20)
	g.expect("ada.hunger < 30", "bob.hunger < 30", "cy.hunger > 60", "distance(cy, table) == 5")
	same(t, g.told(engine.EventFailed), "")
}

func TestWhatIsDetachedOrAttachedIsClaimedAndItsOwnerRespected(t *testing.T) {
	const garage = `
attributes: {done: {default: false}}
classes:
  wheel:
    services:
      remove: {action: detach, takes: 1s, do: [{detach: self, to: actor}, actor.done = true]}
      fit: {action: attach, takes: 1s, do: [{attach: self, to: actor}, actor.done = true]}
  cart: {parts: {wheel: 1}}
  worker: {attributes: [done], goals: [work], respects: owns}
  stripper: {is: [worker], can: [detach]}
  robot: {is: [worker], can: [attach], parts: {wheel: 1}}
  neighbour: {}
goals:
  work: {want: actor.done}
relations: [[cy, owns, near]]
instances:
  cy: {class: neighbour}
`
	for name, level := range map[string]string{
		"detach": `
  ada: {class: stripper}
  bob: {class: stripper}
  near: {class: cart, at: [2, 0, 0]}
  middle: {class: cart, at: [4, 0, 0]}
  far: {class: cart, at: [9, 0, 0]}
  w1: {class: wheel, part_of: near}
  w2: {class: wheel, part_of: middle}
  w3: {class: wheel, part_of: far}`,
		"attach": `
  ada: {class: robot}
  bob: {class: robot}
  old1: {class: wheel, part_of: ada}
  old2: {class: wheel, part_of: bob}
  near: {class: wheel, at: [2, 0, 0]}
  w2: {class: wheel, at: [4, 0, 0]}
  w3: {class: wheel, at: [9, 0, 0]}`,
	} {
		t.Run(name, func(t *testing.T) {
			g := start(t, garage+level)
			if name == "attach" {
				g.send(engine.Command{Type: engine.CommandRemove, ID: "old1"}, engine.Command{Type: engine.CommandRemove, ID: "old2"})
			}
			g.wait(20)
			same(t, g.told(engine.EventPlanned), "ada plans for work: "+name+" w2\nbob plans for work: "+name+" w3\n")
			g.expect("holds(ada, w2)", "holds(bob, w3)")
		})
	}
}

const chores = `
attributes: {done: {default: false}, alarm: {default: false}}
classes:
  task: {attributes: [done], services: {do: {action: do, takes: 1s, do: [self.done = true]}}}
  wish: {attributes: [done]}
  worker: {can: [do], attributes: {alarm: true}, goals: [low, high, hopeless]}
  player: {can: [do]}
goals:
  low: {when: actor.alarm, want: a.done, priority: 1}
  high: {want: b.done, priority: 2}
  hopeless: {want: c.done, priority: 3}
instances:
  ada: {class: worker}
  me: {class: player}
  a: {class: task}
  b: {class: task}
  c: {class: wish}
  d: {class: task, at: [3, 0, 0]}
`

func TestGoalsGoByPriorityAndLastOnceStarted(t *testing.T) {
	g := start(t, chores)
	g.wait(0.5)
	g.send(engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"alarm": false}})
	g.wait(5)
	same(t, g.told(engine.EventGoalMet), "ada has met the goal high\nada has met the goal low\n")
	same(t, g.told(engine.EventGoalBlocked), "ada has no plan for hopeless: c.done is false, and no service changes it as needed\n")
}

func TestTheGameCanGiveAnyActorAGoal(t *testing.T) {
	g := start(t, chores)
	g.send(engine.Command{Type: engine.CommandPursue, Actor: "me", Goal: "d.done"})
	g.wait(1)
	if me, _ := g.Instance("me"); me.Goal != "d.done" || me.Doing == nil || len(me.Steps) != 1 {
		t.Errorf("%+v", me)
	}
	g.wait(3)
	g.expect("d.done")
}

func TestPortableThingsRestOnTheSurfaceBelowThem(t *testing.T) {
	g := start(t, "up: y\n"+commons+`
  table: {class: table}
  on: {class: apple, at: [0.5, 0.8, 0]}
  beside: {class: apple, at: [0.5, 0, 0.8]}
  aloft: {class: apple, at: [0, 3, 0]}`)
	g.send(engine.Command{Type: engine.CommandSpawn, ID: "later", Class: "apple", At: []float64{0, 1, 0}})
	g.expect("holds(table, on)", "holds(table, later)", `amount(table, "apple") == 2`)
}

func TestCommitmentSaysWhatInterrupts(t *testing.T) {
	for commitment, want := range map[string]string{
		"0.5": "interrupted:low, do b, met:high, do d, met:low",
		"1":   "do d, met:low, do b, met:high",
	} {
		g := start(t, strings.NewReplacer(
			"want: a.done, priority: 1", "want: d.done, priority: 1, commitment: "+commitment, "high: {", "high: {when: a.done, ", ", hopeless]", "]",
		).Replace(chores))
		g.wait(1)
		g.send(set("a", "done", true))
		g.wait(15)
		same(t, g.life("ada"), want)
	}
}

// Sitting is urgent enough to interrupt reading, and walking off to read undoes it.
func TestAGoalThatThePlanUndoesDoesNotInterruptIt(t *testing.T) {
	g := start(t, `include: [std]
goals:
  sit: {gives: sitter, want: actor.seated, priority: 90}
classes:
  chair: {affords: [sit]}
  notice: {affords: [read]}
  idler: {goals: [sit, read]}
instances:
  ada: {class: idler}
  chair: {class: chair}
  notice: {class: notice, at: [7, 0, 0]}`)
	g.wait(20)
	same(t, g.life("ada"), "sit chair, met:sit, read notice, met:read, sit chair, met:sit")
}
