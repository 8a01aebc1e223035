package scoring_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/parttest"
	"github.com/kbd/kbd/affordance/internal/scoring"
)

func TestEachLayerGivesItsReason(t *testing.T) {
	p := parttest.New(t, "affords pear eat no")
	scorer := scoring.NewScorer(p.Library, p.Verbs, p.Evidence)
	for _, c := range []struct {
		name, verb string
		suggested  bool
		reason     string
	}{
		{"chair", "sit", true, "std: the kind"},
		{"knife", "cut", true, "WordNet: "},
		{"toy sword", "wield", false, `the name has the word "toy"`},
		{"glass of water", "drink", true, "it holds water"},
		{"pear", "eat", false, "corrected: affords pear eat no"},
	} {
		got, err := scorer.Score(p.Identify(t, c.name), p.Verbs.Resolve(c.verb), library.AsAction)
		if err != nil || got.Score >= library.Threshold != c.suggested || !strings.Contains(strings.Join(got.Because, "; "), c.reason) {
			t.Errorf("%s for %s: %+v, %v; want the reason %q", c.verb, c.name, got, err, c.reason)
		}
	}
}
