package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// A service such as dining needs a posture that walking ends. It can only be used from where the actor
// is, or from something within reach that gives the posture. A pruned search looks for those things
// beside each target, where taking the nearest of both kinds would leave it to luck to find a pair.

// endsByWalking reports whether a service's condition can't hold just after a walk.
func (wk *walkGrounder) endsByWalking(d draft, service *model.Service) bool {
	g := wk.g
	if service == WaitService || service.With != nil || !g.rules.Traits[service.ID].NeedsPosture {
		return false
	} else if wk.isPostureBound(service) && !service.When.Reads(model.Self) {
		return true
	}
	for _, rest := range wk.afterWalk {
		d = g.drafts.set(d, attributeVariable(g.self, rest.Attribute), rest.Value)
	}
	d.at, d.stand = wk.start, d.site
	return len(g.conditions.ground(d, service.When, true)) == 0
}

// findPostures brings into play the free things within a target's reach that give a posture, and reports whether there are any.
func (wk *walkGrounder) findPostures(target stop) (some bool) {
	g := wk.g
	s := g.view
	for _, service := range g.rules.Postures {
		found := 0
		g.classes.noteRead(service.Classes...)
		for n := range s.ByDistance(service.Classes, target.at, target.reach) {
			if h := n.Handle; !g.spend() || found == g.strategy.breadth {
				break
			} else if h > 0 && g.isFree(h) && g.classes.boundOf(h) <= g.classes.farthest() && g.services.isOpenTo(service, h, s.Holder(h)) {
				g.tokens.discover(g.tokens.of(h), g.placeOf(h))
				wk.point(s.Position(h))
				found, some = found+1, true
			}
		}
	}
	return some
}

// isPostureBound reports whether a service has turned out to need a posture that walking ends.
func (wk *walkGrounder) isPostureBound(service *model.Service) bool {
	return slices.Contains(wk.postureBound, service)
}
