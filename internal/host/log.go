package host

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kbd/kbd/engine"
)

// KeptEvents is how many of its latest events a world keeps, at least.
const KeptEvents = 20_000

// What can be wrong with a cursor.
var (
	ErrCursor  = errors.New("not a cursor; use one that the server gave, or none for the oldest event kept")
	ErrExpired = errors.New("the cursor has expired")
)

// Log is a world's latest events. A cursor is a place in it: the log's epoch,
// which tells a world from the one it replaced, and a count of events.
type Log struct {
	mu      sync.Mutex
	epoch   string
	dropped int
	events  []engine.Event
}

func newLog() *Log { return &Log{epoch: strings.ToLower(rand.Text()[:8])} }

// Append adds events, and returns the cursor after them.
func (l *Log) Append(events ...engine.Event) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.events = append(l.events, events...); len(l.events) > 2*KeptEvents {
		l.dropped += len(l.events) - KeptEvents
		l.events = slices.Clone(l.events[len(l.events)-KeptEvents:])
	}
	return l.cursor(len(l.events))
}

// End is the cursor after the last event.
func (l *Log) End() string { return l.Append() }

func (l *Log) cursor(index int) string { return l.epoch + "-" + strconv.Itoa(l.dropped+index) }

// After returns up to limit events after the cursor, the cursor after those, and
// whether there are more. The empty cursor is the oldest event kept, and a bare
// number counts events from the world's start.
func (l *Log) After(cursor string, limit int) (events []engine.Event, next string, more bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from := 0
	if cursor != "" {
		if from, err = l.index(cursor); err != nil {
			return nil, "", false, err
		}
	}
	to := min(from+limit, len(l.events))
	return l.events[from:to:to], l.cursor(to), to < len(l.events), nil
}

func (l *Log) index(cursor string) (int, error) {
	epoch, count, stamped := strings.Cut(cursor, "-")
	if !stamped {
		epoch, count = l.epoch, cursor
	}
	switch n, err := strconv.Atoi(count); {
	case err != nil || n < 0 || len(epoch) != len(l.epoch):
		return 0, ErrCursor
	case epoch != l.epoch:
		return 0, fmt.Errorf("%w: it is from a world that this one has replaced", ErrExpired)
	case n < l.dropped:
		return 0, fmt.Errorf("%w: the %d events after it are no longer kept", ErrExpired, l.dropped-n)
	case n > l.dropped+len(l.events):
		return 0, ErrCursor
	default:
		return n - l.dropped, nil
	}
}
