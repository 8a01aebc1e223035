package model

// A Bound says that a condition can only come out one way for things near another.
type Bound struct {
	// Centre is nil if there is no bound.
	Centre *Expr
	// Radius is nil for things that the centre holds. Unless that is a space, they are where it is.
	Radius *Expr
	// IsHolder is set, with no radius, for the thing that holds the centre.
	IsHolder bool
}

// BoundOf finds how near to something a role's instance has to be for a condition to have that
// truth. Neither the centre nor the radius reads the role.
func BoundOf(e *Expr, r Role, truth bool) Bound {
	// other gives the argument beside the role.
	other := func(pair *Expr) *Expr {
		for i, arg := range pair.Args {
			if arg.IsRole(r) && !pair.Args[1-i].Reads(r) {
				return pair.Args[1-i]
			}
		}
		return nil
	}
	switch op := e.Op; {
	case op == OpNot:
		return BoundOf(e.Args[0], r, !truth)
	case op == OpAnd && truth, op == OpOr && !truth:
		if first := BoundOf(e.Args[0], r, truth); first.Centre != nil {
			return first
		}
		return BoundOf(e.Args[1], r, truth)
	case op.Has(Perceives) && truth:
		return Bound{Centre: other(e), Radius: constant(Number, e.Value)}
	case op == OpHolds && truth:
		return Bound{Centre: other(e), IsHolder: e.Args[0].IsRole(r)}
	case op == OpLt || op == OpLe || op == OpGt || op == OpGe:
		distance, radius := e.Args[0], e.Args[1]
		if (op == OpLt || op == OpLe) != truth {
			distance, radius = radius, distance
		}
		if distance.Op == OpDistance && !radius.Reads(r) {
			return Bound{Centre: other(distance), Radius: radius}
		}
	}
	return Bound{}
}

// Reads reports whether an expression depends on a role. Within an any, an all or a count, It is their own.
func (e *Expr) Reads(r Role) bool {
	if r == It && e.IsQuantifier() {
		return false
	}
	for _, arg := range e.Args {
		if arg.Reads(r) {
			return true
		}
	}
	return e.IsRole(r)
}

// IsQuantifier reports whether the expression is an any, an all or a count.
func (e *Expr) IsQuantifier() bool { return e.Op == OpAny || e.Op == OpAll || e.Op == OpCount }

// Range gives the least and the most that a number can come to, going by the limits of its attributes.
func (e *Expr) Range() (least, most Value) {
	switch e.Op {
	case OpConstant:
		return e.Value, e.Value
	case OpAttribute:
		return e.Attribute.Min, e.Attribute.Max
	case OpNoise:
		return 0, One
	case OpHour:
		return 0, HoursPerDay
	case OpValued:
		return e.Relation.Min, e.Relation.Max
	case OpDistance, OpAmount, OpCount:
		return 0, Limit
	case OpAdd, OpSub, OpMul, OpDiv, OpMin, OpMax:
		a, b := e.Args[0].Range()
		c, d := e.Args[1].Range()
		if e.Op == OpDiv && c <= 0 && d >= 0 {
			break
		}
		// Each of these has its extremes at the corners.
		least, most = Limit, -Limit
		for _, corner := range [][2]Value{{a, c}, {a, d}, {b, c}, {b, d}} {
			v, err := e.Op.Apply(corner[0], corner[1])
			if err != nil {
				return -Limit, Limit
			}
			least, most = min(least, v), max(most, v)
		}
		return least, most
	}
	return -Limit, Limit
}
