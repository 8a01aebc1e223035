package host

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/base/memory"
)

// A snapshot is taken when the journal has grown to one of these, or would take
// replayTime to replay, unless taking it costs more than a tenth of that.
const (
	journalRecords = 4000
	journalBytes   = 8 << 20
	replayTime     = time.Second
)

// A write stops gathering requests when it has one of these.
const (
	gatherTime     = 2 * time.Millisecond
	gatherRequests = 256
)

// errAgain is for a request that had no effect on a world that has stopped, and
// can go to whatever has taken its place.
var errAgain = errors.New("the world has stopped")

// hosted is a world that this node owns.
type hosted struct {
	host    *Host
	lease   store.Lease
	renewed atomic.Pointer[time.Time]
	queue   chan *request
	life    context.Context
	end     context.CancelCauseFunc
	ended   chan struct{}

	// The rest is its goroutine's.
	state   *state
	broken  error      // Why there is no state.
	spoilt  bool       // The state has changes that won't be kept.
	head    store.Head // With what is pending.
	pending store.Write
	changed bool       // Something is pending.
	waiting []*request // For the pending write.
	stored  store.Head
	writer  string // The name in the cursors of the events that it writes.
	pace    pace
}

type access bool

const (
	reads  access = false
	writes access = true
)

type request struct {
	ctx    context.Context
	access access
	run    func(*hosted) error
	err    error
	done   chan error
}

// start reads the world from the store if it is given no state.
func (h *Host) start(lease store.Lease, asked time.Time, s *state) *hosted {
	w := &hosted{
		host: h, lease: lease, queue: make(chan *request, h.config.Limits.Queue), ended: make(chan struct{}),
		state: s, spoilt: s == nil, head: lease.Head, stored: lease.Head, writer: lease.Head.Epoch,
	}
	if s == nil {
		w.writer = randomName()
	}
	w.life, w.end = context.WithCancelCause(h.life)
	w.renewed.Store(&asked)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.worlds[lease.World] = w
	h.owners.Go(w.own)
	return w
}

func (w *hosted) leased() bool { return time.Since(*w.renewed.Load()) < w.host.config.Lease }

// stop has the world write nothing more. Requests in its queue get the cause.
func (w *hosted) stop(cause error) {
	w.end(cause)
	w.host.mu.Lock()
	defer w.host.mu.Unlock()
	if w.host.worlds[w.lease.World] == w {
		delete(w.host.worlds, w.lease.World)
	}
}

// closing reports whether it is the whole host that stops.
func (w *hosted) closing() bool { return errors.Is(context.Cause(w.life), context.Canceled) }

// call runs f on a world's goroutine, and returns when what it changed is stored.
// It is skipped if the context has ended before its turn.
func call[T any](ctx context.Context, h *Host, id string, a access, f func(*hosted) (T, error)) (none T, _ error) {
	for {
		w, err := h.find(ctx, id)
		if err != nil {
			return none, err
		}
		var result T
		err = w.submit(&request{ctx: ctx, access: a, done: make(chan error, 1), run: func(w *hosted) (err error) {
			result, err = f(w)
			return err
		}})
		switch {
		case err == nil:
			return result, nil
		case !errors.Is(err, errAgain):
			return none, err
		case h.life.Err() != nil:
			return none, errClosing
		}
	}
}

func (w *hosted) submit(r *request) error {
	select {
	case w.queue <- r:
	default:
		w.host.metrics.refused.WithLabelValues("queue").Inc()
		return refuse(ErrTooMany, "%d requests are waiting for it, which is the limit that kbd serve --max-queue sets; try again", cap(w.queue))
	}
	select {
	case err := <-r.done:
		return err
	case <-r.ctx.Done():
		return r.ctx.Err()
	case <-w.ended:
	}
	select {
	case err := <-r.done:
		return err
	default:
	}
	if w.closing() {
		return errAgain
	}
	return context.Cause(w.life)
}

func (w *hosted) own() {
	defer close(w.ended)
	defer w.pace.stop()
	for w.life.Err() == nil {
		if w.spoilt {
			w.load()
			continue
		}
		if !w.host.config.Still {
			w.pace.follow(w.state)
		}
		select {
		case <-w.life.Done():
		case <-w.pace.beats:
			w.beat()
		case r := <-w.queue:
			w.gather(r)
		}
		w.commit()
	}
	if w.closing() {
		w.handOver()
	}
}

// gather serves requests for as long as they can share one write.
func (w *hosted) gather(r *request) {
	for began := time.Now(); ; {
		w.serve(r)
		if len(w.waiting) == 0 || len(w.waiting) == gatherRequests || w.spoilt || time.Since(began) > gatherTime {
			return
		}
		select {
		case r = <-w.queue:
		default:
			return
		}
	}
}

func (w *hosted) serve(r *request) {
	if r.access == reads {
		w.commit() // Nobody may see what could still be lost.
	}
	switch {
	case w.life.Err() != nil:
		r.err = errAgain
	case w.broken != nil:
		r.err = w.broken
	case r.ctx.Err() != nil:
		r.err = r.ctx.Err()
	default:
		r.err = w.safely(func() error { return r.run(w) })
	}
	if r.access == reads {
		r.done <- r.err
	} else {
		w.waiting = append(w.waiting, r)
	}
}

// safely keeps a panic, or work that there is no memory for, to this world, which goes back to what is stored.
func (w *hosted) safely(f func() error) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case *memory.Error:
			w.host.metrics.refused.WithLabelValues("memory").Inc()
			w.spoilt, err = true, p
		default:
			w.host.metrics.panics.Inc()
			w.spoilt, err = true, fmt.Errorf("panic in the world %q: %v\n%s", w.lease.World, p, debug.Stack())
		}
	}()
	return f()
}

// commit writes what is pending, and then answers those who wait for it.
func (w *hosted) commit() {
	var err error
	switch {
	case w.life.Err() != nil && !w.closing():
		err = errAgain
	case w.changed:
		err = w.write()
	}
	for _, r := range w.waiting {
		if err != nil {
			r.err = err
		}
		r.done <- r.err
	}
	clear(w.waiting)
	w.waiting = w.waiting[:0]
	if w.life.Err() == nil && !w.spoilt && w.state != nil && w.state.isDueToSave() && w.save() == nil {
		_ = w.write() // A failure stops the world, and nobody is waiting.
	}
}

// write stops the world if it fails, since only the store can then say where it stands.
func (w *hosted) write() error {
	err := w.persist()
	if err != nil {
		w.stop(errAgain)
	}
	return err
}

// persist stores what is pending. If the store has lost a part of the world, the state in memory takes its place.
func (w *hosted) persist() error {
	h, began := w.host, time.Now()
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	w.head.Serial++
	write := w.pending
	write.Head, write.Forget = w.head, max(0, min(w.stored.Events, w.head.Events-KeptEvents))
	err := h.store.Write(ctx, w.lease, write)
	if errors.Is(err, store.ErrDamaged) && !w.spoilt && w.save() == nil {
		h.log.Warn("a world is stored again from memory", "world", w.lease.World, "cause", err)
		write.Snapshot, write.Journal = w.pending.Snapshot, nil
		err = h.store.Write(ctx, w.lease, write)
	}
	if w.pending, w.changed = (store.Write{}), false; err != nil {
		w.spoilt = true
		h.noteConfirmed(w.lease.World, w.stored)
		return h.failure(ctx, err)
	}
	h.metrics.writes.Observe(time.Since(began).Seconds())
	if w.head.Events != w.stored.Events || w.head.Epoch != w.stored.Epoch {
		h.signals.raise(w.lease.World)
	}
	w.stored = w.head
	return nil
}

// save makes a snapshot pending, in place of the journal.
func (w *hosted) save() error {
	began := time.Now()
	var snapshot []byte
	err := w.safely(func() (err error) {
		w.state.backlog = backlog{} // After a failure too, or else every step would try again.
		snapshot, err = w.state.snapshot()
		return err
	})
	if err != nil {
		w.host.log.Error("a world can't be saved", "world", w.lease.World, "error", err)
		return err
	}
	w.state.saveTime = time.Since(began)
	w.host.metrics.snapshots.Observe(w.state.saveTime.Seconds())
	w.pending.Snapshot, w.pending.Journal, w.changed = snapshot, nil, true
	return nil
}

// handOver leaves the world so that its next owner needs neither wait nor replay.
func (w *hosted) handOver() {
	defer w.stop(errAgain)
	if w.host.store.Kind() == "memory" || w.host.Health().Err != nil {
		return
	}
	if !w.spoilt && w.state != nil && w.state.backlog.records > 0 && w.save() == nil && w.write() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), storePatience)
	defer cancel()
	_ = w.host.failure(ctx, w.host.store.Release(ctx, w.lease)) // Or else it runs out.
}
