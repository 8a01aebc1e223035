package analysis

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// changes is all that rules can do to an attribute of something.
type changes struct {
	values       []model.Value // That it can be given.
	rises, falls bool
	undone       bool // Whether some change is taken back later.
}

func (rc *Reachability) changesTo(read *model.Expr, roles RoleClasses) (c changes) {
	whose := rc.classesOf(read.Args[0], roles)
	for _, r := range rc.effects {
		if r.Attribute != read.Attribute || !overlap(r.subjects, whose) {
			continue
		}
		c.undone = c.undone || slices.Contains(model.Flatten(r.service.During), r.Effect)
		switch fixed := r.Value != nil && r.Value.Op == model.OpConstant; {
		case fixed && r.Has(model.Sets):
			c.values = append(c.values, r.Attribute.Clamp(r.Value.Value))
		case fixed && r.Has(model.Adds):
			c.rises, c.falls = c.rises || r.Value.Value > 0, c.falls || r.Value.Value < 0
		default:
			c.rises, c.falls = true, true
		}
	}
	return c
}

// CanProgress reports whether some rule works towards the condition.
func (rc *Reachability) CanProgress(e *model.Expr, roles RoleClasses) bool {
	return rc.canProgress(e, true, roles)
}

func (rc *Reachability) canProgress(e *model.Expr, want bool, roles RoleClasses) bool {
	switch e.Op {
	case model.OpConstant:
		return false
	case model.OpNot:
		return rc.canProgress(e.Args[0], !want, roles)
	case model.OpAnd, model.OpOr:
		return rc.canProgress(e.Args[0], want, roles) || rc.canProgress(e.Args[1], want, roles)
	case model.OpHolds:
		return rc.moves(rc.classesOf(e.Args[1], roles))
	case model.OpExists:
		whose := rc.classesOf(e.Args[0], roles)
		return want || slices.ContainsFunc(rc.effects, func(r reachableEffect) bool {
			return rc.spills(r) || r.Has(model.Removes) && r.Subject() != model.OnMixture && overlap(r.subjects, whose)
		})
	}
	switch t := model.ComparisonOf(e, want); {
	case t.Bound.Op != model.OpConstant && t.Bound.Op != model.OpWas:
	case t.Term.Op == model.OpValued:
		return rc.valued[t.Term.Relation] || t.Term.Relation.Lasts > 0
	case t.Term.Op == model.OpAmount:
		return rc.moves(t.Term.Class.Family)
	case t.Term.Op == model.OpAttribute && len(t.Term.Attribute.Formulas) == 0:
		c := rc.changesTo(t.Term, roles)
		return c.undone || c.rises && t.Op != model.OpLt && t.Op != model.OpLe || c.falls && t.Op != model.OpGt && t.Op != model.OpGe ||
			slices.ContainsFunc(c.values, func(v model.Value) bool { return t.Bound.Op == model.OpWas || t.Passes(v) })
	}
	return true
}

// moves reports whether some rule can change where things of these classes are.
func (rc *Reachability) moves(classes []*model.Class) bool {
	return slices.ContainsFunc(rc.effects, func(r reachableEffect) bool {
		return r.Attribute == nil && (rc.spills(r) || overlap(r.subjects, classes))
	})
}

// spills reports whether a rule removes something that has contents or parts.
func (rc *Reachability) spills(r reachableEffect) bool {
	return r.Destroys() && slices.ContainsFunc(r.subjects, func(c *model.Class) bool { return rc.nonEmpty[c] })
}

// Changers lists the services that can change an attribute which the expression is.
func (rc *Reachability) Changers(read *model.Expr, roles RoleClasses) (services []*model.Service) {
	whose := rc.classesOf(read.Args[0], roles)
	for _, r := range rc.effects {
		if r.Attribute == read.Attribute && overlap(r.subjects, whose) {
			services = lists.AppendNew(services, r.service)
		}
	}
	return services
}

// Written marks, by attribute, those that some rule changes for good. What holds
// only during a use doesn't count.
func Written(m *model.Model) []bool {
	written := make([]bool, len(m.Attributes.All))
	for _, s := range m.AllServices() {
		for _, e := range model.Flatten(s.Do) {
			if e.Attribute != nil {
				written[e.Attribute.ID] = true
			}
		}
	}
	return written
}
