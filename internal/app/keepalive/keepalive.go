// Package keepalive deletes the worlds that the editor's tabs have left behind. A tab deletes
// its world when it closes, but can't if the browser crashes or the network goes away.
package keepalive

import (
	"context"
	"regexp"
	"sync"
	"time"

	"github.com/kbd/kbd/internal/app/host"
)

// Interval is the time between sweeps, and Grace how many a world lasts without a sign of life.
// Sweeps are counted in place of time, so that a laptop's sleep doesn't count.
const (
	Interval = time.Minute
	Grace    = 5
)

// tabWorld matches the ids that tabs make up. No other world is ever deleted.
var tabWorld = regexp.MustCompile(`^editor-tab-[0-9a-f]{32}$`)

// A Sweeper watches the tabs' worlds of one host. It is safe for concurrent use.
type Sweeper struct {
	host *host.Host

	mu     sync.Mutex
	missed map[string]int // By id: the sweeps since the last sign of life.
}

// New returns a Sweeper that does nothing until it is run.
func New(h *host.Host) *Sweeper { return &Sweeper{host: h, missed: map[string]int{}} }

// Touch notes that a world is still wanted.
func (s *Sweeper) Touch(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.missed, id)
}

// Run sweeps at every Interval until the context ends.
func (s *Sweeper) Run(ctx context.Context) {
	for ticks := time.Tick(Interval); ; {
		select {
		case <-ticks:
			s.Sweep(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// Sweep deletes the worlds whose grace is over. It goes by the store's list, so it also finds
// those from before a restart. Signs of life reach only a world's owner, so it leaves other
// nodes' worlds to them. What fails is tried again by a later sweep.
func (s *Sweeper) Sweep(ctx context.Context) {
	ids, _ := s.host.IDs(ctx)
	var own []string
	for _, id := range ids {
		if tabWorld.MatchString(id) && s.host.Locate(ctx, id) == nil {
			own = append(own, id)
		}
	}
	var abandoned []string
	missed := map[string]int{}
	s.mu.Lock()
	for _, id := range own {
		if missed[id] = s.missed[id] + 1; missed[id] > Grace {
			abandoned = append(abandoned, id)
		}
	}
	s.missed = missed
	s.mu.Unlock()
	for _, id := range abandoned {
		_ = s.host.Delete(ctx, id)
	}
}
