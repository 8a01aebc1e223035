package engine

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Vocabulary has the names that a world's commands and events use. Don't change its lists, which the world shares.
type Vocabulary struct {
	Classes, Actions, Goals, Relations, Inputs []string
	// EventNames has what an event's Name can be, by its type.
	EventNames map[EventType][]string
}

// Vocabulary lists the names of the world's rules.
func (w *World) Vocabulary() Vocabulary {
	m, scenario := w.model, cmp.Or(w.model.Scenario, &model.Scenario{})
	var landmarks, operators []string
	for _, class := range m.Classes.All {
		for _, l := range class.Landmarks {
			landmarks = append(landmarks, l.Name)
		}
	}
	for _, op := range m.MacroOperators {
		operators = append(operators, op.Name)
	}
	eventNames := map[EventType][]string{
		EventProcessStarted: m.Processes.Names, EventProcessStopped: m.Processes.Names,
		EventLandmarkReached: landmarks, EventLandmarkLeft: landmarks,
		EventContextEvent: m.ContextEvents.Names, EventRewritten: operators, EventNoticed: m.Incidents.Names,
		EventContextEntered: scenario.Contexts.Names, EventContextLeft: scenario.Contexts.Names,
		EventTriggered: scenario.Triggers.Names, EventScored: scenario.Triggers.Names,
		EventObjectiveMet: scenario.Objectives.Names, EventObjectiveFailed: scenario.Objectives.Names,
		EventScenarioEnded: {"won", "lost"}, EventCameraCut: scenario.Cameras.Names,
	}
	var classes []string
	for _, class := range m.Classes.All {
		classes = append(classes, class.Name)
	}
	return Vocabulary{
		Classes: slices.Compact(slices.Sorted(slices.Values(classes))), Actions: m.Actions.Names, Goals: m.Goals.Names,
		Relations: slices.Concat(m.Relations.Names, m.ValuedRelations.Names), Inputs: scenario.Inputs.Names, EventNames: eventNames,
	}
}
