package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// prunedKinds are the kinds of thing that a pruned search has left out.
type prunedKinds uint8

const (
	// detours can make a plan fit together, but bring about nothing new.
	detours prunedKinds = 1 << iota
	// sources are further ways to come by things.
	sources
	// members are farther things that an any might be about.
	members
)

// shortcomings reports whether a pruned search that found nothing may fare better
// if it assumes less, or with more breadth. Most that fail have no plan even in the relaxation, as
// with no money for bread, and then looking at more stalls is a waste.
func (gp *proofGaps) shortcomings() (trust, breadth bool) {
	g := gp.g
	p := gp.relax()
	narrowed := slices.DeleteFunc(slices.Clone(g.classes.opened), func(c *census) bool {
		return c.busy || (c.shutOff <= g.strategy.breadth || g.strategy.breadth >= maxShutOff) && (!g.classes.isFull(c) || len(c.waiting) == 0 && c.seen >= g.classes.farthest())
	})
	if p.allowsAny(g.goal) {
		return g.strategy.assumeInitial && gp.leftOut&^members != 0, (len(narrowed) > 0 || gp.leftOut&members != 0) && g.strategy.breadth < maxBreadth
	}
	return g.strategy.assumeInitial && gp.leftOut&sources != 0, gp.leftOut&members != 0 || len(narrowed) > 0 && gp.othersMayDo(p, narrowed)
}

// othersMayDo reports whether some offer fails only for the things that were admitted.
func (gp *proofGaps) othersMayDo(p *relaxation, narrowed []*census) bool {
	g := gp.g
	type use struct {
		service *model.Service
		class   *model.Class
	}
	settled := map[use]bool{} // Those that work, or fail whatever the target.
	for _, a := range slices.Concat(g.actions, g.explainer.blocked) {
		st := a.Data.(*step)
		if st == nil || st.service == nil && st.waits == nil {
			continue
		}
		lacking := slices.DeleteFunc(slices.Clone(a.Needs), p.allows)
		personal := slices.ContainsFunc(lacking, func(c planner.Condition) bool {
			v := &g.vars.all[c.Var]
			return v.kind == attributeOf && v.token == g.self || v.place == in(g.actor)
		})
		if personal || len(lacking) == 0 {
			service := st.service
			if service == nil {
				service = st.waits.service
			}
			settled[use{service, st.target.token.class}] = true
		}
	}
	for _, c := range g.classes.used {
		offers := c.offers
		for _, t := range c.tokens {
			offers = append(slices.Clip(offers), t.offers...)
		}
		for _, o := range offers {
			isUsed := func(n *census) bool {
				return n == c && len(c.offers) > 0 || o.service.With != nil && n.class.Is(o.service.With) ||
					slices.ContainsFunc(o.service.Demands, func(d model.Demand) bool { return d.Where != nil && n.class.Is(d.Class) })
			}
			// A wait that was never emitted is one that goes the wrong way, or is too slow.
			if !settled[use{o.service, c.class}] && o.effect == nil && slices.ContainsFunc(narrowed, isUsed) &&
				g.services.mayApply(o.service, c.class) && !g.walks.isPostureBound(o.service) {
				return true
			}
		}
	}
	return false
}
