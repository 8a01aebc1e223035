package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// dearest keeps the costs of a long plan from overflowing.
const dearest = model.Limit / 1000

// isOpenTo reports whether the actor may try a service of an instance or, with
// none, of a counted thing in a holder.
func (g *grounder) isOpenTo(service *model.Service, target, holder state.Handle) bool {
	if service.IsAutomatic() {
		return true
	}
	if target != 0 && !g.state.Claims.HasSlot(g.actor, target, service, g.request.Agent) {
		if len(g.occupied) < mostOccupied {
			g.occupied = appendNew(g.occupied, target)
		}
		return false
	}
	return !g.shuns(service, target, holder)
}

// groundOffer makes the actions for one service of one token in one place.
func (g *grounder) groundOffer(o offer, owner *token, p place) {
	service := o.service
	if !g.isOpenTo(service, owner.instance, p.holder) || owner.instance != 0 && g.request.Knows != nil && !g.knows(owner.instance) {
		return
	}
	d := draft{parties: append(g.parties.take(2), party{token: g.self}, party{token: owner, in: p, located: true})}
	d.roles[model.Actor], d.roles[model.Self] = 1, 2
	if owner.first == g.self {
		d.parties, d.roles[model.Self] = d.parties[:1], 1
	} else if !g.require(&d, variable{kind: countOf, token: owner, place: p}, owner.class.Amount(1), model.Limit) {
		return
	}
	for _, d := range g.approach(d, d.roles[model.Self], service, 0) {
		if service.With == nil {
			g.groundAct(d, o)
			continue
		}
		for _, d := range g.equip(d, service.With) {
			g.groundAct(d, o)
		}
	}
}

// equip splits a draft by the tools that the actor may hold.
func (g *grounder) equip(d draft, class *model.Class) (out []draft) {
	for _, t := range g.candidates(class, g.actor) {
		d, id := g.cast(d, t)
		if p := d.party(id); !p.located || p.in == in(g.actor) {
			d.roles[model.Tool] = id
			out = g.drafts.join(out, g.settle(d, id, t, in(g.actor)))
		}
	}
	return out
}

// groundAct finishes a draft whose roles are all cast.
func (g *grounder) groundAct(d draft, o offer) {
	service := o.service
	drafts := g.condition(d, service.When, true)
	if len(drafts) == 0 || service.With != nil && !slices.ContainsFunc(drafts, isOpen) {
		g.noteDeadEnd(d, o)
		return
	}
	st := g.steps.keep(step{service: service, target: *d.party(d.roles[model.Self]), side: d.side})
	if service.With != nil {
		st.tool = *d.party(d.roles[model.Tool])
	}
	for _, d := range drafts {
		g.finishAct(d, o, st)
	}
}

func isOpen(d draft) bool { return !d.isBlocked }

// finishAct goes on from where a service's condition is met.
func (g *grounder) finishAct(d draft, o offer, st *step) {
	service := o.service
	if len(service.During) > 0 {
		for _, e := range service.Effects() {
			if e.IsAssignment() && g.read[e.Attribute.ID] && slices.Contains(model.Flatten(service.During), e) &&
				(!slices.Contains(g.fleeting, e.Attribute) || service.While != nil || service.Lasts != model.UntilStopped) {
				g.doubt(d, "knowing how long a use of %s lasts", service.Name)
			}
		}
	}
	if service.CostFormula == nil {
		g.emitAct(d, o, service.Cost, st)
		return
	}
	g.value(d, service.CostFormula, func(d draft, t term) []draft {
		return g.pin(d, t, func(d draft, cost model.Value) []draft {
			g.emitAct(d, o, min(max(cost, 0), dearest), st)
			return nil
		})
	})
}

func (g *grounder) emitAct(d draft, o offer, cost model.Value, st *step) {
	service := o.service
	if g.lean && g.cramped != 0 && st.target.in.kind == floor {
		cost += wayBack
	}
	for _, d := range g.perform(d, service) {
		if o.effect != nil {
			g.groundGradual(d, o, cost, st)
			continue
		}
		if service.Every > 0 {
			d = d.putOff(&model.Effect{Kind: model.After, Delay: service.Every, Do: service.Do}, service)
		}
		g.emit(d, cost, st)
		g.groundSequel(d, cost, st)
	}
}

// perform is all that a service does the moment that it is set off.
func (g *grounder) perform(d draft, service *model.Service) []draft {
	drafts := g.only(d)
	if len(service.Demands) > 0 {
		drafts = g.demands(d, service)
	}
	if !service.Repeats() && len(service.Do) > 0 {
		drafts = g.each(drafts, func(d draft) []draft { return g.effects(d, service.Do, service) })
	}
	if len(service.During) > 0 {
		drafts = g.each(drafts, func(d draft) []draft { return g.effects(d, service.During, service) })
	}
	return drafts
}

// groundSpill makes the hidden actions by which a thing comes out of a holder that
// has been removed.
func (g *grounder) groundSpill(t *token, from place) {
	holder := g.token(from.holder)
	g.follow(holder, true)
	for _, form := range holder.everyForm() {
		g.reads(&form.placed)
		for _, to := range form.places {
			gone := g.needFact(draft{}, variable{kind: remainsOf, token: holder, place: to}, true)
			if to.kind == attached {
				to = in(to.holder)
			}
			for _, d := range g.each(gone, func(d draft) []draft { return g.needSome(d, t, from, 1) }) {
				g.emit(g.adjust(g.adjust(d, t, from, -1), t, to, 1), 0, nil)
			}
		}
	}
}

// instanceOf is the instance that a party is. For a thing that is only counted,
// it notes that what such a thing holds is beyond the planner.
func (g *grounder) instanceOf(d draft, id partyID) state.Handle {
	t := d.party(id).token
	if t.instance == 0 && (!t.class.Stacks || g.singular[t.class.ID] && t.class.Unit == nil) {
		g.doubt(d, "following what a new %s holds", t.class.Name)
	}
	return t.instance
}
