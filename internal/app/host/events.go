package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/base/memory"
)

// KeptEvents is how many of its latest events a world keeps, at least.
const KeptEvents = 20_000

// What can be wrong with a cursor.
var (
	ErrCursor  = errors.New("not a cursor; use one that the server gave, or none for the oldest event kept")
	ErrExpired = errors.New("the cursor has expired")
)

// Page is a run of a world's events.
type Page struct {
	Events []engine.Event
	// Cursor is the place after them.
	Cursor string
	// More says that there are later ones.
	More bool

	writer string
	end    int64
}

// Events returns up to limit events after a cursor. The empty cursor is the oldest
// event kept, and a bare number counts events from the world's start.
func (h *Host) Events(ctx context.Context, id, after string, limit int) (p Page, err error) {
	if after != "" {
		name, count, stamped := strings.Cut(after, "-")
		if !stamped {
			name, count = "", after
		}
		p.writer = name
		if p.end, err = strconv.ParseInt(count, 10, 62); err != nil || p.end < 0 || stamped && len(name) != nameLength {
			return Page{}, ErrCursor
		}
	}
	var gauge memory.Gauge
	// A chunk has from one event to some hundreds, so ask for few at first.
	for most := 8; ; most = min(4*most, KeptEvents) {
		had := len(p.Events)
		head, chunks, err := h.store.Events(ctx, id, p.end, max(1, min(most, limit-len(p.Events))))
		if err != nil {
			return Page{}, h.failure(ctx, err)
		}
		if err := memory.Catch(func() error { return p.extend(head, chunks, limit, after == "", &gauge) }); err != nil {
			return Page{}, err
		}
		if !p.More || len(p.Events) >= limit || len(p.Events) == had {
			return p, nil
		}
	}
}

func (p *Page) extend(head store.Head, chunks []store.Chunk, limit int, fromOldest bool, gauge *memory.Gauge) error {
	switch known := slices.ContainsFunc(writersOf(head), func(w writer) bool { return w.name == p.writer }); {
	case p.end > head.Events && p.writer == "":
		return fmt.Errorf("%w; the log has only %d events", ErrCursor, head.Events)
	case p.end > head.Events && known: // As after Redis has lost steps.
		return fmt.Errorf("%w: it is past the end of the log, which has %d events", ErrExpired, head.Events)
	case p.writer != "" && p.writer != writerAt(head, p.end):
		return fmt.Errorf("%w: it is from a history that this one has replaced", ErrExpired)
	case len(chunks) > 0 || p.end == head.Events || len(p.Events) > 0:
	case fromOldest:
		p.end = head.Events
	default:
		return fmt.Errorf("%w: the store has lost the %d events after it", ErrExpired, head.Events-p.end)
	}
	for _, c := range chunks {
		var events []engine.Event
		if len(p.Events) >= limit {
			break
		}
		gauge.Add(2 * len(c.Data))
		if err := json.Unmarshal(c.Data, &events); err != nil {
			return fmt.Errorf("stored events are damaged: %w", err)
		}
		switch start := c.End - int64(len(events)); {
		case start <= p.end:
			events = events[p.end-start:]
		case len(p.Events) > 0: // The log was trimmed meanwhile, as the next page will say.
			limit = len(p.Events)
		case fromOldest:
			p.end = start
		default:
			return fmt.Errorf("%w: the %d events after it are no longer kept", ErrExpired, start-p.end)
		}
		events = events[:min(len(events), limit-len(p.Events))]
		p.Events, p.end = append(p.Events, events...), p.end+int64(len(events))
	}
	p.writer, p.Cursor, p.More = writerAt(head, p.end), cursor(head, p.end), p.end < head.Events
	return nil
}

// Wait is Events, but returns only with some, or with an error. If that is the
// context's, the page still has the cursor to go on from.
func (h *Host) Wait(ctx context.Context, id, after string, limit int) (Page, error) {
	s := h.signals.join(h, id)
	defer h.signals.leave(id, s)
	for {
		raised := h.signals.next(s)
		page, err := h.Events(ctx, id, after, limit)
		if ctx.Err() != nil && err != nil {
			return Page{Cursor: after}, ctx.Err()
		} else if err != nil || len(page.Events) > 0 {
			return page, err
		}
		after = page.Cursor
		select {
		case <-raised:
		case <-ctx.Done():
			return page, ctx.Err()
		case <-h.life.Done():
			return page, errClosing
		}
	}
}

// signals wake those who wait for worlds' events.
type signals struct {
	mu      sync.Mutex
	byWorld map[string]*signal
}

type signal struct {
	raised  chan struct{}
	waiters int
	stop    context.CancelFunc
}

func (ss *signals) join(h *Host, id string) *signal {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.byWorld[id]
	if s == nil {
		ctx, stop := context.WithCancel(h.life)
		if s = (&signal{raised: make(chan struct{}), stop: stop}); ss.byWorld == nil {
			ss.byWorld = map[string]*signal{}
		}
		if ss.byWorld[id] = s; h.Shared() {
			go h.watch(ctx, id)
		}
	}
	s.waiters++
	return s
}

func (ss *signals) leave(id string, s *signal) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if s.waiters--; s.waiters == 0 {
		s.stop()
		delete(ss.byWorld, id)
	}
}

func (ss *signals) next(s *signal) <-chan struct{} {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return s.raised
}

func (ss *signals) raise(id string) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if s := ss.byWorld[id]; s != nil {
		close(s.raised)
		s.raised = make(chan struct{})
	}
}

// watchInterval is how late a reader may hear of events that another node wrote.
const watchInterval = 25 * time.Millisecond

// watch asks the store on behalf of all who wait for a world while it isn't this node's.
func (h *Host) watch(ctx context.Context, id string) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for seen := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if w := h.local(id); w != nil && w.leased() && seen != "" {
			continue
		}
		info, err := h.store.Info(ctx, id)
		if now := cursor(info.Head, info.Events); err != nil || now != seen {
			seen = now
			h.signals.raise(id)
		}
	}
}
