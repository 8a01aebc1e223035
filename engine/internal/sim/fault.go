package sim

import (
	"errors"
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// IsFault reports whether err is a mistake in the world's rules, which has to be
// reported, rather than an ordinary refusal.
func IsFault(err error) bool {
	if err == nil || err == errGone || err == errLacks { //nolint:errorlint // The usual cases, without unwrapping.
		return false
	}
	return errors.Is(err, model.ErrDivision) || errors.Is(err, model.ErrOverflow) || errors.Is(err, model.ErrUndefined) ||
		errors.Is(err, ErrFull) || errors.Is(err, ErrTooManyDeferred) || errors.Is(err, errTooManyVisits)
}

type faultKey struct {
	class *model.Class
	where string
}

// Report tells of a mistake in the world's rules, once for each class and place,
// since it tends to come again with every tick.
func (s *Sim) Report(h state.Handle, where string, err error) {
	if !s.Exists(h) {
		h = s.Outside
	}
	key := faultKey{s.Class(h), where}
	if s.reported[key] {
		return
	}
	s.reported[key] = true
	s.Undo.OnUndo(func() { delete(s.reported, key) })
	s.Emit(state.Event{Kind: state.Fault, Subject: s.ID(h), Message: fmt.Sprintf("%s: %v", where, err)})
}
