package sim

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// Zones notices what enters and leaves the extents of instances, and applies their rules for that.
type Zones struct {
	sim     *Sim
	classes []*model.Class
}

func newZones(s *Sim) Zones {
	zs := Zones{sim: s}
	for _, c := range s.Model.Classes.All {
		if zs.isZone(c) {
			zs.classes = append(zs.classes, c)
		}
	}
	return zs
}

// isZone reports whether what crosses the extent of a class is told of. For what is solid, it is only if some rule asks.
func (zs *Zones) isZone(c *model.Class) bool {
	m := zs.sim.Model
	return c.Extent != nil && (!c.Solid || c.Admits != nil || slices.ContainsFunc([]string{model.EnterTrigger, model.LeaveTrigger}, func(name string) bool {
		action, ok := m.Actions.Index(name)
		return len(m.Triggers.Get(name)) > 0 || ok && slices.ContainsFunc(c.Services, func(s *model.Service) bool { return slices.Contains(m.Actions.All[action].CountsAs, s.Action) })
	}))
}

func (zs *Zones) any() bool { return len(zs.classes) > 0 }

// covers reports whether a spot in a space lies within an instance's extent,
// which is a box around its position.
func (zs *Zones) covers(zone state.Handle, where state.Spot) bool {
	s := zs.sim
	extent := s.Class(zone).Extent
	if extent == nil || !s.IsSpace(where.Holder) || !s.IsSpace(zone) && s.Space(zone) != where.Holder {
		return false
	}
	return space.Box{Centre: s.Position(zone), Size: *extent}.Contains(where.At)
}

// jump tells of the zones that a thing has left and entered by being put where it is,
// and sets off their rules for that. It fails if one doesn't admit it.
func (zs *Zones) jump(h state.Handle, from state.Spot) error { return zs.pass(h, from, false) }

// cross is jump for a walker, who also passes through all that lies on the way.
func (zs *Zones) cross(h state.Handle, from state.Spot) error { return zs.pass(h, from, true) }

func (zs *Zones) pass(h state.Handle, from state.Spot, walking bool) error {
	s := zs.sim
	if !zs.any() {
		return nil
	}
	to := s.Spot(h)
	for _, zone := range zs.near(from.At, to.At, walking) {
		was, is := zs.covers(zone, from), zs.covers(zone, to)
		through := walking && !was && !is && zs.pierces(zone, from, to.At)
		if zone == h || was == is && !through {
			continue
		}
		if admits := s.Class(zone).Admits; !was && admits != nil && !s.Routes.permits(admits, zone, h) {
			return fmt.Errorf("%s doesn't admit %s", s.ID(zone), s.ID(h))
		}
		if !was {
			if err := zs.onCrossing(state.Entered, model.EnterTrigger, h, zone); err != nil {
				return err
			}
		}
		if !is {
			if err := zs.onCrossing(state.Left, model.LeaveTrigger, h, zone); err != nil {
				return err
			}
		}
	}
	return nil
}

// near lists at least the zones at two points or, with between, on the line
// from one to the other. The oldest is first.
func (zs *Zones) near(from, to model.Point, between bool) []state.Handle {
	if between {
		return zs.sim.Extents.zonesAlong([2]model.Point{from, to})
	}
	return zs.sim.Extents.zonesAlong([2]model.Point{from, from}, [2]model.Point{to, to})
}

// pierces reports whether the line from a spot to a point meets an instance's extent.
func (zs *Zones) pierces(zone state.Handle, from state.Spot, to model.Point) bool {
	s := zs.sim
	if !s.IsSpace(zone) && s.Space(zone) != from.Holder {
		return false
	}
	return space.Box{Centre: s.Position(zone), Size: *s.Class(zone).Extent}.Meets(from.At, to)
}

func (zs *Zones) onCrossing(kind state.EventKind, name string, h, zone state.Handle) error {
	s := zs.sim
	s.Emit(state.Event{Kind: kind, Subject: s.ID(h), ActionRef: state.ActionRef{Target: s.ID(zone)}})
	if action, ok := s.Model.Actions.Index(name); ok {
		if err := s.Timers.Defer(1, &deferred{action: action, env: *Act{Actor: h, Target: zone}.Env()}); err != nil {
			return err
		}
	}
	trigger, _ := s.Model.Triggers.Index(name)
	return s.Raise(trigger, h, zone, model.One)
}

// leaveAll tells of the zones that a thing leaves by being removed. No rule runs for
// what is gone.
func (zs *Zones) leaveAll(h state.Handle, from state.Spot) {
	s := zs.sim
	if !zs.any() {
		return
	}
	for _, zone := range zs.near(from.At, from.At, false) {
		if zs.covers(zone, from) {
			s.Emit(state.Event{Kind: state.Left, Subject: s.ID(h), ActionRef: state.ActionRef{Target: s.ID(zone)}})
		}
	}
}

// HasBarriers reports whether some zone may turn an actor away.
func (zs *Zones) HasBarriers() bool {
	return slices.ContainsFunc(zs.classes, func(c *model.Class) bool {
		for range zs.sim.OfClass(c) {
			return c.Admits != nil
		}
		return false
	})
}
