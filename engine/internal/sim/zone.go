package sim

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// covers reports whether a spot in a space lies within an instance's extent,
// which is a box around its position.
func (s *State) covers(zone Handle, where spot) bool {
	extent := s.Class(zone).Extent
	if extent == nil || !s.IsSpace(where.holder) || !s.IsSpace(zone) && s.Space(zone) != where.holder {
		return false
	}
	for i, centre := range s.Position(zone) {
		if d := where.at[i] - centre; 2*max(d, -d) > extent[i] {
			return false
		}
	}
	return true
}

// jump tells of the zones that a thing has left and entered by being put where it is,
// and sets off their rules for that. It fails if one doesn't admit it.
func (s *State) jump(h Handle, from spot) error { return s.pass(h, from, false) }

// cross is jump for a walker, who also passes through all that lies on the way.
func (s *State) cross(h Handle, from spot) error { return s.pass(h, from, true) }

func (s *State) pass(h Handle, from spot, walking bool) error {
	if s.zoneRadius == 0 {
		return nil
	}
	to := s.spot(h)
	for _, zone := range s.zonesAbout(from.at, to.at, walking) {
		was, is := s.covers(zone, from), s.covers(zone, to)
		through := walking && !was && !is && s.pierces(zone, from, to.at)
		if zone == h || was == is && !through {
			continue
		}
		if admits := s.Class(zone).Admits; !was && admits != nil && !s.permits(admits, zone, h) {
			return fmt.Errorf("%s doesn't admit %s", s.ID(zone), s.ID(h))
		}
		if !was {
			if err := s.tellCrossing(Entered, model.EnterTrigger, h, zone); err != nil {
				return err
			}
		}
		if !is {
			if err := s.tellCrossing(Left, model.LeaveTrigger, h, zone); err != nil {
				return err
			}
		}
	}
	return nil
}

// zonesAbout lists at least the zones at two points or, with between, on the line
// from one to the other. The oldest is first.
func (s *State) zonesAbout(from, to model.Point, between bool) (zones []Handle) {
	if length := from.Distance(to); between && length > 2*s.zoneRadius {
		for _, class := range s.zones {
			zones = slices.AppendSeq(zones, s.OfClass(class))
		}
	} else {
		radius := s.zoneRadius + length/2*model.Bool(between)
		zones = slices.AppendSeq(slices.Collect(s.Near(from, radius)), s.Near(to, radius))
	}
	zones = slices.DeleteFunc(zones, func(h Handle) bool { return s.Class(h).Extent == nil || !s.IsSpace(s.Holder(h)) })
	slices.SortFunc(zones, s.older)
	return slices.Compact(zones)
}

// pierces reports whether the line from a spot to a point meets an instance's extent.
func (s *State) pierces(zone Handle, from spot, to model.Point) bool {
	if !s.IsSpace(zone) && s.Space(zone) != from.holder {
		return false
	}
	enters, leaves := 0.0, 1.0
	for i, centre := range s.Position(zone) {
		half, start, run := s.Class(zone).Extent[i]/2, from.at[i]-centre, float64(to[i]-from.at[i])
		if run == 0 && max(start, -start) > half {
			return false
		} else if run != 0 {
			a, b := float64(-half-start)/run, float64(half-start)/run
			enters, leaves = max(enters, min(a, b)), min(leaves, max(a, b))
		}
	}
	return enters <= leaves
}

func (s *State) tellCrossing(kind EventKind, name string, h, zone Handle) error {
	s.Emit(Event{Kind: kind, Subject: s.ID(h), Deed: Deed{Target: s.ID(zone)}})
	if action, ok := s.Model.Actions.Index(name); ok {
		if err := s.putOff(1, &deferred{action: action, env: *Act{Actor: h, Target: zone}.env()}); err != nil {
			return err
		}
	}
	trigger, _ := s.Model.Triggers.Index(name)
	return s.Raise(trigger, h, zone, model.One)
}

// leaveAll tells of the zones that a thing leaves by being removed. No rule runs for
// what is gone.
func (s *State) leaveAll(h Handle, from spot) {
	if s.zoneRadius == 0 {
		return
	}
	for _, zone := range s.zonesAbout(from.at, from.at, false) {
		if s.covers(zone, from) {
			s.Emit(Event{Kind: Left, Subject: s.ID(h), Deed: Deed{Target: s.ID(zone)}})
		}
	}
}

// HasBarriers reports whether some zone may turn an actor away.
func (s *State) HasBarriers() bool {
	return slices.ContainsFunc(s.zones, func(c *model.Class) bool {
		for range s.OfClass(c) {
			return c.Admits != nil
		}
		return false
	})
}
