package engine

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// CheckEstimates lists, as warnings, the places in a baked file's own services and goals
// that the planner can only estimate. They work as they are written, but a plan
// that depends on one isn't proved cheapest, or may not be found. The list is empty
// if the file has errors.
func CheckEstimates(f *world.File) world.Problems {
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
	if s.CostFormula != nil && len(x.changing(s.CostFormula)) > 0 {
		x.warn(placeOf(decl, decl.Cost), "the planner can only estimate this cost, since it changes")
	}
	x.effects(slices.Concat(s.Do, s.During))
}

// estimated says what the planner can only estimate of some kinds of effect.
var estimated = map[model.EffectKind]string{
	model.After:   "a plan that waits for this delayed effect",
	model.Perform: "a plan that waits for this reaction",
	model.Mix:     "how much is mixed",
	model.Flow:    "how much flows",
	model.Shift:   "a plan with this effect, and doesn't follow where things are shifted to",
	model.Raise:   "a plan with this effect, and doesn't count on what context events do",
}

func (x estimator) effects(effects []*model.Effect) {
	for _, e := range effects {
		switch {
		case e.Pos.InStd():
		case estimated[e.Kind] != "":
			x.warn(e.Pos, "the planner can only estimate %s", estimated[e.Kind])
		case e.Random:
			x.warn(e.Pos, "the planner can only estimate which kind of %s is made, and takes it to be the first", e.Class.Name)
		case e.All && e.Class.Unit != nil:
			x.warn(e.Pos, "the planner can only estimate how much %s there will be", e.Class.Name)
		case e.Kind == model.Each && (e.From != nil || e.Value != nil):
			x.warn(e.Pos, "the planner can only estimate which things of class %s this reaches, if they can be moved", e.Class.Name)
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
		case e.Op == model.OpNearest || e.Op == model.OpTime || e.Op == model.OpDistance || e.Op == model.OpInside:
			x.warn(pos, "the planner can only estimate %s, and takes its present value", x.written(e, x.names))
		case e.Op.IsComparison() && e.Args[0].Type == model.Number && len(x.changing(e)) > 1:
			x.warn(pos, "the planner can only estimate %s, which has more than one number that changes", x.written(e, x.names))
		case e.Op == model.OpAttribute:
			changers := x.changers(e)
			if len(changers) > 0 && !slices.ContainsFunc(changers, func(s *model.Service) bool { return !s.IsAutomatic() && !s.Repeats() }) {
				x.warn(pos, "%s changes only over time, by the service %s, so the planner can only estimate a plan that waits for it", x.written(e, x.names), changers[0].Name)
			}
		}
	}
}

// changers lists the services that can change an attribute, less the rules that no class offers.
func (x estimator) changers(e *model.Expr) []*model.Service {
	return slices.DeleteFunc(slices.Clone(x.Changers(e, x.cast)), func(s *model.Service) bool { return len(s.Classes) == 0 })
}

// changing lists the different numbers in a formula that a plan could change.
func (x estimator) changing(e *model.Expr) (terms []string) {
	switch {
	case e.Op == model.OpAmount || e.Op == model.OpAttribute && len(x.changers(e)) > 0:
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
