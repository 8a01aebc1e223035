package level

import (
	"math"
	"strconv"
	"strings"
)

type vector [3]float64

func (v vector) times(k float64) vector { return vector{v[0] * k, v[1] * k, v[2] * k} }

// transform is an affine map, as three rows. The last column is the translation.
type transform [3][4]float64

var identity = transform{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}

// of is the transform that applies inner first, and then t.
func (t transform) of(inner transform) (out transform) {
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

func (t transform) origin() vector { return vector{t[0][3], t[1][3], t[2][3]} }

func translation(v vector) transform {
	return transform{{1, 0, 0, v[0]}, {0, 1, 0, v[1]}, {0, 0, 1, v[2]}}
}

func scaling(v vector) transform {
	return transform{{v[0], 0, 0, 0}, {0, v[1], 0, 0}, {0, 0, v[2], 0}}
}

// turn rotates about an axis, counter-clockwise as seen from its tip.
func turn(axis int, radians float64) transform {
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
	var determinant float64
	for j := range 3 {
		determinant += t[0][j] * (t[1][(j+1)%3]*t[2][(j+2)%3] - t[1][(j+2)%3]*t[2][(j+1)%3])
	}
	if determinant < 0 {
		t = t.of(scaling(vector{-1, 1, 1}))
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
