package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func TestBonusesThatARangeCutsOffComeBack(t *testing.T) {
	g := start(t, `
attributes: {might: {min: 0, max: 100}}
classes:
  hero: {can: [use], attributes: {might: 80}}
  brief: {services: {s: {action: use, lasts: 1s, during: [actor.might += 20]}}}
  long: {services: {s: {action: use, lasts: 3s, during: [actor.might += 30]}}}
  curse: {services: {s: {action: use, lasts: 2s, during: [actor.might -= 150]}}}
instances: {h: {class: hero}, a: {class: brief}, b: {class: long}, c: {class: curse}}`)
	g.do("h use a", "h use b")
	g.wait(1.5)
	g.reload()
	g.expect("h.might == 100")
	g.do("h use c")
	g.reload()
	g.wait(1.7)
	g.expect("h.might == 0")
	g.wait(1)
	g.expect("h.might == 80")
}

func TestABarrierOnTheWayRefusesAtOnce(t *testing.T) {
	g := start(t, `
classes:
  fence: {extent: [0.01, 4, 4], admits: false}
  post: {services: {tag: {action: tag}}}
  runner: {can: [tag]}
instances: {ann: {class: runner}, fence: {class: fence, at: [40, 0, 0]}, post: {class: post, at: [90, 0, 0]}, aside: {class: post, at: [90, 9, 0]}}`)
	g.refuses(act("ann tag post"), "fence doesn't admit ann")
	g.do("ann tag aside")
}

func TestUnitsMultiplyAndTemperaturesDiffer(t *testing.T) {
	const text = `
attributes: {t: {unit: °C}, f: {unit: °F}, v: {unit: km/h}, p: {unit: kW}, rate: {unit: l/min}}
classes: {thing: {attributes: {t: 20, f: 50, v: 36, p: 2, rate: 0.1 l/s}}}
instances: {cold: {class: thing}, hot: {class: thing, attributes: {t: 100}}}`
	g := start(t, text)
	g.expect("hot.t - cold.t < 90 K", "hot.t - cold.t == 144 °F", "cold.t - cold.f == 10 K", "cold.t + (hot.t - cold.t) / 2 == 140 °F",
		"cold.t - 5 K == 59 °F", "cold.v * 1 min == 600 m", "cold.p * 3 s == 6000 J", "1 m * 2 m * 3 m == 6000 l", "(2 m) ^ 2 == 4 m²",
		"sqrt(1 ha) == 100 m", "cold.rate == 6", "cold.rate * 1 h == 360 l", "6 kJ / cold.p == 3 s", "2 Hz * 1 min == 120", "-cold.v < 0 m/s")
	for condition, want := range map[string]string{
		"(20 °C + 68 °F) / 2 > 0": "isn't clear", "hot.t - 20 °C > 5 K": "isn't clear", "cold.v * 1 min > 1 kg": "length", "1 kg/l > 1 kg": "mass per length^3",
	} {
		if _, err := g.Condition(condition); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", condition, err, want)
		}
	}
}

func TestEachCoversStockAndDemandsShareOut(t *testing.T) {
	g := start(t, `
attributes: {ripe: {default: false}}
classes:
  fruit: {attributes: [ripe]}
  apple: {is: [fruit]}
  pear: {is: [fruit]}
  cook: {can: [use], inventory: {apple: 1, pear: 1}}
  sun: {services: {shine: {action: use, do: [{each: fruit, do: [it.ripe = true]}]}}}
  oven: {services: {bake: {action: use, demands: [{class: fruit, fate: consume}, {class: apple, fate: consume}]}}}
instances: {ann: {class: cook}, sun: {class: sun}, oven: {class: oven}}`)
	g.do("ann use sun")
	g.expect(`count("fruit", it.ripe) == 2`)
	g.do("ann use oven")
	g.expect(`amount(ann, "fruit") == 0`)
}

func TestATransformedThingFitsItsNewClass(t *testing.T) {
	g := start(t, `
classes:
  coin: {}
  wheel: {}
  box: {inventory: {coin: 5}, services: {turn: {action: use, times: 1, do: [{transform: self, into: cart}]}}}
  cart: {capacity: 3, parts: {wheel: 2}, services: {turn: {action: use, times: 4}}}
  mage: {can: [use]}
instances: {m: {class: mage}, b: {class: box}}`)
	g.do("m use b")
	g.expect("complete(b)", `amount(b, "coin") == 3`, `count("coin", true) == 5`, `parts(b, "wheel") == 2`)
	if b, _ := g.Instance("b"); b.Attributes["turn_times_left"] != 4.0 {
		t.Errorf("the cart has %v", b.Attributes)
	}
}

func TestWhatCannotStartSoIsRefused(t *testing.T) {
	const classes = "kbd: 1\nclasses:\n  coin: {}\n  purse: {capacity: 2, parts: {coin: 1}}\n"
	for text, want := range map[string]string{
		"  fat: {is: [purse], inventory: {coin: 3}}":                                                 "fat starts with more than its capacity",
		"instances: {p: {class: purse, inventory: {coin: 2}}, c: {class: coin, in: p}}":              "p starts with more than it has room for",
		"instances: {p: {class: purse}, a: {class: coin, part_of: p}, b: {class: coin, part_of: p}}": "no place for another coin",
		"  die: {services: {s: {chance: 15}}}":                                                       "a chance is from 0 to 1",
	} {
		file, _ := world.Parse("w", []byte(classes+text))
		if err := engine.Check(file).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestARuleThatGoesOverEveryoneForEveryoneIsHalted(t *testing.T) {
	g := start(t, `
attributes: {fear: {}}
classes:
  rat:
    attributes: [fear]
    services: {census: {do: [{if: 'any("rat", true)', do: [self.fear += 1]}]}}
instances: {rats: {class: rat, grid: {count: [100, 30, 1], spacing: [1, 1, 0]}}}`)
	g.wait(0.2)
	g.reload()
	g.wait(1)
	g.expect(`count("rat", it.fear > 0) == 1666`, `all("rat", it.fear <= 1)`)
	if told := g.told(engine.EventError); strings.Count(told, "\n") != 1 || !strings.Contains(told, "halted for 10000 ticks") {
		t.Errorf("got %q", told)
	}
}

func TestAnIDMatchesInEitherUnicodeForm(t *testing.T) {
	const composed, decomposed = "zo\u00e9", "zoe\u0301"
	for declared, asked := range map[string]string{composed: decomposed, decomposed: composed} {
		g := start(t, "\nclasses: {person: {}}")
		g.send(engine.Command{Type: engine.CommandSpawn, ID: declared, Class: "person"})
		if found, err := g.Instance(asked); err != nil || found.ID != declared {
			t.Errorf("%+q as %+q: got %+q and %v", declared, asked, found.ID, err)
		}
		g.refuses(engine.Command{Type: engine.CommandSpawn, ID: asked, Class: "person"}, "already")
	}
}
