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

// judgeSupply says why a place can't get as many of something as it needs.
func (q *diagnoser) judgeSupply(v variable, wanted, now model.Value) (best diagnosis) {
	g, class, holder := q.g, v.subject(), v.place.holder
	if !g.view.Exists(holder) {
		return best
	}
	var things []state.Handle
	if v.token != nil && v.token.instance != 0 {
		things = []state.Handle{v.token.instance}
	} else {
		if g.claimedAmount(holder, class) > 0 {
			why := Hindrance{cause.Claimed, g.view.StackOf(holder, class), g.sim.Claims.AmountClaimant(g.actor, holder, class)}
			return diagnose(inAnothersHands, q.ex.hindered(why, nil))
		}
		if holder != g.actor && len(q.path) > 1 && slices.ContainsFunc(g.view.Class(holder).Services, func(s *model.Service) bool { return q.handsOut(s, class) }) {
			return diagnose(oneThingLacking-1, q.ex.soldOut(holder, class, now))
		}
		if best = q.judgeDeliveries(class, v.place); best.findings != nil && (now > 0 || best.weight < oneThingLacking) && g.classes.supply(class) >= wanted {
			return best
		}
		things = q.nearest(class.Family, func(h state.Handle) bool { return g.view.Holder(h) != holder && h != g.actor })
		if _, most := g.vars.limits(v); most > 0 && most < wanted || len(things) == 0 && now > 0 {
			if most == model.Limit {
				most = now
			}
			best.consider(q.judgeMakers(class.Family))
			return diagnose(oneThingLacking, append([]finding{q.ex.tooFew(class, most)}, best.findings...)...)
		} else if len(things) == 0 {
			d := q.judgeAbsence(class, class.Family, nil)
			if d.weight = min(d.weight, oneThingLacking); !q.mayDeliver(class, v.place) {
				d.findings = slices.Concat(best.findings, d.findings) // Having one wouldn't help.
			}
			return d
		}
		// What is there already comes before what could be made or handed out.
		makers := q.judgeMakers(class.Family)
		makers.weight = max(makers.weight, lacksAction)
		best.consider(makers)
	}
	if !slices.ContainsFunc(things, q.knowsOf) {
		return diagnose(farFetched, q.ex.unknown(class, nil, things[0]))
	}
	for _, h := range things {
		if q.knowsOf(h) {
			best.consider(q.judgeThing(h, v.place))
		}
	}
	if best.findings == nil || best.weight > farFetched {
		return diagnose(notInSight, q.ex.stuck(things[0], holder))
	}
	return best
}

// judgeThing says what keeps the actor from taking a thing to a place.
func (q *diagnoser) judgeThing(h state.Handle, to place) diagnosis {
	if !q.knowsOf(h) {
		return diagnose(farFetched, q.ex.unknown(q.g.view.Class(h), nil, h))
	} else if f, ok := q.obstacle(nil, h); ok {
		return diagnose(inAnothersHands, f)
	}
	return q.judgeMoves(h, to)
}

// judgeFetching says what keeps the actor from getting hold of the nearest things of a class.
func (q *diagnoser) judgeFetching(class *model.Class) (best diagnosis) {
	g := q.g
	for _, h := range q.nearest(class.Family, func(h state.Handle) bool { return h != g.actor && g.view.Holder(h) != g.actor }) {
		best.consider(q.judgeThing(h, in(g.actor)))
	}
	return best
}

// judgeDeliveries judges the services by which a holder takes things of a class in.
func (q *diagnoser) judgeDeliveries(class *model.Class, to place) (best diagnosis) {
	for _, e := range q.potential.Moving[class.ID] {
		if q.spend() && (e.To == nil || e.To.IsRole(model.Self)) && q.delivers(e, to) {
			best.consider(q.judgeRule(e, to.holder))
		}
	}
	return best
}

// mayDeliver reports whether the actor holds a place, or can use some service by which its holder takes things of a class in.
func (q *diagnoser) mayDeliver(class *model.Class, to place) bool {
	return to.holder == q.g.actor || slices.ContainsFunc(q.g.rules.Moving[class.ID], func(e *analysis.EffectRule) bool {
		if e.Service.IsAutomatic() || !q.delivers(e, to) {
			return false
		}
		_, isHindered := q.obstacle(e.Service, to.holder)
		return !isHindered && (e.To != nil && !e.To.IsRole(model.Self) || q.g.view.Class(to.holder).Offers(e.Service))
	})
}

// handsOut reports whether a service that the actor can set off gives out its owner's stock of a class.
func (q *diagnoser) handsOut(s *model.Service, class *model.Class) bool {
	return q.g.rules.Class.Performs(s) && slices.ContainsFunc(s.Effects(), func(e *model.Effect) bool { return isHandingOut(e) && (e.Class.Is(class) || class.Is(e.Class)) })
}

func isHandingOut(e *model.Effect) bool {
	return e.Has(model.Moves) && e.Subject() == model.OnPortion && e.From.IsRole(model.Self)
}

// judgeMoves judges the rules that would take a thing to a place.
func (q *diagnoser) judgeMoves(h state.Handle, to place) (best diagnosis) {
	g := q.g
	class, from := g.view.Class(h), g.view.Holder(h)
	for _, e := range q.potential.Moving[class.ID] {
		owner := state.Handle(0)
		switch {
		case !q.spend() || !q.delivers(e, to):
			continue
		case isHandingOut(e.Effect):
			owner = from
		case e.Own && from != g.actor && !g.view.IsPart(h) && g.view.IsShutAway(from):
			continue
		case e.Own:
			owner = h
		case e.To == nil || e.To.IsRole(model.Self):
			owner = to.holder
		}
		if owner == 0 || g.view.Class(owner).Offers(e.Service) {
			best.consider(q.judgeRule(e, owner))
		}
	}
	return best
}

// delivers reports whether an effect, or the demand that it stands for, may move something to a place.
func (q *diagnoser) delivers(e *analysis.EffectRule, to place) bool {
	g := q.g
	if !g.view.Exists(to.holder) {
		return false
	}
	class := g.view.Class(to.holder)
	switch {
	case e.To == nil:
		return class.Offers(e.Service) && slices.ContainsFunc(e.Service.Demands, func(d model.Demand) bool { return d.Class == e.Class && d.Fate == model.Transfer })
	case !e.Has(model.Moves) || (e.Kind == model.Attach) != (to.kind == attached):
		return false
	case e.To.IsRole(model.Actor):
		return to.holder == g.actor
	case e.To.IsRole(model.Self):
		return class.Offers(e.Service) && to.holder != g.actor
	case e.To.IsRole(model.Tool):
		return class.Is(e.Service.With)
	case e.To.Op == model.OpNamed:
		return g.view.ID(to.holder) == e.To.Name
	}
	return e.To.Op != model.OpSpace || g.view.IsSpace(to.holder)
}

// judgeAbsence says why there is nothing of a class: to use a service of or, with none, to have.
func (q *diagnoser) judgeAbsence(class *model.Class, family []*model.Class, s *model.Service) diagnosis {
	g := q.g
	if g.request.Range > 0 && slices.ContainsFunc(family, func(c *model.Class) bool { return c != g.self.class && q.exists(c) }) {
		return diagnose(notInSight, q.ex.outOfRange(class, s))
	}
	d := diagnose(notInTheLevel, q.ex.absent(class, s))
	if s != nil && s.IsAutomatic() {
		d.weight++
	}
	if i := slices.IndexFunc(family, g.view.HasRunOut); i >= 0 {
		d = diagnose(oneThingLacking, q.ex.ranOut(family[i], s))
	}
	makers := q.judgeMakers(family)
	switch {
	case makers.findings == nil:
	case makers.findings[0].Kind == cause.NoneLeft && !makers.findings[0].hasPurpose:
		return makers
	default:
		if makers.findings[0].hasPurpose {
			d.findings[0].isLink = true
			d.findings[0].missing = "" // What it takes to make one is what is missing.
		}
		d.findings, d.weight = append(d.findings, makers.findings...), min(d.weight, makers.weight-1)
	}
	return d
}

// judgeMakers judges the rules that make or hand out things of some classes.
func (q *diagnoser) judgeMakers(family []*model.Class) (best diagnosis) {
	g := q.g
	var seen []*model.Service
	for _, class := range family {
		for _, e := range q.potential.Moving[class.ID] {
			s := e.Service
			makes := e.Has(model.Creates) && (e.Spawns() || e.Class == class) || e.Has(model.Transforms) && e.Class == class
			if !makes && !isHandingOut(e.Effect) || slices.Contains(seen, s) || !q.spend() || s.IsOwnerless() || isDeath(s, declaringClass(s)) {
				continue
			}
			seen = append(seen, s)
			switch owners := q.ownersOf(s); {
			case makes:
			case !g.rules.Class.Performs(s) || !slices.Contains(family, e.Class) && len(owners) == 0:
				continue
			case len(owners) > 0:
				if g.view.Amount(owners[0], e.Class) == 0 && q.knowsOf(owners[0]) {
					best.consider(diagnose(oneThingLacking-1, q.ex.soldOut(owners[0], e.Class, 0)))
				}
				continue
			}
			for _, a := range q.byService[s] {
				if q.spend() {
					best.consider(q.judgeAction(a))
				}
			}
			if d := q.judgeRule(e, 0); d.weight <= notInTheLevel {
				if len(d.findings) > 0 && d.findings[0].Kind == cause.Absent && !d.findings[0].hasPurpose {
					d.findings[0].Text += ", which would give " + e.Class.Name
				}
				best.consider(d)
			}
		}
	}
	return best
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
