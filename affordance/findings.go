package affordance

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sync/atomic"

	"github.com/kbd/kbd/kb"
)

// A purpose is what a verb is judged as.
type purpose uint8

const (
	asAction purpose = iota
	asGoal
)

// A finding is what the library and the sources say of one verb for one concept.
type finding struct {
	// stated is set if a kind or a fact gives the likelihood, and basis says which.
	stated     bool
	likelihood float64
	basis      []string
	// shift is what the evidence adds to the log odds.
	shift          float64
	pros, contrary []string
}

const (
	// Where no kind names a verb: one that kinds name elsewhere, and any other.
	unlistedLikelihood, unknownLikelihood = 0.02, 0.06
	// typical is the likelihood from which a kind speaks for what is only said to be of it.
	typical        = 0.85
	factLikelihood = 0.98

	evidenceDistance = 3    // Ancestors further up say nothing.
	fading           = 0.8  // for each step up
	corroboration    = 0.15 // of each statement after the strongest
	telling          = 2    // The force from which a statement is about the verb in this role.
	mostShift        = 6
	statedDamping    = 0.25 // of evidence against a kind's word
	mostSiblings     = 12
	siblingsForce    = 5.0 // if they all afford it
	mostReasons      = 2
)

var nothingFound = &finding{}

// A dossier holds what has been said of a concept that is being judged, and what was found.
type dossier struct {
	inherits []inheritance // Nearest first.
	traits   []kb.Concept
	// findings has a place for each of the actions that are judged by default.
	findings []atomic.Pointer[finding]
}

// An inheritance is what has been said of the concept itself or of one above it.
type inheritance struct {
	statements []statement
	about      ancestor
	// heeded is unset where only the game's own facts count.
	heeded bool
}

// An inherited statement is one of an inheritance.
type inherited struct {
	*statement
	about  ancestor
	heeded bool
}

// each yields the statements that count, nearest first: all, or only the usual ones.
func (d *dossier) each(onlyUsual bool) iter.Seq[inherited] {
	return func(yield func(inherited) bool) {
		for _, from := range d.inherits {
			for i := range from.statements {
				st := &from.statements[i]
				if (st.usual || !onlyUsual) && (from.heeded || st.own) && !yield(inherited{st, from.about, from.heeded}) {
					return
				}
			}
		}
	}
}

func (s *Suggester) dossierOf(p *profile) (*dossier, error) {
	if d := p.dossier.Load(); d != nil {
		return d, nil
	}
	d := &dossier{traits: s.taxonomy.Links(p.concept, glossTrait), findings: make([]atomic.Pointer[finding], len(s.library.actions))}
	for _, a := range p.ancestors {
		heeded := p.evidence && a.distance <= evidenceDistance && (a.distance == 0 || !s.broad(a.concept) && s.profile(a.concept).evidence)
		if !heeded && !s.hasFacts {
			continue
		}
		statements, err := s.statementsOf(s.profile(a.concept))
		if err != nil {
			return nil, err
		}
		if len(statements) > 0 {
			d.inherits = append(d.inherits, inheritance{statements, a, heeded})
		}
	}
	p.dossier.Store(d)
	return d, nil
}

func (s *Suggester) find(p *profile, v *verb, as purpose) (*finding, error) {
	d, err := s.dossierOf(p)
	if err != nil {
		return nil, err
	}
	var f *finding
	placed := as == asAction && v.number > 0
	if placed {
		f = d.findings[v.number-1].Load()
	} else {
		f, _ = v.findings[as].get(p.concept)
	}
	if f != nil {
		return f, nil
	}
	found, err := s.investigate(p, d, v, as)
	if f = nothingFound; found.stated || found.shift != 0 {
		f = new(found)
	}
	switch {
	case err != nil:
		return nil, err
	case placed:
		d.findings[v.number-1].Store(f)
	default:
		v.findings[as].put(p.concept, f)
	}
	return f, nil
}

func (s *Suggester) investigate(p *profile, d *dossier, v *verb, as purpose) (f finding, err error) {
	role, listed := v.role, v.afforded
	if as == asGoal {
		role, listed = agentRole, v.wanted
	}
	kindDistance := s.findKind(&f, p, v, as)
	var clues []clue
	for st := range d.each(as == asAction && v.number > 0) {
		if st.classifies() && f.stated && (f.likelihood >= typical || st.about.distance > 0) {
			continue
		}
		switch force := s.force(st.statement, v, role); {
		case force == 0:
		case st.own && !st.classifies() && math.Abs(forces[st.relation][role]) >= telling && st.about.distance <= kindDistance:
			f = finding{stated: true, likelihood: factLikelihood, basis: append(s.descent(p, st.about), s.reason(st.statement, v))}
			if force < 0 {
				f.likelihood = 1 - factLikelihood
			}
			return f, nil
		case st.heeded:
			clues = append(clues, clue{st.statement, force * math.Pow(fading, float64(st.about.distance))})
		}
	}
	s.weighClues(&f, clues, v)
	if as == asAction && p.evidence {
		s.addSigns(&f, p, d.traits, v)
	}
	if !listed && p.evidence && len(v.like) == 0 {
		err = s.addSiblings(&f, p, v, role)
	}
	return f, err
}

// kindFor returns the likelihood of an action or a goal by the nearest kind that names it, and that kind or nil.
func (p *profile) kindFor(v *verb, goal bool) (float64, *placedKind) {
	for i, k := range p.kinds {
		scores := k.affords
		if goal {
			scores = k.goals
		} else if k.mayAfford&v.bit() == 0 {
			continue
		}
		if likelihood, ok := scores[v]; ok {
			return likelihood, &p.kinds[i]
		}
	}
	return 0, nil
}

// findKind fills in the word of the nearest kind that names v, and returns its distance.
func (s *Suggester) findKind(f *finding, p *profile, v *verb, as purpose) int32 {
	likelihood, k := p.kindFor(v, as == asGoal)
	if k == nil {
		return math.MaxInt32
	}
	says := [...]string{asAction: " affords ", asGoal: " wants to "}[as]
	if likelihood < threshold {
		says = " seldom" + says
	}
	f.stated, f.likelihood = true, likelihood
	f.basis = append(s.descent(p, k.ancestor), origin(k.Name.Pos)+": the kind "+k.Name.Value+says+v.name)
	return k.distance
}

// descent gives the reason that p lies below a, unless it is a.
func (s *Suggester) descent(p *profile, a ancestor) []string {
	reasons := make([]string, 0, 2)
	if a.distance > 0 {
		reasons = append(reasons, s.label(p.concept)+" is a kind of "+s.label(a.concept))
	}
	return reasons
}

func (s *Suggester) force(st *statement, v *verb, role verbRole) float64 {
	if st.classifies() {
		if likelihood, _ := s.profile(st.end).kindFor(v, role == agentRole); likelihood < typical {
			return 0
		}
		return forces[st.relation][role] * st.trust
	}
	match := s.matches(v)[st.end]
	// A derivation names its sense, which may be a rare one of the word that was asked about: to call, by telephone.
	if match == 0 && st.relation == kb.Derivation && v.foreign && slices.Contains(s.taxonomy.Words(st.end), v.name) {
		match = 1
	}
	if match == 0 {
		return 0
	}
	force := forces[st.relation][role]
	if st.withObject && role == objectRole && (st.relation == kb.UsedFor || st.relation == kb.NotUsedFor) || st.own && match < 1 {
		return 0
	}
	return force * match * st.trust
}

type clue struct {
	*statement
	force float64
}

// weighClues adds up the clues. They repeat each other, so all but the strongest count for little.
func (s *Suggester) weighClues(f *finding, clues []clue, v *verb) {
	slices.SortStableFunc(clues, func(a, b clue) int { return cmp.Compare(math.Abs(b.force), math.Abs(a.force)) })
	var sums [2]float64
	for _, c := range clues {
		side, reasons := &sums[0], &f.pros
		if c.force < 0 {
			side, reasons = &sums[1], &f.contrary
		}
		if *side != 0 {
			c.force *= corroboration
		}
		*side += c.force
		if len(*reasons) < mostReasons {
			if reason := s.reason(c.statement, v); !slices.Contains(*reasons, reason) {
				*reasons = append(*reasons, reason)
			}
		}
	}
	f.shift = min(sums[0], mostShift) + max(sums[1], -mostShift)
	if f.stated {
		f.shift *= statedDamping
	}
}

// addSigns weighs the adjectives of the concept's definition.
func (s *Suggester) addSigns(f *finding, p *profile, traits []kb.Concept, v *verb) {
	for _, sg := range v.signs {
		if !slices.Contains(traits, sg.adjective) {
			continue
		}
		f.shift += sg.shift
		reasons := &f.pros
		if sg.shift < 0 {
			reasons = &f.contrary
		}
		*reasons = append(*reasons, "WordNet: "+s.label(p.concept)+" is defined as "+s.label(sg.adjective))
	}
}

// addSiblings weighs what the concepts with the same parent afford or want.
func (s *Suggester) addSiblings(f *finding, p *profile, v *verb, role verbRole) error {
	parents := s.taxonomy.Parents(p.concept)
	if len(parents) == 0 || s.broad(parents[0]) {
		return nil
	}
	siblings := s.taxonomy.Children(parents[0])
	var described, agreeing []kb.Concept
	for _, c := range siblings[:min(len(siblings), mostSiblings)] {
		statements, err := s.statementsOf(s.profile(c))
		if err != nil {
			return err
		}
		if c == p.concept || len(statements) == 0 {
			continue
		}
		described = append(described, c)
		if slices.ContainsFunc(statements, func(st statement) bool { return s.force(&st, v, role) >= telling }) {
			agreeing = append(agreeing, c)
		}
	}
	if len(agreeing) >= 2 {
		f.shift += siblingsForce * float64(len(agreeing)) / float64(len(described)+1)
		f.pros = append(f.pros, "other kinds of "+s.label(parents[0])+" go with "+prose(v.name)+": "+s.label(agreeing[0])+", "+s.label(agreeing[1]))
	}
	return nil
}
