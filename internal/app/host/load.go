package host

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/base/memory"
)

// load reads the world back from the store. If that isn't the history that clients
// were told of, the world goes on from what there is, under a new event log.
func (w *hosted) load() {
	h, began := w.host, time.Now()
	w.state = nil
	confirmed := h.takeConfirmed(w.lease.World)
	stored, err := h.store.Read(w.life, w.lease.World)
	if errors.Is(err, store.ErrDamaged) {
		w.spoilt, w.broken = false, h.failure(w.life, err)
		return
	} else if err != nil {
		h.noteConfirmed(w.lease.World, confirmed)
		if err = h.failure(w.life, err); w.life.Err() == nil {
			w.stop(err)
		}
		return
	}
	lost := max(writesLost(w.stored, stored.Head), writesLost(confirmed, stored.Head))
	w.head, w.stored = withWriter(stored.Head, w.writer), stored.Head
	var strayed string
	err = w.safely(func() (err error) {
		w.state, strayed, err = revive(w.life, stored, memory.ReserveStored)
		return err
	})
	if w.life.Err() != nil {
		return
	} else if _, noRoom := errors.AsType[*memory.Error](err); noRoom {
		h.noteConfirmed(w.lease.World, confirmed)
		w.stop(err) // The next request tries again.
		return
	}
	if w.spoilt = false; err != nil {
		h.log.Error("a world can't be read back from the store", "world", w.lease.World, "error", err)
		w.state, w.broken = nil, ErrBroken
		return
	}
	h.metrics.loads.Observe(time.Since(began).Seconds())
	if lost > 0 {
		strayed = fmt.Sprintf("the store has lost the last %d of its writes", lost)
	} else if strayed == "" && w.state.Events != stored.Events {
		strayed = fmt.Sprintf("the store has lost steps: its snapshot and journal account for %d events of %d", w.state.Events, stored.Events)
	}
	if cause := cmp.Or(stored.Loss, strayed); cause != "" {
		w.restartLog(cause)
	}
}

// restartLog stores the world under a new epoch, so that all earlier cursors expire.
func (w *hosted) restartLog(cause string) {
	w.host.log.Warn("a world's event log starts afresh", "world", w.lease.World, "cause", cause)
	w.state.Notice = fmt.Sprintf("the event log started afresh at tick %d: %s", w.state.world.Tick(), cause)
	w.state.forgetEvents()
	if w.save() != nil {
		w.state, w.spoilt, w.broken = nil, false, ErrBroken
		return
	}
	w.writer, w.stored.Events = randomName(), 0
	w.head = store.Head{Serial: w.head.Serial, Epoch: w.writer, Running: w.state.Clock.running()}
	if err := w.persist(); err != nil {
		w.stop(err) // With errAgain, the waiting requests would load it again without end.
	}
}

// noteConfirmed remembers how far the store had a world. If this node is its next
// owner, it can then tell whether the store has gone back.
func (h *Host) noteConfirmed(id string, head store.Head) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if writesLost(h.confirmed[id], head) == 0 {
		h.confirmed[id] = head
	}
}

func (h *Host) takeConfirmed(id string) store.Head {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer delete(h.confirmed, id)
	return h.confirmed[id]
}

// noteListed is noteConfirmed for all the worlds of the store. It forgets any others.
func (h *Host) noteListed(worlds []store.Info) {
	h.mu.Lock()
	defer h.mu.Unlock()
	before := h.confirmed
	h.confirmed = make(map[string]store.Head, len(worlds))
	for _, w := range worlds {
		if h.confirmed[w.ID] = w.Head; writesLost(before[w.ID], w.Head) > 0 {
			h.confirmed[w.ID] = before[w.ID]
		}
	}
}

// writesLost counts those that the store had confirmed, and no longer has.
func writesLost(confirmed, found store.Head) int64 {
	if confirmed.Epoch != found.Epoch {
		return 0
	}
	return max(0, confirmed.Serial-found.Serial)
}
