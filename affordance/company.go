package affordance

import (
	"math"
	"slices"

	"github.com/kbd/kbd/kb"
)

// A company is what one concept is found with.
type company struct {
	of *profile
	// typical is set if the asset is what its kinds say, and no imitation.
	typical bool
	ties    map[kb.Concept][]tie
	places  []kb.Concept
}

// A tie links the company's concept, or one just above it, with another.
type tie struct {
	strength float64
	reason   string
}

// tieStrengths says how much each relation between two things speaks for placing them together.
var tieStrengths = map[kb.Relation]float64{
	kb.AtLocation: 0.6, "LocatedNear": 0.7, "RelatedTo": 0.45, kb.PartOf: 0.4, kb.HasA: 0.4, kb.UsedFor: 0.4,
}

var tieRelations = []kb.Relation{kb.AtLocation, kb.HasA, "LocatedNear", kb.PartOf, "RelatedTo", kb.UsedFor}

const (
	besideStrength  = 0.6
	mentionStrength = 0.35
	placeStrength   = 0.15 // for each place where both are found
	// Nearly everything is found in a house or on a floor, which are seldom what is placed next.
	sceneryRelation = 0.6
	// After a chair, a table comes before someone to sit on it.
	characterRelation = 0.8
	leastRelation     = 0.25
	tieDistance       = 2
	tieFading         = 0.7
)

// nearby yields p and the narrow concepts just above it, each with its weight.
func (s *Suggester) nearby(p *profile) func(func(*profile, float64) bool) {
	return func(yield func(*profile, float64) bool) {
		for _, a := range p.ancestors {
			if a.distance > tieDistance || a.distance > 0 && s.broad(a.concept) {
				continue
			}
			if !yield(s.profile(a.concept), math.Pow(tieFading, float64(a.distance))) {
				return
			}
		}
	}
}

func (s *Suggester) companyOf(p *profile, typical bool) (*company, error) {
	c := &company{of: p, typical: typical, ties: map[kb.Concept][]tie{}}
	add := func(other kb.Concept, strength float64, reason string) {
		if !slices.ContainsFunc(c.ties[other], func(t tie) bool { return t.reason == reason }) {
			c.ties[other] = append(c.ties[other], tie{strength, reason})
		}
	}
	for near, weight := range s.nearby(p) {
		label := s.label(near.concept)
		for _, other := range slices.Concat(s.taxonomy.Links(near.concept, glossMention), s.taxonomy.Backlinks(near.concept, glossMention)) {
			if !p.isA(other) && !s.profile(other).isA(near.concept) {
				add(other, mentionStrength*weight, "WordNet: "+label+" and "+s.label(other)+" meet in a definition")
			}
		}
		for _, other := range slices.Concat(s.taxonomy.Links(near.concept, kb.PartOf), s.taxonomy.Backlinks(near.concept, kb.PartOf)) {
			add(other, tieStrengths[kb.PartOf]*weight, "WordNet: "+label+" and "+s.label(other)+" are part and whole")
		}
		err := s.eachNeighbour(near, tieRelations, true, func(e kb.Edge, other sense, outward bool) {
			from, to := label, s.label(other.concept)
			if !outward {
				from, to = to, from
			}
			add(other.concept, tieStrengths[e.Relation]*weight*other.share, sourceName(e)+": "+from+" "+string(e.Relation)+" "+to)
		})
		if err != nil {
			return nil, err
		}
	}
	var err error
	c.places, err = s.placesOf(p)
	return c, err
}

// eachNeighbour visits the nouns at the far end of a concept's edges, outward
// and, with both, inward. A noun's share is how surely the edge is about the two.
func (s *Suggester) eachNeighbour(p *profile, relations []kb.Relation, both bool, visit func(e kb.Edge, other sense, outward bool)) error {
	// What is said of people by origin, sex and the like is left out here too.
	prejudiced := func(p *profile) bool { return p.character && !p.evidence }
	if prejudiced(p) {
		return nil
	}
	for _, n := range s.nodesOf(p) {
		queries := []kb.Query{{Start: n.node, Relations: relations}, {End: n.node, Relations: relations}}
		if !both {
			queries = queries[:1]
		}
		for i, q := range queries {
			err := s.withEdges(q, func(edges []kb.Edge) {
				for _, e := range edges {
					for _, other := range s.sensesOfNode([...]string{e.End, e.Start}[i], e.Source == kb.FactsSource) {
						if other.share >= leastTrust && !prejudiced(other.profile) {
							visit(e, sense{other.profile, n.trust * min(1, 2*other.share)}, i == 0)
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
func (s *Suggester) sensesOfNode(node string, ids bool) []sense {
	if language, text, _ := kb.SplitTerm(node); language == "en" {
		if w := s.entry(text); w != nil {
			return w.senses
		}
	} else if c, ok := s.taxonomy.Lookup(node); ids && ok && s.taxonomy.POS(c) == kb.Noun {
		return []sense{{s.profile(c), 1}}
	}
	return nil
}

// placesOf lists where a concept is found.
func (s *Suggester) placesOf(p *profile) ([]kb.Concept, error) {
	if known := p.places.Load(); known != nil {
		return *known, nil
	}
	var places []kb.Concept
	err := s.eachNeighbour(p, []kb.Relation{kb.AtLocation}, false, func(_ kb.Edge, place sense, _ bool) {
		if place.share >= threshold && !place.character && !slices.Contains(places, place.concept) {
			places = append(places, place.concept)
		}
	})
	if err == nil {
		p.places.Store(&places)
	}
	return places, err
}

// relation says how strongly another concept belongs in a company.
func (s *Suggester) relation(c *company, other *profile) (verdict, error) {
	var ties []tie
	for near, weight := range s.nearby(other) {
		for _, t := range c.ties[near.concept] {
			ties = append(ties, tie{t.strength * weight, t.reason})
		}
	}
	for _, pair := range [...][2]*profile{{c.of, other}, {other, c.of}} {
		for _, k := range pair[0].kinds {
			if i := slices.IndexFunc(k.beside, pair[1].isA); i >= 0 && c.typical {
				strength := besideStrength
				if pair[0].character && s.broad(k.concept) {
					strength *= broadCharacter
				}
				ties = append(ties, tie{strength, origin(k.Name.Pos) + ": the kind " + k.Name.Value + " goes beside " + s.label(k.beside[i])})
			}
		}
	}
	places, err := s.placesOf(other)
	if err != nil {
		return verdict{}, err
	}
	for _, place := range places {
		if slices.Contains(c.places, place) {
			ties = append(ties, tie{placeStrength, "both are found at: " + s.label(place)})
		}
	}
	slices.SortStableFunc(ties, func(a, b tie) int { return int(math.Round((b.strength - a.strength) * 1e6)) })
	const mostTies = 4
	var v verdict
	for i, t := range ties[:min(len(ties), mostTies)] {
		if v.score += (1 - v.score) * t.strength; i < mostReasons && !slices.Contains(v.because, t.reason) {
			v.because = append(v.because, t.reason)
		}
	}
	if !other.evidence {
		v.score *= sceneryRelation
	}
	if other.character {
		v.score *= characterRelation
	}
	if v.score < leastRelation {
		return verdict{}, nil
	}
	return v, nil
}
