package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/world"
)

// CommandType says what a command does, and so which of its fields count.
type CommandType string

// The commands. Fields in brackets may be left out.
const (
	// Spawn adds an instance: Class, [ID, In, At, Attributes].
	Spawn CommandType = "spawn"
	// Remove takes one out: ID.
	Remove CommandType = "remove"
	// Move puts one elsewhere at once: ID, and In or At or both.
	Move CommandType = "move"
	// Set changes its attributes: ID, Attributes.
	Set CommandType = "set"
	// Perform has an actor walk up to a target and act: Actor, Action, Target,
	// [With, Service]. Events tell how it ends.
	Perform CommandType = "perform"
	// Stop ends what an actor is doing, using and told to pursue: Actor.
	Stop CommandType = "stop"
	// Pursue has an actor plan for a goal and act until it is met, before its own
	// goals: Actor, Goal.
	Pursue CommandType = "pursue"
)

// Command is something that the game does to a world.
type Command struct {
	Type CommandType `json:"type" enum:"spawn,remove,move,set,perform,stop,pursue"`

	ID    string    `json:"id,omitempty"`
	Class string    `json:"class,omitempty"`
	In    string    `json:"in,omitempty"`
	At    []float64 `json:"at,omitempty"`
	// Attributes holds numbers, booleans and the names of states.
	Attributes map[string]any `json:"attributes,omitempty"`

	Actor   string `json:"actor,omitempty"`
	Action  string `json:"action,omitempty"`
	Target  string `json:"target,omitempty"`
	With    string `json:"with,omitempty"`
	Service string `json:"service,omitempty"`
	// Goal is a goal's name or a condition.
	Goal string `json:"goal,omitempty"`
}

// Result is what became of a command.
type Result struct {
	OK    bool   `json:"ok"`
	ID    string `json:"id,omitempty"`    // Of what was spawned.
	Error string `json:"error,omitempty"` // Why it was refused.
}

type commandForm struct {
	required, optional string
	run                func(*World, Command, *Result) (commit func(), err error)
}

var commandForms = map[CommandType]commandForm{
	Spawn:   {"class", "id in at attributes", (*World).spawn},
	Remove:  {"id", "", (*World).remove},
	Move:    {"id", "in at", (*World).move},
	Set:     {"id attributes", "", (*World).set},
	Perform: {"actor action target", "with service", (*World).perform},
	Stop:    {"actor", "", (*World).stop},
	Pursue:  {"actor goal", "", (*World).pursue},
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
		"service": c.Service != "", "goal": c.Goal != "",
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

// destination reads In and At over the given defaults.
func (w *World) destination(c Command, holder sim.Handle, at model.Point) (_ sim.Handle, _ model.Point, err error) {
	if c.In != "" {
		if holder, err = w.find(c.In); err != nil {
			return 0, at, err
		}
	}
	if len(c.At) > 0 {
		at, err = model.PointFromFloats(c.At)
	}
	return holder, at, err
}

// settings lays a command's attributes over others.
func (w *World) settings(c Command, base model.Settings) (model.Settings, error) {
	var problems world.Problems
	var entries []world.Entry
	for _, name := range slices.Sorted(maps.Keys(c.Attributes)) {
		value := c.Attributes[name]
		if f, ok := value.(float64); ok && f > -5e-7 && f < 5e-7 {
			value = 0
		}
		if value == nil || value == "" {
			return nil, fmt.Errorf("the attribute %s has no value", name)
		}
		entries = append(entries, world.Entry{Name: world.Text{Value: name}, Value: world.Text{Value: fmt.Sprint(value)}})
	}
	values := w.model.Override(base, entries, &problems)
	return values, problems.Err()
}

func (w *World) spawn(c Command, r *Result) (func(), error) {
	class := w.model.Classes.Get(c.Class)
	if class == nil {
		return nil, unknown("class", c.Class, w.model.Classes.Names)
	}
	holder, at, err := w.destination(c, w.state.Outside, model.Point{})
	if err != nil {
		return nil, err
	}
	values, err := w.settings(c, class.Attributes)
	if err != nil {
		return nil, err
	}
	h, err := w.state.Spawn(c.ID, class, values, holder, at)
	if err == nil {
		r.ID = w.state.ID(h)
	}
	return nil, err
}

func (w *World) remove(c Command, _ *Result) (func(), error) {
	h, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	return nil, w.state.Remove(h)
}

func (w *World) move(c Command, _ *Result) (func(), error) {
	if c.In == "" && len(c.At) == 0 {
		return nil, errors.New("move needs the field in or at")
	}
	h, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	holder, at, err := w.destination(c, w.state.Space(h), w.state.Position(h))
	if err != nil {
		return nil, err
	}
	return nil, w.state.Place(h, holder, at)
}

func (w *World) set(c Command, _ *Result) (func(), error) {
	h, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	values, err := w.settings(c, nil)
	for _, v := range values {
		if err == nil {
			err = w.state.Set(h, v.Attribute, v.Value)
		}
	}
	return nil, err
}

func (w *World) perform(c Command, _ *Result) (func(), error) {
	action, ok := w.model.Actions.Index(c.Action)
	if !ok {
		return nil, unknown("action", c.Action, w.model.Actions.Names)
	}
	var parties [3]sim.Handle
	for i, id := range []string{c.Actor, c.Target, c.With} {
		var err error
		if id != "" {
			parties[i], err = w.find(id)
		}
		if err != nil {
			return nil, err
		}
	}
	act, err := w.state.Choose(parties[0], action, parties[1], parties[2], c.Service)
	return func() { w.state.Begin(act) }, err
}

func (w *World) stop(c Command, _ *Result) (func(), error) {
	actor, err := w.find(c.Actor)
	return func() {
		w.crowd.Order(actor, nil)
		w.state.Stop(actor)
	}, err
}

func (w *World) pursue(c Command, _ *Result) (func(), error) {
	actor, aim, err := w.aim(c.Actor, c.Goal)
	return func() { w.crowd.Order(actor, &aim) }, err
}
