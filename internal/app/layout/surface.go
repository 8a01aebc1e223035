package layout

import "slices"

// tableTop is how far above a surface's own position things are put down.
const tableTop = 0.8

// surfaceNear finds the surface that a designer means by putting a thing down at a point
// of a room. Whether the thing then rests on it is for the engine to say.
func (l *level) surfaceNear(t *thing, at Vector, in string, where func(*thing) Vector) (best *thing) {
	for _, s := range l.things {
		support := s.class.Supports
		if support == nil || s == t || s.removed || s.in != in || s.on != "" || !slices.Contains(t.class.Lineage, support.Class) {
			continue
		}
		if d := l.plan.distance(at, where(s)); d <= support.Within && (best == nil || d < l.plan.distance(at, where(best))) {
			best = s
		}
	}
	return best
}

func oldPosition(t *thing) Vector { return Vector(t.Position) }
func newPosition(t *thing) Vector { return t.at }

// land puts a thing on the surface that it is near, if there is one.
func (l *level) land(t *thing) {
	if s := l.surfaceNear(t, t.at, t.in, newPosition); s != nil {
		l.floors[t.ID] = s.at[l.plan.up]
		l.setHeight(t, s.at[l.plan.up]+min(tableTop, s.class.Supports.Height))
	}
}

// drop sets down a thing that has been moved sideways. Beside the same surface as before, it
// keeps its height: a bucket stays under its table, and a lamp over it.
func (l *level) drop(t *thing) {
	was := l.byID[t.On]
	if was == nil && t.Space == t.In {
		was = l.surfaceNear(t, oldPosition(t), t.In, oldPosition)
	}
	if now := l.surfaceNear(t, t.at, t.in, newPosition); now != nil && now != was {
		l.land(t)
	}
}

// setHeight raises or lowers a thing, with what rests on it.
func (l *level) setHeight(t *thing, height float64) {
	var by Vector
	by[l.plan.up] = height - t.at[l.plan.up]
	t.at = t.at.plus(by)
	for _, rider := range l.things {
		if rider.on == t.ID && rider.own {
			rider.at = rider.at.plus(by)
		}
	}
}
