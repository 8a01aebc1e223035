package state

import (
	"github.com/kbd/kbd/engine/internal/model"
)

// A Tracker keeps a cache about some classes, and so hears of changes at once and not at their
// commit. A change that is taken back leaves it with a needless note, which has to be harmless.
type Tracker interface {
	Tracks(class *model.Class) bool
	// Moved tells of a tracked instance, or of any holder, that has come, gone, moved, or changed
	// its class or its relations. Dry runs aren't told.
	Moved(h Handle)
	// LayoutChanged says that what [View.ValuePointer] gave for tracked instances is void.
	LayoutChanged()
}

// Track adds a tracker.
func (s *Store) Track(tracker Tracker) {
	s.trackers = append(s.trackers, tracker)
	for _, tables := range s.tables {
		for _, t := range tables {
			t.tracked = t.tracked || tracker.Tracks(t.class)
		}
	}
}

// TrackMove tells the trackers of an instance that has moved.
func (s *Store) TrackMove(h Handle) {
	for _, tracker := range s.trackers {
		if t := s.thing(h); !s.Undo.dry && (t.youngest != 0 || t.table != nil && t.table.tracked) {
			tracker.Moved(h)
		}
	}
}

func (s *Store) trackLayout(t *Table) {
	if t != nil && t.tracked {
		for _, tracker := range s.trackers {
			tracker.LayoutChanged()
		}
	}
}
