package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// The most instances that any and all are spelled out for, in a full and in a lean search.
const (
	mostMembers     = 500
	mostLeanMembers = 24
)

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
	case model.OpAttribute:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return g.is(d, id, e.Attribute, model.Bool(want)) })
	case model.OpHolds:
		return g.pair(d, e, func(d draft, holder, thing partyID) []draft { return g.holds(d, holder, thing, want) })
	case model.OpMadeOf:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft {
			return g.ofClass(d, id, func(c *model.Class) bool { return want == slices.Contains(c.Materials, e.Class) })
		})
	case model.OpComplete:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return g.complete(d, id, want) })
	case model.OpStowed:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return g.stowed(d, id, e.Name, want) })
	case model.OpRunning:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return g.running(d, id, e.Name, want) })
	case model.OpRelated:
		return g.pair(d, e, func(d draft, a, b partyID) []draft {
			return g.related(d, d.party(a).token, int(e.Value), d.party(b).token, want)
		})
	case model.OpConnected:
		return g.pair(d, e, func(d draft, a, b partyID) []draft {
			return g.connected(d, d.party(a).token, int(e.Value), d.party(b).token, want)
		})
	case model.OpIs:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft {
			return g.ofClass(d, id, func(c *model.Class) bool { return want == c.Is(e.Class) })
		})
	case model.OpExists:
		return g.name(d, e.Args[0], func(d draft, id partyID) []draft { return g.exists(d, id, want) })
	case model.OpAny, model.OpAll:
		return g.quantify(d, e, want)
	}
	switch {
	case e.Op != model.OpConstant && e.Op != model.OpWas && !e.Op.IsComparison():
		v, err := g.guess(d, e)
		return g.keep(d, err == nil && want == (v != 0))
	case !e.Op.IsComparison():
		return g.value(d, e, func(d draft, t term) []draft { return g.keep(d, want == (t.constant != 0)) })
	case e.Args[0].Op == model.OpAttribute && e.Args[0].Type == model.State && e.Args[1].Op == model.OpConstant && want == (e.Op == model.OpEq):
		return g.thing(d, e.Args[0].Args[0], func(d draft, id partyID) []draft { return g.is(d, id, e.Args[0].Attribute, e.Args[1].Value) })
	case e.Args[0].Type == model.Thing:
		return g.same(d, e, want == (e.Op == model.OpEq))
	}
	return g.operands(d, e, func(d draft, a, b term) []draft { return g.compare(d, e.Op, a, b, want) })
}

// is requires a party's attribute to have a value.
func (g *grounder) is(d draft, id partyID, a *model.Attribute, value model.Value) []draft {
	if t := d.party(id).token; t.instance != 0 && len(a.Formulas) == 0 {
		if !g.has(t, a) {
			return nil
		}
		return g.need(d, attributeVariable(t, a), value, value)
	}
	return g.attribute(d, id, a, true, func(d draft, t term) []draft {
		if t.f == nil {
			return g.keep(d, t.constant == value)
		}
		return g.need(d, t.variable, value, value)
	})
}

func (g *grounder) compare(d draft, op model.Op, a, b term, want bool) (out []draft) {
	if a.f == nil && b.f == nil {
		v, _ := op.Apply(a.constant, b.constant)
		return g.keep(d, want == (v != 0))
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

func (g *grounder) exists(d draft, id partyID, want bool) []draft {
	switch {
	case want:
		return g.alive(d, id)
	case id == 0 || d.party(id).gone:
		return g.only(d)
	case d.party(id).located:
		return nil
	}
	return g.needFact(d, variable{kind: existence, token: d.party(id).token.first}, false)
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
		if p, q := d.party(a), d.party(b); a != b && p.token.instance == 0 && *p == *q {
			return g.only(d) // Two things that are only counted may be one or two.
		}
		return g.keep(d, want == (a == b))
	})
}

// quantify spells out any or all over the instances that there are now.
func (g *grounder) quantify(d draft, e *model.Expr, want bool) (out []draft) {
	// Either one member is enough and has to be there, or each has to comply or be gone.
	oneWillDo := want == (e.Op == model.OpAny)
	members, ok := g.members(e.Class, oneWillDo && d.isGoal)
	if !ok {
		v, err := g.guess(d, e)
		return g.keep(d, err == nil && want == (v != 0))
	}
	if out = g.keep(d, !oneWillDo); slices.ContainsFunc(e.Class.Family, g.hasCounted) {
		g.doubt(d, "ranging over the stock and new things of class %s", e.Class.Name)
		if oneWillDo {
			out = g.anyCounted(d, e, want)
		}
	}
	for _, h := range members {
		if !g.spend() {
			return nil
		}
		comply := func(d draft) []draft {
			it := d.roles[model.It]
			d, id := g.cast(d, g.token(h))
			d.roles[model.It] = id
			ways := g.each(g.alive(d, id), func(d draft) []draft {
				if want {
					return g.condition(d, e.Args[0], true)
				}
				return g.unless(d, e.Args[0])
			})
			if !oneWillDo && g.mayVanish(d.party(id).token) {
				ways = g.drafts.join(ways, g.exists(d, id, false))
			}
			for i := range ways {
				ways[i].roles[model.It] = it
			}
			return ways
		}
		if oneWillDo {
			out = g.drafts.join(out, comply(d))
		} else {
			out = g.each(out, comply)
		}
	}
	return out
}

// unless is condition for where having no value counts as false.
func (g *grounder) unless(d draft, e *model.Expr) []draft {
	if !slices.ContainsFunc(g.condition(d, e, true), func(way draft) bool { return way.isBlocked == d.isBlocked }) {
		return g.only(d)
	}
	return g.condition(d, e, false)
}

func (g *grounder) holds(d draft, holder, thing partyID, want bool) (out []draft) {
	h, p := g.instanceOf(d, holder), d.party(thing)
	if p.located || h == 0 {
		return g.keep(d, want == (h != 0 && p.in.holder == h))
	}
	places, forms := []place{in(h)}, p.token.everyForm()
	if len(g.state.Class(h).Parts) > 0 || g.home(p.token.instance).kind == attached {
		places = append(places, place{kind: attached, holder: h})
	}
	if p.token.first == g.self {
		forms = forms[:1]
	}
	out = g.keep(d, !want)
	for _, t := range forms {
		for _, place := range places {
			if v := (variable{kind: countOf, token: t, place: place}); want {
				out = g.drafts.join(out, g.needFact(d, v, true))
			} else {
				out = g.each(out, func(d draft) []draft { return g.needFact(d, v, false) })
			}
		}
	}
	if p.token.first == g.self && g.state.IsSpace(h) {
		return g.each(out, g.standStill)
	}
	return out
}

// members lists the instances of a class, or fails if they are too many. With
// few, it then gives the nearest.
func (g *grounder) members(class *model.Class, few bool) (list []state.Handle, ok bool) {
	most, total := mostMembers, 0
	if g.lean {
		most = mostLeanMembers
	}
	for _, c := range class.Family {
		instances, _ := g.state.Population(c)
		total += instances
	}
	if total <= most {
		return slices.DeleteFunc(g.state.Members(class), func(h state.Handle) bool { return !g.knows(h) }), true
	} else if !few {
		return nil, false
	}
	g.doubt(draft{}, "ranging over so many things of class %s", class.Name)
	most = cmp.Or(4*g.breadth, most)
	for radius := 2 * firstHorizon; ; radius *= 4 {
		list, ok = list[:0], true
		for _, c := range class.Family {
			finds, all := g.state.Around(g.finds[:0], c, false, g.points[0], radius+g.reach)
			for _, f := range finds {
				if near := g.boundOf(f.Handle) <= min(radius, g.farthest()); near && !f.Stock && g.knows(f.Handle) {
					list = append(list, f.Handle)
				} else if !near {
					all = false
				}
			}
			g.finds, ok = finds, ok && all
		}
		if ok || len(list) >= most || radius >= g.farthest() {
			break
		}
	}
	g.sortByNearness(list)
	if len(list) >= most {
		g.leftOut |= members
	}
	return list[:min(len(list), most)], true
}

// hasCounted reports whether a class has stock, or may get new things.
func (g *grounder) hasCounted(class *model.Class) bool {
	_, stockists := g.state.Population(class)
	return g.made[class.ID] || stockists > 0
}

// anyCounted is the ways in which one counted thing can settle an any or an all.
// A goal is grounded only once, so for that it has to be in the actor's hands.
func (g *grounder) anyCounted(d draft, e *model.Expr, want bool) (out []draft) {
	for _, class := range e.Class.Family {
		if !g.hasCounted(class) || class.Unit != nil {
			continue
		}
		g.followClass(class, false)
		c := g.census(class)
		g.reads(&c.feed)
		for _, t := range c.tokens {
			if t.instance != 0 {
				continue
			}
			g.reads(&t.placed)
			for _, p := range appendNew(slices.Clip(t.places), in(g.actor)) {
				member, id := g.cast(d, t)
				member.roles[model.It] = id
				for _, way := range g.each(g.settle(member, id, t, p), func(d draft) []draft { return g.condition(d, e.Args[0], want) }) {
					way.roles[model.It] = d.roles[model.It]
					out = append(out, way)
				}
			}
		}
	}
	return out
}
