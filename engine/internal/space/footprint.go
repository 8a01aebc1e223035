package space

import (
	"math"

	"github.com/kbd/kbd/engine/internal/model"
)

// Vec is a point or a direction on the ground, in metres. Products are converted before they are
// added, which keeps a processor from fusing the two, so that all processors agree.
type Vec struct{ X, Y float64 }

// Flat is the point of the ground below a position, given the axis that points up.
func Flat(p model.Point, up int) Vec { return Vec{p[(up+1)%3].Float(), p[(up+2)%3].Float()} }

// Lift is the position at a height above a point of the ground.
func (v Vec) Lift(height model.Value, up int) (p model.Point) {
	p[up], p[(up+1)%3], p[(up+2)%3] = height, Metres(v.X), Metres(v.Y)
	return p
}

// Metres rounds a length to millionths.
func Metres(length float64) model.Value { return model.Value(math.Round(length * float64(model.One))) }

// Plus is the sum.
func (v Vec) Plus(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Minus is the difference.
func (v Vec) Minus(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Times scales a direction.
func (v Vec) Times(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }

// Dot is the scalar product.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// Length is how long a direction is.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Distance is the straight line to another point.
func (v Vec) Distance(w Vec) float64 { return v.Minus(w).Length() }

// Turned is the direction turned by the angle that a unit direction has.
func (v Vec) Turned(by Vec) Vec { return by.Times(v.X).Plus(by.left().Times(v.Y)) }

func (v Vec) left() Vec { return Vec{-v.Y, v.X} }

// NearestOn is the point of the line from a to b that is nearest to v.
func (v Vec) NearestOn(a, b Vec) Vec {
	run := b.Minus(a)
	if run == (Vec{}) {
		return a
	}
	return a.Plus(run.Times(min(max(v.Minus(a).Dot(run)/run.Dot(run), 0), 1)))
}

// Heading is the unit direction at an angle in degrees. It is rounded, since processors differ in a sine's last digits.
func Heading(degrees model.Value) Vec {
	const places = 1e9
	sin, cos := math.Sincos((degrees % (360 * model.One)).Float() * (math.Pi / 180))
	return Vec{math.Round(cos*places) / places, math.Round(sin*places) / places}
}

// Footprint is a rectangle on the ground. Half is half its size, along Axis and across it.
type Footprint struct{ Centre, Axis, Half Vec }

// local gives a direction in the footprint's own axes.
func (f *Footprint) local(v Vec) Vec { return Vec{v.Dot(f.Axis), v.Dot(f.Axis.left())} }

// contains reports whether a point is inside the footprint grown by a margin.
func (f *Footprint) contains(p Vec, margin float64) bool {
	p = f.local(p.Minus(f.Centre))
	return math.Abs(p.X) < f.Half.X+margin && math.Abs(p.Y) < f.Half.Y+margin
}

// clip gives the shares of the way from a to b at which a line enters and leaves the footprint grown by a margin.
func (f *Footprint) clip(a, b Vec, margin float64) (enters, leaves float64, meets bool) {
	from, run := f.local(a.Minus(f.Centre)), f.local(b.Minus(a))
	half := Vec{f.Half.X + margin, f.Half.Y + margin}
	// Most lines pass by, which takes no division to tell.
	if math.Abs(from.Dot(run.left())) > half.Dot(Vec{math.Abs(run.Y), math.Abs(run.X)}) {
		return 0, 0, false
	}
	leaves = 1
	for _, axis := range [...][3]float64{{from.X, run.X, half.X}, {from.Y, run.Y, half.Y}} {
		start, step, half := axis[0], axis[1], axis[2]
		if step == 0 && math.Abs(start) >= half {
			return 0, 0, false
		} else if step != 0 {
			near, far := (-half-start)/step, (half-start)/step
			enters, leaves = max(enters, min(near, far)), min(leaves, max(near, far))
		}
	}
	return enters, leaves, enters < leaves
}

func (f *Footprint) meets(a, b Vec, margin float64) bool {
	_, _, meets := f.clip(a, b, margin)
	return meets
}

// cornerSigns lists a footprint's corners in order round it.
var cornerSigns = [4]Vec{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

func (f *Footprint) corners(margin float64) (corners [4]Vec) {
	for i, sign := range cornerSigns {
		corners[i] = f.Centre.Plus(Vec{float64(sign.X * (f.Half.X + margin)), float64(sign.Y * (f.Half.Y + margin))}.Turned(f.Axis))
	}
	return corners
}

// Bounds is the least rectangle along the world's axes that has the footprint, and a margin round it.
func (f *Footprint) Bounds(margin float64) Rect {
	half, along := Vec{f.Half.X + margin, f.Half.Y + margin}, Vec{math.Abs(f.Axis.X), math.Abs(f.Axis.Y)}
	half = Vec{half.Dot(along), half.Dot(Vec{along.Y, along.X})}
	return Rect{f.Centre.Minus(half), f.Centre.Plus(half)}
}

// overlap finds a point well inside both of two footprints, each grown by a margin.
func (f *Footprint) overlap(g *Footprint, margin float64) (shared Vec, ok bool) {
	count := 0.0
	for _, pair := range [...][2]*Footprint{{f, g}, {g, f}} {
		corners := pair[0].corners(margin)
		for i, a := range corners {
			b := corners[(i+1)%len(corners)]
			if enters, leaves, meets := pair[1].clip(a, b, margin+hair); meets {
				shared, count = shared.Plus(a.Minus(f.Centre)).Plus(b.Minus(a).Times((enters+leaves)/2)), count+1
			}
		}
	}
	return f.Centre.Plus(shared.Times(1 / max(count, 1))), count > 0
}

// hair is a length that is more than any rounding error, and too little to matter.
const hair = 1e-4

// Rect is a rectangle along the world's axes.
type Rect struct{ Min, Max Vec }

// Around is the square that has a circle.
func Around(centre Vec, radius float64) Rect { return Rect{centre, centre}.Grown(radius) }

// Grown has a margin added on all sides. One below zero shrinks it, at most to a point.
func (r Rect) Grown(margin float64) Rect {
	size := r.Max.Minus(r.Min)
	by := Vec{max(margin, -size.X/2), max(margin, -size.Y/2)}
	return Rect{r.Min.Minus(by), r.Max.Plus(by)}
}

// Clamp is the point of the rectangle that is nearest to another.
func (r Rect) Clamp(p Vec) Vec {
	return Vec{min(max(p.X, r.Min.X), r.Max.X), min(max(p.Y, r.Min.Y), r.Max.Y)}
}

// Contains reports whether a point is in the rectangle or on it.
func (r Rect) Contains(p Vec) bool { return r.Clamp(p) == p }

// Touches reports whether two rectangles share a point.
func (r Rect) Touches(other Rect) bool { return other.Contains(r.Clamp(other.Min)) }
