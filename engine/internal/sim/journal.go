package sim

import "github.com/kbd/kbd/internal/memory"

// journal records how to take changes back. Whatever would outlive an undo,
// such as waking a condition or freeing a slot for reuse, waits for the commit.
type journal struct {
	depth   int
	undo    []func()
	pending []func()
	// quiet is set during automatic and continuous effects, whose changes to
	// numbers are too many to report.
	quiet bool
	// hushed is set while what holds during a use is worked out afresh.
	hushed    bool
	imagining bool
	// Memory follows what a step or a question builds. It is nil while the world is being loaded.
	Memory *memory.Gauge
}

func (j *journal) onUndo(f func()) {
	if j.depth > 0 {
		j.Memory.Add(64)
		j.undo = append(j.undo, f)
	}
}

func (j *journal) onCommit(f func()) {
	if j.depth > 0 {
		j.pending = append(j.pending, f)
	} else {
		f()
	}
}

// assign sets *p, undoably. What p points to must not move meanwhile.
func assign[T any](j *journal, p *T, v T) {
	old := *p
	if *p = v; j.depth > 0 {
		j.onUndo(func() { *p = old })
	}
}

// Atomically runs f, and takes back all that it did if it fails.
func (s *State) Atomically(f func() error) error {
	var err error
	s.transact(func() bool {
		err = f()
		return err == nil
	})
	return err
}

// Imagine runs f and takes back all that it did. Handles to instances that f
// made or singled out must not be kept. No dice are thrown in it: what has a
// chance happens.
func (s *State) Imagine(f func()) {
	was := s.imagining
	s.imagining = true
	s.transact(func() bool {
		f()
		return false
	})
	s.imagining = was
}

func (s *State) transact(f func() (keep bool)) {
	undo, pending, events := len(s.undo), len(s.pending), len(s.events)
	if s.depth++; s.depth == 1 && !s.ticking {
		s.Memory.NextJob()
	}
	keep := f()
	if !keep {
		for i := len(s.undo) - 1; i >= undo; i-- {
			s.undo[i]()
		}
		s.undo, s.pending, s.events = s.undo[:undo], s.pending[:pending], s.events[:events]
	}
	if s.depth--; s.depth == 0 {
		for _, f := range s.pending {
			f()
		}
		clear(s.undo)
		clear(s.pending)
		s.undo, s.pending = s.undo[:0], s.pending[:0]
		s.closeHoles()
	}
}
