// Package cache holds the results of pure functions. Both of its types are safe for concurrent use.
package cache

import (
	"cmp"
	"sync"
	"sync/atomic"
)

const defaultLimit = 1 << 16

// A Map is a cache for keys that can come from the network, so it is bounded: it
// drops all its entries when it is full. The zero value is ready to use.
type Map[K comparable, V any] struct {
	// Limit is the number of entries at which it is full, or 0 for 65,536.
	Limit  int
	mu     sync.RWMutex
	values map[K]V
}

// Get returns the value for key, and whether there is one.
func (m *Map[K, V]) Get(key K) (V, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, ok := m.values[key]
	return value, ok
}

// Put stores the value for key.
func (m *Map[K, V]) Put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= cmp.Or(m.Limit, defaultLimit) {
		m.values = map[K]V{}
	}
	m.values[key] = value
}

const pageSize = 64

// A Table is a lock-free cache for dense keys, such as concepts. It keeps every
// entry, and allocates its pages on first use.
type Table[K ~int32, V any] struct {
	pages []atomic.Pointer[[pageSize]atomic.Pointer[V]]
}

// NewTable returns a Table for the keys from 0 to size-1.
func NewTable[K ~int32, V any](size int) Table[K, V] {
	return Table[K, V]{make([]atomic.Pointer[[pageSize]atomic.Pointer[V]], size/pageSize+1)}
}

// Get returns the value for key, or nil.
func (t Table[K, V]) Get(key K) *V {
	if page := t.pages[key/pageSize].Load(); page != nil {
		return page[key%pageSize].Load()
	}
	return nil
}

// Put stores value unless key has one, and returns the one that is stored. So
// goroutines that compute a value at the same time all end up with one pointer.
func (t Table[K, V]) Put(key K, value *V) *V {
	page := &t.pages[key/pageSize]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([pageSize]atomic.Pointer[V]))
	}
	slot := &page.Load()[key%pageSize]
	slot.CompareAndSwap(nil, value)
	return slot.Load()
}
