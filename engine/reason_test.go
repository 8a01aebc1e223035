package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

const canteen = `
attributes: {hunger: {min: 0, max: 100}, gold: {min: 0}}
classes:
  bun: {services: {eat: {action: eat, takes: 1s, do: [actor.hunger -= 50, {destroy: self}]}}}
  kiosk: {services: {sell: {action: buy, when: actor.gold >= 2, do: [actor.gold -= 2, {supply: bun, to: actor}]}}}
  clerk: {can: [eat, buy], attributes: {hunger: 80, gold: 2}, goals: [lunch]}
  idler: {can: [eat], attributes: {hunger: 80, gold: 2}, goals: [lunch]}
  stranger: {is: [clerk], sight: 3}
  homebody: {is: [clerk], range: 5}
goals:
  lunch: {when: actor.hunger > 40, want: actor.hunger < was(actor.hunger)}
instances:
`

func TestAReasonNamesItsCause(t *testing.T) {
	for level, want := range map[string]engine.Cause{
		"ada: {class: clerk}":                                               {Kind: "absent", Class: "bun", Action: "eat", Text: "there is nothing to eat (class bun)"},
		"ada: {class: clerk}; kiosk: {class: kiosk}":                        {Kind: "none_left", Thing: "kiosk", Class: "bun", Text: "kiosk has no bun left"},
		"ada: {class: clerk, attributes: {hunger: 100}}; bun: {class: bun}": {Kind: "none_left", Class: "bun", Action: "eat", Text: "there is no bun left to eat"},
		"bob: {class: clerk}; ada: {class: clerk}; bun: {class: bun, at: [50, 0, 0]}": {
			Kind: "claimed", Thing: "bun", Class: "bun", By: "bob", Action: "eat", Target: "bun", Text: "bun is claimed by bob",
		},
		"bob: {class: clerk}; ada: {class: clerk}; kiosk: {class: kiosk, at: [50, 0, 0], inventory: {bun: 1}}": {
			Kind: "claimed", Thing: "kiosk", Class: "bun", By: "bob", Action: "buy", Target: "kiosk", Text: "ada can't buy kiosk: the bun in kiosk is claimed by bob",
		},
		"ada: {class: idler}; kiosk: {class: kiosk, inventory: {bun: 3}}": {
			Kind: "cannot", Thing: "kiosk", Class: "idler", Action: "buy", Target: "kiosk", Text: "ada can't buy kiosk: the class idler doesn't list buy under can",
		},
		"ada: {class: clerk, attributes: {gold: 1}}; kiosk: {class: kiosk, inventory: {bun: 3}}": {
			Kind: "no_service", Thing: "ada", Class: "clerk", Condition: "ada.gold >= 2", Action: "buy", Target: "kiosk",
			Text: "to buy kiosk, ada needs ada.gold >= 2, but ada.gold is 1, and no service raises it that far",
		},
		"ada: {class: stranger}; bun: {class: bun, at: [50, 0, 0]}": {
			Kind: "unknown", Thing: "bun", Class: "bun", Action: "eat", Target: "bun", Text: "ada knows of nothing to eat (class bun): it hasn't seen bun",
		},
		"ada: {class: homebody}; bun: {class: bun, at: [50, 0, 0]}": {
			Kind: "out_of_range", Class: "bun", Action: "eat", Text: "there is nothing to eat (class bun) within ada's range of 5 m",
		},
	} {
		g := start(t, canteen+"  "+strings.ReplaceAll(level, "; ", "\n  "))
		g.wait(3)
		mind, err := g.Mind("ada")
		if err != nil || len(mind.Goals[0].Causes) == 0 || mind.Goals[0].Causes[0] != want || !strings.HasPrefix(mind.Goals[0].Why, want.Text) {
			t.Errorf("%s: %+v, %v", level, mind.Goals, err)
		}
	}
}

// Agents of one case share a search. An id that is a part of another word, or of another id, stays what it is.
func TestASharedReasonIsWordedForEachAgent(t *testing.T) {
	ids := []string{"k", "o", "Clerk.001", "kiosk_boy"}
	level := canteen + "  kiosk: {class: kiosk, inventory: {bun: 3}}\n"
	for i := range 40 {
		ids = append(ids, fmt.Sprint("c", i))
	}
	for _, id := range ids {
		level += "  " + id + ": {class: idler}\n"
	}
	g := start(t, level)
	g.wait(1)
	told := g.told(engine.EventGoalBlocked)
	for _, id := range ids {
		why := id + " can't buy kiosk: the class idler doesn't list buy under can"
		if mind, _ := g.Mind(id); mind.Goals[0].Why != why || !strings.Contains(told, id+" has no plan for lunch: "+why+"\n") {
			t.Errorf("%s: %+v", id, mind.Goals)
		}
	}
}

func TestAGoalThatIsFalseForGoodNamesTheActionThatWouldChangeIt(t *testing.T) {
	g := start(t, `
classes:
  prince: {}
  frog: {services: {turn: {action: kiss, do: [{transform: self, into: prince}]}}}
  person: {can: [wave]}
instances: {ada: {class: person}, fred: {class: frog}}`)
	plan, err := g.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: `is(fred, "prince")`})
	if err != nil || plan.Why != "ada can't kiss fred: the class person doesn't list kiss under can" {
		t.Error(plan, err)
	}
}

func TestAPlanHeedsNoBlockedDoor(t *testing.T) {
	g := start(t, strings.Replace(canteen, "  bun:", "  arch: {}\n  bun:", 1)+`  hall: {class: space}
  yard: {class: space}
  arch: {class: arch, joins: [hall, yard]}
  ada: {class: clerk, in: hall}
  bun: {class: bun, in: yard, at: [9, 0, 0]}`)
	g.send(engine.Command{Type: engine.CommandBlock, Actor: "ada", Target: "arch", Seconds: 60})
	g.wait(1)
	same(t, g.told(engine.EventGoalBlocked), "ada has no plan for lunch: to eat something of class bun, ada needs to get into yard, but the game has blocked arch\n")
	if plan, err := g.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: "lunch"}); err != nil || !plan.Optimal {
		t.Error(plan, err)
	}
}

func TestTooFewForAllIsSaidWithoutTryingEveryOrder(t *testing.T) {
	for supply, class := range map[string]string{
		"basket: {class: basket, inventory: {loaf: 11}}":        "loaf",
		"loaf: {class: loaf, scatter: {count: 11, radius: 20}}": "loaf",
		"bakery: {class: bakery, inventory: {loaf: 50}}":        "coin",
	} {
		g := start(t, `
attributes: {fed: {default: false}}
classes:
  coin: {}
  loaf: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  basket: {exposed: true}
  bakery: {services: {sell: {action: buy, demands: [{class: coin, quantity: 2}], do: [{supply: loaf, to: actor}]}}}
  villager: {attributes: [fed], services: {feed: {action: feed, demands: [{class: loaf, fate: consume}], do: [self.fed = true]}}}
  almoner: {can: [take, buy, feed], inventory: {coin: 23}, goals: [feed_all]}
goals: {feed_all: {want: 'all("villager", it.fed)'}}
instances:
  ada: {class: almoner}
  villager: {class: villager, scatter: {count: 12, radius: 20}}
  `+supply)
		g.wait(3)
		if goal := g.mind("ada").Goals[0]; goal.Reason != "unreachable" || goal.Causes[0].Kind != "too_few" || goal.Causes[0].Class != class {
			t.Errorf("%s: %+v", supply, goal)
		}
	}
}
