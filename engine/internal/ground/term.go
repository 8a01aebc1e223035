package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// mostCases is the most values of a count that a formula is split by.
const mostCases = 16

// term is a value while it is being grounded: a constant, or a function of one
// variable that only rises or only falls. A comparison of such a function with a
// constant is a range of the variable, which bisection finds exactly.
type term struct {
	constant model.Value
	variable variable
	f        func(model.Value) model.Value // Nil for a constant.
	falls    bool
	shift    bool // Whether f only adds a constant.
}

func identity(x model.Value) model.Value { return x }

func (d draft) termOf(v variable) term {
	if d.supposed != nil && d.supposed.variable == v {
		return term{constant: d.supposed.value}
	}
	return term{variable: v, f: identity, shift: true}
}

func (t term) at(x model.Value) model.Value { return t.f(x) }

func (t term) isShiftOf(v variable) bool { return t.f != nil && t.shift && t.variable == v }

// value carries a draft on with each value that an expression can have. Only a
// number can come as a function; the rest are split into constants.
func (g *grounder) value(d draft, e *model.Expr, then func(draft, term) []draft) []draft {
	constant := func(d draft, v model.Value) []draft { return then(d, term{constant: v}) }
	known := func(v model.Value, err error) []draft {
		if err != nil {
			return nil
		}
		return constant(d, v)
	}
	switch {
	case e.Op == model.OpConstant:
		return constant(d, e.Value)
	case e.Op == model.OpWas:
		return known(g.request.Env.Past[e.Value].Value, g.request.Env.Past[e.Value].Err)
	case e.Op == model.OpAttribute:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return g.attribute(d, id, e.Attribute, false, then) })
	case e.Type == model.Boolean:
		return slices.Concat(
			g.each(g.condition(d, e, true), func(d draft) []draft { return constant(d, 1) }),
			g.each(g.condition(d, e, false), func(d draft) []draft { return constant(d, 0) }))
	case e.Op == model.OpAmount:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft {
			if h := g.instanceOf(d, id); h != 0 {
				return then(d, d.termOf(variable{kind: amountOf, class: e.Class, place: in(h)}))
			}
			return constant(d, startingAmount(d.party(id).token.class.Inventory, e.Class))
		})
	case e.Op == model.OpParts:
		return g.thing(d, e.Args[0], func(d draft, id partyID) []draft { return then(d, g.parts(d, id, e.Class)) })
	case e.Op == model.OpElapsed && d.supposed != nil:
		return constant(d, d.supposed.elapsed)
	case e.Op == model.OpDistance:
		return g.pair(d, e, func(d draft, a, b partyID) []draft {
			p, sure := g.position(d, a)
			if q, alsoSure := g.position(d, b); sure && alsoSure {
				return constant(d, p.Distance(q))
			}
			v, _ := g.guess(d, e)
			return constant(d, v)
		})
	case e.Op.IsMath():
		return g.constants(d, e.Args, nil, func(d draft, args []model.Value) []draft {
			v, err := e.Op.Apply(args[0], args[len(args)-1])
			return g.result(d, v, err, then)
		})
	case e.Op.IsPure():
		return g.operands(d, e, func(d draft, a, b term) []draft { return g.arithmetic(d, e, a, b, then) })
	}
	return known(g.guess(d, e))
}

// constants pins each of some expressions in turn.
func (g *grounder) constants(d draft, list []*model.Expr, values []model.Value, then func(draft, []model.Value) []draft) []draft {
	if len(list) == 0 {
		return then(d, values)
	}
	return g.value(d, list[0], func(d draft, t term) []draft {
		return g.pin(d, t, func(d draft, v model.Value) []draft {
			return g.constants(d, list[1:], append(slices.Clip(values), v), then)
		})
	})
}

// result carries a draft on with the outcome of arithmetic on constants.
func (g *grounder) result(d draft, v model.Value, err error, then func(draft, term) []draft) []draft {
	if err != nil {
		if d.supposed == nil && !d.isBlocked && !d.misguessed {
			g.fault = err
		}
		return nil
	}
	return then(d, term{constant: v})
}

func (g *grounder) pair(d draft, e *model.Expr, then func(d draft, a, b partyID) []draft) []draft {
	return g.thing(d, e.Args[0], func(d draft, a partyID) []draft {
		return g.thing(d, e.Args[1], func(d draft, b partyID) []draft { return then(d, a, b) })
	})
}

// attribute is value for a party's attribute. With whole, a state or a boolean
// is not split by its values.
func (g *grounder) attribute(d draft, id partyID, a *model.Attribute, whole bool, then func(draft, term) []draft) (out []draft) {
	t := d.party(id).token
	if formula := t.class.Formula(a); formula != nil {
		return g.derive(d, id, a, formula, then)
	}
	if t.instance == 0 {
		v, ok := t.values.Get(a)
		if !ok {
			return nil
		}
		return then(d, term{constant: v})
	}
	if !g.has(t, a) {
		return nil
	}
	v := attributeVariable(t, a)
	if a.Type == model.Number || whole {
		return then(d, d.termOf(v))
	}
	for _, value := range a.Values {
		out = g.drafts.join(out, g.each(g.need(d, v, value, value), func(d draft) []draft { return then(d, term{constant: value}) }))
	}
	return out
}

// operands grounds both sides of an operation so that at most one is a function.
func (g *grounder) operands(d draft, e *model.Expr, then func(d draft, a, b term) []draft) []draft {
	return g.value(d, e.Args[0], func(d draft, a term) []draft {
		return g.value(d, e.Args[1], func(d draft, b term) []draft {
			if a.f == nil || b.f == nil {
				return then(d, a, b)
			}
			pinA := func() []draft {
				return g.pin(d, a, func(d draft, n model.Value) []draft { return then(d, term{constant: n}, b) })
			}
			pinB := func() []draft {
				return g.pin(d, b, func(d draft, n model.Value) []draft { return then(d, a, term{constant: n}) })
			}
			switch {
			case g.isConstant(b.variable):
				return pinB()
			case g.isConstant(a.variable) || g.isSmall(a.variable):
				return pinA()
			case g.isSmall(b.variable):
				return pinB()
			case g.casewise && len(g.cases(b.variable)) > 0 && (len(g.cases(a.variable)) == 0 || len(g.cases(b.variable)) <= len(g.cases(a.variable))):
				return pinB()
			case g.casewise && len(g.cases(a.variable)) > 0:
				return pinA()
			}
			return append(pinB(), pinA()...)
		})
	})
}

func (g *grounder) isSmall(v variable) bool {
	if v.kind != amountOf || v.class.Unit != nil {
		return false
	}
	_, most := g.limits(v)
	return most <= mostCases*model.One
}

// has reports whether an instance has an attribute, in any of its forms.
func (g *grounder) has(t *token, a *model.Attribute) bool {
	_, ok := g.state.Get(t.instance, a)
	for _, form := range t.forms {
		if !ok {
			_, ok = form.class.Attributes.Get(a)
		}
	}
	return ok
}

// pin makes a constant of a term: exactly if its variable is constant or has few
// values, and otherwise by taking the variable as it is now, or case by case.
func (g *grounder) pin(d draft, t term, then func(draft, model.Value) []draft) (out []draft) {
	if t.f == nil {
		return then(d, t.constant)
	}
	if g.isSmall(t.variable) {
		_, most := g.limits(t.variable)
		for n := model.Value(0); n <= most; n += model.One {
			out = g.drafts.join(out, g.each(g.need(d, t.variable, n, n), func(d draft) []draft { return then(d, t.at(n)) }))
		}
		return out
	}
	if g.isConstant(t.variable) {
		return then(d, t.at(g.measure(t.variable)))
	}
	if g.guesses++; t.variable.kind == amountOf {
		g.doubt(d, "solving a formula of the amount of %s", t.variable.class.Name)
	} else {
		g.doubt(d, "solving a formula of %s", t.variable.attribute.Name)
	}
	if d.supposed != nil {
		return then(d, t.at(g.present(t.variable)))
	}
	if cases := g.cases(t.variable); len(cases) > 0 {
		if g.hasCases = true; g.casewise {
			return g.split(d, t, cases, then)
		}
	}
	d.misguessed = d.misguessed || slices.ContainsFunc(d.needs, func(c planner.Condition) bool {
		return g.variables[c.Var].variable == t.variable && !g.holdsNow(c)
	})
	return then(d, t.at(g.present(t.variable)))
}

func (g *grounder) arithmetic(d draft, e *model.Expr, a, b term, then func(draft, term) []draft) []draft {
	op := e.Op
	switch {
	case op == model.OpDiv && b.f != nil:
		return g.pin(d, b, func(d draft, n model.Value) []draft { return g.arithmetic(d, e, a, term{constant: n}, then) })
	case op == model.OpDiv && b.constant == 0:
		return g.result(d, 0, model.ErrDivision, then)
	case a.f == nil && b.f == nil:
		v, err := op.Apply(a.constant, b.constant)
		return g.result(d, v, err, then)
	}
	t, c, second := a, b.constant, a.f == nil
	if second {
		t, c = b, a.constant
	}
	inner := t.f
	t.f = func(x model.Value) model.Value {
		if second {
			return saturate(op, c, inner(x))
		}
		return saturate(op, inner(x), c)
	}
	t.shift = t.shift && (op == model.OpAdd || op == model.OpSub && !second)
	t.falls = t.falls != (op == model.OpSub && second || (op == model.OpMul || op == model.OpDiv) && c < 0)
	return then(d, t)
}

// saturate is Apply with the limit in place of an overflow, to stay monotonic.
func saturate(op model.Op, a, b model.Value) model.Value {
	v, err := op.Apply(a, b)
	switch {
	case err == nil:
		return v
	case (op == model.OpMul || op == model.OpDiv) && a^b < 0, (op == model.OpAdd || op == model.OpSub) && a < 0:
		return -model.Limit
	}
	return model.Limit
}

// solve requires a function to give a value from lo to hi.
func (g *grounder) solve(d draft, t term, lo, hi model.Value) []draft {
	// Searching past the variable's own range keeps a bound that it can never
	// meet, which may be why there is no plan.
	first := func(holds func(model.Value) bool) model.Value {
		low, high := -model.Limit, model.Limit+1
		for low < high {
			if mid := low + (high-low)/2; holds(t.at(mid)) {
				high = mid
			} else {
				low = mid + 1
			}
		}
		return low
	}
	var from, to model.Value
	if t.shift {
		from, to = max(lo-t.at(0), -model.Limit), min(hi-t.at(0), model.Limit)
	} else if t.falls {
		from, to = first(func(y model.Value) bool { return y <= hi }), first(func(y model.Value) bool { return y < lo })-1
	} else {
		from, to = first(func(y model.Value) bool { return y >= lo }), first(func(y model.Value) bool { return y > hi })-1
	}
	if t.variable.kind == amountOf {
		if to < 0 {
			return nil
		}
		grain := t.variable.class.Grain
		from, to = (max(from, 0)+grain-1)/grain*grain, to/grain*grain
	}
	if from > to {
		return nil
	}
	if slices.ContainsFunc(d.effects, func(e planner.Effect) bool { return e.Add && e.Var == g.id(t.variable) }) && t.variable.kind == attributeOf {
		g.doubt(d, "comparing %s just after changing it", t.variable.attribute.Name)
	}
	return g.need(d, t.variable, from, to)
}
