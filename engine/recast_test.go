package engine_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

const guildhall = `kbd: 1
attributes: {might: {}, scars: {}, logs: {}, songs: {}, age: {}, sweat: {}}
classes:
  person:
    attributes: {might: 10, scars: 0, age: 0, sweat: 0}
    landmarks: {grown: self.age >= 1}
    services:
      grow: {every: 7s, do: [self.age += 1]}
      toil: {when: self.age >= 1, per: 1s, do: [self.sweat += 1], during: [self.scars += 100]}
  cutter: {is: [person], model: SK_Cutter, can: [chop], attributes: [logs], goals: [chop]}
  guard: {is: [person], model: SK_Guard, attributes: {might: 30, scars: 5}}
  singer: {can: [sing], attributes: [songs]}
  tree: {services: {fell: {action: chop, takes: 10s, chance: 0.9, do: [actor.logs += 1]}}}
  stage: {services: {show: {action: sing, takes: 3s, do: [actor.songs += 1]}}}
  water: {unit: l}
goals:
  chop: {want: actor.logs >= 3, priority: 10}
  sing: {gives: singer, want: actor.songs >= 1, priority: 5}
instances:
  ada: {class: cutter, attributes: {scars: 2}}
  bob: {class: cutter, at: [0, 9, 0], services: {grow: {every: 5s}}}
  oak: {class: tree, at: [5, 0, 0]}
  stage: {class: stage, at: [9, 0, 0]}
`

func parsed(t *testing.T, text string) *world.File {
	t.Helper()
	f, err := world.Parse("file", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func eventsAbout(id string, events []engine.Event) []engine.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e engine.Event) bool { return e.Actor != id && e.ID != id })
}

func goalsOf(t *testing.T, w *engine.World, id string) (goals []string) {
	t.Helper()
	mind, err := w.Mind(id)
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range mind.Goals {
		goals = append(goals, g.Goal)
	}
	return slices.Sorted(slices.Values(goals))
}

func TestAddingClassesChangesNothingElse(t *testing.T) {
	plain, grown := startText(t, guildhall), startText(t, guildhall)
	moved, _ := grown.Condition("ada.logs > was(ada.logs) && holder(ada) == was(holder(ada))")
	var want, got []engine.Event
	for _, name := range []string{"elm", "ash", "fir", "yew"} {
		if err := grown.AddClasses(parsed(t, "kbd: 1\nclasses: {"+name+": {is: [tree], model: SM_"+name+"}}")); err != nil {
			t.Fatal(err)
		}
		want, got = append(want, stepOK(t, plain, 8250*time.Millisecond)...), append(got, stepOK(t, grown, 8250*time.Millisecond)...)
	}
	if !reflect.DeepEqual(got, want) || len(got) < 10 {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	if holds, err := moved.Holds(); !holds || err != nil {
		t.Errorf("an older condition gives %v, %v", holds, err)
	}
	if err := grown.AddClasses(parsed(t, "kbd: 1\nclasses: {tree: {}, box: {is: [nothing]}}")); err == nil || !grown.HasAsset("SM_elm") {
		t.Errorf("classes with mistakes give %v", err)
	}
}

func TestGoalsChangeForOneCharacterAlone(t *testing.T) {
	for _, changed := range []string{"ada", "bob"} { // Bob has a class of his own already.
		plain, w := startText(t, guildhall), startText(t, guildhall)
		stepOK(t, plain, 8*time.Second)
		stepOK(t, w, 8*time.Second)
		want := stepOK(t, plain, 20*time.Second)
		if got := stepOK(t, w, 20*time.Second, engine.Command{Type: engine.CommandAddGoal, Actor: changed, Goal: "sing"}); !reflect.DeepEqual(got, want) {
			t.Errorf("a lesser goal for %s disturbs the work:\ngot  %v\nwant %v", changed, got, want)
		}
		same, _ := plain.Instance(changed)
		same.Attributes["songs"] = 0.0
		if inst, _ := w.Instance(changed); inst.Class != "cutter" || !reflect.DeepEqual(inst.Attributes, same.Attributes) {
			t.Errorf("%s is now %+v, and would have been %+v", changed, inst, same)
		}

		w = reloaded(t, w)
		events := stepOK(t, w, 20*time.Second, engine.Command{Type: engine.CommandRemoveGoal, Actor: changed, Goal: "chop"})
		if !slices.ContainsFunc(eventsAbout(changed, events), func(e engine.Event) bool { return e.Type == engine.EventGoalMet && e.Goal == "sing" }) ||
			slices.ContainsFunc(eventsAbout(changed, events), func(e engine.Event) bool { return e.Type == engine.EventPerformed && e.Action == "chop" }) {
			t.Errorf("%s should leave the tree and sing: %v", changed, events)
		}

		renamed := strings.NewReplacer("  sing: {gives", "  perform: {gives", "cutter", "woodcutter").Replace(guildhall)
		renames := engine.Renames{Goals: map[string]string{"sing": "perform"}, Classes: map[string]string{"cutter": "woodcutter"}}
		w, report, err := w.Migrate(parsed(t, renamed), engine.MigrationOptions{Renames: renames})
		if err != nil {
			t.Fatal(report, err)
		} else if got := goalsOf(t, reloaded(t, w), changed); !slices.Equal(got, []string{"perform"}) {
			t.Errorf("after a migration %s has the goals %v", changed, got)
		}
		stepOK(t, w, 0, engine.Command{Type: engine.CommandAddGoal, Actor: changed, Goal: "chop"}, engine.Command{Type: engine.CommandRemoveGoal, Actor: changed, Goal: "perform"})
		if got := goalsOf(t, w, changed); !slices.Equal(got, []string{"chop"}) {
			t.Errorf("back as before, %s has the goals %v", changed, got)
		}
	}
}

func TestAnotherRoleKeepsWhatACharacterHasBecome(t *testing.T) {
	w := startText(t, guildhall)
	stepOK(t, w, 8*time.Second)
	events := stepOK(t, w, 30*time.Second, engine.Command{Type: engine.CommandTransform, ID: "ada", Asset: "SK_Guard"})
	ada, _ := w.Instance("ada")
	if ada.Class != "guard" || ada.Attributes["might"] != 30.0 || ada.Attributes["scars"] != 102.0 || ada.Attributes["logs"] != 0.0 {
		t.Errorf("ada is %+v", ada)
	}
	if !slices.ContainsFunc(events, func(e engine.Event) bool { return e.Type == engine.EventTransformed && e.Model == "SK_Guard" }) ||
		slices.ContainsFunc(eventsAbout("bob", events), func(e engine.Event) bool { return e.Type == engine.EventFailed }) {
		t.Errorf("the events are %v", events)
	}
}

func TestChangesThatMakeNoSenseAreRefused(t *testing.T) {
	w := startText(t, guildhall)
	for want, c := range map[string]engine.Command{
		`unknown asset "SK_Gaurd"; did you mean "SK_Guard"?`: {Type: engine.CommandSpawn, Asset: "SK_Gaurd"},
		"bake that again":                   {Type: engine.CommandTransform, ID: "ada", Asset: "SM_Piano"},
		"not both":                          {Type: engine.CommandSpawn, Asset: "SK_Guard", Class: "guard"},
		"needs the field class or asset":    {Type: engine.CommandTransform, ID: "ada"},
		"a substance or a space":            {Type: engine.CommandTransform, ID: "ada", Class: "water"},
		`unknown attribute "mihgt"`:         {Type: engine.CommandTransform, ID: "ada", Class: "guard", Attributes: map[string]any{"mihgt": 1.0}},
		`unknown goal "snig"`:               {Type: engine.CommandAddGoal, Actor: "ada", Goal: "snig"},
		"chop reads logs, which oak lacks":  {Type: engine.CommandAddGoal, Actor: "oak", Goal: "chop"},
		"remove_goal needs the field actor": {Type: engine.CommandRemoveGoal, Goal: "chop"},
	} {
		if out, _ := w.Step(0, c); !strings.Contains(out.Results[0].Error, want) {
			t.Errorf("%+v: got %q, want %q", c, out.Results[0].Error, want)
		}
	}
	if ada, _ := w.Instance("ada"); ada.Class != "cutter" || len(goalsOf(t, w, "oak")) > 0 {
		t.Errorf("a refusal has changed something: %+v", ada)
	}
}
