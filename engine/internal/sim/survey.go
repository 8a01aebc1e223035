package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// Survey answers a planner's questions about the ways that an actor could take. It only reads the world.
type Survey struct {
	s     *Evaluator
	actor state.Handle
}

// Survey starts one for an actor.
func (s *Evaluator) Survey(actor state.Handle) Survey { return Survey{s, actor} }

// Area is a region of a space.
type Area struct {
	Space  state.Handle
	Region space.Region
}

// Stand is a point at which an actor can stop, and the area that that is in.
type Stand struct {
	Area
	At model.Point
}

// Way is a walk that a survey has found.
type Way struct {
	End    Stand
	Metres model.Value
	// Shut has the doors on it that don't let the actor pass as things are.
	Shut []state.Handle
}

// Lets reports whether a door is passable for the actor as things are.
func (sv Survey) Lets(door state.Handle) bool { return sv.s.lets(door, sv.actor) }

// Here is the area that the actor is in, or would walk out into.
func (sv Survey) Here() Area { return sv.AreaAt(sv.s.Space(sv.actor), sv.s.Position(sv.actor)) }

// AreaAt is Here for an actor at some other point.
func (sv Survey) AreaAt(side state.Handle, at model.Point) Area {
	if plan := sv.s.sim.Extents.FloorPlan(side); plan != nil && plan.HasEnclosures() {
		if exits := sv.s.exitsFrom(plan, side, sv.s.flat(at), nil); len(exits) > 0 {
			return Area{side, exits[0].Region}
		}
	}
	return Area{Space: side}
}

// Stands lists where the actor can stop to use a service of what is at a point of a space. The service may be nil.
func (sv Survey) Stands(side state.Handle, at model.Point, service *model.Service) []Stand {
	s, plan := sv.s, sv.s.sim.Extents.FloorPlan(side)
	if plan == nil {
		return []Stand{{Area{Space: side}, at}}
	}
	found := plan.Stands(s.flat(at))
	if plan.At(s.flat(at), nil) == nil || isTakenOnto(service) && len(found) > 0 && plan.CanClimb(s.flat(at), found) {
		return []Stand{{Area{side, found[0].Region}, at}}
	}
	return sv.lifted(side, found, at)
}

// CanClimb reports whether the actor can get onto what is at a point of a space, though it is solid.
func (sv Survey) CanClimb(side state.Handle, at model.Point) bool {
	plan := sv.s.sim.Extents.FloorPlan(side)
	return plan != nil && plan.CanClimb(sv.s.flat(at), plan.Stands(sv.s.flat(at)))
}

// DoorStands is Stands for passing a door between spaces, on one side of it.
func (sv Survey) DoorStands(door, side state.Handle) []Stand {
	s, at := sv.s, sv.s.Position(door)
	if plan := s.sim.Extents.FloorPlan(side); plan != nil {
		return sv.lifted(side, s.onSide(plan.Stands(s.flat(at)), door, side), at)
	}
	return []Stand{{Area{Space: side}, at}}
}

func (sv Survey) lifted(side state.Handle, found []space.Stand, thing model.Point) (stands []Stand) {
	for _, stand := range found {
		stands = append(stands, Stand{Area{side, stand.Region}, sv.s.standFor(stand.At, thing, sv.s.Position(sv.actor))})
	}
	return stands
}

// isTakenOnto reports whether the user of a service gets onto its owner, as for sitting: something holds of it for as long as the use lasts.
func isTakenOnto(service *model.Service) bool {
	return service != nil && service.Lasts != 0 && len(service.During) > 0
}

// Between finds the shortest way from one point of a space to another, through the doors that lets accepts. With
// local it stays within the space. It ends at the second point even if that is within a solid.
func (sv Survey) Between(side state.Handle, from, to model.Point, local bool, lets func(door state.Handle) bool) (Way, bool) {
	wf := wayfinder{s: sv.s, lets: lets, exits: sv.s.Doors, aim: aim{sides: []state.Handle{side}, end: to}}
	if local {
		wf.exits = func(state.Handle) []state.Handle { return nil }
	}
	r, ok := wf.find(side, from)
	if !ok {
		return Way{}, false
	}
	way := sv.way(side, from, r)
	way.Metres += space.Metres(sv.s.flat(way.End.At).Distance(sv.s.flat(to)))
	return way, true
}

// Until finds the actor's shortest way to where some distances hold, through the doors that lets accepts.
func (sv Survey) Until(ds *Distances, lets func(door state.Handle) bool) (Way, bool) {
	side, from := sv.s.Space(sv.actor), sv.s.Position(sv.actor)
	wf := wayfinder{s: sv.s, lets: lets, exits: sv.s.Doors, until: ds}
	r, ok := wf.find(side, from)
	if !ok {
		return Way{}, false
	}
	return sv.way(side, from, r), true
}

func (sv Survey) way(side state.Handle, from model.Point, r route) Way {
	end := r.legs[len(r.legs)-1]
	return Way{Stand{sv.AreaAt(end.space, end.to), end.to}, r.metres, slices.DeleteFunc(sv.s.doorsOn(side, from, r), sv.Lets)}
}

// doorsOn lists the doors that a route passes, between spaces or in gaps.
func (s *Evaluator) doorsOn(side state.Handle, from model.Point, r route) (doors []state.Handle) {
	for _, l := range r.legs {
		if plan := s.sim.Extents.FloorPlan(side); plan != nil {
			for _, solid := range plan.Crossed(s.flat(from), s.flat(l.to)) {
				if solid.IsDoor {
					doors = lists.AppendNew(doors, state.Handle(solid.Thing))
				}
			}
		}
		if from, side = l.to, l.space; l.door != 0 {
			doors = append(doors, l.door)
		}
	}
	return doors
}

// Wall finds the solid that is most to blame for there being no way from one point of a space to another: the
// first on the straight line that has another region behind it, or else that is tall. It gives none if the line is clear.
func (sv Survey) Wall(side state.Handle, from, to model.Point) state.Handle {
	s, plan := sv.s, sv.s.sim.Extents.FloorPlan(side)
	if plan == nil {
		return 0
	}
	a, b := s.flat(from), s.flat(to)
	opens := func(door *space.Solid) bool { return door.IsDoor && sv.Lets(state.Handle(door.Thing)) }
	parts := func(solid *space.Solid) bool {
		stands := plan.Stands(solid.Centre)
		return slices.ContainsFunc(stands, func(stand space.Stand) bool { return stand.Region != stands[0].Region })
	}
	crossed := slices.DeleteFunc(plan.Crossed(a, b), opens)
	for _, isToBlame := range [...]func(*space.Solid) bool{parts, (*space.Solid).IsTall} {
		if i := slices.IndexFunc(crossed, isToBlame); i >= 0 {
			return state.Handle(crossed[i].Thing)
		}
	}
	if solid := plan.Blocker(a, b, opens); solid != nil {
		return state.Handle(solid.Thing)
	}
	return 0
}
