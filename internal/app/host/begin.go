package host

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/worldapi"
)

// Beginning says how a world starts.
type Beginning struct {
	Clock Clock
	Once  Once
	// OnlyNew refuses with ErrStale if the id is in use.
	OnlyNew bool
}

// Put starts hosting a world, in place of any with that id. Repeated with the
// same key, it leaves the world alone and answers as that began.
func (h *Host) Put(ctx context.Context, id string, w *engine.World, how Beginning) (_ Status, replaced bool, _ error) {
	s, err := newState(w, how.Clock)
	if err != nil {
		return Status{}, false, err
	}
	if key, request := how.Once.digests("put"); key != "" {
		_, err := h.store.Info(ctx, id)
		s.Origin = &origin{Key: key, Request: request, Tick: w.Tick(), Clock: how.Clock, Replaced: err == nil}
	}
	p := replace
	if how.OnlyNew {
		p = create
	}
	status, replaced, err := h.begin(ctx, id, s, p)
	if errors.Is(err, ErrConflict) {
		err = refuse(ErrStale, "there is such a world already")
	}
	return status, replaced, err
}

// Fork starts a copy of a world under an id that isn't in use. Repeated with the
// same key, it answers as the copy began.
func (h *Host) Fork(ctx context.Context, id, copyID, key string) (Status, error) {
	var save bytes.Buffer
	clock, err := call(ctx, h, id, reads, func(w *hosted) (Clock, error) { return w.state.Clock, w.state.world.Save(&save) })
	if err != nil {
		return Status{}, err
	}
	twin, err := worldapi.Restore(save.Bytes())
	if err != nil {
		return Status{}, err
	}
	s, err := newState(twin, clock)
	if err != nil {
		return Status{}, err
	}
	if key != "" {
		s.Origin = &origin{Key: digest(key, id), Tick: twin.Tick(), Clock: clock}
	}
	status, _, err := h.begin(ctx, copyID, s, create)
	if _, elsewhere := errors.AsType[*ElsewhereError](err); elsewhere || errors.Is(err, ErrConflict) {
		err = refuse(ErrConflict, "there is a world %q already", copyID)
	}
	return status, err
}

// What begin does about a world that has the id.
type policy int

const (
	create  policy = iota // Refuse.
	replace               // Replace it, unless it is another node's.
	seize                 // Replace it.
)

// begunBy gives the origin and the epoch of the stored world, if that came of the same request. Else it gives nil.
func (h *Host) begunBy(ctx context.Context, id string, asked *origin) (_ *origin, epoch string, _ error) {
	stored, err := h.store.Read(ctx, id)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrDamaged) {
		return nil, "", nil
	} else if err != nil {
		return nil, "", h.failure(ctx, err)
	}
	found, _, _ := openEnvelope(stored.Snapshot) // A damaged world has to be replaceable.
	switch {
	case found.Origin == nil || found.Origin.Key != asked.Key:
		return nil, "", nil
	case found.Origin.Request != asked.Request:
		return nil, "", errKeyReused
	}
	return found.Origin, stored.Epoch, nil
}

func (h *Host) begin(ctx context.Context, id string, s *state, p policy) (status Status, replaced bool, err error) {
	if err := worldapi.CheckID(id); err != nil {
		return status, false, refuse(ErrInvalid, "%v", err)
	}
	began := time.Now()
	snapshot, err := s.snapshot()
	if err != nil {
		return status, false, err
	}
	s.saveTime = time.Since(began)
	err = h.inTurn(ctx, id, func(ctx context.Context) error {
		if s.Origin != nil && p != seize { // A backup's origin tells of an old request.
			if first, epoch, err := h.begunBy(ctx, id, s.Origin); err != nil {
				return err
			} else if first != nil {
				status = s.status(store.Head{Epoch: epoch})
				status.Tick, status.Clock, replaced = first.Tick, first.Clock, first.Replaced
				return nil
			}
		}
		if p == create {
			if _, err := h.store.Info(ctx, id); err == nil {
				return ErrConflict
			}
		}
		asked := time.Now()
		lease, err := h.evict(ctx, id, store.Claim{Room: h.config.Limits.Worlds, Seize: p == seize})
		if err != nil {
			return h.failure(ctx, err)
		}
		if replaced = lease.Head.Serial > 0; replaced && p == create {
			return ErrConflict
		}
		lease.Head = store.Head{Serial: lease.Head.Serial + 1, Epoch: randomName(), Running: s.Clock.running()}
		if err := h.store.Write(ctx, lease, store.Write{Head: lease.Head, Snapshot: snapshot}); err != nil {
			_ = h.store.Release(ctx, lease) // Or else it runs out.
			return h.failure(ctx, err)
		}
		status = s.status(lease.Head)
		h.start(lease, asked, s)
		h.signals.raise(id)
		return nil
	})
	return status, replaced, err
}
