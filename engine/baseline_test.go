package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

const woodcutting = `
classes:
  log: {}
  tree: {services: {chop: {action: chop, takes: 2s, do: [{create: log, to: actor}]}}}
  cutter: {can: [chop]}
instances: {ada: {class: cutter}, first: {class: tree}, second: {class: tree, at: [5, 0, 0]}}`

const threeMore = `amount(actor, "log") >= was(amount(actor, "log")) + 3`

// afterTwoLogs has Ada fetch three more logs, and takes her tree away when she has two.
func afterTwoLogs(t *testing.T) *game {
	g := start(t, woodcutting)
	g.send(engine.Command{Type: engine.CommandPursue, Actor: "ada", Goal: threeMore})
	g.wait(5)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "first"})
	return g
}

func TestANewPlanGoesOnWithTheCount(t *testing.T) {
	g := afterTwoLogs(t)
	for range 4 {
		g.reload()
		g.wait(5)
	}
	g.expect(`amount(ada, "log") == 3`)
}

func TestTheCountOutlastsATimeWithNoPlan(t *testing.T) {
	for want, help := range map[string]engine.Command{
		"blocked:more, chop third, met:more": {Type: engine.CommandSpawn, ID: "third", Class: "tree"},
		"blocked:more, met:more":             {Type: engine.CommandSupply, Class: "log", In: "ada", Quantity: 1},
	} {
		g := afterTwoLogs(t)
		g.send(engine.Command{Type: engine.CommandRemove, ID: "second"})
		g.wait(20)
		g.reload()
		g.send(help)
		g.wait(60)
		g.expect(`amount(ada, "log") == 3`)
		same(t, strings.ReplaceAll(g.life("ada"), threeMore, "more"), "chop first, chop first, "+want)
	}
}

func TestTheCountOutlastsAMigration(t *testing.T) {
	g := afterTwoLogs(t)
	renamed := strings.ReplaceAll(woodcutting, "log", "billet")
	next, _, err := g.Migrate(parseRules(t, renamed), engine.MigrationOptions{Renames: engine.Renames{Classes: map[string]string{"log": "billet"}}})
	if err != nil {
		t.Fatal(err)
	}
	g.World = next
	g.reload()
	g.wait(20)
	g.expect(`amount(ada, "billet") == 3`)
}

func TestAGoalOfAnyChangeStartsFromThePresent(t *testing.T) {
	g := start(t, `
attributes: {hunger: {}}
goals: {eat: {want: actor.hunger < was(actor.hunger)}}
classes:
  bun: {services: {eat: {action: eat, do: [actor.hunger -= 10, {destroy: self}]}}}
  person: {can: [eat], goals: [eat], attributes: {hunger: 50}}
instances: {ada: {class: person}, near: {class: bun, at: [5, 0, 0]}, far: {class: bun, at: [9, 0, 0]}}`)
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "near"}, engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"hunger": 90}})
	g.wait(10)
	g.expect("ada.hunger == 80")
}
