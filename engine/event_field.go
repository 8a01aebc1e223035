package engine

import (
	"maps"
	"slices"
)

const (
	actFields  = "actor action target with"
	goalFields = "actor goal"
)

// eventFields has every type of event, with those of its fields that a test can ask for.
var eventFields = map[EventType]string{
	EventCreated: "id to", EventRemoved: "id from", EventMoved: "id from to actor",
	EventChanged: "id attribute", EventTransformed: "id",
	EventRelated: "id relation to", EventUnrelated: "id relation to",
	EventEntered: "id target", EventLeft: "id target",
	EventCueStarted: "id", EventCueStopped: "id",

	EventWalking: actFields, EventStarted: actFields, EventPerformed: actFields, EventFailed: actFields, EventStopped: actFields,
	EventAwaiting: "actor action target", EventJoined: "actor action target", EventParted: "actor action target",
	EventAsked: "actor goal from", EventDeclined: "actor goal from", EventNoticed: "actor name id target from",
	EventCancelled: actFields, EventTravelAsked: "actor",

	EventPlanned: goalFields, EventGoalMet: goalFields, EventGoalBlocked: goalFields, EventGoalInterrupted: goalFields, EventGoalAbandoned: goalFields,

	EventProcessStarted: "name", EventProcessStopped: "name",
	EventLandmarkReached: "id name", EventLandmarkLeft: "id name",
	EventContextEvent: "id name", EventRewritten: "id name",

	EventContextEntered: "name", EventContextLeft: "name", EventTriggered: "name", EventScored: "name",
	EventObjectiveMet: "name", EventObjectiveFailed: "name", EventScenarioEnded: "name", EventCameraCut: "name",

	EventError: "id",
}

// EventTypes lists the types of event that this release has, sorted.
func EventTypes() []EventType { return slices.Sorted(maps.Keys(eventFields)) }
