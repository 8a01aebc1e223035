package sim

import (
	"iter"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/memory"
)

// New sets up the model's instances at tick 0.
func New(m *model.Model, seed uint64) *State {
	defer memory.Reserve(levelFootprint(m))()
	room := len(m.Instances.All)
	for _, inst := range m.Instances.All {
		room += int(inst.Copies())
	}
	s := empty(m)
	s.random, s.hushed, s.Muted = seed, true, []EventKind{Created}
	// Generated ids start above any that the file has taken.
	givenParts := map[*model.Instance][]model.Stock{}
	for _, inst := range m.Instances.All {
		if _, age := splitGenerated(inst.ID); age < 1e15 {
			s.serial = max(s.serial, age)
		}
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
		id, table := inst.ID, s.tableFor(inst.Class, inst.Attributes)
		parts, _ := inst.Class.Lacks(givenParts[inst])
		if inst.Copies() > 0 {
			id = ""
		}
		for at := range s.positions(inst) {
			h := s.allocate(id, table, inst.Attributes, s.nextSerial(1))
			s.thing(h).at, all = at, append(all, placed{h, inst})
			s.stockUp(h, parts, inst.Inventory)
		}
	}
	for _, p := range all {
		s.settleIn(p.h, p.inst)
	}
	for _, p := range all {
		s.rest(p.h)
	}
	for _, f := range m.Facts {
		s.setFact(fact{s.Lookup(f.Source.ID), s.Lookup(f.Target.ID), f.Relation}, true)
	}
	s.levelAge, s.hushed, s.Muted = s.serial, false, nil
	s.tellLandmarks()
	return s
}

func (s *State) settleIn(h Handle, inst *model.Instance) {
	to := spot{s.Outside, s.thing(h).at, inst.Slot}
	if inst.In != nil {
		to.holder = s.Lookup(inst.In.ID)
	}
	for _, side := range inst.Joins {
		s.join(h, s.Lookup(side.ID))
	}
	if s.put(h, to); inst.Rotation != (model.Point{}) || inst.Offset != (model.Point{}) {
		s.edit(h).rotation, s.edit(h).offset = inst.Rotation, inst.Offset
	}
}

func (s *State) join(door, space Handle) {
	s.edit(door).joins, s.doors[space] = append(s.thing(door).joins, space), append(s.doors[space], door)
}

// positions yields where an entry places its instances.
func (s *State) positions(inst *model.Instance) iter.Seq[model.Point] {
	return func(yield func(model.Point) bool) {
		for i := range max(inst.Copies(), 1) {
			at := inst.At
			if inst.Radius > 0 {
				at = s.scatter(at, inst.Radius)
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
func (s *State) scatter(centre model.Point, radius model.Value) model.Point {
	for {
		at := centre
		for axis := range at {
			if axis != s.Model.Up {
				at[axis] += s.roll(2*radius+1) - radius
			}
		}
		if centre.Distance(at) <= radius {
			return at
		}
	}
}
