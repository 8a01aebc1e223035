package state

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// ReserveAges reserves n ages and returns the first.
func (s *Store) ReserveAges(n int64) int64 {
	Assign(&s.Undo, &s.serial, s.serial+n)
	return s.serial - n + 1
}

// Allocate makes an instance that is nowhere yet. With no id it has the one that
// its class and age give.
func (s *Store) Allocate(id string, table *Table, values model.Settings, age int64) Handle {
	s.grow(table.rowBytes)
	var index uint32
	reused := len(s.free) > 0
	if reused {
		index, s.free = s.free[len(s.free)-1], s.free[:len(s.free)-1]
	} else {
		index = s.things.grow()
	}
	t := s.things.at(index)
	const generations = 1 << 30
	before := t.self
	h := (before>>32+1)%generations<<32 | Handle(index)
	row := table.add(h, s.draw(values))
	t.self, t.table, t.row, t.age, t.extras = h, table, row, age, noExtras
	s.count++
	s.register(h, id)
	if table.tracked {
		s.trackLayout(table)
		s.TrackMove(h)
	}
	if s.Undo.depth == 0 {
		if len(table.attached)+len(table.class.Goals) > 0 {
			s.Owner.Arrived(h)
		}
		return h
	}
	s.Undo.OnUndo(func() {
		s.count--
		s.dropRow(table, row)
		if *t = (thing{self: before}); reused {
			s.free = append(s.free, index)
		} else {
			s.things.used--
		}
	})
	s.Undo.OnCommit(func() { s.Owner.Arrived(h) })
	return h
}

// Delete removes an instance that is nowhere, holds nothing and has no relations.
func (s *Store) Delete(h Handle) {
	s.noteLoss(s.Class(h))
	s.unregister(h)
	s.vacateRow(h)
	Assign(&s.Undo, &s.count, s.count-1)
	s.Undo.OnCommit(func() {
		s.Owner.Releasing(h)
		s.releaseKnowledge(h)
		t := s.thing(h)
		for _, space := range t.joins {
			s.doors[space] = lists.Without(s.doors[space], h)
		}
		s.freeName(t)
		*t = thing{self: h, extras: noExtras}
		s.free = append(s.free, h.index())
	})
}

func (s *Store) noteLoss(class *model.Class) {
	if !s.lost[class.ID] {
		Assign(&s.Undo, &s.lost[class.ID], true)
	}
}

// HasRunOut reports whether there were things of exactly that class, and none is left.
func (s *View) HasRunOut(class *model.Class) bool {
	instances, stockists := s.Population(class)
	return s.lost[class.ID] && instances+stockists == 0
}

// Mint makes a new instance in a holder that is no space, outside any transaction and without
// waking anything. It is much quicker than Allocate and Put.
func (s *Store) Mint(table *Table, holder Handle) Handle {
	s.serial++
	h := s.Allocate("", table, table.class.Attributes, s.serial)
	t := s.thing(h)
	t.holder = holder
	s.link(t)
	s.index.markMoved(h)
	return h
}

// Reclass moves an instance to the table of another class. It keeps its id.
func (s *Store) Reclass(h Handle, class *model.Class, values model.Settings) {
	if s.thing(h).name == 0 {
		s.register(h, s.ID(h))
	}
	s.noteLoss(s.Class(h))
	s.TrackMove(h)
	s.Undo.OnUndo(func() { s.noteExtent(h) })
	s.noteExtent(h)
	s.vacateRow(h)
	t, table := s.thing(h), s.TableFor(class, values)
	t.table, t.row = table, table.add(h, s.draw(values))
	s.index.markMoved(h)
	s.noteExtent(h)
	s.Undo.OnUndo(func() {
		s.noteExtent(h)
		s.dropRow(table, int32(len(table.rows)-1))
		s.index.markMoved(h)
	})
	s.trackLayout(table)
	s.TrackMove(h)
	s.Undo.OnCommit(func() { s.Owner.Arrived(h) })
	s.Changes.Note(TopicContents, s.Holder(h))
	s.Changes.NoteShift(h)
}
