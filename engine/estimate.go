package engine

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Estimates lists, as warnings, the places in a baked file's own services and goals
// that the planner can only estimate. They work as they are written, but a plan
// that depends on one isn't proved cheapest, or may not be found. The list is empty
// if the file has errors.
func Estimates(f *world.File) world.Problems {
	m, _ := model.Compile(f)
	if m == nil {
		return nil
	}
	r := newReview(f, m)
	r.eachService(r.estimateService)
	r.eachGoal(func(decl *world.Goal, g *model.Goal, cast model.Cast) {
		estimator{r, cast, g.For}.condition(decl.Want.Pos, g.Want)
	})
	return r.found.Sorted()
}

type estimator struct {
	*review
	cast  model.Cast
	bound []model.Binding
}

func (r *review) estimateService(decl *world.Service, s *model.Service) {
	if s.IsAutomatic() {
		return
	}
	x := estimator{review: r, cast: r.CastOf(s)}
	x.condition(decl.When.Pos, s.When)
	for _, e := range s.Effects() {
		if e.IsAssignment() && e.Value.Type == model.Number && len(x.changing(e.Value)) > 0 {
			r.warn(e.Pos, "the planner can only estimate this change to %s, since its amount changes too", e.Attribute.Name)
		}
	}
}

func (x estimator) condition(pos world.Pos, condition *model.Expr) {
	for e := range condition.Nodes() {
		switch {
		case e.Op == model.OpNearest || e.Op == model.OpTime || e.Op == model.OpDistance:
			x.warn(pos, "the planner can only estimate %s, and takes its present value", x.written(e, x.bound))
		case e.Op.IsComparison() && e.Args[0].Type == model.Number && len(x.changing(e)) > 1:
			x.warn(pos, "the planner can only estimate %s, which has more than one number that changes", x.written(e, x.bound))
		case e.Op == model.OpAttribute:
			changers := x.Changers(e, x.cast)
			if len(changers) > 0 && !slices.ContainsFunc(changers, func(s *model.Service) bool { return !s.IsAutomatic() && !s.Repeats() }) {
				x.warn(pos, "%s changes only over time, by the service %s, and the planner doesn't wait for that", x.written(e, x.bound), changers[0].Name)
			}
		}
	}
}

// changing lists the different numbers in a formula that a plan could change.
func (x estimator) changing(e *model.Expr) (terms []string) {
	switch {
	case e.Op == model.OpAmount || e.Op == model.OpAttribute && len(x.Changers(e, x.cast)) > 0:
		return []string{x.written(e, x.bound)}
	case e.Op == model.OpWas:
		return nil
	}
	for _, arg := range e.Args {
		terms = append(terms, x.changing(arg)...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
