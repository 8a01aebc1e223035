package model

import "slices"

// Never gives a part of a condition that keeps it from ever holding, or nil.
func (p *Prospects) Never(e *Expr, cast Cast) *Expr { return p.never(e, true, cast) }

func (p *Prospects) never(e *Expr, want bool, cast Cast) *Expr {
	switch e.Op {
	case OpNot:
		if p.never(e.Args[0], !want, cast) != nil {
			return e
		}
		return nil
	case OpAnd, OpOr:
		a, b := p.never(e.Args[0], want, cast), p.never(e.Args[1], want, cast)
		switch both := (e.Op == OpAnd) == want; {
		case both && a != nil:
			return a
		case both:
			return b
		case a != nil && b != nil:
			return e
		}
		return nil
	}
	if p.possible(e, want, cast) {
		return nil
	}
	return e
}

// test is a comparison of a term with a bound, which a bare boolean is too.
type test struct {
	term, bound *Expr
	op          Op
}

var (
	mirrored = map[Op]Op{OpEq: OpEq, OpNe: OpNe, OpLt: OpGt, OpLe: OpGe, OpGt: OpLt, OpGe: OpLe}
	negated  = map[Op]Op{OpEq: OpNe, OpNe: OpEq, OpLt: OpGe, OpLe: OpGt, OpGt: OpLe, OpGe: OpLt}
)

func testOf(e *Expr, want bool) test {
	if !e.Op.IsComparison() {
		return test{e, constant(Boolean, Bool(want)), OpEq}
	}
	t := test{e.Args[0], e.Args[1], e.Op}
	if t.term.Op == OpConstant || t.term.Op == OpWas {
		t = test{t.bound, t.term, mirrored[t.op]}
	}
	if !want {
		t.op = negated[t.op]
	}
	return t
}

// passes is for a test whose bound is a constant.
func (t test) passes(v Value) bool {
	ok, _ := t.op.Apply(v, t.bound.Value) // A comparison doesn't fail.
	return ok != 0
}

func (p *Prospects) possible(e *Expr, want bool, cast Cast) bool {
	switch t := testOf(e, want); {
	case t.bound.Op != OpConstant:
		return true
	case t.term.Op == OpConstant:
		return t.passes(t.term.Value)
	case t.term.Op == OpAmount:
		return t.passes(0) || p.Obtainable(t.term.Class)
	case t.term.Op == OpAttribute && len(t.term.Attribute.Formulas) == 0:
		values := p.startsOf(t.term, cast)
		if len(values) == 0 {
			return true
		}
		c := p.changesTo(t.term, cast)
		values = append(values, c.values...)
		least, most := slices.Min(values), slices.Max(values)
		if c.falls {
			least = t.term.Attribute.Min
		}
		if c.rises {
			most = t.term.Attribute.Max
		}
		if c.falls || c.rises {
			values = []Value{least, most, min(max(t.bound.Value, least), most)}
		}
		return slices.ContainsFunc(values, t.passes)
	}
	return true
}

// startsOf lists the values that an attribute of something can start with.
func (p *Prospects) startsOf(read *Expr, cast Cast) (values []Value) {
	who, a := read.Args[0], read.Attribute
	if inst := p.m.Instances.Get(who.Name); who.Op == OpNamed && inst != nil && !p.fickle[inst.Class] {
		v, _ := inst.Attributes.Get(a)
		return []Value{v}
	}
	for _, c := range p.classesOf(who, cast) {
		if v, ok := c.Attributes.Get(a); ok && !p.present[c] && len(c.Can) > 0 {
			values = append(values, v)
		}
		for s := range p.starts[c] {
			if s.Attribute == a {
				values = append(values, s.Value)
			}
		}
	}
	return values
}
