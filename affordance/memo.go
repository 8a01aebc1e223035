package affordance

import (
	"cmp"
	"sync"
)

// Memos are bounded, since their keys can come from the network.
const (
	usualLimit = 1 << 16
	verbLimit  = 256
	sceneLimit = 32
)

// A memo remembers the results of a pure function. It is safe for concurrent
// use, and forgets everything when it is full.
type memo[K comparable, V any] struct {
	limit  int // Or 0, for usualLimit.
	mu     sync.RWMutex
	values map[K]V
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, ok := m.values[key]
	return value, ok
}

func (m *memo[K, V]) put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= cmp.Or(m.limit, usualLimit) {
		m.values = map[K]V{}
	}
	m.values[key] = value
}
