package host

import (
	"context"
	"errors"
	"time"

	"github.com/kbd/kbd/internal/app/store"
)

// storePatience bounds the wait for a turn, and then for the store.
const storePatience = 5 * time.Second

// A turn lets one caller at a time take, replace or delete a world.
type turn struct {
	taken chan struct{}
	users int
}

// inTurn gives f a context that the caller's doesn't end, since f shouldn't stop halfway.
func (h *Host) inTurn(ctx context.Context, id string, f func(context.Context) error) error {
	h.mu.Lock()
	if h.life.Err() != nil {
		h.mu.Unlock()
		return errClosing
	}
	t := h.turns[id]
	if t == nil {
		t = &turn{taken: make(chan struct{}, 1)}
		h.turns[id] = t
	}
	t.users++
	h.owners.Add(1)
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if t.users--; t.users == 0 {
			delete(h.turns, id)
		}
		h.owners.Done()
	}()
	select {
	case t.taken <- struct{}{}:
		defer func() { <-t.taken }()
	case <-time.After(storePatience):
		return ErrUnavailable
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storePatience)
	defer cancel()
	return f(ctx)
}

func (h *Host) local(id string) *hosted {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.worlds[id]
}

func (h *Host) acquire(ctx context.Context, id string, c store.Claim) (store.Lease, error) {
	h.mu.Lock()
	c.Owner, c.Term = h.self, h.config.Lease
	h.mu.Unlock()
	return h.store.Acquire(ctx, id, c)
}

// evict stops a world here without waiting for it: the new lease voids its writes.
func (h *Host) evict(ctx context.Context, id string, c store.Claim) (store.Lease, error) {
	if w := h.local(id); w != nil {
		w.stop(errAgain)
	}
	return h.acquire(ctx, id, c)
}

// Locate returns nil if a world is this node's, which it becomes if it is nobody's.
func (h *Host) Locate(ctx context.Context, id string) error {
	_, err := h.find(ctx, id)
	return err
}

// find doesn't trust a lease that may have run out, so a node that wakes from a
// freeze tells nothing of worlds that have gone on without it.
func (h *Host) find(ctx context.Context, id string) (w *hosted, err error) {
	if w = h.local(id); w != nil && w.leased() {
		return w, nil
	}
	err = h.inTurn(ctx, id, func(ctx context.Context) error {
		if w = h.local(id); w != nil && !w.leased() {
			if err := h.renew(ctx, []*hosted{w}); err != nil {
				return h.failure(ctx, err)
			}
			w = h.local(id)
		}
		if w != nil {
			return nil
		}
		asked := time.Now()
		lease, err := h.acquire(ctx, id, store.Claim{})
		if err == nil {
			w = h.start(lease, asked, nil)
		}
		return h.failure(ctx, err)
	})
	return w, err
}

// renew stops the worlds whose leases have passed to others.
func (h *Host) renew(ctx context.Context, worlds []*hosted) error {
	leases := make([]store.Lease, len(worlds))
	for i, w := range worlds {
		leases[i] = w.lease
	}
	asked := time.Now()
	good, err := h.store.Renew(ctx, leases, h.config.Lease)
	for i := range good {
		if w := worlds[i]; good[i] {
			w.renewed.Store(&asked)
		} else if w.life.Err() == nil {
			h.log.Warn("a world has passed to another node", "world", w.lease.World)
			h.metrics.lost.Inc()
			w.stop(errAgain)
		}
	}
	return err
}

// Start keeps the host's leases up, and has it take the worlds on the server's
// clock that have no owner. url is where the other nodes reach it. Call it once.
func (h *Host) Start(url string) {
	ctx, retire := context.WithCancel(context.Background())
	h.mu.Lock()
	if h.retire = retire; h.self.URL == "" {
		h.self.URL = url
	}
	h.mu.Unlock()
	h.announce(ctx, h.config.Lease)
	h.keep(ctx, func() { _ = h.renew(ctx, h.hosted()) }) // announce reports an outage.
	h.keep(ctx, func() { h.announce(ctx, h.config.Lease) })
	h.keep(ctx, h.adopt)
	h.keepers.Go(func() {
		<-ctx.Done()
		h.announce(context.WithoutCancel(ctx), 0)
	})
}

// keep does a chore five times in the term of a lease.
func (h *Host) keep(ctx context.Context, chore func()) {
	h.keepers.Go(func() {
		ticker := time.NewTicker(h.config.Lease / 5)
		defer ticker.Stop()
		for ctx.Err() == nil {
			chore()
			select {
			case <-ctx.Done():
			case <-ticker.C:
			}
		}
	})
}

// adopt leaves a world that its game steps to the node that is next asked for it.
func (h *Host) adopt() {
	worlds, err := h.store.Worlds(h.life)
	if err != nil { // announce reports an outage.
		return
	}
	h.noteListed(worlds)
	for _, w := range worlds {
		if w.Running && (w.Owner.ID == "" || w.Owner.ID == h.self.ID) {
			if _, err := h.find(h.life, w.ID); errors.Is(err, ErrUnavailable) {
				return
			}
		}
	}
}

// Health is what the store last said.
type Health struct {
	// Store is its kind.
	Store string
	// Err is set while it is out of reach.
	Err error
	// Self is this node, among the Nodes that live.
	Self  store.Owner
	Nodes []store.Node
}

// Health asks nothing of the store, and is at most a fifth of a lease old.
func (h *Host) Health() Health {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.health
}

func (h *Host) announce(ctx context.Context, term time.Duration) {
	node := store.Node{Owner: h.self}
	if h.config.Knowledge != nil && term > 0 {
		node.Knowledge = h.config.Knowledge()
	}
	nodes, err := h.store.Announce(ctx, node, term)
	if err == nil {
		_, err = h.refreshCorrections(ctx)
	}
	if ctx.Err() != nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch was := h.health.Err; {
	case err != nil && was == nil:
		h.log.Error("the store is out of reach", "error", err)
	case err == nil && was != nil:
		h.log.Info("the store is back")
	}
	h.health.Err, h.health.Self, h.health.Nodes = err, node.Owner, nodes
	if err == nil && term > 0 {
		h.warnOfNamesakes(nodes)
	}
}

// warnOfNamesakes tells once of each other node that has this one's address. It waits out
// a lease first, for which a node that crashed at this address still seems to live.
func (h *Host) warnOfNamesakes(nodes []store.Node) {
	// One that has been told of is kept, since a node that is late with a heartbeat drops off the list for a moment.
	namesakes := map[string]namesake{}
	for id, n := range h.namesakes {
		if n.told {
			namesakes[id] = n
		}
	}
	for _, node := range nodes {
		if node.URL != h.self.URL || node.ID == h.self.ID {
			continue
		}
		n, known := h.namesakes[node.ID]
		if !known {
			n.since = time.Now()
		} else if !n.told && time.Since(n.since) > h.config.Lease*6/5 {
			n.told = true
			h.log.Warn("another node advertises the same address, so requests will go astray; give each its own --advertise", "advertised", node.URL, "other", node.ID)
		}
		namesakes[node.ID] = n
	}
	h.namesakes = namesakes
}

type namesake struct {
	since time.Time
	told  bool
}

// HasLeft reports whether the store says that a world no longer belongs to a node.
func (h *Host) HasLeft(ctx context.Context, id string, owner store.Owner) bool {
	info, err := h.store.Info(ctx, id)
	return errors.Is(err, store.ErrNotFound) || err == nil && info.Owner != owner
}
