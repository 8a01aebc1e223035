package related

import (
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/scoring"
	"github.com/kbd/kbd/kb"
)

// A neighbourhood holds the concepts and places that one concept is found with.
type neighbourhood struct {
	of *library.Profile
	// typical is set if the asset is what its kinds say, and no imitation.
	typical bool
	links   map[kb.Concept][]link
	places  []kb.Concept
}

// A link is one reason to place another concept with the neighbourhood's.
type link struct {
	strength float64
	reason   string
}

// linkStrengths says how much each relation between two things speaks for placing them together.
var linkStrengths = map[kb.Relation]float64{
	kb.AtLocation: 0.6, "LocatedNear": 0.7, "RelatedTo": 0.45, kb.PartOf: 0.4, kb.HasA: 0.4, kb.UsedFor: 0.4,
}

var linkRelations = []kb.Relation{kb.AtLocation, kb.HasA, "LocatedNear", kb.PartOf, "RelatedTo", kb.UsedFor}

const (
	besideStrength  = 0.6
	mentionStrength = 0.35
	placeStrength   = 0.15 // for each place where both are found
	// Nearly everything is found in a house or on a floor, which are seldom what is placed next.
	sceneryFactor = 0.6
	// After a chair, a table comes before someone to sit on it.
	characterFactor  = 0.8
	minRelationScore = 0.25
	maxLinkDistance  = 2
	linkDecay        = 0.7
)

// nearby yields p and the narrow concepts just above it, each with its weight.
func (rk *Ranker) nearby(p *library.Profile) func(func(*library.Profile, float64) bool) {
	return func(yield func(*library.Profile, float64) bool) {
		for _, a := range p.Ancestors {
			if a.Distance > maxLinkDistance || a.Distance > 0 && rk.lib.IsBroad(a.Concept) {
				continue
			}
			if !yield(rk.lib.Profile(a.Concept), (learned.Log(linkDecay) * learned.Logit(a.Distance)).Exp()) {
				return
			}
		}
	}
}

func (rk *Ranker) neighbourhoodOf(p *library.Profile, typical bool) (*neighbourhood, error) {
	c := &neighbourhood{of: p, typical: typical, links: map[kb.Concept][]link{}}
	add := func(other kb.Concept, strength float64, reason string) {
		if !slices.ContainsFunc(c.links[other], func(t link) bool { return t.reason == reason }) {
			c.links[other] = append(c.links[other], link{strength, reason})
		}
	}
	for near, weight := range rk.nearby(p) {
		label := rk.lib.Label(near.Concept)
		for _, other := range slices.Concat(rk.taxonomy.Links(near.Concept, library.GlossMention), rk.taxonomy.Backlinks(near.Concept, library.GlossMention)) {
			if !p.IsA(other) && !rk.lib.Profile(other).IsA(near.Concept) {
				add(other, mentionStrength*weight, "WordNet: "+label+" and "+rk.lib.Label(other)+" meet in a definition")
			}
		}
		for _, other := range slices.Concat(rk.taxonomy.Links(near.Concept, kb.PartOf), rk.taxonomy.Backlinks(near.Concept, kb.PartOf)) {
			add(other, linkStrengths[kb.PartOf]*weight, "WordNet: "+label+" and "+rk.lib.Label(other)+" are part and whole")
		}
		err := rk.evidence.EachNeighbour(near, linkRelations, true, func(e kb.Edge, other lexicon.Sense, outward bool) {
			from, to := label, rk.lib.Label(other.Concept)
			if !outward {
				from, to = to, from
			}
			add(other.Concept, linkStrengths[e.Relation]*weight*other.Share, evidence.SourceName(e)+": "+from+" "+string(e.Relation)+" "+to)
		})
		if err != nil {
			return nil, err
		}
	}
	var err error
	c.places, err = rk.evidence.PlacesOf(p)
	return c, err
}

// relatedness scores how well another concept goes with a neighbourhood's.
func (rk *Ranker) relatedness(c *neighbourhood, other *library.Profile) (scoring.Verdict, error) {
	var links []link
	for near, weight := range rk.nearby(other) {
		for _, t := range c.links[near.Concept] {
			links = append(links, link{t.strength * weight, t.reason})
		}
	}
	for _, pair := range [...][2]*library.Profile{{c.of, other}, {other, c.of}} {
		for _, k := range pair[0].Kinds {
			if i := slices.IndexFunc(k.BesideConcepts, pair[1].IsA); i >= 0 && c.typical {
				strength := besideStrength
				if pair[0].Character && rk.lib.IsBroad(k.Concept) {
					strength *= broadCharacterFactor
				}
				links = append(links, link{strength, library.Origin(k.Name.Pos) + ": the kind " + k.Name.Value + " goes beside " + rk.lib.Label(k.BesideConcepts[i])})
			}
		}
	}
	places, err := rk.evidence.PlacesOf(other)
	if err != nil {
		return scoring.Verdict{}, err
	}
	for _, place := range places {
		if slices.Contains(c.places, place) {
			links = append(links, link{placeStrength, "both are found at: " + rk.lib.Label(place)})
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return int(math.Round((b.strength - a.strength) * 1e6)) })
	const maxLinks, maxReasons = 4, 2
	var v scoring.Verdict
	for i, t := range links[:min(len(links), maxLinks)] {
		if v.Score += learned.Product(1-v.Score, t.strength); i < maxReasons && !slices.Contains(v.Because, t.reason) {
			v.Because = append(v.Because, t.reason)
		}
	}
	if !other.UsesEvidence {
		v.Score *= sceneryFactor
	}
	if other.Character {
		v.Score *= characterFactor
	}
	if v.Score < minRelationScore {
		return scoring.Verdict{}, nil
	}
	return v, nil
}
