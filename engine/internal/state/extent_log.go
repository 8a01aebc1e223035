package state

import (
	"sync/atomic"
)

// ExtentLog notes which things with an extent may have come, gone, moved, turned or changed their class,
// in dry runs and by their undoing too. An index of those things reads it before each question.
type ExtentLog struct {
	changed map[Handle]struct{}
	stale   atomic.Bool
}

// IsStale reports whether there is anything to drain.
func (l *ExtentLog) IsStale() bool { return l.stale.Load() }

// Drain visits what has been noted, in no useful order, and forgets it.
func (l *ExtentLog) Drain(visit func(Handle)) {
	for h := range l.changed {
		visit(h)
	}
	l.changed = nil
	l.stale.Store(false)
}

func (s *Store) noteExtent(h Handle) {
	if table := s.thing(h).table; table != nil && table.class.Extent != nil {
		l := &s.Extents
		if l.changed == nil {
			l.changed = map[Handle]struct{}{}
			l.stale.Store(true)
		}
		l.changed[h] = struct{}{}
	}
}
