package sim

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// transform makes an instance one of another class. It keeps its id, its
// attributes, what it holds and its relations; uses of it end.
func (lc *Lifecycle) transform(h Handle, class *model.Class) error {
	s := lc.sim
	old := s.Class(h)
	if s.IsSpace(h) || old == class {
		return fmt.Errorf("%s can't become a %s", s.ID(h), class.Name)
	}
	s.Uses.endWhere(h, func(u *use) bool { return u.target == h })
	values := class.Attributes
	for _, v := range s.Attributes(h) {
		if class.Formula(v.Attribute) == nil && !v.Attribute.Counts {
			values = values.With(v.Attribute, v.Value)
		}
	}
	for held := range s.Children(h) {
		if name := s.Inventory(held); name != "" {
			slot := slices.IndexFunc(class.Inventories, func(i model.Inventory) bool { return i.Name == name })
			s.Store.put(held, Spot{holder: h, slot: uint8(max(slot, 0))})
		}
	}
	s.Store.Reclass(h, class, values)
	s.Emit(Event{Kind: Transformed, Subject: s.ID(h), Class: class, From: old.Name})
	return lc.refit(h, old)
}

// refit gives a transformed instance the parts that its new class adds to the old
// one's, and sets down what it has no room for.
func (lc *Lifecycle) refit(h Handle, old *model.Class) error {
	s := lc.sim
	class := s.Class(h)
	parts, _ := class.Lacks(old.Parts)
	for _, p := range parts {
		if err := lc.checkLimits(p.Class, p.Count, Spot{holder: h, slot: model.PartSlot}); err != nil {
			return err
		}
	}
	lc.outfit(h, parts, nil)
	for _, l := range slices.Backward(s.lots(h, nil, -1, nil)) {
		var slot uint8
		if l.instance != 0 {
			slot = s.Spot(l.instance).slot
		}
		inventory := class.Inventories[slot]
		if room := s.Movement.freeCapacity(h, slot, 0); room < 0 && inventory.Size(l.class, l.count) > 0 {
			excess := min(l.count, int64(-room/model.One))
			if l.class.Unit != nil {
				excess = min(l.count, int64(inventory.Unit.Convert(-room, l.class.Unit)))
			}
			l.count = excess
			if err := s.Movement.moveLot(l, h, s.Space(h), s.Position(h), ""); err != nil {
				return err
			}
		}
	}
	return nil
}
