package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
)

func lighthouse(t *testing.T, more string) *game {
	data, err := fixtures.FS.ReadFile("lighthouse.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return start(t, strings.NewReplacer("kbd: 1\n", "", "\ninstances:\n", "\ninstances:\n"+more).Replace(string(data)))
}

func TestAPlansStepsCanBeSentAsCommands(t *testing.T) {
	g := lighthouse(t, "  me: {class: keeper, in: store}\n")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "keeper"})
	before := g.snapshot()
	plan, err := g.Plan(t.Context(), engine.PlanRequest{Actor: "me", Goal: "keep_the_light"})
	if err != nil || !plan.Optimal || g.snapshot() != before {
		t.Fatalf("%+v, %v", plan, err)
	}
	for _, s := range plan.Steps {
		g.send(engine.Command{Type: engine.CommandPerform, Actor: "me", Action: s.Action, Target: s.Target, Service: s.Service, With: s.With})
		for me, _ := g.Instance("me"); me.Doing != nil; me, _ = g.Instance("me") {
			g.wait(0.1)
		}
	}
	g.expect("beacon.lit")
}

func TestThingsFarAwayCostTheSearchNothing(t *testing.T) {
	var far strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&far, "  t%d: {class: token, in: store, at: [%d, 0, 0]}\n  k%[1]d: {class: key, in: store, at: [0, %[2]d, 0]}\n", i, 500+i)
	}
	plan, err := lighthouse(t, far.String()).Plan(t.Context(), engine.PlanRequest{Actor: "keeper", Goal: "beacon.lit", Nodes: 500})
	if err != nil || !plan.Optimal || plan.Cost != 27 {
		t.Errorf("%+v, %v", plan, err)
	}
}

const workshop = `
attributes:
  gold: {min: 0}
  price: {}
  dirt: {}
  heat: {}
  cooked: {default: false}
  fed: {default: false}
  rung: {default: false}
classes:
  item: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  pebble: {is: [item]}
  saw: {}
  plank: {}
  gem: {}
  dough:
    attributes: [cooked]
    services: {eat: {action: eat, when: self.cooked, do: [actor.fed = true, {destroy: self}]}}
  mixer: {services: {mix: {action: use, do: [{create: dough}]}}}
  oven:
    attributes: [heat]
    services:
      bake: {action: use, with: dough, do: [tool.cooked = true]}
      glow: {per: 1s, do: [self.heat += 1]}
  bench: {services: {cut: {action: use, with: saw, do: [{create: plank}]}}}
  mine: {services: {dig: {action: use, do: [actor.gold += 2, actor.dirt = actor.dirt + 2]}}}
  dealer:
    attributes: {price: 3}
    services: {sell: {action: use, when: actor.gold >= self.price, do: [actor.gold -= self.price, self.price += 1, {create: gem}]}}
  gong: {attributes: [rung], services: {shout: {action: use, reach: 5, do: [self.rung = true]}}}
  piggy: {is: [item], inventory: {saw: 0, pebble: 1}, services: {smash: {action: use, do: [{destroy: self}]}}}
  person: {can: [take, use, eat], attributes: [gold, dirt, fed]}
instances:
  ada: {class: person}
  mixer: {class: mixer}
  oven: {class: oven}
  bench: {class: bench}
  mine: {class: mine}
  dealer: {class: dealer}
  gong: {class: gong, at: [0, 10, 0]}
  stone: {class: pebble, at: [0, 5, 0]}
  piggy: {class: piggy, at: [-1, 0, 0]}
`

func TestWhatThePlannerProvesAndWhatItOnlyEstimates(t *testing.T) {
	g := start(t, workshop)
	for goal, want := range map[string]string{
		"actor.fed":                     "3: use mixer, use oven with dough#11, eat dough#11",
		"actor.gold * 2 > 7":            "about 2: use mine, use mine",
		"actor.gold == 3":               "about 4: use mine, use mine, use dealer, use mine",
		"min(actor.dirt, 9) / 2 > 2":    "3: use mine, use mine, use mine",
		"gong.rung":                     "7: take stone, use gong",
		`amount(actor, "pebble") >= 1`:  "3: use piggy, take pebble#10",
		`all("pebble", holds(ada, it))`: "unsupported: ranging over the stock and new things of class pebble",
		"!exists(piggy)":                "2: use piggy",
		`amount(actor, "gem") >= 1`:     "about 3: use mine, use mine, use dealer",
		`amount(actor, "plank") >= 1`:   "unreachable: something of class saw in ada's inventory",
		`amount(actor, "pebble") >= 3`:  "unreachable: 3 of class pebble in ada's inventory",
		"oven.heat > 5":                 "about 5.1: wait 5.1 s for oven, until oven.heat > 5",
		"oven.heat < 0":                 "unreachable: oven.heat < 0",
		"holds(ada, oven)":              "unreachable: oven in ada's inventory",
		"1 > 2":                         "unreachable: a way to make this true: 1 > 2",
	} {
		if got := g.plan("ada", goal); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", goal, got, want)
		}
	}
}

func TestBeingInASpaceTakesSomethingToDoThere(t *testing.T) {
	g := start(t, rooms)
	same(t, g.plan("ada", "holds(b, ada)"), "4: push near, push near")
	same(t, g.plan("ada", "space(actor) == c"), "unreachable: ada in c")
}

func TestWhatRunsOutIsNamed(t *testing.T) {
	g := start(t, `
attributes: {cheer: {max: 100}}
classes:
  token: {}
  jukebox: {services: {play: {action: request, demands: [{class: token}], do: [actor.cheer += 40]}}}
  person: {attributes: {cheer: 10}, can: [request], inventory: {token: 1}}
instances:
  jukebox: {class: jukebox}
  ada: {class: person}`)
	plan, err := g.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: "actor.cheer >= 90"})
	if err != nil {
		t.Fatal(err)
	}
	same(t, strings.Join(plan.Missing, "; "), "something of class token in ada's inventory, to request jukebox")
	same(t, plan.Why, "to request jukebox, ada needs to hold something of class token, but there isn't enough: to request jukebox uses it up")
}

func TestAHoldersCapacityDoesNotBoundTheThingsElsewhere(t *testing.T) {
	g := start(t, `
classes:
  bread:
    services:
      bin: {action: work, when: 'holds(actor, self)', do: [{move: self, to: m0}]}
      take: {action: take, do: [{move: self, to: actor}]}
  person: {capacity: 1, can: [take, work]}
  bin: {}
instances:
  ada: {class: person, inventory: {bread: 1}}
  m0: {class: bin, at: [1, 2, 0]}
  near: {class: bread, at: [2, 0, 0]}
  far: {class: bread, at: [-4, 2, 0]}`)
	plan, err := g.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: `amount(m0, "bread") == 2`})
	if err != nil || !plan.Optimal || len(plan.Steps) != 3 || plan.Steps[1].Target != "near" {
		t.Errorf("got %+v and %v", plan, err)
	}
}
