package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

// cases lists the first values that a number can come to, starting with its present
// one. It gives none if some effect changes it in a way that can't be listed.
func (tg *termGrounder) cases(v variable) []model.Value {
	list, ok := tg.caseLists[v]
	if !ok {
		if tg.caseLists == nil {
			tg.caseLists = map[variable][]model.Value{}
		}
		list = tg.listCases(v)
		tg.caseLists[v] = list
	}
	return list
}

func (tg *termGrounder) listCases(v variable) []model.Value {
	g := tg.g
	var changes []func(model.Value) (model.Value, bool)
	switch {
	case v.kind == amountOf && v.class.Unit == nil:
		for _, by := range []model.Value{model.One, -model.One} {
			changes = append(changes, func(x model.Value) (model.Value, bool) { return max(x+by, 0), true })
		}
	case v.kind != attributeOf:
		return nil
	default:
		for _, e := range g.rules.Assigning[v.attribute.ID] {
			if e.Timing == analysis.Gradual || !e.IsAssignment() || !g.relevance.concerns(e, v.token.class, v.token) {
				continue
			}
			changes = append(changes, func(x model.Value) (model.Value, bool) {
				n, ok := ownFormula(e.Value, v.attribute, x)
				if e.Has(model.Adds) {
					n += x
				}
				return v.attribute.Clamp(n), ok
			})
		}
	}
	list := []model.Value{g.vars.present(v)}
	for i := 0; i < len(list) && len(list) < maxCases; i++ {
		for _, change := range changes {
			x, ok := change(list[i])
			if !ok {
				return nil
			}
			list = lists.AppendNew(list, x)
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
func (tg *termGrounder) split(d draft, t term, cases []model.Value, then func(draft, model.Value) []draft) (out []draft) {
	g := tg.g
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
		out = g.mem.drafts.join(out, g.drafts.each(g.drafts.need(d, t.variable, lo, hi), func(d draft) []draft { return then(d, t.at(x)) }))
	}
	return out
}

// derive is the value of an attribute that a party's class works out by a formula.
func (tg *termGrounder) derive(d draft, id partyID, a *model.Attribute, formula *model.Expr, then func(draft, term) []draft) []draft {
	if a.Type == model.Number && a.Min > -model.Limit {
		formula = analysis.Operation(model.OpMax, model.Number, formula, analysis.Number(a.Min))
	}
	if a.Type == model.Number && a.Max < model.Limit {
		formula = analysis.Operation(model.OpMin, model.Number, formula, analysis.Number(a.Max))
	}
	roles := d.roles
	d.roles = [model.Roles]partyID{model.Self: id}
	return tg.value(d, formula, func(d draft, t term) []draft {
		d.roles = roles
		return then(d, t)
	})
}

// wantedOf lists the ranges that a number has been wanted in, and is not in now.
func (tg *termGrounder) wantedOf(v variable) (list []planner.Condition) {
	g := tg.g
	g.dependOn(&v.token.asked)
	for _, c := range g.vars.all[g.vars.id(v)].asked {
		if len(list) < maxWantedRanges && !g.vars.holdsNow(c) {
			list = append(list, c)
		}
	}
	return list
}

// setToWanted sets a number to a term of another, for each range that it is wanted in.
func (tg *termGrounder) setToWanted(d draft, v variable, t term) (out []draft) {
	for _, c := range tg.wantedOf(v) {
		lo, hi := model.Value(c.Min), model.Value(c.Max)
		for _, d := range tg.solve(d, t, lo, hi) {
			out = append(out, tg.g.drafts.set(d, v, min(max(tg.g.vars.present(v), lo), hi)))
		}
	}
	return out
}
