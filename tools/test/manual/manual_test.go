package manual

import (
	"reflect"
	"testing"
)

func TestEveryCommandOfABlockIsFound(t *testing.T) {
	page := Parse("p.md", "Run `a\nb`.\n\n```console\n$ one \\\n  two\nout\n$ three 'x\n$ y'\n```\n```sh\n# It's so.\nfour # isn't it\n\nfive\n```\n")
	var got []Command
	for _, block := range page.Blocks {
		got = append(got, block.Commands()...)
	}
	want := []Command{
		{"one \\\n  two", "out\n", true}, {"three 'x\n$ y'", "", true},
		{Line: "# It's so."}, {Line: "four # isn't it"}, {Line: "five"},
	}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(page.Spans(), []string{"a b"}) {
		t.Errorf("got %+v and the spans %q", got, page.Spans())
	}
}

func TestOnlyWhatIsShownMatches(t *testing.T) {
	for text, want := range map[string]bool{"a 1 (b)": true, "a\n(b)": true, "a 1 b": false, "x a (b)": false, "a (b) x": false} {
		if Matches("a … (b)", text) != want {
			t.Errorf("%q should give %v", text, want)
		}
	}
}
