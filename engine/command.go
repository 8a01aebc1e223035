package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// CommandType says what a command does, and so which of its fields count.
type CommandType string

// The commands. Fields in brackets may be left out.
const (
	// Spawn adds an instance: Class, [ID, In, At, Rotation, Attributes].
	Spawn CommandType = "spawn"
	// Remove takes one out: ID.
	Remove CommandType = "remove"
	// Move puts one elsewhere at once: ID, some of In, Into, At and Rotation,
	// and [Actor], who did it.
	Move CommandType = "move"
	// Set changes its attributes: ID, Attributes.
	Set CommandType = "set"
	// Perform has an actor walk up to a target and act: Actor, Action, Target,
	// [With, Service, Free]. Events tell how it ends. With Free any action is
	// allowed, and one that wouldn't work just does nothing.
	Perform CommandType = "perform"
	// Stop ends what an actor is doing, using and told to pursue: Actor.
	Stop CommandType = "stop"
	// Pursue has an actor plan for a goal and act until it is met, before its own
	// goals: Actor, Goal.
	Pursue CommandType = "pursue"
	// Supply puts stock or a substance into a holder: Class, In, Quantity.
	Supply CommandType = "supply"
	// Relate and Unrelate make and end a relation: ID, Relation, Target.
	Relate   CommandType = "relate"
	Unrelate CommandType = "unrelate"
	// Watch asks for a Changed event in every tick in which an attribute changes,
	// by rates too, until an Unwatch with the same fields: Attribute, [ID or Class].
	Watch   CommandType = "watch"
	Unwatch CommandType = "unwatch"
)

// Command is something that the game does to a world.
type Command struct {
	Type CommandType `json:"type" enum:"spawn,remove,move,set,perform,stop,pursue,supply,relate,unrelate,watch,unwatch,delegate,undelegate,done,fail,locate,control,release,block,unblock,travel,report,input,configure"`

	ID        string    `json:"id,omitempty"`
	Class     string    `json:"class,omitempty"`
	In        string    `json:"in,omitempty"`
	At        []float64 `json:"at,omitempty"`
	Into      string    `json:"into,omitempty"`
	Rotation  []float64 `json:"rotation,omitempty"`
	Quantity  float64   `json:"quantity,omitempty"`
	Relation  string    `json:"relation,omitempty"`
	Attribute string    `json:"attribute,omitempty"`
	// Attributes holds numbers, booleans, the names of states, and text such as "5 kg".
	Attributes map[string]any `json:"attributes,omitempty"`

	Actor   string `json:"actor,omitempty"`
	Action  string `json:"action,omitempty"`
	Target  string `json:"target,omitempty"`
	With    string `json:"with,omitempty"`
	Service string `json:"service,omitempty"`
	Free    bool   `json:"free,omitempty"`
	// Goal is a goal's name or a condition.
	Goal string `json:"goal,omitempty"`

	// Step is the id that an event gave.
	Step      string     `json:"step,omitempty"`
	Message   string     `json:"message,omitempty"`
	Seconds   float64    `json:"seconds,omitempty"`
	Positions []Position `json:"positions,omitempty"`
	Origin    []float64  `json:"origin,omitempty"`
	Cost      float64    `json:"cost,omitempty"`

	Trigger    string   `json:"trigger,omitempty"`
	Strength   *float64 `json:"strength,omitempty"`
	Input      string   `json:"input,omitempty"`
	Difficulty string   `json:"difficulty,omitempty"`
	Causality  *float64 `json:"causality,omitempty"`
}

// Result is what became of a command.
type Result struct {
	OK    bool   `json:"ok"`
	ID    string `json:"id,omitempty"`    // Of what was spawned.
	Error string `json:"error,omitempty"` // Why it was refused.
	// Skipped has the ids, of a step or among Positions, that it passed over.
	Skipped []string `json:"skipped,omitempty"`
}

type commandForm struct {
	required, optional string
	run                func(*World, Command, *Result) (commit func(), err error)
}

var commandForms = map[CommandType]commandForm{
	Spawn:    {"class", "id in at rotation attributes", (*World).spawn},
	Remove:   {"id", "", (*World).remove},
	Move:     {"id", "in into at rotation actor", (*World).forcedMove},
	Set:      {"id attributes", "", (*World).set},
	Perform:  {"actor action target", "with service free", (*World).perform},
	Stop:     {"actor", "", (*World).stop},
	Pursue:   {"actor goal", "", (*World).pursue},
	Supply:   {"class in quantity", "", (*World).supply},
	Relate:   {"id relation target", "", (*World).relate},
	Unrelate: {"id relation target", "", (*World).relate},
	Watch:    {"attribute", "id class", (*World).watch},
	Unwatch:  {"attribute", "id class", (*World).watch},

	Delegate:   {"", "actor seconds", (*World).delegate},
	Control:    {"actor", "", (*World).control},
	Release:    {"actor", "", (*World).control},
	Undelegate: {"", "actor", (*World).delegate},
	Done:       {"step", "", (*World).endStep},
	Fail:       {"step", "message seconds", (*World).endStep},
	Locate:     {"", "positions", (*World).locate},
	Block:      {"actor target seconds", "", (*World).block},
	Unblock:    {"actor target", "", (*World).block},
	Travel:     {"origin at", "cost", (*World).travel},

	Report:    {"trigger id", "target strength", (*World).report},
	Input:     {"input", "", (*World).input},
	Configure: {"", "difficulty causality", (*World).configure},
}

// do runs a command in two parts: what can be refused, all or none, and then
// what starts or stops activity, which can't be taken back.
func (w *World) do(c Command) (r Result) {
	var commit func()
	err := w.state.Atomically(func() error {
		form, err := c.form()
		if err == nil {
			commit, err = form.run(w, c, &r)
		}
		return err
	})
	if err != nil {
		return Result{Error: err.Error()}
	}
	if commit != nil {
		commit()
	}
	r.OK = true
	return r
}

func (c Command) form() (commandForm, error) {
	form, ok := commandForms[c.Type]
	if !ok {
		var types []string
		for t := range commandForms {
			types = append(types, string(t))
		}
		return form, unknown("type of command", string(c.Type), types)
	}
	given := map[string]bool{
		"id": c.ID != "", "class": c.Class != "", "in": c.In != "", "at": len(c.At) > 0, "attributes": len(c.Attributes) > 0,
		"actor": c.Actor != "", "action": c.Action != "", "target": c.Target != "", "with": c.With != "",
		"service": c.Service != "", "goal": c.Goal != "", "into": c.Into != "", "free": c.Free, "rotation": len(c.Rotation) > 0,
		"quantity": c.Quantity != 0, "relation": c.Relation != "", "attribute": c.Attribute != "",
		"step": c.Step != "", "message": c.Message != "", "seconds": c.Seconds != 0, "positions": len(c.Positions) > 0,
		"origin": len(c.Origin) > 0, "cost": c.Cost != 0,
		"trigger": c.Trigger != "", "strength": c.Strength != nil, "input": c.Input != "", "difficulty": c.Difficulty != "", "causality": c.Causality != nil,
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch required := slices.Contains(strings.Fields(form.required), name); {
		case required && !given[name]:
			return form, fmt.Errorf("%s needs the field %s", c.Type, name)
		case given[name] && !required && !slices.Contains(strings.Fields(form.optional), name):
			return form, fmt.Errorf("%s has no field %s", c.Type, name)
		}
	}
	return form, nil
}
