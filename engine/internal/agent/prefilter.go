package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// goalPrefilter is what the rules alone tell of a goal's matches for one class of agent.
type goalPrefilter struct {
	// gate has the parts of its `when` that don't depend on the match. While one
	// fails, there is no need to look for any.
	gate []*model.Expr
	// kinds has, for each `for` name, exactly the classes that can match.
	kinds [][]*model.Class
}

type prefilterKey struct {
	goal  *model.Goal
	class *model.Class
}

func (ch *chooser) prefilter(goal *model.Goal, actor *model.Class) *goalPrefilter {
	key := prefilterKey{goal, actor}
	if ch.prefilters[key] == nil {
		ch.prefilters[key] = newGoalPrefilter(goal, actor)
	}
	return ch.prefilters[key]
}

func newGoalPrefilter(goal *model.Goal, actor *model.Class) *goalPrefilter {
	parts := conjuncts(goal.When)
	s := &goalPrefilter{gate: slices.DeleteFunc(slices.Clone(parts), isBound)}
	for i, binding := range goal.For {
		kinds := slices.DeleteFunc(slices.Clone(binding.Class.Family), func(kind *model.Class) bool {
			var roles [model.Roles]*model.Class
			roles[model.Actor], roles[int(model.FirstBound)+i] = actor, kind
			return slices.ContainsFunc(parts, func(e *model.Expr) bool {
				holds, known := byClass(e, &roles)
				return known && !holds
			})
		})
		s.kinds = append(s.kinds, kinds)
	}
	return s
}

func conjuncts(e *model.Expr) []*model.Expr {
	if e.Op == model.OpAnd {
		return append(conjuncts(e.Args[0]), conjuncts(e.Args[1])...)
	}
	return []*model.Expr{e}
}

func isBound(e *model.Expr) bool {
	return e.Op == model.OpRole && model.Role(e.Value) >= model.FirstBound || slices.ContainsFunc(e.Args, isBound)
}

// byClass evaluates a condition, if it asks only what classes some roles are of.
func byClass(e *model.Expr, roles *[model.Roles]*model.Class) (holds, known bool) {
	switch e.Op {
	case model.OpIs:
		if who := e.Args[0]; who.Op == model.OpRole && roles[who.Value] != nil {
			return roles[who.Value].Is(e.Class), true
		}
	case model.OpNot:
		holds, known = byClass(e.Args[0], roles)
		return !holds, known
	case model.OpAnd, model.OpOr, model.OpEq, model.OpNe:
		a, knowsA := byClass(e.Args[0], roles)
		b, knowsB := byClass(e.Args[1], roles)
		return map[model.Op]bool{model.OpAnd: a && b, model.OpOr: a || b, model.OpEq: a == b, model.OpNe: a != b}[e.Op], knowsA && knowsB
	}
	return false, false
}
