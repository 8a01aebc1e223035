package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// attempt is one piece of grounding that need not be done twice.
type attempt struct {
	service *model.Service
	owner   *token
	place   place
}

// isStale reports whether the attempt is new or, if it depends on what else is
// known, whether that has grown since.
func (g *grounder) isStale(a attempt, depends bool) bool {
	now := 1
	if depends {
		now += g.version + len(g.points)
	}
	stale := g.grounded[a] != now
	g.grounded[a] = now
	return stale
}

// groundOffer makes the actions for one service of one token.
func (g *grounder) groundOffer(service *model.Service, owner *token) {
	if owner.instance != 0 && !g.state.HasSlot(g.actor, owner.instance, service, g.request.Agent) {
		return
	}
	for i := 0; i < len(owner.places) && (i == 0 || owner != g.self); i++ {
		place := owner.places[i]
		depends := place.kind == inside || service.Reach > 0 || len(g.rested) > 0 || !isSelfContained(service)
		if g.effort <= 0 || !g.isStale(attempt{service, owner, place}, depends) {
			continue
		}
		d, self := draft{}.cast(owner)
		d, actor := d.cast(g.self)
		d.roles[model.Self], d.roles[model.Actor] = self, actor
		drafts := []draft{d}
		if owner != g.self {
			drafts = g.needSome(d.setParty(self, party{token: owner, in: place, located: true}), owner, place, 1)
		}
		drafts = g.each(drafts, func(d draft) []draft { return g.approach(d, self, service, 0) })
		for _, d := range g.each(drafts, func(d draft) []draft { return g.equip(d, service.With) }) {
			g.groundAct(d, service)
		}
	}
}

// isSelfContained reports whether a service's actions are the same wherever other
// things may turn out to be.
func isSelfContained(s *model.Service) bool {
	simple := func(e *model.Expr) bool {
		if e == nil {
			return true
		}
		for n := range e.Nodes() {
			if n.Op == model.OpHolder || n.Op == model.OpSpace {
				return false
			}
		}
		return true
	}
	return s.With == nil && len(s.Demands) == 0 && simple(s.When) && !slices.ContainsFunc(s.Effects(), func(e *model.Effect) bool {
		return e.From != nil || !simple(e.Who) || !simple(e.To) || !simple(e.Value) ||
			(e.Kind == model.Move || e.Kind == model.Destroy) && !e.Who.IsRole(model.Self)
	})
}

// equip splits a draft by the tools that the actor may hold.
func (g *grounder) equip(d draft, class *model.Class) (out []draft) {
	if class == nil {
		return []draft{d}
	}
	for _, t := range g.candidates(class, in(g.actor)) {
		d, id := d.cast(t)
		if p := d.party(id); !p.located || p.in == in(g.actor) {
			d.roles[model.Tool] = id
			out = append(out, g.needSome(d.setParty(id, party{token: t, in: in(g.actor), located: true}), t, in(g.actor), 1)...)
		}
	}
	return out
}

// candidates lists the tokens of a class that can be in a place. With none it
// gives the class's own, so that the planner can say what is missing.
func (g *grounder) candidates(class *model.Class, p place) (list []*token) {
	for _, c := range class.Family {
		g.follow(flow{class: c})
		g.admit(c)
		for _, t := range g.tokens(c) {
			if t.isIn[p] && !g.state.IsPart(t.instance) {
				list = append(list, t)
			}
		}
	}
	if len(list) == 0 {
		return g.census(class).tokens[:1]
	}
	return list
}

// groundAct finishes a draft whose roles are all cast.
func (g *grounder) groundAct(d draft, service *model.Service) {
	st := &step{service: service, target: d.party(d.roles[model.Self]), side: d.side}
	if service.With != nil {
		st.tool = d.party(d.roles[model.Tool])
	}
	drafts := g.condition(d, service.When, true)
	for _, demand := range service.Demands {
		drafts = g.each(drafts, func(d draft) []draft { return g.demand(d, demand, service) })
	}
	effects := service.During
	if !service.Repeats() {
		effects = slices.Concat(service.Do, effects)
	}
	drafts = g.each(drafts, func(d draft) []draft { return g.effects(d, effects, service) })
	for _, e := range model.Flatten(service.During) {
		if e.IsAssignment() && g.read[e.Attribute.ID] && (!slices.Contains(g.fleeting, e.Attribute) || service.While != nil || service.Lasts != model.UntilStopped) {
			g.doubt("knowing how long a use of %s lasts", service.Name)
		}
	}
	for _, d := range drafts {
		g.emit(d, service.Cost, st)
	}
}

// groundSpills makes the hidden actions by which things of a class come out of a
// holder that has been removed.
func (g *grounder) groundSpills(class *model.Class) {
	for _, t := range g.tokens(class) {
		for _, from := range t.places {
			if from.kind != inside || !g.canVanish(from.holder) || !g.isStale(attempt{owner: t, place: from}, true) {
				continue
			}
			holder := g.token(from.holder)
			g.follow(flowOf(holder, true))
			for _, to := range holder.places {
				gone := g.need(draft{}, variable{kind: remainsOf, token: holder, place: to}, model.One, model.One)
				for _, d := range g.each(gone, func(d draft) []draft { return g.needSome(d, t, from, 1) }) {
					g.emit(g.adjust(g.adjust(d, t, from, -1), t, to, 1), 0, nil)
				}
			}
		}
	}
}

// instanceOf is the instance that a party is. For a thing that is only counted,
// it notes that what such a thing holds is beyond the planner.
func (g *grounder) instanceOf(p party) sim.Handle {
	if p.token.instance == 0 && !p.token.class.Stacks {
		g.doubt("following what a new %s holds", p.token.class.Name)
	}
	return p.token.instance
}
