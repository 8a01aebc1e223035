package engine

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// HasAsset reports whether the world has the class that an asset's name alone gives.
// If not, package affordance can bake one from [World.Rules] for [World.AddClasses].
func (w *World) HasAsset(name string) bool {
	_, plain := w.model.AssetClass(name)
	return plain
}

// Rules gives the world's baked file without its level, and with the classes that it has gained. Don't change it.
func (w *World) Rules() *world.File { return w.model.Rules }

// AddClasses gives a running world the classes and actions of a baked file, and passes over its other keys. Every
// plan, timer and use goes on, and saves and migrations keep the classes. It takes as long as saving and restoring
// the world. With an error, which is [world.Problems] for mistakes in the classes, the world is as it was.
func (w *World) AddClasses(f *world.File) error {
	defer memory.Reserve(w.state.Footprint())()
	m, err := w.model.WithClasses(f.Classes, f.Actions)
	if err != nil {
		return err
	}
	parts, err := w.parts.Under(m)
	if err != nil {
		return fmt.Errorf("the world can't take the classes: %w", err)
	}
	w.unread = w.events()
	w.parts, w.model, w.state, w.crowd = parts, m, parts.Sim, parts.Crowd
	return nil
}

// classOf finds the class that a command names, by itself or by its asset.
func (w *World) classOf(c Command) (*model.Class, error) {
	switch {
	case c.Class == "" && c.Asset == "":
		return nil, fmt.Errorf("%s needs the field class or asset", c.Type)
	case c.Class != "" && c.Asset != "":
		return nil, fmt.Errorf("%s takes a class or an asset, not both", c.Type)
	case c.Class != "":
		return w.class(c.Class)
	}
	if class, _ := w.model.AssetClass(c.Asset); class != nil {
		return class, nil
	}
	return nil, fmt.Errorf("%w (give the world's file a class for it, as in `classes: {mine: {asset: NAME}}`, and bake that again; "+
		"in a world with std, a server adds one by itself, and in Go so does affordance.BakeAssets)", unknown("asset", c.Asset, w.model.Assets()))
}

func (w *World) transform(c Command, r *CommandResult) (func(), error) {
	class, err := w.classOf(c)
	if err != nil {
		return nil, err
	} else if class.Unit != nil || class.Is(w.model.Space) {
		return nil, fmt.Errorf("nothing can become a %s, which is a substance or a space", class.Name)
	}
	h, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	old := w.state.Class(h)
	if err := w.state.Lifecycle.Recast(h, class); err != nil {
		return nil, err
	}
	_, err = w.set(c, r)
	return w.rethink(h, old), err
}

// rethink has an agent notice its new class at once, even if that has no goals.
func (w *World) rethink(h state.Handle, old *model.Class) func() {
	return func() {
		if len(old.Goals) > 0 {
			w.state.Lifecycle.AddArrival(h)
		}
	}
}

// goalClass names the class that an actor has after a CommandAddGoal or a CommandRemoveGoal, with its definition if the world lacks it.
func (w *World) goalClass(c Command) (h state.Handle, name string, lacking *world.Class, err error) {
	goal, has := w.model.Goals.Get(c.Goal), c.Type == CommandAddGoal
	if h, err = w.actor(c.Actor); err != nil {
		return 0, "", nil, err
	} else if goal == nil {
		return 0, "", nil, unknown("goal", c.Goal, w.model.Goals.Names)
	}
	class := w.state.Class(h)
	if slices.Contains(class.Goals, goal) == has {
		return h, w.model.Classes.Names[class.ID], nil, nil
	}
	name, lacking = w.model.WithGoal(class, goal, has)
	return h, name, lacking, nil
}

// prepare adds the class that a command calls for, which can't be done inside a transaction.
func (w *World) prepare(c Command) (err error) {
	if c.Type != CommandAddGoal && c.Type != CommandRemoveGoal {
		return nil
	} else if _, err := c.form(); err != nil {
		return err
	}
	var lacking *world.Class
	if w.state.DryRun(func() { _, _, lacking, err = w.goalClass(c) }); lacking == nil {
		return err
	}
	return w.AddClasses(&world.File{Classes: []*world.Class{lacking}})
}

func (w *World) changeGoals(c Command, _ *CommandResult) (func(), error) {
	h, name, _, err := w.goalClass(c)
	if err != nil {
		return nil, err
	}
	old := w.state.Class(h)
	w.state.Lifecycle.SetVariant(h, w.model.Classes.Get(name))
	if c.Type == CommandAddGoal {
		err = w.checkNeeds(h, w.model.Goals.Get(c.Goal))
	}
	return w.rethink(h, old), err
}

// checkNeeds refuses a goal that reads an attribute which the actor lacks, as a world file's would be.
func (w *World) checkNeeds(actor state.Handle, goal *model.Goal) error {
	roles := [model.Roles]*model.Class{model.Actor: w.state.Class(actor)}
	for _, e := range []*model.Expr{goal.When, goal.Want, goal.Priority} {
		for n := range e.Nodes() {
			if n.Op != model.OpAttribute || !n.Args[0].IsRole(model.Actor) || !e.DependsOn(n.Attribute, &roles) {
				continue
			}
			if _, has := w.state.Get(actor, n.Attribute); !has {
				return fmt.Errorf("the goal %s reads %s, which %s lacks; a goal's gives can supply it", goal.Name, n.Attribute.Name, w.state.ID(actor))
			}
		}
	}
	return nil
}
