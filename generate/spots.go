package generate

import (
	"math"
	"slices"

	"github.com/kbd/kbd/world"
)

// among gives the room's pieces of some placements.
func (f *furnisher) among(list []world.Text) (pieces []*piece) {
	for _, p := range f.pieces {
		if names(list, p.rule) {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

func (f *furnisher) hangingHeight(it item) float64 {
	y := it.lift
	if y == 0 {
		if y = 1.75 - it.size.h/2; len(it.rule.Over) > 0 {
			y = max(y, 1.5)
		}
	}
	return math.Round(100*max(0.15, min(y, f.height-it.size.h-0.01))) / 100
}

// wallSpots lists the spots with an item's back to a wall, at a height.
func (f *furnisher) wallSpots(it item, y float64) (spots []spot) {
	rule, foot := it.rule, it.footprint()
	beside, over, facing := f.among(rule.Beside), f.among(rule.Over), f.among(rule.Facing)
	for turn := range 4 {
		// In the wall's own axes the wall is at the least z.
		inner := f.inner.turned(-turn)
		z, lo, hi := inner.lo.z+rule.Behind-foot.lo.z, inner.lo.x-foot.lo.x, inner.hi.x-foot.hi.x
		if lo > hi+slack {
			continue
		}
		mood := 0.6 * f.random.Float64()
		add := func(x, bonus float64) {
			s := spot{at: point{x, z}.turned(turn), y: y, turn: turn}
			if s.score = bonus + mood + 0.3*f.random.Float64() + f.appeal(it, s, min(x-lo, hi-x), facing); !math.IsInf(s.score, -1) {
				spots = append(spots, s)
			}
		}
		for _, p := range over {
			if p.turn() == turn {
				add(p.at.turned(-turn).x, 20)
			}
		}
		if len(rule.Over) > 0 && (len(over) > 0 || rule.Listed || it.lift > 0) {
			continue
		}
		for _, p := range f.pieces {
			box, bonus := p.box.turned(-turn), 0.0
			switch {
			case p.y != f.y || y > 0 || box.lo.z > z+foot.hi.z:
				continue
			case p.turn() == turn && slices.Contains(beside, p):
				bonus = 8
			case rule.Against.Value == corner && p.rule.Against.Value == corner:
				bonus = 3.5
			}
			add(box.lo.x-rule.Gap-foot.hi.x, bonus)
			add(box.hi.x+rule.Gap-foot.lo.x, bonus)
		}
		steps := 2 * min(30, int((hi-lo)/0.4)+1)
		for i := range steps + 1 {
			add(lo+(hi-lo)*float64(i)/float64(steps), 0)
		}
	}
	return spots
}

// appeal says how well a spot at a wall suits an item, and is -Inf for one that won't do. fromCorner is its distance from the nearer end of the wall.
func (f *furnisher) appeal(it item, s spot, fromCorner float64, facing []*piece) (score float64) {
	turned := it.size.turned(s.turn)
	box, against := rectAround(s.at, turned.w, turned.d), it.rule.Against.Value
	fromOthers, fromAlike := 1.5, 6.0
	for _, p := range f.pieces {
		if gap := box.gap(p.box); p.rule == it.rule {
			fromAlike = min(fromAlike, gap)
		} else if p.y == f.y == (s.y == 0) {
			fromOthers = min(fromOthers, gap)
		}
	}
	for _, p := range facing {
		if off := s.at.minus(p.at); p.turn() == (s.turn+2)&3 {
			score += 5 - 2*math.Abs(off.dot(front(s.turn+1)))
		} else if p.turn() != s.turn {
			score += 2 - 0.4*s.at.distance(p.at)
		}
	}
	switch toEntrance := f.entrance().centre().minus(f.inner.centre()); {
	case against == back:
		// Across from the entrance, or else at a side, in the middle of the wall.
		score += 2*toEntrance.dot(front(s.turn))/max(0.1, toEntrance.distance(point{})) + 0.5*min(fromCorner, 6)
		if behind := box.moved(front(s.turn).times(-it.rule.Behind)); slices.ContainsFunc(f.doors, behind.overlaps) {
			score -= 5
		}
	case s.y > 0 && fromAlike < 0.9 && len(it.rule.Over)+len(it.rule.Beside) == 0 && !it.needed:
		return math.Inf(-1)
	case s.y > 0:
		return score + 0.6*fromAlike + 0.7*fromOthers + min(fromCorner, 1.2)
	case (against == corner || len(it.rule.Beside) > 0) && fromCorner < slack:
		score += 3
	case against != corner && len(it.rule.Beside) == 0:
		score += 0.8*fromOthers + 0.5*min(fromCorner, 1.5)
	}
	for _, door := range f.doors {
		score -= max(0, 1.5-box.gap(door))
	}
	return score
}

// spreadSpots lists spots all over the room, the best far from the walls and from things alike.
func (f *furnisher) spreadSpots(it item, y float64) (spots []spot) {
	step := max(0.3, math.Sqrt(f.inner.area())/20)
	cols, rows := 2*int(f.inner.w()/step/2+1), 2*int(f.inner.d()/step/2+1)
	for i := range (cols - 1) * (rows - 1) {
		at := f.inner.lo.plus(point{f.inner.w() * float64(1+i%(cols-1)) / float64(cols), f.inner.d() * float64(1+i/(cols-1)) / float64(rows)})
		score := 2 * min(at.x-f.inner.lo.x, f.inner.hi.x-at.x, at.z-f.inner.lo.z, f.inner.hi.z-at.z)
		for _, p := range f.pieces {
			if p.rule == it.rule {
				score = min(score, at.distance(p.at))
			}
		}
		spots = append(spots, spot{at: at, y: y, score: score - 0.01*at.distance(f.inner.centre())})
		if y == 0 && len(it.rule.Facing) == 0 {
			spots = append(spots, spot{at: at, turn: 1, score: score - 0.3})
		}
	}
	return spots
}

// freeMiddle is the room less what stands along each wall, with the way to that.
func (f *furnisher) freeMiddle() rect {
	middle := f.inner
	for _, p := range f.pieces {
		if p.y != f.y || p.host != nil || p.old || p.rule.Against.Value == nothing || p.rule.Against.Value == corner {
			continue
		}
		own := middle.turned(-p.turn())
		own.lo.z = max(own.lo.z, p.box.turned(-p.turn()).hi.z+max(p.rule.Clearance, aisle)-aisle/2)
		if own.d() > 0.5*f.inner.turned(-p.turn()).d() {
			middle = own.turned(p.turn())
		}
	}
	return middle
}

// putInMiddle sets items out in even rows, away from the walls, and returns those that have no room.
func (f *furnisher) putInMiddle(batch []item) (left []item) {
	it, turns := batch[0], []int{0, 1}
	targets := f.among(it.rule.Facing)
	if len(targets) > 0 {
		// It is the one who sits there that faces the target.
		if turns = []int{targets[0].turn() + 2}; it.seat != nil {
			turns[0] -= 2
		}
	} else if len(it.rule.Facing) > 0 && !it.needed {
		return batch
	}
	places, turn := f.rows(len(batch), it.footprint(), turns, len(targets) > 0)
	if len(targets) > 0 && len(batch) == 1 {
		t := targets[0]
		places[0] = t.at.plus(front(t.turn()).times(t.extent.d/2 + t.rule.Clearance + it.size.d/2 + 0.01))
	}
	for i, it := range batch {
		centre := places[i].minus(it.footprint().centre().turned(turn))
		if it.rule.Mix.Value == mixAll && f.place.Open { // Trees and sheep don't stand in rows.
			centre = centre.plus(point{f.random.Float64() - 0.5, f.random.Float64() - 0.5}.times(2.5))
			turn = f.random.IntN(4)
		}
		if f.tryAt(it, []spot{{at: centre, turn: turn}}) {
			continue
		}
		var near []spot
		for k := range 15 * 15 {
			off := point{float64(k%15 - 7), float64(k/15 - 7)}.times(0.15)
			near = append(near, spot{at: centre.plus(off), turn: turn, score: -math.Abs(off.x) - math.Abs(off.z)})
		}
		if !f.tryAt(it, near) && (len(targets) > 0 && len(batch) > 1 || !f.tryAt(it, f.spreadSpots(it, 0))) {
			left = append(left, it)
		}
	}
	return left
}

// rows gives the middles of n footprints in the rows, and with the turn, that leave the widest aisles. Close rows are
// drawn up at the side that they face.
func (f *furnisher) rows(n int, foot rect, turns []int, closed bool) (places []point, turn int) {
	area, best, cols := f.freeMiddle().grown(-0.15), math.Inf(-1), 1
	for _, t := range turns {
		for c := 1; c <= n; c++ {
			r, own := (n+c-1)/c, foot.turned(t)
			gap := min(area.w()/float64(c)-own.w(), area.d()/float64(r)-own.d()) - 0.1*float64(c*r-n)
			if gap > best {
				best, cols, turn = gap, c, t
			}
		}
	}
	count := (n + cols - 1) / cols
	pitch := point{area.w() / float64(cols), area.d() / float64(count)}
	if own := foot.turned(turn); closed {
		pitch = point{min(pitch.x, own.w()+1), min(pitch.z, own.d()+1)}
	}
	for i := range n {
		row := i / cols
		inRow := min(cols, n-row*cols)
		places = append(places, area.centre().plus(point{(float64(i%cols) - float64(inRow-1)/2) * pitch.x, (float64(row) - float64(count-1)/2) * pitch.z}))
	}
	return places, turn
}
