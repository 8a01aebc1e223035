package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// maxCases is the most values of a count that a formula is split by.
const maxCases = 16

// termGrounder turns formulas into terms.
type termGrounder struct {
	g *grounder
	// hasCases is set once a formula was taken as it is now that could be split by cases.
	hasCases  bool
	caseLists map[variable][]model.Value
	// fault is a mistake of arithmetic that some rule ran into.
	fault error
}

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
	if d.moment != nil && d.moment.variable == v {
		return term{constant: d.moment.value}
	}
	return term{variable: v, f: identity, shift: true}
}

func (t term) at(x model.Value) model.Value { return t.f(x) }

func (t term) isShiftOf(v variable) bool { return t.f != nil && t.shift && t.variable == v }

// value carries a draft on with each value that an expression can have. Only a
// number can come as a function; the rest are split into constants.
func (tg *termGrounder) value(d draft, e *model.Expr, then func(draft, term) []draft) []draft {
	g := tg.g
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
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft { return tg.attribute(d, id, e.Attribute, false, then) })
	case e.Type == model.Boolean:
		return slices.Concat(
			g.drafts.each(g.conditions.ground(d, e, true), func(d draft) []draft { return constant(d, 1) }),
			g.drafts.each(g.conditions.ground(d, e, false), func(d draft) []draft { return constant(d, 0) }))
	case e.Op == model.OpAmount:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft {
			if h := g.parties.instanceOf(d, id); h != 0 {
				return then(d, d.termOf(variable{kind: amountOf, class: e.Class, place: in(h)}))
			}
			return constant(d, startingAmount(d.party(id).token.class.Inventory, e.Class))
		})
	case e.Op == model.OpValued:
		return g.parties.pair(d, e, func(d draft, a, b partyID) []draft { return then(d, tg.valued(d, a, e.Relation, b)) })
	case e.Op == model.OpParts:
		return g.parties.existing(d, e.Args[0], func(d draft, id partyID) []draft { return then(d, tg.parts(d, id, e.Class)) })
	case e.Op == model.OpHour || e.Op == model.OpDay:
		return tg.hour(d, e, then)
	case e.Op == model.OpElapsed && d.moment != nil:
		return constant(d, d.moment.elapsed)
	case e.Op == model.OpDistance:
		return g.parties.pair(d, e, func(d draft, a, b partyID) []draft {
			p, sure := g.parties.position(d, a)
			if q, alsoSure := g.parties.position(d, b); sure && alsoSure {
				return constant(d, p.Distance(q))
			}
			v, _ := g.parties.guess(d, e)
			return constant(d, v)
		})
	case e.Op.Has(model.Math):
		return tg.constants(d, e.Args, nil, func(d draft, args []model.Value) []draft {
			v, err := e.Op.Apply(args[0], args[len(args)-1])
			return tg.result(d, v, err, then)
		})
	case e.Op.IsPure():
		return tg.operands(d, e, func(d draft, a, b term) []draft { return tg.arithmetic(d, e, a, b, then) })
	}
	return known(g.parties.guess(d, e))
}

// constants pins each of some expressions in turn.
func (tg *termGrounder) constants(d draft, list []*model.Expr, values []model.Value, then func(draft, []model.Value) []draft) []draft {
	if len(list) == 0 {
		return then(d, values)
	}
	return tg.value(d, list[0], func(d draft, t term) []draft {
		return tg.pin(d, t, func(d draft, v model.Value) []draft {
			return tg.constants(d, list[1:], append(slices.Clip(values), v), then)
		})
	})
}

// result carries a draft on with the outcome of arithmetic on constants.
func (tg *termGrounder) result(d draft, v model.Value, err error, then func(draft, term) []draft) []draft {
	if err != nil {
		if d.moment == nil && !d.isBlocked && !d.misguessed {
			tg.fault = err
		}
		return nil
	}
	return then(d, term{constant: v})
}

// attribute is value for a party's attribute. With whole, a state or a boolean
// is not split by its values.
func (tg *termGrounder) attribute(d draft, id partyID, a *model.Attribute, whole bool, then func(draft, term) []draft) (out []draft) {
	g := tg.g
	t := d.party(id).token
	if formula := t.class.Formula(a); formula != nil {
		return tg.derive(d, id, a, formula, then)
	}
	if t.instance == 0 {
		v, ok := t.values.Get(a)
		if !ok {
			return nil
		}
		return then(d, term{constant: v})
	}
	if !tg.has(t, a) {
		return nil
	}
	v := attributeVariable(t, a)
	if a.Type == model.Number || whole {
		return then(d, d.termOf(v))
	} else if a.Type == model.State && g.vars.isConstant(v) {
		return then(d, term{constant: g.measure(v)}) // The states that it can never be in would multiply with each mention.
	}
	for _, value := range a.Values {
		out = g.mem.drafts.join(out, g.drafts.each(g.drafts.need(d, v, value, value), func(d draft) []draft { return then(d, term{constant: value}) }))
	}
	return out
}

// operands grounds both sides of an operation so that at most one is a function.
func (tg *termGrounder) operands(d draft, e *model.Expr, then func(d draft, a, b term) []draft) []draft {
	g := tg.g
	return tg.value(d, e.Args[0], func(d draft, a term) []draft {
		return tg.value(d, e.Args[1], func(d draft, b term) []draft {
			if a.f == nil || b.f == nil {
				return then(d, a, b)
			}
			pinA := func() []draft {
				return tg.pin(d, a, func(d draft, n model.Value) []draft { return then(d, term{constant: n}, b) })
			}
			pinB := func() []draft {
				return tg.pin(d, b, func(d draft, n model.Value) []draft { return then(d, a, term{constant: n}) })
			}
			switch {
			case g.vars.isConstant(b.variable):
				return pinB()
			case g.vars.isConstant(a.variable) || tg.isSmall(a.variable):
				return pinA()
			case tg.isSmall(b.variable):
				return pinB()
			case g.strategy.byCases && len(tg.cases(b.variable)) > 0 && (len(tg.cases(a.variable)) == 0 || len(tg.cases(b.variable)) <= len(tg.cases(a.variable))):
				return pinB()
			case g.strategy.byCases && len(tg.cases(a.variable)) > 0:
				return pinA()
			}
			return append(pinB(), pinA()...)
		})
	})
}

func (tg *termGrounder) isSmall(v variable) bool {
	if v.kind != amountOf || v.class.Unit != nil {
		return false
	}
	_, most := tg.g.vars.limits(v)
	return most <= maxCases*model.One
}

// has reports whether an instance has an attribute, in any of its forms.
func (tg *termGrounder) has(t *token, a *model.Attribute) bool {
	_, ok := tg.g.view.Get(t.instance, a)
	for _, form := range t.forms {
		if !ok {
			_, ok = form.class.Attributes.Get(a)
		}
	}
	return ok
}

// pin makes a constant of a term: exactly if its variable is constant or has few
// values, and otherwise by taking the variable as it is now, or case by case.
func (tg *termGrounder) pin(d draft, t term, then func(draft, model.Value) []draft) (out []draft) {
	g := tg.g
	if t.f == nil {
		return then(d, t.constant)
	}
	if tg.isSmall(t.variable) {
		_, most := g.vars.limits(t.variable)
		for n := model.Value(0); n <= most; n += model.One {
			out = g.mem.drafts.join(out, g.drafts.each(g.drafts.need(d, t.variable, n, n), func(d draft) []draft { return then(d, t.at(n)) }))
		}
		return out
	}
	if g.vars.isConstant(t.variable) {
		return then(d, t.at(g.measure(t.variable)))
	}
	if g.gaps.guesses++; t.variable.kind == amountOf {
		g.gaps.note(d, "solving a formula of the amount of %s", t.variable.class.Name)
	} else if t.variable.kind != clock {
		g.gaps.note(d, "solving a formula of %s", t.variable.attribute.Name)
	}
	if d.moment != nil {
		return then(d, t.at(g.vars.present(t.variable)))
	}
	if cases := tg.cases(t.variable); len(cases) > 0 {
		if tg.hasCases = true; g.strategy.byCases {
			return tg.split(d, t, cases, then)
		}
	}
	d.misguessed = d.misguessed || slices.ContainsFunc(d.needs, func(c planner.Condition) bool {
		return g.vars.all[c.Var].variable == t.variable && !g.vars.holdsNow(c)
	})
	return then(d, t.at(g.vars.present(t.variable)))
}

func (tg *termGrounder) arithmetic(d draft, e *model.Expr, a, b term, then func(draft, term) []draft) []draft {
	op := e.Op
	switch {
	case op == model.OpDiv && b.f != nil:
		return tg.pin(d, b, func(d draft, n model.Value) []draft { return tg.arithmetic(d, e, a, term{constant: n}, then) })
	case op == model.OpDiv && b.constant == 0:
		return tg.result(d, 0, model.ErrDivision, then)
	case a.f == nil && b.f == nil:
		v, err := op.Apply(a.constant, b.constant)
		return tg.result(d, v, err, then)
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
func (tg *termGrounder) solve(d draft, t term, lo, hi model.Value) []draft {
	g := tg.g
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
	if slices.ContainsFunc(d.effects, func(e planner.Effect) bool { return e.Add && e.Var == g.vars.id(t.variable) }) && t.variable.kind == attributeOf {
		g.gaps.note(d, "comparing %s just after changing it", t.variable.attribute.Name)
	}
	return g.drafts.need(d, t.variable, from, to)
}

// parts is how many of a class are attached to a party.
func (tg *termGrounder) parts(d draft, whole partyID, class *model.Class) term {
	if h := tg.g.parties.instanceOf(d, whole); h != 0 {
		return d.termOf(variable{kind: amountOf, class: class, place: place{kind: attached, holder: h}})
	}
	return term{constant: startingAmount(d.party(whole).token.class.Parts, class)}
}
