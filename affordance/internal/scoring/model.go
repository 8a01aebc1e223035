package scoring

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// An estimate is what the library and the sources say of one verb for one concept.
type estimate struct {
	// stated is set if a kind or a fact gives the likelihood, and basis says which.
	stated     bool
	likelihood float64
	basis      []string
	// shift is what the evidence adds to the log odds.
	shift      float64
	pros, cons []string
}

var emptyEstimate = &estimate{}

// A model estimates a verb for a concept from the library's kinds and the evidence, by the numbers in weights.go.
// It knows nothing of names or corrections.
type model struct {
	taxonomy *kb.Taxonomy
	lib      *library.Library
	evidence *evidence.Gatherer
	// byConcept caches the estimates of the default actions, by their numbers, and byVerb all others, by purpose.
	byConcept cache.Table[kb.Concept, []atomic.Pointer[estimate]]
	byVerb    cache.Map[*library.Verb, *[2]cache.Map[kb.Concept, *estimate]]
}

const maxEstimatedVerbs = 256

func newModel(lib *library.Library, sources *evidence.Gatherer) *model {
	return &model{
		taxonomy: lib.Taxonomy, lib: lib, evidence: sources,
		byConcept: cache.NewTable[kb.Concept, []atomic.Pointer[estimate]](lib.Taxonomy.Len()),
		byVerb:    cache.Map[*library.Verb, *[2]cache.Map[kb.Concept, *estimate]]{Limit: maxEstimatedVerbs},
	}
}

// estimate returns the estimate of a verb for a concept. It is cached: don't change it.
func (m *model) estimate(p *library.Profile, v *library.Verb, as library.Purpose) (e *estimate, err error) {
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
func (m *model) compute(p *library.Profile, v *library.Verb, as library.Purpose) (*estimate, error) {
	known, err := m.evidence.About(p)
	if err != nil {
		return nil, err
	}
	e, err := m.combine(p, known, v, as)
	switch {
	case err != nil:
		return nil, err
	case !e.stated && e.shift == 0:
		return emptyEstimate, nil
	}
	return new(e), nil
}

func (m *model) combine(p *library.Profile, known *evidence.Evidence, v *library.Verb, as library.Purpose) (e estimate, err error) {
	role, listed := v.Role, v.Afforded
	if as == library.AsGoal {
		role, listed = library.AgentRole, v.Wanted
	}
	kindDistance := m.applyKind(&e, p, v, as)
	var statements []weightedStatement
	for st := range known.Statements(as == library.AsAction && v.Number > 0) {
		if st.Classifies() && e.stated && (e.likelihood >= library.TypicalLikelihood || st.About.Distance > 0) {
			continue
		}
		switch weight := m.weight(st.Statement, v, role); {
		case weight == 0:
		case st.IsFact && !st.Classifies() && math.Abs(relationWeights[st.Relation][role]) >= minDecisiveWeight && st.About.Distance <= kindDistance:
			e = estimate{stated: true, likelihood: factLikelihood, basis: append(m.ancestryReason(p, st.About), m.evidence.Reason(st.Statement, v))}
			if weight < 0 {
				e.likelihood = 1 - factLikelihood
			}
			return e, nil
		case st.Trusted:
			statements = append(statements, weightedStatement{st.Statement, weight * math.Pow(distanceDecay, float64(st.About.Distance))})
		}
	}
	m.addStatements(&e, statements, v)
	if as == library.AsAction && p.UsesEvidence {
		m.addTraits(&e, p, known.Traits, v)
	}
	if !listed && p.UsesEvidence && len(v.Like) == 0 {
		err = m.addSiblings(&e, p, v, role)
	}
	return e, err
}

// applyKind fills in the likelihood from the nearest kind that names v, and returns that kind's distance.
func (m *model) applyKind(e *estimate, p *library.Profile, v *library.Verb, as library.Purpose) int32 {
	likelihood, k := p.KindFor(v, as == library.AsGoal)
	if k == nil {
		return math.MaxInt32
	}
	says := [...]string{library.AsAction: " affords ", library.AsGoal: " wants to "}[as]
	if likelihood < library.Threshold {
		says = " seldom" + says
	}
	e.stated, e.likelihood = true, likelihood
	e.basis = append(m.ancestryReason(p, k.Ancestor), library.Origin(k.Name.Pos)+": the kind "+k.Name.Value+says+v.Name)
	return k.Distance
}

// ancestryReason gives the reason that p lies below a, unless it is a.
func (m *model) ancestryReason(p *library.Profile, a library.Ancestor) []string {
	reasons := make([]string, 0, 2)
	if a.Distance > 0 {
		reasons = append(reasons, m.lib.Label(p.Concept)+" is a kind of "+m.lib.Label(a.Concept))
	}
	return reasons
}

func (m *model) weight(st *evidence.Statement, v *library.Verb, role library.VerbRole) float64 {
	if st.Classifies() {
		if likelihood, _ := m.lib.Profile(st.Object).KindFor(v, role == library.AgentRole); likelihood < library.TypicalLikelihood {
			return 0
		}
		return relationWeights[st.Relation][role] * st.Trust
	}
	match := m.lib.VerbMatches(v)[st.Object]
	// A derivation names its sense, which may be a rare one of the word that was asked about: to call, by telephone.
	if match == 0 && st.Relation == kb.Derivation && v.External && slices.Contains(m.taxonomy.Words(st.Object), v.Name) {
		match = 1
	}
	if match == 0 {
		return 0
	}
	weight := relationWeights[st.Relation][role]
	if st.WithObject && role == library.ObjectRole && (st.Relation == kb.UsedFor || st.Relation == kb.NotUsedFor) || st.IsFact && match < 1 {
		return 0
	}
	return weight * match * st.Trust
}

type weightedStatement struct {
	*evidence.Statement
	weight float64
}

// addStatements adds up the statements for and against. They often repeat each other, so all but the strongest on
// each side count for little.
func (m *model) addStatements(e *estimate, statements []weightedStatement, v *library.Verb) {
	slices.SortStableFunc(statements, func(a, b weightedStatement) int { return cmp.Compare(math.Abs(b.weight), math.Abs(a.weight)) })
	var sums [2]float64
	for _, c := range statements {
		side, reasons := &sums[0], &e.pros
		if c.weight < 0 {
			side, reasons = &sums[1], &e.cons
		}
		if *side != 0 {
			c.weight *= repeatWeight
		}
		*side += c.weight
		if len(*reasons) < maxReasons {
			if reason := m.evidence.Reason(c.Statement, v); !slices.Contains(*reasons, reason) {
				*reasons = append(*reasons, reason)
			}
		}
	}
	e.shift = min(sums[0], maxShift) + max(sums[1], -maxShift)
	if e.stated {
		e.shift *= statedDamping
	}
}

// addTraits weighs the adjectives of the concept's definition.
func (m *model) addTraits(e *estimate, p *library.Profile, traits []kb.Concept, v *library.Verb) {
	for _, sg := range v.Traits {
		if !slices.Contains(traits, sg.Adjective) {
			continue
		}
		e.shift += sg.Shift
		reasons := &e.pros
		if sg.Shift < 0 {
			reasons = &e.cons
		}
		*reasons = append(*reasons, "WordNet: "+m.lib.Label(p.Concept)+" is defined as "+m.lib.Label(sg.Adjective))
	}
}

// addSiblings weighs what the concepts with the same parent afford or want.
func (m *model) addSiblings(e *estimate, p *library.Profile, v *library.Verb, role library.VerbRole) error {
	parents := m.taxonomy.Parents(p.Concept)
	if len(parents) == 0 || m.lib.IsBroad(parents[0]) {
		return nil
	}
	siblings := m.taxonomy.Children(parents[0])
	var described, agreeing []kb.Concept
	for _, c := range siblings[:min(len(siblings), maxSiblings)] {
		statements, err := m.evidence.StatementsOf(m.lib.Profile(c))
		if err != nil {
			return err
		}
		if c == p.Concept || len(statements) == 0 {
			continue
		}
		described = append(described, c)
		if slices.ContainsFunc(statements, func(st evidence.Statement) bool { return m.weight(&st, v, role) >= minDecisiveWeight }) {
			agreeing = append(agreeing, c)
		}
	}
	if len(agreeing) >= 2 {
		e.shift += siblingsWeight * float64(len(agreeing)) / float64(len(described)+1)
		e.pros = append(e.pros, "other kinds of "+m.lib.Label(parents[0])+" go with "+library.Prose(v.Name)+": "+
			m.lib.Label(agreeing[0])+", "+m.lib.Label(agreeing[1]))
	}
	return nil
}
