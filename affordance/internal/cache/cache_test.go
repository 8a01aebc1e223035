package cache_test

import (
	"testing"

	"github.com/kbd/kbd/affordance/internal/cache"
)

func TestAFullMapStartsAgain(t *testing.T) {
	m := cache.Map[int, int]{Limit: 2}
	for key := range 3 {
		m.Put(key, key*10)
	}
	if _, ok := m.Get(0); ok {
		t.Error("the map has grown past its limit")
	}
	if got, _ := m.Get(2); got != 20 {
		t.Errorf("the last value is %d, want 20", got)
	}
}

func TestATableKeepsTheFirstValueOfEachKey(t *testing.T) {
	const size = 1024
	table := cache.NewTable[int32, int32](size)
	for key := range int32(size) {
		if table.Get(key) != nil {
			t.Fatalf("%d has a value before any was put", key)
		}
		first := table.Put(key, new(key))
		if table.Put(key, new(int32)) != first || table.Get(key) != first || *first != key {
			t.Fatalf("%d has lost its first value", key)
		}
	}
}
