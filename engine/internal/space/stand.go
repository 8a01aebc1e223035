package space

import (
	"cmp"
	"math"
	"slices"
)

// Stand is a point at which a walker has room.
type Stand struct {
	At     Vec
	Region Region

	distance float64 // From what it is for.
	// leans is set if something low lies between it and what it is for, and isWalledOff if something tall does.
	leans, isWalledOff bool
	isDiagonal         bool
}

// ArmsLength is how much farther than from the nearest side a thing can be used from another, in metres.
const ArmsLength = 1.0

// StandAt is the stand at a point at which a walker has room.
func (p *FloorPlan) StandAt(point Vec) Stand { return Stand{At: point, Region: p.RegionOf(point)} }

// Stands lists where a walker stops to use what is at a point: there if it has room, and else
// at the sides of the solid that is there. No wall lies between a stand and the point.
func (p *FloorPlan) Stands(point Vec) []Stand {
	solid := p.At(point, nil)
	if solid == nil {
		return []Stand{p.StandAt(point)}
	}
	p.standsLock.Lock()
	defer p.standsLock.Unlock()
	stands, known := p.stands[point]
	if !known {
		if p.stands == nil || len(p.stands) > 8*len(p.Solids)+64 {
			p.stands = map[Vec][]Stand{}
		}
		stands = p.standsBeside(point, solid)
		p.stands[point] = stands
	}
	return slices.Clone(stands)
}

func (p *FloorPlan) standsBeside(point Vec, solid *Solid) []Stand {
	found := slices.DeleteFunc(p.waysOut(point, solid), func(s Stand) bool { return s.isWalledOff })
	if len(found) == 0 {
		return nil
	}
	// What hangs on a wall or lies against it is used from its own side.
	slack := 2 * (standOff - clearance)
	for _, s := range p.Containing(point) {
		if !s.IsTall() || s.Centre.Distance(point) < clearance/2 {
			slack = ArmsLength
		}
	}
	least := slices.MinFunc(found, func(a, b Stand) int { return cmp.Compare(a.distance, b.distance) }).distance
	found = slices.DeleteFunc(found, func(s Stand) bool { return s.distance > least+slack })
	// A stand at a corner, or behind a chair, is only for a region that has no better one.
	slices.SortStableFunc(found, func(a, b Stand) int { return a.rank() - b.rank() })
	var stands []Stand
	for _, s := range found {
		s.Region = p.RegionOf(s.At)
		if !slices.ContainsFunc(stands, func(better Stand) bool { return better.Region == s.Region && better.rank() < s.rank() }) {
			stands = append(stands, s)
		}
	}
	return stands
}

func (s Stand) rank() (rank int) {
	if s.leans {
		rank += 2
	}
	if s.isDiagonal {
		rank++
	}
	return rank
}

// waysOut goes from a point within a solid in eight directions, each until a walker has room.
func (p *FloorPlan) waysOut(point Vec, solid *Solid) (ways []Stand) {
	const maxSolids, d = 64, math.Sqrt2 / 2
	for i, direction := range [...]Vec{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {d, d}, {-d, d}, {-d, -d}, {d, -d}} {
		direction = direction.Turned(solid.Axis)
		at, in := point, solid
		for n := 0; in != nil && n < maxSolids; n++ {
			run := direction.Times(2 * (in.Half.X + in.Half.Y + 1))
			_, leaves, _ := in.clip(at, at.Plus(run), standOff)
			at = at.Plus(run.Times(leaves))
			in = p.At(at, nil)
		}
		if in == nil {
			crossed := p.Crossed(point, at)
			ways = append(ways, Stand{
				At: at, distance: point.Distance(at), isDiagonal: i >= 4,
				leans: len(crossed) > 0, isWalledOff: slices.ContainsFunc(crossed, (*Solid).IsTall),
			})
		}
	}
	return ways
}

// Exits lists where a walker at a point can set out from, all in one region. One within a solid walks out of it.
func (p *FloorPlan) Exits(point Vec) []Stand {
	stands := p.Stands(point)
	if len(stands) == 0 {
		// It is deep in a wall.
		if stands = p.waysOut(point, p.At(point, nil)); len(stands) == 0 {
			return nil
		}
		return []Stand{p.StandAt(slices.MinFunc(stands, func(a, b Stand) int { return cmp.Compare(a.distance, b.distance) }).At)}
	}
	if !stands[0].leans {
		stands = slices.DeleteFunc(stands, func(s Stand) bool { return s.leans })
	}
	// The region with the most stands is the room, and not a nook behind the bed.
	share := func(r Region) (n int) {
		for _, s := range stands {
			if s.Region == r {
				n++
			}
		}
		return n
	}
	best := slices.MinFunc(stands, func(a, b Stand) int {
		return cmp.Or(share(b.Region)-share(a.Region), cmp.Compare(a.distance, b.distance))
	}).Region
	return slices.DeleteFunc(stands, func(s Stand) bool { return s.Region != best })
}

// CanClimb reports whether a walker can get onto a point from its stands, as onto a bed, and off again on the same side of all walls and fences.
func (p *FloorPlan) CanClimb(point Vec, stands []Stand) bool {
	exits := p.Exits(point)
	return len(exits) > 0 && !slices.ContainsFunc(p.Containing(point), func(s *Solid) bool { return s.IsTall() || s.IsDoor }) &&
		!slices.ContainsFunc(stands, func(s Stand) bool { return s.leans || s.Region != exits[0].Region })
}
