package engine_test

import (
	"strings"
	"testing"
)

func TestWhatAnActorSetsOffIsNeverCalledUnreachable(t *testing.T) {
	const level = `
attributes: {open: {default: false}, rung: {default: false}, dusty: {default: false}}
classes:
  person: {can: [ring]}
  gate: {attributes: [open, dusty]}
  coin: {}
  egg: {}
  hen: {}
  plate: {extent: [2, 2, 2]}
  bell: {attributes: [rung], services: {ring: {action: ring, do: [self.rung = true]}}}
instances:
  ada: {class: person}
  gate: {class: gate}
  egg: {class: egg}
  plate: {class: plate, at: [4, 0, 0]}
  bell: {class: bell, at: [8, 0, 0]}
`
	const effects = "do: [gate.open = true, {create: coin, to: ada}, {transform: egg, into: hen}]"
	scenario := func(cause string) string {
		return "scenario: {player: ada, triggers: {unbar: {" + cause + ", " + effects + "}}}"
	}
	for rule, name := range map[string]string{
		"context_events: {unbar: {on: enter, for: {who: person, zone: plate}, " + effects + "}}":    "context event",
		"context_events: {unbar: {on: leave, for: {who: person, zone: plate}, " + effects + "}}":    "context event",
		"  mat: {class: plate, at: [6, 0, 0], services: {unbar: {action: enter, " + effects + "}}}": "service",
		scenario("action: ring"):    "trigger",
		scenario("near: bell"):      "trigger",
		scenario("when: bell.rung"): "trigger",
		scenario("after: 5s"):       "trigger",
	} {
		t.Run(rule, func(t *testing.T) {
			g := start(t, level+rule)
			goals := []string{"gate.open", `amount(ada, "coin") > 0`, `is(egg, "hen")`, `any("hen", true)`}
			for _, goal := range goals {
				if got := g.plan("ada", goal); !strings.HasPrefix(got, "unsupported") || !strings.Contains(got, "the "+name+" unbar") {
					t.Errorf("%s: got %s", goal, got)
				}
			}
			// Other proofs stand.
			same(t, g.plan("ada", "bell.rung"), "9: ring bell")
			same(t, g.plan("ada", "gate.dusty"), "unreachable: gate.dusty == true")
			g.do("ada ring bell")
			g.wait(10)
			g.expect(goals...)
		})
	}
}
