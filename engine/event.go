package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// EventType says what happened, and so which of an event's fields are set. Later
// releases may add types, so pass over those that you don't know.
type EventType string

// The events.
const (
	// Created, Removed and Moved have ID, Class and Quantity, and From and To
	// where there is one; the default space has no id. At is set in a space. For
	// stock, ID is the first item's and the others' numbers follow on from it. A
	// substance has no ID, and its Quantity is in Unit; its rates aren't reported.
	// Into names an inventory, and Part is set for what is attached. Created has
	// the class's Model, Animation and Sound.
	Created EventType = "created"
	Removed EventType = "removed"
	Moved   EventType = "moved"
	// Changed has ID, Attribute, Old and Value. The numbers that rates and
	// automatic services change are reported only after a Watch command.
	Changed EventType = "changed"
	// Transformed has ID, the new Class with its Model, and the old class in From.
	Transformed EventType = "transformed"
	// Related and Unrelated have ID, Relation and To.
	Related   EventType = "related"
	Unrelated EventType = "unrelated"
	// Entered and Left have ID, and in Target the instance whose extent it was.
	Entered EventType = "entered"
	Left    EventType = "left"
	// CueStarted and CueStopped have ID and Service, with the Model, Animation or
	// Sound that goes with that automatic service for as long as it is active.
	CueStarted EventType = "cue_started"
	CueStopped EventType = "cue_stopped"

	// These have Actor, Action, Target, Service and With. Walking has the end of
	// the walk in At. Started comes when an action takes time, Performed when it
	// takes effect, Failed with a Message when it doesn't, and Stopped when a
	// lasting use ends. Started and Performed have the Animation and Sound of the
	// service, or else of the action.
	Walking   EventType = "walking"
	Started   EventType = "started"
	Performed EventType = "performed"
	Failed    EventType = "failed"
	Stopped   EventType = "stopped"

	// These have Actor, Goal and For. Planned has Steps and Cost. GoalBlocked has
	// a Message, and isn't repeated while the goal stays blocked in that way.
	Planned     EventType = "planned"
	GoalMet     EventType = "goal_met"
	GoalBlocked EventType = "goal_blocked"

	// Error has ID and a Message about a mistake in the world's rules, such as a
	// division by zero. It comes once for each class and rule.
	Error EventType = "error"
)

// Event is something that happened in a world.
type Event struct {
	Tick int64     `json:"tick"`
	Type EventType `json:"type"`

	Actor   string `json:"actor,omitempty"`
	Action  string `json:"action,omitempty"`
	Target  string `json:"target,omitempty"`
	Service string `json:"service,omitempty"`
	With    string `json:"with,omitempty"`

	ID       string    `json:"id,omitempty"`
	Class    string    `json:"class,omitempty"`
	Quantity float64   `json:"quantity,omitempty"`
	Unit     string    `json:"unit,omitempty"`
	From     string    `json:"from,omitempty"`
	To       string    `json:"to,omitempty"`
	At       []float64 `json:"at,omitempty"`
	Into     string    `json:"into,omitempty"`
	Part     bool      `json:"part,omitempty"`
	Relation string    `json:"relation,omitempty"`

	Model     string `json:"model,omitempty"`
	Animation string `json:"animation,omitempty"`
	Sound     string `json:"sound,omitempty"`

	Attribute string `json:"attribute,omitempty"`
	Old       any    `json:"old,omitempty"`
	Value     any    `json:"value,omitempty"`

	Goal  string            `json:"goal,omitempty"`
	For   map[string]string `json:"for,omitempty"`
	Steps []Step            `json:"steps,omitempty"`
	Cost  float64           `json:"cost,omitempty"`

	// Step is the id of what the game is to carry out, and Seconds how long a
	// started action takes by the rules.
	Step    string    `json:"step,omitempty"`
	Seconds float64   `json:"seconds,omitempty"`
	Origin  []float64 `json:"origin,omitempty"`

	// Name is that of a process, a landmark, a context event, a macro-operator, or a
	// part of the scenario.
	Name     string      `json:"name,omitempty"`
	Points   float64     `json:"points,omitempty"`
	Original *Happening  `json:"original,omitempty"`
	Rewrite  []Happening `json:"rewrite,omitempty"`

	Message string `json:"message,omitempty"`
}

func (w *World) events() []Event {
	log := w.state.Events()
	events := make([]Event, 0, len(log))
	for i := range log {
		e := &log[i]
		out := Event{
			Tick: int64(e.Tick), Type: EventType(e.Kind), Actor: e.Actor, ID: e.Subject, Quantity: e.Quantity.Float(), Target: e.Target, With: e.Tool,
			From: e.From, To: e.To, Into: e.Into, Part: e.Part, Relation: e.Relation, Goal: e.Goal, For: e.For, Cost: e.Cost.Float(), Message: e.Message,
		}
		cue := w.cue(e)
		out.Model, out.Animation, out.Sound = cue.Model, cue.Animation, cue.Sound
		if e.Service != nil && e.Detail == nil {
			if out.Service = e.Service.Name; !e.Service.IsAutomatic() {
				out.Action = w.model.Actions.Names[e.Action]
			}
		}
		if e.Class != nil {
			if out.Class = e.Class.Name; e.Class.Unit != nil {
				out.Unit = e.Class.Unit.Name
			}
		}
		if e.At != nil {
			out.At = floats(*e.At)
		}
		if a := e.Attribute; a != nil {
			out.Attribute, out.Old, out.Value = a.Name, w.model.Native(a, e.Old), w.model.Native(a, e.New)
		}
		if e.Detail != nil {
			out.addDetail(e.Detail)
		}
		if e.Kind == sim.Planned {
			out.Steps = w.steps(e.Plan)
		}
		w.addStep(&out, e)
		events = append(events, out)
	}
	return events
}

func (w *World) cue(e *sim.Event) model.Cue {
	switch e.Kind {
	case sim.Created, sim.Transformed:
		return e.Class.Cue
	case sim.CueStarted, sim.CueStopped, sim.ProcessStarted, sim.ProcessStopped, sim.ContextEvent:
		return e.Service.Cue
	case sim.Started, sim.Performed:
		cue := e.Service.Cue
		for _, action := range w.model.Actions.All[e.Action].CountsAs {
			general := w.model.Actions.All[action]
			cue.Animation, cue.Sound = cmp.Or(cue.Animation, general.Animation), cmp.Or(cue.Sound, general.Sound)
		}
		return cue
	}
	return model.Cue{}
}

func floats(p model.Point) []float64 { return []float64{p[0].Float(), p[1].Float(), p[2].Float()} }

// String tells the event in a line of English, whose wording may change.
func (e Event) String() string {
	if e.Name != "" {
		return e.tellNamed()
	}
	step, thing, goal := Step{Action: e.Action, Target: e.Target, With: e.With}, e.ID, e.Goal
	if n := strconv.FormatFloat(e.Quantity, 'f', -1, 64); e.Unit != "" {
		thing = n + " " + e.Unit + " of " + e.Class
	} else if e.Quantity > 1 {
		thing = n + " × " + e.Class
	}
	for _, name := range slices.Sorted(maps.Keys(e.For)) {
		goal += fmt.Sprintf(" (%s: %s)", name, e.For[name])
	}
	phrase := func(word, id string) string {
		if id == "" {
			return ""
		}
		return " " + word + " " + id
	}
	switch e.Type {
	case Created:
		return thing + " appears" + phrase("in", e.To)
	case Removed:
		return thing + " is gone"
	case Moved:
		if e.From == e.To && e.At != nil {
			return fmt.Sprintf("%s moves to %v", thing, e.At)
		}
		return thing + " moves" + phrase("from", e.From) + phrase("to", e.To)
	case Transformed:
		return e.ID + " becomes a " + e.Class
	case Related, Unrelated:
		return fmt.Sprintf("%s is %s to %s by %s", e.ID, e.Type, e.To, e.Relation)
	case Entered, Left:
		return fmt.Sprintf("%s has %s %s", e.ID, e.Type, e.Target)
	case CueStarted:
		return fmt.Sprintf("%s starts: %s", e.ID, e.Service)
	case CueStopped:
		return fmt.Sprintf("%s stops: %s", e.ID, e.Service)
	case Changed:
		return fmt.Sprintf("%s.%s goes from %v to %v", e.ID, e.Attribute, e.Old, e.Value)
	case Walking:
		return e.Actor + " walks to " + cmp.Or(e.Target, fmt.Sprint(e.At))
	case Started:
		return fmt.Sprintf("%s starts: %s", e.Actor, step)
	case Performed:
		return fmt.Sprintf("%s does: %s", e.Actor, step)
	case Failed:
		return fmt.Sprintf("%s fails: %s, since %s", e.Actor, step, e.Message)
	case Stopped:
		return fmt.Sprintf("%s stops: %s", e.Actor, step)
	case Planned:
		steps := make([]string, len(e.Steps))
		for i, s := range e.Steps {
			steps[i] = s.String()
		}
		return fmt.Sprintf("%s plans for %s: %s", e.Actor, goal, strings.Join(steps, ", "))
	case GoalMet:
		return fmt.Sprintf("%s has met the goal %s", e.Actor, goal)
	case GoalInterrupted:
		return fmt.Sprintf("%s puts %s aside: %s", e.Actor, goal, e.Message)
	case GoalAbandoned:
		return fmt.Sprintf("%s gives up on %s: %s", e.Actor, goal, e.Message)
	case Cancelled:
		return fmt.Sprintf("%s drops step %s, since %s", e.Actor, e.Step, e.Message)
	case TravelAsked:
		return fmt.Sprintf("%s asks the cost from %v to %v", e.Actor, e.Origin, e.At)
	case GoalBlocked:
		return fmt.Sprintf("%s has no plan for %s: %s", e.Actor, goal, e.Message)
	}
	return fmt.Sprintf("%s%s: %s", e.Type, phrase("in", e.ID), e.Message)
}
