package engine_test

import (
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
)

const farm = `
attributes: {hunger: {min: 0, max: 100}, moans: {}, on: {default: false}, heat: {}}
classes:
  egg: {}
  grain: {}
  hen:
    attributes: {hunger: 0, moans: 0}
    services:
      starve: {per: 3s, do: [self.hunger += 1]}
      moan: {when: self.hunger >= 2, every: 0.5s, do: [self.moans += 1]}
      lay: {demands: [{class: grain, fate: consume}], every: 2s, do: [{create: egg}]}
      bask: {when: lamp.on, per: 1s, do: [lamp.heat += 0.1]}
  lamp: {attributes: [on, heat]}
instances:
  hen: {class: hen, inventory: {grain: 2}}
  lamp: {class: lamp}
`

func TestAutomaticServicesRunWhileTheirRequirementsHold(t *testing.T) {
	g := start(t, farm)
	g.wait(6)
	g.expect("hen.hunger == 2", "hen.moans == 0", `amount(hen, "egg") == 2`, "lamp.heat == 0")
	g.send(engine.Command{Type: engine.CommandSet, ID: "lamp", Attributes: map[string]any{"on": true}})
	g.wait(1)
	g.expect("hen.moans == 2", "lamp.heat == 0.1")
	g.send(engine.Command{Type: engine.CommandSet, ID: "hen", Attributes: map[string]any{"hunger": 0}},
		engine.Command{Type: engine.CommandSpawn, Class: "grain", In: "hen"}, engine.Command{Type: engine.CommandRemove, ID: "lamp"})
	g.wait(2)
	g.expect("hen.moans == 2", `amount(hen, "egg") == 3`)
	g.wait(600)
	g.expect("hen.hunger == 100", "time() == 609")
}

func TestHowTimeIsCutMakesNoDifference(t *testing.T) {
	whole, parts := start(t, farm), start(t, farm)
	whole.wait(63)
	for range 900 {
		parts.wait(0.07)
	}
	same(t, parts.snapshot()+parts.told(""), whole.snapshot()+whole.told(""))
	if parts.Tick() != 630 {
		t.Errorf("%d ticks", parts.Tick())
	}
}

const lounge = `
attributes: {seated: {default: false}, warmth: {max: 10}, rest: {}, rung: {}}
classes:
  bench:
    services:
      sit: {action: sit, slots: 2, lasts: until_stopped, during: [actor.seated = true], per: 1s, do: [actor.rest += 1]}
  coat:
    services:
      wear: {action: wear, do: [{move: self, to: actor}], lasts: until_stopped, during: [actor.warmth += 20]}
  fire:
    services:
      warm: {action: warm, lasts: 3s, while: actor.rest < 5, every: 1s, do: [actor.rest += 2], during: [actor.seated = true]}
  bell: {attributes: [rung], services: {ring: {action: ring, reach: 1, do: [self.rung += 1]}}}
  person: {can: [sit, wear, ring, warm], attributes: {seated: false, warmth: 4, rest: 0}}
instances:
  ada: {class: person}
  bob: {class: person}
  cy: {class: person}
  bench: {class: bench}
  coat: {class: coat}
  fire: {class: fire}
  near: {class: bell, at: [1, 0, 0]}
  far: {class: bell, at: [1.4, 0, 0]}
`

func TestWalkingAwayEndsAUseAndReachingDoesNot(t *testing.T) {
	g := start(t, lounge)
	g.do("ada sit bench", "ada wear coat", "ada ring near")
	g.wait(2)
	g.expect("ada.seated", "ada.rest == 2", "near.rung == 1", "ada.warmth == 10")
	g.do("ada ring far")
	g.wait(2)
	g.expect("!ada.seated", "ada.rest == 2", "far.rung == 1", "ada.warmth == 10")
	g.send(engine.Command{Type: engine.CommandMove, ID: "coat", In: "bob"})
	g.expect("ada.warmth == 4", "bob.warmth == 4")
}

func TestSlots(t *testing.T) {
	g := start(t, lounge)
	g.do("ada sit bench", "bob sit bench")
	g.refuses(act("cy sit bench"), "bench is taken")
	g.refuses(act("ada sit bench"), "doing that already")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "ada"})
	g.do("cy sit bench")
	g.send(engine.Command{Type: engine.CommandStop, Actor: "bob"})
	g.expect("!bob.seated", "cy.seated")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "bench"})
	g.expect("!cy.seated")
}

func TestAUseEndsWithItsTimeOrItsCondition(t *testing.T) {
	g := start(t, lounge)
	g.send(engine.Command{Type: engine.CommandSet, ID: "bob", Attributes: map[string]any{"rest": 4}})
	g.do("ada warm fire", "bob warm fire", "cy warm fire", "cy sit bench")
	g.wait(2)
	g.expect("ada.seated", "!bob.seated", "bob.rest == 6")
	g.wait(2)
	// Of two uses that both seat cy, the first to end doesn't unseat him.
	g.expect("!ada.seated", "ada.rest == 6", "cy.seated")
	g.send(engine.Command{Type: engine.CommandStop, Actor: "cy"})
	g.expect("!cy.seated")
}

func TestThirtyFramesMakeASecond(t *testing.T) {
	g := start(t, farm)
	for range 30 {
		g.step(time.Second / 30)
	}
	g.expect("time() == 1")
}
