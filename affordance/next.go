package affordance

import (
	"cmp"
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/related"
)

// A NextQuery asks what to place after an asset.
type NextQuery struct {
	// Name and Concept are those of the asset just placed, as in a [Query].
	Name, Concept string
	// Without lists affordances that the designer took from it, beside any corrections.
	Without []string
	// Assets holds the names to choose from. Name itself is never offered.
	Assets []string
	// Limit is the most to offer in each list, or 0 for all.
	Limit int
}

// Next holds the assets to offer, best first. Neither list is nil.
type Next struct {
	// ByKind holds things of the same sort: after a chair, a stool. If the asset
	// has lost an affordance of its concept, as a plastic lobster has, they are
	// those with what remains.
	ByKind []Candidate `json:"by_kind"`
	// ByRelation holds things that go with it: after a chair, a table.
	ByRelation []Candidate `json:"by_relation"`
}

// A Candidate is an asset that might be placed next.
type Candidate struct {
	Name string `json:"name"`
	// Score ranks the candidates, from 0 to 1. It is no probability.
	Score   float64  `json:"score"`
	Because []string `json:"because"`
}

// Next chooses, out of a game's own assets, what might be placed after one of them.
func (s *Suggester) Next(q NextQuery) (Next, error) {
	byKind, byRelation, err := s.ranker.Offers(q.Name, q.Concept, q.Without, q.Assets)
	if err != nil {
		return Next{}, err
	}
	return Next{best(byKind, q.Limit), best(byRelation, q.Limit)}, nil
}

func best(offers []related.Offer, limit int) []Candidate {
	candidates := make([]Candidate, len(offers))
	for i, o := range offers {
		candidates[i] = Candidate{o.Name, math.Round(o.Verdict.Score*100) / 100, slices.Clone(o.Verdict.Because)}
	}
	slices.SortFunc(candidates, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Name, b.Name)) })
	if limit > 0 && len(candidates) > limit {
		return candidates[:limit]
	}
	return candidates
}
