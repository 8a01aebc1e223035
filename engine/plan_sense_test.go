package engine_test

import (
	"fmt"
	"testing"

	"github.com/kbd/kbd/engine"
)

func TestThePlannerReportsOnlyDivisionsThatCanHappen(t *testing.T) {
	const rules = `
attributes: {x: {min: 0}, y: {min: 0}, z: {default: 2}}
classes:
  person: {can: [use, charge]}
  cell:
    attributes: [x, y, z]
    services:
      split: {action: use, when: %s, do: [self.y += 10 / self.x]}
      %s
instances: {ada: {class: person}, cell: {class: cell}}
`
	const fault = "; a rule that works, in place of one that fails with: division by zero"
	for _, c := range [][3]string{
		{"self.x > 0", "", "unreachable: cell.y > 0"},
		{"self.x > 0", "charge: {action: charge, when: self.z > 1, do: [self.x += self.z, self.z += 1]}", "unsupported: solving a formula of x"},
		{"self.x >= 0", "", "unreachable: cell.y > 0" + fault},
	} {
		same(t, start(t, fmt.Sprintf(rules, c[0], c[1])).plan("ada", "cell.y > 0"), c[2])
	}
}

func TestWhatIsMissingIsNotMoreOfItself(t *testing.T) {
	g := start(t, `
attributes: {liquid: {min: 0}, thirst: {default: 80}}
classes:
  person: {can: [drink, skim], attributes: [thirst]}
  vessel:
    attributes: [liquid]
    services:
      skim: {action: skim, when: self.liquid > 3, do: [self.liquid = 3]}
      drain: {action: drink, when: self.liquid > 0, do: [actor.thirst = 0, self.liquid = 0]}
instances: {ada: {class: person}, mug: {class: vessel}}
`)
	same(t, g.plan("ada", "actor.thirst < 50"), "unreachable: mug.liquid > 0")
}

func TestAWalkThatEndsWhatAStepNeedsIsNamed(t *testing.T) {
	g := start(t, `
attributes: {seated: {default: false}, thirst: {default: 80}}
classes:
  guest: {can: [sit, drink], attributes: [seated, thirst]}
  chair: {services: {sit: {action: sit, lasts: until_stopped, during: [actor.seated = true]}}}
  ale: {services: {drink: {action: drink, when: actor.seated, reach: 1.5, do: [actor.thirst = 0, {destroy: self}]}}}
instances:
  guest: {class: guest}
  chair: {class: chair}
  ale: {class: ale, at: [9, 0, 0]}
`)
	same(t, g.plan("guest", "actor.thirst < 50"), "unreachable: something of class ale within reach while guest.seated, to drink something of class ale")
}

func TestAnActionThatNothingAffordsIsNamed(t *testing.T) {
	for asset, want := range map[string]string{
		"stool": "unreachable: something of class edible, to eat; something of class point_of_sale, to buy",
		"soup":  "unreachable: guest.seated == true (there is nothing to sit)",
	} {
		same(t, start(t, "instances: {guest: {asset: customer}, thing: {asset: "+asset+"}}").plan("guest", "eat"), want)
	}
	same(t, start(t, `
attributes: {hunger: {default: 90}, joy: {}}
classes:
  apple: {services: {feed: {action: eat, do: [actor.hunger -= 50]}}}
  sweet: {services: {please: {action: eat, do: [actor.joy += 5]}}}
  person: {can: [eat], attributes: [hunger, joy]}
instances: {ada: {class: person}, sweet: {class: sweet}}`).plan("ada", "actor.hunger < 60"), "unreachable: something of class apple, to eat")
}

func TestAFastPlanHasNoNeedlessSteps(t *testing.T) {
	g := start(t, `
classes:
  ale: {unit: l}
  tun:
    asset: barrel
    inventory: {ale: 20 l}
    services:
      tap: {action: fill, with: tankard, when: 'amount(tool, "ale") == 0', do: [{supply: ale, quantity: 1 pt, from: self, to: tool}]}
  tankard:
    asset: mug
    services:
      quaff:
        action: drink
        when: amount(self, "ale") > 0 && holder(self) == actor
        do: [{consume: ale, quantity: all, from: self}, actor.thirst -= 50]
instances:
  hall: {class: space}
  cellar: {class: space}
  door: {asset: door, joins: [hall, cellar], at: [10, 0, 0], attributes: {open: true}}
  mug: {class: tankard, in: brute}
  tun: {class: tun, in: cellar, at: [13, 0, 0]}
  keeper: {asset: bartender, in: cellar, at: [13, 0, 0]}
  brute: {asset: barbarian, class: patron, in: hall, attributes: {thirst: 90}}
`)
	plan, err := g.Plan(t.Context(), engine.PlanRequest{Actor: "brute", Goal: "actor.thirst < 40", Fast: true})
	if err != nil {
		t.Fatal(err)
	}
	same(t, fmt.Sprint(plan.Steps), "[fill tun with mug drink mug fill tun with mug drink mug]")
}
