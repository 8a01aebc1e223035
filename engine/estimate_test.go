package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func TestEstimatesNameWhatThePlannerCanNotProve(t *testing.T) {
	const text = `kbd: 1
attributes: {heat: {}, wear: {}}
classes:
  ingot: {}
  water: {unit: l}
  forge:
    attributes: [heat, wear]
    services:
      glow: {per: 1s, do: [self.heat += 1]}
      work: {action: work, KEYS}
  smith: {can: [work]}
instances: {ada: {class: smith}, forge: {class: forge}}
`
	for keys, want := range map[string]string{
		"do: [{transform: self, into: ingot}]":               "",
		"do: [{relate: [actor, owns, self]}]":                "",
		"when: self.heat > 9, do: [self.wear += 1]":          "self.heat changes only over time, by the service glow, so the planner can only estimate",
		"do: [{after: 2s, do: [self.wear += 1]}]":            "a plan that waits for this delayed effect",
		"do: [{supply: water, quantity: all}]":               "how much water there will be",
		"cost: self.wear + 1, do: [self.wear += 1]":          "this cost, since it changes",
		"do: [{each: ingot, in: self, do: [{destroy: it}]}]": "which things of class ingot this reaches",
	} {
		file, err := world.Parse("w", []byte(strings.Replace(text, "KEYS", keys, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if notes := engine.CheckEstimates(file); (len(notes) == 0) != (want == "") || want != "" && !strings.Contains(notes.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, notes, want)
		}
	}
}
