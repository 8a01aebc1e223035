package analysis

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// No plan counts on context events or on a scenario's triggers, but an actor can set
// them off. This file notes their effects, so that the planner doesn't call a goal
// unreachable that they could bring about.

// noteContextEvent notes what an event does, as an effect of the service that sets it off.
func (a *Abilities) noteContextEvent(event *model.ContextEvent, in ruleContext) {
	if in.reactions >= MaxReactions {
		return
	}
	inner := a.unplannableContext(in.trigger, event.Service)
	inner.reactions = in.reactions + 1
	if first := event.Participants[0].Class; first != nil {
		inner.classes[model.Self] = a.fitting(first)
	}
	a.noteService(inner)
}

// noteCrossings notes the context events that follow from entering or leaving an extent.
func (a *Abilities) noteCrossings() {
	if !slices.ContainsFunc(a.Model.Classes.All, func(c *model.Class) bool { return c.Extent != nil }) {
		return
	}
	for _, stimulus := range []string{model.EnterTrigger, model.LeaveTrigger} {
		for _, event := range a.Model.Triggers.Get(stimulus) {
			a.noteContextEvent(event, ruleContext{trigger: event.Service})
		}
	}
}

// noteScenario notes the scenario's triggers. Those that need an input are the game's
// doing, as its commands are.
func (a *Abilities) noteScenario() {
	if a.Model.Scenario == nil {
		return
	}
	for _, t := range a.Model.Scenario.Triggers.All {
		if t.Cause != model.ByInput && len(t.Do) > 0 {
			a.noteService(a.unplannableContext(t.Service, t.Service))
		}
	}
}

// noteIncidents notes what the witnesses of an act do, or those who are told of it.
func (a *Abilities) noteIncidents() {
	for _, incident := range a.Model.Incidents.All {
		if slices.ContainsFunc(a.Services, func(s *model.Service) bool {
			return slices.ContainsFunc(a.Model.Actions.All[s.Action].CountsAs, func(action int) bool { return slices.Contains(incident.Actions, action) })
		}) || slices.ContainsFunc(a.Telling, func(e *EffectRule) bool { return e.Index == incident.Index }) {
			a.noteEffects(incident.Do, a.unplannableContext(incident.Service, incident.Service))
		}
	}
}

// unplannableContext is for a rule whose roles may be of any class.
func (a *Abilities) unplannableContext(trigger, service *model.Service) ruleContext {
	in := ruleContext{trigger: trigger, service: service, timing: Unplannable}
	for role := range in.classes {
		in.classes[role] = a.Model.Classes.All
	}
	return in
}
