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

// cross tells of the zones that a thing has left and entered by coming from a
// spot, and sets off their services for that. It fails if one doesn't admit it.
func (s *State) cross(h Handle, from spot) error {
	if s.zoneRadius == 0 {
		return nil
	}
	to := s.spot(h)
	zones := slices.AppendSeq(slices.Collect(s.Near(from.at, s.zoneRadius)), s.Near(to.at, s.zoneRadius))
	zones = slices.DeleteFunc(zones, func(zone Handle) bool { return zone == h || s.covers(zone, from) == s.covers(zone, to) })
	slices.SortFunc(zones, s.older)
	for _, zone := range slices.Compact(zones) {
		kind, name := Left, "leave"
		if s.covers(zone, to) {
			if admits := s.Class(zone).Admits; admits != nil && !s.permits(admits, zone, h) {
				return fmt.Errorf("%s doesn't admit %s", s.ID(zone), s.ID(h))
			}
			kind, name = Entered, "enter"
		}
		s.Emit(Event{Kind: kind, Subject: s.ID(h), Deed: Deed{Target: s.ID(zone)}})
		if action, ok := s.Model.Actions.Index(name); ok {
			if err := s.putOff(1, &deferred{action: action, env: *Act{Actor: h, Target: zone}.env()}); err != nil {
				return err
			}
		}
	}
	return nil
}

// HasBarriers reports whether some zone may turn an actor away.
func (s *State) HasBarriers() bool {
	return s.zoneRadius > 0 && slices.ContainsFunc(s.Model.Classes.All, func(c *model.Class) bool {
		for range s.OfClass(c) {
			return c.Admits != nil
		}
		return false
	})
}
