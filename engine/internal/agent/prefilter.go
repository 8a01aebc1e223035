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

func (ch *chooser) prefilter(goal *model.Goal, actor *model.Class) *goalPrefilter {
	key := classGoal{goal, actor}
	if ch.prefilters[key] == nil {
		ch.prefilters[key] = newGoalPrefilter(goal, actor)
	}
	return ch.prefilters[key]
}

func newGoalPrefilter(goal *model.Goal, actor *model.Class) *goalPrefilter {
	parts := goal.When.Conjuncts()
	s := &goalPrefilter{gate: slices.DeleteFunc(parts, isBound)}
	for i, binding := range goal.For {
		kinds := slices.DeleteFunc(slices.Clone(binding.Class.Family), func(kind *model.Class) bool {
			var roles [model.Roles]*model.Class
			roles[model.Actor], roles[int(model.FirstBound)+i] = actor, kind
			return goal.When.IsFalseFor(&roles)
		})
		s.kinds = append(s.kinds, kinds)
	}
	return s
}

func isBound(e *model.Expr) bool {
	return e.Op == model.OpRole && model.Role(e.Value) >= model.FirstBound || slices.ContainsFunc(e.Args, isBound)
}
