package generate

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A wallSet is the pieces that a level's walls are made of.
type wallSet struct {
	// plain has the usual piece first, and then shorter ones like it.
	plain                 []choice
	window, doorway, door *choice
	height, thickness     float64
	// opening is how wide a door's gap is, within its piece.
	opening float64
}

func (c *chooser) chooseWalls() wallSet {
	straight := func(t *thing) bool {
		return t.size.h >= 1.9 && t.size.h < 8 && t.size.w >= 0.7 && t.size.d <= 0.4*t.size.w
	}
	// The plainest name, in the preferred kit, is the piece that the others are modelled on.
	plainest := func(rule string, fits func(*thing) bool) *choice {
		list := c.candidates(c.placement[rule], fits)
		if len(list) == 0 {
			return nil
		}
		cost := func(t *thing) float64 {
			cost := float64(len(t.words)) + 0.2*t.size.d + 0.01*float64(len(t.name))
			if t.Kit != c.style {
				cost += 10
			}
			if words := values(c.placement[rule].Words); len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return slices.Contains(t.words, w) }) {
				cost += 1.5
			}
			return cost
		}
		return new(slices.MinFunc(list, func(a, b choice) int { return cmp.Compare(cost(a.thing), cost(b.thing)) }))
	}
	wall := *cmp.Or(plainest("wall", straight), new(c.placeholder(c.placement["wall"])))
	s := wallSet{plain: []choice{wall}, height: max(wall.size.h, 2.4), thickness: min(max(math.Round(wall.size.d*50)/50, 0.1), 0.46), opening: 1.2}
	like := func(t *thing) bool {
		return t.Kit == wall.Kit && (t.Shape == nil) == (wall.Shape == nil) && math.Abs(t.size.h/wall.size.h-1) < 0.1 && t.size.d < 2*wall.size.d+0.15
	}
	if half := plainest("wall", func(t *thing) bool {
		return like(t) && t.size.w < 0.7*wall.size.w && t.size.w > 0.6 && len(t.words) <= len(wall.words)+1
	}); half != nil {
		s.plain = append(s.plain, *half)
	}
	s.window = plainest("window_wall", func(t *thing) bool { return like(t) && straight(t) })
	s.doorway = cmp.Or(plainest("door_wall", func(t *thing) bool { return like(t) && straight(t) }), plainest("doorway", func(t *thing) bool { return like(t) && t.size.w > 0.9 }))
	s.door = plainest("door", func(t *thing) bool {
		return t.size.h > 1.7 && t.size.h <= s.height && t.size.w > 0.7 && t.size.w < 2.2 && (s.doorway == nil || t.Kit == s.doorway.Kit && t.size.w < s.doorway.size.w)
	})
	if s.door != nil {
		s.opening = s.door.size.w
	}
	if s.doorway != nil {
		s.opening = min(s.opening, s.doorway.size.w)
	}
	if wall.placeholder {
		s.height = 2.7
	}
	return s
}

// gap is how much of a wall a door takes.
func (s wallSet) gap() float64 {
	if s.doorway != nil {
		return s.doorway.size.w
	}
	return s.opening
}

// A segment is a stretch of wall between two rooms, or a room and the outside, which is nil. It is described in axes
// in which it runs along x, and turn takes those to the level's.
type segment struct {
	turn        int
	z, from, to float64
	// sides has the room at the lesser z first.
	sides [2]*room
}

func (s segment) rect(from, to, near, far float64) rect {
	return rectBetween(point{from, s.z + near}, point{to, s.z + far}).turned(s.turn)
}

// segmentsOf finds the walls of rooms. One that meets the side of another stops at its face, and at a corner or a crossing that along z does.
func segmentsOf(rooms []*room, thickness float64) (all []segment) {
	key := func(v float64) int { return int(math.Round(v * 1000)) }
	corners := map[[2]int][2]int{} // How many segments along x, and along z, end at a point.
	ends := func(s segment) (keys [2][2]int) {
		for i, x := range []float64{s.from, s.to} {
			p := point{x, s.z}.turned(s.turn)
			keys[i] = [2]int{key(p.x), key(p.z)}
		}
		return keys
	}
	for turn := range 2 {
		lines := map[int][]*room{}
		for _, r := range rooms {
			b := r.bounds.turned(-turn)
			lines[key(b.lo.z)], lines[key(b.hi.z)] = append(lines[key(b.lo.z)], r), append(lines[key(b.hi.z)], r)
		}
		for _, z := range slices.Sorted(maps.Keys(lines)) {
			var cuts []int
			for _, r := range lines[z] {
				cuts = append(cuts, key(r.bounds.turned(-turn).lo.x), key(r.bounds.turned(-turn).hi.x))
			}
			slices.Sort(cuts)
			cuts = slices.Compact(cuts)
			sides := make([][2]*room, len(cuts))
			for _, r := range lines[z] {
				b, side := r.bounds.turned(-turn), 0
				if key(b.lo.z) == z {
					side = 1
				}
				for i, _ := slices.BinarySearch(cuts, key(b.lo.x)); cuts[i] < key(b.hi.x); i++ {
					sides[i][side] = r
				}
			}
			for i, pair := range sides {
				if pair != [2]*room{} {
					s := segment{turn, float64(z) / 1000, float64(cuts[i]) / 1000, float64(cuts[i+1]) / 1000, pair}
					all = append(all, s)
					for _, at := range ends(s) {
						counts := corners[at]
						counts[turn]++
						corners[at] = counts
					}
				}
			}
		}
	}
	for i, s := range all {
		var reach [2]float64
		for end, at := range ends(s) {
			switch own, other := corners[at][s.turn], corners[at][1-s.turn]; {
			case other == 2 && own == 1, other == own && s.turn == 1:
				reach[end] = -thickness / 2
			case own == 1:
				reach[end] = thickness / 2
			}
		}
		all[i].from, all[i].to = s.from-reach[0], s.to+reach[1]
	}
	return all
}

// A mason builds the walls of one building.
type mason struct {
	*chooser
	wallSet
	pieces []*piece
}

// raise builds the walls round rooms, with a door from each to the room that it opens off, and one from the first to
// the outside. It returns the pieces, and the point before the entrance.
func (c *chooser) raise(set wallSet, rooms []*room, opensOff map[*room]*room) (pieces []*piece, entrance point) {
	m := &mason{chooser: c, wallSet: set}
	for _, r := range rooms {
		r.inner, r.height, r.doors, r.windows = r.bounds.grown(-set.thickness/2), set.height, nil, nil
	}
	for _, s := range segmentsOf(rooms, set.thickness) {
		a, b := s.sides[0], s.sides[1]
		switch {
		case s.turn == 0 && a == rooms[0] && b == nil:
			entrance = m.door(s, a)
		case a != nil && b != nil && opensOff[a] == b:
			m.door(s, a)
		case a != nil && b != nil && opensOff[b] == a:
			m.door(s, b)
		default:
			m.fill(s, s.from, s.to)
		}
	}
	return m.pieces, entrance
}

func (m *mason) add(s segment, c choice, from, to float64) *piece {
	// A wall's front is its inner side.
	turn := s.turn
	if s.sides[1] == nil {
		turn += 2
	}
	p := newPiece(c, point{(from + to) / 2, s.z}.turned(s.turn), 0, turn)
	p.extent, p.box = size{to - from, m.height, m.thickness}, s.rect(from, to, -m.thickness/2, m.thickness/2)
	if s.sides[0] != nil && s.sides[1] != nil {
		p.room = s.sides[0]
	}
	m.pieces = append(m.pieces, p)
	return p
}

// fill covers a stretch with pieces of about their own length. Every other one of an outer wall is a window.
func (m *mason) fill(s segment, from, to float64) {
	if to-from < slack {
		return
	}
	wall := slices.MinFunc(m.plain, func(a, b choice) int {
		return cmp.Compare(math.Abs(math.Log(a.size.w/(to-from))), math.Abs(math.Log(b.size.w/(to-from))))
	})
	n := max(1, int(math.Ceil((to-from)/wall.size.w-0.3)))
	if wall.placeholder {
		n = 1
	}
	inside, length := cmp.Or(s.sides[0], s.sides[1]), (to-from)/float64(n)
	outer := s.sides[0] == nil || s.sides[1] == nil
	offset := m.random.IntN(2)
	for i := range n {
		start := from + float64(i)*length
		if outer && m.window != nil && (n == 1 || i%2 == max(n%2, offset)) && math.Abs(math.Log(length/m.window.size.w)) < 0.4 && len(inside.windows) < 1+int(inside.inner.area()/12) {
			m.add(s, *m.window, start, start+length)
			inside.windows = append(inside.windows, s.rect(start+0.2*length, start+0.8*length, -m.thickness, m.thickness))
		} else {
			m.add(s, wall, start, start+length)
		}
	}
}

// door builds a segment with the entrance of a room in it, and returns the door's middle.
func (m *mason) door(s segment, entered *room) point {
	// It keeps clear of the walls that meet this one.
	shared := entered.inner.turned(-s.turn)
	lo, hi := max(s.from, shared.lo.x), min(s.to, shared.hi.x)
	for _, r := range s.sides {
		if r != nil {
			lo, hi = max(lo, r.inner.turned(-s.turn).lo.x), min(hi, r.inner.turned(-s.turn).hi.x)
		}
	}
	from, to := s.from, s.to
	if gap := m.gap(); m.doorway == nil || to-from > gap+0.9 {
		choices := []float64{(lo + hi - gap) / 2}
		if m.doorway != nil && gap > m.opening+2*m.thickness && (to-from < gap+2 || s.sides[1] != nil) {
			choices = []float64{from, to - gap}
		} else if hi-lo > gap+2 && s.sides[1] != nil {
			choices = []float64{lo + 0.5, hi - gap - 0.5}
		}
		from = choices[m.random.IntN(len(choices))]
		to = from + gap
	}
	m.fill(s, s.from, from)
	m.fill(s, to, s.to)
	middle, width := (from+to)/2, m.opening*(to-from)/m.gap()
	var way *piece
	if m.doorway != nil {
		way = m.add(s, *m.doorway, from, to)
		way.as = "doorway.n.01"
	}
	if private := s.sides[1] == nil || entered.place.meets("sleep") || way == nil; m.wallSet.door != nil && private {
		way = m.add(s, *m.wallSet.door, middle-width/2, middle+width/2)
		way.extent.h, way.extent.d = m.wallSet.door.size.h, min(m.wallSet.door.size.d, m.thickness)
	} else if way == nil { // A threshold.
		way = m.add(s, m.placeholder(m.placement["doorway"]), from, to)
		way.extent.h = 0.02
	}
	way.room, way.joins = nil, s.sides[:]
	for i, r := range s.sides {
		if r == nil {
			continue
		}
		inward := float64(2*i - 1)
		zone := s.rect(max(lo, middle-width/2-0.15), min(hi, middle+width/2+0.15), inward*m.thickness/2, inward*(m.thickness/2+1))
		if r == entered {
			r.doors = slices.Insert(r.doors, 0, zone)
		} else {
			r.doors = append(r.doors, zone)
		}
	}
	return point{middle, s.z}.turned(s.turn)
}
