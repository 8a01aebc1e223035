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

// Op is what an expression does with its arguments.
type Op uint8

// The operations.
const (
	OpConstant  Op = iota // Value
	OpRole                // The Role that Value is.
	OpNamed               // The instance called Name.
	OpAttribute           // Args[0].Attribute
	OpNot
	OpAnd
	OpOr

	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMin
	OpMax

	OpPow
	OpLog10
	OpExp
	OpSqrt
	OpAbs
	OpFloor

	OpAmount    // Of Class in Args[0].
	OpHolds     // Args[0] holds Args[1].
	OpRelated   // By the relation that Value is.
	OpIs        // Args[0] is of Class.
	OpExists    // Args[0] is there. Unlike the rest, it can read a removed instance.
	OpHolder    // Of Args[0].
	OpSpace     // That Args[0] is in, at any depth.
	OpDistance  // Between the two.
	OpNearest   // Instance of Class to Args[0], within Args[1].
	OpElse      // Args[0], or Args[1] if there is none.
	OpAny       // Args[0] holds with some member of Class as It.
	OpAll       // Args[0] holds with every member of Class as It.
	OpCount     // Of the members of Class for which Args[0] holds.
	OpMadeOf    // Args[0] is made of Class.
	OpComplete  // Args[0] has all its parts.
	OpParts     // How many of Class are attached to Args[0].
	OpStowed    // Args[0] is in its holder's inventory called Name.
	OpConnected // By a chain of the relation that Value is, in either direction.
	OpInside    // Args[0] is within the extent of Args[1].
	OpRunning   // Args[0]'s automatic service called Name is active.
	OpTime
	OpElapsed  // Since the use began, or the automatic service became active.
	OpWas      // Args[0] as it was when the goal was taken up; Value numbers these.
	OpStrength // Of the trigger that set a context event off.
	OpScore
	OpMet        // The objective called Name.
	OpDifficulty // Is the one called Name.
)

// Expr is a typed expression.
type Expr struct {
	Op        Op
	Type      Type
	Args      []*Expr
	Value     Value
	Attribute *Attribute
	Class     *Class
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

// IsComparison reports whether the operation compares two values.
func (op Op) IsComparison() bool { return op >= OpEq && op <= OpGe }

// IsPure reports whether Apply can do the operation.
func (op Op) IsPure() bool { return op >= OpEq && op <= OpFloor }

// IsMath reports whether the operation is one of those that go by way of floats.
func (op Op) IsMath() bool { return op >= OpPow && op <= OpFloor }

// Apply compares two values, or does arithmetic on them.
func (op Op) Apply(a, b Value) (Value, error) {
	if op.IsMath() {
		return op.math(a, b)
	}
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
