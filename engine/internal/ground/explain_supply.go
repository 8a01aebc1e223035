package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// This file says why a thing can't be had: nothing fetches it, hands it out, moves it or makes it.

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
