package generate

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A demand is what a room asks of the floor plan, within its walls.
type demand struct{ area, side float64 }

// A floorplanner fits rectangular rooms together. The first is the hub, which has the entrance at its greatest z. The
// others stand along its sides or, if they are many, along a corridor.
type floorplanner struct {
	// Every wall's middle lies on a multiple of step.
	step, wall float64
	// least is the narrowest that a room or a corridor may be, from middle to middle.
	least  float64
	random *rand.Rand
}

// maxAroundHub is how many rooms may open off the hub before there is a corridor.
const maxAroundHub = 4

func (f floorplanner) up(length float64) float64 { return math.Ceil(length/f.step-1e-6) * f.step }

// across gives the least length of a room that is so wide.
func (f floorplanner) across(d demand, width float64) float64 {
	return f.up(max(d.area/(width-f.wall)+f.wall-0.2*f.step, d.side+f.wall, f.least))
}

func (f floorplanner) narrowest(d demand) float64 { return f.up(max(d.side+f.wall, f.least)) }

// cost grows with a room's area, and more if it is long and thin.
func cost(r rect) float64 {
	return r.area() * (1 + 0.9*max(0, max(r.w()/r.d(), r.d()/r.w())-1.35))
}

// strip sets rooms of one depth side by side, from x = 0 to at most length, and back from z = 0. It is nil if they don't fit.
func (f floorplanner) strip(rooms []demand, length float64) (best []rect) {
	widths, used, least := make([]float64, len(rooms)), 0.0, math.Inf(1)
	for i, d := range rooms {
		widths[i] = f.narrowest(d)
		used += widths[i]
	}
	for ; used < length+slack; used += f.step {
		depth, deepest := 0.0, 0
		for i, d := range rooms {
			if need := f.across(d, widths[i]); need > depth || need == depth && d.area/widths[i] > rooms[deepest].area/widths[deepest] {
				depth, deepest = need, i
			}
		}
		var rects []rect
		x, total := 0.0, 0.45*(length-used)*depth
		for _, w := range widths {
			rects, x = append(rects, rect{point{x, -depth}, point{x + w, 0}}), x+w
			total += cost(rects[len(rects)-1])
		}
		if total < least {
			best, least = rects, total
		}
		widths[deepest] += f.step
	}
	return best
}

// aroundHub places the hub and a few rooms along its back and its sides. With sidesOnly, the back is left free.
func (f floorplanner) aroundHub(rooms []demand, sidesOnly bool) (best []rect) {
	others, least := rooms[1:], math.Inf(1)
	side, widest := math.Sqrt(rooms[0].area), f.narrowest(rooms[0])
	for _, d := range others {
		widest += f.narrowest(d)
	}
	for w := max(f.narrowest(rooms[0]), f.up(0.7*side)); w <= max(widest, 1.7*side); w += f.up(side / 12) {
		for behind := range len(others) + 1 {
			for right := behind; right <= len(others) && (behind == 0 || !sidesOnly); right++ {
				var depths [2]float64
				for i, d := range others[behind:] {
					if behind+i < right {
						depths[0] += f.narrowest(d)
					} else {
						depths[1] += f.narrowest(d)
					}
				}
				d := max(f.across(rooms[0], w), depths[0], depths[1])
				rects := []rect{{point{}, point{w, d}}}
				rects = f.attach(rects, others[:behind], w, 0, point{})
				rects = f.attach(rects, others[behind:right], d, 3, point{w, 0})
				rects = f.attach(rects, others[right:], d, 1, point{0, d})
				if len(rects) < len(rooms) {
					continue
				}
				total, all := 0.0, rects[0]
				for _, r := range rects {
					total, all = total+cost(r)-0.4*r.area(), all.union(r)
				}
				if total = (total + 0.4*cost(all)) * (1 + 0.12*f.random.Float64()); total < least {
					best, least = rects, total
				}
			}
		}
	}
	return best
}

func (f floorplanner) attach(rects []rect, rooms []demand, length float64, turn int, at point) []rect {
	if len(rooms) > 0 {
		for _, r := range f.strip(rooms, length) {
			rects = append(rects, r.turned(turn).moved(at))
		}
	}
	return rects
}

// plan gives a rect for each room. If there is a corridor it comes last, and the rooms from first on open off it.
func (f floorplanner) plan(rooms []demand) (rects []rect, first int) {
	if len(rooms) <= 1+maxAroundHub {
		return f.aroundHub(rooms, false), len(rooms)
	}
	first = 3
	rects = f.aroundHub(rooms[:first], true)
	width := f.up(f.least)
	left := f.step * math.Round((rects[0].w()-width)/2/f.step)
	var total, side float64
	for _, d := range rooms[first:] {
		total, side = total+d.area, max(side, f.narrowest(d))
	}
	depth := max(side, f.up(math.Sqrt(total/float64(len(rooms)-first))+f.wall))
	var ends [2]float64
	var last [2]int
	for _, d := range rooms[first:] {
		i := slices.Index(ends[:], max(ends[0], ends[1]))
		x := left - depth + float64(i)*(depth+width)
		rects = append(rects, rect{point{x, ends[i] - f.across(d, depth)}, point{x + depth, ends[i]}})
		ends[i], last[i] = rects[len(rects)-1].lo.z, len(rects)-1
	}
	end := min(ends[0], ends[1])
	for i, r := range last {
		if ends[i]-end < 0.4*rects[r].d() {
			rects[r].lo.z = end
		}
	}
	return append(rects, rect{point{left, end}, point{left + width, 0}}), first
}
