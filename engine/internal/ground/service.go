package ground

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// maxStepCost keeps the costs of a long plan from overflowing.
const maxStepCost = model.Limit / 1000

// serviceGrounder makes the actions that use a service, and those that also wait for what it defers.
type serviceGrounder struct {
	g             *grounder
	deferredCount int // How many of the present action's deferred effects have been followed.
}

// isOpenTo reports whether the actor may try a service of an instance or, with
// none, of a counted thing in a holder.
func (sg *serviceGrounder) isOpenTo(service *model.Service, target, holder state.Handle) bool {
	g := sg.g
	if service.IsAutomatic() {
		return true
	}
	if target != 0 && !g.sim.Claims.HasSlot(g.actor, target, service, g.request.Agent) {
		if len(g.explainer.occupied) < maxOccupied {
			g.explainer.occupied = lists.AppendNew(g.explainer.occupied, target)
		}
		return false
	}
	if g.isRefused(service, target) {
		return false
	}
	return !g.forbids(service, target, holder)
}

// isRefused reports whether the owner of a service that is done together is now at something more urgent.
func (sc *scope) isRefused(service *model.Service, target state.Handle) bool {
	return target > 0 && sc.sim.Meetings.Refusal(sim.Act{Actor: sc.actor, Target: target, Service: service}) != nil
}

// maxBrief is the longest that a service may take, for an agent to wait its turn at the nearest things that offer it.
const maxBrief = 10 * time.Second

// isBrieflyBusy reports whether all that keeps the actor from a brief service is that others are ahead of it.
func (sc *scope) isBrieflyBusy(service *model.Service, target state.Handle) bool {
	if sc.request.Hinders == nil || service.Slots == 0 || service.Lasts != 0 || service.Takes > sc.rules.Model.Ticks(maxBrief) {
		return false
	}
	hindrance, _ := sc.request.Hinders(service, target, sc.view.Holder(target))
	return hindrance.Kind == cause.Occupied || hindrance.Kind == cause.Claimed && !sc.sim.Claims.HasSlot(sc.actor, target, service, true)
}

// mayApply reports false if the classes of the actor and the target are enough to rule a service out.
func (sg *serviceGrounder) mayApply(service *model.Service, target *model.Class) bool {
	g := sg.g
	var roles [model.Roles]*model.Class
	if g.self.forms == nil {
		roles[model.Actor] = g.self.class
	}
	if len(g.rules.Forms[target.ID]) == 0 {
		roles[model.Self] = target
	}
	return !service.When.IsFalseFor(&roles)
}

// ground makes the actions for one service of one token in one place.
func (sg *serviceGrounder) ground(o offer, owner *token, p place) {
	g := sg.g
	service := o.service
	if !sg.isOpenTo(service, owner.instance, p.holder) || owner.instance != 0 && g.request.Knows != nil && !g.knows(owner.instance) {
		return
	}
	d := draft{parties: append(g.mem.parties.take(2), party{token: g.self}, party{token: owner, in: p, located: true})}
	d.roles[model.Actor], d.roles[model.Self] = 1, 2
	if owner.first == g.self {
		d.parties, d.roles[model.Self] = d.parties[:1], 1
	} else if !g.drafts.require(&d, variable{kind: countOf, token: owner, place: p}, owner.class.Amount(1), model.Limit) {
		return
	}
	if g.strategy.pruned && service.With == nil && !sg.mayApply(service, owner.class) {
		sg.groundAct(d, o) // That only tells why not. Walking there would bring a needless place into play.
		return
	}
	for _, d := range g.walks.approach(d, d.roles[model.Self], service, 0) {
		if service.With == nil {
			sg.groundAct(d, o)
			continue
		}
		for _, d := range sg.equip(d, service.With) {
			sg.groundAct(d, o)
		}
	}
}

// equip splits a draft by the tools that the actor may hold.
func (sg *serviceGrounder) equip(d draft, class *model.Class) (out []draft) {
	g := sg.g
	for _, t := range g.tokens.candidates(class, g.actor) {
		d, id := g.drafts.cast(d, t)
		if p := d.party(id); !p.located || p.in == in(g.actor) {
			d.roles[model.Tool] = id
			out = g.mem.drafts.join(out, g.drafts.placeParty(d, id, t, in(g.actor)))
		}
	}
	return out
}

// groundAct finishes a draft whose roles are all cast.
func (sg *serviceGrounder) groundAct(d draft, o offer) {
	g := sg.g
	service := o.service
	drafts := g.conditions.ground(d, service.When, true)
	if len(drafts) == 0 || service.With != nil && !slices.ContainsFunc(drafts, isOpen) {
		g.explainer.noteDeadEnd(d, o)
		return
	}
	st := g.mem.steps.keep(step{service: service, target: *d.party(d.roles[model.Self]), side: d.side, from: d.from})
	if service.With != nil {
		st.tool = *d.party(d.roles[model.Tool])
	}
	for _, d := range drafts {
		sg.finishAct(d, o, st)
	}
}

func isOpen(d draft) bool { return !d.isBlocked }

// finishAct goes on from where a service's condition is met.
func (sg *serviceGrounder) finishAct(d draft, o offer, st *step) {
	g := sg.g
	service := o.service
	if len(service.During) > 0 {
		for _, e := range service.Effects() {
			if e.IsAssignment() && g.rules.Read[e.Attribute.ID] && slices.Contains(model.Flatten(service.During), e) &&
				(!slices.Contains(g.rules.EndedByWalking, e.Attribute) || service.While != nil || service.Lasts != model.UntilStopped) {
				g.gaps.note(d, "knowing how long a use of %s lasts", service.Name)
			}
		}
	}
	if service.CostFormula == nil {
		sg.emitAct(d, o, service.Cost, st)
		return
	}
	g.terms.value(d, service.CostFormula, func(d draft, t term) []draft {
		return g.terms.pin(d, t, func(d draft, cost model.Value) []draft {
			sg.emitAct(d, o, min(max(cost, 0), maxStepCost), st)
			return nil
		})
	})
}

func (sg *serviceGrounder) emitAct(d draft, o offer, cost model.Value, st *step) {
	g := sg.g
	service := o.service
	if g.strategy.pruned && g.strategy.overfilled != 0 && st.target.in.kind == floor {
		cost += refetchCost
	}
	for _, d := range sg.perform(d, service) {
		if o.effect != nil {
			g.waits.groundGradual(d, o, cost, st)
			continue
		}
		if service.Every > 0 {
			d = d.deferEffect(&model.Effect{Kind: model.After, Delay: service.Every, Do: service.Do}, service)
		}
		g.emit(d, cost, st)
		sg.groundDeferred(d, cost, st)
	}
}

// perform is all that a service does the moment that it is set off.
func (sg *serviceGrounder) perform(d draft, service *model.Service) []draft {
	g := sg.g
	drafts := g.drafts.only(d)
	if len(service.Demands) > 0 {
		drafts = g.portions.demands(d, service)
	}
	if !service.Repeats() && len(service.Do) > 0 {
		drafts = g.drafts.each(drafts, func(d draft) []draft { return g.effects.groundAll(d, service.Do, service) })
	}
	if len(service.During) > 0 {
		drafts = g.drafts.each(drafts, func(d draft) []draft { return g.effects.groundAll(d, service.During, service) })
	}
	return drafts
}

// groundSpill makes the hidden actions by which a thing comes out of a holder that
// has been removed.
func (sg *serviceGrounder) groundSpill(t *token, from place) {
	g := sg.g
	holder := g.tokens.of(from.holder)
	g.relevance.follow(holder, true)
	for _, form := range holder.everyForm() {
		g.dependOn(&form.placed)
		for _, to := range form.places {
			gone := g.drafts.needFact(draft{}, variable{kind: remainsOf, token: holder, place: to}, true)
			if to.kind == attached {
				to = in(to.holder)
			}
			for _, d := range g.drafts.each(gone, func(d draft) []draft { return g.drafts.needSome(d, t, from, 1) }) {
				g.emit(g.drafts.addCount(g.drafts.addCount(d, t, from, -1), t, to, 1), 0, nil)
			}
		}
	}
}
