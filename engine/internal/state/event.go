package state

import (
	"slices"
	"unsafe"

	"github.com/kbd/kbd/engine/internal/lists"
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

	Fault EventKind = "error"
)

// Event is something that happened. It names instances by id, since they may be
// depended on the time that it is read.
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
}

// Detail is what only the events of processes, context events and scenarios have.
type Detail struct {
	Name          string
	Quantity      *model.Expr // What has crossed a landmark.
	Value, Points *model.Value
	Original      *EventRef
	Rewrite       []EventRef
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

// EventLog has the events that the game hasn't taken yet.
type EventLog struct {
	// Muted has the kinds of event that nobody wants.
	Muted []EventKind
	// MuteAll is set while a level is loaded, and while what holds during a use is worked out afresh.
	MuteAll bool
	// MuteChanges is set during automatic and continuous effects, whose changes to numbers are too many to report.
	MuteChanges bool
	// Flowing is set while a rate is applied. What substances do then isn't reported.
	Flowing bool

	list []Event
}

// Emit adds an event to the log, unless it is muted.
func (s *Store) Emit(e Event) {
	if e.Tick = s.Now; !s.Events.IsMuted(e.Kind) && !s.Events.MuteAll && (!s.Events.Flowing || e.Class == nil || e.Class.Unit == nil) {
		if len(s.Events.list) == cap(s.Events.list) {
			s.Memory.Add(2 * len(s.Events.list) * int(unsafe.Sizeof(e)))
		}
		s.Events.list = lists.Push(s.Events.list, e)
	}
}

// IsMuted reports whether nobody wants events of a kind.
func (l *EventLog) IsMuted(kind EventKind) bool { return slices.Contains(l.Muted, kind) }

// Take returns what has happened since the last call.
func (l *EventLog) Take() []Event {
	list := l.list
	l.list = nil
	return list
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

// Blame runs f, and names the actor in the events of the moves that f makes.
func (s *Store) Blame(actor Handle, f func() error) error {
	first, id := len(s.Events.list), s.ID(actor)
	err := f()
	for i := first; i < len(s.Events.list); i++ {
		if e := &s.Events.list[i]; e.Kind == Moved {
			e.Actor = id
		}
	}
	return err
}

// Announce tells of an instance that has come to be where it is.
func (s *Store) Announce(kind EventKind, h, from Handle) {
	if !s.Events.IsMuted(kind) {
		s.Emit(Event{
			Kind: kind, Subject: s.ID(h), Class: s.Class(h), Quantity: model.One,
			From: s.ID(from), To: s.ID(s.Holder(h)), At: s.loosePosition(h), Into: s.Inventory(h), Part: s.IsPart(h),
		})
	}
}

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
