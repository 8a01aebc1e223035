package space

import (
	"math"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// Region names a part of a floor plan within which a walker gets anywhere without passing a door. The open ground
// around all the solids is 0.
//
// Solids that touch make a graph, and only its cycles can shut anything in. Each cycle of a basis has a
// pseudo-random label, and a point's region is the exclusive or of the labels of the cycles that go round
// it. So finding a region takes one ray, and there is no grid whose cells could miss a gap.
type Region uint64

// outlines has the graph's edges that lie on cycles, by the rows of the ground that they cross.
type outlines struct {
	rows      map[int64][]outline
	rowHeight float64
}

// outline is a line within the solids, with the labels of the cycles that it is a part of.
type outline struct {
	a, b  Vec
	label Region
}

// link joins two solids by way of a point that both have.
type link struct {
	from, to int32
	by       Vec
	label    Region
}

// trace finds the outlines, by a spanning forest: each other link closes one cycle.
func (p *FloorPlan) trace() {
	const maxRows = 256
	var tree, closing []link
	// pending has, for each solid, the labels of the cycles that leave the forest at it or below it.
	order, pending := make([]int, len(p.Solids)), make([]Region, len(p.Solids))
	count, low, high := 0, math.Inf(1), math.Inf(-1)
	for root := range p.Solids {
		if order[root] != 0 {
			continue
		}
		count++
		order[root] = count
		for todo := []int32{int32(root)}; len(todo) > 0; todo = todo[1:] {
			i := todo[0]
			s := &p.Solids[i]
			low, high = min(low, s.Centre.Y-s.Half.X-s.Half.Y), max(high, s.Centre.Y+s.Half.X+s.Half.Y)
			for _, j := range p.neighbours(int(i), 2*sealed) {
				l := link{from: i, to: j}
				if order[j] != 0 && order[j] < order[i] {
					continue
				} else if l.by, _ = s.overlap(&p.Solids[j].Footprint, sealed); order[j] == 0 {
					count++
					order[j], tree, todo = count, append(tree, l), append(todo, j)
					continue
				}
				l.label = Region(model.Scramble(s.Hash() ^ model.Scramble(p.Solids[j].Hash())))
				closing, pending[i], pending[j] = append(closing, l), pending[i]^l.label, pending[j]^l.label
			}
		}
	}
	for i, l := range slices.Backward(tree) {
		tree[i].label = pending[l.to]
		pending[l.from] ^= pending[l.to]
	}
	p.rows, p.rowHeight = map[int64][]outline{}, max(tileWidth, (high-low)/maxRows)
	for _, l := range slices.Concat(tree, closing) {
		for _, end := range [...]Vec{p.Solids[l.from].Centre, p.Solids[l.to].Centre} {
			for row := p.rowOf(min(end.Y, l.by.Y)); l.label != 0 && row <= p.rowOf(max(end.Y, l.by.Y)); row++ {
				p.rows[row] = append(p.rows[row], outline{end, l.by, l.label})
			}
		}
	}
}

func (o *outlines) rowOf(y float64) int64 { return int64(math.Floor(y / o.rowHeight)) }

// Hash sums up a solid, less the caller's name for it.
func (s *Solid) Hash() uint64 {
	sum := model.Scramble(uint64(s.Age))
	if s.IsDoor {
		sum++
	}
	for _, x := range [...]float64{s.Centre.X, s.Centre.Y, s.Axis.X, s.Axis.Y, s.Half.X, s.Half.Y, s.Level, s.Height} {
		sum = model.Scramble(sum ^ math.Float64bits(x))
	}
	return sum
}

// HasEnclosures reports whether there may be any region but the open ground.
func (p *FloorPlan) HasEnclosures() bool { return len(p.rows) > 0 }

// RegionOf is the region of a point at which a walker has room.
func (p *FloorPlan) RegionOf(point Vec) (r Region) {
	for _, o := range p.rows[p.rowOf(point.Y)] {
		if (o.a.Y > point.Y) != (o.b.Y > point.Y) && o.a.X+float64((o.b.X-o.a.X)*((point.Y-o.a.Y)/(o.b.Y-o.a.Y))) > point.X {
			r ^= o.label
		}
	}
	return r
}

// Gap is a door in a gap, with the regions that it opens on.
type Gap struct {
	Door    *Solid
	Regions []Region
}

func (p *FloorPlan) listGaps() {
	p.gaps, p.byDoor = map[Region][]*Gap{}, map[*Solid]*Gap{}
	for i := range p.Solids {
		if door := &p.Solids[i]; door.IsDoor {
			gap := &Gap{Door: door}
			p.byDoor[door] = gap
			for _, stand := range p.Stands(door.Centre) {
				if !stand.leans {
					gap.Regions = lists.AppendNew(gap.Regions, stand.Region)
				}
			}
			if len(gap.Regions) == 1 {
				p.loops = append(p.loops, gap)
				continue
			}
			for _, r := range gap.Regions {
				p.gaps[r] = append(p.gaps[r], gap)
			}
		}
	}
}

// Gaps lists the doors that lead from a region to others.
func (p *FloorPlan) Gaps(r Region) []*Gap {
	p.findGaps.Do(p.listGaps)
	return p.gaps[r]
}

func (p *FloorPlan) gapOf(door *Solid) *Gap {
	p.findGaps.Do(p.listGaps)
	return p.byDoor[door]
}

// ShortCuts lists the doors that there is a way round.
func (p *FloorPlan) ShortCuts() []*Gap {
	p.findGaps.Do(p.listGaps)
	return p.loops
}

// connects reports whether doors that open lead from one of some stands to one of some others. It spreads
// from whichever side has the fewer doors to try, so a locked room is found out without going through the town.
func (p *FloorPlan) connects(from, to []Stand, opens Opens) bool {
	var todo [2][]Region
	sideOf := map[Region]int{}
	reach := func(r Region, side int) (meets bool) {
		first, seen := sideOf[r]
		if !seen {
			sideOf[r], todo[side] = side, append(todo[side], r)
		}
		return seen && first != side
	}
	for side, stands := range [...][]Stand{from, to} {
		if slices.ContainsFunc(stands, func(s Stand) bool { return reach(s.Region, side) }) {
			return true
		}
	}
	for len(todo[0]) > 0 && len(todo[1]) > 0 {
		side := 0
		if len(p.Gaps(todo[1][0])) < len(p.Gaps(todo[0][0])) {
			side = 1
		}
		gaps := p.Gaps(todo[side][0])
		todo[side] = todo[side][1:]
		for _, gap := range gaps {
			if !opens.stops(gap.Door) && slices.ContainsFunc(gap.Regions, func(r Region) bool { return reach(r, side) }) {
				return true
			}
		}
	}
	return false
}
