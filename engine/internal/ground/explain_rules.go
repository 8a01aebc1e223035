package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// The search sees only what the actor can use. This file looks at what it has left out: services with no
// owner or whose action the actor lacks, and things that are another's, unknown, far off or shut away.

const (
	// maxExamined is how many of the nearest things are looked at for one rule.
	maxExamined = 3
	// maxFollowed is how long a chain of rules is followed, such as eating, buying and baking.
	maxFollowed = 3
)

// judgeRules finds the rule that comes nearest to bringing a condition about, of those that gave the planner no action.
func (q *diagnoser) judgeRules(c planner.Condition, now model.Value) (best diagnosis) {
	g := q.g
	v := g.vars.all[c.Var].variable
	each := func(rules []*analysis.EffectRule, fits func(*analysis.EffectRule) bool) {
		for _, e := range rules {
			if q.spend() && fits(e) && (v.token == nil || v.kind == relationOf || v.kind == valueOf || v.kind == memoryOf || g.relevance.concerns(e, v.token.class, v.token)) {
				var owner state.Handle
				if e.Own && v.token != nil && v.token.class.Offers(e.Service) {
					owner = v.token.instance
				}
				best.consider(q.judgeRule(e, owner))
			}
		}
	}
	isCount := v.kind == countOf || v.kind == amountOf
	switch {
	case v.kind == attributeOf:
		each(q.potential.Assigning[v.attribute.ID], func(e *analysis.EffectRule) bool { return assignsToward(e, c, now) })
	case v.kind == clock && c.Min > int64(now):
		return diagnose(neverTrue, q.ex.tooEarly(model.Value(c.Min)))
	case v.kind == regionOf:
		return q.judgeRegion(model.Value(c.Min))
	case v.kind == arrival && len(q.writers[c.Var]) == 0:
		return diagnose(neverTrue, g.trips.whyNot(g.trips.all[v.index]))
	case v.kind == relationOf:
		each(q.potential.Relating, func(e *analysis.EffectRule) bool { return e.Index == v.index && e.Has(model.Relates) == (c.Min > 0) })
	case v.kind == valueOf || v.kind == memoryOf:
		each(slices.Concat(q.potential.Valuing, q.potential.Telling), func(e *analysis.EffectRule) bool { return informs(e, v, model.Value(c.Min), model.Value(c.Max)) })
	case v.kind == formOf:
		each(q.potential.Moving[v.token.class.ID], func(e *analysis.EffectRule) bool { return e.Has(model.Transforms) && int64(e.Class.ID) == c.Min })
	case v.kind == countOf && v.token == g.self && g.view.IsSpace(v.place.holder) && c.Min > 0:
		return q.judgeDoors(v.place.holder)
	case isCount && c.Min > int64(now):
		return q.judgeSupply(v, model.Value(c.Min), now)
	case isCount:
		each(q.potential.Moving[v.subject().ID], func(e *analysis.EffectRule) bool {
			return takesAway(e) || e.Has(model.Moves) && !q.delivers(e, v.place)
		})
	case v.kind == remainsOf || v.kind == existence && c.Min == 0:
		each(q.potential.Moving[v.token.class.ID], func(e *analysis.EffectRule) bool { return e.Has(model.Removes) })
	}
	return best
}

// subject is the class that a count is of.
func (v variable) subject() *model.Class {
	if v.class != nil {
		return v.class
	}
	return v.token.class
}

// assignsToward reports whether an assignment may bring a number or a state nearer to a condition.
func assignsToward(e *analysis.EffectRule, c planner.Condition, now model.Value) bool {
	x, falls := e.Value, int64(now) > c.Max
	switch {
	case e.Has(model.Sets):
		return x.Op != model.OpConstant || c.Min <= int64(x.Value) && int64(x.Value) <= c.Max
	case x.Op == model.OpConstant:
		return falls == (x.Value < 0)
	}
	return falls == (x.Op == model.OpSub && x.Args[0].IsConstant(0))
}

// nearest lists the few things of exactly some classes that are nearest to the actor, within its range.
func (q *diagnoser) nearest(classes []*model.Class, fits func(state.Handle) bool) (things []state.Handle) {
	g := q.g
	for n := range g.view.ByDistance(classes, g.walks.points[0], cmp.Or(g.request.Range, model.Limit)) {
		if fits(n.Handle) {
			things = append(things, n.Handle)
		}
		if len(things) == maxExamined || !q.spend() {
			break
		}
	}
	return things
}

// ownersOf is nearest for the things, other than the actor, that offer a service.
func (q *diagnoser) ownersOf(s *model.Service) []state.Handle {
	owners, ok := q.owners[s]
	if !ok {
		owners = q.nearest(s.Classes, func(h state.Handle) bool { return h != q.g.actor })
		q.owners[s] = owners
	}
	return owners
}

// judgeRule says what keeps the actor from setting off a rule of an owner's or, with none, of anything's.
// It finds nothing if the planner has had the rule's actions, since those are judged by their needs.
func (q *diagnoser) judgeRule(e *analysis.EffectRule, owner state.Handle) (best diagnosis) {
	g, s := q.g, e.Service
	if e.Timing == analysis.Unplannable || s.IsOwnerless() || len(q.following) == maxFollowed || slices.Contains(q.following, s) {
		return best
	}
	q.following = append(q.following, s)
	defer func() { q.following = q.following[:len(q.following)-1] }()
	owners := []state.Handle{owner}
	if owner == 0 {
		owners = q.ownersOf(s)
	}
	isPossible := s.IsAutomatic() || g.rules.Class.Performs(s)
	switch {
	case len(owners) == 0 && isPossible:
		return q.judgeAbsence(declaringClass(s), s.Classes, s)
	case len(owners) == 0:
		return best
	case isPossible && !slices.ContainsFunc(owners, q.knowsOf):
		return diagnose(notInSight, q.ex.unknown(declaringClass(s), s, owners[0]))
	}
	for _, h := range owners {
		if q.knowsOf(h) {
			best.consider(q.judgeUse(s, h))
		}
	}
	return best
}

// declaringClass is the class from which the others have a service.
func declaringClass(s *model.Service) *model.Class {
	return slices.MinFunc(s.Classes, func(a, b *model.Class) int { return len(a.Lineage) - len(b.Lineage) })
}

func (q *diagnoser) knowsOf(h state.Handle) bool {
	if h < 0 {
		h = q.g.view.Holder(h)
	}
	return q.g.knows(h)
}

// judgeUse is judgeRule for one owner, which may be stock.
func (q *diagnoser) judgeUse(s *model.Service, h state.Handle) diagnosis {
	g, ex := q.g, q.ex
	holder := g.view.Holder(h)
	switch {
	case s.IsAutomatic():
		return q.judgeWait(s, h)
	case !g.rules.Class.Performs(s):
		return diagnose(q.weighInability(s, h), ex.cannot(s, h))
	}
	if f, ok := q.obstacle(s, h); ok {
		return diagnose(inAnothersHands, f)
	}
	switch {
	case holder != g.actor && !g.view.IsPart(h) && g.view.IsShutAway(holder):
		d := q.judgeMoves(h, in(g.actor))
		d.consider(diagnose(notInSight, ex.shutIn(h)))
		return d
	case !g.walks.canWalk && g.view.Position(h).Distance(g.walks.points[0]) > s.Reach && !g.view.Class(h).Abstract:
		return diagnose(neverTrue, ex.cannotWalk(h))
	case s.With != nil && g.view.Amount(g.actor, s.With) == 0:
		return q.judgeFetching(s.With)
	}
	return q.judgeDemands(s, h)
}

// judgeDemands finds a demand whose `where` nothing fits, if a service has given the planner no action.
func (q *diagnoser) judgeDemands(s *model.Service, h state.Handle) diagnosis {
	g := q.g
	for _, d := range s.Demands {
		if d.Where == nil || h < 0 || len(q.byService[s]) > 0 || d.Where.Reads(model.Tool) {
			continue
		}
		env := sim.Env{Roles: [model.Roles]state.Handle{model.Self: h, model.Actor: g.actor}}
		if !slices.ContainsFunc(g.view.Held(env.Roles[d.From], d.Class), func(it state.Handle) bool {
			env.Roles[model.It] = it
			fits, _ := g.view.Holds(d.Where, &env)
			return fits
		}) {
			return diagnose(farFetched, q.ex.nothingFits(s, h, d))
		}
	}
	return diagnosis{}
}

// weighInability tells an action that the actor was meant to have from one that merely exists:
// the former lacks no thing, and is done to something other than the actor, unless it is only for oneself.
func (q *diagnoser) weighInability(s *model.Service, h state.Handle) int {
	g, weight := q.g, lacksAction
	if h == g.actor && !isForOneself(s) {
		return notInTheLevel + 1
	}
	isLacking := func(class *model.Class) bool {
		return class != nil && !slices.ContainsFunc(class.Family, func(c *model.Class) bool { return q.exists(c) || q.potential.Made[c.ID] })
	}
	if isLacking(s.With) || slices.ContainsFunc(s.Demands, func(d model.Demand) bool { return isLacking(d.Class) }) {
		weight += farFetched + 1
	}
	return weight
}

// isForOneself reports whether a service's condition has actor == self.
func isForOneself(s *model.Service) bool {
	return slices.ContainsFunc(s.When.Conjuncts(), func(e *model.Expr) bool {
		return e.Op == model.OpEq && slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return arg.IsRole(model.Actor) }) &&
			slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return arg.IsRole(model.Self) })
	})
}

func (q *diagnoser) exists(class *model.Class) bool {
	instances, stockists := q.g.view.Population(class)
	return instances+stockists > 0
}

// holdsFor reports whether a condition of an owner's holds for the actor now.
func (sc *scope) holdsFor(e *model.Expr, owner state.Handle) bool {
	ok, _ := sc.view.Holds(e, &sim.Env{Roles: [model.Roles]state.Handle{model.Self: owner, model.Actor: sc.actor}})
	return ok
}

// judgeWait is judgeUse for an automatic service.
func (q *diagnoser) judgeWait(s *model.Service, h state.Handle) diagnosis {
	switch {
	case slices.Contains(q.ex.tooSlow, s) && h == q.g.actor:
		return diagnose(farFetched, q.ex.tooSlowFor(s, h)) // That the actor itself will change in time is a last resort.
	case slices.Contains(q.ex.tooSlow, s):
		return diagnose(neverTrue, q.ex.tooSlowFor(s, h))
	case len(q.byService[s]) == 0 && !isDeath(s, q.g.view.Class(h)) && h != q.g.actor && !q.g.holdsFor(s.When, h):
		return diagnose(farFetched, q.ex.idle(s, h))
	}
	return diagnosis{}
}

// obstacle finds who or what keeps the actor from a service of a thing or, with none, from the thing itself.
func (q *diagnoser) obstacle(s *model.Service, h state.Handle) (finding, bool) {
	g, claims := q.g, &q.g.sim.Claims
	if g.request.Agent && claims.ClaimedByOther(g.actor, h) {
		return q.ex.hindered(Hindrance{cause.Claimed, h, claims.Claimant(h)}, s), true
	}
	if holder, class := g.view.Holder(h), g.view.Class(h); g.claimedAmount(holder, class) > 0 && g.claimedAmount(holder, class) >= claims.Pool(holder, class) {
		return q.ex.hindered(Hindrance{cause.Claimed, h, claims.AmountClaimant(g.actor, holder, class)}, s), true
	}
	if s != nil && h > 0 && !claims.HasSlot(g.actor, h, s, g.request.Agent) {
		return q.ex.hindered(Hindrance{cause.Occupied, h, claims.Occupant(g.actor, h, s, true)}, s), true
	}
	if s != nil && g.isRefused(s, h) {
		return q.ex.hindered(Hindrance{Kind: cause.Busy, Thing: h}, s), true
	}
	if g.request.Hinders != nil {
		if why, ok := g.request.Hinders(s, max(h, 0), g.view.Holder(h)); ok {
			return q.ex.hindered(why, s), true
		}
	}
	return finding{}, false
}

// judgeDoors says why the actor can't get into a space.
func (q *diagnoser) judgeDoors(space state.Handle) (best diagnosis) {
	g, doors := q.g, q.g.view.Doors(space)
	if !g.walks.canWalk {
		return diagnose(neverTrue, q.ex.cannotWalk(space))
	}
	way, isCutOff := g.view.DoorsBetween(g.view.Space(g.actor), []state.Handle{space})
	if isCutOff && !g.rules.ActorMoves {
		return diagnose(inAnothersHands, q.ex.noDoor(space)) // Nothing else matters then.
	}
	if len(doors) == 0 {
		return diagnose(notInSight, q.ex.noDoor(space))
	}
	return q.judgeEachDoor(append(way, doors[:min(len(doors), fewDoors)]...))
}

// judgeEachDoor finds the doors that have given the planner no action.
func (q *diagnoser) judgeEachDoor(doors []state.Handle) (best diagnosis) {
	g := q.g
	for _, door := range doors {
		switch f, isHindered := q.obstacle(nil, door); {
		case !g.knows(door):
			best.consider(diagnose(farFetched, q.ex.unknown(g.view.Class(door), nil, door)))
		case isHindered:
			best.consider(diagnose(inAnothersHands, f))
		case g.view.Class(door).Passable.IsConstant(0):
			best.consider(diagnose(neverTrue, q.ex.impassable(door)))
		}
	}
	return best
}
