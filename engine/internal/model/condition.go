package model

import "slices"

// Conjuncts lists the parts of a condition that all have to hold.
func (e *Expr) Conjuncts() []*Expr {
	if e.Op == OpAnd {
		return append(e.Args[0].Conjuncts(), e.Args[1].Conjuncts()...)
	}
	return []*Expr{e}
}

// IsFalseFor reports whether the classes of some roles are enough to tell that a condition fails. Those not given are nil.
func (e *Expr) IsFalseFor(roles *[Roles]*Class) bool {
	holds, known := e.byClass(roles)
	return known && !holds
}

// Kinds lists the classes of the things that can settle or add to an any, an all or a count. In
// any("seat", !is(it, "bed")) those are the seats other than beds.
func (e *Expr) Kinds() []*Class {
	if e.kinds == nil {
		return e.Class.Family
	}
	return e.kinds
}

// narrowQuantifiers works out the kinds of each quantifier in an expression.
func (e *Expr) narrowQuantifiers() {
	for n := range e.Nodes() {
		if !n.IsQuantifier() || n.kinds != nil || n.Class == nil {
			continue
		}
		isIdle := func(class *Class) bool {
			holds, known := n.Args[0].byClass(&[Roles]*Class{It: class})
			return known && holds == (n.Op == OpAll)
		}
		if n.kinds = n.Class.Family; slices.ContainsFunc(n.kinds, isIdle) {
			n.kinds = slices.DeleteFunc(slices.Clone(n.kinds), isIdle)
		}
	}
}

func (e *Expr) byClass(roles *[Roles]*Class) (holds, known bool) {
	switch e.Op {
	case OpIs:
		if who := e.Args[0]; who.Op == OpRole && roles[who.Value] != nil {
			return roles[who.Value].Is(e.Class), true
		}
	case OpNot:
		holds, known = e.Args[0].byClass(roles)
		return !holds, known
	case OpAnd, OpOr, OpEq, OpNe:
		a, knowsA := e.Args[0].byClass(roles)
		b, knowsB := e.Args[1].byClass(roles)
		if settles := e.Op == OpOr; e.Op == OpEq || e.Op == OpNe {
			return a == b == (e.Op == OpEq), knowsA && knowsB
		} else if knowsA && a == settles || knowsB && b == settles {
			return settles, true
		}
		return a, knowsA && knowsB
	}
	return false, false
}

// DependsOn reports whether an expression may read an attribute of the actor's, leaving out the parts that the classes of some roles settle.
func (e *Expr) DependsOn(a *Attribute, roles *[Roles]*Class) bool {
	if _, known := e.byClass(roles); known {
		return false
	}
	isAnothers := e.Op == OpAttribute && e.Args[0].Op == OpRole && !e.Args[0].IsRole(Actor)
	return e.Attribute == a && !isAnothers || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.DependsOn(a, roles) })
}
