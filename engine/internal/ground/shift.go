package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// No plan counts on a shift, but one may shorten a walk, change a distance or take
// a thing out of its holder. This file keeps the planner from proving otherwise.

// shifter finds a service that may shift what a token stands for, or nil.
func (g *grounder) shifter(t *token) *model.Service {
	for _, e := range g.shifting {
		about := slices.Contains(e.subjects, t.class)
		if e.onActor {
			about = t.instance == g.actor
		} else if e.Who.Op == model.OpNamed {
			about = t.instance != 0 && g.state.ID(t.instance) == e.Who.Name
		}
		if about && g.mayRun(e.service) {
			return e.service
		}
	}
	return nil
}

// allowForShifts notes that a token may not stay in a place. For an actor that can
// walk to wherever that is, only the cost is in doubt.
func (g *grounder) allowForShifts(t *token, p place) {
	if g.shifter(t) == nil {
		return
	}
	if g.misplaces = true; p.isHeld() || g.state.Class(g.actor).Speed == 0 || g.state.IsFixed(g.actor) {
		g.doubtPosition(draft{}, t)
	}
}

// doubtPosition is for a draft that goes by just where a token is.
func (g *grounder) doubtPosition(d draft, t *token) {
	if service := g.shifter(t); service != nil {
		g.doubt(d, "following where the %s shifts things to", ruleName(service))
	}
}
