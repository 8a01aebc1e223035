package model

// Comparison is a condition in the form Term Op Bound. A bare boolean b is b == true.
type Comparison struct {
	Term, Bound *Expr
	Op          Op
}

var (
	mirrored = map[Op]Op{OpEq: OpEq, OpNe: OpNe, OpLt: OpGt, OpLe: OpGe, OpGt: OpLt, OpGe: OpLe}
	negated  = map[Op]Op{OpEq: OpNe, OpNe: OpEq, OpLt: OpGe, OpLe: OpGt, OpGt: OpLe, OpGe: OpLt}
)

// ComparisonOf gives the comparison that holds when e comes out as wanted. A constant
// or a was(…) on one side becomes the Bound.
func ComparisonOf(e *Expr, want bool) Comparison {
	if !e.Op.IsComparison() {
		return Comparison{e, constant(Boolean, Bool(want)), OpEq}
	}
	t := Comparison{e.Args[0], e.Args[1], e.Op}
	if t.Term.Op == OpConstant || t.Term.Op == OpWas {
		t = Comparison{t.Bound, t.Term, t.Op.Mirrored()}
	}
	if !want {
		t.Op = negated[t.Op]
	}
	return t
}

// Passes reports whether the comparison holds if its term is v. The Bound must be a constant.
func (t Comparison) Passes(v Value) bool {
	ok, _ := t.Op.Apply(v, t.Bound.Value) // A comparison doesn't fail.
	return ok != 0
}

// Mirrored is the comparison that gives the same result with the sides swapped.
func (op Op) Mirrored() Op { return mirrored[op] }
