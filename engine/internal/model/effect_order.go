package model

import (
	"cmp"
	"slices"
)

// checkOrder warns of an effect that needs what an earlier one of its list destroys.
func (c *effectCompiler) checkOrder(effects []*Effect) {
	var gone *Expr
	for _, e := range effects {
		if gone != nil && slices.ContainsFunc(slices.Concat([]*Expr{e.Who, e.From, e.To}, e.operands()), gone.isNeededBy) {
			warn(c.problems, e.Pos, "this effect needs %s, which an earlier one has destroyed, so none of them can happen; put destroy last", cmp.Or(gone.Name, gone.Source))
			return
		}
		if e.Destroys() && (e.Who.Op == OpRole || e.Who.Op == OpNamed) {
			gone = e.Who
		}
	}
}

// operands lists the values without which the effect fails. A condition is only false without.
func (e *Effect) operands() []*Expr {
	if e.Has(Tests) {
		return nil
	}
	return append([]*Expr{e.Value, e.UpTo, e.Formula}, e.Offset...)
}

// isNeededBy reports whether an expression is sure to have no value once the instance that e names is removed.
func (e *Expr) isNeededBy(other *Expr) bool {
	if other == nil {
		return false
	}
	if other.Op == OpRole || other.Op == OpNamed {
		return other.Op == e.Op && other.Value == e.Value && other.Name == e.Name
	}
	return !other.Op.Has(AllowsGone) && slices.ContainsFunc(other.Args, e.isNeededBy)
}
