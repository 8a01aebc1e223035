package engine_test

import (
	"testing"

	"github.com/kbd/kbd/engine"
)

// The meat is stock in a shut fridge, which also makes more.
func TestAnAgentWithBeliefsCooksStockThatItCouldNotSee(t *testing.T) {
	g := &game{t: t, World: begin(t, `kbd: 1
attributes: {fed: {default: false}, open: {default: false}, heat: {max: 100}}
classes:
  meat:
    attributes: [heat]
    services:
      take: {action: take, do: [{move: self, to: actor}]}
      eat: {action: eat, when: self.heat >= 50, do: [actor.fed = true, {destroy: self}]}
  fridge:
    attributes: [open]
    exposed: self.open
    inventory: {meat: 3}
    services:
      open: {action: open, do: [self.open = true]}
      refill: {every: 60s, do: [{create: meat}]}
  oven:
    exposed: true
    services:
      put: {action: put, with: meat, do: [{move: tool, to: self}]}
      bake: {per: 1s, do: [{each: meat, in: self, do: [it.heat += 10]}]}
  person: {can: [take, eat, open, put], attributes: [fed], sight: 8, goals: [eat]}
goals:
  eat: {want: actor.fed}
instances:
  ada: {class: person}
  fridge: {class: fridge, at: [3, 0, 0]}
  oven: {class: oven, at: [0, 4, 0]}
`, 0)}
	g.wait(20)
	g.expect("ada.fed")
	if plans := len(g.when("ada", engine.EventPlanned)); plans < 1 || plans > 4 {
		t.Errorf("ada made %d plans: %s", plans, g.life("ada"))
	}
}
