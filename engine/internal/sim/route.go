package sim

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// Routes finds the way from an actor to a target, through the doors that let it pass.
type Routes struct {
	sim *Sim
	// Avoids, if it is set, keeps an actor from a door.
	Avoids func(actor, door state.Handle) bool
	// through has, for spaces with many doors, those that led on when it was first
	// needed. Doors only ever go, so it misses none.
	through map[state.Handle][]state.Handle
	trail   *Trail
}

// route is a walk to a target. One with no legs is no walk at all.
type route struct {
	legs   []leg
	metres model.Value
}

// leg is a straight line. It ends by passing a door, at a turn, or where its route does.
type leg struct {
	door  state.Handle
	space state.Handle // Where the actor is after it.
	to    model.Point
}

func (rt *Routes) permits(e *model.Expr, self, actor state.Handle) bool {
	ok, err := rt.sim.Holds(e, &Env{Roles: [model.Roles]state.Handle{model.Self: self, model.Actor: actor}})
	if err != nil {
		rt.sim.Report(self, e.Source, err)
	}
	return ok
}

func (rt *Routes) passable(door, actor state.Handle) bool {
	return rt.sim.Exists(door) && rt.permits(rt.sim.Class(door).Passable, door, actor)
}

// isAvoided reports whether the game keeps an actor from a door.
func (rt *Routes) isAvoided(actor, door state.Handle) bool {
	return rt.Avoids != nil && rt.Avoids(actor, door)
}

// access finds the outermost thing that an actor has to go to for the target. It
// is none if the target is abstract, is the actor, is something that it holds, or
// holds it. A part can be got at whether or not its whole is exposed.
func (rt *Routes) access(actor, target state.Handle) (state.Handle, error) {
	s := rt.sim
	for h := target; !s.Within(actor, h) || s.IsSpace(h); {
		holder := s.Holder(h)
		if s.Class(h).Abstract {
			break
		}
		if s.IsSpace(h) || s.IsSpace(holder) {
			return h, nil
		}
		if holder != actor && !s.IsPart(h) && !rt.permits(s.Class(holder).Exposed, holder, actor) {
			return 0, fmt.Errorf("%s is shut in %s", s.ID(target), s.ID(holder))
		}
		h = holder
	}
	return 0, nil
}

// stretches yields the parts of a walk from door to door, each as its start and the points that it goes by.
func stretches(from model.Point, legs []leg) iter.Seq2[model.Point, []model.Point] {
	return func(yield func(model.Point, []model.Point) bool) {
		var points []model.Point
		for i, l := range legs {
			if points = append(points, l.to); l.door == 0 && i < len(legs)-1 {
				continue
			} else if !yield(from, points) {
				return
			}
			from, points = l.to, points[:0]
		}
	}
}

// forAct finds the shortest walk that lets the actor use the target, ending in
// the given space if there is one.
func (rt *Routes) forAct(a Act) (route, error) {
	s := rt.sim
	if a.Until != nil {
		return rt.until(a.Actor, a.Until)
	}
	rt.trail.noteAct(s, a)
	site, err := rt.access(a.Actor, a.Target)
	if site == 0 {
		return route{}, err
	}
	to := aim{sides: s.Sides(site), end: s.Position(site), climbs: isTakenOnto(a.Service)}
	if slices.Contains(to.sides, a.Side) {
		to.sides = []state.Handle{a.Side}
	}
	if side, actor, from := to.sides[0], a.Actor, a.From; from != nil {
		to.prefers = func(p model.Point) bool {
			return s.Survey(actor).AreaAt(side, p) == s.Survey(actor).AreaAt(side, *from)
		}
	}
	return rt.toAim(a.Actor, to, a.Service.Reach, func() string { return s.ID(a.Target) })
}

// Variants lists an act as it is, and then as it is done from each side of a target that is a door.
func (rt *Routes) Variants(a Act) []Act {
	s, acts := rt.sim, []Act{a}
	for _, a.Side = range s.Joins(a.Target) {
		acts = append(acts, a)
	}
	if class := s.Class(a.Target); len(acts) == 1 && class.IsDoor && class.Blocks() {
		for _, stand := range s.Survey(a.Actor).Stands(s.Space(a.Target), s.Position(a.Target), nil) {
			a.From = &stand.At
			acts = append(acts, a)
		}
	}
	return acts
}

func (rt *Routes) canWalk(actor state.Handle) bool {
	s := rt.sim
	return s.IsSpace(s.Holder(actor)) && !s.IsFixed(actor) && s.Class(actor).Speed > 0
}

// finder starts a search for an actor's walk to one of some spaces or, with none, to anywhere.
func (rt *Routes) finder(actor state.Handle, to aim) *wayfinder {
	return &wayfinder{
		s: &rt.sim.Evaluator, aim: to,
		lets: func(door state.Handle) bool { return rt.passable(door, actor) && !rt.isAvoided(actor, door) },
		exits: func(side state.Handle) []state.Handle {
			if to.sides == nil {
				return rt.sim.Doors(side)
			}
			return rt.exits(side, to.sides)
		},
	}
}

// toPoint finds the shortest walk to a point of an act's side. An error names that by an id, if there is one.
func (rt *Routes) toPoint(a Act, end model.Point, id string) (route, error) {
	return rt.toAim(a.Actor, aim{sides: []state.Handle{a.Side}, end: end}, 0, func() string { return cmp.Or(id, end.String()) })
}

// toAim finds the shortest walk to a point of one of some spaces.
func (rt *Routes) toAim(actor state.Handle, to aim, reach model.Value, name func() string) (r route, _ error) {
	s := rt.sim
	from, side := s.Position(actor), s.Space(actor)
	switch ok := false; {
	case to.isAt(&s.Evaluator, actor, reach):
		return r, nil
	case !rt.canWalk(actor):
		return r, fmt.Errorf("%s is out of reach, and %s can't walk", name(), s.ID(actor))
	case slices.Contains(to.sides, side) && s.Extents.FloorPlan(side) == nil:
		r = route{[]leg{{space: side, to: to.end}}, s.Travel.Cost(from, to.end)}
	default:
		if r, ok = rt.finder(actor, to).find(side, from); !ok {
			return r, NoWayError(name())
		}
	}
	rt.trail.noteRoute(s, side, from, r)
	return r, nil
}

// until finds the shortest walk after which some distances hold. One to a thing goes as near as it can, even if that is too far.
func (rt *Routes) until(actor state.Handle, ds *Distances) (r route, err error) {
	s := rt.sim
	from, side, near := s.Position(actor), s.Space(actor), ds.Near()
	if ds.HoldAt(&s.Evaluator, from) {
		return r, nil
	} else if !rt.canWalk(actor) {
		return r, fmt.Errorf("%s can't walk", s.ID(actor))
	}
	trail := rt.trail
	rt.trail, err = nil, ErrCornered
	if near != 0 {
		err = NoWayError(s.ID(near))
	}
	if ds.Followed() != 0 {
		r, err = rt.toAim(actor, ds.aim(&s.Evaluator), 0, func() string { return s.ID(near) })
	}
	for _, until := range [...]*Distances{ds.withHeadStart(s), ds} {
		if err != nil && until != nil {
			finder := rt.finder(actor, aim{})
			finder.until = until
			if found, ok := finder.find(side, from); ok {
				r, err, ds = found, nil, until
			}
		}
	}
	r = ds.cut(&s.Evaluator, side, from, r)
	rt.trail = trail
	trail.noteRoute(s, side, from, r)
	return r, err
}

// CheckWalk says why [Jobs.Go] would fail at once, if it would.
func (rt *Routes) CheckWalk(a Act, to model.Point) error {
	s := rt.sim
	if err := s.CheckAble(a.Actor); err != nil {
		return err
	}
	_, err := s.Jobs.routeOf(&Job{Act: a, to: to})
	if !errors.As(err, new(NoWayError)) {
		return err
	}
	end := aim{sides: []state.Handle{a.Side}, end: to}
	if a.Until != nil {
		end = a.Until.aim(&s.Evaluator)
	}
	if barrier := rt.barrierTo(a.Actor, end); barrier != 0 {
		return fmt.Errorf("%w: %s isn't passable", err, s.ID(barrier))
	}
	return err
}

// NoWayError names a target to which no route leads.
type NoWayError string

func (e NoWayError) Error() string { return "there is no way to " + string(e) }

// Barrier finds the first door that doesn't let the actor pass, on the way to something that has the fewest doors, or else
// a wall that there is no way round. It gives none if there is no such door among the first few hundred.
func (rt *Routes) Barrier(actor, h state.Handle) state.Handle {
	site := rt.sim.Outermost(h)
	return rt.barrierTo(actor, aim{sides: rt.sim.Sides(site), end: rt.sim.Position(site)})
}

func (rt *Routes) barrierTo(actor state.Handle, to aim) state.Handle {
	s, finder := rt.sim, rt.finder(actor, to)
	side, from, lets := s.Space(actor), s.Position(actor), finder.lets
	doors, _ := s.DoorsBetween(side, to.sides)
	if i := slices.IndexFunc(doors, func(door state.Handle) bool { return !lets(door) }); i >= 0 {
		return doors[i]
	} else if !s.Extents.hasSolids {
		return 0
	} else if _, ok := finder.find(side, from); ok {
		return 0
	}
	finder.lets = func(state.Handle) bool { return true }
	if r, ok := finder.find(side, from); ok {
		return cmp.Or(slices.DeleteFunc(s.doorsOn(side, from, r), lets)...)
	} else if len(doors) > 0 {
		return cmp.Or(s.Survey(actor).Wall(to.sides[0], s.Position(doors[len(doors)-1]), to.end), s.Survey(actor).Wall(side, from, s.Position(doors[0])))
	}
	return s.Survey(actor).Wall(to.sides[0], from, to.end)
}

// manyDoors is more than a search should try one by one.
const manyDoors = 16

// exits lists a space's doors, less most of those to dead ends other than the
// given ones. A street may have thousands.
func (rt *Routes) exits(space state.Handle, ends []state.Handle) []state.Handle {
	s := rt.sim
	doors := s.Doors(space)
	if len(doors) <= manyDoors {
		return doors
	}
	known, ok := rt.through[space]
	if !ok {
		for _, door := range doors {
			if _, closed := rt.deadEnd(s.Beyond(door, space), space); !closed {
				known = append(known, door)
			}
		}
		if rt.through == nil {
			rt.through = map[state.Handle][]state.Handle{}
		}
		rt.through[space] = known
	}
	// A way through that has since become a dead end is left out, as it would be afresh.
	list := slices.DeleteFunc(slices.Clone(known), func(door state.Handle) bool {
		if !s.Exists(door) {
			return true
		}
		_, closed := rt.deadEnd(s.Beyond(door, space), space)
		return closed
	})
	for _, end := range ends {
		if entrances, closed := rt.deadEnd(end, space); closed {
			list = append(list, entrances...)
		}
	}
	return list
}

// deadEnd reports whether the rooms around a space, such as a house's, are few and lead nowhere but to a hub. It then lists their doors to that.
func (rt *Routes) deadEnd(space, hub state.Handle) (entrances []state.Handle, closed bool) {
	const maxRooms = 32
	s, rooms := rt.sim, []state.Handle{space}
	for i := 0; i < len(rooms); i++ {
		doors := s.Doors(rooms[i])
		if len(doors) > manyDoors || len(rooms) > maxRooms {
			return nil, false
		}
		for _, door := range doors {
			if beyond := s.Beyond(door, rooms[i]); beyond == hub {
				entrances = append(entrances, door)
			} else {
				rooms = lists.AppendNew(rooms, beyond)
			}
		}
	}
	return entrances, true
}

// Accessible reports whether something is not shut away from the actor, and is
// in its space or in one that it could walk to.
func (rt *Routes) Accessible(actor, h state.Handle) bool {
	s := rt.sim
	site, err := rt.access(actor, h)
	if site == 0 {
		return err == nil
	}
	_, ok := rt.finder(actor, aim{sides: s.Sides(site), end: s.Position(site)}).find(s.Space(actor), s.Position(actor))
	return ok
}
