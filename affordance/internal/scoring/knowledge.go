package scoring

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// An estimate is what the library and the sources say of one verb for one concept.
type estimate struct {
	// stated is set if a kind or a fact gives the likelihood, and basis says which. decisive is set if the model has
	// no say, as with a game's own kinds and facts.
	stated, decisive bool
	likelihood       float64
	basis            []string
	// clues holds the strongest statement of each relation.
	clues []clue
}

// A clue is a feature that the calibration has a weight for. Its strength is from -1 to 1.
type clue struct {
	feature  string
	strength float64
	reason   string
}

var emptyEstimate = &estimate{}

// knowledge estimates a verb for a concept from the library's kinds and the evidence. It knows nothing of names,
// corrections or weights.
type knowledge struct {
	taxonomy *kb.Taxonomy
	lib      *library.Library
	evidence *evidence.Gatherer
	// byConcept caches the estimates of the default actions, by their numbers, and byVerb all others, by purpose.
	byConcept cache.Table[kb.Concept, []atomic.Pointer[estimate]]
	byVerb    cache.Map[*library.Verb, *[2]cache.Map[kb.Concept, *estimate]]
}

const (
	maxEstimatedVerbs = 256
	factLikelihood    = 0.98
)

func newKnowledge(lib *library.Library, sources *evidence.Gatherer) *knowledge {
	return &knowledge{
		taxonomy: lib.Taxonomy, lib: lib, evidence: sources,
		byConcept: cache.NewTable[kb.Concept, []atomic.Pointer[estimate]](lib.Taxonomy.Len()),
		byVerb:    cache.Map[*library.Verb, *[2]cache.Map[kb.Concept, *estimate]]{Limit: maxEstimatedVerbs},
	}
}

// estimate returns the estimate of a verb for a concept. It is cached: don't change it.
func (m *knowledge) estimate(p *library.Profile, v *library.Verb, as library.Purpose) (e *estimate, err error) {
	if as == library.AsAction && v.Number > 0 {
		slots := m.byConcept.Get(p.Concept)
		if slots == nil {
			slots = m.byConcept.Put(p.Concept, new(make([]atomic.Pointer[estimate], len(m.lib.Actions))))
		}
		slot := &(*slots)[v.Number-1]
		if e = slot.Load(); e == nil {
			e, err = m.compute(p, v, as)
			slot.Store(e)
		}
		return e, err
	}
	caches, ok := m.byVerb.Get(v)
	if !ok {
		caches = new([2]cache.Map[kb.Concept, *estimate])
		m.byVerb.Put(v, caches)
	}
	if e, _ = caches[as].Get(p.Concept); e == nil {
		e, err = m.compute(p, v, as)
		caches[as].Put(p.Concept, e)
	}
	return e, err
}

// compute makes an estimate, or returns nil with an error. Most estimates are empty, and those share one value.
func (m *knowledge) compute(p *library.Profile, v *library.Verb, as library.Purpose) (*estimate, error) {
	known, err := m.evidence.About(p)
	if err != nil {
		return nil, err
	}
	var e estimate
	kindDistance := m.applyKind(&e, p, v, as)
	for st := range known.Statements(as == library.AsAction && v.Number > 0) {
		relation, strength := m.strength(st.Statement, v, as)
		switch {
		case strength == 0:
		case st.IsFact && settles(relation, v, as) && st.About.Distance <= kindDistance:
			e = estimate{stated: true, decisive: true, likelihood: factLikelihood, basis: append(m.ancestryReason(p, st.About), m.evidence.Reason(st.Statement, v))}
			if strength < 0 {
				e.likelihood = 1 - factLikelihood
			}
			return new(e), nil
		// Evidence doesn't give a character the library's actions on objects and places: a live chicken isn't eaten.
		case st.Trusted && (as == library.AsGoal || !p.Character || v.Role == library.AnyRole || !v.Afforded):
			feature := string(relation)
			if as == library.AsAction && v.Role == library.ObjectRole && !isAboutObject(relation) {
				feature += " of an object"
			}
			m.addClue(&e, clue{feature: feature, strength: strength / float64(1+st.About.Distance)}, st.Statement, v)
		}
	}
	for _, sign := range v.Traits {
		if as == library.AsAction && p.UsesEvidence && slices.Contains(known.Traits, sign.Adjective) {
			reason := "WordNet: " + m.lib.Label(p.Concept) + " is defined as " + m.lib.Label(sign.Adjective)
			e.clues = append(e.clues, clue{signFeature, float64(sign.Shift) / float64(learned.One), reason})
		}
	}
	if !e.stated && e.clues == nil {
		return emptyEstimate, nil
	}
	return new(e), nil
}

// addClue keeps a clue unless there is a stronger one of its feature and sign, since statements often repeat each other.
func (m *knowledge) addClue(e *estimate, c clue, st *evidence.Statement, v *library.Verb) {
	i := slices.IndexFunc(e.clues, func(other clue) bool { return other.feature == c.feature && other.strength < 0 == (c.strength < 0) })
	if i < 0 {
		i, e.clues = len(e.clues), append(e.clues, clue{})
	}
	if math.Abs(c.strength) > math.Abs(e.clues[i].strength) {
		c.reason = m.evidence.Reason(st, v)
		e.clues[i] = c
	}
}

// applyKind fills in the likelihood from the nearest kind that names v, and returns that kind's distance.
func (m *knowledge) applyKind(e *estimate, p *library.Profile, v *library.Verb, as library.Purpose) int32 {
	likelihood, k := p.KindFor(v, as == library.AsGoal)
	if k == nil {
		return math.MaxInt32
	}
	says := [...]string{library.AsAction: " affords ", library.AsGoal: " wants to "}[as]
	if likelihood < library.Threshold {
		says = " seldom" + says
	}
	e.stated, e.likelihood, e.decisive = true, likelihood, as == library.AsGoal || !k.Name.Pos.InStd()
	e.basis = append(m.ancestryReason(p, k.Ancestor), library.Origin(k.Name.Pos)+": the kind "+k.Name.Value+says+v.Name)
	return k.Distance
}

// ancestryReason gives the reason that p lies below a, unless it is a.
func (m *knowledge) ancestryReason(p *library.Profile, a library.Ancestor) []string {
	reasons := make([]string, 0, 2)
	if a.Distance > 0 {
		reasons = append(reasons, m.lib.Label(p.Concept)+" is a kind of "+m.lib.Label(a.Concept))
	}
	return reasons
}

// denied maps a relation to the one that it denies.
var denied = map[kb.Relation]kb.Relation{
	kb.NotReceivesAction: kb.ReceivesAction, kb.NotUsedFor: kb.UsedFor, kb.NotCapableOf: kb.CapableOf, kb.NotDesires: kb.Desires,
}

// isAboutObject reports whether a relation says what is done to a thing, and not what is done with it or by it.
func isAboutObject(r kb.Relation) bool {
	return r == kb.ReceivesAction || r == library.GlossDone || r == kb.IsA || r == library.GlossAs
}

// settles reports whether a game's fact decides a verb. That a table is used for eating doesn't make it edible.
func settles(r kb.Relation, v *library.Verb, as library.Purpose) bool {
	if as == library.AsGoal {
		return r == kb.CapableOf || r == kb.Desires || r == kb.UsedFor
	}
	return r == kb.ReceivesAction || r == kb.UsedFor && v.Role != library.ObjectRole || r == kb.CapableOf && v.Role == library.AnyRole
}

// strength says how surely a statement is about v, and by which relation. It is negative for a denial.
func (m *knowledge) strength(st *evidence.Statement, v *library.Verb, as library.Purpose) (kb.Relation, float64) {
	if st.Classifies() {
		if likelihood, _ := m.lib.Profile(st.Object).KindFor(v, as == library.AsGoal); likelihood < library.TypicalLikelihood {
			return "", 0
		}
		return st.Relation, st.Trust
	}
	match := m.lib.VerbMatches(v)[st.Object]
	// A derivation names its sense, which may be a rare one of the word that was asked about: to call, by telephone.
	if match == 0 && st.Relation == kb.Derivation && v.External && slices.Contains(m.taxonomy.Words(st.Object), v.Name) {
		match = 1
	}
	if match == 0 || st.IsFact && match < 1 {
		return "", 0
	}
	relation := cmp.Or(denied[st.Relation], st.Relation)
	if st.WithObject && relation == kb.UsedFor && as == library.AsAction && v.Role == library.ObjectRole {
		return "", 0
	}
	if relation != st.Relation {
		match = -match
	}
	return relation, learned.Product(match, st.Trust)
}
