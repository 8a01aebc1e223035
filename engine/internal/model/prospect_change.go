package model

import "slices"

// changes is all that rules can do to an attribute of something.
type changes struct {
	values       []Value // That it can be given.
	rises, falls bool
	undone       bool // Whether some change is taken back later.
}

func (p *Prospects) changesTo(read *Expr, cast Cast) (c changes) {
	whose := p.classesOf(read.Args[0], cast)
	for _, r := range p.rules {
		if r.Attribute != read.Attribute || !overlap(r.subjects, whose) {
			continue
		}
		c.undone = c.undone || slices.Contains(Flatten(r.service.During), r.Effect)
		switch fixed := r.Value != nil && r.Value.Op == OpConstant; {
		case fixed && r.Kind == Set:
			c.values = append(c.values, r.Attribute.Clamp(r.Value.Value))
		case fixed && r.Kind == Add:
			c.rises, c.falls = c.rises || r.Value.Value > 0, c.falls || r.Value.Value < 0
		default:
			c.rises, c.falls = true, true
		}
	}
	return c
}

// Helped reports whether some rule works towards the condition.
func (p *Prospects) Helped(e *Expr, cast Cast) bool { return p.helped(e, true, cast) }

func (p *Prospects) helped(e *Expr, want bool, cast Cast) bool {
	switch e.Op {
	case OpConstant:
		return false
	case OpNot:
		return p.helped(e.Args[0], !want, cast)
	case OpAnd, OpOr:
		return p.helped(e.Args[0], want, cast) || p.helped(e.Args[1], want, cast)
	case OpHolds:
		return p.moves(p.classesOf(e.Args[1], cast))
	case OpExists:
		whose := p.classesOf(e.Args[0], cast)
		return want || slices.ContainsFunc(p.rules, func(r rule) bool {
			return p.spills(r) || (r.Kind == Destroy || r.Kind == Discard) && overlap(r.subjects, whose)
		})
	}
	switch t := testOf(e, want); {
	case t.bound.Op != OpConstant && t.bound.Op != OpWas:
	case t.term.Op == OpAmount:
		return p.moves(t.term.Class.Family)
	case t.term.Op == OpAttribute && len(t.term.Attribute.Formulas) == 0:
		c := p.changesTo(t.term, cast)
		return c.undone || c.rises && t.op != OpLt && t.op != OpLe || c.falls && t.op != OpGt && t.op != OpGe ||
			slices.ContainsFunc(c.values, func(v Value) bool { return t.bound.Op == OpWas || t.passes(v) })
	}
	return true
}

// moves reports whether some rule can change where things of these classes are.
func (p *Prospects) moves(classes []*Class) bool {
	return slices.ContainsFunc(p.rules, func(r rule) bool {
		return r.Attribute == nil && (p.spills(r) || overlap(r.subjects, classes))
	})
}

// spills reports whether a rule removes something that has contents or parts.
func (p *Prospects) spills(r rule) bool {
	return r.Kind == Destroy && slices.ContainsFunc(r.subjects, func(c *Class) bool { return p.laden[c] })
}

// Changers lists the services that can change an attribute which the expression is.
func (p *Prospects) Changers(read *Expr, cast Cast) (services []*Service) {
	whose := p.classesOf(read.Args[0], cast)
	for _, r := range p.rules {
		if r.Attribute == read.Attribute && overlap(r.subjects, whose) {
			services = appendNew(services, r.service)
		}
	}
	return services
}
