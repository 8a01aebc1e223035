package level

import (
	"maps"
	"math"
	"slices"
	"strings"
)

func (n *godotNode) properties() (list []property) {
	for _, key := range n.script {
		if _, isCall := n.values[key].(call); !isCall && !strings.HasPrefix(key, "metadata/") && key != "__meta__" {
			for _, p := range flatten(key, n.values[key]) {
				p.loose = true
				list = append(list, p)
			}
		}
	}
	metadata, _ := n.values["__meta__"].(map[string]any)
	list = append(list, flatten("", metadata)...)
	for _, key := range slices.Sorted(maps.Keys(n.values)) {
		if name, ok := strings.CutPrefix(key, "metadata/"); ok {
			list = append(list, flatten(name, n.values[key])...)
		}
	}
	// The editor keeps its own notes there too.
	return slices.DeleteFunc(list, func(p property) bool { return strings.HasPrefix(p.name, "_") })
}

var lengths = map[string]int{"Vector2": 2, "Vector2i": 2, "Vector3": 3, "Quat": 4, "Quaternion": 4, "Transform2D": 6, "Transform": 12, "Transform3D": 12}

// numbers reads the first of some properties that the node has as a list of numbers.
func (g *godotReader) numbers(n *godotNode, keys ...string) (list []float64) {
	for _, key := range keys {
		switch v := n.values[key].(type) {
		case string:
			// A script may have a variable called skew or offset.
			if n.dimensions() != 0 && key != "skew" && key != "offset" {
				g.problems.Addf(n.pos, "the %s of %s is the text %.30q, and not numbers", key, n.name, v)
			}
		case float64:
			return []float64{v}
		case call:
			if want, known := lengths[v.name]; known && len(v.args) != want {
				g.problems.Addf(n.pos, "the %s of %s has %d numbers, and a %s has %d; a decimal comma would do that", key, n.name, len(v.args), v.name, want)
				return nil
			}
			if v.args == nil && n.dimensions() != 0 {
				g.problems.Addf(n.pos, "the %s of %s is %.30s, which has no numbers", key, n.name, v.name)
			}
			for _, arg := range v.args {
				number, ok := arg.(float64)
				if list = append(list, number); !ok {
					g.problems.Addf(n.pos, "the %s of %s has %v, which is no number", key, n.name, arg)
				}
			}
			return list
		}
	}
	return nil
}

// transform lays a 2D scene on the ground, with its y along z.
func (g *godotReader) transform(n *godotNode) transform {
	switch m := g.numbers(n, "transform"); len(m) {
	case 12:
		return transform{{m[0], m[1], m[2], m[9]}, {m[3], m[4], m[5], m[10]}, {m[6], m[7], m[8], m[11]}}
	case 6:
		return transform{{m[0], 0, m[2], m[4]}, {0, 1, 0, 0}, {m[1], 0, m[3], m[5]}}
	case 0:
	default:
		g.problems.Addf(n.pos, "the transform of %s has %d numbers, and not 12 or 6", n.name, len(m))
	}
	spatial := func(absent float64, keys ...string) vector {
		switch v := g.numbers(n, keys...); len(v) {
		case 2:
			return vector{v[0], absent, v[1]}
		case 3:
			return vector(v)
		case 0:
		default:
			if n.dimensions() != 0 {
				g.problems.Addf(n.pos, "the %s of %s has %d numbers, and not 2 or 3", keys[0], n.name, len(v))
			}
		}
		return vector{absent, absent, absent}
	}
	t, angles := translation(spatial(0, "position", "translation")), g.numbers(n, "rotation")
	if screenKinds.MatchString(n.kind) && n.dimensions() != 3 {
		left, top := append(g.numbers(n, "offset_left", "margin_left"), 0), append(g.numbers(n, "offset_top", "margin_top"), 0)
		t = translation(spatial(0, "offset").plus(vector{left[0], 0, top[0]}))
	}
	if angles == nil {
		for _, degrees := range g.numbers(n, "rotation_degrees") {
			angles = append(angles, degrees*math.Pi/180)
		}
	}
	if len(angles) == 1 {
		t = t.mul(axisRotation(1, -angles[0]))
	} else if len(angles) == 3 {
		t = t.mul(axisRotation(1, angles[1])).mul(axisRotation(0, angles[0])).mul(axisRotation(2, angles[2]))
	} else if q := g.numbers(n, "quaternion"); len(q) == 4 {
		t = t.mul(quaternion(q[0], q[1], q[2], q[3]))
	}
	if skew := g.numbers(n, "skew"); len(skew) == 1 {
		sin, cos := math.Sincos(skew[0])
		t = t.mul(transform{{1, 0, -sin, 0}, {0, 1, 0, 0}, {0, 0, cos, 0}})
	}
	return t.mul(scaling(spatial(1, "scale")))
}
