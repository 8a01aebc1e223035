package state

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
)

// IsShutAway reports whether what lies in the holder is out of every actor's
// reach, whatever happens short of the holder's removal.
func (s *View) IsShutAway(holder Handle) bool {
	return !s.IsSpace(holder) && s.Class(holder).Exposed.IsConstant(0)
}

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

// Nesting counts an instance and all the holders around it.
func (s *View) Nesting(h Handle) (depth int) {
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
	Holder Handle
	At     model.Point
	Slot   uint8
}

// Spot gives where an instance is.
func (s *View) Spot(h Handle) Spot {
	t := s.thing(h)
	return Spot{t.holder, t.at, t.slot}
}

// Put is the one place where an instance's spot changes. A holder of none takes
// it out of everything.
func (s *Store) Put(h Handle, to Spot) {
	from := s.Spot(h)
	s.TrackMove(h)
	if s.Relocate(h, to); s.Undo.depth > 0 {
		s.Undo.OnUndo(func() { s.Relocate(h, from) })
	}
	if to.Holder != from.Holder || to.Slot != from.Slot {
		s.Changes.Note(TopicContents, from.Holder)
		s.Changes.Note(TopicContents, to.Holder)
	}
	s.Changes.Note(TopicPositions, 0)
	s.Changes.noteMove(h, from, to)
}

// Relocate is Put for loading: it has no undo, and tells nobody.
func (s *Store) Relocate(h Handle, to Spot) {
	t := s.thing(h)
	s.noteExtent(h)
	stays := t.holder == to.Holder && (!s.IsSpace(to.Holder) || space.CellOf(to.At) == space.CellOf(t.at))
	if !stays || t.slot != to.Slot {
		s.index.markMoved(h)
	}
	if t.slot = to.Slot; stays {
		t.at = to.At
		return
	}
	if s.IsSpace(t.holder) {
		s.thing(s.grid.Remove(t.at, t.inCell)).inCell = t.inCell
	} else if t.holder != 0 {
		s.unlink(t)
	}
	t.holder, t.at = to.Holder, to.At
	if s.IsSpace(to.Holder) {
		t.inCell = s.grid.Add(t.at, h)
	} else if to.Holder != 0 {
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

// IsComplete reports whether an instance has all the parts that its class lists.
func (s *View) IsComplete(h Handle) bool {
	return !slices.ContainsFunc(s.Class(h).Parts, func(p model.Stock) bool { return int64(len(s.Parts(h, p.Class))) < p.Count })
}

// MaxOffset is how far from its holder a thing can sit for that to count.
const MaxOffset = 3 * model.One

// ExactPosition is where something is, with its offset in or on its holder.
func (s *View) ExactPosition(h Handle) model.Point {
	origin := s.Position(h)
	at := origin
	for ; h > 0 && !s.IsSpace(h) && !s.IsSpace(s.Holder(h)); h = s.Holder(h) {
		for i, d := range s.thing(h).offset {
			at[i] += d
		}
	}
	if origin.Distance(at) > MaxOffset {
		return origin
	}
	return at
}

// EachWithin visits an instance and all that it holds, at any depth.
func (s *View) EachWithin(h Handle, visit func(Handle)) {
	visit(h)
	for held := range s.Children(h) {
		s.EachWithin(held, visit)
	}
}
