package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/kbd/kbd/internal/app/store"
)

// What a caller can be told. Most come wrapped, with particulars.
var (
	ErrNotFound    = errors.New("there is no such world")
	ErrNoLibrary   = errors.New("there is no such library")
	ErrStale       = errors.New("it has changed")
	ErrInvalid     = errors.New("refused")
	ErrConflict    = errors.New("not now")
	ErrTooMany     = errors.New("too many")
	ErrBroken      = errors.New("it can't be read back from the store; put it again or delete it")
	ErrUnavailable = errors.New("the store is out of reach; try again")
)

// A refusal is one of those errors, in words of its own.
type refusal struct {
	kind    error
	message string
}

func (r refusal) Error() string { return r.message }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

var errClosing = refuse(ErrUnavailable, "the server is stopping; try again")

// ElsewhereError says that another node owns a world.
type ElsewhereError struct{ Owner store.Owner }

func (e *ElsewhereError) Error() string { return "it belongs to another node; try again" }

// failure words an error of the store for a caller, and logs its cause.
func (h *Host) failure(ctx context.Context, err error) error {
	if held, ok := errors.AsType[*store.HeldError](err); ok {
		return &ElsewhereError{held.Owner}
	}
	switch _, worded := errors.AsType[refusal](err); {
	case err == nil || worded:
		return err
	case errors.Is(err, store.ErrNotFound):
		return ErrNotFound
	case errors.Is(err, store.ErrFull):
		return refuse(ErrTooMany, "the server holds its limit of %d worlds, which kbd serve --max-worlds sets; delete one first", h.config.Limits.Worlds)
	case errors.Is(err, store.ErrFenced):
		return refuse(ErrUnavailable, "it has passed to another node, or the store has lost its last steps; try again")
	case errors.Is(err, store.ErrNoSpace): // The store has logged it.
		h.metrics.failures.Inc()
		return refuse(ErrUnavailable, "%v", err)
	case errors.Is(err, store.ErrDamaged):
		h.metrics.failures.Inc()
		h.log.Error("the store is damaged", "error", err)
		return refuse(ErrBroken, "%v; put it again, restore a backup or delete it", err)
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	}
	if h.metrics.failures.Inc(); h.Health().Err == nil { // Or else the outage has been logged.
		h.log.Warn("the store failed", "error", err)
	}
	return ErrUnavailable
}
