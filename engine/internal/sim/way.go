package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/container"
)

// wayfinder is one search for a walk: A* over the doors between spaces, with the way round the solids within each.
// It only reads the world.
type wayfinder struct {
	s *Evaluator
	// lets says whether a door lets the walker pass, and exits lists those of a space that are worth trying.
	lets  func(door state.Handle) bool
	exits func(side state.Handle) []state.Handle
	aim
	// until, if it is set, takes the place of the aim: the walk ends at the nearest point that meets it.
	until *Distances
	open  container.Heap[*routeNode]
}

// aim is a point of one of some spaces. Where a solid leaves no room there, a walk ends beside it.
type aim struct {
	sides []state.Handle
	end   model.Point
	// prefers, if it is set, picks among the points beside a solid. With climbs, or if it likes none, the walk goes on onto a low one.
	prefers func(model.Point) bool
	climbs  bool
}

type routeNode struct {
	leg
	via              []model.Point // Where the way turns, before the leg's end.
	metres, estimate model.Value
	from             *routeNode
	last             bool
	// isGuess is set while the way to it counts as a straight line.
	isGuess bool
}

// Before orders the open nodes of a search.
func (n *routeNode) Before(other *routeNode) bool { return n.estimate < other.estimate }

// find gives the shortest walk from a point of a space.
func (wf *wayfinder) find(side state.Handle, from model.Point) (r route, ok bool) {
	last := wf.search(&routeNode{leg: leg{space: side, to: from}})
	if last == nil {
		return r, false
	}
	for w := last; w.from != nil; w = w.from {
		r.legs = append(r.legs, w.leg)
		for _, turn := range slices.Backward(w.via) {
			r.legs = append(r.legs, leg{space: w.from.space, to: turn})
		}
	}
	slices.Reverse(r.legs)
	r.metres = last.metres
	return r, true
}

// maxLegs bounds how many ways a search for a point that meets some distances works out.
const maxLegs = 512

// search returns the walk's end, or nil.
func (wf *wayfinder) search(start *routeNode) *routeNode {
	s, done, legs := wf.s, map[leg]bool{}, 0
	for wf.open = append(wf.open[:0], start); len(wf.open) > 0 && (wf.until == nil || legs < maxLegs); {
		switch w := wf.open.Pop(); {
		case !w.last && done[w.leg]:
		case w.isGuess:
			legs++
			wf.settle(w)
		case w.last:
			return w
		default:
			done[w.leg] = true
			if wf.until != nil {
				for _, spot := range wf.until.spots(s, w.space, w.to) {
					wf.goOn(w, leg{space: w.space, to: spot}, true)
				}
			} else if slices.Contains(wf.sides, w.space) {
				// Only a wall can make it worth while to leave the space and come back.
				if wf.goOn(w, leg{space: w.space, to: wf.end}, true); s.sim.Extents.FloorPlan(w.space) == nil {
					continue
				}
			}
			for _, door := range wf.exits(w.space) {
				if door != w.door && wf.lets(door) {
					wf.goOn(w, leg{door, s.Beyond(door, w.space), s.Spot(door).At}, false)
				}
			}
		}
	}
	return nil
}

func (wf *wayfinder) goOn(w *routeNode, next leg, last bool) {
	n := &routeNode{leg: next, from: w, last: last, isGuess: wf.until != nil || wf.s.sim.Extents.hasSolids}
	wf.push(n, wf.s.sim.Travel.Cost(w.to, next.to))
}

func (wf *wayfinder) push(n *routeNode, metres model.Value) {
	n.metres = n.from.metres + metres
	if n.estimate = n.metres; wf.until == nil && !n.last {
		n.estimate += n.to.Distance(wf.end)
	}
	wf.open.Push(n)
}

// settle finds the way round the solids to a node, and queues it again if there is one.
func (wf *wayfinder) settle(n *routeNode) {
	from, aimed := n.from.to, n.to
	points := []model.Point{aimed}
	if plan := wf.s.sim.Extents.FloorPlan(n.from.space); plan != nil {
		points = wf.round(plan, n)
	}
	if len(points) == 0 || wf.until != nil && !wf.until.leadsAway(wf.s, n.from.space, from, points) {
		return
	}
	n.via, n.to, n.isGuess = points[:len(points)-1], points[len(points)-1], false
	metres, known := wf.s.sim.Travel.Known(from, aimed)
	if !known {
		metres = wf.s.sim.Travel.CostBy(from, points)
	}
	wf.push(n, metres)
}

func (wf *wayfinder) opens(door *space.Solid) bool { return wf.lets(state.Handle(door.Thing)) }

// round lists the points of the way to a node within one floor plan, less its start, or nothing if there is no way.
func (wf *wayfinder) round(plan *space.FloorPlan, n *routeNode) []model.Point {
	s, side, from := wf.s, n.from.space, n.from.to
	a, b := s.flat(from), s.flat(n.to)
	isFree := plan.At(b, nil) == nil
	if isFree && plan.Blocker(a, b, wf.opens) == nil {
		return []model.Point{n.to}
	}
	ends, goesIn := plan.Stands(b), isFree
	if !n.last {
		ends, goesIn = s.onSide(ends, n.door, side), true
	} else if !isFree {
		ends, goesIn = wf.choose(s, plan, ends, from)
	}
	starts := s.exitsFrom(plan, side, a, wf.opens)
	path := plan.Path(a, starts, ends, wf.opens)
	if path == nil {
		return nil
	}
	end := n.to
	if !goesIn {
		end = s.standFor(path[len(path)-1], n.to, from)
	} else if !isFree {
		path = append(path, b)
	}
	return s.lift(from, path, end)
}

// choose picks the stands at which a walk to an aim within a solid may end, and says whether it goes on from there.
func (a *aim) choose(s *Evaluator, plan *space.FloorPlan, stands []space.Stand, from model.Point) (_ []space.Stand, climbs bool) {
	if a.prefers != nil {
		liked := slices.DeleteFunc(slices.Clone(stands), func(stand space.Stand) bool { return !a.prefers(s.standFor(stand.At, a.end, from)) })
		if len(liked) > 0 {
			return liked, false
		}
	}
	return stands, (a.climbs || a.prefers != nil && a.prefers(a.end)) && plan.CanClimb(s.flat(a.end), stands)
}

// maxStoop is how far above or below itself a walker uses a thing from beside it.
const maxStoop = 2 * model.One

// standFor gives a point beside a thing the height of the walker, unless that is on another level.
func (s *Evaluator) standFor(stand space.Vec, thing, walker model.Point) model.Point {
	up := s.Model.Up
	if rise := thing[up] - walker[up]; max(rise, -rise) > maxStoop {
		walker = thing
	}
	return stand.Lift(walker[up], up)
}

// lift turns a path on the ground into the points of an even slope. It leaves out those that are no step from the last.
func (s *Evaluator) lift(from model.Point, path []space.Vec, end model.Point) (points []model.Point) {
	const noStep = 0.001
	up, at, lengths := s.Model.Up, s.flat(from), make([]float64, len(path)+1)
	for i, next := range path {
		lengths[i+1], at = lengths[i]+at.Distance(next), next
	}
	for i, turn := range path[:len(path)-1] {
		if lengths[i+1]-lengths[i] > noStep {
			rise := (end[up] - from[up]).Float() * (lengths[i+1] / lengths[len(path)])
			points = append(points, turn.Lift(from[up]+space.Metres(rise), up))
		}
	}
	return append(points, end)
}

// exitsFrom lists where a walker at a point of a space sets out from. In a door between spaces, that is the space's side of it.
func (s *Evaluator) exitsFrom(plan *space.FloorPlan, side state.Handle, at space.Vec, opens space.Opens) []space.Stand {
	if plan.At(at, opens) == nil {
		return []space.Stand{plan.StandAt(at)}
	}
	if door := s.doorAt(side, plan, at); door != 0 {
		return s.onSide(plan.Stands(s.flat(s.Position(door))), door, side)
	}
	return plan.Exits(at)
}

// doorAt finds a door of a space that a point is at or in, or none.
func (s *Evaluator) doorAt(side state.Handle, plan *space.FloorPlan, at space.Vec) state.Handle {
	const near = 0.2
	within := plan.Containing(at)
	for _, door := range s.Doors(side) {
		if s.Exists(door) && (s.flat(s.Position(door)).Distance(at) < near ||
			slices.ContainsFunc(within, func(solid *space.Solid) bool { return solid.Thing == int64(door) })) {
			return door
		}
	}
	return 0
}

// onSide keeps the stands at a door between spaces that belong to one of the two, as far as their extents tell.
func (s *Evaluator) onSide(stands []space.Stand, door, side state.Handle) []space.Stand {
	here, isRoom := s.bounds(side)
	there, leadsToRoom := s.bounds(s.Beyond(door, side))
	for _, isWrong := range [...]func(space.Stand) bool{
		func(stand space.Stand) bool { return isRoom && !here.Contains(stand.At) },
		func(stand space.Stand) bool { return leadsToRoom && there.Contains(stand.At) },
	} {
		if kept := slices.DeleteFunc(slices.Clone(stands), isWrong); len(kept) > 0 {
			stands = kept
		}
	}
	return stands
}

// isAt reports whether a walker at a point of one of the aim's spaces needs no walk: it is within reach and sight, or beside the solid that is there.
func (a *aim) isAt(s *Evaluator, actor state.Handle, reach model.Value) bool {
	const near = 0.001
	from, side := s.Position(actor), s.Space(actor)
	if !slices.Contains(a.sides, side) {
		return false
	} else if from.Distance(a.end) <= reach && s.SeesPoint(actor, from, a.end, side) {
		return true
	}
	plan := s.sim.Extents.FloorPlan(side)
	if plan == nil || plan.At(s.flat(a.end), nil) == nil {
		return false
	}
	stands, climbs := a.choose(s, plan, plan.Stands(s.flat(a.end)), from)
	return !climbs && slices.ContainsFunc(stands, func(stand space.Stand) bool { return s.standFor(stand.At, a.end, from).Distance(from).Float() < near })
}
