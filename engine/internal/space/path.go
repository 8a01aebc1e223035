package space

import (
	"math"
	"slices"

	"github.com/kbd/kbd/internal/base/container"
)

// maxEdges bounds one search for a path. It is enough for a maze of about a thousand walls.
const maxEdges = 1_000_000

// pathSearch is A* over a visibility graph that it builds as it goes. It knows only of the solids that have been in
// its way, and tests an edge only when that is next. A shortest path among those that no other solid blocks is a
// shortest path among all. So nothing has to be brought up to date when things move.
type pathSearch struct {
	plan   *FloorPlan
	opens  Opens
	ends   []Stand
	nodes  []pathNode // The ends, the starts, and then corners.
	closed []int32
	known  map[*Solid]bool
	// regions has those of the starts and the ends, and cornerAt the corners by where they are and which way they point.
	regions  []Region
	cornerAt map[[4]int64]bool
	open     container.Heap[pathEdge]
	edges    int
}

type pathNode struct {
	at Vec
	// For a corner: its solid, and which corner it is.
	solid *Solid
	sign  Vec
	// rest is a lower bound on the way to an end. Once it is closed, length is that of the way to it.
	rest, length float64
	from         int32
	isClosed     bool
	// shields are the last solids that blocked an edge of its. Most of its other edges run into the same ones.
	shields [4]*Solid
}

// pathEdge leads from a closed node to another. With hides, it is only a note that a corner lies in that solid.
type pathEdge struct {
	estimate, length float64
	from, to         int32
	hides            *Solid
}

// Before orders the edges of a search.
func (e pathEdge) Before(other pathEdge) bool { return e.estimate < other.estimate }

// search is [FloorPlan.Path] for stands that some way connects.
func (p *FloorPlan) search(from Vec, starts, ends []Stand, lets Opens) []Vec {
	s := &pathSearch{plan: p, ends: ends, known: map[*Solid]bool{}, cornerAt: map[[4]int64]bool{}}
	for _, stand := range slices.Concat(starts, ends) {
		s.regions = append(s.regions, stand.Region)
	}
	opens := func(door *Solid) bool {
		return (door.contains(starts[0].At, clearance) || s.leadsOn(p.gapOf(door))) && lets(door)
	}
	s.opens = opens
	for _, end := range ends {
		s.nodes = append(s.nodes, pathNode{at: end.At})
	}
	for _, start := range starts {
		s.nodes = append(s.nodes, pathNode{at: start.At, isClosed: true})
	}
	for i, start := range starts {
		s.close(int32(len(ends)+i), -1, from.Distance(start.At))
	}
	for len(s.open) > 0 && s.edges < maxEdges {
		e := s.open.Pop()
		if e.hides != nil {
			s.learn(e.hides, from)
		} else if a, b := &s.nodes[e.from], &s.nodes[e.to]; b.isClosed || a.isShielded(b.at) || b.isShielded(a.at) {
			continue
		} else if solid := p.Blocker(a.at, b.at, opens); solid != nil {
			a.shield(solid)
			b.shield(solid)
			s.learn(solid, from)
		} else if int(e.to) >= len(ends) {
			s.close(e.to, e.from, e.length)
		} else {
			path := []Vec{s.nodes[e.to].at}
			for i := e.from; i >= 0; i = s.nodes[i].from {
				path = append(path, s.nodes[i].at)
			}
			slices.Reverse(path)
			return path
		}
	}
	return nil
}

// leadsOn reports false for a door into a dead end.
func (s *pathSearch) leadsOn(gap *Gap) bool {
	useful := len(gap.Regions)
	for _, r := range gap.Regions {
		if s.isDeadEnd(r) {
			useful--
		}
	}
	return useful >= min(len(gap.Regions), 2)
}

// isDeadEnd reports whether a region has neither a start nor an end, and no second door to leave by.
func (s *pathSearch) isDeadEnd(r Region) bool {
	return !slices.Contains(s.regions, r) && len(s.plan.Gaps(r)) < 2
}

func (s *pathSearch) close(i, from int32, length float64) {
	n := &s.nodes[i]
	n.isClosed, n.from, n.length, s.closed = true, from, length, append(s.closed, i)
	for j := range s.nodes {
		if !s.nodes[j].isClosed {
			s.connect(i, int32(j))
		}
	}
}

// learn adds a solid's corners to the graph.
func (s *pathSearch) learn(solid *Solid, origin Vec) {
	if s.known[solid] {
		return
	}
	s.known[solid] = true
	for k, at := range solid.corners(standOff) {
		n := pathNode{at: at, solid: solid, sign: cornerSigns[k], rest: math.Inf(1)}
		for _, end := range s.ends {
			n.rest = min(n.rest, at.Distance(end.At))
		}
		if other := s.plan.At(at, s.opens); other != nil {
			s.open.Push(pathEdge{estimate: origin.Distance(at) + n.rest, hides: other})
			continue
		}
		// Two walls that meet share a corner.
		points := n.sign.Turned(solid.Axis)
		key := [4]int64{int64(math.Round(at.X / hair)), int64(math.Round(at.Y / hair)), int64(math.Round(points.X / hair)), int64(math.Round(points.Y / hair))}
		if s.cornerAt[key] {
			continue
		}
		if s.isDeadEnd(s.plan.RegionOf(at)) {
			// No edge will lead to this corner, so none would run into the next piece of the wall that shuts it in.
			for j, beside := range solid.corners(standOff) {
				if (cornerSigns[j].X == n.sign.X) != (cornerSigns[j].Y == n.sign.Y) {
					if other := s.plan.Blocker(beside, at, s.opens); other != nil {
						s.open.Push(pathEdge{estimate: origin.Distance(beside) + n.rest - beside.Distance(at), hides: other})
					}
				}
			}
			continue
		}
		s.cornerAt[key], s.nodes = true, append(s.nodes, n)
		for _, i := range s.closed {
			s.connect(i, int32(len(s.nodes)-1))
		}
	}
}

func (s *pathSearch) connect(i, j int32) {
	a, b := &s.nodes[i], &s.nodes[j]
	if run := b.at.Minus(a.at); a.isTangent(run) && b.isTangent(run) && !b.isShielded(a.at) && !a.isShielded(b.at) {
		length := a.length + run.Length()
		s.open.Push(pathEdge{estimate: length + b.rest, length: length, from: i, to: j})
		s.edges++
	}
}

// isTangent reports whether a line through a corner only brushes its solid. A shortest path has no others.
func (n *pathNode) isTangent(run Vec) bool {
	if n.solid == nil {
		return true
	}
	run = n.solid.local(run)
	return run.X*n.sign.X*run.Y*n.sign.Y <= 0 || min(math.Abs(run.X), math.Abs(run.Y)) <= 2*(standOff-clearance)
}

func (n *pathNode) shield(solid *Solid) {
	copy(n.shields[1:], n.shields[:])
	n.shields[0] = solid
}

// isShielded reports whether a solid that the search knows already blocks the line to a point.
func (n *pathNode) isShielded(to Vec) bool {
	for _, solid := range n.shields {
		if solid != nil && solid.meets(n.at, to, clearance) {
			return true
		}
	}
	return false
}
