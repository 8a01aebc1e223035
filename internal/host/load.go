package host

import (
	"fmt"
	"time"
)

// load reads the world back from the store.
func (w *hosted) load() {
	h, began := w.host, time.Now()
	w.state = nil
	stored, err := h.store.Read(w.life, w.lease.World)
	if err != nil {
		if err = h.failure(w.life, err); w.life.Err() == nil {
			w.stop(err)
		}
		return
	}
	lost := max(writesLost(w.stored, stored.Head), writesLost(h.takeInterrupted(w.lease.World), stored.Head))
	w.head, w.stored = stored.Head, stored.Head
	var strayed string
	err = w.safely(func() (err error) {
		w.state, strayed, err = revive(w.life, stored)
		return err
	})
	if w.life.Err() != nil {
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
	}
	if strayed != "" {
		h.log.Warn("a world's event log starts afresh", "world", w.lease.World, "cause", strayed)
		w.state.Notice = fmt.Sprintf("the event log started afresh at tick %d: %s", w.state.world.Tick(), strayed)
		w.state.forgetEvents()
		if w.save() != nil {
			w.state, w.spoilt, w.broken = nil, false, ErrBroken
			return
		}
		w.head.Epoch, w.head.Events, w.stored.Events = randomName(), 0, 0
		w.commit()
	}
}
