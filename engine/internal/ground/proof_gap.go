package ground

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

// maxTriggers is how many triggers of one gap are told apart.
const maxTriggers = 32

// proofGaps records where the grounder has had to guess, which keeps a result from being called
// optimal or unreachable. Each gap counts only if a plan could ever get that far.
type proofGaps struct {
	g *grounder
	// Those in list may have lost plans. Estimates have lost none, but may have costs wrong.
	list      []proofGap
	estimates triggers
	guesses   int         // How many formulas were taken at their present values.
	ignored   bool        // Set while new gaps don't count.
	leftOut   prunedKinds // By a pruned search.
	// mayWaitBeyondHorizon is set if something beyond the horizon may be worth waiting for.
	mayWaitBeyondHorizon bool
	// walksUncertain is set if a walk may be shorter than it seems.
	walksUncertain bool
	// unplaced are the classes that some action puts nobody knows where.
	unplaced []*model.Class
}

type proofGap struct {
	format, name string
	triggers
}

// triggers lists alternatives, each what has to hold for something to come up.
type triggers [][]planner.Condition

func (o triggers) with(needs []planner.Condition) triggers {
	switch {
	case len(o) == 1 && len(o[0]) == 0:
		return o
	case len(o) == maxTriggers || len(needs) == 0:
		return triggers{nil}
	}
	return append(o, needs)
}

// note notes something that the planner can only estimate, or not do at all. The
// format takes the name, if there is one.
func (gp *proofGaps) note(d draft, format, name string) {
	if gp.ignored || d.isBlocked {
		return
	}
	i := slices.IndexFunc(gp.list, func(old proofGap) bool { return old.format == format && old.name == name })
	if i < 0 {
		i, gp.list = len(gp.list), append(gp.list, proofGap{format: format, name: name})
	}
	gp.list[i].triggers = gp.list[i].with(d.needs)
}

func (gp *proofGaps) noteEstimate(d draft) { gp.estimates = gp.estimates.with(d.needs) }

// live words the gaps that count. With no relaxation, all do.
func (gp *proofGaps) live(p *relaxation) (texts []string) {
	for _, class := range gp.unplaced {
		if c := gp.g.classes.byID[class.ID]; c != nil && c.following != 0 {
			gp.note(draft{}, "knowing where a new %s ends up", class.Name)
		}
	}
	for _, d := range gp.list {
		if p != nil && !p.allowsAny(d.triggers) {
			continue
		} else if d.name == "" {
			texts = append(texts, d.format)
		} else {
			texts = append(texts, fmt.Sprintf(d.format, d.name))
		}
	}
	return texts
}

// allowsProof reports whether a cheapest plan among the actions is one in the world.
func (gp *proofGaps) allowsProof() bool {
	switch {
	case gp.walksUncertain:
		return false
	case len(gp.list)+len(gp.estimates)+len(gp.unplaced) == 0 && !gp.mayWaitBeyondHorizon:
		return true
	case gp.g.next < infinite:
		return !gp.mayWaitBeyondHorizon && len(gp.estimates) == 0 && len(gp.live(nil)) == 0
	}
	p := gp.relax()
	return !p.allowsAny(gp.estimates) && len(gp.live(p)) == 0
}

// relaxation is the values that each variable could ever have if no action undid
// another's work. What the planner never asked about could be anything.
type relaxation struct {
	g       *grounder
	outlook []reachableValues // By variable.
}

type reachableValues struct {
	values       []int64
	rises, falls bool
}

func (gp *proofGaps) relax() *relaxation {
	g := gp.g
	p := &relaxation{g, make([]reachableValues, len(g.vars.all))}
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
					o.values = lists.AppendNew(o.values, e.Value)
				}
			}
			return true
		})
	}
	return p
}

func (p *relaxation) allowsAny(o triggers) bool { return slices.ContainsFunc(o, p.allowsAll) }

func (p *relaxation) allowsAll(conditions []planner.Condition) bool {
	return !slices.ContainsFunc(conditions, func(c planner.Condition) bool { return !p.allows(c) })
}

func (p *relaxation) allows(c planner.Condition) bool {
	g := p.g
	if g.vars.holdsNow(c) {
		return true
	}
	least, most := g.vars.limits(g.vars.all[c.Var].variable)
	lo, hi := max(c.Min, int64(least)), min(c.Max, int64(most))
	if lo > hi || g.vars.isConstant(g.vars.all[c.Var].variable) {
		return false
	}
	if !slices.ContainsFunc(g.vars.all[c.Var].asked, func(a planner.Condition) bool { return a.Min <= lo && hi <= a.Max }) {
		return true
	}
	o := p.outlook[c.Var]
	leadsThere := func(x int64) bool { return (x >= lo || o.rises) && (x <= hi || o.falls) }
	return leadsThere(int64(g.vars.startOf(c.Var))) || slices.ContainsFunc(o.values, leadsThere)
}
