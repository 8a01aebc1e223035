package affordance_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/world"
)

func bake(t *testing.T, text string) (*affordance.Baked, error) {
	t.Helper()
	file, err := world.Parse("w", []byte("kbd: 1\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return affordance.Bake(file)
}

func TestBakeFollowsTheDesigner(t *testing.T) {
	baked, err := bake(t, `
classes:
  prop: {asset: lobster, affords: {eat: false, throw: true}}
  pinned: {asset: SM_Thing_07, concept: bench.n.01}
instances:
  a: {asset: seat}
  b: {asset: seat}
  c: {asset: seat, affords: [pick_up]}
  d: {asset: customer, goals: {eat: false, clean: true}}
  e: {asset: zzqx}
  f: {asset: table, class: prop}`)
	if err != nil {
		t.Fatal(err)
	}
	classes := map[string]string{}
	for _, c := range baked.File.Classes {
		words := []string{c.Model.Value, c.Concept.Value}
		for _, parent := range c.Is {
			words = append(words, "is:"+parent.Value)
		}
		for _, choice := range append(c.Affords, c.Goals...) {
			words = append(words, choice.Name.Value)
		}
		if classes[c.Name.Value] = strings.TrimSpace(strings.Join(words, " ")); c.Unbaked() {
			t.Errorf("%s is not baked", c.Name.Value)
		}
	}
	for _, inst := range baked.File.Instances {
		classes[inst.ID.Value] = inst.Class.Value + " = " + classes[inst.Class.Value]
	}
	for name, want := range map[string]string{
		"prop":   "lobster lobster.n.01 is:cookable pick_up throw",
		"pinned": "SM_Thing_07 bench.n.01 is:woodwork sit",
		"a":      "seat_2 = seat seat.n.03 sit",
		"b":      "seat_2 = seat seat.n.03 sit",
		"c":      "seat_3 = seat seat.n.03 sit pick_up",
		"d":      "customer = customer customer.n.01 is:patron is:humanoid is:person_by_nature sit drink read buy clean",
		"e":      "zzqx = zzqx",
		"f":      "table = table table.n.02 is:prop is:surface is:woodwork",
	} {
		if classes[name] != want {
			t.Errorf("%s: got %q, want %q", name, classes[name], want)
		}
	}
	if got := baked.Warnings.Error(); !strings.HasPrefix(got, `w:11:14: warning: nothing is known of the asset "zzqx"`) {
		t.Errorf("warnings: %s", got)
	}
}

func TestALikenessHasNoneOfTheCreaturesClasses(t *testing.T) {
	baked, err := bake(t, "instances: {a: {asset: cow}, b: {asset: toy_cow}}")
	if err != nil {
		t.Fatal(err)
	}
	classes := baked.File.Classes
	if cow, toy := classes[len(classes)-2], classes[len(classes)-1]; len(cow.Is) == 0 || len(toy.Is) > 0 {
		t.Errorf("the cow is %v, and the toy %v", cow.Is, toy.Is)
	}
}

func TestBakeNamesMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"{asset: chair, concept: chair.n.99}":    "w:2:40: unknown concept",
		"{asset: apple, affords: {eatt: false}}": `w:2:41: unknown action "eatt"; did you mean "eat"?`,
	} {
		if _, err := bake(t, "instances: {a: "+text+"}"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
