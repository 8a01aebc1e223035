package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// partyResolver finds what an expression names, and where that is.
type partyResolver struct{ g *grounder }

// existing carries a draft on with the party that an expression names, where that
// exists. Otherwise the expression has no value, and the draft is dropped.
func (pr *partyResolver) existing(d draft, e *model.Expr, then func(draft, partyID) []draft) []draft {
	if e.Op == model.OpRole {
		if id := d.roles[e.Value]; id != 0 && d.party(id).located && !d.party(id).gone {
			return then(d, id)
		}
	}
	return pr.resolve(d, e, func(d draft, id partyID) []draft {
		return pr.g.drafts.each(pr.alive(d, id), func(d draft) []draft { return then(d, id) })
	})
}

func (pr *partyResolver) alive(d draft, id partyID) []draft {
	switch {
	case id == 0 || d.party(id).gone:
		return nil
	case d.party(id).located || !pr.mayVanish(d.party(id).token):
		return pr.g.drafts.only(d)
	}
	return pr.g.drafts.needFact(d, variable{kind: existence, token: d.party(id).token.first}, true)
}

func (pr *partyResolver) mayVanish(t *token) bool {
	g := pr.g
	return g.canVanish(t.instance) || t.first == g.self && g.rules.ActorMoves || g.rules.Unpredictable[t.class.ID]
}

// resolve is thing for what may be gone, or nothing at all.
func (pr *partyResolver) resolve(d draft, e *model.Expr, then func(draft, partyID) []draft) []draft {
	g := pr.g
	known := func(d draft, h state.Handle) []draft {
		if h <= 0 || !g.view.Exists(h) {
			return then(d, 0)
		}
		return then(g.drafts.cast(d, g.tokens.of(h)))
	}
	switch e.Op {
	case model.OpRole:
		return then(d, d.roles[e.Value])
	case model.OpNamed:
		return known(d, g.view.Lookup(e.Name))
	case model.OpWas:
		return known(d, state.Handle(g.request.Env.Past[e.Value].Value))
	case model.OpHolder, model.OpSpace:
		return pr.existing(d, e.Args[0], func(d draft, id partyID) []draft { return pr.holderOf(d, id, e.Op == model.OpSpace, 0, known) })
	}
	v, _ := pr.guess(d, e)
	if h := state.Handle(v); h > 0 && g.view.Exists(h) && g.tokens.isCounted(h) {
		return nil
	}
	return known(d, state.Handle(v))
}

// holderOf splits a draft by a party's holder or, with outermost, by its space.
func (pr *partyResolver) holderOf(d draft, id partyID, outermost bool, depth int, then func(draft, state.Handle) []draft) []draft {
	g := pr.g
	if h := d.party(id).token.instance; g.view.IsSpace(h) {
		if !outermost {
			h = g.view.Holder(h)
		}
		return then(d, h)
	}
	return g.drafts.each(g.drafts.locate(d, id), func(d draft) []draft {
		in := d.party(id).in
		if !outermost || !in.isHeld() || in == nowhere || depth > model.MaxNesting {
			return then(d, in.holder)
		}
		d, holder := g.drafts.cast(d, g.tokens.of(in.holder))
		return pr.holderOf(d, holder, true, depth+1, then)
	})
}

// guess evaluates an expression in the world as it is now.
func (pr *partyResolver) guess(d draft, e *model.Expr) (model.Value, error) {
	g := pr.g
	g.gaps.note(d, "foreseeing %s", cmp.Or(e.Op.Info().Guess, "the value of "+e.Op.String()))
	env := sim.Env{Past: g.request.Env.Past}
	for r, id := range d.roles {
		if id != 0 {
			env.Roles[r] = d.party(id).token.instance
		}
	}
	return g.view.Eval(e, &env)
}

// position is where a party is at the time of the action, and whether that is certain.
func (pr *partyResolver) position(d draft, id partyID) (model.Point, bool) {
	g := pr.g
	p := d.party(id)
	pr.notePositionGap(d, p.token)
	switch placed := d.at != planner.Anywhere; {
	case p.token.first == g.self || p.located && p.in == in(g.actor):
		return d.stand, placed
	case p.located && p.in.kind == spot:
		return p.in.at, true
	case p.located && id == d.roles[model.Self] && placed && d.moment == nil:
		return d.site, true
	}
	base := p.token.instance
	if p.located && p.in.isHeld() {
		base = p.in.holder
	} else if p.located || base == 0 {
		return model.Point{}, false
	}
	if base == 0 {
		return model.Point{}, false
	}
	sure := true
	for h := base; !g.view.IsSpace(h); h = g.view.Holder(h) {
		if len(g.rules.Shifting) > 0 {
			pr.notePositionGap(d, g.tokens.of(h))
		}
		sure = sure && h != g.actor && !g.tokens.of(h).mobile
	}
	return g.view.Position(base), sure
}

// instanceOf is the instance that a party is. For a thing that is only counted,
// it notes that what such a thing holds is beyond the planner.
func (pr *partyResolver) instanceOf(d draft, id partyID) state.Handle {
	t := d.party(id).token
	if t.instance == 0 && (!t.class.Stacks || pr.g.rules.Individual[t.class.ID] && t.class.Unit == nil) {
		pr.g.gaps.note(d, "following what a new %s holds", t.class.Name)
	}
	return t.instance
}

// No plan counts on a shift, but one may shorten a walk, change a distance or take
// a thing out of its holder. This file keeps the planner from proving otherwise.

// shifter finds a service that may shift what a token stands for, or nil.
func (pr *partyResolver) shifter(t *token) *model.Service {
	g := pr.g
	for _, e := range g.rules.Shifting {
		about := slices.Contains(e.Subjects, t.class)
		if e.OnActor {
			about = t.instance == g.actor
		} else if e.Who.Op == model.OpNamed {
			about = t.instance != 0 && g.view.ID(t.instance) == e.Who.Name
		}
		if about && g.classes.mayRun(e.Service) {
			return e.Service
		}
	}
	return nil
}

// allowForShifts notes that a token may not stay in a place. For an actor that can
// walk to wherever that is, only the cost is in doubt.
func (pr *partyResolver) allowForShifts(t *token, p place) {
	g := pr.g
	if pr.shifter(t) == nil {
		return
	}
	if g.gaps.walksUncertain = true; p.isHeld() || g.view.Class(g.actor).Speed == 0 || g.view.IsFixed(g.actor) {
		pr.notePositionGap(draft{}, t)
	}
}

// notePositionGap is for a draft that depends on just where a token is.
func (pr *partyResolver) notePositionGap(d draft, t *token) {
	if service := pr.shifter(t); service != nil {
		pr.g.gaps.note(d, "following where the %s shifts things to", ruleName(service))
	}
}

func (pr *partyResolver) pair(d draft, e *model.Expr, then func(d draft, a, b partyID) []draft) []draft {
	return pr.existing(d, e.Args[0], func(d draft, a partyID) []draft {
		return pr.existing(d, e.Args[1], func(d draft, b partyID) []draft { return then(d, a, b) })
	})
}
