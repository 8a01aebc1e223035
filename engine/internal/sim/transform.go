package sim

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// transform makes an instance one of another class. It keeps its id, its
// attributes, what it holds and its relations; uses of it end.
func (lc *Lifecycle) transform(h state.Handle, class *model.Class) error {
	s := lc.sim
	old := s.Class(h)
	if s.IsSpace(h) || old == class {
		return fmt.Errorf("%s can't become a %s", s.ID(h), class.Name)
	}
	s.Uses.EndWhere(h, func(u *Use) bool { return u.Target == h })
	values := class.Attributes
	for _, v := range s.Attributes(h) {
		if class.Formula(v.Attribute) == nil && !v.Attribute.Counts {
			values = values.With(v.Attribute, v.Value)
		}
	}
	for held := range s.Children(h) {
		if name := s.Inventory(held); name != "" {
			slot := slices.IndexFunc(class.Inventories, func(i model.Inventory) bool { return i.Name == name })
			s.Store.Put(held, state.Spot{Holder: h, Slot: uint8(max(slot, 0))})
		}
	}
	s.Store.Reclass(h, class, values)
	s.Emit(state.Event{Kind: state.Transformed, Subject: s.ID(h), Class: class, From: old.Name})
	return lc.refit(h, old)
}

// refit gives a transformed instance the parts that its new class adds to the old
// one's, and sets down what it has no room for.
func (lc *Lifecycle) refit(h state.Handle, old *model.Class) error {
	s := lc.sim
	class := s.Class(h)
	parts, _ := class.Lacks(old.Parts)
	for _, p := range parts {
		if err := lc.CheckLimits(p.Class, p.Count, state.Spot{Holder: h, Slot: model.PartSlot}); err != nil {
			return err
		}
	}
	lc.Outfit(h, parts, nil)
	for _, l := range slices.Backward(s.Lots(h, nil, -1, nil)) {
		var slot uint8
		if l.Instance != 0 {
			slot = s.Spot(l.Instance).Slot
		}
		inventory := class.Inventories[slot]
		if room := s.Movement.freeCapacity(h, slot, 0); room < 0 && inventory.Size(l.Class, l.Count) > 0 {
			excess := min(l.Count, int64(-room/model.One))
			if l.Class.Unit != nil {
				excess = min(l.Count, int64(inventory.Unit.Convert(-room, l.Class.Unit)))
			}
			l.Count = excess
			if err := s.Movement.moveLot(l, h, s.Space(h), s.Position(h), ""); err != nil {
				return err
			}
		}
	}
	return nil
}
