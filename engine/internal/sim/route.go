package sim

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// route is a walk to a target. One with no legs is no walk at all.
type route struct {
	legs   []leg
	metres model.Value
}

// leg is a straight line. All but a route's last end by passing a door.
type leg struct {
	door  Handle
	space Handle // Where the actor is after it.
	to    model.Point
}

// Doors lists what joins the space to others, in the order of the file.
func (s *State) Doors(space Handle) []Handle { return s.doors[space] }

// Sides lists the spaces from which an outermost thing can be used.
func (s *State) Sides(h Handle) []Handle {
	if joins := s.thing(h).joins; joins != nil {
		return joins
	}
	return []Handle{s.Space(h)}
}

// Beyond is the space on the other side of a door.
func (s *State) Beyond(door, space Handle) Handle {
	joins := s.thing(door).joins
	if joins[0] == space {
		return joins[1]
	}
	return joins[0]
}

func (s *State) permits(e *model.Expr, self, actor Handle) bool {
	ok, err := s.Holds(e, &Env{Roles: [model.Roles]Handle{model.Self: self, model.Actor: actor}})
	if err != nil {
		s.Report(self, e.Source, err)
	}
	return ok
}

func (s *State) passable(door, actor Handle) bool {
	return s.Exists(door) && s.permits(s.Class(door).Passable, door, actor)
}

// access finds the outermost thing that an actor has to go to for the target. It
// is none if the target is abstract, is the actor, is something that it holds, or
// holds it. A part can be got at whether or not its whole is exposed.
func (s *State) access(actor, target Handle) (Handle, error) {
	for h := target; !s.Within(actor, h) || s.IsSpace(h); {
		holder := s.Holder(h)
		if s.Class(h).Abstract {
			break
		}
		if s.IsSpace(h) || s.IsSpace(holder) {
			return h, nil
		}
		if holder != actor && !s.IsPart(h) && !s.permits(s.Class(holder).Exposed, holder, actor) {
			return 0, fmt.Errorf("%s is shut in %s", s.ID(target), s.ID(holder))
		}
		h = holder
	}
	return 0, nil
}

// route finds the shortest walk that lets the actor use the target, ending in
// the given space if there is one.
func (s *State) route(a Act) (route, error) {
	site, err := s.access(a.Actor, a.Target)
	if site == 0 {
		return route{}, err
	}
	sides, end := s.Sides(site), s.Position(site)
	if slices.Contains(sides, a.Side) {
		sides = []Handle{a.Side}
	}
	start := waypoint{leg: leg{space: s.Space(a.Actor), to: s.Position(a.Actor)}}
	if slices.Contains(sides, start.space) && start.to.Distance(end) <= a.Service.Reach {
		return route{}, nil
	}
	if holder := s.Holder(a.Actor); !s.IsSpace(holder) || s.IsFixed(a.Actor) || s.Class(a.Actor).Speed == 0 {
		return route{}, fmt.Errorf("%s is out of reach, and %s can't walk", s.ID(a.Target), s.ID(a.Actor))
	}
	last := s.search(a.Actor, &start, sides, end)
	if last == nil {
		return route{}, fmt.Errorf("there is no way to %s", s.ID(a.Target))
	}
	r := route{metres: last.metres}
	for w := last; w != &start; w = w.from {
		r.legs = append(r.legs, w.leg)
	}
	slices.Reverse(r.legs)
	return r, nil
}

type waypoint struct {
	leg
	metres model.Value
	from   *waypoint
}

// search is A* over doors. It returns the walk's end, or nil.
func (s *State) search(actor Handle, start *waypoint, sides []Handle, end model.Point) *waypoint {
	estimate := func(w *waypoint) model.Value { return w.metres + w.to.Distance(end) }
	open := queue[*waypoint]{before: func(a, b *waypoint) bool { return estimate(a) < estimate(b) }}
	done := map[leg]bool{}
	for open.push(start); len(open.items) > 0; {
		w := open.pop()
		if slices.Contains(sides, w.space) {
			return &waypoint{leg{space: w.space, to: end}, estimate(w), w}
		}
		if done[w.leg] {
			continue
		}
		done[w.leg] = true
		for _, door := range s.doors[w.space] {
			if door != w.door && s.passable(door, actor) {
				at := s.thing(door).at
				open.push(&waypoint{leg{door, s.Beyond(door, w.space), at}, w.metres + w.to.Distance(at), w})
			}
		}
	}
	return nil
}
