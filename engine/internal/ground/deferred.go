package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
)

// maxDeferred bounds what is followed of all that one action sets off.
const maxDeferred = 8

// deferredEffect is a delayed effect or a reaction that a draft has set off.
type deferredEffect struct {
	effect    *model.Effect
	service   *model.Service
	roles     [model.Roles]partyID
	due       model.Ticks
	reactions int
	earlier   *deferredEffect
}

func (d draft) deferEffect(e *model.Effect, service *model.Service) draft {
	d.deferred = &deferredEffect{effect: e, service: service, roles: d.roles, due: max(e.Delay, 1), earlier: d.deferred}
	return d
}

// groundDeferred makes the actions that are a step and then a wait for what it has
// set off: one for each of those, which takes in all that fall due before.
func (sg *serviceGrounder) groundDeferred(d draft, cost model.Value, st *step) {
	g := sg.g
	if d.deferred == nil || g.request.MaxWait < 0 {
		return
	}
	sg.deferredCount = 0
	sg.playDeferred(d, nil, &deferredEffect{}, func(after draft, now *deferredEffect) {
		if len(after.effects) > len(d.effects) {
			waited := *st
			waited.waits = &waitPart{service: now.service, ticks: now.due, from: len(d.effects)}
			if st.waits != nil {
				waited.waits.service, waited.waits.ticks, waited.waits.from = st.waits.service, st.waits.ticks+now.due, 0
			}
			g.emit(after, cost+g.rules.Model.Seconds(now.due), &waited)
		}
	})
}

// playDeferred goes through what a draft has set off in the order of time.
func (sg *serviceGrounder) playDeferred(d draft, pending []*deferredEffect, last *deferredEffect, visit func(draft, *deferredEffect)) {
	g := sg.g
	pending = slices.Clone(pending)
	for s := d.deferred; s != nil; s = s.earlier {
		next := *s
		next.due, next.reactions = last.due+s.due, last.reactions+int(model.Bool(s.effect.Has(model.Performs)))
		if next.reactions <= analysis.MaxReactions && (g.request.MaxWait == 0 || next.due <= g.request.MaxWait) {
			pending = slices.Insert(pending, 0, &next)
		}
	}
	if len(pending) == 0 || !g.spend() {
		return
	}
	if sg.deferredCount++; sg.deferredCount > maxDeferred {
		g.gaps.note(draft{}, "following all that the service %s sets off", pending[0].service.Name)
		return
	}
	slices.SortStableFunc(pending, func(a, b *deferredEffect) int { return int(a.due - b.due) })
	now := pending[0]
	d.deferred, d.roles = nil, now.roles
	var outcomes []draft
	if now.effect.Has(model.Performs) {
		outcomes = sg.react(d, now.effect)
	} else {
		outcomes = g.effects.groundAll(d, now.effect.Do, now.service)
	}
	for _, d := range outcomes {
		visit(d, now)
		sg.playDeferred(d, pending[1:], now, visit)
	}
	if len(outcomes) == 0 {
		sg.playDeferred(d, pending[1:], now, visit)
	}
}

// react splits a draft by the services that a reaction may set off. The world takes
// the first that works, which the rehearsal checks.
func (sg *serviceGrounder) react(d draft, e *model.Effect) []draft {
	g := sg.g
	return g.parties.existing(d, e.Who, func(d draft, actor partyID) []draft {
		return g.parties.existing(d, e.To, func(d draft, target partyID) (out []draft) {
			d.roles = [model.Roles]partyID{model.Self: target, model.Actor: actor}
			for _, s := range d.party(target).token.class.Services {
				if g.rules.ReactsTo(s, e) {
					out = g.mem.drafts.join(out, g.drafts.each(g.conditions.ground(d, s.When, true), func(d draft) []draft { return sg.perform(d, s) }))
				}
			}
			return out
		})
	})
}
