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
	// size is how much of the capacity something takes. One in things doesn't
	// limit substances, nor one in litres things.
	size := func(class *model.Class, n int64) model.Value {
		switch {
		case inventory.Unit == nil && class.Unit == nil:
			return class.Amount(n)
		case inventory.Unit != nil && class.Unit != nil && class.Unit.Category == inventory.Unit.Category:
			return class.Unit.Convert(class.Amount(n), inventory.Unit)
		}
		return 0
	}
	if inventory.Capacity == model.Limit || size(class, n) == 0 {
		return true
	}
	room := inventory.Capacity - size(class, n)
	for _, h := range s.Contents(holder, nil) {
		if s.thing(h).slot == slot && h != moving && room >= 0 {
			room -= size(s.Class(h), 1)
		}
	}
	for _, st := range s.thing(holder).stacks {
		if slot == 0 && room >= 0 {
			room -= size(st.class, st.count)
		}
	}
	return room >= 0
}
