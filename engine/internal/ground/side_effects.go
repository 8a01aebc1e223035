package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// No plan counts on context events or on a scenario's triggers, but an actor can set
// them off. This file notes their effects, so that the planner doesn't call a goal
// unreachable that they could bring about.

// noteContextEvent notes what an event does, as an effect of the setting's trigger.
func (a *abilities) noteContextEvent(event *model.ContextEvent, in setting) {
	if in.reactions >= mostReactions {
		return
	}
	inner := a.unsteeredSetting(in.trigger, event.Service)
	inner.reactions = in.reactions + 1
	if first := event.Participants[0].Class; first != nil {
		inner.classes[model.Self] = a.fitting(first)
	}
	a.noteService(inner)
}

// noteCrossings notes the context events that follow from entering or leaving an extent.
func (a *abilities) noteCrossings() {
	if !slices.ContainsFunc(a.model.Classes.All, func(c *model.Class) bool { return c.Extent != nil }) {
		return
	}
	for _, stimulus := range []string{model.EnterTrigger, model.LeaveTrigger} {
		for _, event := range a.model.Triggers.Get(stimulus) {
			a.noteContextEvent(event, setting{trigger: event.Service})
		}
	}
}

// noteScenario notes the scenario's triggers. Those that need an input are the game's
// doing, as its commands are.
func (a *abilities) noteScenario() {
	if a.model.Scenario == nil {
		return
	}
	for _, t := range a.model.Scenario.Triggers.All {
		if t.Cause != model.ByInput && len(t.Do) > 0 {
			a.noteService(a.unsteeredSetting(t.Service, t.Service))
		}
	}
}

// unsteeredSetting is for a rule whose roles may be of any class.
func (a *abilities) unsteeredSetting(trigger, service *model.Service) setting {
	in := setting{trigger: trigger, service: service, how: unsteered}
	for role := range in.classes {
		in.classes[role] = a.model.Classes.All
	}
	return in
}

// mayRun reports whether a rule has an owner, may get one, or needs none.
func (g *grounder) mayRun(s *model.Service) bool {
	return s.IsOwnerless() || slices.ContainsFunc(s.Classes, g.mayExist)
}

// ruleName gives "service open" or "trigger alarm".
func ruleName(s *model.Service) string {
	if s.IsOwnerless() {
		return s.Key
	}
	return "service " + s.Name
}
