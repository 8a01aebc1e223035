package reading_test

import (
	"slices"
	"testing"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func read(t *testing.T, name string, orders ...reading.OrderRule) *reading.Reading {
	t.Helper()
	lib, err := library.Compile(kb.Builtin().Taxonomy(), world.Std())
	if err != nil {
		t.Fatal(err)
	}
	words := lexicon.New(lib, lexicon.Overrides{})
	r := reading.NewReader(lib, words, orders).Read(name, nil)
	if len(r.Meanings) == 0 {
		t.Fatalf("%s has no meaning", name)
	}
	return r
}

func TestAReadingHasAHeadModifiersAndContents(t *testing.T) {
	r := read(t, "Props/huge jar of honey.fbx")
	var modifiers []string
	for word := range r.Modifiers {
		modifiers = append(modifiers, word)
	}
	if head := r.Tokens[r.Meanings[0].Start].Text; r.Stem != "huge jar of honey" || head != "jar" || !slices.Contains(modifiers, "huge") {
		t.Errorf("the stem is %q, the head %q and the modifiers %q", r.Stem, head, modifiers)
	}
	if contents := r.Contents(); contents == nil || contents.Text != "honey" {
		t.Errorf("the contents are %+v", contents)
	}
}

func TestAnOrderRuleChoosesTheHead(t *testing.T) {
	for order, want := range map[reading.WordOrder]string{reading.HeadFirst: "sword", reading.HeadLast: "apple"} {
		r := read(t, "Sword_Apple", reading.OrderRule{Prefix: "sword", Order: order})
		if got := r.Tokens[r.Meanings[0].Start].Text; got != want {
			t.Errorf("the head is %s, want %s", got, want)
		}
	}
}
