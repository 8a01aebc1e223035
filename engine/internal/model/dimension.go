package model

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

// numberWithWord matches quoted text and names too, to pass over them.
var numberWithWord = regexp.MustCompile(`"[^"]*"|'[^']*'|[\pL_][\pL\d_]*|((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?: *(m/s\b|km/h\b|[\pL°][\pL\pN°_]*))?`)

// liftUnits notes the unit after each number and blanks it out, since the parser
// knows of none. Everything else stays in its column.
func (x exprCompiler) liftUnits() (string, bool) {
	text, done := x.text.Value, 0
	var out strings.Builder
	for _, m := range numberWithWord.FindAllStringSubmatchIndex(text, -1) {
		if m[4] < 0 || slices.Contains([]string{"and", "or", "not"}, text[m[4]:m[5]]) {
			continue
		}
		name := world.Text{Value: text[m[4]:m[5]], Pos: x.text.Pos}
		if x.Unit(name.Value) == nil {
			if x.awkwardID() != "" {
				break
			}
			name.Pos.Column += utf8.RuneCountInString(text[:m[4]])
			x.problems.AddUnknown("unit", name, x.unitNames())
			return "", false
		}
		x.units[utf8.RuneCountInString(text[:m[2]])] = x.Unit(name.Value)
		out.WriteString(text[done:m[4]] + strings.Repeat(" ", utf8.RuneCountInString(name.Value)))
		done = m[5]
	}
	return out.String() + text[done:], true
}

// arithmetic compiles a comparison or a sum of numbers, in the unit of the side
// that is not a constant. A plain number takes the other side's unit.
func (x exprCompiler) arithmetic(n ast.Node, op Op, a, b *Expr) *Expr {
	unit, result := a.Unit, Number
	if unit == nil || b.Unit != nil && a.Op == OpConstant && b.Op != OpConstant {
		unit = b.Unit
	}
	switch both := a.Unit != nil && b.Unit != nil; {
	case op == OpPow, op == OpMul && both, op == OpDiv && b.Unit != nil && (!both || a.Unit.Category != b.Unit.Category):
		unit = nil // A product of units is taken as a plain number.
	case op == OpMul || op == OpDiv && !both:
	default:
		// What is added to a temperature is a difference of temperature.
		difference := func(e *Expr) bool { return op == OpAdd || op == OpDiv || op == OpSub && e == b && e.Op == OpConstant }
		a, b = x.convert(n, a, unit, difference(a)), x.convert(n, b, unit, difference(b))
		if op == OpDiv {
			unit = nil
		} else if op.IsComparison() {
			unit, result = nil, Boolean
		}
	}
	if op == OpDiv && b.Type == Number && b.IsConstant(0) && x.others == nil {
		x.problems = append(x.problems, world.Problem{Pos: x.at(n, "").Pos, Message: "this divides by zero, and so always fails", Warning: true})
	}
	out := *operation(op, result, a, b)
	out.Unit = unit
	return &out
}

// convert puts a number into a unit, if it has one and one is wanted.
func (x exprCompiler) convert(n ast.Node, e *Expr, to *Unit, difference bool) *Expr {
	if e.Unit == nil || to == nil || e.Unit == to {
		return e
	}
	if e.Unit.Category != to.Category {
		return x.fail(n, "%v", mismatch(e.Unit, to))
	}
	factor, shift := e.Unit.to(to)
	if difference {
		shift.SetInt64(0)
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
	out := *e
	out.Unit = to
	return &out
}
