package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// onCourse follows a target that has moved within its space. It reports false
// if the route has to be found again.
func (js *Jobs) onCourse(j *Job) bool {
	s := js.sim
	if js.viable(j) != nil || !s.IsSpace(s.Holder(j.Actor)) || !js.keepsAim(j) {
		return false
	}
	if next := j.legs[0]; next.door != 0 {
		return s.Routes.passable(next.door, j.Actor) && s.Beyond(next.door, next.space) == s.Holder(j.Actor)
	}
	return j.legs[0].space == s.Holder(j.Actor) && !js.bumps(j)
}

// keepsAim moves the end of a job's walk to where its target is now, if nothing else has to change for that.
func (js *Jobs) keepsAim(j *Job) bool {
	s, last := js.sim, &j.legs[len(j.legs)-1]
	var site state.Handle
	switch {
	case j.Service != Walk:
		site, _ = s.Routes.access(j.Actor, j.Target)
	case j.Until == nil:
		return true
	case j.Until.Followed() == 0:
		return j.Until.leadsAway(&s.Evaluator, s.Holder(j.Actor), s.Position(j.Actor), []model.Point{j.legs[0].to})
	case j.Until.HoldAt(&s.Evaluator, last.to) && !js.IsWalking(s.Outermost(j.Until.Followed())):
		return true
	default:
		site = s.Outermost(j.Until.Followed())
	}
	if site == 0 || s.Space(site) != last.space && !slices.Contains(s.Joins(site), last.space) {
		return false
	}
	to, plan := s.Position(site), s.Extents.FloorPlan(last.space)
	if plan == nil || to == last.to {
		last.to = to
		return true
	}
	const near = 0.001
	if plan.At(s.flat(to), nil) != nil {
		stands := plan.Stands(s.flat(to))
		if slices.ContainsFunc(stands, func(stand space.Stand) bool { return stand.At.Distance(s.flat(last.to)) < near }) {
			return true
		} else if len(stands) != 1 {
			return false
		}
		to = s.standFor(stands[0].At, to, last.to)
	}
	turn := s.Position(j.Actor)
	if n := len(j.legs); n > 1 {
		turn = j.legs[n-2].to
	}
	last.to = to
	return plan.Blocker(s.flat(turn), s.flat(to), js.opens(j.Actor)) == nil
}

func (js *Jobs) opens(actor state.Handle) space.Opens {
	return func(door *space.Solid) bool { return js.sim.Routes.passable(state.Handle(door.Thing), actor) }
}

// bumps reports whether a walker's next stride would take it into a solid that has come in its way, or a door that has shut.
// It looks no farther than the next door between spaces.
func (js *Jobs) bumps(j *Job) bool {
	s := js.sim
	plan := s.Extents.FloorPlan(s.Holder(j.Actor))
	if plan == nil {
		return false
	}
	at, left, opens := s.Position(j.Actor), js.stride(j), js.opens(j.Actor)
	for i := 0; i < len(j.legs) && left > 0 && j.legs[i].door == 0; i++ {
		from, to := s.flat(at), s.flat(at.Toward(j.legs[i].to, left))
		// The way out of a solid, and the last step onto one, are no bumps.
		if plan.Blocker(from, to, opens) != nil && plan.At(from, opens) == nil && !js.isClimbing(j, plan, i) {
			return true
		}
		at, left = j.legs[i].to, left-at.Distance(j.legs[i].to)
	}
	return false
}

// isClimbing reports whether a leg goes from beside a solid onto it.
func (js *Jobs) isClimbing(j *Job, plan *space.FloorPlan, i int) bool {
	end := js.sim.flat(j.legs[i].to)
	return i == len(j.legs)-1 && plan.At(end, nil) != nil && (j.Until != nil || isTakenOnto(j.Service)) &&
		len(plan.Crossed(js.sim.flat(js.sim.Position(j.Actor)), end)) == 0 && plan.CanClimb(end, plan.Stands(end))
}
