package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Movement takes instances and stock from one holder to another, as far as the rules allow.
type Movement struct {
	sim      *Sim
	surfaces []*model.Class // Those that support something.
}

func newMovement(s *Sim) Movement {
	return Movement{s, slices.DeleteFunc(slices.Clone(s.Model.Classes.All), func(c *model.Class) bool { return c.Supports == nil })}
}

var (
	errFixed = errors.New("a space, what joins two and what is abstract each stays where it is")
	errDeep  = fmt.Errorf("nothing can lie more than %d holders deep", model.MaxNesting)
)

// move takes an instance to another holder, or another of its holder's
// inventories; at counts if that is a space.
func (mv *Movement) move(h, to state.Handle, at model.Point, into string) error {
	s := mv.sim
	if s.Holder(h) == to && s.Inventory(h) == into {
		return fmt.Errorf("%s is there already", s.ID(h))
	}
	return mv.Place(h, to, at, into)
}

// Place is a move by the game, which may also shift a thing within its space.
func (mv *Movement) Place(h, holder state.Handle, at model.Point, into string) error {
	s := mv.sim
	if s.IsPart(h) {
		return fmt.Errorf("%s is a part of %s, and has to be detached", s.ID(h), s.ID(s.Holder(h)))
	}
	to, err := mv.spotIn(holder, at, into, s.Class(h), 1, h)
	if err != nil {
		return err
	}
	return mv.moveTo(h, to)
}

func (mv *Movement) moveTo(h state.Handle, to state.Spot) error {
	s := mv.sim
	from := s.Spot(h)
	switch {
	case s.IsFixed(h):
		return errFixed
	case s.Within(to.Holder, h):
		return fmt.Errorf("%s can't go into itself", s.ID(h))
	case s.Nesting(to.Holder) >= model.MaxNesting:
		return errDeep
	case from.Holder == to.Holder && from.Slot == to.Slot && (!s.IsSpace(to.Holder) || to.At == from.At):
		return nil
	}
	s.Uses.EndWhere(h, func(u *Use) bool { return u.CanBeLeft() && (u.Actor != h || !s.Within(u.Target, h)) })
	s.Store.Put(h, to)
	s.Store.SetOffset(h, model.Point{})
	s.Changes.Note(state.TopicContents, to.Holder)
	s.Changes.NoteShift(h)
	s.Store.Announce(state.Moved, h, from.Holder)
	return s.Zones.jump(h, from)
}

// attach makes an instance a part, if the whole lacks one of its class.
func (mv *Movement) attach(h, whole state.Handle) error {
	s := mv.sim
	fits := func(part model.Stock) bool {
		return s.Class(h).Is(part.Class) && int64(len(s.Parts(whole, part.Class))) < part.Count
	}
	if s.IsPart(h) || !slices.ContainsFunc(s.Class(whole).Parts, fits) {
		return fmt.Errorf("%s has no place for %s", s.ID(whole), s.ID(h))
	}
	return mv.moveTo(h, state.Spot{Holder: whole, Slot: model.PartSlot})
}

// detach takes a part off. With no holder given, it lands beside its whole.
func (mv *Movement) detach(h, holder state.Handle, at model.Point) error {
	s := mv.sim
	if !s.IsPart(h) {
		return fmt.Errorf("%s is no part of anything", s.ID(h))
	}
	if holder == 0 {
		holder, at = s.Space(h), s.Position(h)
	}
	to, err := mv.spotIn(holder, at, "", s.Class(h), 1, h)
	if err != nil {
		return err
	}
	return mv.moveTo(h, to)
}

// RestOnSurface puts a thing that was placed just above a surface onto it.
func (mv *Movement) RestOnSurface(h state.Handle) {
	s := mv.sim
	if s.IsFixed(h) || !s.IsSpace(s.Holder(h)) {
		return
	}
	var radius model.Value
	for _, c := range mv.surfaces {
		if s.Class(h).Is(c.Supports.Class) {
			radius = max(radius, c.Supports.Within+c.Supports.Height)
		}
	}
	if radius == 0 {
		return
	}
	at, up := s.Spot(h).At, s.Model.Up
	surface, _ := s.Nearest(at, radius, func(other state.Handle) bool {
		support, base := s.Class(other).Supports, s.Spot(other).At
		if support == nil || !s.Class(h).Is(support.Class) || s.Holder(other) != s.Holder(h) {
			return false
		}
		height := at[up] - base[up]
		base[up] = at[up]
		return height > 0 && height <= support.Height && at.Distance(base) <= support.Within
	})
	if surface != 0 {
		s.Store.Put(h, state.Spot{Holder: surface})
		for i, base := range s.Spot(surface).At {
			at[i] -= base
		}
		s.Store.SetOffset(h, at)
	}
}

// moveLot takes a lot to another holder. Stock that lands in a space becomes
// instances, since each has a position there.
func (mv *Movement) moveLot(l state.Lot, from, holder state.Handle, at model.Point, into string) error {
	s := mv.sim
	if l.Instance != 0 {
		return mv.move(l.Instance, holder, at, into)
	}
	to, err := mv.spotIn(holder, at, into, l.Class, l.Count, 0)
	if err == nil {
		err = s.Lifecycle.CheckLimits(l.Class, l.Count, to)
	}
	if err != nil {
		return err
	}
	if s.Lifecycle.isStock(l.Class, to) {
		s.Store.TakeRun(from, l.Class, l.AgeRange)
		s.Store.AddRun(holder, l.Class, l.AgeRange)
		s.Emit(state.Event{Kind: state.Moved, Subject: state.ItemID(l.Class, l.First), Class: l.Class, Quantity: l.Class.Amount(l.Count), From: s.ID(from), To: s.ID(holder)})
		return nil
	}
	for i := range l.Count {
		if err := mv.moveTo(s.Store.Instantiate(from, l.Class, l.First+i), to); err != nil {
			return err
		}
	}
	return nil
}

// RemoveLot removes an instance, or some stock, from the world.
func (mv *Movement) RemoveLot(l state.Lot, from state.Handle) error {
	s := mv.sim
	if l.Instance != 0 {
		return s.Lifecycle.Remove(l.Instance)
	}
	s.Store.TakeRun(from, l.Class, l.AgeRange)
	s.Emit(state.Event{Kind: state.Removed, Subject: state.ItemID(l.Class, l.First), Class: l.Class, Quantity: l.Class.Amount(l.Count), From: s.ID(from)})
	return nil
}
