package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// The most instances that any and all are spelled out for, in a full and in a pruned search.
const (
	maxMembers       = 500
	maxPrunedMembers = 24
)

// conditionGrounder turns conditions into needs.
type conditionGrounder struct{ g *grounder }

// ground splits a draft into the ways in which an expression comes out as
// wanted. One that has no value comes out as neither true nor false.
func (cg *conditionGrounder) ground(d draft, e *model.Expr, want bool) []draft {
	g := cg.g
	switch e.Op {
	case model.OpNot:
		return cg.ground(d, e.Args[0], !want)
	case model.OpAnd, model.OpOr:
		// The second is looked at only if the first doesn't settle the answer.
		settles := e.Op == model.OpOr
		if want == settles && d.isGoal && analysis.Mentions(e.Args[0], model.OpDistance) {
			// Or else the last walk would have to keep the first from holding.
			return append(cg.ground(d, e.Args[0], want), cg.ground(d, e.Args[1], want)...)
		}
		out := g.drafts.each(cg.ground(d, e.Args[0], !settles), func(d draft) []draft { return cg.ground(d, e.Args[1], want) })
		if want == settles {
			out = append(cg.ground(d, e.Args[0], want), out...)
		}
		return out
	case model.OpAttribute:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft { return cg.is(d, id, e.Attribute, model.Bool(want)) })
	case model.OpHolds:
		return g.parties.pair(d, e, func(d draft, holder, thing partyID) []draft { return cg.holds(d, holder, thing, want) })
	case model.OpMadeOf:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft {
			return cg.ofClass(d, id, func(c *model.Class) bool { return want == slices.Contains(c.Materials, e.Class) })
		})
	case model.OpComplete:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft { return cg.complete(d, id, want) })
	case model.OpStowed:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft { return cg.stowed(d, id, e.Name, want) })
	case model.OpRunning:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft { return cg.running(d, id, e.Name, want) })
	case model.OpRelated:
		return g.parties.pair(d, e, func(d draft, a, b partyID) []draft {
			return cg.related(d, d.party(a).token, int(e.Value), d.party(b).token, want)
		})
	case model.OpKnowsOf:
		if len(e.Args) < 3 {
			return cg.knowsOf(d, e, want)
		}
	case model.OpConnected:
		return g.parties.pair(d, e, func(d draft, a, b partyID) []draft {
			return cg.connected(d, d.party(a).token, int(e.Value), d.party(b).token, want)
		})
	case model.OpIs:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft {
			return cg.ofClass(d, id, func(c *model.Class) bool { return want == c.Is(e.Class) })
		})
	case model.OpExists:
		return g.parties.resolve(d, e.Args[0], func(d draft, id partyID) []draft { return cg.exists(d, id, want) })
	case model.OpAny, model.OpAll:
		return cg.quantify(d, e, want)
	}
	if out, ok := g.trips.ground(d, e, want); ok {
		return out
	}
	switch {
	case e.Op != model.OpConstant && e.Op != model.OpWas && !e.Op.IsComparison():
		v, err := g.parties.guess(d, e)
		return g.drafts.keep(d, err == nil && want == (v != 0))
	case !e.Op.IsComparison():
		return g.terms.value(d, e, func(d draft, t term) []draft { return g.drafts.keep(d, want == (t.constant != 0)) })
	case e.Args[0].Op == model.OpAttribute && e.Args[0].Type == model.State && e.Args[1].Op == model.OpConstant && want == (e.Op == model.OpEq):
		return g.parties.existing(d, e.Args[0].Args[0], func(d draft, id partyID) []draft { return cg.is(d, id, e.Args[0].Attribute, e.Args[1].Value) })
	case e.Args[0].Type == model.Thing:
		return cg.same(d, e, want == (e.Op == model.OpEq))
	}
	return g.terms.operands(d, e, func(d draft, a, b term) []draft { return cg.compare(d, e.Op, a, b, want) })
}

// is requires a party's attribute to have a value.
func (cg *conditionGrounder) is(d draft, id partyID, a *model.Attribute, value model.Value) []draft {
	g := cg.g
	if t := d.party(id).token; t.instance != 0 && len(a.Formulas) == 0 {
		if !g.terms.has(t, a) {
			return nil
		}
		return g.drafts.need(d, attributeVariable(t, a), value, value)
	}
	return g.terms.attribute(d, id, a, true, func(d draft, t term) []draft {
		if t.f == nil {
			return g.drafts.keep(d, t.constant == value)
		}
		return g.drafts.need(d, t.variable, value, value)
	})
}

func (cg *conditionGrounder) compare(d draft, op model.Op, a, b term, want bool) (out []draft) {
	g := cg.g
	if a.f == nil && b.f == nil {
		v, _ := op.Apply(a.constant, b.constant)
		return g.drafts.keep(d, want == (v != 0))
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
		return append(g.terms.solve(d, t, -far, c-1), g.terms.solve(d, t, c+1, far)...)
	case below:
		return g.terms.solve(d, t, -far, c-model.Bool(!at))
	case above:
		return g.terms.solve(d, t, c+model.Bool(!at), far)
	}
	return g.terms.solve(d, t, c, c)
}

func (cg *conditionGrounder) exists(d draft, id partyID, want bool) []draft {
	g := cg.g
	switch {
	case want:
		return g.parties.alive(d, id)
	case id == 0 || d.party(id).gone:
		return g.drafts.only(d)
	case d.party(id).located:
		return nil
	}
	return g.drafts.needFact(d, variable{kind: existence, token: d.party(id).token.first}, false)
}

// same compares two things. `holder(x) == y` is a way to write holds(y, x), and
// so is `space(actor) == y`.
func (cg *conditionGrounder) same(d draft, e *model.Expr, want bool) []draft {
	g := cg.g
	for i, side := range e.Args {
		if side.Op == model.OpHolder || side.Op == model.OpSpace && side.Args[0].IsRole(model.Actor) {
			return cg.ground(d, &model.Expr{Op: model.OpHolds, Args: []*model.Expr{e.Args[1-i], side.Args[0]}}, want)
		}
	}
	return g.parties.pair(d, e, func(d draft, a, b partyID) []draft {
		if p, q := d.party(a), d.party(b); a != b && p.token.instance == 0 && *p == *q {
			return g.drafts.only(d) // Two things that are only counted may be one or two.
		}
		return g.drafts.keep(d, want == (a == b))
	})
}

// quantify spells out any or all over the instances that there are now.
func (cg *conditionGrounder) quantify(d draft, e *model.Expr, want bool) (out []draft) {
	g := cg.g
	// Either one member is enough and has to be there, or each has to comply or be gone.
	oneWillDo := want == (e.Op == model.OpAny)
	members, ok := cg.membersInBound(d, e, oneWillDo)
	if !ok {
		members, ok = g.classes.members(e.Class, oneWillDo && d.isGoal, cg.hasUse(e, want))
	}
	if !ok {
		v, err := g.parties.guess(d, e)
		return g.drafts.keep(d, err == nil && want == (v != 0))
	}
	if out = g.drafts.keep(d, !oneWillDo); slices.ContainsFunc(e.Class.Family, g.classes.hasCounted) {
		g.gaps.note(d, "ranging over the stock and new things of class %s", e.Class.Name)
		if oneWillDo {
			out = cg.anyCounted(d, e, want)
		}
	}
	for _, h := range members {
		if !g.spend() {
			return nil
		}
		comply := func(d draft) []draft {
			it := d.roles[model.It]
			d, id := g.drafts.cast(d, g.tokens.of(h))
			d.roles[model.It] = id
			ways := g.drafts.each(g.parties.alive(d, id), func(d draft) []draft {
				if want {
					return cg.ground(d, e.Args[0], true)
				}
				return cg.unless(d, e.Args[0])
			})
			if !oneWillDo && g.parties.mayVanish(d.party(id).token) {
				ways = g.mem.drafts.join(ways, cg.exists(d, id, false))
			}
			// If each member may comply in several ways, their combinations are too many. One that complies as it is stays so,
			// and of the others only the first few have a choice.
			if g.strategy.pruned && !oneWillDo && !d.isGoal && h != g.actor && len(ways) > 1 {
				if now := g.drafts.asNow(d, ways); g.drafts.holdsNow(d, now[0]) || len(out) >= firstBreadth {
					ways = now
				}
			}
			for i := range ways {
				ways[i].roles[model.It] = it
			}
			return ways
		}
		if oneWillDo {
			out = g.mem.drafts.join(out, comply(d))
		} else {
			out = g.drafts.each(out, comply)
		}
	}
	return out
}

// hasUse tells the members that are worth a pruned search's while, as the one that settles an any: a holder
// that has to take something in needs room. It is nil if all are.
func (cg *conditionGrounder) hasUse(e *model.Expr, want bool) func(state.Handle) bool {
	g := cg.g
	if !g.strategy.pruned || e.Op != model.OpAny || !want || !model.BoundOf(e.Args[0], model.It, true).IsHolder {
		return nil
	}
	return func(h state.Handle) bool { return g.load(h) < g.capacity(variable{place: in(h), index: ofThings}) }
}

// membersInBound lists the instances that are now near enough to matter to an any or an all, if its condition
// has a bound. A pruned search goes by these, unless it may want to bring another one there.
func (cg *conditionGrounder) membersInBound(d draft, e *model.Expr, oneWillDo bool) (list []state.Handle, ok bool) {
	g := cg.g
	if !g.strategy.pruned || d.isGoal || oneWillDo && slices.ContainsFunc(e.Class.Family, func(c *model.Class) bool { return g.rules.Mobile[c.ID] }) {
		return nil, false
	}
	bound := model.BoundOf(e.Args[0], model.It, e.Op == model.OpAny)
	if bound.Radius == nil || bound.Centre == nil || bound.Radius.Op != model.OpConstant || bound.Centre.Op != model.OpRole || d.roles[bound.Centre.Value] == 0 {
		return nil, false
	}
	centre, sure := g.parties.position(d, d.roles[bound.Centre.Value])
	if !sure {
		return nil, !oneWillDo // The plan itself puts the thing somewhere, and its rehearsal checks who is near.
	}
	g.classes.noteRead(e.Class.Family...)
	for n := range g.view.ByDistance(e.Class.Family, centre, bound.Radius.Value) {
		if len(list) == maxPrunedMembers {
			break // The rehearsal checks the rest.
		} else if n.Handle > 0 && g.knows(n.Handle) {
			list = append(list, n.Handle)
		}
	}
	if g.self.class.Is(e.Class) {
		list = lists.AppendNew(list, g.actor)
	}
	return list, true
}

// unless is condition for where having no value counts as false.
func (cg *conditionGrounder) unless(d draft, e *model.Expr) []draft {
	if !slices.ContainsFunc(cg.ground(d, e, true), func(way draft) bool { return way.isBlocked == d.isBlocked }) {
		return cg.g.drafts.only(d)
	}
	return cg.ground(d, e, false)
}

func (cg *conditionGrounder) holds(d draft, holder, thing partyID, want bool) (out []draft) {
	g := cg.g
	h, p := g.parties.instanceOf(d, holder), d.party(thing)
	if p.located || h == 0 {
		return g.drafts.keep(d, want == (h != 0 && p.in.holder == h))
	}
	places, forms := []place{in(h)}, p.token.everyForm()
	if len(g.view.Class(h).Parts) > 0 || g.placeOf(p.token.instance).kind == attached {
		places = append(places, place{kind: attached, holder: h})
	}
	if p.token.first == g.self {
		forms = forms[:1]
	}
	out = g.drafts.keep(d, !want)
	for _, t := range forms {
		for _, place := range places {
			if v := (variable{kind: countOf, token: t, place: place}); want {
				out = g.mem.drafts.join(out, g.drafts.needFact(d, v, true))
			} else {
				out = g.drafts.each(out, func(d draft) []draft { return g.drafts.needFact(d, v, false) })
			}
		}
	}
	if p.token.first == g.self && g.view.IsSpace(h) {
		return g.drafts.each(out, g.drafts.standStill)
	}
	return out
}

// anyCounted is the ways in which one counted thing can settle an any or an all.
// A goal is grounded only once, so for that it has to be in the actor's hands.
func (cg *conditionGrounder) anyCounted(d draft, e *model.Expr, want bool) (out []draft) {
	g := cg.g
	for _, class := range e.Class.Family {
		if !g.classes.hasCounted(class) || class.Unit != nil {
			continue
		}
		g.relevance.followClass(class, false)
		c := g.classes.of(class)
		g.dependOn(&c.dependency)
		for _, t := range c.tokens {
			if t.instance != 0 {
				continue
			}
			g.dependOn(&t.placed)
			for _, p := range lists.AppendNew(slices.Clip(t.places), in(g.actor)) {
				member, id := g.drafts.cast(d, t)
				member.roles[model.It] = id
				for _, way := range g.drafts.each(g.drafts.placeParty(member, id, t, p), func(d draft) []draft { return cg.ground(d, e.Args[0], want) }) {
					way.roles[model.It] = d.roles[model.It]
					out = append(out, way)
				}
			}
		}
	}
	return out
}

// ofClass splits a draft by the classes of a party's that fit.
func (cg *conditionGrounder) ofClass(d draft, id partyID, fits func(*model.Class) bool) (out []draft) {
	g := cg.g
	p := d.party(id)
	if g.rules.Unpredictable[p.token.class.ID] {
		g.relevance.follow(p.token, true)
	}
	if p.token.forms == nil || p.located && p.token.first != g.self {
		return g.drafts.keep(d, fits(p.token.class))
	}
	for _, form := range p.token.forms {
		if n := model.Value(form.class.ID); fits(form.class) {
			out = g.mem.drafts.join(out, g.drafts.need(d, variable{kind: formOf, token: form.first}, n, n))
		}
	}
	return out
}

func (cg *conditionGrounder) complete(d draft, whole partyID, want bool) []draft {
	g := cg.g
	out := g.drafts.keep(d, want)
	for _, part := range d.party(whole).token.class.Parts {
		enough := func(d draft) []draft {
			return cg.compare(d, model.OpGe, g.terms.parts(d, whole, part.Class), term{constant: model.Whole(part.Count)}, want)
		}
		if want {
			out = g.drafts.each(out, enough)
		} else {
			out = g.mem.drafts.join(out, enough(d))
		}
	}
	return out
}

func (cg *conditionGrounder) stowed(d draft, id partyID, name string, want bool) []draft {
	g := cg.g
	t, n := d.party(id).token, model.Value(slices.Index(g.rules.Inventories, name))
	if t.instance == 0 || n < 0 {
		g.gaps.note(d, "knowing what is in the inventory %s", name)
		return g.drafts.only(d)
	}
	v := variable{kind: inventoryOf, token: t.first}
	if g.gaps.noteEstimate(d); want {
		return g.drafts.need(d, v, n, n)
	}
	return append(g.drafts.need(d, v, -1, n-1), g.drafts.need(d, v, n+1, model.Limit)...)
}

// running is whether an automatic service of a party's is active.
func (cg *conditionGrounder) running(d draft, id partyID, name string, want bool) []draft {
	g := cg.g
	t := d.party(id).token
	i := slices.IndexFunc(t.class.Services, func(s *model.Service) bool { return s.IsAutomatic() && s.Name == name })
	var service *model.Service
	if p := g.rules.Model.Processes.Get(name); p != nil {
		service = p.Service
	} else if i >= 0 {
		service = t.class.Services[i]
	} else {
		return g.drafts.keep(d, !want)
	}
	if t.instance == 0 {
		g.gaps.note(d, "knowing whether the service %s of a new thing runs", name)
		return g.drafts.only(d)
	}
	return g.drafts.needFact(d, variable{kind: activity, token: t.first, index: service.ID}, want)
}

// permits grounds an exposed or a passable.
func (cg *conditionGrounder) permits(d draft, owner partyID, e *model.Expr) []draft {
	if e.IsConstant(0) {
		return nil
	}
	roles := d.roles
	d, actor := cg.g.drafts.cast(d, cg.g.self)
	d.roles = [model.Roles]partyID{model.Self: owner, model.Actor: actor}
	out := cg.ground(d, e, true)
	for i := range out {
		out[i].roles = roles
	}
	return out
}
