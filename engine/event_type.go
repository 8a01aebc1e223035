package engine

// EventType says what happened, and so which of an event's fields are set. Later
// releases may add types, so pass over those that you don't know.
type EventType string

// The events.
const (
	// EventCreated, EventRemoved and EventMoved have ID, Class and Quantity, and From and
	// To where there is one; the default space has no id. At is set in a space. For stock,
	// ID is the first item's and the others' numbers follow on from it. A substance has no
	// ID, and its Quantity is in Unit; its rates aren't reported. Into names an inventory,
	// and Part is set for what is attached. EventCreated has the class's Model, Animation
	// and Sound.
	EventCreated EventType = "created"
	EventRemoved EventType = "removed"
	EventMoved   EventType = "moved"
	// EventChanged has ID, Attribute, Old and Value. The numbers that rates and automatic
	// services change are reported only after a CommandWatch.
	EventChanged EventType = "changed"
	// EventTransformed has ID, the new Class with its Model, and the old class in From.
	EventTransformed EventType = "transformed"
	// EventRelated and EventUnrelated have ID, Relation and To. For a valued relation they have Old
	// and Value too, and EventUnrelated is for a return to the default.
	EventRelated   EventType = "related"
	EventUnrelated EventType = "unrelated"
	// EventEntered and EventLeft have ID, and in Target the instance whose extent it was.
	EventEntered EventType = "entered"
	EventLeft    EventType = "left"
	// EventCueStarted and EventCueStopped have ID and Service, with the Model, Animation
	// or Sound that goes with that automatic service for as long as it is active.
	EventCueStarted EventType = "cue_started"
	EventCueStopped EventType = "cue_stopped"

	// These have Actor, Action, Target, Service and With. EventWalking has the end of the
	// walk in At. EventStarted comes when an action takes time, EventPerformed when it
	// takes effect, EventFailed with a Message when it doesn't, and EventStopped when a
	// lasting use ends. EventStarted and EventPerformed have the Animation and Sound of
	// the service, or else of the action.
	EventWalking   EventType = "walking"
	EventStarted   EventType = "started"
	EventPerformed EventType = "performed"
	EventFailed    EventType = "failed"
	EventStopped   EventType = "stopped"

	// These have Actor, Goal and For. EventPlanned has Steps and Cost. EventGoalBlocked
	// has a Message, and isn't repeated while the goal stays blocked in that way.
	EventPlanned     EventType = "planned"
	EventGoalMet     EventType = "goal_met"
	EventGoalBlocked EventType = "goal_blocked"

	// EventError has ID and a Message about a mistake in the world's rules, such as a
	// division by zero. It comes once for each class and rule.
	EventError EventType = "error"
)

// These have Actor, Goal, For and a Message.
const (
	// EventGoalInterrupted comes when an agent puts a goal aside for a more urgent one.
	EventGoalInterrupted EventType = "goal_interrupted"
	// EventGoalAbandoned comes when it has waited for a goal as long as it will.
	EventGoalAbandoned EventType = "goal_abandoned"
)

// The owner's part in what is done together. Each has the owner as Actor, the other as Target, Action and Service.
const (
	// EventAwaiting comes when the owner stops for one who is coming near.
	EventAwaiting EventType = "awaiting"
	// EventJoined comes when the action starts, with its Animation, Sound and Seconds.
	EventJoined EventType = "joined"
	// EventParted comes when the owner is free again, however the action has ended.
	EventParted EventType = "parted"
)

// What characters learn from one another. Each has the one who learns as Actor.
const (
	// EventAsked and EventDeclined come when it is asked for a Goal, with For, by the one in From, and
	// agrees or doesn't. EventDeclined has a Message.
	EventAsked    EventType = "asked"
	EventDeclined EventType = "declined"
	// EventNoticed comes when it first knows of an incident: its Name, the doer in ID, and Target. Message
	// is the word seen, heard or told, and for the last From is the teller.
	EventNoticed EventType = "noticed"
)

// The events for a game that carries out steps itself.
const (
	// EventCancelled has the Step that the game should drop, a Message, and the fields of
	// the event that gave the step.
	EventCancelled EventType = "cancelled"
	// EventTravelAsked has Actor, Origin and At, for a CommandTravel to answer.
	EventTravelAsked EventType = "travel_asked"
)

// The events of processes and context events. Each has a Name.
const (
	// EventProcessStarted and EventProcessStopped have the participants in For, and the
	// process's Model, Animation and Sound.
	EventProcessStarted EventType = "process_started"
	EventProcessStopped EventType = "process_stopped"
	// EventLandmarkReached and EventLandmarkLeft have ID and the quantity's Value, with
	// its Attribute and Unit where it has them.
	EventLandmarkReached EventType = "landmark_reached"
	EventLandmarkLeft    EventType = "landmark_left"
	// EventContextEvent has its subject in ID, the participants in For, and its Model,
	// Animation and Sound. The events of its effects follow.
	EventContextEvent EventType = "context_event"
	// EventRewritten has the macro-operator's Name, the Original, all that happens in its
	// place in Rewrite, and in Value how far that strays.
	EventRewritten EventType = "rewritten"
)

// The events of a scenario. Each has a Name, and in Message the text that the file
// gives for it.
const (
	EventContextEntered EventType = "context_entered"
	EventContextLeft    EventType = "context_left"
	// EventTriggered is for a trigger, and EventScored for one that has Points.
	EventTriggered EventType = "triggered"
	EventScored    EventType = "scored"
	// EventObjectiveMet has Points too.
	EventObjectiveMet    EventType = "objective_met"
	EventObjectiveFailed EventType = "objective_failed"
	// EventScenarioEnded has the outcome, won or lost, as its Name.
	EventScenarioEnded EventType = "scenario_ended"
	// EventCameraCut has the Name of one of the Scenario's Cameras.
	EventCameraCut EventType = "camera_cut"
)
