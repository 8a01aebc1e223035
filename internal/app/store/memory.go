package store

import (
	"slices"
	"strings"
	"sync"
)

type memoryTable struct {
	mu     sync.RWMutex
	values map[string][]byte
}

func (t *memoryTable) get(key string) ([]byte, error) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if value, ok := t.values[key]; ok {
		return value, nil
	}
	return nil, ErrNotFound
}

func (t *memoryTable) keys(prefix string) ([]string, error) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var keys []string
	for key := range t.values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

func (t *memoryTable) commit(changes []change) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range changes {
		if c.value == nil {
			delete(t.values, c.key)
		} else {
			t.values[c.key] = c.value
		}
	}
	return nil
}

func (t *memoryTable) close() error { return nil }
