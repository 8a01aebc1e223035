package engine_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/world"
)

const sound = `kbd: 1
attributes:
  thirst: {min: 0, max: 100}
  leaf: {states: [shut, open]}
classes:
  key: {}
  door:
    attributes: {leaf: shut}
    services:
      open:
        action: open
        when: self.leaf == "shut"
        do: [self.leaf = "open"]
  person: {can: [open], attributes: {thirst: 5}}
instances:
  hall: {class: space}
  gate: {class: door}
  iron-key: {class: key}
  ada: {class: person}
`

func check(t *testing.T, text string) string {
	t.Helper()
	file, err := world.Parse("w", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return engine.Check(file).Error()
}

func TestEachMistakeNamesItsPlaceAndCause(t *testing.T) {
	same(t, check(t, sound), "")
	const when, do = `self.leaf == "shut"`, `[self.leaf = "open"]`
	for _, c := range [][3]string{
		{"{class: door}", "{class: dor}", `w:17:17: unknown class "dor"; did you mean "door"?`},
		{"{class: door}", "{}", "w:17:3: gate needs a class or an asset"},
		{"{class: door}", "{asset: door}", "w:17:3: gate still needs a class"},
		{"{class: door}", "{class: door, in: hal}", `w:17:27: unknown instance "hal"; did you mean "hall"?`},
		{"{class: door}", "{class: door, in: gate}", "w:17:27: gate would be inside itself"},
		{"{class: door}", "{class: door, at: [1, 2]}", "w:17:3: at is three numbers"},
		{"{class: door}", "{class: door, at: [1, .nan, 0]}", `w:17:31: ".nan" is not a number`},
		{"{class: door}", "{class: door, joins: [hall, ada]}", "w:17:37: ada is a person, and only spaces can be joined"},
		{"{class: door}", "{class: door, inventory: {key: 1.5}}", "w:17:40: a count must be a whole number"},
		{"{class: door}", "{class: door, inventory: {door: 1, space: 1}}", "w:17:44: space is a space"},
		{"{leaf: shut}", "{leaf: shot}", `w:8:24: unknown state of leaf "shot"; did you mean "shut"?`},
		{"{thirst: 5}", "{thirst: 500}", "w:14:46: thirst is at most 100, not 500"},
		{"{thirst: 5}", "{thirst: '5,500'}", "w:14:47: thirst: \"5,500\" is not a number; write a decimal point"},
		{"{thirst: 5}", "{thirt: 5}", `w:14:38: unknown attribute "thirt"; did you mean "thirst"?`},
		{"key: {}", "key: {is: [key]}", "w:6:14: key can't be a kind of key"},
		{"key: {}", "key: {inventory: {key: 1}}", "w:6:3: every key would hold another"},
		{"key: {}", "key: {goals: [rest]}", `w:6:17: unknown goal "rest"`},
		{"key: {}", "key: {is: [door, ajar]}\n  ajar: {attributes: {leaf: open}}", "w:6:3: door and ajar disagree on attribute leaf"},
		{when, `self.lef == "shut"`, `w:12:20: unknown attribute "lef"; did you mean "leaf"?`},
		{when, `self.leaf == "ajar"`, `w:12:28: unknown state of leaf "ajar"`},
		{when, `self.leaf == shut`, `w:12:28: a state is written in quotes`},
		{when, `self.leaf = "shut"`, "compare with =="},
		{when, `self.thirst > 1`, "w:12:20: gate, which is self here, has no attribute thirst"},
		{when, `actor.leaf == "open"`, "w:12:21: ada, which is actor here, has no attribute leaf"},
		{when, `gate.thirst > 1`, "w:12:20: gate has no attribute thirst"},
		{when, `actor.thirst`, "expected true or false, but actor.thirst is a number"},
		{when, `holds(actor, tool)`, "w:12:28: there is no tool here"},
		{when, `holds(actor, iron-key)`, `write id("iron-key")`},
		{when, `amount(actor, key) > 1`, "this name goes in quotes"},
		{when, `amuont(actor, "key") > 1`, `w:12:15: unknown function "amuont"; did you mean "amount"?`},
		{when, `len([1]) > 0`, `unknown function "len"`},
		{when, `actor.thirst % 2 == 0`, "the operator % is not part of world files"},
		{when, `related(self, "fits", self)`, `warning: unknown relation "fits"`},
		{do, `[self.leaf == "open"]`, "is no effect"},
		{do, `[self.leaf += "open"]`, "+= is for numbers"},
		{do, `[actor.thirst -= true]`, "w:13:30: expected a number"},
		{do, `[actor.thirst =- 2]`, "w:13:14: =- is unclear; write -="},
		{do, `[actor.thirst=- 2]`, "=- is unclear"},
		{do, `[actor.thirst=+2]`, "=+ is unclear; write +="},
		{do, `[{destroy: self}, {create: key, to: space(self)}]`, "w:13:31: warning: this effect needs self, which an earlier one has destroyed"},
		{do, `[{destroy: ada}, actor.thirst = ada.thirst + 1]`, "warning: this effect needs ada"},
		{"instances:", "context_events: {bang: {on: Hits, for: {it1: door}}}\ninstances:", `warning: "Hits" is a stimulus of its own`},
		{"{min: 0, max: 100}", "{unit: Litres}", "w:3:18: warning: Litres is not the unit l"},
		{"{min: 0, max: 100}", "{unit: l, max: 2 pints}", `unknown unit "pints"; did you mean "pt"?`},
		{do, `[{move: self}]`, "w:13:14: move needs the key to"},
		{do, `[{create: key, destroy: self}]`, "exactly one of"},
		{do, do + "\n        cost: -1", "w:14:15: cost must be between 0"},
		{do, do + "\n        takes: 3 weeks", `w:14:16: "3 weeks" is not a time`},
		{do, do + "\n        demands: [{class: key, fate: eat}]", "fate must be transfer or consume or keep"},
		{do, do + "\n        during: [actor.thirst = 0]", "during is for a service that lasts"},
		{"action: open", "takes: 1s", "w:11:16: this key is for a service with an action"},
	} {
		if got := check(t, strings.Replace(sound, c[0], c[1], 1)); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
}

func TestWhatOnlyLooksLikeASlipPasses(t *testing.T) {
	for _, effects := range []string{
		`[actor.thirst=-2]`, `[actor.thirst = -2]`, `[actor.thirst -= -2]`,
		`[{destroy: self}, {create: key, to: "self ?? actor"}, {if: self.leaf == "open", do: [actor.thirst = 0]}]`,
	} {
		same(t, check(t, strings.Replace(sound, `[self.leaf = "open"]`, effects, 1)), "")
	}
}

func TestTakingANameOfStdsByAccidentIsWarnedOf(t *testing.T) {
	for rules, want := range map[string]string{
		"attributes: {health: {min: 0, max: 100}}":            "w.yaml:2:14: warning: this replaces std's health, which starts at 100 and will now start at 0; give it a default, or another name",
		"classes: {seat: {}}":                                 "w.yaml:2:11: warning: this replaces std's class seat, from which stool would get its service for sit; give it such a service, or another name",
		"attributes: {health: {max: 100, default: 0}}":        "",
		"classes: {seat: {services: {perch: {action: sit}}}}": "",
		"classes: {readable: {}}":                             "",
	} {
		same(t, engine.Check(start(t, rules+"\ninstances: {stool: {asset: stool}, me: {asset: knight}}").file).Error(), want)
	}
}

func TestTheGenericLibraryIsSound(t *testing.T) {
	same(t, engine.Check(world.Std()).Error(), "")
}

// FuzzWorld holds that no file makes the engine panic, whatever is wrong with it.
func FuzzWorld(f *testing.F) {
	for _, text := range []string{sound, "kbd: 1" + shop, "kbd: 1" + rooms, "kbd: 1" + farm, "kbd: 1" + lounge, "kbd: 1" + chores, "kbd: 1" + workshop} {
		f.Add(text)
	}
	names, _ := fs.Glob(fixtures.FS, "services/*.yaml")
	for _, name := range append(names, "lighthouse.yaml") {
		data, _ := fixtures.FS.ReadFile(name)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := world.Parse("w", []byte(text))
		if file == nil {
			return
		}
		_ = engine.Check(file)
		_ = engine.CheckEstimates(file)
		w, loadErr := engine.New(file, engine.Options{})
		if err != nil || loadErr != nil {
			return
		}
		for _, goal := range []string{"ada.fed", `amount(ada, "coin") > 3`, "ada.seated"} {
			_, _ = w.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: goal, Nodes: 2000})
		}
		if _, err := w.Step(10 * w.TickLength()); err != nil {
			t.Fatal(err)
		}
	})
}

func TestOneMistakeNeitherHidesNorCausesOthers(t *testing.T) {
	count := func(old, replacement string) int {
		file, err := world.Parse("w", []byte(strings.Replace(sound, old, replacement, 1)))
		return strings.Count(fmt.Sprint(err, engine.Check(file).Err()), "w:")
	}
	for _, c := range []struct {
		old, replacement string
		want             int
	}{
		{`self.leaf == "shut"`, "self.y == self.z", 2},
		{`self.leaf = "open"`, "self.y = self.z", 2},
		{"action: open", "acton: open\n        takes: 1s", 1},
		{"attributes: {leaf: shut}", "is: [portal]", 1},
	} {
		if got := count(c.old, c.replacement); got != c.want {
			t.Errorf("%s: %d errors, want %d", c.replacement, got, c.want)
		}
	}
}
