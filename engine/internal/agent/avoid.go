package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// avoided gives the target, or a holder of it, that an agent keeps off by its class's `avoids`. A service that
// changes what the condition reads is let through, as putting out a fire is.
func avoided(s *sim.Evaluator, a *agent, service *model.Service, target, holder state.Handle) state.Handle {
	condition := a.class.Avoids
	if condition == nil {
		return 0
	}
	env := sim.Env{Roles: [model.Roles]state.Handle{model.Actor: a.self}}
	for h := cmp.Or(target, holder); s.Exists(h) && h != a.self && !s.IsSpace(h); h = s.Holder(h) {
		env.Roles[model.Tool] = h
		if holds, _ := s.Holds(condition, &env); holds &&
			!slices.ContainsFunc(service.Effects(), func(e *model.Effect) bool { return e.Attribute != nil && analysis.Reads(condition, e.Attribute) }) {
			return h
		}
	}
	return 0
}
