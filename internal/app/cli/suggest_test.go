package cli

import (
	"strconv"
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
)

func TestNamesCannotMoveTheCursor(t *testing.T) {
	const loud = "a\x1b[2J\n=1\u202e\xe9"
	judgement := affordance.Judgement{Suggested: true, Because: []string{loud}}
	s := affordance.Suggestion{
		Name: loud, Concept: &affordance.Sense{ID: loud, Parent: loud}, Affordances: []affordance.Affordance{{Action: loud, Judgement: judgement}},
	}
	var out strings.Builder
	printSuggestion(&out, s, true)
	out.WriteString(candidateList("By kind", []affordance.Candidate{{Name: loud, Because: judgement.Because}}))
	if err := writeTable(&out, []affordance.Suggestion{s}); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.ContainsAny(got, "\x1b\u202e\ufffd") || strings.Count(got, "\n") != 6 {
		t.Errorf("got %q", got)
	}
}

func TestAHugeSceneIsSampledEvenly(t *testing.T) {
	scene := make([]string, 20_000)
	for i := range scene {
		scene[i] = strconv.Itoa(i)
	}
	if got := sample(scene); len(got) != 5000 || got[1] != "4" || got[4999] != "19996" {
		t.Errorf("got %d names, up to %s", len(got), got[len(got)-1])
	}
}
