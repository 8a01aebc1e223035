package affordance

import "sync"

// memoLimit bounds a memo, since its keys can come from the network.
const memoLimit = 1 << 16

// A memo remembers the results of a pure function. It is safe for concurrent
// use, and forgets everything when it is full.
type memo[K comparable, V any] struct {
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
	if m.values == nil || len(m.values) >= memoLimit {
		m.values = map[K]V{}
	}
	m.values[key] = value
}
