package model

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/world"
)

func TestTheReaderGoesOnAfterAWrongValue(t *testing.T) {
	var problems world.Problems
	r := reader{m: &Model{}, problems: &problems}
	text := func(s string) world.Text { return world.Text{Value: s} }
	if r.count("slots", text("3"), 1) != 3 || r.measure("reach", text("50 cm"), Metre, 0) != One/2 ||
		r.duration(text("2 min")) != 2*time.Minute || !r.flag("keeps", world.Text{}, true) || len(problems) > 0 {
		t.Fatalf("right values were misread: %v", problems)
	}
	if r.count("slots", text("1.5"), 1) != 1 || r.measure("reach", text("-1"), Metre, One) != One ||
		r.choose("up", text("x"), "z", "y") != 0 || r.class(text("pot")) != nil || len(problems) != 4 {
		t.Errorf("each wrong value should give its default and one problem: %v", problems)
	}
}

func TestEachPartOfTheCompilerReportsItsMistakes(t *testing.T) {
	service := func(keys string) string { return "classes: {a: {services: {s: {action: use, " + keys + "}}}}" }
	for _, c := range []struct{ part, file, want string }{
		{"attributes", "attributes: {n: {min: 2, max: 1}}", "max 1 is below min 2"},
		{"classes", "classes: {a: {is: [b]}, b: {is: [a]}}", "which is a kind of it"},
		{"sequences", service("after: [s]"), "s can't be a step here"},
		{"level", "classes: {a: {}}\ninstances: {x: {class: a, in: x}}", "x would be inside itself"},
		{"uses", "attributes: {n: {}}\n" + service("when: self.n > 0") + "\ninstances: {x: {class: a}}", "has no attribute n"},
		{"exprs", service("when: score() > 0"), "score is for a world with a scenario"},
		{"effects", service("do: [{move: self}]"), "move needs the key to"},
		{"effects", service("do: [{destroy: self, to: actor}]"), "destroy doesn't take the key to"},
		{"effects", service("do: [{destroy: self, detach: self}]"), "exactly one of move, supply, create"},
		{"rules", service("lasts: 1s, during: [{destroy: self}]"), "during takes only changes to attributes"},
		{"behaviours", "classes: {a: {}}\nprocesses: {p: {for: {x: a}, do: [{destroy: x}]}}", "a process's effects are rates"},
		{"scenario", "scenario: {contexts: {a: {simulates: true}, b: {}}}", "the context b can't be reached"},
	} {
		file, err := world.Parse("w", []byte("kbd: 1\n"+c.file))
		if err != nil {
			t.Fatal(err)
		}
		if m, problems := Compile(file); m != nil || !strings.Contains(problems.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.part, problems, c.want)
		}
	}
}

func TestTheTableOfEffectsMatchesTheFormat(t *testing.T) {
	const does = Sets | Adds | Flows | Moves | Shifts | Creates | Removes | Transforms | Relates | Unrelates | Performs | Raises | Values | Tells | Asks | Nests
	described := []string{""}
	for _, kind := range EffectKinds() {
		info, e := kind.Info(), &Effect{Kind: kind}
		if !e.Has(does) || e.Has(Performs|Raises|Asks|Nests) != (info.Subject == OnNothing) {
			t.Errorf("kind %d, %q, has to say what it does, and to what", kind, info.Key)
		}
		described = append(described, strings.Fields(info.Key+" "+info.Required+" "+info.Optional)...)
	}
	for _, key := range effectKeys {
		if !slices.Contains(described, key) {
			t.Errorf("no kind of effect takes the key %s", key)
		}
	}
	for _, key := range described {
		if !slices.Contains(effectKeys, key) && !strings.HasSuffix(key, "=") {
			t.Errorf("world.Effect has no key %s", key)
		}
	}
}

func TestApplyKnowsExactlyThePureOperators(t *testing.T) {
	for _, op := range Ops() {
		func() {
			defer func() {
				if failure := recover(); op.Info().Name == "" || (failure == nil) != op.IsPure() {
					t.Errorf("operator %d, %q: pure is %v, and Apply's panic is %v", op, op, op.IsPure(), failure)
				}
			}()
			_, _ = op.Apply(One, One)
		}()
	}
}
