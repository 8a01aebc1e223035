package affordance_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func TestKindsReachWhatTheyDontName(t *testing.T) {
	wantActions(t, seeded(t), "sit drink contain wear wield ride", map[string]string{
		"pew": "sit", "mead": "drink", "crate": "contain", "fez": "wear", "halberd": "wield", "gondola": "ride",
	})
	wantGoals(t, seeded(t), "heal steal pray teach drive", map[string]string{
		"surgeon": "heal", "burglar": "steal", "abbot": "pray", "student": "", "chauffeur": "drive",
	})
}

func TestAnyEnglishVerb(t *testing.T) {
	s := seeded(t)
	for verbs, want := range map[string]map[string]string{
		"PickUp pickup OnPickUp grab carry": {"coin": "PickUp pickup OnPickUp grab carry", "sofa": ""},
		"sit_on sitting sit_down.v.01":      {"pew": "sit_on sitting sit_down.v.01", "coin": ""},
		"devour sip":                        {"apple": "devour", "mead": "sip", "table": "", "plastic apple": ""},
		"dry bake":                          {"towel": "dry", "oven": "bake", "sofa": ""},
		"switch_on frobnicate":              {"radio": "switch_on"},
	} {
		wantActions(t, s, verbs, want)
	}
	wantGoals(t, s, "fish pilfer dance", map[string]string{"fisherman": "fish", "thief": "pilfer", "ballerina": "dance"})
	if s.KnowsVerb("frobnicate") || !s.KnowsVerb("OnJuggle") {
		t.Error("KnowsVerb should know juggling and not frobnicating")
	}
}

func TestOnlyWhatIsAskedIsJudged(t *testing.T) {
	s := seeded(t)
	if got := suggest(t, s, affordance.Query{Name: "chair"}); len(got.Affordances) < 5 || len(got.Goals) != 0 {
		t.Errorf("by default a chair gets %d affordances and %d goals", len(got.Affordances), len(got.Goals))
	}
	got := suggest(t, s, affordance.Query{Name: "chair", Goals: []string{"sit"}})
	if len(got.Affordances) != 0 || len(got.Goals) != 1 || got.Goals[0].Suggested {
		t.Errorf("asked for one goal, a chair gets %+v", got)
	}
}

func withLibrary(text string) (*affordance.Suggester, error) {
	library, err := world.Parse("game.yaml", []byte("kbd: 1\ninclude: [std]\n"+text))
	if err != nil {
		return nil, err
	}
	return affordance.New(kb.Builtin(), library, affordance.Options{})
}

func TestGameLibrary(t *testing.T) {
	s, err := withLibrary(`
verbs:
  yoink: {senses: [pick_up.v.02]}
kinds:
  relic: {concepts: [amulet.n.01], affords: {enchant: 0.9, wear: 0.1}}
  zweihander: {words: [zweihander], means: sword.n.01}
  cursed: {words: [cursed], role: variant, affords: {wield: 0.1}}
`)
	if err != nil {
		t.Fatal(err)
	}
	wantActions(t, s, "yoink enchant wear wield", map[string]string{
		"amulet": "yoink enchant", "Zweihander_01": "yoink wield", "cursed zweihander": "yoink", "sofa": "",
	})
	got := suggest(t, s, affordance.Query{Name: "amulet", Actions: []string{"enchant"}}).Affordances[0].Because
	if len(got) != 1 || got[0] != "game.yaml: the kind relic affords enchant" {
		t.Errorf("the reasons are %q", got)
	}
}

func TestLibraryMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"kinds:\n  k: {concepts: [pew.n.07]}":                       `game.yaml:4:18: unknown concept "pew.n.07": as a noun, pew can be pew.n.01`,
		"kinds:\n  k: {concepts: [pew.n.01], affords: {sit: 97}}":   "game.yaml:4:39: sit must be from 0 to 1, not 97",
		"kinds:\n  k: {affords: {sit: 1}}":                          "needs concepts",
		"kinds:\n  k: {concepts: [pew.n.01], role: noise}":          "for a kind with words",
		"kinds:\n  k: {words: [pew], goals: {sit: 1}}":              "not for a kind with words",
		"kinds:\n  k: {words: [two words]}":                         "must be one word",
		"kinds:\n  k: {words: [odd], role: nois}":                   `did you mean "noise"`,
		"kinds:\n  k: {words: [odd], scales: {sit: 0}}":             "must be above 0",
		"verbs:\n  v: {senses: [pew.n.01]}":                         "expected the id of a WordNet verb",
		"verbs:\n  v: {like: {pick_upp: 1}}":                        `unknown verb "pick_upp"`,
		"verbs:\n  v: {like: {w: 1}}\n  w: {needs: v, role: place}": "depends on itself",
	} {
		if _, err := withLibrary(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %s", text, err, want)
		}
	}
}
