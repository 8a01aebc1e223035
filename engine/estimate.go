package engine

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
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
	ck := newChecker(f, m)
	ck.eachService(ck.estimateService)
	ck.eachGoal(func(decl *world.Goal, g *model.Goal, roles analysis.RoleClasses) {
		ck.estimator(roles, goalRoles(g)).Want(decl.Want.Pos, g.Want)
	})
	return ck.warnings.Sorted()
}

func (ck *checker) estimateService(decl *world.Service, s *model.Service) {
	if len(ck.reach.Performers(s)) == 0 {
		return
	}
	x := ck.estimator(ck.reach.RolesOf(s), serviceRoles(s))
	x.Condition(keyPos(decl, decl.When), s.When)
	x.Cost(keyPos(decl, decl.Cost), s.CostFormula)
	x.Effects(slices.Concat(s.Do, s.During))
}

func (ck *checker) estimator(roles analysis.RoleClasses, names roleNames) analysis.Estimator {
	return analysis.Estimator{Reach: ck.reach, Roles: roles, Warn: ck.warn, Format: func(e *model.Expr) string { return ck.format(e, names) }}
}
