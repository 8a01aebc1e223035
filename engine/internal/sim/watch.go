package sim

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Watches has the game's subscriptions to numbers.
type Watches struct {
	sim  *Sim
	list []*watch
}

// watch is a subscription to a number of one instance's, or of all of a class,
// whose continuous changes are otherwise not told.
type watch struct {
	attribute *model.Attribute
	who       state.Handle
	class     *model.Class
	told      map[state.Handle]model.Value
}

// Set starts or ends telling of every change to an attribute, at most once a
// tick: of one instance or, with none, of all of a class.
func (ws *Watches) Set(a *model.Attribute, who state.Handle, class *model.Class, on bool) {
	i := slices.IndexFunc(ws.list, func(w *watch) bool { return w.attribute == a && w.who == who && w.class == class })
	if i < 0 && on {
		w := &watch{a, who, class, map[state.Handle]model.Value{}}
		ws.list = append(ws.list, w)
		ws.emit(w)
	} else if i >= 0 && !on {
		ws.list = slices.Delete(ws.list, i, i+1)
	}
}

func (ws *Watches) emitAll() {
	ws.list = slices.DeleteFunc(ws.list, func(w *watch) bool { return w.who != 0 && !ws.sim.Exists(w.who) })
	for _, w := range ws.list {
		ws.emit(w)
	}
}

func (ws *Watches) emit(w *watch) {
	s := ws.sim
	watched := []state.Handle{w.who}
	if w.who == 0 {
		watched = s.Members(w.class)
	}
	maps.DeleteFunc(w.told, func(h state.Handle, _ model.Value) bool { return !s.Exists(h) })
	for _, h := range watched {
		v, has := s.Get(h, w.attribute)
		if old, seen := w.told[h]; has && seen && old != v {
			s.Emit(state.Event{Kind: state.Changed, Subject: s.ID(h), Attribute: w.attribute, Old: old, New: v})
			ws.noteReported(h, w.attribute, v)
		} else if has {
			w.told[h] = v
		}
	}
}

// noteReported keeps a change that has been told from being told again.
func (ws *Watches) noteReported(h state.Handle, a *model.Attribute, v model.Value) {
	for _, w := range ws.list {
		if _, seen := w.told[h]; seen && w.attribute == a && !ws.sim.Events.MuteAll {
			ws.sim.Undo.OnCommit(func() { w.told[h] = v })
		}
	}
}
