package sim

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/lists"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/container"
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

// leg is a straight line. All but a route's last end by passing a door.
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

// forAct finds the shortest walk that lets the actor use the target, ending in
// the given space if there is one.
func (rt *Routes) forAct(a Act) (route, error) {
	s := rt.sim
	rt.trail.noteAct(s, a)
	site, err := rt.access(a.Actor, a.Target)
	if site == 0 {
		return route{}, err
	}
	sides := s.Sides(site)
	if slices.Contains(sides, a.Side) {
		sides = []state.Handle{a.Side}
	}
	return rt.toPoint(a.Actor, sides, s.Position(site), a.Service.Reach, func() string { return s.ID(a.Target) })
}

// toPoint finds the shortest walk to a point of one of some spaces.
func (rt *Routes) toPoint(actor state.Handle, sides []state.Handle, end model.Point, reach model.Value, name func() string) (route, error) {
	s := rt.sim
	from, space := s.Position(actor), s.Space(actor)
	here := slices.Contains(sides, space)
	if here && from.Distance(end) <= reach {
		return route{}, nil
	}
	if holder := s.Holder(actor); !s.IsSpace(holder) || s.IsFixed(actor) || s.Class(actor).Speed == 0 {
		return route{}, fmt.Errorf("%s is out of reach, and %s can't walk", name(), s.ID(actor))
	}
	start := &routeNode{leg: leg{space: space, to: from}}
	last := rt.search(actor, start, sides, end)
	if last == nil {
		return route{}, NoWayError(name())
	}
	r := route{metres: last.metres}
	for w := last; w != start; w = w.from {
		r.legs = append(r.legs, w.leg)
	}
	slices.Reverse(r.legs)
	rt.trail.noteRoute(from, r)
	return r, nil
}

// NoWayError names a target to which no route leads.
type NoWayError string

func (e NoWayError) Error() string { return "there is no way to " + string(e) }

// Barrier finds the first door that doesn't let the actor pass, on the way to something that has the fewest doors.
// It gives none if there is no such door among the first few hundred.
func (rt *Routes) Barrier(actor, h state.Handle) state.Handle {
	doors, _ := rt.sim.DoorsBetween(rt.sim.Space(actor), rt.sim.Sides(rt.sim.Outermost(h)))
	for _, door := range doors {
		if !rt.passable(door, actor) || rt.isAvoided(actor, door) {
			return door
		}
	}
	return 0
}

type routeNode struct {
	leg
	metres, estimate model.Value
	from             *routeNode
	last             bool
}

// search is A* over doors. It returns the walk's end, or nil.
func (rt *Routes) search(actor state.Handle, start *routeNode, sides []state.Handle, end model.Point) *routeNode {
	s := rt.sim
	if slices.Contains(sides, start.space) {
		return &routeNode{leg: leg{space: start.space, to: end}, metres: s.Travel.Cost(start.to, end), from: start}
	}
	var open container.Heap[*routeNode]
	goOn := func(w *routeNode, next leg, last bool) {
		metres := w.metres + s.Travel.Cost(w.to, next.to)
		open.Push(&routeNode{next, metres, metres + next.to.Distance(end), w, last})
	}
	done := map[leg]bool{}
	for open.Push(start); len(open) > 0; {
		w := open.Pop()
		if w.last {
			return w
		}
		if done[w.leg] {
			continue
		}
		if done[w.leg] = true; slices.Contains(sides, w.space) {
			goOn(w, leg{space: w.space, to: end}, true)
			continue
		}
		for _, door := range rt.exits(w.space, sides) {
			if door != w.door && rt.passable(door, actor) && !rt.isAvoided(actor, door) {
				goOn(w, leg{door, s.Beyond(door, w.space), s.Spot(door).At}, false)
			}
		}
	}
	return nil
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
	start := routeNode{leg: leg{space: s.Space(actor), to: s.Position(actor)}}
	return rt.search(actor, &start, s.Sides(site), s.Position(site)) != nil
}

// Before orders the open nodes of a search.
func (n *routeNode) Before(other *routeNode) bool { return n.estimate < other.estimate }
