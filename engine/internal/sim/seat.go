package sim

import "github.com/kbd/kbd/engine/internal/model"

// mostOffset is how far from its holder a thing can sit for that to count.
const mostOffset = 3 * model.One

// seat is where something is, with its offset in or on its holder.
func (s *State) seat(h Handle) model.Point {
	origin := s.Position(h)
	at := origin
	for ; h > 0 && !s.IsSpace(h) && !s.IsSpace(s.Holder(h)); h = s.Holder(h) {
		for i, d := range s.thing(h).offset {
			at[i] += d
		}
	}
	if origin.Distance(at) > mostOffset {
		return origin
	}
	return at
}

// eachSeatedNear visits at least what sits within a radius of an instance, in its space.
func (s *State) eachSeatedNear(h Handle, radius model.Value, visit func(Handle)) {
	if s.IsSpace(h) || s.Class(s.Outermost(h)).Abstract {
		return
	}
	for near := range s.Near(s.seat(h), radius+mostOffset) {
		if s.Holder(near) == s.Space(h) && !s.IsSpace(near) {
			s.eachWithin(near, visit)
		}
	}
}

// eachInRange visits what is near enough to an instance to be in a process with it.
func (s *State) eachInRange(p *model.Process, h Handle, visit func(Handle)) {
	centre, up := s.seat(h), s.Model.Up
	s.eachSeatedNear(h, p.Within+p.Height, func(other Handle) {
		at := s.seat(other)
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
func (s *State) eachWithin(h Handle, visit func(Handle)) {
	visit(h)
	for held := range s.held(h) {
		s.eachWithin(held, visit)
	}
}
