package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func TestTheTapFillsOverflowsAndBoils(t *testing.T) {
	g := example(t, "tap.yaml", 0)
	water := func(id string) string { return fmt.Sprintf(`amount(%s, "water")`, id) }
	g.wait(2)
	g.expect(water("glass")+" == 0.2 l", "glass.mass == 400 g", "abs(glass.level - 6.6667 cm) < 0.001 cm")
	g.wait(3)
	g.expect(water("glass")+" == 0.2 l", `!running(glass, "filling")`, `running(pot, "filling") && running(pot, "heating")`)
	g.wait(3)
	g.expect(water("glass")+" == 0.3 l", "glass.mass == 0.5 kg", "glass.level == 0.1 m", water("sink")+" == 0.2 l", water("tap")+" == 49.5 l")
	active, _ := g.Processes("pot")
	same(t, fmt.Sprint(active), "[{filling map[tap:filler vessel:pot] 1} {boiling map[pot:pot stove:stove] 66}]")
	g.wait(120)
	g.expect(water("pot")+" == 0", water("filler")+" == 49.8 l", `abs(amount(hood, "steam") - 0.2 l) < 0.001 l`)
	same(t, g.told(engine.EventLandmarkReached), "glass reaches the landmark full, at 0.3 l\npot reaches the landmark boiling, at 100.848513 °C\n")
}

const tanks = `
attributes: {level: {min: 0, max: 10}, size: {default: 1}, open: {default: true}, double: {}}
classes:
  tank: {attributes: [level, size, open], derived: {double: 2 * self.level}, landmarks: {high: self.double > 10}}
`

func TestRatesAddUpBeforeTheyAreClamped(t *testing.T) {
	g := start(t, tanks+`
processes:
  up: {for: {t: tank}, do: [t.level += 30]}
  down: {for: {t: tank}, when: t.open, do: [t.level -= 30]}
  echo: {for: {t: tank}, do: [t.size += t.level]}
instances: {a: {class: tank, attributes: {level: 9}}}`)
	g.wait(1)
	g.expect("a.level == 9", "a.size == 10")
	same(t, g.told(engine.EventLandmarkReached), "")
	g.send(set("a", "level", 1), set("a", "open", false))
	g.wait(0.2)
	g.expect("a.level == 7", "a.size == 10.5", "a.double == 14")
	same(t, g.told(engine.EventLandmarkLeft)+g.told(engine.EventLandmarkReached), "a leaves the landmark high, at 2\na reaches the landmark high, at 14\n")
}

func TestParticipantsFollowTheirLinks(t *testing.T) {
	g := start(t, tanks+`
  cart: {}
processes:
  piped: {for: {a: tank, b: tank}, related: feeds, when: a.open, do: [{flow: level, quantity: 1, from: a, to: b}]}
  held: {for: {cart: cart, load: tank}, in: cart, do: [load.size += 1]}
  near: {for: {a: tank, b: cart}, within: 2, when: a.size > 100, do: [a.level += 1]}
instances:
  a: {class: tank, attributes: {level: 3, size: 101}}
  b: {class: tank, at: [50, 0, 0]}
  cart: {class: cart, at: [20, 0, 0]}
  truck: {class: cart, at: [30, 0, 0]}
relations: [[a, feeds, b]]`)
	g.wait(1)
	g.expect("a.level == 2 && b.level == 1 && b.size == 1")
	g.send(engine.Command{Type: engine.CommandUnrelate, ID: "a", Relation: "feeds", Target: "b"}, engine.Command{Type: engine.CommandMove, ID: "b", In: "cart"})
	g.wait(1)
	g.expect("a.level == 2 && b.size == 2")
	g.send(engine.Command{Type: engine.CommandMove, ID: "cart", In: "truck"}, engine.Command{Type: engine.CommandMove, ID: "truck", At: []float64{2, 0, 0}})
	g.wait(1)
	g.expect("a.level == 4 && b.size == 3")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "a"})
	g.wait(0.1)
	same(t, g.told(engine.EventProcessStopped), "piped (a: a, b: b) stops\nnear (a: a, b: cart) stops\nnear (a: a, b: truck) stops\n")
}

func TestAFaultInAProcessIsReportedOnlyWhereItCounts(t *testing.T) {
	g := start(t, tanks+`
processes:
  guarded: {for: {t: tank}, when: t.level == 0 || 1 / t.level > 5, do: [t.size += 1]}
  faulty: {for: {t: tank}, when: t.size > 1.45, do: [t.size += 1 / t.level]}
instances: {a: {class: tank}}`)
	g.wait(0.5)
	same(t, g.told(engine.EventError), "")
	g.wait(0.5)
	g.expect("a.size == 2")
	same(t, g.told(engine.EventError), "error in a: faulty: division by zero\n")
}

func TestMistakesInBehavioursAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"  loop: {derived: {level: self.size, size: self.double, double: self.level}}":                        "6:27: a cycle of proportionalities: level → size → double → level",
		"  far: {derived: {size: 'holder(self).size + 1'}}":                                                   "a cycle of proportionalities: size → size",
		"  both: {attributes: [size], derived: {size: 1}}":                                                    "either stored or derived",
		"  pump: {is: [tank], services: {s: {do: [self.double = 1]}}}":                                        "pump derives double",
		"  mark: {is: [tank], landmarks: {shut: '!self.open'}}":                                               "a landmark compares a quantity",
		"processes: {p: {for: {a: tank, b: tank}}}":                                                           "needs one of within, in and related",
		"processes: {p: {for: {a: tank}, do: [a.level = 1]}}":                                                 "a process's effects are rates",
		"processes: {p: {for: {a: tnak}}}":                                                                    `did you mean "tank"`,
		"processes: {p: {do: [a.level += 1]}}":                                                                "needs a for",
		"processes: {p: {for: {a: tank}, when: strength() > 1}}":                                              "strength is for context events",
		"context_events: {e: {on: hit, for: {a: tank}, do: [{raise: hti}]}}":                                  `unknown stimulus "hti"`,
		"macro_operators: {m: {strays: 1}}":                                                                   "m changes nothing",
		"macro_operators: {m: {into: [melt]}}":                                                                `unknown context event "melt"`,
		"scenario: {contexts: {a: {simulates: true}, b: , c: }, triggers: {t: {in: [b], input: x, push: c}}}": "the context c can't be reached",
		"scenario: {contexts: {a: }}":                                                                         "no context has simulates",
		"scenario: {triggers: {t: {input: x, after: 1s}}}":                                                    "t needs one cause",
		"scenario: {objectives: {o: {want: 'met(\"p\")'}}}":                                                   `unknown objective "p"`,
		"scenario: {playthroughs: {p: {inputs: [[1s, jump]]}}}":                                               `unknown input "jump"`,
		"scenario: {inputs: {jump: {action: jump}}}":                                                          "the scenario names none",
		"scenario: {scoring: {s: {when: time() > 1, text: Hi}}}":                                              "needs points",
	} {
		file, err := world.Parse("w", []byte("kbd: 1"+tanks+"\n"+text+"\n"))
		if err == nil {
			err = engine.Check(file).Err()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// plumbing has every kind of link, end and influence, among tanks that come and go.
const plumbing = `
attributes: {level: {min: 0, max: 10}, heat: {min: 0, max: 50}, open: {default: true}, load: {}}
classes:
  oil: {unit: l}
  tank:
    attributes: {level: 4, heat: 20, open: true}
    inventory: {oil: 1}
    capacity: 2 l
    derived: {load: 'self.level + amount(self, "oil")'}
    landmarks: {heavy: self.load > 6, hot: self.heat >= 25}
    services: {vent: {when: self.heat > 30, every: 0.3s, do: ['self.open = !self.open', {raise: hit, target: t0}]}}
  drum: {is: [tank], capacity: 3000 ml, attributes: {heat: 28}}
processes:
  levelling: {for: {a: tank, b: tank}, within: 2, when: a.open && a.level > b.level, do: [{flow: level, quantity: (a.level - b.level) / 3, from: a, to: b}]}
  piping: {for: {a: tank, b: tank}, related: feeds, when: a.load > 2, per: 0.7s, do: [{supply: oil, quantity: 0.9, from: a, to: b}, b.heat += 9]}
  seeping: {for: {a: tank, b: drum}, in: a, do: [{if: a.open, do: [{supply: oil, quantity: elapsed() * 1 l/s/s, from: b, to: t1}], else: [holder(b).heat -= 7]}]}
  cooling: {for: {a: tank}, when: 'a.heat > 21 && !running(a, "piping")', do: [a.heat -= 3]}
context_events:
  dent: {on: hit, for: {a: tank, b: anything}, either_way: true, when: a.heat > 10, do: [a.heat -= 5, {after: 0.4s, do: [a.heat += strength()]}]}
  roll: {for: {a: drum}, do: [{shift: a, offset: [1, 0, 0]}]}
macro_operators:
  other: {onto: nearby, within: 3}
  instead: {into: [any], onto: nearby, count: 2, keeps: true}
causality: {level: 2, chance: 0.7}
scenario:
  contexts: {on: {simulates: true}, off: }
  triggers: {off: {in: [on], input: toggle, push: off}, on: {in: [off], after: 0.3s, pop: true}}
  scoring: {dents: {event: dent, points: 1}, hot: {when: t0.heat > 24, points: 10}, tick: {every: 1s, points: 100}}
instances:
  t0: {class: tank}
  t1: {class: drum, at: [1, 0, 0], attributes: {level: 9}}
  t2: {class: tank, at: [2, 0, 0], attributes: {level: 0}}
  t3: {class: drum, at: [5, 0, 0]}
relations: [[t0, feeds, t1]]
`

func TestProcessesLoseNothingAndSurviveSaves(t *testing.T) {
	total := func(g *game) (sum float64) {
		all, _ := g.Instances(engine.InstanceQuery{})
		for _, inst := range all {
			sum += float64(int64((inst.Attributes["level"].(float64)+100*inst.Inventory["oil"])*1e6 + 0.5))
		}
		return sum
	}
	for seed := range max(historiesToPlay()/6, 1) {
		dice := rand.New(rand.NewPCG(seed, 5))
		id := func() string { return fmt.Sprint("t", dice.IntN(6)) }
		whole, broken := start(t, plumbing), start(t, plumbing)
		for step := range 80 {
			c := []engine.Command{
				{Type: engine.CommandMove, ID: id(), At: []float64{float64(dice.IntN(6)), 0, 0}},
				{Type: engine.CommandMove, ID: id(), In: id()},
				{Type: engine.CommandRelate, ID: id(), Relation: "feeds", Target: id()},
				{Type: engine.CommandUnrelate, ID: id(), Relation: "feeds", Target: id()},
				{Type: engine.CommandSpawn, ID: id(), Class: []string{"tank", "drum"}[dice.IntN(2)]},
				{Type: engine.CommandRemove, ID: fmt.Sprint("t", 2+dice.IntN(4))},
				{Type: engine.CommandReport, Stimulus: "hit", ID: id(), Target: id(), Strength: new(3.0)},
				{Type: engine.CommandInput, Input: "toggle"},
				set(id(), "heat", dice.IntN(50)), set(id(), "open", dice.IntN(2) == 0),
			}[dice.IntN(10)]
			seconds := float64(dice.IntN(8)) / 10
			for _, g := range []*game{whole, broken} {
				if g.step(0, c); g == broken {
					g.reload()
				}
				before := total(g)
				if g.wait(seconds); total(g) != before {
					t.Fatalf("seed %d, step %d: %v has become %v", seed, step, before, total(g))
				}
			}
			broken.reload()
			if a, b := whole.told("")+whole.snapshot(), broken.told("")+broken.snapshot(); a != b || whole.Scenario().Score != broken.Scenario().Score {
				t.Fatalf("seed %d, step %d: without saves\n%s\nand with them\n%s", seed, step, a, b)
			}
			whole.events, broken.events = nil, nil
		}
		if whole.Scenario().Points["dents"] == 0 {
			t.Errorf("seed %d: no context event happened", seed)
		}
	}
}

func TestTapWaterCoolsAHotPot(t *testing.T) {
	const sink = `
include: [std]
instances:
  tap: {class: spout, attributes: {running: true}}
  pot: {class: large_vessel, attributes: {liquid: 0.3 l, temperature: 100}}`
	g := start(t, sink)
	g.wait(12)
	// With the pot's own heat, 0.4 l at 100 °C and 1.2 l at 20 °C make 40 °C.
	g.expect("pot.liquid == 1.5 l && pot.temperature > 38 °C && pot.temperature < 42 °C")

	g = start(t, sink+"\n  stove: {class: cooker, attributes: {running: true}}")
	g.wait(600)
	g.expect(`running(pot, "heat_flow") && pot.temperature > 25 °C && pot.temperature < 35 °C`)

	g = start(t, sink+"\ntick: 30s")
	g.wait(90)
	g.expect("pot.temperature > 15 °C && pot.temperature < 25 °C")
}
