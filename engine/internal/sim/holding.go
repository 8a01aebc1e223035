package sim

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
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
	errDeep  = fmt.Errorf("nothing can lie more than %d holders deep", model.MostNesting)
)

// Holder is the space or the instance that something is directly in. It is none
// for the default space.
func (s *View) Holder(h Handle) Handle {
	if h < 0 {
		holder, _ := s.decodeStock(h)
		return holder
	}
	return s.thing(h).holder
}

// Outermost is the thing itself if it is a space or lies in one, and otherwise
// the holder of it that does.
func (s *View) Outermost(h Handle) Handle {
	for !s.IsSpace(h) && !s.IsSpace(s.Holder(h)) {
		h = s.Holder(h)
	}
	return h
}

// Space is the space that something is in, at any depth. A space is in itself.
func (s *View) Space(h Handle) Handle {
	if h = s.Outermost(h); s.IsSpace(h) {
		return h
	}
	return s.Holder(h)
}

// Position is where something is. A held thing is where its holder is.
func (s *View) Position(h Handle) model.Point { return s.thing(s.Outermost(h)).at }

// loosePosition is the position of what lies in a space, and otherwise nil.
func (s *View) loosePosition(h Handle) *model.Point {
	if t := s.thing(h); s.IsSpace(t.holder) {
		return new(t.at)
	}
	return nil
}

// Within reports whether h is the container or lies in it, at any depth.
func (s *View) Within(h, container Handle) bool {
	for h != 0 && h != container {
		h = s.Holder(h)
	}
	return h != 0
}

func (s *View) nesting(h Handle) (depth int) {
	for ; h != 0; h = s.Holder(h) {
		depth++
	}
	return depth
}

// Children yields the instances that a thing holds, parts included, youngest first.
func (s *View) Children(holder Handle) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		if s.overlay != nil && s.overlay.children[holder] != nil {
			slices.Values(s.overlay.children[holder])(yield)
			return
		}
		for i := s.thing(holder).youngest; i != 0 && yield(s.things.at(i).self); {
			i = s.things.at(i).older
		}
	}
}

// Contents lists the instances of a class, or of any if it is nil, that lie
// directly in the holder, oldest first. It leaves stock and parts out.
func (s *View) Contents(holder Handle, class *model.Class) []Handle {
	if s.IsSpace(holder) {
		return slices.DeleteFunc(s.Members(class), func(h Handle) bool { return s.Holder(h) != holder })
	}
	return s.childrenOf(holder, class, false)
}

// Parts is Contents for what is attached.
func (s *View) Parts(whole Handle, class *model.Class) []Handle {
	return s.childrenOf(whole, class, true)
}

func (s *View) childrenOf(holder Handle, class *model.Class, parts bool) (list []Handle) {
	if holder < 0 {
		return nil
	}
	for h := range s.Children(holder) {
		if s.IsPart(h) == parts && (class == nil || s.Class(h).Is(class)) {
			list = append(list, h)
		}
	}
	slices.Reverse(list)
	return list
}

// Spot is where an instance is: at a point of a space, or in a slot of a holder.
type Spot struct {
	holder Handle
	at     model.Point
	slot   uint8
}

func (s *View) Spot(h Handle) Spot {
	t := s.thing(h)
	return Spot{t.holder, t.at, t.slot}
}

// put is the one place where an instance's spot changes. A holder of none takes
// it out of everything.
func (s *Store) put(h Handle, to Spot) {
	from := s.Spot(h)
	s.trackMove(h)
	if s.relocate(h, to); s.Undo.depth > 0 {
		s.Undo.onUndo(func() { s.relocate(h, from) })
	}
	if to.holder != from.holder || to.slot != from.slot {
		s.Changes.Note(TopicContents, from.holder)
		s.Changes.Note(TopicContents, to.holder)
	}
	s.Changes.Note(TopicPositions, 0)
	s.Changes.noteMove(h, from, to)
}

func (s *Store) relocate(h Handle, to Spot) {
	t := s.thing(h)
	stays := t.holder == to.holder && (!s.IsSpace(to.holder) || cellOf(to.at) == cellOf(t.at))
	if !stays || t.slot != to.slot {
		s.index.markMoved(h)
	}
	if t.slot = to.slot; stays {
		t.at = to.at
		return
	}
	if s.IsSpace(t.holder) {
		s.leaveCell(h)
	} else if t.holder != 0 {
		s.unlink(t)
	}
	t.holder, t.at = to.holder, to.at
	if s.IsSpace(to.holder) {
		s.enterCell(h)
	} else if to.holder != 0 {
		s.link(t)
	}
}

func (s *Store) link(t *thing) {
	next := &s.thing(t.holder).youngest
	for t.younger = 0; *next != 0 && s.things.at(*next).age > t.age; next = &s.things.at(*next).older {
		t.younger = *next
	}
	if t.older, *next = *next, t.self.index(); t.older != 0 {
		s.things.at(t.older).younger = t.self.index()
	}
}

func (s *Store) unlink(t *thing) {
	if t.older != 0 {
		s.things.at(t.older).younger = t.younger
	}
	if t.younger != 0 {
		s.things.at(t.younger).older = t.older
	} else {
		s.thing(t.holder).youngest = t.older
	}
}

// IsFixed reports whether the instance can never move.
func (s *View) IsFixed(h Handle) bool {
	return s.IsSpace(h) || s.thing(h).joins != nil || s.Class(h).Abstract
}

// move takes an instance to another holder, or another of its holder's
// inventories; at counts if that is a space.
func (mv *Movement) move(h, to Handle, at model.Point, into string) error {
	s := mv.sim
	if s.Holder(h) == to && s.Inventory(h) == into {
		return fmt.Errorf("%s is there already", s.ID(h))
	}
	return mv.Place(h, to, at, into)
}

// Place is a move by the game, which may also shift a thing within its space.
func (mv *Movement) Place(h, holder Handle, at model.Point, into string) error {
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

func (mv *Movement) moveTo(h Handle, to Spot) error {
	s := mv.sim
	from := s.Spot(h)
	switch {
	case s.IsFixed(h):
		return errFixed
	case s.Within(to.holder, h):
		return fmt.Errorf("%s can't go into itself", s.ID(h))
	case s.nesting(to.holder) >= model.MostNesting:
		return errDeep
	case from.holder == to.holder && from.slot == to.slot && (!s.IsSpace(to.holder) || to.at == from.at):
		return nil
	}
	s.Uses.endWhere(h, func(u *use) bool { return u.canBeLeft() && (u.actor != h || !s.Within(u.target, h)) })
	s.Store.put(h, to)
	s.Store.SetOffset(h, model.Point{})
	s.Changes.Note(TopicContents, to.holder)
	s.Changes.NoteShift(h)
	s.Store.announce(Moved, h, from.holder)
	return s.Zones.jump(h, from)
}

// attach makes an instance a part, if the whole lacks one of its class.
func (mv *Movement) attach(h, whole Handle) error {
	s := mv.sim
	fits := func(part model.Stock) bool {
		return s.Class(h).Is(part.Class) && int64(len(s.Parts(whole, part.Class))) < part.Count
	}
	if s.IsPart(h) || !slices.ContainsFunc(s.Class(whole).Parts, fits) {
		return fmt.Errorf("%s has no place for %s", s.ID(whole), s.ID(h))
	}
	return mv.moveTo(h, Spot{holder: whole, slot: model.PartSlot})
}

// detach takes a part off. With no holder given, it lands beside its whole.
func (mv *Movement) detach(h, holder Handle, at model.Point) error {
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

func (s *View) isComplete(h Handle) bool {
	return !slices.ContainsFunc(s.Class(h).Parts, func(p model.Stock) bool { return int64(len(s.Parts(h, p.Class))) < p.Count })
}

// RestOnSurface puts a thing that was placed just above a surface onto it.
func (mv *Movement) RestOnSurface(h Handle) {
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
	at, up := s.Spot(h).at, s.Model.Up
	surface, _ := s.nearest(at, radius, func(other Handle) bool {
		support, base := s.Class(other).Supports, s.Spot(other).at
		if support == nil || !s.Class(h).Is(support.Class) || s.Holder(other) != s.Holder(h) {
			return false
		}
		height := at[up] - base[up]
		base[up] = at[up]
		return height > 0 && height <= support.Height && at.Distance(base) <= support.Within
	})
	if surface != 0 {
		s.Store.put(h, Spot{holder: surface})
		for i, base := range s.Spot(surface).at {
			at[i] -= base
		}
		s.Store.SetOffset(h, at)
	}
}

// shift applies a shift. What is held comes out of its holder, and lands in its space.
func (fx *Effects) shift(h, from Handle, e *model.Effect, env *Env) error {
	s := fx.sim
	at := s.ExactPosition(h)
	for i, offset := range e.Offset {
		v, err := s.Eval(offset, env)
		if at[i] += v; err != nil {
			return err
		}
	}
	if from != 0 {
		metres, err := s.Eval(e.Value, env)
		if err != nil {
			return err
		}
		origin := s.ExactPosition(from)
		origin[s.Model.Up] = at[s.Model.Up]
		if origin == at {
			origin[0] -= model.One // Any way is away.
		}
		for i, d := 0, origin.Distance(at); i < len(at); i++ {
			step, _ := model.MulDiv(at[i]-origin[i], metres, d) // At most metres.
			at[i] += step
		}
	}
	if !at.InBounds() {
		return model.ErrOverflow
	}
	return s.Movement.Place(h, s.Space(h), at, "")
}
