package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

const shop = `
attributes: {hunger: {min: 0, max: 100}, litres: {}, divisor: {}}
classes:
  item: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  coin: {is: [item]}
  doubloon: {is: [coin]}
  ticket: {}
  bag:
    is: [item]
    exposed: true
    services:
      stow: {action: stow, with: item, do: [{move: tool, to: self}]}
      burn: {action: burn, do: [{destroy: self}]}
      toss: {action: toss, do: [{move: self, to: yard}]}
  machine:
    services:
      sell: {action: buy, demands: [{class: coin}], do: [{supply: ticket}]}
      admire: {action: admire, demands: [{class: coin, fate: keep}], do: [actor.litres += 0.1]}
      divide: {action: divide, do: [actor.hunger = 1, actor.litres = 1 / actor.divisor]}
  apple:
    services:
      eat: {action: eat, takes: 2s, do: [actor.hunger -= 30, {destroy: self}]}
  person:
    can: [take, buy, eat, stow, burn, toss, admire, divide]
    attributes: {hunger: 50, litres: 0, divisor: 0}
instances:
  yard: {class: space}
  ada: {class: person, in: yard, inventory: {doubloon: 1, coin: 2}}
  bob: {class: person, in: yard}
  kiosk: {class: machine, in: yard, inventory: {ticket: 2}}
  apple: {class: apple, in: yard}
  sack: {class: bag, in: yard, at: [1.4, 0, 0], inventory: {coin: 2}}
  purse: {class: bag, in: ada}
relations: [[ada, owns, sack]]
`

func TestDemandsAndEffectsAreAllOrNone(t *testing.T) {
	g := start(t, shop)
	g.refuses(act("bob buy kiosk"), "bob holds 0 of class coin, and it takes 1")
	g.do("ada buy kiosk", "ada buy kiosk")
	g.expect(`amount(ada, "ticket") == 2`, `amount(kiosk, "coin") == 2`, `amount(kiosk, "doubloon") == 1`)
	g.refuses(act("ada buy kiosk"), "kiosk holds 0 of class ticket")
	g.expect(`amount(ada, "coin") == 1`)
}

func TestNumbersAreExactAndClamped(t *testing.T) {
	g := start(t, shop)
	for range 10 {
		g.do("ada admire kiosk")
	}
	g.send(engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"hunger": 12.5}})
	g.do("ada eat apple")
	g.wait(2)
	g.expect("ada.litres == 1", `amount(ada, "coin") == 3`, "ada.hunger == 0")
}

func TestRequirementsAreCheckedAgainAfterTheTimeTaken(t *testing.T) {
	g := start(t, shop)
	g.do("bob eat apple", "ada eat apple")
	g.wait(1.9)
	g.expect("exists(apple)")
	g.wait(0.1)
	g.expect("!exists(apple)", "ada.hunger == 20", "bob.hunger == 50")
	same(t, g.told(engine.EventFailed), "bob fails: eat apple, since the target is gone\n")
}

func TestADivisionByZeroFailsTheService(t *testing.T) {
	g := start(t, shop)
	g.refuses(act("ada divide kiosk"), "division by zero")

	g = start(t, `
attributes: {x: {}, y: {}}
classes: {cell: {attributes: [x, y], services: {split: {do: [self.y += 1, self.x = 1 / self.x]}}}}
instances: {c: {class: cell}}`)
	g.wait(5)
	g.expect("c.y == 0")
	same(t, g.told(""), "error in c: split: division by zero\n")
}

func TestImpossibleMoves(t *testing.T) {
	g := start(t, shop)
	g.refuses(act("ada take purse"), "purse is there already")
	g.refuses(act("ada stow purse purse"), "purse can't go into itself")
	g.refuses(act("bob take purse"), "purse is shut in ada")
	g.refuses(engine.Command{Type: engine.CommandMove, ID: "ada", In: "purse"}, "ada can't go into itself")
	g.refuses(engine.Command{Type: engine.CommandRemove, ID: "yard"}, "a space can't be removed")
}

func TestARemovedInstanceDropsWhatItHeldAndLosesItsRelations(t *testing.T) {
	g := start(t, shop)
	g.expect(`related(ada, "owns", sack)`)
	g.do("ada burn sack")
	g.wait(1)
	g.expect(`amount(yard, "coin") == 2`, `all("coin", holder(it) != yard || distance(it, ada) == 0)`, "distance(ada, bob) == 1.4")
	// A condition that reads what is gone is false, and so is its negation.
	for _, c := range []string{`holds(yard, sack)`, `!holds(yard, sack)`, `amount(sack, "coin") == 0`} {
		if g.holds(c) {
			t.Errorf("%s holds", c)
		}
	}
	g.send(engine.Command{Type: engine.CommandSpawn, ID: "sack", Class: "bag", In: "yard"})
	g.expect(`!related(ada, "owns", sack)`)
}

func TestAThingMovedToASpaceLandsAtTheActorsFeet(t *testing.T) {
	g := start(t, shop)
	g.send(engine.Command{Type: engine.CommandMove, ID: "ada", At: []float64{3, 4, 0}})
	g.do("ada toss purse")
	g.expect("holds(yard, purse)", "distance(purse, bob) == 5")
}

func TestIDsOfStockAreNeverReused(t *testing.T) {
	g := start(t, `
classes:
  log: {services: {burn: {action: burn, do: [{destroy: self}]}}}
  tree: {services: {fell: {action: chop, do: [{create: log}]}}}
  worker: {can: [chop, burn]}
instances: {ada: {class: worker}, oak: {class: tree}, log#5: {class: log}}`)
	g.do("ada chop oak", "ada burn log#9", "ada chop oak")
	same(t, g.told(engine.EventCreated), "log#9 appears in ada\nlog#10 appears in ada\n")
	g.refuses(act("ada burn log#9"), "unknown instance")
	g.refuses(engine.Command{Type: engine.CommandSpawn, ID: "log#9", Class: "log"}, "kept for stock")
}

const rooms = `
attributes: {open: {default: false}, rung: {default: false}}
classes:
  door:
    attributes: [open]
    passable: self.open
    services: {toggle: {action: push, do: ['self.open = !self.open']}}
  arch: {}
  bell: {attributes: [rung], services: {ring: {action: ring, do: [self.rung = true]}, call: {action: call, reach: 20, do: [self.rung = true]}}}
  person: {can: [push, ring, call], speed: 1}
instances:
  a: {class: space}
  b: {class: space}
  c: {class: space}
  near: {class: door, joins: [a, b], at: [2, 0, 0]}
  far: {class: arch, joins: [a, c], at: [0, 3, 0]}
  farther: {class: arch, joins: [c, b], at: [4, 3, 0]}
  ada: {class: person, in: a}
  bob: {class: person, in: b, at: [2, 0, 0]}
  bell: {class: bell, in: b, at: [4, 0, 0]}
`

func TestWalkingGoesByThePassableDoors(t *testing.T) {
	g := start(t, rooms)
	// A door can be used from either side, and from the far one the bell is within reach.
	same(t, g.plan("ada", "bell.rung"), "5: push near, push near, call bell")
	g.do("ada call bell") // Within reach, but in another space.
	g.wait(9.9)
	g.expect("!bell.rung")
	g.wait(0.1)
	g.expect("bell.rung", "holds(b, ada)")
}

func TestAWalkerTurnsBackWhenADoorShuts(t *testing.T) {
	g := start(t, rooms)
	g.do("bob push near", "ada ring bell")
	g.wait(1)
	g.do("bob push near")
	g.wait(12)
	g.expect("bell.rung")
	same(t, g.told(engine.EventMoved), "ada moves from a to c\nada moves from c to b\n")

	g.send(engine.Command{Type: engine.CommandRemove, ID: "far"}, engine.Command{Type: engine.CommandMove, ID: "ada", In: "a"})
	g.refuses(act("ada ring bell"), "there is no way to bell")
}

func TestAwkwardIDsAndWords(t *testing.T) {
	g := start(t, `
attributes: {power: {states: [off, on]}, dust: {}}
classes:
  lamp:
    attributes: {power: off, dust: 1e-05}
    services:
      all: {action: no, when: 'not id("Lamp.001").power == "on"', do: [id("Lamp.001").power = "on", id("in").dust += 1, {destroy: iron-key}]}
  person: {can: [no]}
instances: {007: {class: person}, Lamp.001: {class: lamp}, in: {class: lamp}, iron-key: {class: lamp}}`)
	g.do("007 no in")
	g.expect(`id("Lamp.001").power == "on"`, `id("in").dust == 1.00001`, `!exists(id("iron-key"))`)
}

func TestInheritance(t *testing.T) {
	g := start(t, `
attributes: {n: {}}
classes:
  coin: {}
  base: {attributes: {n: 1}, inventory: {coin: 5}, can: [poke], services: {s: {action: poke, do: [self.n += 1]}}}
  left: {is: [base]}
  right: {is: [base], attributes: {n: 10}, inventory: {coin: 0}, services: {s: {action: poke, do: [self.n += 100]}}}
  both: {is: [left, right]}
instances: {x: {class: both}, y: {class: left, attributes: {n: 3}}}`)
	g.do("x poke x", "x poke y")
	g.expect("x.n == 110", "y.n == 4", `amount(x, "coin") == 0`, `amount(y, "coin") == 5`)
}

func TestMalformedCommandsAreRefused(t *testing.T) {
	g := start(t, shop)
	for why, c := range map[string]engine.Command{
		`did you mean "spawn"`:         {Type: "spwan"},
		"spawn needs the field class":  {Type: engine.CommandSpawn},
		"remove has no field actor":    {Type: engine.CommandRemove, ID: "ada", Actor: "bob"},
		`called "ada" already`:         {Type: engine.CommandSpawn, ID: "ada", Class: "person"},
		"three numbers":                {Type: engine.CommandMove, ID: "ada", At: []float64{1, 2}},
		"is not between":               {Type: engine.CommandMove, ID: "ada", At: []float64{1e300, 0, 0}},
		"hunger is at most 100":        {Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"litres": 1, "hunger": 101}},
		`"full" is not a number`:       {Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"hunger": "full"}},
		"kiosk has no attribute":       {Type: engine.CommandSet, ID: "kiosk", Attributes: map[string]any{"hunger": 1}},
		"kiosk can't eat":              act("kiosk eat apple"),
		"kiosk offers no such service": act("ada eat kiosk"),
		"goal:1:7: unknown attribute":  {Type: engine.CommandPursue, Actor: "ada", Goal: "actor.hungr < 1"},
	} {
		g.refuses(c, why)
	}
	if _, err := g.Step(-1); err == nil || !strings.Contains(err.Error(), "back in time") {
		t.Errorf("a negative step: %v", err)
	}
}
