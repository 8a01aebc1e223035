package outline

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/engine/internal/system"
)

// Box is a part of the level, from its least x, y and z to its greatest.
type Box struct {
	Min [3]float64 `json:"min" doc:"The least x, y and z"`
	Max [3]float64 `json:"max" doc:"The greatest x, y and z"`
}

// Area is that of the box's floor. Up is the index of the axis that points up.
func (b Box) Area(up int) float64 { return (b.Max[0] - b.Min[0]) * (b.Max[3-up] - b.Min[3-up]) }

// Encloses reports whether a smaller box lies within this one's walls, on the same storey.
func (b Box) Encloses(inner Box, up int) bool {
	const slack = 1e-6
	for _, i := range []int{0, 3 - up} {
		if inner.Min[i] < b.Min[i]-slack || inner.Max[i] > b.Max[i]+slack {
			return false
		}
	}
	return inner.Area(up) < b.Area(up)-slack && b.SameStorey(inner, up)
}

// SameStorey reports whether neither box lies wholly above the other.
func (b Box) SameStorey(other Box, up int) bool {
	return b.Min[up] == other.Min[up] || b.Min[up] < other.Max[up] && other.Min[up] < b.Max[up]
}

// around gives the box that reaches so far from a point along each axis.
func around(centre []float64, reach [3]float64) *Box {
	var b Box
	for i, c := range centre {
		b.Min[i], b.Max[i] = c-reach[i], c+reach[i]
	}
	return &b
}

// union gives the box around two, of which the first may be nil.
func union(a, b *Box) *Box {
	for i := 0; a != nil && i < len(b.Min); i++ {
		b.Min[i], b.Max[i] = min(a.Min[i], b.Min[i]), max(a.Max[i], b.Max[i])
	}
	return b
}

// locate fills in where each instance starts. It asks the engine, which sets the level up
// just as it does for a world.
func locate(s *model.Sketch, all []Instance) {
	m := s.Placement()
	start, _ := system.New(m, 0)
	// The engine numbers instances from 1, in the order of their entries.
	var last []int64
	var count int64
	for _, inst := range m.Instances.All {
		count += max(inst.Copies(), 1)
		last = append(last, count)
	}
	entryOf := func(h state.Handle) string {
		if h == start.Outside || h == 0 {
			return ""
		}
		i, _ := slices.BinarySearch(last, start.Age(h))
		return all[i].ID
	}
	for i, inst := range m.Instances.All {
		o := &all[i]
		if inst.Copies() > 0 {
			// A grid has no one instance to ask about.
			if o.Position, o.Space = o.At, o.In; inst.In != nil && !inst.In.Class.Is(m.Space) {
				holder := start.Lookup(inst.In.ID)
				o.Position, o.Space = start.Position(holder).Floats(), entryOf(start.Space(holder))
			}
			continue
		}
		h := start.Lookup(inst.ID)
		o.Space = entryOf(start.Space(h))
		if holder := entryOf(start.Holder(h)); holder != o.In && !start.IsSpace(start.Holder(h)) {
			o.On = holder
		}
		for inst.In != nil && !inst.In.Class.Is(m.Space) && !inst.Class.Is(m.Space) {
			inst = inst.In
		}
		o.Position = inst.At.Floats()
	}
}

func (o *Instance) isSpace() bool { return o.Space == o.ID }

// measure gives a box to every space, and to all else that has an extent.
func measure(all []Instance, up int) {
	// A space with no extent is drawn so far around its contents or, if empty, its doors.
	const aroundContents, aroundDoors, aboveContents = 1.6, 2, 1
	reach := func(sideways float64) [3]float64 {
		r := [3]float64{sideways, sideways, sideways}
		r[up] = aboveContents
		return r
	}
	contents, doors := map[string]*Box{}, map[string][][]float64{}
	for _, o := range all {
		for _, side := range o.Joins {
			doors[side] = append(doors[side], o.Position)
		}
		if o.Joins == nil && o.In != "" {
			contents[o.In] = union(contents[o.In], around(o.Position, reach(aroundContents)))
		}
	}
	for i := range all {
		switch o := &all[i]; {
		case o.Extent != nil:
			o.Bounds = around(o.Position, [3]float64{max(o.Extent[0], 0) / 2, max(o.Extent[1], 0) / 2, max(o.Extent[2], 0) / 2})
		case o.isSpace():
			margin := reach(aroundDoors)
			if o.Bounds = contents[o.ID]; o.Bounds != nil {
				margin = [3]float64{}
			}
			for _, door := range doors[o.ID] {
				o.Bounds = union(o.Bounds, around(door, margin))
			}
			o.Bounds = cmp.Or(o.Bounds, around(o.Position, margin))
		}
	}
}

// link fills in what each instance moves with.
func link(all []Instance, up int) {
	var spaces []*Instance
	byID := map[string]*Instance{}
	for i := range all {
		o := &all[i]
		if parent := cmp.Or(o.On, o.In); parent != "" {
			o.MovesWith = []string{parent}
		}
		if o.isSpace() {
			spaces, byID[o.ID] = append(spaces, o), o
		}
	}
	// Sorted by their west walls, the rooms within one lie side by side in the list.
	west := func(o *Instance, x float64) int { return cmp.Compare(o.Bounds.Min[0], x) }
	slices.SortStableFunc(spaces, func(a, b *Instance) int { return west(a, b.Bounds.Min[0]) })
	for _, outer := range spaces {
		i, _ := slices.BinarySearchFunc(spaces, outer.Bounds.Min[0]-1, west)
		for ; outer.Extent != nil && i < len(spaces) && spaces[i].Bounds.Min[0] <= outer.Bounds.Max[0]; i++ {
			inner := spaces[i]
			if inner.In == "" && outer.Bounds.Encloses(*inner.Bounds, up) &&
				(inner.MovesWith == nil || outer.Bounds.Area(up) < byID[inner.MovesWith[0]].Bounds.Area(up)) {
				inner.MovesWith = []string{outer.ID}
			}
		}
	}
	for i, o := range all {
		if len(o.Joins) == 2 && byID[o.Joins[0]] != nil && byID[o.Joins[1]] != nil {
			all[i].MovesWith = wallOwners(byID[o.Joins[0]], byID[o.Joins[1]], up)
		}
	}
}

// wallOwners tells to which of two spaces the wall between them belongs: to a house and
// not to the street, to a closet and not to its room, and to both of two rooms side by side.
func wallOwners(a, b *Instance, up int) []string {
	if a.Extent == nil && b.Extent != nil || (a.Extent == nil) == (b.Extent == nil) && b.Bounds.Area(up) < a.Bounds.Area(up) {
		a, b = b, a
	}
	if b.Extent == nil || b.Bounds.Encloses(*a.Bounds, up) {
		return []string{a.ID}
	}
	return []string{a.ID, b.ID}
}

// doorConcepts are the concepts below which doors, gates, hatches and doorways lie.
var doorConcepts = []string{"movable_barrier.n.01", "trap_door.n.01", "portcullis.n.01", "drawbridge.n.01", "doorway.n.01"}

// isDoor reports whether a class is made to stand between two spaces. A chest isn't,
// though it has std's class openable, and so a rule for passing, in common with doors.
func isDoor(s *model.Sketch, c *model.Class) bool {
	return slices.ContainsFunc(c.Lineage, func(ancestor *model.Class) bool {
		decl := s.Declaration(ancestor)
		return decl.Passable.IsSet() && ancestor.Name != "openable" ||
			slices.ContainsFunc(valuesOf(decl.Ancestry), func(id string) bool { return slices.Contains(doorConcepts, id) })
	})
}
