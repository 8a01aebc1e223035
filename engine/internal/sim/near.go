package sim

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// EachNear visits at least what sits within a radius of an instance, in its space.
func EachNear(s *Sim, h state.Handle, radius model.Value, visit func(state.Handle)) {
	if s.IsSpace(h) || s.Class(s.Outermost(h)).Abstract {
		return
	}
	for near := range s.Near(s.ExactPosition(h), radius+state.MaxOffset) {
		if s.Holder(near) == s.Space(h) && !s.IsSpace(near) {
			s.EachWithin(near, visit)
		}
	}
}

// EachInRange visits what is near enough to an instance to be in a process with it.
func EachInRange(s *Sim, p *model.Process, h state.Handle, visit func(state.Handle)) {
	centre, up := s.ExactPosition(h), s.Model.Up
	EachNear(s, h, p.Within+p.Height, func(other state.Handle) {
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
