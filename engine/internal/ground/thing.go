package ground

import (
	"cmp"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// thing carries a draft on with the party that an expression names, where that
// exists. Otherwise the expression has no value, and the draft is dropped.
func (g *grounder) thing(d draft, e *model.Expr, then func(draft, partyID) []draft) []draft {
	if e.Op == model.OpRole {
		if id := d.roles[e.Value]; id != 0 && d.party(id).located && !d.party(id).gone {
			return then(d, id)
		}
	}
	return g.name(d, e, func(d draft, id partyID) []draft {
		return g.each(g.alive(d, id), func(d draft) []draft { return then(d, id) })
	})
}

func (g *grounder) alive(d draft, id partyID) []draft {
	switch {
	case id == 0 || d.party(id).gone:
		return nil
	case d.party(id).located || !g.mayVanish(d.party(id).token):
		return g.only(d)
	}
	return g.needFact(d, variable{kind: existence, token: d.party(id).token.first}, true)
}

func (g *grounder) mayVanish(t *token) bool {
	return g.canVanish(t.instance) || t.first == g.self && g.actorMoves || g.unruly[t.class.ID]
}

// name is thing for what may be gone, or nothing at all.
func (g *grounder) name(d draft, e *model.Expr, then func(draft, partyID) []draft) []draft {
	known := func(d draft, h state.Handle) []draft {
		if h <= 0 || !g.state.Exists(h) {
			return then(d, 0)
		}
		return then(g.cast(d, g.token(h)))
	}
	switch e.Op {
	case model.OpRole:
		return then(d, d.roles[e.Value])
	case model.OpNamed:
		return known(d, g.state.Lookup(e.Name))
	case model.OpWas:
		return known(d, state.Handle(g.request.Env.Past[e.Value].Value))
	case model.OpHolder, model.OpSpace:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return g.holderOf(d, id, e.Op == model.OpSpace, 0, known) })
	}
	v, _ := g.guess(d, e)
	if h := state.Handle(v); h > 0 && g.state.Exists(h) && g.isCounted(h) {
		return nil
	}
	return known(d, state.Handle(v))
}

// holderOf splits a draft by a party's holder or, with outermost, by its space.
func (g *grounder) holderOf(d draft, id partyID, outermost bool, depth int, then func(draft, state.Handle) []draft) []draft {
	if h := d.party(id).token.instance; g.state.IsSpace(h) {
		if !outermost {
			h = g.state.Holder(h)
		}
		return then(d, h)
	}
	return g.each(g.locate(d, id), func(d draft) []draft {
		in := d.party(id).in
		if !outermost || !in.isHeld() || in == nowhere || depth > model.MostNesting {
			return then(d, in.holder)
		}
		d, holder := g.cast(d, g.token(in.holder))
		return g.holderOf(d, holder, true, depth+1, then)
	})
}

// guess evaluates an expression in the world as it is now.
func (g *grounder) guess(d draft, e *model.Expr) (model.Value, error) {
	g.doubt(d, "foreseeing %s", cmp.Or(forecasts[e.Op], "how the scenario will go"))
	env := sim.Env{Past: g.request.Env.Past}
	for r, id := range d.roles {
		if id != 0 {
			env.Roles[r] = d.party(id).token.instance
		}
	}
	return g.state.Eval(e, &env)
}

var forecasts = map[model.Op]string{
	model.OpNearest:  "what will be nearest",
	model.OpElse:     "which side of a ?? will be there",
	model.OpDistance: "a distance between things that move",
	model.OpCount:    "a count",
	model.OpInside:   "what will be inside a zone",
	model.OpElapsed:  "how long a use will have lasted",
	model.OpTime:     "the time",
	model.OpAny:      "any over so many things",
	model.OpAll:      "all over so many things",
}

// position is where a party is at the time of the action, and whether that is certain.
func (g *grounder) position(d draft, id partyID) (model.Point, bool) {
	p := d.party(id)
	g.doubtPosition(d, p.token)
	switch placed := d.at != planner.Anywhere; {
	case p.token.first == g.self || p.located && p.in == in(g.actor):
		return d.stand, placed
	case p.located && p.in.kind == spot:
		return p.in.at, true
	case p.located && id == d.roles[model.Self] && placed && d.supposed == nil:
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
	for h := base; !g.state.IsSpace(h); h = g.state.Holder(h) {
		if len(g.shifting) > 0 {
			g.doubtPosition(d, g.token(h))
		}
		sure = sure && h != g.actor && !g.token(h).mobile
	}
	return g.state.Position(base), sure
}
