package sim

import (
	"iter"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/memory"
)

// Populate sets up the model's instances in an empty world.
func (s *Sim) Populate() {
	m := s.Model
	defer memory.Reserve(state.LevelFootprint(m))()
	room := len(m.Instances.All)
	for _, inst := range m.Instances.All {
		room += int(inst.Copies())
	}
	s.Events.MuteAll, s.Events.Muted = true, []state.EventKind{state.Created}
	givenParts := map[*model.Instance][]model.Stock{}
	for _, inst := range m.Instances.All {
		s.Store.AvoidID(inst.ID)
		if inst.Slot == model.PartSlot {
			givenParts[inst.In] = append(givenParts[inst.In], model.Stock{Class: inst.Class, Count: max(inst.Copies(), 1)})
		}
	}
	type placed struct {
		h    state.Handle
		inst *model.Instance
	}
	all := make([]placed, 0, room)
	for _, inst := range m.Instances.All {
		id, table := inst.ID, s.Store.TableFor(inst.Class, inst.Attributes)
		parts, _ := inst.Class.Lacks(givenParts[inst])
		if inst.Copies() > 0 {
			id = ""
		}
		for at := range Placements(s, inst) {
			h := s.Store.Allocate(id, table, inst.Attributes, s.Store.ReserveAges(1))
			s.Store.Relocate(h, state.Spot{At: at})
			all = append(all, placed{h, inst})
			s.Lifecycle.Outfit(h, parts, inst.Inventory)
		}
	}
	for _, p := range all {
		settleIn(s, p.h, p.inst)
	}
	for _, p := range all {
		s.Movement.RestOnSurface(p.h)
	}
	for _, f := range m.Facts {
		s.Store.SetFact(state.Fact{Source: s.Lookup(f.Source.ID), Target: s.Lookup(f.Target.ID), Relation: f.Relation}, true)
	}
	for _, v := range m.Values {
		s.Store.SetValue(s.Lookup(v.Source.ID), v.Relation, s.Lookup(v.Target.ID), v.Value)
	}
	s.Store.EndLevel()
	s.Events.MuteAll, s.Events.Muted = false, nil
	runAll(s.Hooks.Started)
}

func settleIn(s *Sim, h state.Handle, inst *model.Instance) {
	to := state.Spot{Holder: s.Outside, At: s.Spot(h).At, Slot: inst.Slot}
	if inst.In != nil {
		to.Holder = s.Lookup(inst.In.ID)
	}
	for _, side := range inst.Joins {
		s.Store.Join(h, s.Lookup(side.ID))
	}
	s.Store.Put(h, to)
	s.Store.SetPose(h, inst.Rotation, inst.Offset)
}

// Placements yields where an entry places its instances.
func Placements(s *Sim, inst *model.Instance) iter.Seq[model.Point] {
	return func(yield func(model.Point) bool) {
		for i := range max(inst.Copies(), 1) {
			at := inst.At
			if inst.Radius > 0 {
				at = scatter(s, at, inst.Radius)
			}
			for axis := 0; axis < len(at) && inst.Copies() > 0; axis++ {
				at[axis] += inst.Spacing[axis] * model.Value(i%inst.Count[axis])
				i /= inst.Count[axis]
			}
			if !yield(at) {
				return
			}
		}
	}
}

// scatter picks a point of a level disc.
func scatter(s *Sim, centre model.Point, radius model.Value) model.Point {
	for {
		at := centre
		for axis := range at {
			if axis != s.Model.Up {
				at[axis] += s.Store.Roll(2*radius+1) - radius
			}
		}
		if centre.Distance(at) <= radius {
			return at
		}
	}
}
