package engine_test

import (
	"fmt"
	"testing"

	"github.com/kbd/kbd/engine"
)

const spa = `
attributes: {hunger: {max: 100, default: 50}, warmth: {max: 100}}
classes:
  bun:
    services: {eat: {action: eat, takes: 1s, do: [actor.hunger -= 10, {destroy: self}]}}
  stall: {services: {sell: {action: buy, do: [{create: bun, to: actor}]}}}
  tub: {services: {soak: {action: bathe, slots: 2, lasts: until_stopped, per: 1s, do: [actor.warmth += 5]}}}
  guest: {can: [eat, buy, bathe], attributes: [hunger, warmth], goals: [eat, bathe]}
goals:
  eat: {when: actor.hunger > 20, want: actor.hunger < was(actor.hunger), priority: actor.hunger}
  bathe: {when: actor.warmth < 20, want: actor.warmth >= was(actor.warmth) + 20, priority: 35}
instances:
  guest: {class: guest, scatter: {count: 120, radius: 20}}
  bun: {class: bun, scatter: {count: 500, radius: 20}}
  tub: {class: tub, scatter: {count: 70, radius: 20}}
`

func TestARestoredCrowdReusesPlansAsTheFirstWould(t *testing.T) {
	first := start(t, spa+"  stall: {class: stall, scatter: {count: 12, radius: 20}}\n")
	restored := first.again(0)
	for _, seconds := range []float64{0.1, 0.1, 2, 3, 5, 10, 40} {
		first.wait(seconds)
		restored.wait(seconds)
		restored.reload()
	}
	if fmt.Sprint(restored.events) != fmt.Sprint(first.events) {
		t.Error("the histories have parted")
	}
	first.expect(`all("guest", it.hunger <= 20)`)
}

func TestWhatIsNewAndNearBeatsTheCrowdsUsualPlan(t *testing.T) {
	g := start(t, spa)
	g.wait(1)
	g.send(
		engine.Command{Type: engine.CommandSpawn, ID: "kiosk", Class: "stall", At: []float64{33, 0, 0}},
		engine.Command{Type: engine.CommandSpawn, ID: "late", Class: "guest", At: []float64{32, 0, 0}},
	)
	g.wait(2)
	same(t, g.performers("buy"), "late kiosk, late kiosk")
}
