package model

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

// numberWithWord matches quoted text and names too, to pass over them.
var numberWithWord = regexp.MustCompile(`"[^"]*"|'[^']*'|[\pL_][\pL\d_]*|((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:\p{Zs}*([\pL°][\pL\pN°_]*(?:/[\pL°][\pL\pN°_]*)*))?`)

// extractUnits notes the unit after each number and blanks it out, since the parser
// knows of none. Everything else stays in its column.
func (x exprBuilder) extractUnits() (string, bool) {
	text, done := x.text.Value, 0
	if !strings.ContainsAny(text, "0123456789") {
		return text, true
	}
	var out strings.Builder
	for _, m := range numberWithWord.FindAllStringSubmatchIndex(text, -1) {
		if m[4] < 0 || slices.Contains([]string{"and", "or", "not", "AND", "OR"}, text[m[4]:m[5]]) {
			continue
		}
		// In 2 l/s the slash is the unit's, and in 2 l/self.size it divides.
		for strings.Contains(text[m[4]:m[5]], "/") && (x.m.Unit(text[m[4]:m[5]]) == nil || strings.IndexAny(text[m[5]:], ".(") == 0) {
			m[5] = m[4] + strings.LastIndexByte(text[m[4]:m[5]], '/')
		}
		name := world.Text{Value: text[m[4]:m[5]], Pos: x.text.Pos}
		if x.m.Unit(name.Value) == nil {
			if x.unquotedID() != "" {
				break
			}
			name.Pos.Column += utf8.RuneCountInString(text[:m[4]])
			x.m.unknownUnit(x.problems, name)
			return "", false
		}
		x.units[utf8.RuneCountInString(text[:m[2]])] = x.m.Unit(name.Value)
		out.WriteString(text[done:m[4]] + strings.Repeat(" ", utf8.RuneCountInString(name.Value)))
		done = m[5]
	}
	return out.String() + text[done:], true
}

// arithmetic compiles an operation on numbers, and works out the unit of its result.
func (x exprBuilder) arithmetic(n ast.Node, op Op, a, b *Expr) *Expr {
	if op == OpDiv && b.Type == Number && b.IsConstant(0) && x.exprs.others == nil {
		warn(x.problems, x.at(n, "").Pos, "this divides by zero, and so always fails")
	}
	if (op == OpMul || op == OpDiv || op == OpPow) && (a.Unit.isTooLarge() || b.Unit.isTooLarge()) {
		return x.fail(n, "this multiplies too many units")
	}
	switch op {
	case OpMul, OpDiv:
		return x.multiply(n, op, a, b)
	case OpPow:
		var unit *Unit
		if power := b.Value / One; a.Unit != nil && b.Op == OpConstant && b.Value%One == 0 && power != 0 && max(power, -power) <= 4 {
			unit = product(nil, a.Unit, int(power))
		}
		return inUnit(operation(op, Number, a, b), unit)
	}
	return x.sum(n, op, a, b)
}

func inUnit(e *Expr, unit *Unit) *Expr {
	out := *e
	out.Unit = unit
	return &out
}

func (x exprBuilder) multiply(n ast.Node, op Op, a, b *Expr) *Expr {
	switch {
	case b.Unit == nil || a.Unit == nil && op == OpMul:
		return inUnit(operation(op, Number, a, b), cmp.Or(a.Unit, b.Unit))
	case op == OpDiv && a.Unit != nil && a.Unit.Category == b.Unit.Category:
		// Converting a constant loses nothing.
		unit := a.Unit
		if a.Op == OpConstant {
			unit = b.Unit
		}
		return inUnit(operation(op, Number, x.convert(n, a, unit, true), x.convert(n, b, unit, true)), nil)
	}
	unit := product(a.Unit, b.Unit, 1-2*int(Bool(op == OpDiv)))
	e := inUnit(operation(op, Number, a, b), unit)
	if unit.Category == "" {
		return inUnit(x.convert(n, e, newUnit("1", "", rat("1"), rat("0")), true), nil)
	}
	return e
}

// root gives what a square root is taken of, and the unit of that root: metres
// for an area, and otherwise none.
func (x exprBuilder) root(e *Expr) (*Expr, *Unit) {
	if e.Unit == nil || e.Unit.Category != "area" {
		return e, nil
	}
	return x.convert(nil, e, builtinUnits["m2"], true), Metre
}

// sum compiles a sum, a difference, a comparison, a min or a max, in the unit of the
// side that is not a constant. A plain number takes the other side's unit.
func (x exprBuilder) sum(n ast.Node, op Op, a, b *Expr) *Expr {
	unit := a.Unit
	if unit == nil || b.Unit != nil && a.Op == OpConstant && b.Op != OpConstant {
		unit = b.Unit
	}
	// A constant on a scale that starts at zero, such as 5 K, can be a difference.
	differs := func(e *Expr) bool { return e.Unit != nil && e.Unit.reading == difference }
	change := func(e *Expr) bool {
		return differs(e) || e.Unit != nil && e.Op == OpConstant && e.Unit.zero.Sign() == 0
	}
	var changeA, changeB bool
	switch added := op == OpAdd || op == OpSub; {
	case a.Unit == nil || b.Unit == nil:
		if op == OpSub && !differs(a) && !differs(b) {
			unit = unit.read(unclear)
		}
	case differs(a) && (change(b) || b.Op == OpConstant), differs(b) && a.Op == OpConstant && !added:
		changeA, changeB, unit = true, true, unit.read(difference)
	case added && change(b):
		changeB, unit = true, a.Unit
	case op == OpAdd && change(a):
		changeA, unit = true, b.Unit
	case added && a.Unit.Category == b.Unit.Category && a.Unit.zero.Cmp(b.Unit.zero) != 0 && (op == OpAdd || b.Op == OpConstant):
		return x.fail(n, "it isn't clear whether the value in %s is a point on that scale or a difference; write both in %s, or a difference in K", b.Unit.Name, a.Unit.Name)
	case op == OpSub && b.Op == OpConstant:
		unit = unit.read(unclear)
	case op == OpSub:
		unit = unit.read(difference)
	}
	a, b = x.convert(n, a, unit, changeA), x.convert(n, b, unit, changeB)
	if op.IsComparison() {
		return operation(op, Boolean, a, b)
	}
	return inUnit(operation(op, Number, a, b), unit)
}

// overPeriod makes a rate in a unit such as l/s the amount for the scope's time.
func (x exprBuilder) overPeriod(n ast.Node, e *Expr) *Expr {
	if x.per == 0 || x.unit == nil || e.Unit == nil || product(e.Unit, Second, 1).Category != x.unit.Category {
		return e
	}
	return x.multiply(n, OpMul, e, &Expr{Type: Number, Value: Value(x.per.Microseconds()), Unit: Second})
}

// convert puts a number into a unit, if it has one and one is wanted.
func (x exprBuilder) convert(n ast.Node, e *Expr, to *Unit, change bool) *Expr {
	if e.Unit == nil || to == nil || e.Unit.Same(to) {
		return e
	}
	if e.Unit.Category != to.Category {
		return x.fail(n, "%v", mismatch(e.Unit, to))
	}
	factor, shift := e.Unit.to(to)
	if change || e.Unit.reading == difference {
		shift.SetInt64(0)
	} else if shift.Sign() != 0 && (e.Unit.reading == unclear || to.reading == unclear) {
		return x.fail(n, "it isn't clear whether this is a point on the scale of %s or a difference; write it in %s", e.Unit.Name, to.Name)
	}
	number := func(r *big.Rat) *Expr {
		v, err := ParseNumber(r.FloatString(18))
		if err != nil {
			return x.fail(n, "in %s, %v", to.Name, err)
		}
		return constant(Number, v)
	}
	const exactUpTo = 1 << 16
	switch num, den := factor.Num(), factor.Denom(); {
	case e.Op == OpConstant:
		e, shift = number(factor.Add(factor.Mul(factor, big.NewRat(int64(e.Value), int64(One))), shift)), new(big.Rat)
	case num.Cmp(den) == 0:
	case num.IsInt64() && den.IsInt64() && num.Int64() < exactUpTo:
		e = operation(OpDiv, Number, operation(OpMul, Number, e, number(new(big.Rat).SetInt(num))), number(new(big.Rat).SetInt(den)))
	case num.Cmp(den) > 0:
		e = operation(OpMul, Number, e, number(factor))
	default:
		e = operation(OpDiv, Number, e, number(factor.Inv(factor)))
	}
	if shift.Sign() != 0 {
		e = operation(OpAdd, Number, e, number(shift))
	}
	return inUnit(e, to)
}
