package library

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// ErrUnknownConcept is wrapped by the error for an id that names no concept of the part of speech needed.
var ErrUnknownConcept = errors.New("unknown concept")

// LookupConcept finds a concept by its id. The error lists the ids that the word does have.
func LookupConcept(t *kb.Taxonomy, id string, pos kb.POS) (kb.Concept, error) {
	if c, ok := t.Lookup(id); ok && t.POS(c) == pos {
		return c, nil
	}
	word, _, _ := strings.Cut(id, ".")
	var ids []string
	for _, sense := range t.Senses(word, pos) {
		ids = append(ids, t.ID(sense.Concept))
	}
	if len(ids) == 0 {
		return 0, fmt.Errorf("%w %q: expected the id of a WordNet %s, in the form chair.n.01", ErrUnknownConcept, id, pos)
	}
	return 0, fmt.Errorf("%w %q: as a %s, %s can be %s", ErrUnknownConcept, id, pos, word, strings.Join(ids, ", "))
}

// A Profile is a noun concept with its ancestors, and what the library's kinds say of it. There is one for each
// concept, so pointers can be compared.
type Profile struct {
	Concept kb.Concept
	// Ancestors starts with the concept itself, and has each before its own ancestors.
	Ancestors []Ancestor
	Kinds     []KindMatch // In the same order.

	Modelled, HeadNoun      float64
	Character, UsesEvidence bool
	// HasGoals is set if a kind gives it a goal of its own, as a role has and a mere person hasn't.
	HasGoals bool

	// Vector is the model's for the concept, or for the nearest ancestor that has one.
	Vector learned.Vector

	breadth atomic.Int32 // Or 0, until it is counted.
}

// An Ancestor is a concept at or above another in the taxonomy.
type Ancestor struct {
	Concept kb.Concept
	// Distance is the length of the longest path up to it, so it grows along every path.
	Distance int32
}

// A KindMatch is one of the library's kinds, with the ancestor by which a concept belongs to it.
type KindMatch struct {
	*Kind
	Ancestor
}

// Defaults for a concept whose kinds don't set modelled or head_noun.
const (
	DefaultModelled = 0.3
	DefaultHeadNoun = 0.5
)

// Profile returns the profile of a noun concept.
func (l *Library) Profile(c kb.Concept) *Profile {
	if p := l.profiles.Get(c); p != nil {
		return p
	}
	p := &Profile{
		Concept: c, Ancestors: ancestorsOf(l.Taxonomy, c),
		Modelled: DefaultModelled, HeadNoun: DefaultHeadNoun, UsesEvidence: true,
	}
	for _, a := range p.Ancestors {
		if p.Vector == "" {
			p.Vector = l.Model.Vector(l.Taxonomy.ID(a.Concept))
		}
		for _, k := range l.kinds[a.Concept] {
			p.Kinds = append(p.Kinds, KindMatch{k, a})
		}
	}
	for _, k := range slices.Backward(p.Kinds) {
		p.HasGoals = p.HasGoals || slices.ContainsFunc(k.Goals, func(g world.Score) bool { return g.Value >= TypicalLikelihood })
		override(&p.Modelled, k.Modelled)
		override(&p.HeadNoun, k.HeadNoun)
		override(&p.Character, k.Character)
		override(&p.UsesEvidence, k.Evidence)
	}
	return l.profiles.Put(c, p)
}

// SortsOf returns a new slice of the model's likely sorts for a concept.
func (l *Library) SortsOf(p *Profile) []learned.Chance { return l.Model.SortsOf(p.Vector) }

// ConceptsOf returns those of a sort's concepts that the taxonomy has. The sort of what is no thing has none. Don't
// change the result.
func (l *Library) ConceptsOf(s *learned.Sort) []kb.Concept {
	concepts, known := l.concepts.Get(s)
	if !known {
		for _, id := range s.Concepts() {
			if c, ok := l.Taxonomy.Lookup(id); ok && !s.IsNothing() {
				concepts = append(concepts, c)
			}
		}
		l.concepts.Put(s, concepts)
	}
	return concepts
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

func ancestorsOf(t *kb.Taxonomy, c kb.Concept) []Ancestor {
	all := append(make([]Ancestor, 0, 12), Ancestor{c, 0})
	// A path longer than the list has run into a cycle.
	for changed := true; changed; {
		changed = false
		for i := 0; i < len(all); i++ {
			distance := all[i].Distance + 1
			for _, parent := range t.Parents(all[i].Concept) {
				at := slices.IndexFunc(all, func(a Ancestor) bool { return a.Concept == parent })
				switch {
				case at < 0:
					all = append(all, Ancestor{parent, distance})
				case at > 0 && all[at].Distance < distance && int(distance) < len(all):
					all[at].Distance, changed = distance, true
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Ancestor) int { return int(a.Distance - b.Distance) })
	return all
}

// DistanceTo returns how far above the concept c lies, or -1 if it isn't above it.
func (p *Profile) DistanceTo(c kb.Concept) int {
	for _, a := range p.Ancestors {
		if a.Concept == c {
			return int(a.Distance)
		}
	}
	return -1
}

// IsA reports whether c is the concept or one of its ancestors.
func (p *Profile) IsA(c kb.Concept) bool { return p.DistanceTo(c) >= 0 }

// MaxBreadth is the number of descendants beyond which a concept, such as
// person or device, is too broad for what is said of it to hold for them.
const MaxBreadth = 400

// IsBroad reports whether c has more than MaxBreadth descendants.
func (l *Library) IsBroad(c kb.Concept) bool { return l.Breadth(c) > MaxBreadth }

// Breadth counts c and its descendants, and stops soon after MaxBreadth.
func (l *Library) Breadth(c kb.Concept) int {
	p := l.Profile(c)
	if p.breadth.Load() == 0 {
		queue := []kb.Concept{c}
		for i := 0; i < len(queue) && len(queue) <= MaxBreadth; i++ {
			queue = append(queue, l.Taxonomy.Children(queue[i])...)
		}
		p.breadth.Store(int32(len(queue)))
	}
	return int(p.breadth.Load())
}

// Label is a concept's first word, as prose.
func (l *Library) Label(c kb.Concept) string { return Prose(l.Taxonomy.Words(c)[0]) }

// Prose turns a word's underscores into spaces.
func Prose(word string) string { return strings.ReplaceAll(word, "_", " ") }

// KindFor returns the likelihood of an action or a goal by the nearest kind that names it, and that kind or nil.
func (p *Profile) KindFor(v *Verb, goal bool) (float64, *KindMatch) {
	for i, k := range p.Kinds {
		scores := k.ActionScores
		if goal {
			scores = k.goalScores
		} else if k.mayAfford&v.bit() == 0 {
			continue
		}
		if likelihood, ok := scores[v]; ok {
			return likelihood, &p.Kinds[i]
		}
	}
	return 0, nil
}
