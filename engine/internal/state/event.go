package state

import (
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
)

// EventKind says what happened. Package engine documents each.
type EventKind string

// The kinds of event.
const (
	Created     EventKind = "created"
	Removed     EventKind = "removed"
	Moved       EventKind = "moved"
	Changed     EventKind = "changed"
	Transformed EventKind = "transformed"
	Related     EventKind = "related"
	Unrelated   EventKind = "unrelated"
	Entered     EventKind = "entered"
	Left        EventKind = "left"
	CueStarted  EventKind = "cue_started"
	CueStopped  EventKind = "cue_stopped"

	Walking   EventKind = "walking"
	Started   EventKind = "started"
	Performed EventKind = "performed"
	Failed    EventKind = "failed"
	Stopped   EventKind = "stopped"

	Awaiting EventKind = "awaiting"
	Joined   EventKind = "joined"
	Parted   EventKind = "parted"
	Asked    EventKind = "asked"
	Declined EventKind = "declined"
	Noticed  EventKind = "noticed"

	Planned         EventKind = "planned"
	GoalMet         EventKind = "goal_met"
	GoalBlocked     EventKind = "goal_blocked"
	GoalInterrupted EventKind = "goal_interrupted"
	GoalAbandoned   EventKind = "goal_abandoned"

	ProcessStarted  EventKind = "process_started"
	ProcessStopped  EventKind = "process_stopped"
	LandmarkReached EventKind = "landmark_reached"
	LandmarkLeft    EventKind = "landmark_left"
	ContextEvent    EventKind = "context_event"
	Rewritten       EventKind = "rewritten"

	ContextEntered  EventKind = "context_entered"
	ContextLeft     EventKind = "context_left"
	Triggered       EventKind = "triggered"
	Scored          EventKind = "scored"
	ObjectiveMet    EventKind = "objective_met"
	ObjectiveFailed EventKind = "objective_failed"
	ScenarioEnded   EventKind = "scenario_ended"
	CameraCut       EventKind = "camera_cut"

	Fault EventKind = "error"
)

// Event is something that happened. It names instances by id, since they may be
// gone by the time that it is read.
type Event struct {
	Tick  model.Ticks
	Kind  EventKind
	Actor string
	ActionRef

	Subject   string
	Class     *model.Class
	Quantity  model.Value
	Relation  string
	Into      string
	Part      bool
	From, To  string
	At        *model.Point
	Origin    *model.Point
	Step      int64 // The id of what the game is to carry out.
	Attribute *model.Attribute
	Old, New  model.Value

	Goal    string
	For     map[string]string
	Plan    []ActionRef
	Cost    model.Value
	Message string
	Detail  *Detail
	Walk    *Walk
}

// Walk is what a walking event has, unless the walk is straight and at the usual speed.
type Walk struct {
	Waypoints []model.Point // Where it turns.
	Pace      model.Value
}

// Detail is what only the events of processes, context events, scenarios and blocked goals have.
type Detail struct {
	Name          string
	Quantity      *model.Expr // What has crossed a landmark.
	Value, Points *model.Value
	Original      *EventRef
	Rewrite       []EventRef
	Reason        string
	Causes        []cause.Cause
}

// ActionRef is the use of a service, by ids.
type ActionRef struct {
	Service      *model.Service
	Action       int // As it was performed, which may be a kind of the service's.
	Target, Tool string
	// For a wait in a plan: how long it is expected to last, and what it waits for.
	Wait  model.Ticks
	Until string
}

// EventRef is a context event with the ids of its participants.
type EventRef struct {
	Event string
	For   map[string]string
}

// The kinds of event that only a game which carries out steps gets.
const (
	Cancelled   EventKind = "cancelled"
	TravelAsked EventKind = "travel_asked"
)

// ParticipantIDs gives the participants' ids by their names.
func ParticipantIDs(p model.Participants, ids [2]string) map[string]string {
	names := map[string]string{}
	for i, b := range p {
		if ids[i] != "" {
			names[b.Name] = ids[i]
		}
	}
	return names
}
