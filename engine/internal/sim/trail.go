package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Trail is what some rehearsed acts went by.
type Trail struct {
	// Acts may name things that the rehearsal made, and so don't exist.
	Acts []Act
	// Things has the acts' targets and tools with all that held them, and the doors passed.
	Things []state.Handle
	Walks  [][2]model.Point
}

// Record gives the trail of the acts that f rehearses.
func (rt *Routes) Record(f func()) (t Trail) {
	rt.trail = &t
	f()
	rt.trail = nil
	t.Things = slices.DeleteFunc(t.Things, func(h state.Handle) bool { return !rt.sim.Exists(h) })
	return t
}

func (t *Trail) noteAct(s *Sim, a Act) {
	if t == nil {
		return
	}
	t.Acts = append(t.Acts, a)
	for _, h := range [...]state.Handle{a.Target, a.Tool} {
		for ; h > 0 && !s.IsSpace(h); h = s.Holder(h) {
			t.note(h)
		}
	}
}

func (t *Trail) note(h state.Handle) {
	if !slices.Contains(t.Things, h) {
		t.Things = append(t.Things, h)
	}
}

func (t *Trail) noteRoute(s *Sim, side state.Handle, from model.Point, r route) {
	if t == nil {
		return
	}
	for start, points := range stretches(from, r.legs) {
		t.Walks = append(t.Walks, [2]model.Point{start, points[len(points)-1]})
	}
	for _, door := range s.doorsOn(side, from, r) {
		t.note(door)
	}
}
