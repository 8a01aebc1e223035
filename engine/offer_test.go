package engine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

const lodge = `
attributes:
  leaf: {states: [locked, shut, open]}
  on: {default: false}
  strength: {min: 0, max: 100}
classes:
  item: {services: {take: {action: pick_up, do: [{move: self, to: actor}]}}}
  key: {is: [item]}
  coin: {is: [item]}
  penny: {is: [coin]}
  soda: {}
  log: {}
  table: {exposed: true}
  safe: {}
  door:
    attributes: {leaf: shut}
    passable: self.leaf == "open"
    services:
      open: {action: open, when: self.leaf == "shut", do: [self.leaf = "open"]}
      close: {action: close, when: self.leaf == "open", do: [self.leaf = "shut"]}
      smash: {action: smash, when: 'self.leaf != "open" && (actor.strength * 2 > 50 || holds(actor, axe))', do: [{destroy: self}]}
      unlock: {action: unlock, with: key, when: 'self.leaf == "locked" && related(tool, "fits", self)', do: [self.leaf = "shut"]}
  heater:
    attributes: [on]
    services:
      start: {action: turn_on, do: [self.on = true]}
      stop: {action: turn_off, do: [self.on = false]}
  machine: {services: {sell: {action: buy, demands: [{class: coin, quantity: 2}], do: [{supply: soda}]}}}
  tree: {services: {fell: {action: chop, do: [{create: log}]}}}
  person: {can: [open, close, smash, unlock, turn_on, turn_off, pick_up, buy], attributes: {strength: 40}}
instances:
  hall: {class: space}
  cellar: {class: space}
  ada: {class: person, in: hall, inventory: {penny: 1}}
  tim: {class: person, in: hall, at: [0, 1, 0], attributes: {strength: 10}}
  brass: {class: key, in: ada}
  iron: {class: key, in: ada}
  axe: {class: item, in: safe}
  safe: {class: safe, in: hall, at: [0, 9, 0]}
  table: {class: table, in: hall, at: [2, 0, 0], inventory: {penny: 5}}
  heater: {class: heater, in: hall, at: [3, 0, 0]}
  door: {class: door, at: [4, 0, 0], joins: [hall, cellar]}
  gate: {class: door, in: hall, at: [5, 0, 0], attributes: {leaf: locked}}
  full: {class: machine, in: hall, at: [6, 0, 0], inventory: {soda: 3}}
  empty: {class: machine, in: cellar, at: [7, 0, 0]}
  oak: {class: tree, in: hall, at: [8, 0, 0]}
relations: [[iron, fits, gate]]
`

// offers gives the answer to a query in one line.
func (g *game) offers(q engine.ActionQuery) string {
	g.t.Helper()
	offers, err := g.Actions(q)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, o := range offers {
		lines = append(lines, strings.TrimSuffix(o.String()+": "+o.Why, ": "))
	}
	return strings.Join(lines, "; ")
}

func (g *game) picked(f engine.InstanceQuery) string {
	g.t.Helper()
	list, err := g.Instances(f)
	if err != nil {
		return err.Error()
	}
	var ids []string
	for _, inst := range list {
		id, _, _ := strings.Cut(inst.ID, "#")
		ids = append(ids, id)
	}
	return strings.Join(ids, " ")
}

func TestPossibleActionsFollowTheState(t *testing.T) {
	g, q := start(t, lodge), engine.ActionQuery{Actor: "ada", Target: "door"}
	same(t, g.offers(q), "open door; smash door")
	g.do("ada open door")
	g.wait(5)
	same(t, g.offers(q), "close door")
	same(t, g.offers(engine.ActionQuery{Actor: "ada", Action: "unlock"}), "unlock gate with iron")
	same(t, g.offers(engine.ActionQuery{Actor: "ada", With: "brass"}), "")
}

func TestUsefulActionsChangeSomething(t *testing.T) {
	g, useful := start(t, lodge), engine.ActionQuery{Actor: "ada", Target: "heater", Useful: true}
	same(t, g.offers(engine.ActionQuery{Actor: "ada", Target: "heater"}), "turn_on heater; turn_off heater")
	same(t, g.offers(useful), "turn_on heater")
	g.do("ada turn_on heater")
	g.wait(5)
	same(t, g.offers(useful), "turn_off heater")
}

func TestARefusalNamesWhatFails(t *testing.T) {
	g := start(t, lodge)
	for words, want := range map[string]string{
		"ada open gate":         `it needs gate.leaf == "shut", but gate.leaf is "locked"`,
		"tim smash gate":        `it needs tim.strength * 2 > 50 || holds(tim, axe), but tim.strength is 10 and holds(tim, axe) is false`,
		"ada unlock gate brass": `it needs related(brass, "fits", gate), which is false`,
		"tim unlock gate":       "tim holds no key to do it with",
		"ada buy full":          "ada holds 1 of class coin, and it takes 2",
		"ada buy empty":         "there is no way to empty: door isn't passable",
		"ada pick_up axe":       "axe is shut in safe",
		"ada chop oak":          "ada can't chop",
		"ada open table":        "table has no service for open",
	} {
		c := act(words)
		_, why, _ := strings.Cut(g.offers(engine.ActionQuery{Actor: c.Actor, Action: c.Action, Target: c.Target, With: c.With, Refused: true}), ": ")
		same(t, why, want)
	}
	g.send(engine.Command{Type: engine.CommandRemove, ID: "axe"})
	if got := g.offers(engine.ActionQuery{Actor: "tim", Action: "smash", Target: "gate", Refused: true}); !strings.HasSuffix(got, "there is no axe") {
		t.Errorf("with the axe gone: %s", got)
	}
}

func TestOffersAgreeWithPerform(t *testing.T) {
	for _, actor := range []string{"ada", "tim"} {
		offers, err := start(t, lodge).Actions(engine.ActionQuery{Actor: actor, Refused: true})
		if err != nil || len(offers) < 10 {
			t.Fatalf("%d offers, and the error %v", len(offers), err)
		}
		for _, o := range offers {
			c := engine.Command{Type: engine.CommandPerform, Actor: actor, Action: o.Action, Target: o.Target, With: o.With, Service: o.Service}
			if r := start(t, lodge).step(0, c)[0]; r.OK != o.Possible {
				t.Errorf("%s was offered %+v, and got %+v", actor, o, r)
			}
		}
	}
}

func TestFiltersPickInstances(t *testing.T) {
	g := start(t, lodge)
	for _, c := range []struct {
		filter engine.InstanceQuery
		want   string
	}{
		{engine.InstanceQuery{Class: "item"}, "brass iron axe"},
		{engine.InstanceQuery{Class: "coin", Stock: true}, "penny penny"},
		{engine.InstanceQuery{In: "ada", Stock: true}, "penny brass iron"},
		{engine.InstanceQuery{Action: "open"}, "door gate"},
		{engine.InstanceQuery{Supplies: "soda"}, "full"},
		{engine.InstanceQuery{Supplies: "log"}, "oak"},
		{engine.InstanceQuery{Demands: "penny"}, "full empty"},
		{engine.InstanceQuery{Demands: "key", Near: "oak"}, "gate door"},
		{engine.InstanceQuery{Demands: "coin", AccessibleTo: "ada"}, "full"},
		{engine.InstanceQuery{Class: "item", AccessibleTo: "ada"}, "brass iron"},
		{engine.InstanceQuery{Near: "heater", Within: new(1.0)}, "table door"},
		{engine.InstanceQuery{At: []float64{0, 10, 0}, Within: new(1.0)}, "axe safe"},
		{engine.InstanceQuery{At: []float64{9, 0, 0}, Limit: new(2)}, "oak empty"},
		{engine.InstanceQuery{Class: "machine", Near: "ada", Within: new(math.Inf(1))}, "full empty"},

		{engine.InstanceQuery{Supplies: "sod"}, `unknown class "sod"; did you mean "soda"?`},
		{engine.InstanceQuery{Action: "opn"}, `unknown action "opn"; did you mean "open"?`},
		{engine.InstanceQuery{Class: "machine", Near: "ada", Within: new(0.0)}, ""},
		{engine.InstanceQuery{Limit: new(0)}, ""},
		{engine.InstanceQuery{Within: new(0.0)}, "within needs near or at to measure from"},
		{engine.InstanceQuery{Within: new(3.0)}, "within needs near or at to measure from"},
		{engine.InstanceQuery{Near: "ada", Within: new(math.NaN())}, "within is a distance in metres, not NaN"},
		{engine.InstanceQuery{Near: "ada", Within: new(-1.0)}, "within is a distance in metres, not -1"},
		{engine.InstanceQuery{Limit: new(-1)}, "limit can't be negative, as -1 is"},
	} {
		if got := g.picked(c.filter); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.filter, got, c.want)
		}
	}
}

func TestABatchAnswersEachQuestion(t *testing.T) {
	answers := start(t, lodge).Ask(
		engine.Question{Actions: &engine.ActionQuery{Actor: "adda"}},
		engine.Question{Actions: &engine.ActionQuery{Actor: "ada", Target: "heater"}},
		engine.Question{},
		engine.Question{Instances: &engine.InstanceQuery{Class: "tree"}},
	)
	got := fmt.Sprintln(answers[0].Error, answers[1].Actions[0].Cost, answers[2].Error, answers[3].Instances[0].ID)
	same(t, got, `actor: unknown instance "adda"; did you mean "ada"? 4 a question has exactly one of actions and instances oak`+"\n")
}

func TestQuestionsLeaveHistoryAlone(t *testing.T) {
	for _, text := range []string{lodge, orchard, shop, rooms, farm, lounge, chores, workshop} {
		asked, quiet := start(t, text), start(t, text)
		for range 20 {
			all, _ := asked.Instances(engine.InstanceQuery{Stock: true})
			for _, inst := range all {
				asked.Ask(engine.Question{Actions: &engine.ActionQuery{Actor: inst.ID, Refused: true}})
			}
			asked.wait(1)
			quiet.wait(1)
		}
		same(t, asked.snapshot()+asked.told(""), quiet.snapshot()+quiet.told(""))
	}
}

const orchard = `
attributes:
  mass: {unit: kg}
  awake: {default: false}
actions: {whisper: {is: [speak]}, shout: {is: [speak]}}
families: {heavy: {class: apple, when: it.mass >= 100 g}}
classes:
  apple: {attributes: {mass: 50 g}, services: {bite: {action: eat, when: self.mass > 60 g, do: [self.mass -= 20 g]}}}
  water: {unit: l}
  cup: {}
  jug: {inventory: {water: 1 l}, services: {pour: {action: pour, target: cup, do: [{supply: water, quantity: 0.6 l, to: target}]}}}
  knob: {services: {twist: {action: twist, chance: 0.01, do: [{destroy: self}]}}}
  radio: {parts: {knob: 1}}
  dog: {attributes: [awake], services: {hear: {action: speak, do: [self.awake = true]}}}
  person: {can: [whisper, pour, eat, twist]}
instances:
  ada: {class: person}
  jug: {class: jug, in: ada}
  cup: {class: cup}
  small: {class: apple}
  big: {class: apple, attributes: {mass: 110 g}}
  radio: {class: radio, at: [9, 0, 0]}
  rex: {class: dog}
`

func TestQuestionsCoverTheWholeModel(t *testing.T) {
	g := start(t, orchard)
	why := func(action, target string) string {
		return g.offers(engine.ActionQuery{Actor: "ada", Action: action, Target: target, Refused: true})
	}
	same(t, why("whisper", "rex"), "whisper rex")
	same(t, why("shout", "rex"), "shout rex: ada can't shout")
	same(t, why("eat", "small"), "eat small: it needs small.mass > 0.06 kg, but small.mass is 0.05 kg")
	same(t, g.picked(engine.InstanceQuery{Action: "whisper"}), "rex")
	same(t, g.picked(engine.InstanceQuery{In: "radio"})+" "+g.picked(engine.InstanceQuery{Near: "radio", Within: new(1.0)}), "knob knob")
	if got := g.offers(engine.ActionQuery{Actor: "ada", Action: "twist", Useful: true}); !strings.HasPrefix(got, "twist knob#") {
		t.Errorf("a long shot at a part: %q", got)
	}

	same(t, g.picked(engine.InstanceQuery{Supplies: "water"}), "jug")
	same(t, g.picked(engine.InstanceQuery{In: "jug", Stock: true}), "")
	same(t, why("pour", "cup"), "pour cup with jug")
	g.do("ada pour cup")
	same(t, why("pour", "cup"), "pour cup with jug: jug holds 0.4 l of class water, and it takes 0.6 l")

	same(t, g.picked(engine.InstanceQuery{Family: "heavy"}), "big")
	g.do("ada eat big")
	same(t, g.picked(engine.InstanceQuery{Family: "heavy"}), "")
	same(t, g.picked(engine.InstanceQuery{Family: "hevy"}), `unknown family "hevy"; did you mean "heavy"?`)
}

func TestARefusalHasItsCausesAsFields(t *testing.T) {
	g := start(t, `
attributes: {on: {default: false}}
classes:
  coin: {}
  key: {}
  gem: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  safe: {exposed: false, services: {unlock: {action: unlock, with: key, do: []}, smash: {action: smash, do: []}}}
  gate: {passable: false}
  lamp: {attributes: [on], services: {dim: {action: dim, when: self.on, do: []}}}
  till: {services: {pay: {action: pay, demands: [{class: coin, quantity: 2}], do: []}}}
  stool: {services: {sit: {action: sit, slots: 1, lasts: until_stopped, do: []}}}
  person: {capacity: 1, can: [take, unlock, dim, pay, sit]}
instances:
  hall: {class: space}
  yard: {class: space}
  gate: {class: gate, joins: [hall, yard]}
  ada: {class: person, in: hall, inventory: {coin: 1}}
  bo: {class: person, in: hall}
  safe: {class: safe, in: hall}
  ruby: {class: gem, in: safe}
  opal: {class: gem, in: yard}
  jade: {class: gem, in: hall}
  lamp: {class: lamp, in: hall}
  till: {class: till, in: hall}
  stool: {class: stool, in: hall}
`)
	g.do("bo sit stool")
	g.wait(1)
	for words, want := range map[string]engine.Cause{
		"ada take ruby":   {Kind: "no_access", Thing: "ruby", By: "safe"},
		"ada take opal":   {Kind: "no_access", Thing: "opal", By: "gate"},
		"ada take jade":   {Kind: "no_room", Thing: "ada", Class: "gem"},
		"ada unlock safe": {Kind: "absent", Class: "key"},
		"ada smash safe":  {Kind: "cannot", Thing: "ada", Class: "person"},
		"ada dim lamp":    {Kind: "condition", Condition: "lamp.on"},
		"ada dim till":    {Kind: "no_service", Thing: "till"},
		"ada pay till":    {Kind: "too_few", Thing: "ada", Class: "coin"},
		"bo pay till":     {Kind: "none_left", Thing: "bo", Class: "coin"},
		"ada sit stool":   {Kind: "occupied", Thing: "stool", By: "bo"},
	} {
		c := act(words)
		offers, err := g.Actions(engine.ActionQuery{Actor: c.Actor, Action: c.Action, Target: c.Target, Refused: true})
		if err != nil {
			t.Fatal(err)
		}
		result := g.step(0, c)[0]
		for text, causes := range map[*string][]engine.Cause{&offers[0].Why: offers[0].Causes, &result.Error: result.Causes} {
			if want.Text, want.Action, want.Target = *text, c.Action, c.Target; len(causes) != 1 || causes[0] != want {
				t.Errorf("%s: got %+v, want %+v", words, causes, want)
			}
		}
	}
}
