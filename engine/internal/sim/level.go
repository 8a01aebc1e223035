package sim

import (
	"iter"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/memory"
)

// Populate sets up the model's instances in an empty world.
func (s *Sim) Populate() {
	m := s.Model
	defer memory.Reserve(levelFootprint(m))()
	room := len(m.Instances.All)
	for _, inst := range m.Instances.All {
		room += int(inst.Copies())
	}
	s.Events.MuteAll, s.Events.Muted = true, []EventKind{Created}
	givenParts := map[*model.Instance][]model.Stock{}
	for _, inst := range m.Instances.All {
		s.Store.AvoidID(inst.ID)
		if inst.Slot == model.PartSlot {
			givenParts[inst.In] = append(givenParts[inst.In], model.Stock{Class: inst.Class, Count: max(inst.Copies(), 1)})
		}
	}
	type placed struct {
		h    Handle
		inst *model.Instance
	}
	all := make([]placed, 0, room)
	for _, inst := range m.Instances.All {
		id, table := inst.ID, s.Store.tableFor(inst.Class, inst.Attributes)
		parts, _ := inst.Class.Lacks(givenParts[inst])
		if inst.Copies() > 0 {
			id = ""
		}
		for at := range placements(s, inst) {
			h := s.Store.allocate(id, table, inst.Attributes, s.Store.reserveAges(1))
			s.Store.relocate(h, Spot{at: at})
			all = append(all, placed{h, inst})
			s.Lifecycle.outfit(h, parts, inst.Inventory)
		}
	}
	for _, p := range all {
		settleIn(s, p.h, p.inst)
	}
	for _, p := range all {
		s.Movement.RestOnSurface(p.h)
	}
	for _, f := range m.Facts {
		s.Store.setFact(Fact{s.Lookup(f.Source.ID), s.Lookup(f.Target.ID), f.Relation}, true)
	}
	s.Store.EndLevel()
	s.Events.MuteAll, s.Events.Muted = false, nil
	runAll(s.Hooks.Started)
}

func settleIn(s *Sim, h Handle, inst *model.Instance) {
	to := Spot{s.Outside, s.Spot(h).at, inst.Slot}
	if inst.In != nil {
		to.holder = s.Lookup(inst.In.ID)
	}
	for _, side := range inst.Joins {
		s.Store.join(h, s.Lookup(side.ID))
	}
	s.Store.put(h, to)
	s.Store.SetPose(h, inst.Rotation, inst.Offset)
}

func (s *Store) join(door, space Handle) {
	s.edit(door).joins, s.doors[space] = append(s.thing(door).joins, space), append(s.doors[space], door)
}

// placements yields where an entry places its instances.
func placements(s *Sim, inst *model.Instance) iter.Seq[model.Point] {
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
				at[axis] += s.Store.roll(2*radius+1) - radius
			}
		}
		if centre.Distance(at) <= radius {
			return at
		}
	}
}
