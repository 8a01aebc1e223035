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
		{"sofa", "lounge", true, "WordNet: "},
		{"katana", "parry", true, "the model alone: "},
		{"empty soda", "drink", false, `the name has the word "empty"`},
		{"bucket of lemonade", "drink", true, "it holds lemonade"},
		{"pear", "eat", false, "corrected: affords pear eat no"},
	} {
		got, err := scorer.Score(p.Identify(t, c.name), p.Verbs.Resolve(c.verb), library.AsAction)
		if err != nil || got.Score >= library.Threshold != c.suggested || !strings.Contains(strings.Join(got.Because, "; "), c.reason) {
			t.Errorf("%s for %s: %+v, %v; want the reason %q", c.verb, c.name, got, err, c.reason)
		}
	}
}
