package ground

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// mostOccasions is how many occasions of one doubt are told apart.
const mostOccasions = 32

// misgivings is where the grounder has had to guess. Each counts only if a plan
// could ever get that far.
type misgivings struct {
	// Doubts may have lost plans. Estimates have lost none, but may have costs wrong.
	doubts    []doubt
	estimates occasions
	guesses   int  // How many formulas were taken at their present values.
	carefree  bool // Set while doubts don't count.
	// awaitsAfar is set if something beyond the horizon may be worth waiting for.
	awaitsAfar bool
	// misplaces is set if a walk may be shorter than it seems.
	misplaces bool
	// strays are the classes that some action puts nobody knows where.
	strays []*model.Class
}

type doubt struct {
	format, name string
	occasions
}

// occasions lists alternatives, each what has to hold for something to come up.
type occasions [][]planner.Condition

func (o occasions) with(needs []planner.Condition) occasions {
	switch {
	case len(o) == 1 && len(o[0]) == 0:
		return o
	case len(o) == mostOccasions || len(needs) == 0:
		return occasions{nil}
	}
	return append(o, needs)
}

// doubt notes something that the planner can only estimate, or not do at all. The
// format takes the name, if there is one.
func (g *grounder) doubt(d draft, format, name string) {
	if g.carefree || d.isBlocked {
		return
	}
	i := slices.IndexFunc(g.doubts, func(old doubt) bool { return old.format == format && old.name == name })
	if i < 0 {
		i, g.doubts = len(g.doubts), append(g.doubts, doubt{format: format, name: name})
	}
	g.doubts[i].occasions = g.doubts[i].with(d.needs)
}

func (g *grounder) estimate(d draft) { g.estimates = g.estimates.with(d.needs) }

// liveDoubts words the doubts that count. With no prospect, all do.
func (g *grounder) liveDoubts(p *prospect) (texts []string) {
	for _, class := range g.strays {
		if c := g.censuses[class.ID]; c != nil && c.flows != 0 {
			g.doubt(draft{}, "knowing where a new %s ends up", class.Name)
		}
	}
	for _, d := range g.doubts {
		if p != nil && !p.allowsAny(d.occasions) {
			continue
		} else if d.name == "" {
			texts = append(texts, d.format)
		} else {
			texts = append(texts, fmt.Sprintf(d.format, d.name))
		}
	}
	return texts
}

// isSure reports whether a cheapest plan among the actions is one in the world.
func (g *grounder) isSure() bool {
	switch {
	case g.misplaces:
		return false
	case len(g.doubts)+len(g.estimates)+len(g.strays) == 0 && !g.awaitsAfar:
		return true
	case g.next < never:
		return !g.awaitsAfar && len(g.estimates) == 0 && len(g.liveDoubts(nil)) == 0
	}
	p := g.prospect()
	return !p.allowsAny(g.estimates) && len(g.liveDoubts(p)) == 0
}

// prospect is the values that each variable could ever have if no action undid
// another's work. What the planner never asked about could be anything.
type prospect struct {
	g       *grounder
	outlook []outlook // By variable.
}

type outlook struct {
	values       []int64
	rises, falls bool
}

func (g *grounder) prospect() *prospect {
	p := &prospect{g, make([]outlook, len(g.variables))}
	todo := slices.Clone(g.actions)
	for before := -1; before != len(todo); {
		before = len(todo)
		todo = slices.DeleteFunc(todo, func(a *planner.Action) bool {
			if !p.allowsAll(a.Needs) {
				return false
			}
			for _, e := range a.Effects {
				if o := &p.outlook[e.Var]; e.Add {
					o.rises, o.falls = o.rises || e.Value > 0, o.falls || e.Value < 0
				} else {
					o.values = appendNew(o.values, e.Value)
				}
			}
			return true
		})
	}
	return p
}

func (p *prospect) allowsAny(o occasions) bool { return slices.ContainsFunc(o, p.allowsAll) }

func (p *prospect) allowsAll(conditions []planner.Condition) bool {
	return !slices.ContainsFunc(conditions, func(c planner.Condition) bool { return !p.allows(c) })
}

func (p *prospect) allows(c planner.Condition) bool {
	g := p.g
	if g.holdsNow(c) {
		return true
	}
	least, most := g.limits(g.variables[c.Var].variable)
	lo, hi := max(c.Min, int64(least)), min(c.Max, int64(most))
	if lo > hi || g.isConstant(g.variables[c.Var].variable) {
		return false
	}
	if !slices.ContainsFunc(g.variables[c.Var].asked, func(a planner.Condition) bool { return a.Min <= lo && hi <= a.Max }) {
		return true
	}
	o := p.outlook[c.Var]
	leadsThere := func(x int64) bool { return (x >= lo || o.rises) && (x <= hi || o.falls) }
	return leadsThere(int64(g.startOf(c.Var))) || slices.ContainsFunc(o.values, leadsThere)
}
