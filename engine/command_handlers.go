package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/world"
)

// destination reads In and At over the given defaults.
func (w *World) destination(c Command, holder state.Handle, at model.Point) (_ state.Handle, _ model.Point, err error) {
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

func (w *World) spawn(c Command, r *CommandResult) (func(), error) {
	class, err := w.classOf(c)
	if err != nil {
		return nil, err
	}
	holder, at, err := w.destination(c, w.state.Outside, model.Point{})
	if err != nil {
		return nil, err
	}
	values, err := w.settings(c, class.Attributes)
	if err != nil {
		return nil, err
	}
	h, err := w.state.Lifecycle.Spawn(c.ID, class, values, holder, at)
	if err != nil {
		return nil, err
	}
	r.ID = w.state.ID(h)
	return nil, w.rotate(h, c)
}

func (w *World) class(name string) (*model.Class, error) {
	if class := w.model.Classes.Get(name); class != nil {
		return class, nil
	}
	return nil, unknown("class", name, w.model.Classes.Names)
}

func (w *World) rotate(h state.Handle, c Command) error {
	if len(c.Rotation) == 0 {
		return nil
	}
	rotation, err := model.PointFromFloats(c.Rotation)
	w.state.Store.Turn(h, rotation)
	return err
}

func (w *World) supply(c Command, _ *CommandResult) (func(), error) {
	class, err := w.class(c.Class)
	if err != nil {
		return nil, err
	}
	holder, err := w.find(c.In)
	if err != nil {
		return nil, err
	}
	n, err := model.FromFloat(c.Quantity)
	if err != nil || n <= 0 || n%class.Grain != 0 || class.Is(w.model.Space) {
		return nil, fmt.Errorf("%v is no quantity that there can be of %s", c.Quantity, class.Name)
	}
	return nil, w.state.Lifecycle.Create(class, int64(n/class.Grain), holder, w.state.Position(holder), "")
}

func (w *World) watch(c Command, _ *CommandResult) (_ func(), err error) {
	a := w.model.Attributes.Get(c.Attribute)
	var who state.Handle
	var class *model.Class
	switch {
	case a == nil:
		err = unknown("attribute", c.Attribute, w.model.Attributes.Names)
	case c.ID != "" && c.Class != "":
		err = fmt.Errorf("%s takes an id or a class, not both", c.Type)
	case c.ID != "":
		if who, err = w.find(c.ID); err == nil {
			if _, has := w.state.Get(who, a); !has {
				err = fmt.Errorf("%s has no attribute %s", c.ID, a.Name)
			}
		}
	case c.Class != "":
		class, err = w.class(c.Class)
	}
	return func() { w.state.Watches.Set(a, who, class, c.Type == CommandWatch) }, err
}

func (w *World) remove(c Command, _ *CommandResult) (func(), error) {
	h, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	return nil, w.state.Lifecycle.Remove(h)
}

func (w *World) move(c Command, _ *CommandResult) (func(), error) {
	if c.In == "" && len(c.At)+len(c.Rotation) == 0 || c.In == "" && c.Into != "" {
		return nil, errors.New("move needs the field in, at or rotation, and into needs in")
	}
	h, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	if err := w.rotate(h, c); err != nil || c.In == "" && len(c.At) == 0 {
		return nil, err
	}
	holder, at, err := w.destination(c, w.state.Space(h), w.state.Position(h))
	if err != nil {
		return nil, err
	}
	return nil, w.state.Movement.Place(h, holder, at, c.Into)
}

func (w *World) set(c Command, _ *CommandResult) (func(), error) {
	h, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	values, err := w.settings(c, nil)
	for _, v := range values {
		if err == nil {
			err = w.state.Effects.Set(h, v.Attribute, v.Value)
		}
	}
	return nil, err
}

func (w *World) perform(c Command, r *CommandResult) (func(), error) {
	if w.parts.Systems.Scenario.Paused() {
		return nil, errPaused
	}
	action, ok := w.model.Actions.Index(c.Action)
	if !ok {
		return nil, unknown("action", c.Action, w.model.Actions.Names)
	}
	var parties [3]state.Handle
	for i, id := range []string{c.Actor, c.Target, c.With} {
		var err error
		if id != "" {
			parties[i], err = w.find(id)
		}
		if err != nil {
			return nil, err
		}
	}
	act, err := rehearse.Choose(w.state, parties[0], action, parties[1], parties[2], c.Service)
	if err != nil && c.Free && !sim.IsFault(err) {
		return nil, nil
	} else if err != nil {
		r.Causes = causesOfRefusal(err, c.Action, c.Target)
	}
	return func() { w.state.Jobs.Begin(act) }, err
}

func (w *World) stop(c Command, _ *CommandResult) (func(), error) {
	actor, err := w.find(c.Actor)
	return func() {
		w.crowd.Order(actor, nil)
		w.state.Jobs.Stop(actor)
	}, err
}

func (w *World) pursue(c Command, _ *CommandResult) (func(), error) {
	actor, aim, err := w.resolveGoal(c.Actor, c.Goal)
	return func() { w.crowd.Order(actor, &aim) }, err
}
