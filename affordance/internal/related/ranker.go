// Package related scores which assets a designer might place after one: those of the same sort, as a stool is to a
// chair, and those that go with it, as a table does.
package related

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/scoring"
	"github.com/kbd/kbd/kb"
)

// An item is an asset with the library's actions that it affords and, for a character, its goals.
type item struct {
	*library.Profile
	character      bool
	affords, goals []*library.Verb
}

// A Ranker scores the assets that might be placed next. It is safe for concurrent use.
type Ranker struct {
	taxonomy *kb.Taxonomy
	lib      *library.Library
	verbs    *library.Resolver
	evidence *evidence.Gatherer
	assets   *asset.Identifier
	scorer   *scoring.Scorer
}

// NewRanker returns a Ranker.
func NewRanker(lib *library.Library, verbs *library.Resolver, sources *evidence.Gatherer, assets *asset.Identifier, sc *scoring.Scorer) *Ranker {
	return &Ranker{taxonomy: lib.Taxonomy, lib: lib, verbs: verbs, evidence: sources, assets: assets, scorer: sc}
}

// An Offer is an asset with a score from 0 to 1, and the reasons for that.
type Offer struct {
	Name    string
	Verdict scoring.Verdict
}

// Offers scores assets against the placed one, whose concept may be pinned, and which lacks the
// actions in without. The lists keep the order of assets, and are empty if the placed name is unknown.
func (rk *Ranker) Offers(placedName, concept string, without, assets []string) (byKind, byRelation []Offer, _ error) {
	placed, err := rk.item(placedName, concept, assets)
	if err != nil || placed.Profile == nil {
		return nil, nil, err
	}
	lost := rk.removeActions(&placed, without)
	around, err := rk.neighbourhoodOf(placed.Profile, len(lost) == 0)
	if err != nil {
		return nil, nil, err
	}
	seen := map[string]bool{placedName: true}
	for _, name := range assets {
		if seen[name] {
			continue
		}
		seen[name] = true
		other, err := rk.item(name, "", assets)
		if err != nil {
			return nil, nil, err
		}
		if other.Profile == nil {
			continue
		}
		like := rk.similarity(placed, other, lost)
		if like.Score > 0 {
			byKind = append(byKind, Offer{name, like})
		}
		if like.Score >= closeSimilarity || other.Profile == placed.Profile {
			continue
		}
		related, err := rk.relatedness(around, other.Profile)
		if err != nil {
			return nil, nil, err
		}
		if related.Score > 0 {
			byRelation = append(byRelation, Offer{name, related})
		}
	}
	return byKind, byRelation, nil
}

// item identifies and scores an asset. The result has no profile if the name is unknown.
func (rk *Ranker) item(name, concept string, scene []string) (item, error) {
	a, err := rk.assets.Identify(name, concept, scene)
	if err != nil || len(a.Reading.Meanings) == 0 {
		return item{}, err
	}
	it := item{Profile: a.Reading.Meanings[0].Profile, character: a.Character}
	if it.affords, err = rk.suggestedVerbs(a, rk.lib.Actions, library.AsAction); err == nil && it.character {
		it.goals, err = rk.suggestedVerbs(a, rk.lib.Goals, library.AsGoal)
	}
	return it, err
}

func (rk *Ranker) suggestedVerbs(a *asset.Asset, names []string, as library.Purpose) (verbs []*library.Verb, err error) {
	for _, name := range names {
		v := rk.verbs.Resolve(name)
		judged, err := rk.scorer.Score(a, v, as)
		if err != nil {
			return nil, err
		}
		if judged.Score >= library.Threshold {
			verbs = append(verbs, v)
		}
	}
	return verbs, nil
}

// removeActions takes affordances from an item, and returns those that are typical of its concept and that it now lacks.
func (rk *Ranker) removeActions(it *item, names []string) (lost []*library.Verb) {
	for _, name := range names {
		it.affords = slices.DeleteFunc(it.affords, func(v *library.Verb) bool { return v == rk.verbs.Resolve(name) })
	}
	for _, name := range rk.lib.Actions {
		v := rk.verbs.Resolve(name)
		if likelihood, _ := it.KindFor(v, false); likelihood >= library.TypicalLikelihood && !slices.Contains(it.affords, v) {
			lost = append(lost, v)
		}
	}
	return lost
}

const (
	// closeSimilarity is the similarity from which an asset is offered only by kind, and not by relation.
	closeSimilarity = 0.6
	// sharedKindSimilarity is that of two things which share only one of the library's kinds.
	sharedKindSimilarity = 0.45
	// broadCharacterFactor weighs what holds for a kind as broad as all people or all animals.
	broadCharacterFactor = 0.45
)

// sharedVerbs names the verbs in both lists, and gives their share of those in either.
func sharedVerbs(a, b []*library.Verb) (shared []string, share float64) {
	for _, v := range a {
		if slices.Contains(b, v) {
			shared = append(shared, v.Name)
		}
	}
	if either := len(a) + len(b) - len(shared); either > 0 {
		return shared, float64(len(shared)) / float64(either)
	}
	return nil, 1
}

// similarity says how far two items are of one sort.
func (rk *Ranker) similarity(placed, other item, lost []*library.Verb) scoring.Verdict {
	shared, overlap := sharedVerbs(placed.affords, other.affords)
	if placed.character != other.character || overlap == 0 {
		return scoring.Verdict{}
	}
	if len(lost) > 0 {
		if len(shared) < len(placed.affords) || slices.ContainsFunc(lost, func(v *library.Verb) bool { return slices.Contains(other.affords, v) }) {
			return scoring.Verdict{}
		}
		reason := "neither affords " + lost[0].Name
		if len(shared) > 0 {
			reason = "both afford " + strings.Join(shared, " and ") + ", and " + reason
		}
		return scoring.Verdict{Score: overlap * closeSimilarity * 0.99, Because: []string{reason}}
	}
	similar := rk.taxonomySimilarity(placed, other)
	// All people afford the same, so it is their goals that tell a knight from a cook.
	_, sharedGoals := sharedVerbs(placed.goals, other.goals)
	similar.Score *= (1 + overlap) / 2 * (1 + sharedGoals) / 2
	return similar
}

// taxonomySimilarity scores two items by their nearest common ancestor: the fewer descendants it has, the higher.
// If all are broad, it falls back on a kind that they share.
func (rk *Ranker) taxonomySimilarity(a, b item) scoring.Verdict {
	for _, above := range a.Ancestors {
		if b.IsA(above.Concept) && !rk.lib.IsBroad(above.Concept) {
			score := 1.0
			if a.Profile != b.Profile {
				breadth := float64(learned.Log(float64(rk.lib.Breadth(above.Concept)))) / float64(learned.Log(library.MaxBreadth))
				score -= learned.Product(breadth, (1-sharedKindSimilarity)/2)
			}
			return scoring.Verdict{Score: score, Because: []string{"both are a kind of " + rk.lib.Label(above.Concept)}}
		}
	}
	for _, k := range a.Kinds {
		if rk.defines(k, a) && slices.ContainsFunc(b.Kinds, func(other library.KindMatch) bool { return other.Kind == k.Kind }) {
			score := sharedKindSimilarity
			if a.character && rk.lib.IsBroad(k.Concept) {
				score *= broadCharacterFactor
			}
			return scoring.Verdict{Score: score, Because: []string{library.Origin(k.Name.Pos) + ": both are of the kind " + k.Name.Value}}
		}
	}
	return scoring.Verdict{}
}

// defines reports whether one of an item's kinds says what the item is for: the kind makes it a character, lists
// what it goes beside, or gives it an affordance that no broad kind above does. Food does, by eat. Implement
// doesn't, since most artifacts can be picked up too.
func (rk *Ranker) defines(k library.KindMatch, it item) bool {
	adds := func(v *library.Verb) bool {
		return k.ActionScores[v] >= library.TypicalLikelihood && !slices.ContainsFunc(it.Kinds, func(above library.KindMatch) bool {
			return above.Distance > k.Distance && above.ActionScores[v] >= library.Threshold && rk.lib.IsBroad(above.Concept)
		})
	}
	return it.character && k.Character != nil || len(k.BesideConcepts) > 0 || slices.ContainsFunc(it.affords, adds)
}
