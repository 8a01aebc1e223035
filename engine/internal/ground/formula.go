package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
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
		out = append(out, g.each(g.need(d, t.variable, lo, hi), func(d draft) []draft { return then(d, t.at(x)) })...)
	}
	return out
}
