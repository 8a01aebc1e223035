package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

var (
	errFixed = errors.New("a space, or what joins two, stays where it is")
	errDeep  = fmt.Errorf("nothing can lie more than %d holders deep", model.MostNesting)
)

// Holder is the space or the instance that something is directly in. It is none
// for the default space.
func (s *State) Holder(h Handle) Handle {
	if h < 0 {
		holder, _ := s.stockOf(h)
		return holder
	}
	return s.thing(h).holder
}

// Outermost is the thing itself if it is a space or lies in one, and otherwise
// the holder of it that does.
func (s *State) Outermost(h Handle) Handle {
	for !s.IsSpace(h) && !s.IsSpace(s.Holder(h)) {
		h = s.Holder(h)
	}
	return h
}

// Space is the space that something is in, at any depth. A space is in itself.
func (s *State) Space(h Handle) Handle {
	if h = s.Outermost(h); s.IsSpace(h) {
		return h
	}
	return s.Holder(h)
}

// Position is where something is. A held thing is where its holder is.
func (s *State) Position(h Handle) model.Point { return s.thing(s.Outermost(h)).at }

// loosePosition is the position of what lies in a space, and otherwise nil.
func (s *State) loosePosition(h Handle) *model.Point {
	if t := s.thing(h); s.IsSpace(t.holder) {
		return new(t.at)
	}
	return nil
}

// Within reports whether h is the container or lies in it, at any depth.
func (s *State) Within(h, container Handle) bool {
	for h != 0 && h != container {
		h = s.Holder(h)
	}
	return h != 0
}

func (s *State) nesting(h Handle) (depth int) {
	for ; h != 0; h = s.Holder(h) {
		depth++
	}
	return depth
}

// Contents lists the instances of a class, or of any if it is nil, that lie
// directly in the holder, oldest first. It leaves stock out.
func (s *State) Contents(holder Handle, class *model.Class) []Handle {
	if holder < 0 {
		return nil
	}
	if s.IsSpace(holder) {
		return slices.DeleteFunc(s.Members(class), func(h Handle) bool { return s.Holder(h) != holder })
	}
	var list []Handle
	for _, h := range s.thing(holder).contents {
		if class == nil || s.Class(h).Is(class) {
			list = append(list, h)
		}
	}
	return list
}

// put is the one place where an instance's holder and position change. A holder
// of none takes it out of everything.
func (s *State) put(h, holder Handle, at model.Point) {
	t := s.thing(h)
	oldHolder, oldAt := t.holder, t.at
	s.relocate(h, holder, at)
	s.onUndo(func() { s.relocate(h, oldHolder, oldAt) })
	if holder != oldHolder {
		s.changed(contents, oldHolder)
		s.changed(contents, holder)
	}
	s.changed(positions, 0)
}

func (s *State) relocate(h, holder Handle, at model.Point) {
	t := s.thing(h)
	if t.holder == holder && (!s.IsSpace(holder) || cellOf(at) == cellOf(t.at)) {
		t.at = at
		return
	}
	if s.IsSpace(t.holder) {
		s.leaveCell(h)
	} else if t.holder != 0 {
		from := s.edit(t.holder)
		i, _ := slices.BinarySearchFunc(from.contents, h, s.older)
		from.contents = slices.Delete(from.contents, i, i+1)
	}
	t.holder, t.at = holder, at
	if s.IsSpace(holder) {
		s.enterCell(h)
	} else if holder != 0 {
		to := s.edit(holder)
		i, _ := slices.BinarySearchFunc(to.contents, h, s.older)
		to.contents = slices.Insert(to.contents, i, h)
	}
}

// IsFixed reports whether the instance can never move.
func (s *State) IsFixed(h Handle) bool { return s.IsSpace(h) || s.thing(h).joins != nil }

// move takes an instance to another holder; at counts if that is a space.
func (s *State) move(h, to Handle, at model.Point) error {
	if s.Holder(h) == to {
		return fmt.Errorf("%s is there already", s.ID(h))
	}
	return s.Place(h, to, at)
}

// Place is a move by the game, which may also shift a thing within its space.
func (s *State) Place(h, to Handle, at model.Point) error {
	from := s.Holder(h)
	switch {
	case s.IsFixed(h):
		return errFixed
	case s.Within(to, h):
		return fmt.Errorf("%s can't go into itself", s.ID(h))
	case s.nesting(to) >= model.MostNesting:
		return errDeep
	case from == to && (!s.IsSpace(to) || at == s.thing(h).at):
		return nil
	}
	s.endUses(h, func(u *use) bool { return u.actor != h || !s.Within(u.target, h) })
	s.put(h, to, at)
	s.changed(contents, to)
	s.Emit(Event{Kind: Moved, Subject: s.ID(h), Class: s.Class(h), Quantity: 1, From: s.ID(from), To: s.ID(to), At: s.loosePosition(h)})
	return nil
}

// rest puts a thing that was placed just above a surface onto it.
func (s *State) rest(h Handle) {
	if s.IsFixed(h) || !s.IsSpace(s.Holder(h)) {
		return
	}
	var radius model.Value
	for _, c := range s.surfaces {
		if s.Class(h).Is(c.Supports.Class) {
			radius = max(radius, c.Supports.Within+c.Supports.Height)
		}
	}
	if radius == 0 {
		return
	}
	at, up := s.thing(h).at, s.Model.Up
	surface := s.nearest(at, radius, func(other Handle) bool {
		support, base := s.Class(other).Supports, s.thing(other).at
		if support == nil || !s.Class(h).Is(support.Class) || s.Holder(other) != s.Holder(h) {
			return false
		}
		height := at[up] - base[up]
		base[up] = at[up]
		return height > 0 && height <= support.Height && at.Distance(base) <= support.Within
	})
	if surface != 0 {
		s.put(h, surface, at)
	}
}
