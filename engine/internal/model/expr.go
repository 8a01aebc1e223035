package model

import (
	"iter"
)

// Type is the type of an expression or an attribute.
type Type uint8

// The types. An expression with an error in it is invalid, and fits anywhere.
const (
	invalid Type = iota
	Number
	Boolean
	State
	Thing
	word // A quoted name that has not yet been told what it names.
)

func (t Type) String() string {
	return [...]string{"invalid", "a number", "true or false", "a state", "an instance", "a quoted name"}[t]
}

// Role is a name that stands for an instance while an expression is evaluated.
type Role int

// The roles. Those from FirstBound on are a goal's `for` names.
const (
	Self Role = iota
	Actor
	Tool
	It
	FirstBound
	Roles = FirstBound + 2
)

var roleWords = []string{Self: "self", Actor: "actor", Tool: "tool", It: "it"}

// Expr is a typed expression.
type Expr struct {
	Op        Op
	Type      Type
	Args      []*Expr
	Value     Value
	Attribute *Attribute
	Class     *Class
	kinds     []*Class // See [Expr.Kinds].
	Relation  *ValuedRelation
	Name      string
	Unit      *Unit  // Of a number, if it has one.
	Source    string // As written, for the root of an expression.
}

func constant(t Type, v Value) *Expr { return &Expr{Op: OpConstant, Type: t, Value: v} }

func role(r Role) *Expr { return &Expr{Op: OpRole, Type: Thing, Value: Value(r), Source: roleWords[r]} }

// IsRole reports whether the expression is just that role's name.
func (e *Expr) IsRole(r Role) bool { return e.Op == OpRole && Role(e.Value) == r }

// IsConstant reports whether the expression is just that value.
func (e *Expr) IsConstant(v Value) bool { return e.Op == OpConstant && e.Value == v }

// Nodes yields the expression and all below it.
func (e *Expr) Nodes() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.visit(yield) }
}

func (e *Expr) visit(yield func(*Expr) bool) bool {
	if !yield(e) {
		return false
	}
	for _, arg := range e.Args {
		if !arg.visit(yield) {
			return false
		}
	}
	return true
}

// Apply compares two values, or does arithmetic on them. The operator must be Pure.
func (op Op) Apply(a, b Value) (Value, error) {
	switch op {
	case OpEq:
		return Bool(a == b), nil
	case OpNe:
		return Bool(a != b), nil
	case OpLt:
		return Bool(a < b), nil
	case OpLe:
		return Bool(a <= b), nil
	case OpGt:
		return Bool(a > b), nil
	case OpGe:
		return Bool(a >= b), nil
	case OpMin:
		return min(a, b), nil
	case OpMax:
		return max(a, b), nil
	case OpMul:
		return Mul(a, b)
	case OpDiv:
		return MulDiv(a, One, b)
	case OpSub:
		b = -b
	case OpAdd:
	default:
		return op.math(a, b)
	}
	if sum := a + b; max(sum, -sum) <= Limit {
		return sum, nil
	}
	return 0, ErrOverflow
}

// fold works out an operation on constants. One that fails is left to fail when
// it runs.
func fold(e *Expr) *Expr {
	if !e.Op.IsPure() {
		return e
	}
	if a, b := e.Args[0], e.Args[len(e.Args)-1]; a.Op == OpConstant && b.Op == OpConstant {
		if v, err := e.Op.Apply(a.Value, b.Value); err == nil {
			return &Expr{Type: e.Type, Value: v, Unit: e.Unit}
		}
	}
	return e
}
