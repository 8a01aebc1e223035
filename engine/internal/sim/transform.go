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
	return lc.become(h, class, func(v model.Setting) bool { return !v.Attribute.Counts })
}

// Recast is the effect transform for a game that gives a character another role. An attribute that is
// still at the old class's starting value gets the new one's, so that a villager who becomes a guard is as brave as one.
// It also gets what it lacks of the new class's inventory, such as a woodcutter's axe.
func (lc *Lifecycle) Recast(h state.Handle, class *model.Class) error {
	old := lc.sim.Class(h)
	if old == class {
		return nil
	}
	err := lc.become(h, class, func(v model.Setting) bool {
		start, had := old.Attributes.Find(v.Attribute)
		next, has := class.Attributes.Find(v.Attribute)
		return !v.Attribute.Counts && (!had || !has || max(v.Value-start.Value, start.Value-v.Value) > start.Spread || next == start)
	})
	for _, stock := range class.Inventory {
		if lacking := stock.Count - lc.sim.Amount(h, stock.Class); err == nil && lacking > 0 && lc.sim.Movement.fits(h, 0, stock.Class, lacking, 0) {
			if err = lc.CheckLimits(stock.Class, lacking, state.Spot{Holder: h}); err == nil {
				lc.Outfit(h, nil, []model.Stock{{Class: stock.Class, Count: lacking}})
			}
		}
	}
	return err
}

// SetVariant moves an instance to a class that differs from its own only by goals and what they give.
// To the game it is the same class, so there is no event, and its timers and uses of it go on.
func (lc *Lifecycle) SetVariant(h state.Handle, class *model.Class) {
	if s := lc.sim; s.Class(h) != class {
		s.Uses.EndWhere(h, func(u *Use) bool { return u.Target == h && !class.Offers(u.ref.Service) })
		s.Automatic.carryOver(h, func() { lc.reclass(h, class, func(model.Setting) bool { return true }) })
	}
}

func (lc *Lifecycle) become(h state.Handle, class *model.Class, keeps func(model.Setting) bool) error {
	s := lc.sim
	old := s.Class(h)
	if s.IsSpace(h) || old == class {
		return fmt.Errorf("%s can't become a %s", s.ID(h), class.Name)
	}
	s.Uses.EndWhere(h, func(u *Use) bool { return u.Target == h })
	lc.reclass(h, class, keeps)
	s.Emit(state.Event{Kind: state.Transformed, Subject: s.ID(h), Class: class, From: old.Name})
	return lc.refit(h, old)
}

// reclass changes an instance's class. keeps says which of its attributes stay as they are.
func (lc *Lifecycle) reclass(h state.Handle, class *model.Class, keeps func(model.Setting) bool) {
	s, values := lc.sim, class.Attributes
	for _, v := range s.Attributes(h) {
		if class.Formula(v.Attribute) == nil && keeps(v) {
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

// carryOver keeps an instance's automatic services and landmarks running through a change of table.
// A timer's cohort knows the instance by its handle, and so needs no change.
func (au *Automatic) carryOver(h state.Handle, change func()) {
	before := map[*model.Service]AutoRow{}
	services, i := au.Of(h)
	for _, a := range services {
		if !a.plain && a.queue != &au.Gates {
			before[a.Service] = a.Rows[i]
		}
	}
	change()
	services, i = au.Of(h)
	for _, a := range services {
		if old := before[a.Service]; old.State != 0 && !a.plain {
			if a.Rows[i].State, a.Rows[i].Since = old.State, old.Since; a.Service.Per > 0 {
				a.active, a.unsorted = append(a.active, h), true
			}
		}
	}
}
