package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// cases lists the first values that a number can come to, starting with its present
// one. It gives none if some effect changes it in a way that can't be listed.
func (g *grounder) cases(v variable) []model.Value {
	list, ok := g.caseLists[v]
	if !ok {
		if g.caseLists == nil {
			g.caseLists = map[variable][]model.Value{}
		}
		list = g.listCases(v)
		g.caseLists[v] = list
	}
	return list
}

func (g *grounder) listCases(v variable) []model.Value {
	var changes []func(model.Value) (model.Value, bool)
	switch {
	case v.kind == amountOf && v.class.Unit == nil:
		for _, by := range []model.Value{model.One, -model.One} {
			changes = append(changes, func(x model.Value) (model.Value, bool) { return max(x+by, 0), true })
		}
	case v.kind != attributeOf:
		return nil
	default:
		for _, e := range g.assigning[v.attribute.ID] {
			if e.how == gradually || !e.IsAssignment() || !g.concerns(e, v.token.class, v.token) {
				continue
			}
			changes = append(changes, func(x model.Value) (model.Value, bool) {
				n, ok := ownFormula(e.Value, v.attribute, x)
				if e.Kind == model.Add {
					n += x
				}
				return v.attribute.Clamp(n), ok
			})
		}
	}
	list := []model.Value{g.present(v)}
	for i := 0; i < len(list) && len(list) < mostCases; i++ {
		for _, change := range changes {
			x, ok := change(list[i])
			if !ok {
				return nil
			}
			list = appendNew(list, x)
		}
	}
	if len(list) == 1 {
		return nil
	}
	return list
}

// ownFormula works out a formula of just one attribute.
func ownFormula(e *model.Expr, a *model.Attribute, x model.Value) (model.Value, bool) {
	switch {
	case e.Op == model.OpConstant:
		return e.Value, true
	case !e.Op.IsPure():
		return x, e.Op == model.OpAttribute && e.Attribute == a
	}
	first, ok := ownFormula(e.Args[0], a, x)
	second, alsoOK := ownFormula(e.Args[len(e.Args)-1], a, x)
	v, err := e.Op.Apply(first, second)
	return v, ok && alsoOK && err == nil
}

// split pins a term case by case. A value between two cases, or past them all, goes
// with the one that is next on the way back to the present value.
func (g *grounder) split(d draft, t term, cases []model.Value, then func(draft, model.Value) []draft) (out []draft) {
	now, sorted := cases[0], slices.Sorted(slices.Values(cases))
	for i, x := range sorted {
		lo, hi := x, x
		if x >= now {
			if hi = model.Limit; i+1 < len(sorted) {
				hi = sorted[i+1] - 1
			}
		}
		if x <= now {
			if lo = -model.Limit; i > 0 {
				lo = sorted[i-1] + 1
			}
		}
		out = g.drafts.join(out, g.each(g.need(d, t.variable, lo, hi), func(d draft) []draft { return then(d, t.at(x)) }))
	}
	return out
}

// derive is the value of an attribute that a party's class works out by a formula.
func (g *grounder) derive(d draft, id partyID, a *model.Attribute, formula *model.Expr, then func(draft, term) []draft) []draft {
	if a.Type == model.Number && a.Min > -model.Limit {
		formula = operation(model.OpMax, model.Number, formula, number(a.Min))
	}
	if a.Type == model.Number && a.Max < model.Limit {
		formula = operation(model.OpMin, model.Number, formula, number(a.Max))
	}
	roles := d.roles
	d.roles = [model.Roles]partyID{model.Self: id}
	return g.value(d, formula, func(d draft, t term) []draft {
		d.roles = roles
		return then(d, t)
	})
}

// wantedOf lists the ranges that a number has been wanted in, and is not in now.
func (g *grounder) wantedOf(v variable) (list []planner.Condition) {
	g.reads(&v.token.asked)
	for _, c := range g.variables[g.id(v)].asked {
		if len(list) < mostWishes && !g.holdsNow(c) {
			list = append(list, c)
		}
	}
	return list
}

// aim sets a number to a term of another, for each range that it is wanted in.
func (g *grounder) aim(d draft, v variable, t term) (out []draft) {
	for _, c := range g.wantedOf(v) {
		lo, hi := model.Value(c.Min), model.Value(c.Max)
		for _, d := range g.solve(d, t, lo, hi) {
			out = append(out, g.set(d, v, min(max(g.present(v), lo), hi)))
		}
	}
	return out
}

// flow passes on as much of an attribute as is asked now, or as is wanted at either end.
func (g *grounder) flow(d draft, from, to partyID, e *model.Effect) []draft {
	a, source, sink := e.Attribute, d.party(from).token, d.party(to).token
	if g.doubt(d, "knowing how much %s will flow", a.Name); source.instance == 0 || sink.instance == 0 || from == to {
		return g.only(d)
	}
	less, more := attributeVariable(source, a), attributeVariable(sink, a)
	pass := func(d draft, n model.Value) []draft {
		return g.each(g.need(d, less, a.Min+n, model.Limit), func(d draft) []draft { return g.only(g.add(g.add(d, less, -n), more, n)) })
	}
	var sizes []model.Value
	for _, c := range g.wantedOf(more) {
		sizes = appendNew(sizes, model.Value(c.Min)-g.present(more))
	}
	for _, c := range g.wantedOf(less) {
		sizes = appendNew(sizes, g.present(less)-model.Value(c.Max))
	}
	return g.value(d, e.Value, func(d draft, t term) (out []draft) {
		for _, n := range sizes {
			if n > 0 && (t.f != nil || n < t.constant) {
				out = g.drafts.join(out, g.each(g.compare(d, model.OpGe, t, term{constant: n}, true), func(d draft) []draft { return pass(d, n) }))
			}
		}
		if t.f == nil {
			return append(out, pass(d, t.constant)...)
		} else if len(out) == 0 {
			return pass(d, 1)
		}
		return out
	})
}
