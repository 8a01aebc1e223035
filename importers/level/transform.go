package level

import (
	"math"
	"strconv"
	"strings"
)

type vector [3]float64

func (v vector) times(k float64) vector { return vector{v[0] * k, v[1] * k, v[2] * k} }

func (v vector) plus(w vector) vector { return vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

// bounds gives the two far corners of the box around some points.
func bounds(points []vector) (lo, hi vector) {
	lo, hi = points[0], points[0]
	for _, p := range points {
		for i := range 3 {
			lo[i], hi[i] = min(lo[i], p[i]), max(hi[i], p[i])
		}
	}
	return lo, hi
}

// transform is an affine map, as three rows. The last column is the translation.
type transform [3][4]float64

var identity = transform{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}

// mul is the transform that applies inner first, and then t.
func (t transform) mul(inner transform) (out transform) {
	for i := range 3 {
		out[i][3] = t[i][3]
		for j := range 4 {
			for k := range 3 {
				out[i][j] += t[i][k] * inner[k][j]
			}
		}
	}
	return out
}

// apply transforms a point.
func (t transform) apply(v vector) vector { return t.mul(translation(v)).origin() }

// inverse is the identity for a transform that has none.
func (t transform) inverse() (out transform) {
	determinant := t.determinant()
	if determinant == 0 {
		return identity
	}
	for i := range 3 {
		for j := range 3 {
			out[j][i] = t.cofactor(i, j) / determinant
		}
	}
	return out.mul(translation(t.origin().times(-1)))
}

func (t transform) cofactor(i, j int) float64 {
	a, b, c, d := (i+1)%3, (i+2)%3, (j+1)%3, (j+2)%3
	return t[a][c]*t[b][d] - t[a][d]*t[b][c]
}

func (t transform) determinant() float64 {
	return t[0][0]*t.cofactor(0, 0) + t[0][1]*t.cofactor(0, 1) + t[0][2]*t.cofactor(0, 2)
}

func (t transform) origin() vector { return vector{t[0][3], t[1][3], t[2][3]} }

func translation(v vector) transform {
	return transform{{1, 0, 0, v[0]}, {0, 1, 0, v[1]}, {0, 0, 1, v[2]}}
}

func scaling(v vector) transform {
	return transform{{v[0], 0, 0, 0}, {0, v[1], 0, 0}, {0, 0, v[2], 0}}
}

// axisRotation rotates about an axis, counter-clockwise as seen from its tip.
func axisRotation(axis int, radians float64) transform {
	t, a, b := identity, (axis+1)%3, (axis+2)%3
	sin, cos := math.Sincos(radians)
	t[a][a], t[a][b], t[b][a], t[b][b] = cos, -sin, sin, cos
	return t
}

func quaternion(x, y, z, w float64) transform {
	k := x*x + y*y + z*z + w*w
	if k == 0 {
		return identity
	}
	k = 2 / k
	return transform{
		{1 - k*(y*y+z*z), k * (x*y - z*w), k * (x*z + y*w), 0},
		{k * (x*y + z*w), 1 - k*(x*x+z*z), k * (y*z - x*w), 0},
		{k * (x*z - y*w), k * (y*z + x*w), 1 - k*(x*x+y*y), 0},
	}
}

// angles gives the rotation in degrees about x, y and z, to be applied about z
// first and about y last. A mirrored thing counts as mirrored along its own x.
func (t transform) angles() vector {
	for j := range 3 {
		length := math.Hypot(math.Hypot(t[0][j], t[1][j]), t[2][j])
		if length < 1e-12 {
			return vector{}
		}
		for i := range 3 {
			t[i][j] /= length
		}
	}
	if t.determinant() < 0 {
		t = t.mul(scaling(vector{-1, 1, 1}))
	}
	level := math.Hypot(t[1][0], t[1][1])
	v := vector{math.Atan2(-t[1][2], level), math.Atan2(t[0][2], t[2][2]), math.Atan2(t[1][0], t[1][1])}
	if level < 1e-6 { // It points straight up or down, where y and z are one turn.
		v[1], v[2] = math.Atan2(-t[2][0], t[0][0]), 0
	}
	return v.times(180 / math.Pi)
}

// format writes a number to a millionth, as worlds keep it.
func format(v float64) string { return rounded(v, 6) }

func rounded(v float64, places int) string {
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', places, 64), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}

// polygonDistance is the distance along the ground from a polygon to a point, or 0 within it.
func polygonDistance(corners []vector, p vector) float64 {
	gap, within := math.Inf(1), false
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		dx, dz, px, pz := b[0]-a[0], b[2]-a[2], p[0]-a[0], p[2]-a[2]
		if (a[2] > p[2]) != (b[2] > p[2]) && px < dx*pz/dz {
			within = !within
		}
		along := min(1, max(0, (px*dx+pz*dz)/max(dx*dx+dz*dz, 1e-18)))
		gap = min(gap, math.Hypot(px-along*dx, pz-along*dz))
	}
	if within {
		return 0
	}
	return gap
}
