package space

import (
	"github.com/kbd/kbd/engine/internal/model"
)

// Box is a box along the axes.
type Box struct{ Centre, Size model.Point }

// Contains reports whether a point is in the box or on it.
func (b Box) Contains(p model.Point) bool {
	for i, centre := range b.Centre {
		if d := p[i] - centre; 2*max(d, -d) > b.Size[i] {
			return false
		}
	}
	return true
}

// Meets reports whether the line from one point to another touches the box.
func (b Box) Meets(from, to model.Point) bool {
	enters, leaves := 0.0, 1.0
	for i, centre := range b.Centre {
		half, start, run := b.Size[i]/2, from[i]-centre, float64(to[i]-from[i])
		if run == 0 && max(start, -start) > half {
			return false
		} else if run != 0 {
			near, far := float64(-half-start)/run, float64(half-start)/run
			enters, leaves = max(enters, min(near, far)), min(leaves, max(near, far))
		}
	}
	return enters <= leaves
}
