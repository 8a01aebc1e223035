// Package host keeps live worlds for a server. One goroutine owns each world, and
// everything else reaches it through a bounded queue.
package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/kbd/kbd/engine"
)

// MostWorlds is how many worlds one host keeps.
const MostWorlds = 1000

// What a caller can be told.
var (
	ErrNotFound = errors.New("there is no such world")
	ErrFull     = fmt.Errorf("the server holds its limit of %d worlds; delete one first", MostWorlds)
	ErrBusy     = errors.New("too many requests are waiting for this world; try again")
	ErrBroken   = errors.New("this world has stopped after an internal error; put it again")
)

// Host is a set of worlds by id. Its zero value is empty and ready.
type Host struct {
	mu     sync.Mutex
	worlds map[string]*World
}

// Put starts hosting a world, in place of any with that id.
func (h *Host) Put(id string, w *engine.World) (hosted *World, replaced bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	old := h.worlds[id]
	switch {
	case old != nil:
		old.stop()
	case len(h.worlds) == MostWorlds:
		return nil, false, ErrFull
	case h.worlds == nil:
		h.worlds = map[string]*World{}
	}
	h.worlds[id] = start(w)
	return h.worlds[id], old != nil, nil
}

// Get finds a world.
func (h *Host) Get(id string) (*World, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if w := h.worlds[id]; w != nil {
		return w, nil
	}
	return nil, ErrNotFound
}

// Delete ends a world.
func (h *Host) Delete(id string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	w := h.worlds[id]
	if w == nil {
		return ErrNotFound
	}
	w.stop()
	delete(h.worlds, id)
	return nil
}

// IDs lists the worlds in order.
func (h *Host) IDs() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Sorted(maps.Keys(h.worlds))
}

// Close ends every world.
func (h *Host) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, w := range h.worlds {
		w.stop()
	}
	clear(h.worlds)
	return nil
}
