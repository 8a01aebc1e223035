package generate

import "math"

// slack is how far two lengths may differ and count as equal. Files keep millimetres.
const slack = 0.002

// A point lies on the ground. y is up, as in glTF.
type point struct{ x, z float64 }

func (p point) plus(q point) point       { return point{p.x + q.x, p.z + q.z} }
func (p point) minus(q point) point      { return point{p.x - q.x, p.z - q.z} }
func (p point) times(k float64) point    { return point{p.x * k, p.z * k} }
func (p point) dot(q point) float64      { return p.x*q.x + p.z*q.z }
func (p point) distance(q point) float64 { return math.Hypot(p.x-q.x, p.z-q.z) }

// turned turns the point about the origin by quarters, counter-clockwise from above.
func (p point) turned(quarters int) point {
	for range quarters & 3 {
		p = point{p.z, -p.x}
	}
	return p
}

// front is the way that a thing faces when it has been turned by so many quarters.
func front(quarters int) point { return point{0, 1}.turned(quarters) }

// A size is a width, a height and a depth, along x, y and z.
type size struct{ w, h, d float64 }

func (s size) times(k float64) size { return size{s.w * k, s.h * k, s.d * k} }
func (s size) longest() float64     { return max(s.w, s.h, s.d) }

func (s size) turned(quarters int) size {
	if quarters&1 == 1 {
		s.w, s.d = s.d, s.w
	}
	return s
}

// rounded rounds each length to centimetres, and to at least one.
func (s size) rounded() size {
	cm := func(v float64) float64 { return max(1, math.Round(v*100)) / 100 }
	return size{cm(s.w), cm(s.h), cm(s.d)}
}

// misfit is how unlike two sizes are, whichever way they face: the sum of the logarithms of their ratios.
func (s size) misfit(t size) float64 {
	ratio := func(a, b float64) float64 { return math.Abs(math.Log(max(a, 0.1) / max(b, 0.1))) }
	return ratio(max(s.w, s.d), max(t.w, t.d)) + ratio(min(s.w, s.d), min(t.w, t.d)) + ratio(s.h, t.h)
}

// A rect lies on the ground, along the axes.
type rect struct{ lo, hi point }

func rectAround(c point, w, d float64) rect {
	return rect{point{c.x - w/2, c.z - d/2}, point{c.x + w/2, c.z + d/2}}
}

func rectBetween(a, b point) rect {
	return rect{point{min(a.x, b.x), min(a.z, b.z)}, point{max(a.x, b.x), max(a.z, b.z)}}
}

func (r rect) w() float64         { return r.hi.x - r.lo.x }
func (r rect) d() float64         { return r.hi.z - r.lo.z }
func (r rect) area() float64      { return r.w() * r.d() }
func (r rect) centre() point      { return r.lo.plus(r.hi).times(0.5) }
func (r rect) moved(p point) rect { return rect{r.lo.plus(p), r.hi.plus(p)} }

func (r rect) turned(quarters int) rect {
	return rectBetween(r.lo.turned(quarters), r.hi.turned(quarters))
}

func (r rect) grown(by float64) rect {
	return rect{r.lo.minus(point{by, by}), r.hi.plus(point{by, by})}
}

func (r rect) union(s rect) rect {
	return rect{rectBetween(r.lo, s.lo).lo, rectBetween(r.hi, s.hi).hi}
}

func (r rect) overlaps(s rect) bool {
	return r.lo.x < s.hi.x-slack && s.lo.x < r.hi.x-slack && r.lo.z < s.hi.z-slack && s.lo.z < r.hi.z-slack
}

func (r rect) contains(s rect) bool {
	return s.lo.x > r.lo.x-slack && s.hi.x < r.hi.x+slack && s.lo.z > r.lo.z-slack && s.hi.z < r.hi.z+slack
}

// gap is the distance between two rects, or 0 if they meet.
func (r rect) gap(s rect) float64 {
	return math.Hypot(max(0, r.lo.x-s.hi.x, s.lo.x-r.hi.x), max(0, r.lo.z-s.hi.z, s.lo.z-r.hi.z))
}
