package engine

import (
	"maps"
	"slices"
	"strings"
)

const (
	actFields   = "actor action target? with? | service?"
	jointFields = "actor action target | service"
	goalFields  = "actor goal | for?"
	cueFields   = " model? animation? sound?"
	thingFields = " class quantity? unit? at? into? part?"
	valueFields = " old? value?"
	sceneFields = "name | message? points?"
)

// eventFields has every type of event, with its fields beside tick and type. One that it may lack has a question
// mark. Those before the bar are the ones that a level's test can ask for.
var eventFields = map[EventType]string{
	EventCreated: "id? to? |" + thingFields + cueFields,
	EventRemoved: "id? from? |" + thingFields,
	EventMoved:   "id? from? to? actor? |" + thingFields,
	EventChanged: "id attribute | old value", EventTransformed: "id | class from" + cueFields,
	EventRelated: "id relation to |" + valueFields, EventUnrelated: "id relation to |" + valueFields,
	EventEntered: "id target |", EventLeft: "id target |",
	EventCueStarted: "id | service" + cueFields, EventCueStopped: "id | service" + cueFields,

	EventWalking:   actFields + " at to? waypoints? pace? step?",
	EventStarted:   actFields + " at? seconds? step?" + cueFields,
	EventPerformed: actFields + cueFields,
	EventFailed:    actFields + " message",
	EventStopped:   actFields,
	EventCancelled: actFields + " step message",

	EventAwaiting: jointFields, EventJoined: jointFields + " seconds?" + cueFields, EventParted: jointFields,
	EventAsked: "actor goal from | for?", EventDeclined: "actor goal from | for? message",
	EventNoticed: "actor name id target? from? | message", EventTravelAsked: "actor | origin at",

	EventPlanned: goalFields + " steps? cost?", EventGoalMet: goalFields, EventGoalBlocked: goalFields + " message reason? causes?",
	EventGoalInterrupted: goalFields + " message", EventGoalAbandoned: goalFields + " message",

	EventProcessStarted: "name | for?" + cueFields, EventProcessStopped: "name | for?" + cueFields,
	EventLandmarkReached: "id name | value attribute? unit?", EventLandmarkLeft: "id name | value attribute? unit?",
	EventContextEvent: "id name | for?" + cueFields, EventRewritten: "id name | original rewrite? value",

	EventContextEntered: sceneFields, EventContextLeft: sceneFields, EventTriggered: sceneFields, EventScored: sceneFields,
	EventObjectiveMet: sceneFields, EventObjectiveFailed: sceneFields, EventScenarioEnded: sceneFields, EventCameraCut: sceneFields,

	EventError: "id? | message",
}

// EventTypes lists the types of event that this release has, sorted.
func EventTypes() []EventType { return slices.Sorted(maps.Keys(eventFields)) }

// Fields lists the fields, beside tick and type, that events of this type always have and those that they may have, by their names in JSON.
func (t EventType) Fields() (always, sometimes []string) {
	for field := range strings.FieldsSeq(strings.Replace(eventFields[t], "|", "", 1)) {
		if name, optional := strings.CutSuffix(field, "?"); optional {
			sometimes = append(sometimes, name)
		} else {
			always = append(always, name)
		}
	}
	return always, sometimes
}

// testedFields lists the fields that a level's test can ask for.
func (t EventType) testedFields() []string {
	tested, _, _ := strings.Cut(eventFields[t], "|")
	return strings.Fields(strings.ReplaceAll(tested, "?", ""))
}
