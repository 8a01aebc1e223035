package sim

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// watch is a subscription to a number of one instance's, or of all of a class,
// whose continuous changes are otherwise not told.
type watch struct {
	attribute *model.Attribute
	who       Handle
	class     *model.Class
	told      map[Handle]model.Value
}

// Watch starts or ends telling of every change to an attribute, at most once a
// tick: of one instance or, with none, of all of a class.
func (s *State) Watch(a *model.Attribute, who Handle, class *model.Class, on bool) {
	i := slices.IndexFunc(s.watches, func(w *watch) bool { return w.attribute == a && w.who == who && w.class == class })
	if i < 0 && on {
		w := &watch{a, who, class, map[Handle]model.Value{}}
		s.watches = append(s.watches, w)
		s.tell(w)
	} else if i >= 0 && !on {
		s.watches = slices.Delete(s.watches, i, i+1)
	}
}

func (s *State) tellWatchers() {
	s.watches = slices.DeleteFunc(s.watches, func(w *watch) bool { return w.who != 0 && !s.Exists(w.who) })
	for _, w := range s.watches {
		s.tell(w)
	}
}

func (s *State) tell(w *watch) {
	watched := []Handle{w.who}
	if w.who == 0 {
		watched = s.Members(w.class)
	}
	maps.DeleteFunc(w.told, func(h Handle, _ model.Value) bool { return !s.Exists(h) })
	for _, h := range watched {
		v, has := s.Get(h, w.attribute)
		if old, seen := w.told[h]; has && seen && old != v {
			s.Emit(Event{Kind: Changed, Subject: s.ID(h), Attribute: w.attribute, Old: old, New: v})
			s.noteReported(h, w.attribute, v)
		} else if has {
			w.told[h] = v
		}
	}
}

// noteReported keeps a change that has been told from being told again.
func (s *State) noteReported(h Handle, a *model.Attribute, v model.Value) {
	for _, w := range s.watches {
		if _, seen := w.told[h]; seen && w.attribute == a && !s.hushed {
			s.onCommit(func() { w.told[h] = v })
		}
	}
}
