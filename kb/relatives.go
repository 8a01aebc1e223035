package kb

import (
	"fmt"
	"slices"
)

// A Relative is a concept found by a walk, and the number of links that led to it.
type Relative struct {
	Concept  Concept
	Distance int
}

// Ancestors returns a new slice of everything that c is a kind or instance of, nearest first.
func (t *Taxonomy) Ancestors(c Concept) []Relative { return walk(c, t.Parents)[1:] }

// Descendants returns a new slice of all the kinds and instances of c, nearest first.
func (t *Taxonomy) Descendants(c Concept) []Relative { return walk(c, t.Children)[1:] }

// IsA reports whether c is kind, or has it among its ancestors.
func (t *Taxonomy) IsA(c, kind Concept) bool {
	seen := append(make([]Concept, 0, 32), c)
	for i := 0; i < len(seen); i++ {
		if seen[i] == kind {
			return true
		}
		for _, parent := range t.Parents(seen[i]) {
			if !slices.Contains(seen, parent) {
				seen = append(seen, parent)
			}
		}
	}
	return false
}

// maxAncestors bounds every walk upward. WordNet's concepts have under 40.
const maxAncestors = 200

// tooDeep finds a concept with more ancestors than that.
func (t *Taxonomy) tooDeep() (Concept, bool) {
	var found []Concept
	seenFrom := make([]Concept, t.Len()) // plus one
	for c := range Concept(t.Len()) {
		found, seenFrom[c] = append(found[:0], c), c+1
		for i := 0; i < len(found); i++ {
			for _, parent := range t.Parents(found[i]) {
				if seenFrom[parent] != c+1 {
					found, seenFrom[parent] = append(found, parent), c+1
				}
			}
			if len(found) > maxAncestors+1 {
				return c, true
			}
		}
	}
	return 0, false
}

func depthError(id string) error {
	return fmt.Errorf("%s is a kind of more than %d concepts", id, maxAncestors)
}

// Parts returns a new slice of the parts of c, then those that it inherits.
// Distance is that of the ancestor that has the part, and 0 for its own.
func (t *Taxonomy) Parts(c Concept) []Relative {
	return t.inherited(c, func(c Concept) []Concept { return t.Backlinks(c, PartOf) })
}

// Materials returns what c is made of, in the manner of [Taxonomy.Parts].
func (t *Taxonomy) Materials(c Concept) []Relative {
	return t.inherited(c, func(c Concept) []Concept { return t.Links(c, MadeOf) })
}

// States returns a new slice of adjectives that exclude one another. For an
// attribute such as temperature they are its values, at distance 0. For an
// adjective they are itself, or the head of its cluster, and at distance 1 its
// opposites and the other values of its attribute.
func (t *Taxonomy) States(c Concept) []Relative {
	var states relatives
	if t.POS(c) != Adjective {
		states.add(t.Links(c, Attribute), 0)
		return states.list
	}
	if heads := t.Links(c, SimilarTo); t.concepts[c].satellite && len(heads) > 0 {
		c = heads[0]
	}
	states.add([]Concept{c}, 0)
	states.add(t.Links(c, Antonym), 1)
	for _, attribute := range t.Links(c, Attribute) {
		states.add(t.Links(attribute, Attribute), 1)
	}
	return states.list
}

func (t *Taxonomy) inherited(c Concept, of func(Concept) []Concept) []Relative {
	var found relatives
	for _, kind := range walk(c, t.Parents) {
		found.add(of(kind.Concept), kind.Distance)
	}
	return found.list
}

// walk goes breadth first from c, which comes first in the result.
func walk(c Concept, next func(Concept) []Concept) []Relative {
	var found relatives
	found.add([]Concept{c}, 0)
	for i := 0; i < len(found.list); i++ {
		found.add(next(found.list[i].Concept), found.list[i].Distance+1)
	}
	return found.list
}

// relatives lists each concept once, at the distance where it was first met.
type relatives struct {
	list []Relative
	seen map[Concept]bool
}

func (r *relatives) add(concepts []Concept, distance int) {
	if r.seen == nil {
		r.seen = map[Concept]bool{}
	}
	for _, c := range concepts {
		if !r.seen[c] {
			r.seen[c] = true
			r.list = append(r.list, Relative{c, distance})
		}
	}
}
