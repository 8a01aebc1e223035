package related_test

import (
	"slices"
	"testing"

	"github.com/kbd/kbd/affordance/internal/parttest"
	"github.com/kbd/kbd/affordance/internal/related"
	"github.com/kbd/kbd/affordance/internal/scoring"
)

func TestEachAssetIsOfferedOnceAndNotAfterItself(t *testing.T) {
	p := parttest.New(t)
	ranker := related.NewRanker(p.Library, p.Verbs, p.Evidence, p.Assets, scoring.NewScorer(p.Library, p.Verbs, p.Evidence))
	byKind, byRelation, err := ranker.Offers("chair", "", nil, []string{"chair", "stool", "table", "stool", "zorblax"})
	if err != nil || len(byKind) == 0 || byKind[0].Name != "stool" || len(byRelation) != 1 || byRelation[0].Name != "table" {
		t.Fatalf("by kind %v, by relation %v, %v", byKind, byRelation, err)
	}
	if slices.ContainsFunc(byKind[1:], func(o related.Offer) bool { return o.Name != "table" }) {
		t.Errorf("by kind %v", byKind)
	}
}
