package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/kbd/kbd/engine/outline"
)

// Vector is x, y and z in metres.
type Vector [3]float64

func (v Vector) plus(w Vector) Vector {
	for i := range v {
		v[i] = math.Round((v[i]+w[i])*1e6)/1e6 + 0 // As exact as the engine, and with no -0.
	}
	return v
}

func (v Vector) minus(w Vector) Vector { return v.plus(Vector{-w[0], -w[1], -w[2]}) }

// A room is a space as the map draws it. One that has no extent is not walled: its box
// grows with its contents and doors.
type room struct {
	id     string
	walled bool
	outline.Box
}

func shifted(b outline.Box, by Vector) outline.Box {
	return outline.Box{Min: Vector(b.Min).plus(by), Max: Vector(b.Max).plus(by)}
}

// A floorplan answers where rooms and their walls are.
type floorplan struct {
	rooms []room // In the file's order.
	up    int    // The axis that points up.
}

// axes are the two that lie flat.
func (f floorplan) axes() [2]int { return [2]int{0, 3 - f.up} }

// room finds one by its id. If there is none, the id that it returns is empty.
func (f floorplan) room(id string) room {
	if i := slices.IndexFunc(f.rooms, func(r room) bool { return r.id == id }); i >= 0 {
		return f.rooms[i]
	}
	return room{}
}

// isOpen reports whether there is such a room, and it has no walls.
func (f floorplan) isOpen(id string) bool {
	return id != "" && f.room(id).id != "" && !f.room(id).walled
}

// distance is measured as seen from above.
func (f floorplan) distance(a, b Vector) float64 { return math.Hypot(a[0]-b[0], a[3-f.up]-b[3-f.up]) }

// clamp gives the point of a box that is nearest as seen from above, at the same height.
func (f floorplan) clamp(p Vector, b outline.Box) Vector {
	for _, i := range f.axes() {
		p[i] = min(max(p[i], b.Min[i]), b.Max[i])
	}
	return p
}

func (f floorplan) covers(b outline.Box, p Vector) bool { return f.distance(p, f.clamp(p, b)) < 1e-6 }

// roomAt finds the room that a point lies in: the innermost, on the nearest storey. Where
// rooms overlap, the preferred one comes first, then those with walls, then the smallest.
func (f floorplan) roomAt(p Vector, preferred string) room {
	var over []room
	for _, r := range f.rooms {
		if f.covers(r.Box, p) {
			over = append(over, r)
		}
	}
	gap := func(r room) float64 { return max(r.Min[f.up]-p[f.up], p[f.up]+1e-3-r.Max[f.up], 0) }
	rank := func(r room) []float64 {
		return []float64{last(r.id == preferred), last(r.walled), r.Area(f.up)}
	}
	slices.SortStableFunc(over, func(a, b room) int { return slices.Compare(rank(a), rank(b)) })
	for _, r := range over {
		beats := func(other room) bool {
			return r.Encloses(other.Box, f.up) || !r.SameStorey(other.Box, f.up) && gap(other) < gap(r)
		}
		if !slices.ContainsFunc(over, beats) {
			return r
		}
	}
	return append(over, room{})[0]
}

// last is a sort key that puts what is false last.
func last(b bool) float64 {
	if b {
		return 0
	}
	return 1
}

// doorReach is how far a door may stand from its wall, and how thick that may be.
const doorReach = 1

// A wall is a point on the side of a room, with another room behind it.
type wall struct {
	at     Vector
	sides  []string // In the file's order.
	walled bool
}

func (w wall) between(ids []string) bool {
	return len(ids) == 2 && ids[0] != ids[1] && slices.Contains(w.sides, ids[0]) && slices.Contains(w.sides, ids[1])
}

// walls lists the nearest point of each wall that is within reach, the nearest first.
func (f floorplan) walls(p Vector, reach float64) (walls []wall) {
	const inset = 0.01
	for _, r := range f.rooms {
		if f.distance(p, f.clamp(p, r.Box)) > reach {
			continue
		}
		for _, axis := range f.axes() {
			for i, edge := range []float64{r.Min[axis], r.Max[axis]} {
				at := f.clamp(p, r.Box)
				at[axis] = edge
				probe := func(outward float64, preferred string) string {
					q := f.clamp(at, f.grown(r.Box, -inset))
					q[axis] = edge + outward*float64(2*i-1)
					return f.roomAt(q, preferred).id
				}
				if f.distance(p, at) > reach || probe(-inset, r.id) != r.id {
					continue
				}
				if behind := cmp.Or(probe(doorReach/2.0, ""), probe(doorReach, ""), probe(inset, "")); behind != "" && behind != r.id {
					walls = append(walls, wall{at.plus(Vector{}), f.inOrder(r.id, behind), r.walled})
				}
			}
		}
	}
	slices.SortStableFunc(walls, func(a, b wall) int { return cmp.Compare(f.distance(p, a.at), f.distance(p, b.at)) })
	return walls
}

func (f floorplan) inOrder(ids ...string) (sorted []string) {
	for _, r := range f.rooms {
		if slices.Contains(ids, r.id) {
			sorted = append(sorted, r.id)
		}
	}
	return sorted
}

// grown moves a box's walls outward, or with a negative margin inward, at most to its middle.
func (f floorplan) grown(b outline.Box, margin float64) outline.Box {
	for _, i := range f.axes() {
		by := max(margin, (b.Min[i]-b.Max[i])/2)
		b.Min[i], b.Max[i] = b.Min[i]-by, b.Max[i]+by
	}
	return b
}

// isBetween reports whether a point is at a wall between the two rooms.
func (f floorplan) isBetween(p Vector, ids []string) bool {
	return slices.ContainsFunc(f.walls(p, doorReach), func(w wall) bool { return w.between(ids) })
}

// sharedWall finds the point nearest to p at which two rooms meet, clear of corners.
func (f floorplan) sharedWall(p Vector, ids []string) (Vector, bool) {
	a, b := f.room(ids[0]), f.room(ids[1])
	var common outline.Box
	for _, i := range f.axes() {
		low, high := max(a.Min[i], b.Min[i]), min(a.Max[i], b.Max[i])
		common.Min[i], common.Max[i] = min(low, high), max(low, high)
	}
	pair := f.clamp(p, f.grown(common, -0.5))
	for _, w := range f.walls(pair, math.Hypot(common.Max[0]-common.Min[0], common.Max[3-f.up]-common.Min[3-f.up])+doorReach) {
		if w.between(ids) {
			return w.at, true
		}
	}
	return p, false
}

// overlap reports whether two boxes share some floor.
func (f floorplan) overlap(a, b outline.Box) bool {
	for _, i := range f.axes() {
		if min(a.Max[i], b.Max[i])-max(a.Min[i], b.Min[i]) < 1e-6 {
			return false
		}
	}
	return a.SameStorey(b, f.up)
}
