package sim

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// transform makes an instance one of another class. It keeps its id, its
// attributes, what it holds and its relations; uses of it end.
func (s *State) transform(h Handle, class *model.Class) error {
	old := s.Class(h)
	if s.IsSpace(h) || old == class {
		return fmt.Errorf("%s can't become a %s", s.ID(h), class.Name)
	}
	s.endUses(h, func(u *use) bool { return u.target == h })
	values := class.Attributes
	for _, v := range s.Attributes(h) {
		if class.Formula(v.Attribute) == nil && !v.Attribute.Counts {
			values = values.With(v.Attribute, v.Value)
		}
	}
	if s.thing(h).name == 0 {
		s.enrol(h, s.ID(h))
	}
	for held := range s.held(h) {
		if name := s.Inventory(held); name != "" {
			slot := slices.IndexFunc(class.Inventories, func(i model.Inventory) bool { return i.Name == name })
			s.put(held, spot{holder: h, slot: uint8(max(slot, 0))})
		}
	}
	s.stir(h)
	s.vacateRow(h)
	t, table := s.thing(h), s.tableFor(class, values)
	t.table, t.row = table, table.add(h, values)
	s.Atlas.touch(h)
	s.onUndo(func() {
		s.dropRow(table, int32(len(table.rows)-1))
		s.Atlas.touch(h)
	})
	s.unbind(table)
	s.stir(h)
	s.onCommit(func() { s.arrive(h) })
	s.changed(contents, s.Holder(h))
	s.touch(h)
	s.Emit(Event{Kind: Transformed, Subject: s.ID(h), Class: class, From: old.Name})
	return s.refit(h, old)
}

// refit gives a transformed instance the parts that its new class adds to the old
// one's, and sets down what it has no room for.
func (s *State) refit(h Handle, old *model.Class) error {
	class := s.Class(h)
	parts, _ := class.Lacks(old.Parts)
	for _, p := range parts {
		if err := s.roomFor(p.Class, p.Count, spot{holder: h, slot: model.PartSlot}); err != nil {
			return err
		}
	}
	s.stockUp(h, parts, nil)
	for _, l := range slices.Backward(s.lots(h, nil, -1, nil)) {
		var slot uint8
		if l.instance != 0 {
			slot = s.thing(l.instance).slot
		}
		inventory := class.Inventories[slot]
		if room := s.room(h, slot, 0); room < 0 && inventory.Size(l.class, l.count) > 0 {
			excess := min(l.count, int64(-room/model.One))
			if l.class.Unit != nil {
				excess = min(l.count, int64(inventory.Unit.Convert(-room, l.class.Unit)))
			}
			l.count = excess
			if err := s.moveLot(l, h, s.Space(h), s.Position(h), ""); err != nil {
				return err
			}
		}
	}
	return nil
}
