package migrate

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// levels has the entries of the new file and of the one before it, by new id.
// Without the one before, nothing tells an edit from what play has done, and so
// play wins.
type levels struct {
	level, previous map[string]*model.Entry
	hasPrevious     bool
	previousFacts   [][3]string
	previousValues  map[[3]string]string
}

func (m *Migration) readLevels(f, previous *model.File) {
	m.level, m.previous = make(map[string]*model.Entry, len(f.Instances)), map[string]*model.Entry{}
	for _, entry := range f.Instances {
		m.level[entry.ID.Value] = entry
	}
	if m.hasPrevious = previous != nil; !m.hasPrevious {
		return
	}
	r := m.Renames
	for _, entry := range previous.Instances {
		m.previous[NewName(r.Instances, entry.ID.Value)] = entry
	}
	m.previousValues = map[[3]string]string{}
	for _, f := range previous.Relations {
		if len(f) < 3 {
			continue
		}
		key := [3]string{NewName(r.Instances, f[0].Value), NewName(r.Relations, f[1].Value), NewName(r.Instances, f[2].Value)}
		if len(f) == 3 {
			m.previousFacts = append(m.previousFacts, key)
		} else {
			m.previousValues[key] = f[3].Value
		}
	}
}

// placed is the one instance of that id in the new file's level, or nil.
func (m *Migration) placed(id string) *model.Instance {
	if inst := m.To.Instances.Get(id); inst != nil && m.level[id] != nil && inst.Copies() == 0 {
		return inst
	}
	return nil
}

func (m *Migration) isDeleted(h state.Handle) bool {
	id := m.newID(h)
	return m.previous[id] != nil && m.level[id] == nil && !m.old.IsSpace(h)
}

func (m *Migration) isReclassed(id string) bool {
	return m.previous[id] != nil && NewName(m.Renames.Classes, m.previous[id].Class.Value) != m.level[id].Class.Value
}

// isReset reports whether an instance's entry gives an attribute another value
// than it did.
func (m *Migration) isReset(id string, from, to *model.Attribute) bool {
	before, after := m.previous[id], m.level[id]
	if before == nil || after == nil {
		return false
	}
	read := func(rules *model.Model, entry *model.Entry, a *model.Attribute) (model.Value, bool) {
		for _, e := range entry.Attributes {
			if e.Name.Value == a.Name {
				return rules.ParseValue(a, e.Value, &model.Problems{}), true
			}
		}
		return 0, false
	}
	was, had := read(m.From, before, from)
	is, has := read(m.To, after, to)
	was, _ = m.convert(from, was)
	return had != has || had && was != is
}

// completeLevel adds the entries that are new, and follows edits to the others.
func (m *Migration) completeLevel(s *sim.Sim) error {
	var fresh, known []*model.Instance
	for _, inst := range m.To.Instances.All {
		switch h := s.Lookup(inst.ID); {
		case m.level[inst.ID] == nil:
		case h == 0 && m.isNew(s, inst):
			fresh = append(fresh, inst)
		case m.previous[inst.ID] != nil:
			known = append(known, inst)
		}
	}
	if err := m.add(s, fresh); err != nil {
		return err
	}
	for _, inst := range known {
		m.followEdits(s, inst)
	}
	for id, entry := range m.previous {
		if h := s.Lookup(id); m.level[id] == nil && (h != 0 || entry.Grid != nil || entry.Scatter != nil) {
			m.Note(Kept, "instance", id, "", "it was deleted from the level, but spaces, and what a grid or a scatter has placed, stay")
		}
	}
	if len(m.level) > 0 {
		s.Store.NoteGroups()
	}
	m.followRelations(s, fresh)
	return nil
}

func (m *Migration) isNew(s *sim.Sim, inst *model.Instance) bool {
	if m.hasPrevious {
		return m.previous[inst.ID] == nil
	}
	if inst.Copies() == 0 {
		return !s.Knows(inst.ID)
	}
	if s.Groups() != nil {
		_, placed := slices.BinarySearch(s.Groups(), inst.ID)
		return !placed && !s.Knows(inst.ID)
	}
	if !slices.ContainsFunc(m.classes, func(c *model.Class) bool { return c != nil && c.Name == inst.Class.Name }) {
		return true
	}
	m.Note(Kept, "instance", inst.ID, "", "the save is too old to say if this grid or scatter is new; if it is, give the previous file")
	return false
}

func (m *Migration) add(s *sim.Sim, fresh []*model.Instance) error {
	if len(fresh) == 0 {
		return nil
	}
	var handles []state.Handle
	var entries []*model.Instance
	givenParts := map[*model.Instance][]model.Stock{}
	for _, inst := range fresh {
		s.Store.AvoidID(inst.ID)
		if inst.Slot == model.PartSlot {
			givenParts[inst.In] = append(givenParts[inst.In], model.Stock{Class: inst.Class, Count: 1})
		}
	}
	for _, inst := range fresh {
		id := inst.ID
		if m.Note(Added, "instance", inst.Class.Name, id, "from the level"); inst.Copies() > 0 {
			id = ""
		}
		if s.InstanceCount()+max(inst.Copies(), 1)*s.Lifecycle.InstancesIn(inst.Class) > model.MaxInstances {
			return fmt.Errorf("adding %s: %w", inst.ID, sim.ErrFull)
		}
		for at := range sim.Placements(s, inst) {
			h := s.Store.Allocate(id, s.Store.TableFor(inst.Class, inst.Attributes), inst.Attributes, s.Store.ReserveAges(1))
			s.Store.Relocate(h, state.Spot{At: at})
			handles, entries = append(handles, h), append(entries, inst)
		}
	}
	for i, h := range handles {
		inst := entries[i]
		s.Store.Put(h, m.spotOf(s, inst, s.Spot(h).At))
		if s.Store.SetPose(h, inst.Rotation, inst.Offset); len(inst.Joins) == 0 {
			continue
		}
		if a, b := s.Lookup(inst.Joins[0].ID), s.Lookup(inst.Joins[1].ID); s.IsSpace(a) && s.IsSpace(b) {
			s.Store.Join(h, a)
			s.Store.Join(h, b)
		}
	}
	for i, h := range handles {
		s.Movement.RestOnSurface(h)
		s.Store.Announce(state.Created, h, 0)
		parts, _ := entries[i].Class.Lacks(givenParts[entries[i]])
		s.Lifecycle.Outfit(h, parts, entries[i].Inventory)
	}
	// Their ids stay known once they are gone, so that the next migration doesn't bring them back.
	s.Store.EndLevel()
	return nil
}

// spotOf is where an entry puts its instance, or in the default space if play has
// removed its holder.
func (m *Migration) spotOf(s *sim.Sim, inst *model.Instance, at model.Point) state.Spot {
	if inst.In == nil {
		return state.Spot{Holder: s.Outside, At: at}
	}
	holder := s.Lookup(inst.In.ID)
	if holder == 0 || s.IsSpace(holder) != inst.In.Class.Is(m.To.Space) {
		m.Note(Tuned, "instance", inst.ID, "", "its holder %s is gone, so it lies in the default space", inst.In.ID)
		return state.Spot{Holder: s.Outside, At: at}
	}
	if inst.Slot != model.PartSlot && s.Class(holder) != inst.In.Class {
		return state.Spot{Holder: holder, At: at}
	}
	return state.Spot{Holder: holder, At: at, Slot: inst.Slot}
}

func sameTexts(a, b []model.Text, names map[string]string) bool {
	return slices.EqualFunc(a, b, func(a, b model.Text) bool { return NewName(names, a.Value) == b.Value })
}

func (m *Migration) followEdits(s *sim.Sim, inst *model.Instance) {
	before, after, h := m.previous[inst.ID], m.level[inst.ID], s.Lookup(inst.ID)
	ids := m.Renames.Instances
	moved := !sameTexts(before.At, after.At, nil) || !sameTexts([]model.Text{before.In, before.PartOf}, []model.Text{after.In, after.PartOf}, ids) ||
		NewName(m.Renames.Inventories, before.Into.Value) != after.Into.Value
	if h == 0 {
		if moved && inst.Copies() > 0 {
			m.Note(Kept, "instance", inst.ID, "", "what a grid or a scatter has placed stays as it is")
		}
		return
	}
	if to := m.spotOf(s, inst, inst.At); moved && (s.Within(to.Holder, h) || s.Nesting(to.Holder) >= model.MaxNesting) {
		m.Note(Kept, "instance", inst.ID, "", "it can't go into %s, which it holds or which lies too deep", s.ID(to.Holder))
	} else if moved {
		from := s.Spot(h)
		s.Jobs.Interrupt(h)
		s.Uses.EndWhere(h, func(u *sim.Use) bool { return u.CanBeLeft() && !s.Within(u.Target, u.Actor) })
		s.Store.Put(h, to)
		s.Movement.RestOnSurface(h)
		s.Store.Announce(state.Moved, h, from.Holder)
		m.Note(Tuned, "instance", inst.ID, "", "it was moved in the level")
	}
	if !sameTexts(before.Rotation, after.Rotation, nil) || !sameTexts(before.Offset, after.Offset, nil) {
		s.Store.SetPose(h, inst.Rotation, inst.Offset)
		m.Note(Tuned, "instance", inst.ID, "", "it has a new rotation or offset in the level")
	}
	sameStock := len(before.Inventory) == len(after.Inventory)
	for i := 0; sameStock && i < len(after.Inventory); i++ {
		a, b := before.Inventory[i], after.Inventory[i]
		sameStock = NewName(m.Renames.Classes, a.Name.Value) == b.Name.Value && a.Value.Value == b.Value.Value
	}
	if !sameStock || !sameTexts(before.Joins, after.Joins, ids) {
		m.Note(Kept, "instance", inst.ID, "", "its inventory or its joins differ in the level, and it keeps those that it has")
	}
}

// followRelations makes those of the level's relations that are new, and ends
// those that were deleted.
func (m *Migration) followRelations(s *sim.Sim, fresh []*model.Instance) {
	isFresh, was, is := map[*model.Instance]bool{}, map[[3]string]bool{}, map[[3]string]bool{}
	for _, inst := range fresh {
		isFresh[inst] = true
	}
	m.followValues(s, isFresh)
	for _, f := range m.previousFacts {
		was[f] = true
	}
	relate := func(kind ChangeKind, f [3]string, how string) {
		source, target, relation := s.Lookup(f[0]), s.Lookup(f[2]), m.To.Relation(f[1])
		if source != 0 && target != 0 && s.Related(source, relation, target) != (kind == Added) {
			s.Store.Relate(source, relation, target, kind == Added)
			m.Note(kind, "relation", f[1], f[0], "%s", how)
		}
	}
	for _, f := range m.To.Facts {
		key := [3]string{f.Source.ID, m.To.Relations.Names[f.Relation], f.Target.ID}
		if is[key] = true; isFresh[f.Source] || isFresh[f.Target] || m.hasPrevious && !was[key] {
			relate(Added, key, "from the level")
		}
	}
	for _, f := range m.previousFacts {
		if !is[f] {
			relate(Dropped, f, "it was deleted from the level")
		}
	}
}
