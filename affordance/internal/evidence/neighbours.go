package evidence

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// EachNeighbour visits the nouns at the far end of a concept's outgoing edges and, with both, its incoming ones. A
// noun's share is how surely the edge is about those two senses.
func (g *Gatherer) EachNeighbour(p *library.Profile, relations []kb.Relation, both bool, visit func(e kb.Edge, other lexicon.Sense, outward bool)) error {
	// Kinds turn evidence off for people named by origin, sex and the like, since such edges are often prejudiced.
	prejudiced := func(p *library.Profile) bool { return p.Character && !p.UsesEvidence }
	if prejudiced(p) {
		return nil
	}
	for _, n := range g.nodesOf(p) {
		queries := []kb.Query{{Start: n.node, Relations: relations}, {End: n.node, Relations: relations}}
		if !both {
			queries = queries[:1]
		}
		for i, q := range queries {
			err := g.withEdges(q, func(edges []kb.Edge) {
				for _, e := range edges {
					for _, other := range g.sensesOfNode([...]string{e.End, e.Start}[i], e.Source == kb.FactsSource) {
						if other.Share >= minTrust && !prejudiced(other.Profile) {
							visit(e, lexicon.Sense{Profile: other.Profile, Share: n.trust * min(1, 2*other.Share)}, i == 0)
						}
					}
				}
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// sensesOfNode returns the nouns of an English term or, with ids, of a concept's id.
func (g *Gatherer) sensesOfNode(node string, ids bool) []lexicon.Sense {
	if language, text, _ := kb.SplitTerm(node); language == "en" {
		if w := g.lexicon.Noun(text); w != nil {
			return w.Senses
		}
	} else if c, ok := g.taxonomy.Lookup(node); ids && ok && g.taxonomy.POS(c) == kb.Noun {
		return []lexicon.Sense{{Profile: g.lib.Profile(c), Share: 1}}
	}
	return nil
}

// PlacesOf lists where a concept is found.
func (g *Gatherer) PlacesOf(p *library.Profile) ([]kb.Concept, error) {
	if known := g.places.Get(p.Concept); known != nil {
		return *known, nil
	}
	var places []kb.Concept
	err := g.EachNeighbour(p, []kb.Relation{kb.AtLocation}, false, func(_ kb.Edge, place lexicon.Sense, _ bool) {
		if place.Share >= library.Threshold && !place.Character && !slices.Contains(places, place.Concept) {
			places = append(places, place.Concept)
		}
	})
	if err == nil {
		g.places.Put(p.Concept, &places)
	}
	return places, err
}
