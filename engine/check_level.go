package engine

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// eachInstance visits the instances that the file places.
func (ck *checker) eachInstance(visit func(*world.Instance, *model.Instance)) {
	for _, decl := range ck.file.Instances {
		if inst := ck.model.Instances.Get(decl.ID.Value); inst != nil {
			visit(decl, inst)
		}
	}
}

// isA reports whether a class is of the one with that name, if the world has such a class.
func (ck *checker) isA(class *model.Class, name string) bool {
	return class.Is(ck.model.Classes.Get(name))
}

// checkIdleCharacters warns, once for each class, of characters that will never do anything by themselves.
// What merely can act may be the game's to steer, so that counts only if a goal of the file's is nobody's.
func (ck *checker) checkIdleCharacters() {
	warned := map[string]bool{}
	ck.eachInstance(func(decl *world.Instance, inst *model.Instance) {
		class := inst.Class
		isPlayer := ck.isA(class, "player") || ck.model.Scenario != nil && ck.model.Scenario.Player == inst.ID
		switch {
		case len(class.Goals) > 0 || len(class.Can) == 0 || isPlayer || warned[class.Name]:
			return
		case ck.unassigned != nil:
			ck.warn(decl.ID.Pos, "%s has no goals, so it does nothing by itself; no class lists the goal %s under goals", inst.ID, ck.unassigned.Name)
		case ck.isA(class, "animate"):
			ck.warn(decl.ID.Pos, "%s has no goals, so it does nothing by itself; list some under goals, or make it a player", inst.ID)
		}
		warned[class.Name] = true
	})
}

// checkLocks warns of locked doors that keep nobody out.
func (ck *checker) checkLocks() {
	holders := map[*model.Instance]bool{}
	for _, inst := range ck.model.Instances.All {
		holders[inst.In] = true
	}
	ck.eachInstance(func(decl *world.Instance, inst *model.Instance) {
		isLocked := slices.ContainsFunc(inst.Attributes, func(v model.Setting) bool {
			value := ck.model.Native(v.Attribute, v.Value)
			return v.Attribute.Name == "locked" && value == true || value == "locked"
		})
		isAlwaysOpen := inst.Class.Passable.IsConstant(1)
		switch joins := len(decl.Joins) > 0 || inst.Class.Blocks(); {
		case !isLocked:
		case joins && isAlwaysOpen:
			ck.warn(decl.ID.Pos, "%s is locked, but bars nothing: anyone can pass it, since its class has no condition under passable", inst.ID)
		case !joins && !isAlwaysOpen && !holders[inst] && len(inst.Inventory) == 0 && !ck.isA(inst.Class, "receptacle"):
			ck.warn(decl.ID.Pos, "%s is locked, but bars nothing: list the two spaces that it lies between under joins, or give it the extent of its gap in a wall", inst.ID)
		}
	})
}

// checkStimuli warns of context events whose stimulus never comes. The game is taken to report hits and touches.
func (ck *checker) checkStimuli() {
	m := ck.model
	raised := map[string]bool{model.HitTrigger: true, model.TouchTrigger: true}
	raised[model.EnterTrigger] = slices.ContainsFunc(m.Classes.All, func(c *model.Class) bool { return c.Extent != nil })
	raised[model.LeaveTrigger] = raised[model.EnterTrigger]
	for _, s := range m.AllServices() {
		for _, e := range s.Effects() {
			if e.Has(model.Raises) {
				raised[m.Triggers.Names[e.Index]] = true
			}
		}
	}
	for _, decl := range ck.file.ContextEvents {
		if on := decl.On; on.IsSet() && !raised[on.Value] && on.Pos.File == ck.file.Pos.File && !on.Pos.InStd() {
			ck.warn(on.Pos, "the context event %s happens only if the game reports %s: nothing in this world raises that", decl.Name.Value, on.Value)
		}
	}
}
