package engine

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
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

	// Waypoints are where a walk turns or passes a door before it ends At, and Pace is a factor on the walker's speed.
	Waypoints [][]float64 `json:"waypoints,omitempty"`
	Pace      float64     `json:"pace,omitempty"`

	// Name is that of a process, a landmark, a context event, a macro-operator, or a
	// part of the scenario.
	Name     string      `json:"name,omitempty"`
	Points   float64     `json:"points,omitempty"`
	Original *Happening  `json:"original,omitempty"`
	Rewrite  []Happening `json:"rewrite,omitempty"`

	Message string `json:"message,omitempty"`
	// Reason and Causes are those of a [Plan], for a goal that is blocked. Message is then its Why.
	Reason string  `json:"reason,omitempty" enum:"unreachable,budget,unsupported"`
	Causes []Cause `json:"causes,omitempty"`
}

// events takes what has happened since the last call.
func (w *World) events() []Event {
	log := w.state.Events
	w.state.Memory.Add(log.Len() * 1000) // With what they point to, and their JSON.
	events := make([]Event, log.Len())
	for i, e := range log.Drain() {
		if w.fillEvent(&events[i], e); w.tally != nil {
			w.count(&events[i])
		}
	}
	if len(w.unread) > 0 {
		events, w.unread = append(w.unread, events...), nil
	}
	return events
}

// fillEvent writes into a blank event. An Event is large and mostly empty, and the time goes
// into the memory that is touched, so it leaves alone the groups of fields that have nothing.
func (w *World) fillEvent(out *Event, e *state.Event) {
	out.Tick, out.Type, out.ID, out.Quantity = int64(e.Tick), EventType(e.Kind), e.Subject, e.Quantity.Float()
	out.From, out.To = e.From, e.To
	if e.Actor != "" || e.Target != "" || e.Tool != "" {
		out.Actor, out.Target, out.With = e.Actor, e.Target, e.Tool
	}
	if e.Into != "" || e.Part || e.Relation != "" {
		out.Into, out.Part, out.Relation = e.Into, e.Part, e.Relation
	}
	if e.Goal != "" || e.For != nil || e.Cost != 0 || e.Message != "" {
		out.Goal, out.For, out.Cost, out.Message = e.Goal, e.For, e.Cost.Float(), e.Message
	}
	if cue := w.cue(e); cue != (model.Cue{}) {
		out.Model, out.Animation, out.Sound = cue.Model, cue.Animation, cue.Sound
	}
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
		out.At = e.At.Floats()
	}
	if a := e.Attribute; a != nil {
		out.Attribute, out.Old, out.Value = a.Name, w.model.Native(a, e.Old), w.model.Native(a, e.New)
		if e.Relation != "" {
			out.Attribute = "" // It only stands for the relation's range.
		}
	}
	if e.Walk != nil {
		out.Pace = e.Walk.Pace.Float()
		for _, p := range e.Walk.Waypoints {
			out.Waypoints = append(out.Waypoints, p.Floats())
		}
	}
	if e.Detail != nil {
		out.addDetail(e.Detail)
	}
	if e.Kind == state.Planned {
		out.Steps = w.steps(e.Plan)
	}
	w.addStep(out, e)
}

func (w *World) cue(e *state.Event) model.Cue {
	switch e.Kind {
	case state.Created, state.Transformed:
		return e.Class.Cue
	case state.CueStarted, state.CueStopped, state.ProcessStarted, state.ProcessStopped, state.ContextEvent:
		return e.Service.Cue
	case state.Started, state.Performed, state.Joined:
		cue := e.Service.Cue
		for _, action := range w.model.Actions.All[e.Action].CountsAs {
			general := w.model.Actions.All[action]
			cue.Animation, cue.Sound = cmp.Or(cue.Animation, general.Animation), cmp.Or(cue.Sound, general.Sound)
		}
		return cue
	}
	return model.Cue{}
}

// String tells the event in a line of English, whose wording may change.
func (e Event) String() string {
	if e.Type == EventNoticed {
		return e.noticeText()
	} else if e.Name != "" {
		return e.namedString()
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
	case EventCreated:
		return thing + " appears" + phrase("in", e.To)
	case EventRemoved:
		return thing + " is gone"
	case EventMoved:
		if e.From == e.To && e.At != nil {
			return fmt.Sprintf("%s moves to %v", thing, e.At)
		}
		return thing + " moves" + phrase("from", e.From) + phrase("to", e.To)
	case EventTransformed:
		return e.ID + " becomes a " + e.Class
	case EventRelated, EventUnrelated:
		if e.Value != nil {
			return fmt.Sprintf("%s(%s, %s) goes from %v to %v", e.Relation, e.ID, e.To, rounded(e.Old, e.Value), rounded(e.Value, e.Old))
		}
		return fmt.Sprintf("%s is %s to %s by %s", e.ID, e.Type, e.To, e.Relation)
	case EventEntered, EventLeft:
		return fmt.Sprintf("%s has %s %s", e.ID, e.Type, e.Target)
	case EventCueStarted:
		return fmt.Sprintf("%s starts: %s", e.ID, e.Service)
	case EventCueStopped:
		return fmt.Sprintf("%s stops: %s", e.ID, e.Service)
	case EventChanged:
		return fmt.Sprintf("%s.%s goes from %v to %v", e.ID, e.Attribute, rounded(e.Old, e.Value), rounded(e.Value, e.Old))
	case EventWalking:
		verb := " walks to "
		if e.Pace > 1 {
			verb = " runs to "
		}
		return e.Actor + verb + cmp.Or(e.Target, fmt.Sprintf("%.1f", e.At))
	case EventStarted:
		return fmt.Sprintf("%s starts: %s", e.Actor, step)
	case EventPerformed:
		return fmt.Sprintf("%s does: %s", e.Actor, step)
	case EventFailed:
		return fmt.Sprintf("%s fails: %s, since %s", e.Actor, step, e.Message)
	case EventStopped:
		return fmt.Sprintf("%s stops: %s", e.Actor, step)
	case EventAsked:
		return fmt.Sprintf("%s agrees to %s for %s", e.Actor, goal, e.From)
	case EventDeclined:
		return fmt.Sprintf("%s declines to %s for %s: %s", e.Actor, goal, e.From, e.Message)
	case EventAwaiting:
		return fmt.Sprintf("%s waits for %s", e.Actor, e.Target)
	case EventJoined:
		return fmt.Sprintf("%s joins %s: %s", e.Actor, e.Target, e.Action)
	case EventParted:
		return fmt.Sprintf("%s parts from %s", e.Actor, e.Target)
	case EventPlanned:
		steps := make([]string, len(e.Steps))
		for i, s := range e.Steps {
			steps[i] = s.String()
		}
		return fmt.Sprintf("%s plans for %s: %s", e.Actor, goal, strings.Join(steps, ", "))
	case EventGoalMet:
		return fmt.Sprintf("%s has met the goal %s", e.Actor, goal)
	case EventGoalInterrupted:
		return fmt.Sprintf("%s puts %s aside: %s", e.Actor, goal, e.Message)
	case EventGoalAbandoned:
		return fmt.Sprintf("%s gives up on %s: %s", e.Actor, goal, e.Message)
	case EventCancelled:
		return fmt.Sprintf("%s drops step %s, since %s", e.Actor, e.Step, e.Message)
	case EventTravelAsked:
		return fmt.Sprintf("%s asks the cost from %v to %v", e.Actor, e.Origin, e.At)
	case EventGoalBlocked:
		return fmt.Sprintf("%s has no plan for %s: %s", e.Actor, goal, e.Message)
	}
	return fmt.Sprintf("%s%s: %s", e.Type, phrase("in", e.ID), e.Message)
}

// rounded gives a number to two decimals, unless it would then read as the one beside it.
func rounded(value, beside any) any {
	round := func(x float64) float64 { return math.Round(x*100)/100 + 0 } // Adding 0 turns -0 into 0.
	x, isNumber := value.(float64)
	if y, _ := beside.(float64); !isNumber || round(x) == round(y) {
		return value
	}
	return strconv.FormatFloat(round(x), 'f', -1, 64)
}
