package affordance

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kbd/kbd/kb"
)

// ErrUnknownConcept is wrapped by the error for an id that names no concept of the part of speech needed.
var ErrUnknownConcept = errors.New("unknown concept")

func lookup(t *kb.Taxonomy, id string, pos kb.POS) (kb.Concept, error) {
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

// A profile is a noun concept as the library sees it.
type profile struct {
	concept kb.Concept
	// ancestors starts with the concept itself, and has each before its own ancestors.
	ancestors []ancestor
	kinds     []placedKind // In the same order.

	modelled, heads     float64
	character, evidence bool

	// These are filled when first needed.
	breadth     atomic.Int32
	places      atomic.Pointer[[]kb.Concept]
	description atomic.Pointer[Sense]
	dossier     atomic.Pointer[dossier]
	statements  atomic.Pointer[[]statement]
	verdicts    [2]atomic.Pointer[[]verdict] // By purpose; see [Suggester.usualVerdicts].
}

type ancestor struct {
	concept kb.Concept
	// distance is that of the longest path, so it grows along every path.
	distance int32
}

type placedKind struct {
	*kind
	ancestor
}

// What holds where a library has no kind that says otherwise.
const (
	usuallyModelled = 0.3
	usuallyHeads    = 0.5
)

func (s *Suggester) profile(c kb.Concept) *profile {
	if p := s.profiles[c].Load(); p != nil {
		return p
	}
	p := &profile{concept: c, ancestors: ancestorsOf(s.taxonomy, c), modelled: usuallyModelled, heads: usuallyHeads, evidence: true}
	for _, a := range p.ancestors {
		for _, k := range s.library.kinds[a.concept] {
			p.kinds = append(p.kinds, placedKind{k, a})
		}
	}
	for _, k := range slices.Backward(p.kinds) {
		override(&p.modelled, k.Modelled)
		override(&p.heads, k.HeadNoun)
		override(&p.character, k.Character)
		override(&p.evidence, k.Evidence)
	}
	s.profiles[c].CompareAndSwap(nil, p)
	return s.profiles[c].Load()
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

func ancestorsOf(t *kb.Taxonomy, c kb.Concept) []ancestor {
	all := append(make([]ancestor, 0, 12), ancestor{c, 0})
	// A path longer than the list has run into a cycle.
	for changed := true; changed; {
		changed = false
		for i := 0; i < len(all); i++ {
			distance := all[i].distance + 1
			for _, parent := range t.Parents(all[i].concept) {
				at := slices.IndexFunc(all, func(a ancestor) bool { return a.concept == parent })
				switch {
				case at < 0:
					all = append(all, ancestor{parent, distance})
				case at > 0 && all[at].distance < distance && int(distance) < len(all):
					all[at].distance, changed = distance, true
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b ancestor) int { return int(a.distance - b.distance) })
	return all
}

// distanceTo returns how far above the concept c lies, or -1 if it isn't above it.
func (p *profile) distanceTo(c kb.Concept) int {
	for _, a := range p.ancestors {
		if a.concept == c {
			return int(a.distance)
		}
	}
	return -1
}

func (p *profile) isA(c kb.Concept) bool { return p.distanceTo(c) >= 0 }

// mostBreadth is the number of descendants beyond which a concept, such as
// person or device, is too broad for what is said of it to hold for them.
const mostBreadth = 400

// broad reports whether c has more than mostBreadth descendants.
func (s *Suggester) broad(c kb.Concept) bool {
	p := s.profile(c)
	if p.breadth.Load() == 0 {
		queue := []kb.Concept{c}
		for i := 0; i < len(queue) && len(queue) <= mostBreadth; i++ {
			queue = append(queue, s.taxonomy.Children(queue[i])...)
		}
		p.breadth.Store(int32(len(queue)))
	}
	return p.breadth.Load() > mostBreadth
}

// label is a concept's first word, as prose.
func (s *Suggester) label(c kb.Concept) string { return prose(s.taxonomy.Words(c)[0]) }

func prose(word string) string { return strings.ReplaceAll(word, "_", " ") }
