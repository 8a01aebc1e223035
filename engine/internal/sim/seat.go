package sim

import "github.com/kbd/kbd/engine/internal/model"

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

// eachNear visits at least what sits within a radius of an instance, in its space.
func eachNear(s *Sim, h Handle, radius model.Value, visit func(Handle)) {
	if s.IsSpace(h) || s.Class(s.Outermost(h)).Abstract {
		return
	}
	for near := range s.Near(s.ExactPosition(h), radius+MaxOffset) {
		if s.Holder(near) == s.Space(h) && !s.IsSpace(near) {
			s.eachWithin(near, visit)
		}
	}
}

// eachInRange visits what is near enough to an instance to be in a process with it.
func eachInRange(s *Sim, p *model.Process, h Handle, visit func(Handle)) {
	centre, up := s.ExactPosition(h), s.Model.Up
	eachNear(s, h, p.Within+p.Height, func(other Handle) {
		at := s.ExactPosition(other)
		if rise := at[up] - centre[up]; p.Height > 0 && max(rise, -rise) <= p.Height {
			at[up] = centre[up]
		} else if p.Height > 0 {
			return
		}
		if centre.Distance(at) <= p.Within {
			visit(other)
		}
	})
}

// eachWithin visits an instance and all that it holds, at any depth.
func (s *View) eachWithin(h Handle, visit func(Handle)) {
	visit(h)
	for held := range s.Children(h) {
		s.eachWithin(held, visit)
	}
}
