package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// mostMembers is the most instances that any and all are spelled out for.
const mostMembers = 500

// condition splits a draft into the ways in which an expression comes out as
// wanted. One that has no value comes out as neither true nor false.
func (g *grounder) condition(d draft, e *model.Expr, want bool) []draft {
	switch e.Op {
	case model.OpNot:
		return g.condition(d, e.Args[0], !want)
	case model.OpAnd, model.OpOr:
		// The second is looked at only if the first doesn't settle the answer.
		settles := e.Op == model.OpOr
		out := g.each(g.condition(d, e.Args[0], !settles), func(d draft) []draft { return g.condition(d, e.Args[1], want) })
		if want == settles {
			out = append(g.condition(d, e.Args[0], want), out...)
		}
		return out
	case model.OpHolds:
		return g.pair(d, e, func(d draft, holder, thing partyID) []draft { return g.holds(d, holder, thing, want) })
	case model.OpMadeOf:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft {
			return keep(d, want == slices.Contains(d.party(id).token.class.Materials, e.Class))
		})
	case model.OpComplete, model.OpStowed, model.OpConnected, model.OpInside, model.OpRunning:
		v, err := g.guess(d, e)
		return keep(d, err == nil && want == (v != 0))
	case model.OpRelated:
		g.doubtWhere(func(r ruled) bool {
			return (r.Kind == model.Relate || r.Kind == model.Unrelate) && r.Index == int(e.Value)
		})
		return g.pair(d, e, func(d draft, a, b partyID) []draft {
			return keep(d, want == g.state.Related(d.party(a).token.instance, int(e.Value), d.party(b).token.instance))
		})
	case model.OpIs:
		g.doubtWhere(func(r ruled) bool { return r.Kind == model.Transform })
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return keep(d, want == d.party(id).token.class.Is(e.Class)) })
	case model.OpExists:
		return g.name(d, e.Args[0], func(d draft, id partyID) []draft { return g.exists(d, id, want) })
	case model.OpAny, model.OpAll:
		return g.quantify(d, e, want)
	}
	switch {
	case !e.Op.IsComparison():
		return g.value(d, e, func(d draft, t term) []draft { return keep(d, want == (t.constant != 0)) })
	case e.Args[0].Type == model.Thing:
		return g.same(d, e, want == (e.Op == model.OpEq))
	}
	return g.operands(d, e, func(d draft, a, b term) []draft { return g.compare(d, e.Op, a, b, want) })
}

func keep(d draft, ok bool) []draft {
	if ok {
		return []draft{d}
	}
	return nil
}

func (g *grounder) compare(d draft, op model.Op, a, b term, want bool) (out []draft) {
	if a.f == nil && b.f == nil {
		v, _ := op.Apply(a.constant, b.constant)
		return keep(d, want == (v != 0))
	}
	// Try the function below, at and above the constant, and join what is wanted.
	t, c := a, b.constant
	wanted := func(side model.Value) bool {
		v, _ := op.Apply(side, 0)
		if a.f == nil {
			v, _ = op.Apply(0, side)
		}
		return want == (v != 0)
	}
	if a.f == nil {
		t, c = b, a.constant
	}
	const far = 2 * model.Limit
	switch below, at, above := wanted(-1), wanted(0), wanted(1); {
	case below && above:
		return append(g.solve(d, t, -far, c-1), g.solve(d, t, c+1, far)...)
	case below:
		return g.solve(d, t, -far, c-model.Bool(!at))
	case above:
		return g.solve(d, t, c+model.Bool(!at), far)
	}
	return g.solve(d, t, c, c)
}

func (g *grounder) holds(d draft, holder, thing partyID, want bool) []draft {
	h, p := g.instanceOf(d.party(holder)), d.party(thing)
	if p.located || h == 0 {
		return keep(d, want == (h != 0 && p.in.holder == h))
	}
	n := model.Bool(want) * model.One
	out := g.need(d, variable{kind: countOf, token: p.token, place: in(h)}, n, n)
	if p.token == g.self && g.state.IsSpace(h) {
		return g.each(out, g.standStill)
	}
	return out
}

func (g *grounder) exists(d draft, id partyID, want bool) []draft {
	switch {
	case want:
		return g.alive(d, id)
	case id == 0 || d.party(id).gone:
		return []draft{d}
	case d.party(id).located:
		return nil
	}
	return g.need(d, variable{kind: existence, token: d.party(id).token}, 0, 0)
}

// same compares two things. `holder(x) == y` is a way to write holds(y, x), and
// so is `space(actor) == y`.
func (g *grounder) same(d draft, e *model.Expr, want bool) []draft {
	for i, side := range e.Args {
		if side.Op == model.OpHolder || side.Op == model.OpSpace && side.Args[0].IsRole(model.Actor) {
			return g.condition(d, &model.Expr{Op: model.OpHolds, Args: []*model.Expr{e.Args[1-i], side.Args[0]}}, want)
		}
	}
	return g.pair(d, e, func(d draft, a, b partyID) []draft {
		if p, q := d.party(a), d.party(b); a != b && p.token.instance == 0 && p == q {
			return []draft{d} // Two things that are only counted may be one or two.
		}
		return keep(d, want == (a == b))
	})
}

// quantify spells out any or all over the instances that there are now.
func (g *grounder) quantify(d draft, e *model.Expr, want bool) (out []draft) {
	members := g.state.Members(e.Class)
	if len(members) > mostMembers {
		v, err := g.guess(d, e)
		return keep(d, err == nil && want == (v != 0))
	}
	if slices.ContainsFunc(e.Class.Family, func(c *model.Class) bool { return g.made[c.ID] || len(g.state.Stockists(c)) > 0 }) {
		g.doubt("ranging over the stock and new things of class %s", e.Class.Name)
	}
	// Either one member is enough and has to be there, or each has to comply or be gone.
	oneWillDo := want == (e.Op == model.OpAny)
	out = keep(d, !oneWillDo)
	for _, h := range members {
		comply := func(d draft) []draft {
			it := d.roles[model.It]
			d, id := d.cast(g.token(h))
			d.roles[model.It] = id
			ways := g.each(g.alive(d, id), func(d draft) []draft {
				if want {
					return g.condition(d, e.Args[0], true)
				}
				return g.unless(d, e.Args[0])
			})
			if !oneWillDo && g.mayVanish(d.party(id).token) {
				ways = append(ways, g.exists(d, id, false)...)
			}
			for i := range ways {
				ways[i].roles[model.It] = it
			}
			return ways
		}
		if oneWillDo {
			out = append(out, comply(d)...)
		} else {
			out = g.each(out, comply)
		}
	}
	return out
}

// unless is condition for where having no value counts as false.
func (g *grounder) unless(d draft, e *model.Expr) []draft {
	if len(g.condition(d, e, true)) == 0 {
		return []draft{d}
	}
	return g.condition(d, e, false)
}
