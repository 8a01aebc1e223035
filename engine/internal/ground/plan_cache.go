package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

const (
	// maxShapes is how many a cache keeps. It drops the one that was last of use longest ago.
	maxShapes = 8
	// Every refreshEvery-th request is searched for, whatever the cache has.
	refreshEvery = 64
	// After maxMisses requests in a row that it had nothing for, a cache tries only every retryEvery-th.
	maxMisses, retryEvery = 8, 4

	// A rival is worth a search if it could save leastSaving and an eighth of the plan's cost.
	leastSaving = 2 * model.One
	// After trustAfter such searches, a rival is looked into only every checkEvery-th time, or if it could save
	// more than maxLoss. Each time that it makes a plan that no shape had, it takes distrust more.
	trustAfter, checkEvery, distrust = 4, 16, 32
	maxLoss                          = 16 * model.One
	// maxRivalsLooked is how many of the nearest things are looked at for rivals.
	maxRivalsLooked = 32
)

// PlanCache keeps the shapes of the plans that searches have found for one goal and one class of agent, so
// that the next agent can fit them to the things around it (shape_fit.go) instead of searching.
//
// A plan that fits may be a poor one, as fetching bread from afar is for somebody who stands at a stall.
// So the cache also keeps the services that the searches found relevant, the rivals. If something that
// offers one is so near that it could make for a much cheaper plan, the agent searches after all.
type PlanCache struct {
	shapes  []*shape       // The last to be of use comes first.
	rivals  []*rival       // By their services' keys.
	classes []*model.Class // Those whose things are relevant.
	// requests counts all, and misses those in a row that it had no plan for.
	requests, misses int
	// rivalClasses has the classes that offer a rival, less those that some shape starts with.
	rivalClasses []*model.Class
}

type rival struct {
	service *model.Service
	// isCommon is set unless it has only been relevant for particular things, such as the goal's.
	isCommon bool
	// searches counts the times that it has cast doubt on a plan.
	searches int
}

// relevant is what a search has found to bear on its goal.
type relevant struct {
	rivals  []rival
	classes []*model.Class
}

func (g *grounder) relevant() *relevant {
	out := &relevant{classes: slices.Clone(g.classes.absent)}
	for _, service := range g.classes.unoffered {
		out.rivals = lists.AppendNew(out.rivals, rival{service: service, isCommon: true})
	}
	for _, c := range g.classes.used {
		matters := c.open
		for _, o := range c.offers {
			out.rivals = lists.AppendNew(out.rivals, rival{service: o.service, isCommon: true})
		}
		for _, t := range c.tokens {
			for _, o := range t.offers {
				out.rivals, matters = lists.AppendNew(out.rivals, rival{service: o.service}), true
			}
		}
		if matters {
			out.classes = append(out.classes, c.class)
		}
	}
	return out
}

// Learn takes in a plan that a search has just found for an agent.
func (c *PlanCache) Learn(p *Plan) {
	found, sh := p.relevant, shapeOf(p)
	if p.relevant = nil; found == nil || len(p.steps) == 0 {
		return
	}
	changed := c.merge(found)
	if i := slices.IndexFunc(c.shapes, func(old *shape) bool { return sh != nil && old.isLike(sh) }); i >= 0 {
		old := c.shapes[i]
		old.steps = sh.steps
		c.promote(old)
	} else {
		for _, ref := range p.Steps {
			if r := c.rival(ref.Service); r != nil && len(c.shapes) > 0 {
				r.searches = -distrust
			}
		}
		if sh != nil {
			c.shapes, changed = slices.Insert(c.shapes[:min(len(c.shapes), maxShapes-1)], 0, sh), true
		}
	}
	if changed {
		c.index(p.scope.rules.Class)
	}
}

// merge reports whether any of it was news.
func (c *PlanCache) merge(found *relevant) (changed bool) {
	for _, class := range found.classes {
		if i, has := slices.BinarySearchFunc(c.classes, class, byID); !has {
			c.classes, changed = slices.Insert(c.classes, i, class), true
		}
	}
	for _, r := range found.rivals {
		if old := c.rival(r.service); old == nil {
			c.rivals, changed = append(c.rivals, new(r)), true
		} else if r.isCommon && !old.isCommon {
			old.isCommon, changed = true, true
		}
	}
	return changed
}

func byID(a, b *model.Class) int { return a.ID - b.ID }

func (c *PlanCache) rival(service *model.Service) *rival {
	for _, r := range c.rivals {
		if r.service == service {
			return r
		}
	}
	return nil
}

func (c *PlanCache) promote(sh *shape) {
	copy(c.shapes[1:], c.shapes[:slices.Index(c.shapes, sh)])
	c.shapes[0] = sh
}

// index works out which classes can fill each parameter, and which are rivals.
func (c *PlanCache) index(actor *model.Class) {
	slices.SortFunc(c.rivals, func(a, b *rival) int { return cmp.Compare(a.service.Key, b.service.Key) })
	c.rivalClasses = slices.DeleteFunc(slices.Clone(c.classes), func(class *model.Class) bool {
		return !slices.ContainsFunc(c.rivals, func(r *rival) bool { return r.isCommon && mayServe(r.service, class, actor) })
	})
	for _, sh := range c.shapes {
		for i := range sh.params {
			if p := &sh.params[i]; p.kind == foundParam || p.kind == madeParam {
				p.classes = slices.DeleteFunc(slices.Clone(c.classes), func(class *model.Class) bool { return !sh.fits(i, class, actor) })
			}
		}
		if first := sh.params[sh.steps[0].target]; first.kind == foundParam {
			c.rivalClasses = slices.DeleteFunc(c.rivalClasses, func(class *model.Class) bool { return slices.Contains(first.classes, class) })
		}
	}
}

// Reuse gives a confirmed plan of a shape that the cache has, or nil if the agent had better search. It also
// gives what that took, in nodes. It rehearses in the world, and so must run alone. The request can't have a View.
func (p *Planner) Reuse(c *PlanCache, r Request) (plan *Plan, nodes int) {
	if c.requests++; len(c.shapes) == 0 || c.requests%refreshEvery == 0 || c.misses >= maxMisses && c.requests%retryEvery != 1 {
		return nil, 0
	}
	if met, _ := p.state.Holds(r.Want, &r.Env); met {
		return nil, 0
	}
	f := &fitter{scope: p.scope(r), bound: model.Limit}
	for _, sh := range c.shapes {
		f.fit(sh)
	}
	if c.misses++; f.best != nil && f.best.Cost <= f.bound && !c.mayBeBeaten(f) {
		plan, c.misses = f.best, 0
		c.promote(f.bestShape)
	}
	const lookedPerNode = 8
	return plan, 1 + 2*f.rehearsals + f.looked/lookedPerNode + f.waited/workPerNode
}

// mayBeBeaten reports whether some rival makes a search worth while, beside the fitter's best plan.
func (c *PlanCache) mayBeBeaten(f *fitter) bool {
	s, cost := f.view, f.best.Cost
	enough := cost - leastSaving - cost/8 // What another plan would have to cost.
	if enough <= 0 {
		return false
	}
	from, end := s.Position(f.actor), f.best.lastNamedTarget()
	var contenders []*rival
	isSerious := func(o option) bool {
		least := s.Neighbour(o.thing, from).Distance + o.service.Cost*model.Bool(o.service.CostFormula == nil)
		if end != 0 {
			least += s.Neighbour(end, s.Position(o.thing)).Distance
		}
		r := c.rival(o.service)
		if least >= enough || slices.Contains(contenders, r) {
			return false
		} else if r == nil || cost-least > maxLoss {
			return true
		}
		r.searches, contenders = r.searches+1, append(contenders, r)
		return r.searches <= trustAfter || r.searches%checkEvery == 0
	}
	offersOne := func(h state.Handle, isNamed bool) bool {
		return slices.ContainsFunc(c.rivals, func(r *rival) bool {
			switch {
			case !isNamed && !r.isCommon, !mayServe(r.service, s.Class(h), f.rules.Class):
				return false
			case isNamed && slices.ContainsFunc(c.shapes, func(sh *shape) bool { return sh.usesNamed(r.service, f.named, h) }):
				return false
			case !f.isEquippedFor(r.service):
				return false // Whatever could equip it is a rival too.
			case h == f.actor && r.service.With == nil && !f.holdsFor(r.service.When, h):
				return false
			}
			return f.mayUse(r.service, h) && isSerious(option{r.service, h})
		})
	}
	if slices.ContainsFunc(f.failed, isSerious) || slices.ContainsFunc(f.named, func(h state.Handle) bool { return s.Exists(h) && offersOne(h, true) }) {
		return true
	}
	looked := 0
	for n := range s.ByDistance(c.rivalClasses, from, min(enough, f.radius())) {
		if f.looked, looked = f.looked+1, looked+1; looked > maxRivalsLooked {
			break
		} else if !slices.Contains(f.named, n.Handle) && offersOne(n.Handle, false) {
			return true
		}
	}
	return false
}

// isEquippedFor reports whether the actor holds a service's tool, and some of each thing that it demands of it.
func (sc *scope) isEquippedFor(service *model.Service) bool {
	return (service.With == nil || sc.view.Amount(sc.actor, service.With) > 0) &&
		!slices.ContainsFunc(service.Demands, func(d model.Demand) bool { return d.From == model.Actor && sc.view.Amount(sc.actor, d.Class) == 0 })
}

// lastNamedTarget is the last thing that the plan goes to because the goal names it, or none. Any plan is likely to go there.
func (p *Plan) lastNamedTarget() state.Handle {
	for _, st := range slices.Backward(p.steps) {
		if h := st.target.token.instance; st.waits == nil && h != 0 && h != p.scope.actor && slices.Contains(p.scope.named, h) {
			return h
		}
	}
	return 0
}
