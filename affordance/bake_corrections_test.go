package affordance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func start(t *testing.T, text string) *engine.World {
	t.Helper()
	baked, err := bake(t, text)
	if err != nil {
		t.Fatal(err)
	}
	w, err := engine.New(baked.File, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// can reports whether the instance x has a service for an action, or pursues a goal.
func can(t *testing.T, w *engine.World, keyword, verb string) bool {
	t.Helper()
	if keyword == "goal" {
		mind, _ := w.Mind("x") // What has no goals has no mind.
		return slices.ContainsFunc(mind.Goals, func(g engine.GoalStatus) bool { return g.Goal == verb })
	}
	found, err := w.Instances(engine.InstanceQuery{Action: verb})
	if err != nil {
		t.Fatal(err)
	}
	return len(found) > 0
}

func TestACorrectionOutranksWhatAClassInherits(t *testing.T) {
	for _, c := range []struct{ keyword, asset, verb, service string }{
		{"affords", "SM_Food_Soup_01", "eat", "eat"},
		{"affords", "Props/Chest_02.fbx", "open", "open"}, // As something lockable.
		{"affords", "Kitchen_Sink", "drink", "drink"},     // As a spout, though that isn't suggested.
		{"affords", "Bottle", "smash", "smash"},           // Not among the verbs that are judged by default.
		{"affords", "Sword", "pick_up", "pick_up"},        // As something that is wielded.
		{"affords", "Bucket", "contain", "store"},
		{"goal", "Guard", "fight", "fight"}, // By way of another goal.
		{"goal", "Waiter", "serve", "serve"},
	} {
		level := fmt.Sprintf("instances: {x: {asset: %s}}\n", c.asset)
		if !can(t, start(t, level), c.keyword, c.service) {
			t.Errorf("%s lacks %s to begin with", c.asset, c.service)
		}
		if can(t, start(t, level+fmt.Sprintf("corrections: [[%s, %s, %s, no]]", c.keyword, c.asset, c.verb)), c.keyword, c.service) {
			t.Errorf("%s has %s despite a correction", c.asset, c.service)
		}
		key := map[string]string{"affords": "affords", "goal": "goals"}[c.keyword]
		if can(t, start(t, fmt.Sprintf("instances: {x: {asset: %s, %s: {%s: false}}}", c.asset, key, c.verb)), c.keyword, c.service) {
			t.Errorf("%s has %s though it is struck", c.asset, c.service)
		}
	}
}

func TestACorrectionGrantsTheWorldsOwnAction(t *testing.T) {
	if w := start(t, "instances: {x: {asset: pumpkin}}\ncorrections: [[affords, pumpkin, smash, yes]]"); !can(t, w, "affords", "smash") {
		t.Error("the pumpkin can't be smashed")
	}
}

func TestAnInstanceOutranksACorrection(t *testing.T) {
	w := start(t, "instances: {x: {asset: soup, affords: [eat]}}\ncorrections: [[affords, soup, eat, no]]")
	if !can(t, w, "affords", "eat") {
		t.Error("the soup can't be eaten")
	}
}

func TestAWorldsOwnCorrectionsReplaceTheMachines(t *testing.T) {
	machine, _ := affordance.NewCorrection("affords", "soup", "eat", "no")
	libraries := map[string]string{"none": "kbd: 1", "empty": "kbd: 1\ncorrections: []", "team": "kbd: 1\ncorrections: [[affords, pie, eat, no]]"}
	for text, want := range map[string]string{
		"include: [none]":  "pie",
		"corrections: []":  "soup pie",
		"include: [empty]": "soup pie",
		"include: [team]":  "soup",
		"include: [team]\ncorrections: [[affords, pie, eat, yes]]": "soup pie",
	} {
		file, err := world.ParseWith("w", []byte("kbd: 1\n"+text), func(name string) ([]byte, error) { return []byte(libraries[name]), nil })
		if err != nil {
			t.Fatal(err)
		}
		written, _ := file.Marshal()
		if file, err = world.Parse("again", written); err != nil {
			t.Fatal(err)
		}
		s, err := affordance.New(kb.Builtin(), file.WithStd(), affordance.Options{Corrections: []affordance.Correction{machine}})
		if err != nil {
			t.Fatal(err)
		}
		edible := slices.DeleteFunc([]string{"soup", "pie"}, func(name string) bool {
			return suggested(suggest(t, s, affordance.Query{Name: name, Actions: []string{"eat"}})) == ""
		})
		if got := strings.Join(edible, " "); got != want {
			t.Errorf("with %q, %q can be eaten, want %q", text, got, want)
		}
	}
}
