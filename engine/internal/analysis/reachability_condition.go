package analysis

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Blocker gives a part of a condition that keeps it from ever holding, or nil.
func (rc *Reachability) Blocker(e *model.Expr, roles RoleClasses) *model.Expr {
	return rc.blocker(e, true, roles)
}

func (rc *Reachability) blocker(e *model.Expr, want bool, roles RoleClasses) *model.Expr {
	switch e.Op {
	case model.OpNot:
		if rc.blocker(e.Args[0], !want, roles) != nil {
			return e
		}
		return nil
	case model.OpAnd, model.OpOr:
		a, b := rc.blocker(e.Args[0], want, roles), rc.blocker(e.Args[1], want, roles)
		switch both := (e.Op == model.OpAnd) == want; {
		case both && a != nil:
			return a
		case both:
			return b
		case a != nil && b != nil:
			return e
		}
		return nil
	}
	if rc.possible(e, want, roles) {
		return nil
	}
	return e
}

func (rc *Reachability) possible(e *model.Expr, want bool, roles RoleClasses) bool {
	switch t := model.ComparisonOf(e, want); {
	case t.Bound.Op != model.OpConstant:
		return true
	case t.Term.Op == model.OpConstant:
		return t.Passes(t.Term.Value)
	case t.Term.Op == model.OpAmount:
		return t.Passes(0) || rc.Obtainable(t.Term.Class)
	case t.Term.Op == model.OpAttribute && len(t.Term.Attribute.Formulas) == 0:
		values := rc.startsOf(t.Term, roles)
		if len(values) == 0 {
			return true
		}
		c := rc.changesTo(t.Term, roles)
		values = append(values, c.values...)
		least, most := slices.Min(values), slices.Max(values)
		if c.falls {
			least = t.Term.Attribute.Min
		}
		if c.rises {
			most = t.Term.Attribute.Max
		}
		if c.falls || c.rises {
			values = []model.Value{least, most, min(max(t.Bound.Value, least), most)}
		}
		return slices.ContainsFunc(values, t.Passes)
	}
	return true
}

// startsOf lists the values that an attribute of something can start with.
func (rc *Reachability) startsOf(read *model.Expr, roles RoleClasses) (values []model.Value) {
	who, a := read.Args[0], read.Attribute
	if inst := rc.m.Instances.Get(who.Name); who.Op == model.OpNamed && inst != nil && !rc.transformable[inst.Class] {
		return ends(inst.Attributes, a)
	}
	for _, c := range rc.classesOf(who, roles) {
		if !rc.present[c] && len(c.Can) > 0 {
			values = append(values, ends(c.Attributes, a)...)
		}
		for s := range rc.starts[c] {
			values = append(values, ends(model.Settings{s}, a)...)
		}
	}
	return values
}

// ends gives the least, the middle and the most that an attribute starts with, if it is listed.
func ends(settings model.Settings, a *model.Attribute) []model.Value {
	for _, s := range settings {
		if s.Attribute == a {
			return []model.Value{s.Value - s.Spread, s.Value, s.Value + s.Spread}
		}
	}
	return nil
}
