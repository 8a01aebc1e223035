package server

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/kbd/kbd/kb"
)

// knowledge follows the data folder. A request keeps the graph that it started
// with, and a replaced graph is closed when its last request ends.
type knowledge struct {
	open    func() (*kb.Graph, error)
	log     *slog.Logger
	reloads *prometheus.CounterVec
	stop    context.CancelFunc
	stopped chan struct{}

	mu      sync.Mutex
	current *sharedGraph
}

type sharedGraph struct {
	graph *kb.Graph
	users int // being current counts as one
}

func watchKnowledge(config Config, log *slog.Logger) (*knowledge, error) {
	k := &knowledge{
		open: func() (*kb.Graph, error) { return kb.Open(config.DataDir, kb.OpenOptions{Facts: config.Facts}) },
		log:  log, stopped: make(chan struct{}),
		reloads: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "kbd_knowledge_reloads_total", Help: "Attempts to load changed knowledge, by result.",
		}, []string{"result"}),
	}
	g, err := k.open()
	if err != nil {
		return nil, err
	}
	k.current = &sharedGraph{g, 1}
	var ctx context.Context
	ctx, k.stop = context.WithCancel(context.Background())
	go k.watch(ctx, cmp.Or(config.Refresh, time.Second))
	return k, nil
}

// acquire returns the current graph, which stays open until release is called.
// The pointer changes exactly when the knowledge does, so it can key a cache.
func (k *knowledge) acquire() (g *kb.Graph, release func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	shared := k.current
	shared.users++
	return shared.graph, func() { k.release(shared) }
}

func (k *knowledge) release(shared *sharedGraph) {
	k.mu.Lock()
	shared.users--
	unused := shared.users == 0
	k.mu.Unlock()
	if !unused {
		return
	}
	if err := shared.graph.Close(); err != nil {
		k.log.Warn("closing the old knowledge", "error", err)
	}
}

// watch is the only writer of k.current, so it reads that without the lock.
func (k *knowledge) watch(ctx context.Context, every time.Duration) {
	defer close(k.stopped)
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	lastFailure := ""
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		old := k.current
		if !old.graph.Stale() {
			continue
		}
		g, err := k.open()
		if err != nil {
			if k.reloads.WithLabelValues("failed").Inc(); err.Error() != lastFailure {
				lastFailure = err.Error()
				k.log.Error("the knowledge has changed and can't be loaded, so the old one stays", "error", err)
			}
			continue
		}
		k.mu.Lock()
		k.current = &sharedGraph{g, 1}
		k.mu.Unlock()
		k.release(old)
		lastFailure = ""
		k.reloads.WithLabelValues("loaded").Inc()
		k.log.Info("loaded new knowledge")
	}
}

func (k *knowledge) close() error {
	k.stop()
	<-k.stopped
	k.release(k.current)
	return nil
}
