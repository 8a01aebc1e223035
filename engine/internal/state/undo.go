package state

import (
	"github.com/kbd/kbd/internal/base/memory"
)

// UndoLog records how to take changes back. Whatever would outlive an undo,
// such as waking a condition or freeing a slot for reuse, waits for the commit.
type UndoLog struct {
	depth   int // Of the transactions under way.
	entries []func()
	pending []func()
	dry     bool
	memory  *memory.Gauge
}

// InTransaction reports whether changes are being recorded.
func (l *UndoLog) InTransaction() bool { return l.depth > 0 }

// IsDryRun reports whether all that is being done will be taken back.
func (l *UndoLog) IsDryRun() bool { return l.dry }

// Len counts the changes that could be taken back.
func (l *UndoLog) Len() int { return len(l.entries) }

// OnUndo has f called if the transaction under way is taken back.
func (l *UndoLog) OnUndo(f func()) {
	if l.depth > 0 {
		l.memory.Add(64)
		l.entries = append(l.entries, f)
	}
}

// OnCommit calls f once the transaction under way is certain, or at once if there is none.
func (l *UndoLog) OnCommit(f func()) {
	if l.depth > 0 {
		l.pending = append(l.pending, f)
	} else {
		f()
	}
}

// Assign sets *p, undoably. What p points to must not move meanwhile.
func Assign[T any](l *UndoLog, p *T, v T) {
	old := *p
	if *p = v; l.depth > 0 {
		l.OnUndo(func() { *p = old })
	}
}

// Atomically runs f, and takes back all that it did if it fails.
func (s *Store) Atomically(f func() error) error {
	var err error
	s.Transact(func() bool {
		err = f()
		return err == nil
	})
	return err
}

// DryRun runs f and takes back all that it did. Handles to instances that f
// made or singled out must not be kept. No dice are thrown in it: what has a
// chance happens.
func (s *Store) DryRun(f func()) {
	was := s.Undo.dry
	s.Undo.dry = true
	s.Transact(func() bool {
		f()
		return false
	})
	s.Undo.dry = was
}

// Transact runs f as a transaction, and takes back all that it did unless it returns true. Transactions nest.
func (s *Store) Transact(f func() (keep bool)) {
	undo, pending, events := len(s.Undo.entries), len(s.Undo.pending), s.Events.length
	if s.Undo.depth++; s.Undo.depth == 1 && !s.Ticking {
		s.Memory.NextJob()
	}
	keep := f()
	if !keep {
		for i := len(s.Undo.entries) - 1; i >= undo; i-- {
			s.Undo.entries[i]()
		}
		s.Undo.entries, s.Undo.pending = s.Undo.entries[:undo], s.Undo.pending[:pending]
		s.Events.truncate(events)
	}
	if s.Undo.depth--; s.Undo.depth == 0 {
		for _, f := range s.Undo.pending {
			f()
		}
		clear(s.Undo.entries)
		clear(s.Undo.pending)
		s.Undo.entries, s.Undo.pending = s.Undo.entries[:0], s.Undo.pending[:0]
		s.closeHoles()
	}
}
