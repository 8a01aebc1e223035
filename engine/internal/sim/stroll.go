package sim

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// strollTries is how many points are drawn for one stroll.
const strollTries = 6

// PickStroll draws a point that an actor can walk to, within a radius of a point of a space and within that space's extent.
// The walk is at most a little longer than to the centre and across the circle.
func (rt *Routes) PickStroll(actor, side state.Handle, centre model.Point, radius model.Value) (_ model.Point, ok bool) {
	const detour, leastStep = 2, model.One / 2
	s, up, from := rt.sim, rt.sim.Model.Up, rt.sim.Position(actor)
	plan := s.Extents.FloorPlan(side)
	room, isRoom := s.bounds(side)
	for range strollTries {
		at := s.flat(scatter(s, centre, radius))
		if isRoom {
			at = room.Grown(-roomMargin).Clamp(at)
		}
		to := s.standFor(at, centre, from)
		if !to.InBounds() || at.Distance(space.Flat(centre, up)) > radius.Float() || from.IsWithin(min(leastStep, radius/2), to) || plan != nil && plan.At(at, nil) != nil {
			continue
		} else if plan == nil && side == s.Holder(actor) {
			return to, rt.canWalk(actor)
		}
		r, err := rt.toAim(actor, aim{sides: []state.Handle{side}, end: to}, 0, func() string { return "" })
		if err == nil && r.metres <= detour*(from.Distance(centre)+radius) {
			return to, true
		}
	}
	return model.Point{}, false
}
