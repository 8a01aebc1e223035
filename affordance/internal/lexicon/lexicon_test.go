package lexicon_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func std(t *testing.T) *library.Library {
	t.Helper()
	lib, err := library.Compile(kb.Builtin().Taxonomy(), world.Std())
	if err != nil {
		t.Fatal(err)
	}
	return lib
}

func TestGluedWordsAreSplit(t *testing.T) {
	words := lexicon.New(std(t), lexicon.Overrides{})
	for text, want := range map[string]string{"kitchentable": "kitchen table", "vorpalsword": "vorpal sword", "cabinnet": "cabinet", "armchair": "", "zorblax": ""} {
		var parts []string
		for _, part := range words.Word(text).Parts {
			parts = append(parts, part.Text)
		}
		if got := strings.Join(parts, " "); got != want {
			t.Errorf("%s has the parts %q, want %q", text, got, want)
		}
	}
}

func TestOverridesChangeWords(t *testing.T) {
	lib := std(t)
	cup, _ := lib.Taxonomy.Lookup("cup.n.01")
	words := lexicon.New(lib, lexicon.Overrides{
		Ignored: map[string]bool{"acme": true}, Meanings: map[string]kb.Concept{"zorb": cup}, Spellings: map[string][]string{"tbl": {"table"}},
	})
	if words.Word("acme").Role != library.NoiseWord {
		t.Error("acme is not noise")
	}
	if w := words.Noun("zorbs"); w == nil || w.Senses[0].Concept != cup {
		t.Errorf("zorbs is %+v, want cups", w)
	}
	if got := words.Expansion("tbl"); len(got) != 1 || got[0].Text != "table" {
		t.Errorf("tbl expands to %v", got)
	}
}
