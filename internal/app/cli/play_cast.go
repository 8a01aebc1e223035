package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// playerClass is the generic library's class for a game's player.
const playerClass = "player"

// cast readies a baked file for a person to play in, and gives the id of their actor.
func cast(f *world.File, actor string) (*world.File, string, error) {
	// The file's own mistakes come first, as it was written.
	w, err := engine.New(f, engine.Options{})
	if err != nil {
		return nil, "", err
	}
	out := *f
	if actor == "" {
		actor, err = defaultActor(&out, w)
	} else if _, err = w.Actions(engine.ActionQuery{Actor: actor, Target: actor}); err != nil {
		err = fmt.Errorf("--%w", err)
	}
	if err != nil {
		return nil, "", err
	}
	if named(out.Instances, actor) {
		out.Goals = lessActor(f.Goals, actor)
	}
	return &out, actor, nil
}

func named(instances []*world.Instance, id string) bool {
	return slices.ContainsFunc(instances, func(inst *world.Instance) bool { return inst.ID.Value == id && inst.Grid == nil && inst.Scatter == nil })
}

// lessActor copies goals so that they never start for one actor, which a person steers.
func lessActor(goals []*world.Goal, actor string) (out []*world.Goal) {
	for _, original := range goals {
		g, when := *original, "actor != id("+strconv.Quote(actor)+")"
		// To compare with an instance that is gone would make the whole condition false.
		when = "(!exists(id(" + strconv.Quote(actor) + ")) || " + when + ")"
		if g.When.IsSet() {
			when += " && (" + g.When.Value + "\n)"
		}
		g.When.Value = when
		out = append(out, &g)
	}
	return out
}

// defaultActor takes the level's player, or else adds one to the file if there is a
// class for that, or else takes the first instance that can do anything.
func defaultActor(f *world.File, w *engine.World) (string, error) {
	players, noClass := w.Instances(engine.InstanceQuery{Class: playerClass, Limit: new(1)})
	if len(players) > 0 {
		return players[0].ID, nil
	}
	if named(f.Instances, playerClass) {
		return playerClass, nil
	}
	first := firstCharacter(f, w)
	if noClass == nil {
		addPlayer(f, w, first)
		return playerClass, nil
	}
	if first == nil {
		return "", errors.New("nobody in this world can do anything; give an instance's class a can, or include std to get a player")
	}
	return first.ID, nil
}

// firstCharacter finds the oldest instance whose class has abilities or goals.
func firstCharacter(f *world.File, w *engine.World) *engine.Instance {
	able := map[string]bool{}
	for _, class := range classesOf(f) {
		if len(class.Can)+len(class.Goals) == 0 {
			continue
		}
		if found, _ := w.Instances(engine.InstanceQuery{Class: class.Name.Value, Limit: new(1)}); len(found) > 0 {
			able[found[0].ID] = true
		}
	}
	all, _ := w.Instances(engine.InstanceQuery{}) // It names nothing that could be unknown.
	if i := slices.IndexFunc(all, func(inst engine.Instance) bool { return able[inst.ID] }); i >= 0 {
		return &all[i]
	}
	return nil
}

// addPlayer adds a player who can also do the file's own actions. It starts by the
// given character or else at the origin, in the first space if there is one.
func addPlayer(f *world.File, w *engine.World, beside *engine.Instance) {
	text := func(value string) world.Text { return world.Text{Value: value, Pos: f.Pos} }
	class := &world.Class{Name: text("visitor"), Is: []world.Text{text(playerClass)}}
	for slices.ContainsFunc(classesOf(f), func(c *world.Class) bool { return c.Name.Value == class.Name.Value }) {
		class.Name.Value += "_"
	}
	for _, action := range actionNames(f) {
		class.Can = append(class.Can, text(action))
	}
	player := &world.Instance{ID: text(playerClass), Class: class.Name}
	if beside != nil {
		player.In = text(spaceOf(w, beside.ID))
		for _, coordinate := range beside.At {
			player.At = append(player.At, text(strconv.FormatFloat(coordinate, 'f', -1, 64)))
		}
	} else if spaces, _ := w.Instances(engine.InstanceQuery{Class: "space", Limit: new(1)}); len(spaces) > 0 {
		player.In = text(spaces[0].ID)
	}
	f.Classes, f.Instances = append(slices.Clip(f.Classes), class), append(slices.Clip(f.Instances), player)
}

// spaceOf gives the id of the space that something is or lies in, at any depth. The
// default space has none.
func spaceOf(w *engine.World, id string) string {
	spaces, _ := w.Instances(engine.InstanceQuery{Class: "space"}) // That class is built in.
	for id != "" && !slices.ContainsFunc(spaces, func(space engine.Instance) bool { return space.ID == id }) {
		inst, _ := w.Instance(id) // What is gone lies nowhere.
		id = inst.In
	}
	return id
}

func classesOf(f *world.File) []*world.Class {
	return slices.Concat(f.Materials, f.Categories, f.Classes)
}

func servicesOf(f *world.File) (services []*world.Service) {
	for _, class := range classesOf(f) {
		services = append(services, class.Services...)
	}
	for _, inst := range f.Instances {
		services = append(services, inst.Services...)
	}
	return services
}

// actionNames lists every action that a file names, in alphabetical order.
func actionNames(f *world.File) (names []string) {
	for _, a := range f.Actions {
		names = append(names, a.Name.Value)
	}
	for _, class := range classesOf(f) {
		for _, action := range class.Can {
			names = append(names, action.Value)
		}
	}
	for _, s := range servicesOf(f) {
		if s.Action.IsSet() {
			names = append(names, s.Action.Value)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
