package evidence

import (
	"iter"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// maxInheritDistance is how far up the taxonomy statements are inherited from. Only a game's own facts reach further.
const maxInheritDistance = 3

// Evidence holds the statements about a concept and its ancestors, and the adjectives in its definition.
type Evidence struct {
	groups []statementGroup // Nearest first.
	Traits []kb.Concept
}

// A statementGroup holds the statements about one ancestor, or the concept itself.
type statementGroup struct {
	statements []Statement
	about      library.Ancestor
	// trusted is unset if the ancestor is too far or too broad, or a kind turns evidence off. Then only the game's
	// own facts count.
	trusted bool
}

// An InheritedStatement is a statement with the ancestor that it is about.
type InheritedStatement struct {
	*Statement
	About   library.Ancestor
	Trusted bool
}

// Statements yields the statements that count, nearest first. With defaultsOnly, it skips those that can't bear on
// a default action.
func (d *Evidence) Statements(defaultsOnly bool) iter.Seq[InheritedStatement] {
	return func(yield func(InheritedStatement) bool) {
		for _, from := range d.groups {
			for i := range from.statements {
				st := &from.statements[i]
				if (st.forDefaults || !defaultsOnly) && (from.trusted || st.IsFact) && !yield(InheritedStatement{st, from.about, from.trusted}) {
					return
				}
			}
		}
	}
}

// About returns the evidence about a concept.
func (g *Gatherer) About(p *library.Profile) (*Evidence, error) {
	if d := g.byConcept.Get(p.Concept); d != nil {
		return d, nil
	}
	d := &Evidence{Traits: g.taxonomy.Links(p.Concept, library.GlossTrait)}
	for _, a := range p.Ancestors {
		trusted := p.UsesEvidence && a.Distance <= maxInheritDistance &&
			(a.Distance == 0 || !g.lib.IsBroad(a.Concept) && g.lib.Profile(a.Concept).UsesEvidence)
		if !trusted && !g.hasFacts {
			continue
		}
		statements, err := g.StatementsOf(g.lib.Profile(a.Concept))
		if err != nil {
			return nil, err
		}
		if len(statements) > 0 {
			d.groups = append(d.groups, statementGroup{statements, a, trusted})
		}
	}
	return g.byConcept.Put(p.Concept, d), nil
}
