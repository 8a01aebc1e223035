package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
)

// spotIn finds room in a holder for n of a class: in the inventory of that name
// or, with none, in the first that takes them. If they are an instance that the
// holder has already, that is moving.
func (s *State) spotIn(holder Handle, at model.Point, into string, class *model.Class, n int64, moving Handle) (spot, error) {
	for i, inventory := range s.Class(holder).Inventories {
		suits := i == 0 || class.Unit == nil && (inventory.Class == nil || class.Is(inventory.Class))
		if suits && (into == "" || into == inventory.Name) && s.fits(holder, uint8(i), class, n, moving) {
			return spot{holder, at, uint8(i)}, nil
		}
	}
	if into != "" {
		return spot{}, fmt.Errorf("%s has no room for that %s in an inventory called %s", s.ID(holder), class.Name, into)
	}
	return spot{}, fmt.Errorf("%s has no room for that %s", s.ID(holder), class.Name)
}

func (s *State) fits(holder Handle, slot uint8, class *model.Class, n int64, moving Handle) bool {
	inventory := s.Class(holder).Inventories[slot]
	return inventory.Capacity == model.Limit || inventory.Size(class, n) == 0 || inventory.Size(class, n) <= s.room(holder, slot, moving)
}

// room is what is left of an inventory's capacity, not counting what is moving.
func (s *State) room(holder Handle, slot uint8, moving Handle) model.Value {
	inventory := s.Class(holder).Inventories[slot]
	room := inventory.Capacity
	if room == model.Limit {
		return room
	}
	for _, h := range s.Contents(holder, nil) {
		if s.thing(h).slot == slot && h != moving {
			room -= inventory.Size(s.Class(h), 1)
		}
	}
	for _, st := range s.thing(holder).stacks {
		if slot == 0 {
			room = max(room-inventory.Size(st.class, st.count), -model.Limit)
		}
	}
	return room
}
