package sim

import (
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// spotIn finds room in a holder for n of a class: in the inventory of that name
// or, with none, in the first that takes them. If they are an instance that the
// holder has already, that is moving.
func (mv *Movement) spotIn(holder state.Handle, at model.Point, into string, class *model.Class, n int64, moving state.Handle) (state.Spot, error) {
	s := mv.sim
	for i, inventory := range s.Class(holder).Inventories {
		suits := i == 0 || class.Unit == nil && (inventory.Class == nil || class.Is(inventory.Class))
		if suits && (into == "" || into == inventory.Name) && mv.fits(holder, uint8(i), class, n, moving) {
			return state.Spot{Holder: holder, At: at, Slot: uint8(i)}, nil
		}
	}
	full := cause.Cause{Kind: cause.NoRoom, Thing: s.ID(holder), Class: class.Name}
	if into != "" {
		return state.Spot{}, full.Refuse("%s has no room for that %s in an inventory called %s", s.ID(holder), class.Name, into)
	}
	return state.Spot{}, full.Refuse("%s has no room for that %s", s.ID(holder), class.Name)
}

func (mv *Movement) fits(holder state.Handle, slot uint8, class *model.Class, n int64, moving state.Handle) bool {
	inventory := mv.sim.Class(holder).Inventories[slot]
	return inventory.Capacity == model.Limit || inventory.Size(class, n) == 0 || inventory.Size(class, n) <= mv.freeCapacity(holder, slot, moving)
}

// freeCapacity is what is left of an inventory's capacity, not counting what is moving.
func (mv *Movement) freeCapacity(holder state.Handle, slot uint8, moving state.Handle) model.Value {
	s := mv.sim
	inventory := s.Class(holder).Inventories[slot]
	room := inventory.Capacity
	if room == model.Limit {
		return room
	}
	for _, h := range s.Contents(holder, nil) {
		if s.Spot(h).Slot == slot && h != moving {
			room -= inventory.Size(s.Class(h), 1)
		}
	}
	for _, st := range s.Stock(holder) {
		if slot == 0 {
			room = max(room-inventory.Size(st.Class, st.Count), -model.Limit)
		}
	}
	return room
}
