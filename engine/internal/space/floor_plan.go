package space

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// These are in metres.
const (
	// clearance is how far a walker keeps from what is solid.
	clearance = 0.15
	// standOff is how far from it a walker stops or turns, which leaves room for rounding.
	standOff = clearance + 0.01
	// sealed is half the widest gap between two solids that counts as closed.
	sealed = standOff + 0.005
	// StepHeight is the height of what is too low to block a walk.
	StepHeight = 0.25
	// eyeHeight is that of what blocks sight too.
	eyeHeight = 1.5
	// headroom is how far above the ground a walker passes under things.
	headroom = 1.8
)

// Solid is something that blocks a walk.
type Solid struct {
	Footprint
	// Level is the height of its middle. A Height of 0 is that of a wall in a flat world.
	Level, Height float64
	// Thing is the caller's name for it, and Age orders solids.
	Thing, Age int64
	// IsDoor is set for a door in a gap, which lets some pass. With IsFurniture it may be a cupboard
	// instead, and is a door only if it stands between two other solids.
	IsDoor, IsFurniture bool
}

// IsTall reports whether it blocks sight.
func (s *Solid) IsTall() bool { return s.Height == 0 || s.Height >= eyeHeight }

func (s *Solid) bottom() float64 { return s.Level - s.Height/2 }

// Opens says whether a door lets a walker pass. With nil, none does.
type Opens func(door *Solid) bool

func (opens Opens) stops(s *Solid) bool { return !s.IsDoor || opens == nil || !opens(s) }

// FloorPlan is the solids of one space, seen from above. It never changes, and any number of goroutines may use it.
type FloorPlan struct {
	Solids []Solid
	index  Tiles[int32]
	outlines

	cache      pathCache
	standsLock sync.Mutex
	stands     map[Vec][]Stand // A cache, for points within solids.

	findGaps sync.Once
	gaps     map[Region][]*Gap
	byDoor   map[*Solid]*Gap
	loops    []*Gap
}

// NewFloorPlan takes solids, oldest first. It leaves out those that are overhead, and cuts a gap for each door that stands in a wall.
func NewFloorPlan(solids []Solid) *FloorPlan {
	given, plan := indexed(solids), make([]Solid, 0, len(solids))
	for i := range solids {
		s, touches, isOverhead := solids[i], 0, false
		pieces := []Solid{s}
		for _, j := range given.neighbours(i, 2*sealed) {
			other := &solids[j]
			touches++
			isOverhead = isOverhead || s.bottom() >= max(other.bottom()+headroom, other.Level+StepHeight)
			if other.cuts(&s) {
				pieces = cutGap(pieces, other)
			} else if s.cuts(other) {
				touches++ // It will have a piece of that wall on each side.
			} else if s.IsDoor && !other.IsDoor && other.contains(s.Centre, 0) && other.bottom() < s.bottom()+headroom {
				pieces[0].IsDoor = false // It is a window.
			}
		}
		if s.IsDoor && s.IsFurniture && touches < 2 {
			pieces[0].IsDoor = false
		}
		if !isOverhead {
			plan = append(plan, pieces...)
		}
	}
	p := indexed(plan)
	p.trace()
	return p
}

// cuts reports whether a solid is a door that stands in a wall or a fence, and is high enough to make a gap in it.
func (s *Solid) cuts(wall *Solid) bool {
	const share = 0.75
	return s.IsDoor && !wall.IsDoor && wall.contains(s.Centre, hair) && math.Abs(wall.Level-s.Level) < headroom &&
		(s.Height == 0 || s.Height >= headroom || wall.Height > 0 && s.Height >= share*wall.Height)
}

func indexed(solids []Solid) *FloorPlan {
	p := &FloorPlan{Solids: solids}
	for i := range solids {
		p.index.Add(solids[i].Bounds(sealed), int32(i))
	}
	return p
}

// neighbours lists the other solids within about a gap's width of one.
func (p *FloorPlan) neighbours(i int, gap float64) []int32 {
	s := &p.Solids[i]
	bounds := s.Bounds(gap)
	near := slices.Compact(slices.Sorted(p.index.In(bounds)))
	return slices.DeleteFunc(near, func(j int32) bool {
		if other := &p.Solids[j]; other == s || !bounds.Touches(other.Bounds(gap)) {
			return true
		}
		_, touches := s.overlap(&p.Solids[j].Footprint, gap/2)
		return !touches
	})
}

// cutGap takes a door's width out of the piece of a wall that it stands in.
func cutGap(pieces []Solid, door *Solid) []Solid {
	i := slices.IndexFunc(pieces, func(s Solid) bool { return s.contains(door.Centre, hair) })
	if i < 0 {
		return pieces
	}
	wall := pieces[i]
	if wall.Half.Y > wall.Half.X {
		wall.Axis, wall.Half = wall.Axis.left(), Vec{wall.Half.Y, wall.Half.X}
	}
	along := door.local(wall.Axis)
	middle, half := wall.local(door.Centre.Minus(wall.Centre)).X, door.Half.Dot(Vec{math.Abs(along.X), math.Abs(along.Y)})
	pieces = slices.Delete(pieces, i, i+1)
	for _, span := range [...][2]float64{{-wall.Half.X, middle - half}, {middle + half, wall.Half.X}} {
		if piece := wall; span[0] < span[1] {
			piece.Centre, piece.Half.X = wall.Centre.Plus(wall.Axis.Times((span[0]+span[1])/2)), (span[1]-span[0])/2
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// At finds a solid that leaves a walker no room at a point, or nil.
func (p *FloorPlan) At(point Vec, opens Opens) *Solid {
	for i := range p.index.In(Rect{point, point}) {
		if s := &p.Solids[i]; s.contains(point, clearance) && opens.stops(s) {
			return s
		}
	}
	return nil
}

// Containing lists the solids that have a point within them.
func (p *FloorPlan) Containing(point Vec) (solids []*Solid) {
	for i := range p.index.In(Rect{point, point}) {
		if s := &p.Solids[i]; s.contains(point, hair) {
			solids = append(solids, s)
		}
	}
	return solids
}

// Blocker finds a solid that leaves a walker no room on the line from a to b, or nil. It is nearly always the first.
func (p *FloorPlan) Blocker(a, b Vec, opens Opens) (first *Solid) {
	left, nearest := 16, 1.0 // The index is in order only from tile to tile, so it looks at a few more.
	for i := range p.index.Along(a, b) {
		s := &p.Solids[i]
		if enters, _, meets := s.clip(a, b, clearance); meets && enters < nearest && opens.stops(s) {
			first, nearest = s, enters
		} else if first != nil {
			if left--; left == 0 {
				break
			}
		}
	}
	return first
}

// Crossed lists the solids that the line from a to b goes through, nearest first, less those that either end lies in.
func (p *FloorPlan) Crossed(a, b Vec) (solids []*Solid) {
	for i := range p.index.Along(a, b) {
		if s := &p.Solids[i]; s.isBetween(a, b) && !slices.Contains(solids, s) {
			solids = append(solids, s)
		}
	}
	slices.SortStableFunc(solids, func(s, t *Solid) int {
		first, _, _ := s.clip(a, b, hair)
		second, _, _ := t.clip(a, b, hair)
		return cmp.Compare(first, second)
	})
	return solids
}

func (s *Solid) isBetween(a, b Vec) bool {
	return s.meets(a, b, hair) && !s.contains(a, hair) && !s.contains(b, hair)
}

// Sees reports whether nothing tall stands between two points.
func (p *FloorPlan) Sees(a, b Vec, opens Opens) bool {
	for i := range p.index.Along(a, b) {
		if s := &p.Solids[i]; s.IsTall() && s.isBetween(a, b) && opens.stops(s) {
			return false
		}
	}
	return true
}

// Crossings lists the points at which a circle meets the lines that walkers keep to round the solids.
// Each stretch of the circle that a walker can stand on ends in such points, however narrow it is.
func (p *FloorPlan) Crossings(centre Vec, radius float64) (points []Vec) {
	for _, i := range slices.Compact(slices.Sorted(p.index.In(Around(centre, radius)))) {
		corners := p.Solids[i].corners(standOff)
		for k, a := range corners {
			side := corners[(k+1)%len(corners)].Minus(a)
			length := side.Length()
			along := side.Times(1 / length)
			foot, off := centre.Minus(a).Dot(along), centre.Minus(a).Dot(along.left())
			square := float64(radius*radius) - float64(off*off)
			for _, sign := range [...]float64{-1, 1} {
				if t := foot + math.Copysign(math.Sqrt(max(square, 0)), sign); square >= 0 && t >= 0 && t <= length {
					points = append(points, a.Plus(along.Times(t)))
				}
			}
		}
	}
	return points
}
