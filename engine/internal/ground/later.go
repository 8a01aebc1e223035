package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// mostSequels bounds what is followed of all that one action sets off.
const mostSequels = 8

// sequel is a delayed effect or a reaction that a draft has set off.
type sequel struct {
	effect    *model.Effect
	service   *model.Service
	roles     [model.Roles]partyID
	due       model.Ticks
	reactions int
	earlier   *sequel
}

func (d draft) putOff(e *model.Effect, service *model.Service) draft {
	d.later = &sequel{effect: e, service: service, roles: d.roles, due: max(e.Delay, 1), earlier: d.later}
	return d
}

// groundSequel makes the actions that are a step and then a wait for what it has
// set off: one for each of those, which takes in all that fall due before.
func (g *grounder) groundSequel(d draft, cost model.Value, st *step) {
	if d.later == nil || g.request.Patience < 0 {
		return
	}
	g.sequels = 0
	g.play(d, nil, &sequel{}, func(after draft, now *sequel) {
		if len(after.effects) > len(d.effects) {
			waited := *st
			waited.waits = &pause{service: now.service, ticks: now.due, from: len(d.effects)}
			if st.waits != nil {
				waited.waits.service, waited.waits.ticks, waited.waits.from = st.waits.service, st.waits.ticks+now.due, 0
			}
			g.emit(after, cost+g.model.Seconds(now.due), &waited)
		}
	})
}

// play goes through what a draft has set off in the order of time.
func (g *grounder) play(d draft, pending []*sequel, last *sequel, visit func(draft, *sequel)) {
	pending = slices.Clone(pending)
	for s := d.later; s != nil; s = s.earlier {
		next := *s
		next.due, next.reactions = last.due+s.due, last.reactions+int(model.Bool(s.effect.Kind == model.Perform))
		if next.reactions <= mostReactions && (g.request.Patience == 0 || next.due <= g.request.Patience) {
			pending = slices.Insert(pending, 0, &next)
		}
	}
	if len(pending) == 0 || !g.spend() {
		return
	}
	if g.sequels++; g.sequels > mostSequels {
		g.doubt(draft{}, "following all that the service %s sets off", pending[0].service.Name)
		return
	}
	slices.SortStableFunc(pending, func(a, b *sequel) int { return int(a.due - b.due) })
	now := pending[0]
	d.later, d.roles = nil, now.roles
	var outcomes []draft
	if now.effect.Kind == model.Perform {
		outcomes = g.react(d, now.effect)
	} else {
		outcomes = g.effects(d, now.effect.Do, now.service)
	}
	for _, d := range outcomes {
		visit(d, now)
		g.play(d, pending[1:], now, visit)
	}
	if len(outcomes) == 0 {
		g.play(d, pending[1:], now, visit)
	}
}

// react splits a draft by the services that a reaction may set off. The world takes
// the first that works, which the rehearsal checks.
func (g *grounder) react(d draft, e *model.Effect) []draft {
	return g.thing(d, e.Who, func(d draft, actor partyID) []draft {
		return g.thing(d, e.To, func(d draft, target partyID) (out []draft) {
			d.roles = [model.Roles]partyID{model.Self: target, model.Actor: actor}
			for _, s := range d.party(target).token.class.Services {
				if g.answers(s, e) {
					out = g.drafts.join(out, g.each(g.condition(d, s.When, true), func(d draft) []draft { return g.perform(d, s) }))
				}
			}
			return out
		})
	})
}
