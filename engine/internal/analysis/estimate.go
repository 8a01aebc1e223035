package analysis

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Estimator finds the parts of one rule that the planner can only estimate.
type Estimator struct {
	Reach *Reachability
	Roles RoleClasses // Of the rule.
	// Format writes an expression in the rule's own words, and Warn gets each finding.
	Format func(*model.Expr) string
	Warn   func(pos model.Pos, format string, args ...any)
}

// Cost reports on the formula of a service's cost, which may be nil.
func (x Estimator) Cost(pos model.Pos, cost *model.Expr) {
	if cost != nil && len(x.changing(cost)) > 0 {
		x.Warn(pos, "the planner can only estimate this cost, since it changes")
	}
}

// Effects reports on a list of effects and on those nested in them.
func (x Estimator) Effects(effects []*model.Effect) {
	for _, e := range effects {
		switch {
		case e.Pos.InStd():
		case e.Kind.Info().Estimate != "":
			x.Warn(e.Pos, "the planner can only estimate %s", e.Kind.Info().Estimate)
		case e.Random:
			x.Warn(e.Pos, "the planner can only estimate which kind of %s is made, and takes it to be the first", e.Class.Name)
		case e.All && e.Class.Unit != nil:
			x.Warn(e.Pos, "the planner can only estimate how much %s there will be", e.Class.Name)
		case e.Has(model.Loops) && (e.From != nil || e.Value != nil):
			x.Warn(e.Pos, "the planner can only estimate which things of class %s this reaches, if they can be moved", e.Class.Name)
		case e.IsAssignment() && e.Value.Type == model.Number && len(x.changing(e.Value)) > 0:
			x.Warn(e.Pos, "the planner can only estimate this change to %s, since its amount changes too", e.Attribute.Name)
		case e.Formula != nil && len(x.changing(e.Formula)) > 0:
			x.Warn(e.Pos, "the planner can only estimate this quantity of %s, since it changes", e.Class.Name)
		}
		if !e.Has(model.PicksOne) {
			x.Effects(slices.Concat(e.Do, e.Else))
		}
	}
}

// Condition reports on a condition that was written at pos.
func (x Estimator) Condition(pos model.Pos, condition *model.Expr) {
	x.condition(pos, condition, false)
}

// Want is Condition for a goal's want, in which the actor's distances are planned for.
func (x Estimator) Want(pos model.Pos, want *model.Expr) { x.condition(pos, want, true) }

func (x Estimator) condition(pos model.Pos, condition *model.Expr, isWant bool) {
	for e := range condition.Nodes() {
		switch {
		case isWant && e.Op == model.OpDistance && (e.Args[0].IsRole(model.Actor) || e.Args[1].IsRole(model.Actor)):
		case e.Op.Has(model.Frozen):
			x.Warn(pos, "the planner can only estimate %s, and takes its present value", x.Format(e))
		case e.Op.IsComparison() && e.Args[0].Type == model.Number && len(x.changing(e)) > 1:
			x.Warn(pos, "the planner can only estimate %s, which has more than one number that changes", x.Format(e))
		case e.Op == model.OpAttribute:
			changers := x.changers(e)
			if len(changers) > 0 && !slices.ContainsFunc(changers, func(s *model.Service) bool { return !s.IsAutomatic() && !s.Repeats() }) {
				x.Warn(pos, "%s changes only over time, by the service %s, so the planner can only estimate a plan that waits for it", x.Format(e), changers[0].Name)
			}
		}
	}
}

// changers lists the services that can change an attribute, less the rules that no class offers.
func (x Estimator) changers(e *model.Expr) []*model.Service {
	return slices.DeleteFunc(slices.Clone(x.Reach.Changers(e, x.Roles)), func(s *model.Service) bool { return len(s.Classes) == 0 })
}

// changing lists the different numbers in a formula that a plan could change.
func (x Estimator) changing(e *model.Expr) (terms []string) {
	switch {
	case e.Op == model.OpAmount || e.Op == model.OpAttribute && len(x.changers(e)) > 0:
		return []string{x.Format(e)}
	case e.Op == model.OpWas:
		return nil
	}
	for _, arg := range e.Args {
		terms = append(terms, x.changing(arg)...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
