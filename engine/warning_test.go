package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

const oasis = `kbd: 1
attributes:
  thirst: {min: 0, max: 100}
  lid: {states: [nailed, shut, open]}
classes:
  bucket: {services: {take: {action: pick_up, do: [{move: self, to: actor}]}}}
  pearl: {}
  well:
    attributes: {lid: shut}
    services:
      lift: {action: open, when: self.lid == "shut", do: [self.lid = "open"]}
      draw: {action: drink, with: bucket, when: self.lid == "open", do: [actor.thirst -= 60]}
  nomad:
    can: [open, drink, pick_up]
    attributes: {thirst: 10}
    goals: [quench]
    services: {dry: {per: 1min, do: [self.thirst += 5]}}
goals:
  quench: {when: actor.thirst > 50, want: actor.thirst <= 20}
instances:
  ada: {class: nomad}
  pail: {class: bucket}
  well: {class: well}
`

func TestWarningsNameWhatCannotWork(t *testing.T) {
	same(t, check(t, oasis), "")
	const want = "actor.thirst <= 20"
	for _, c := range [][3]string{
		{"action: open", "action: opn", `w:11:22: warning: nobody can set off the service lift: no class lists opn under can, though one lists "open"`},
		{"  pail: {class: bucket}\n", "", "w:12:35: warning: nobody can set off the service draw: it needs something of class bucket, and nothing in this world is or makes one"},
		{"{class: well}", "{class: well, attributes: {lid: nailed}}", `w:11:34: warning: nobody can set off the service lift: no rule makes self.lid == "shut" true, and it doesn't start so`},
		{"{per: 1min,", "{when: self.thirst > 100, per: 1min,", "w:17:28: warning: the service dry never runs: no rule makes self.thirst > 100 true, and it doesn't start so"},
		{"-= 60", "+= 60", "w:19:43: warning: nothing achieves the goal quench: no service in this world makes actor.thirst <= 20 true"},
		{"  well: {class: well}\n", "", "w:19:43: warning: nothing achieves the goal quench: no service in this world makes actor.thirst <= 20 true"},
		{"  nomad:\n    can: [open, drink,", "  camel: {can: [drink], attributes: [thirst]}\n  nomad:\n    can: [open,",
			"w:20:43: warning: nothing achieves the goal quench: nobody in this world can do what would make actor.thirst <= 20 true"},
		{want, `'actor.thirst < 9 && amount(actor, "pearl") > 0'`, `w:19:44: warning: nothing achieves the goal quench: no service in this world makes amount(actor, "pearl") > 0 true`},
		{want, `well.lid == "nailed"`, `w:19:43: warning: nothing achieves the goal quench: no service in this world makes well.lid == "nailed" true`},
		{want, `'!exists(pail)'`, `w:19:44: warning: nothing achieves the goal quench: no service in this world makes !exists(pail) true`},
		{want, `'holds(actor, well)'`, `w:19:44: warning: nothing achieves the goal quench: no service in this world makes holds(actor, well) true`},

		{want, `'holds(actor, pail)'`, ""},
		{want, "actor.thirst < was(actor.thirst)", ""},
		{want, "90 < actor.thirst", ""},
		{want, `'well.lid == "nailed" || !(well.lid != "open")'`, ""},
		{"  ada: {class: nomad}\n", "", ""},
	} {
		if !strings.Contains(oasis, c[0]) {
			t.Fatalf("the world has no %q", c[0])
		}
		same(t, check(t, strings.Replace(oasis, c[0], c[1], 1)), c[2])
	}
}

func TestLibrariesGetNoWarnings(t *testing.T) {
	library, _, _ := strings.Cut(strings.Replace(oasis, "can: [open, drink, pick_up]", "can: []", 1), "instances:")
	same(t, check(t, library), "")

	// Baking copies all of std into the file, used or not.
	level, err := world.Parse("w", []byte("kbd: 1\ninclude: [std]\ninstances: {plate: {class: dirty_dish}}"))
	if err != nil {
		t.Fatal(err)
	}
	baked, err := level.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	same(t, engine.Check(level).Error()+engine.CheckEstimates(level).Error()+check(t, string(baked)), "")
}

func TestEstimatesAreNoted(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{"-= 60", "-= actor.thirst / 2", "w:12:74: warning: the planner can only estimate this change to thirst, since its amount changes too"},
		{"with: bucket,", "chance: 0.5,", "the planner can only estimate what is left to chance, and takes it to succeed"},
		{"actor.thirst <= 20", "time() > 5", "the planner can only estimate time(), and takes its present value"},
		{"actor.thirst <= 20", `'actor.thirst < amount(actor, "bucket")'`, "which has more than one number that changes"},
	} {
		file, err := world.Parse("w", []byte(strings.Replace(oasis, c[0], c[1], 1)))
		if err != nil {
			t.Fatal(err)
		}
		if got := engine.CheckEstimates(file).Error(); !strings.HasSuffix(got, c[2]) || (got == "") != (c[2] == "") {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
}

func TestWarningsKnowTheWholeModel(t *testing.T) {
	const text = `kbd: 1
attributes: {hurt: {default: false}, age: {}}
materials: {wood: {services: {burn: {action: ignite, do: [{destroy: self}]}}}}
classes:
  knob: {}
  cup: {}
  water: {unit: l}
  tea: {unit: l, ingredients: {water: 1}}
  trap: {extent: [1, 1, 1], services: {snap: {action: enter, do: [{perform: sting, by: self, target: actor}]}}}
  pot:
    material: wood
    parts: {knob: 1}
    inventory: {water: 1 l}
    services:
      brew: {action: brew, times: 2, do: [{mix: tea}]}
      pour: {action: pour, target: cup, demands: [{class: tea, from: self}]}
      lift: {action: brew, with: knob, after: [brew]}
  adult: {attributes: [hurt, age], services: {ache: {when: self.age > 5, do: [self.hurt = true]}}}
  child:
    can: [brew, pour, ignite]
    attributes: {hurt: false, age: 9}
    services:
      stung: {action: sting, do: [{after: 1s, do: [self.hurt = true]}]}
      grow: {when: self.hurt, do: [{transform: self, into: adult}]}
instances:
  ada: {class: child}
  trap: {class: trap, at: [5, 0, 0]}
  pot: {class: pot, services: {brew: {cost: 2}}}
  cup: {class: cup}
`
	same(t, check(t, text), "")
	for _, c := range [][3]string{
		{", ignite]", "]", "w:3:46: warning: nobody can set off the service burn: no class lists ignite under can"},
		{"extent: [1, 1, 1], ", "", "service snap: no class lists enter under can"},
		{"  cup: {class: cup}\n", "", "service pour: it needs something of class cup"},
		{"{mix: tea}", "{consume: water}", "service pour: it needs something of class tea"},
		{"{cost: 2}", "{action: stew}", "w:28:47: warning: nobody can set off the service brew: no class lists stew under can"},
	} {
		if got := check(t, strings.Replace(text, c[0], c[1], 1)); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

// FuzzQuestions holds that no world makes a check or a question panic, or changes by being asked.
func FuzzQuestions(f *testing.F) {
	for _, text := range []string{oasis, "kbd: 1" + lodge, "kbd: 1" + orchard} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := world.Parse("w", []byte(text))
		if err != nil || engine.Check(file).Err() != nil {
			return
		}
		if err := engine.CheckEstimates(file).Err(); err != nil {
			t.Errorf("a note is an error: %v", err)
		}
		w, err := engine.New(file, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		g := &game{World: w, t: t}
		before := g.snapshot()
		actors, _ := w.Instances(engine.InstanceQuery{Stock: true, Limit: new(20)})
		for _, actor := range actors {
			w.Ask(engine.Question{Actions: &engine.ActionQuery{Actor: actor.ID, Refused: true}})
		}
		same(t, g.snapshot(), before)
	})
}

const cellar = `kbd: 1
include: [std]
classes:
  pie: {is: [edible]}
  key: {is: [lock_key, portable]}
  door: {is: [openable, lockable]}
  bell: {services: {toll: {action: ring, do: [{raise: alarm, by: self}]}}}
  lodger: {is: [humanoid, eater], goals: [eat]}
context_events:
  crack: {on: alarm, for: {thing: bell}, do: [{destroy: thing}]}
instances:
  hall: {class: space}
  pantry: {class: space}
  door: {class: door, joins: [hall, pantry], attributes: {locked: true}}
  key: {class: key, in: hall}
  pie: {class: pie, in: pantry, at: [7, 0, 0]}
  bell: {class: bell, in: hall}
  ada: {class: lodger, in: hall}
`

func TestWarningsNameWhatIsIdleInALevel(t *testing.T) {
	same(t, check(t, cellar), "")
	const other = "  bob: {class: player, in: hall}\n"
	for _, c := range []struct {
		edits []string
		want  string
	}{
		{[]string{"  pie: {class: pie, in: pantry, at: [7, 0, 0]}\n", other}, "w:18:3: warning: ada can never plan for the goal eat: there is nothing to eat (class edible)"},
		{
			[]string{"key, in: hall", "key, in: pantry", "action: ring", "action: sing"},
			"w:18:3: warning: ada can never plan for the goal eat: to unlock door, ada needs to hold something of class key, but key is in pantry",
		},
		{[]string{"key, in: hall}\n", "key, in: pantry}\n" + other}, ""}, // Bob may pick the lock.
		{
			[]string{"goals: [eat]}\n", "goals: [wait]}\ngoals: {wait: {want: time() > 60}}\n"},
			"w:19:3: warning: ada can never plan for the goal wait: a plan would take foreseeing the time",
		},
		{[]string{", goals: [eat]", ""}, "w:18:3: warning: ada has no goals, so it does nothing by itself; list some under goals, or make it a player"},
		{[]string{"[humanoid, eater], goals: [eat]", "[player]"}, ""},
		{[]string{"{raise: alarm, by: self}", "{destroy: self}"}, "w:10:15: warning: the context event crack happens only if the game reports alarm"},
		{[]string{"{raise: alarm, by: self}", "{destroy: self}", "on: alarm", "on: hit"}, ""},
		{[]string{"[openable, lockable]", "[lockable]"}, "w:14:3: warning: door is locked, but bars nothing: anyone can pass it"},
		{[]string{"joins: [hall, pantry]", "in: hall", "pie, in: pantry", "pie, in: hall"}, "w:14:3: warning: door is locked, but bars nothing: list the two spaces"},
	} {
		got := check(t, strings.NewReplacer(c.edits...).Replace(cellar))
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") || strings.Contains(got, "\n") {
			t.Errorf("with %q:\ngot  %s\nwant %s", c.edits, got, c.want)
		}
	}
}
