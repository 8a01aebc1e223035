// Package host keeps live worlds for a server.
//
// One goroutine owns each world, and everything else reaches it through a bounded
// queue. What changes a world is written to the store's journal before the caller
// hears of it, so the store always has all that was acknowledged. That is also how
// a change is taken back: after a panic, a step that ran too long or a write that
// failed, the world in memory is thrown away and read again.
//
// Several hosts may share a store. A world then belongs to the one with its lease,
// and the others answer with an [ElsewhereError]. Events and libraries are read
// from the store, so any host has them, and no reader can hold a world up.
package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/worldapi"
)

// Limits are what an operator may set. A zero stands for the default.
type Limits struct {
	// Worlds is how many the store may hold.
	Worlds int
	// Queue is how many requests may wait for one world.
	Queue int
	// StepTime is how long one step may compute.
	StepTime time.Duration
	// Searches is how many long searches for a plan may run at once.
	Searches int
}

// DefaultLimits hold unless Config sets others.
var DefaultLimits = Limits{Worlds: 1000, Queue: 256, StepTime: 10 * time.Second, Searches: 8}

// DefaultLease leaves a successor half of ten seconds to read a world back.
const DefaultLease = 5 * time.Second

// Config says how a host runs. Its zero value keeps worlds in memory.
type Config struct {
	// Store is closed with the host.
	Store store.Store
	// Files go into backups with it.
	Files  Files
	Limits Limits
	// Lease is how long a world waits for an owner that has gone silent.
	Lease time.Duration
	// URL is where other nodes reach this one, if not where Advertise says.
	URL string
	// Still keeps the server's clock from running, for a host that only fills a store.
	Still bool
	// Knowledge tells this node's imported knowledge from others'.
	Knowledge func() string
	Log       *slog.Logger
}

// Host is a set of worlds by id. It is safe for concurrent use.
type Host struct {
	config   Config
	store    store.Store
	log      *slog.Logger
	metrics  metrics
	searches chan struct{}
	signals  signals

	life    context.Context
	end     context.CancelFunc
	owners  sync.WaitGroup // The worlds' goroutines.
	keepers sync.WaitGroup
	retire  context.CancelFunc // Ends the keepers, which outlive the worlds.

	refreshing sync.Mutex // Taken before mu.

	mu          sync.Mutex
	self        store.Owner
	worlds      map[string]*hosted
	turns       map[string]*turn
	confirmed   map[string]store.Head // The furthest that each world has been seen in the store.
	health      Health
	namesakes   map[string]namesake // By id.
	corrections corrections
}

// Open returns a host, which takes no world until it is asked for one or started.
func Open(c Config) *Host {
	if c.Store == nil {
		c.Store = store.Memory()
	}
	c.Lease, c.Log = cmp.Or(c.Lease, DefaultLease), cmp.Or(c.Log, slog.Default())
	c.Limits = Limits{
		cmp.Or(c.Limits.Worlds, DefaultLimits.Worlds), cmp.Or(c.Limits.Queue, DefaultLimits.Queue),
		cmp.Or(c.Limits.StepTime, DefaultLimits.StepTime), cmp.Or(c.Limits.Searches, DefaultLimits.Searches),
	}
	h := &Host{
		config: c, store: c.Store, log: c.Log, searches: make(chan struct{}, c.Limits.Searches), retire: func() {},
		self: store.Owner{ID: randomName(), URL: c.URL}, worlds: map[string]*hosted{}, turns: map[string]*turn{},
		confirmed: map[string]store.Head{}, health: Health{Store: c.Store.Kind()},
	}
	h.life, h.end = context.WithCancel(context.Background())
	h.metrics = newMetrics(h)
	return h
}

// nameLength is that of nodes' ids, epochs and writers' names.
const nameLength = 8

func randomName() string { return strings.ToLower(rand.Text()[:nameLength]) }

// Shared reports whether other nodes may use the same store.
func (h *Host) Shared() bool { return h.store.Kind() == "redis" }

// Limits gives those in force.
func (h *Host) Limits() Limits { return h.config.Limits }

// Lease gives the term of a lease.
func (h *Host) Lease() time.Duration { return h.config.Lease }

// Close saves every world, hands it over to whichever node wants it next, and closes the store.
func (h *Host) Close() error {
	h.mu.Lock()
	h.end()
	h.mu.Unlock()
	h.owners.Wait()
	h.retire()
	h.keepers.Wait()
	return h.store.Close()
}

func (h *Host) hosted() []*hosted {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.worlds))
}

// IDs lists the worlds in order.
func (h *Host) IDs(ctx context.Context) ([]string, error) {
	worlds, err := h.store.Worlds(ctx)
	ids := make([]string, len(worlds))
	for i, w := range worlds {
		ids[i] = w.ID
	}
	return ids, h.failure(ctx, err)
}

// Status is how far a world has come.
type Status struct {
	wire.World // With no id, and with the game's clock.
	Clock      Clock
	// Notice says why the event log has started afresh, if nobody asked for that.
	Notice string
}

// StatusOf describes a world that isn't hosted, and so has no cursor.
func StatusOf(w *engine.World, clock Clock) Status {
	return Status{World: worldapi.Describe("", w), Clock: clock}
}

func (s *state) status(head store.Head) Status {
	status := StatusOf(s.world, s.Clock)
	status.Cursor, status.Notice = cursor(head, head.Events), s.Notice
	return status
}

// Status looks a world up.
func (h *Host) Status(ctx context.Context, id string) (Status, error) {
	return call(ctx, h, id, reads, func(w *hosted) (Status, error) { return w.state.status(w.head), nil })
}

// View calls f on the world's own goroutine, with a context that also ends with
// the world. f mustn't change the world. After an error, it may still be running.
func (h *Host) View(ctx context.Context, id string, f func(context.Context, *engine.World) error) error {
	_, err := call(ctx, h, id, reads, func(w *hosted) (struct{}, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(w.life, cancel)()
		err := f(ctx, w.state.world)
		if w.life.Err() != nil {
			err = errAgain
		}
		return struct{}{}, err
	})
	return err
}

// Delete ends a world, whatever it is doing.
func (h *Host) Delete(ctx context.Context, id string) error {
	return h.inTurn(ctx, id, func(ctx context.Context) error {
		lease, err := h.evict(ctx, id, store.Claim{})
		if err == nil {
			err = h.store.Delete(ctx, lease)
		}
		h.takeConfirmed(id)
		h.signals.raise(id)
		return h.failure(ctx, err)
	})
}
