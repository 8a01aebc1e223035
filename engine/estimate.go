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
		estimator{r, cast, goalRoles(g)}.condition(decl.Want.Pos, g.Want)
	})
	return r.found.Sorted()
}

type estimator struct {
	*review
	cast  model.Cast
	names roleNames
}

func (r *review) estimateService(decl *world.Service, s *model.Service) {
	if len(r.Performers(s)) == 0 {
		return
	}
	x := estimator{r, r.CastOf(s), serviceRoles(s)}
	x.condition(placeOf(decl, decl.When), s.When)
	x.effects(slices.Concat(s.Do, s.During))
}

// unplanned has the keys of the effects that the planner makes no use of.
var unplanned = map[model.EffectKind]string{
	model.Each: "each", model.After: "after", model.Mix: "mix", model.Transform: "transform", model.Attach: "attach",
	model.Detach: "detach", model.Relate: "relate", model.Unrelate: "unrelate", model.Perform: "perform",
}

func (x estimator) effects(effects []*model.Effect) {
	for _, e := range effects {
		key := unplanned[e.Kind]
		if e.Random {
			key = "random"
		} else if e.All {
			key = "a quantity of all"
		}
		switch {
		case e.Pos.InStd():
		case key != "":
			x.warn(e.Pos, "the planner doesn't plan with %s, so a goal that hangs on this effect is unsupported", key)
			continue
		case e.Kind == model.OneOf:
			x.warn(e.Pos, "the planner can only estimate what is left to chance")
			continue
		case e.Kind == model.Chance:
			x.warn(e.Pos, "the planner can only estimate what is left to chance, and takes it to succeed")
		case e.IsAssignment() && e.Value.Type == model.Number && len(x.changing(e.Value)) > 0:
			x.warn(e.Pos, "the planner can only estimate this change to %s, since its amount changes too", e.Attribute.Name)
		case e.Formula != nil && len(x.changing(e.Formula)) > 0:
			x.warn(e.Pos, "the planner can only estimate this quantity of %s, since it changes", e.Class.Name)
		}
		x.effects(slices.Concat(e.Do, e.Else))
	}
}

func (x estimator) condition(pos world.Pos, condition *model.Expr) {
	for e := range condition.Nodes() {
		switch {
		case e.Op == model.OpNearest || e.Op == model.OpTime || e.Op == model.OpDistance:
			x.warn(pos, "the planner can only estimate %s, and takes its present value", x.written(e, x.names))
		case e.Op.IsComparison() && e.Args[0].Type == model.Number && len(x.changing(e)) > 1:
			x.warn(pos, "the planner can only estimate %s, which has more than one number that changes", x.written(e, x.names))
		case e.Op == model.OpAttribute:
			changers := x.Changers(e, x.cast)
			if len(changers) > 0 && !slices.ContainsFunc(changers, func(s *model.Service) bool { return !s.IsAutomatic() && !s.Repeats() }) {
				x.warn(pos, "%s changes only over time, by the service %s, and the planner doesn't wait for that", x.written(e, x.names), changers[0].Name)
			}
		}
	}
}

// changing lists the different numbers in a formula that a plan could change.
func (x estimator) changing(e *model.Expr) (terms []string) {
	switch {
	case e.Op == model.OpAmount || e.Op == model.OpAttribute && len(x.Changers(e, x.cast)) > 0:
		return []string{x.written(e, x.names)}
	case e.Op == model.OpWas:
		return nil
	}
	for _, arg := range e.Args {
		terms = append(terms, x.changing(arg)...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
