package container

import (
	"container/heap"
	"math/rand/v2"
	"slices"
	"testing"
)

type item struct{ rank, id int }

func (a item) Before(b item) bool { return a.rank < b.rank }

type reference []item

func (r reference) Len() int           { return len(r) }
func (r reference) Less(i, j int) bool { return r[i].Before(r[j]) }
func (r reference) Swap(i, j int)      { r[i], r[j] = r[j], r[i] }
func (r *reference) Push(x any)        { *r = append(*r, x.(item)) }

func (r *reference) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}

// The order among equals decides which of several routes or plans is found.
func TestHeapAgreesWithTheStandardOneOnTies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var h Heap[item]
	var r reference
	for id := 0; id < 5000 || len(r) > 0; id++ {
		if id < 5000 && (len(r) == 0 || random.IntN(5) < 3) {
			next := item{random.IntN(20), id}
			h.Push(next)
			heap.Push(&r, next)
		} else if got, want := h.Pop(), heap.Pop(&r); got != want || len(h) != len(r) {
			t.Fatalf("got %v and %d more, want %v and %d more", got, len(h), want, len(r))
		}
	}
}

func TestSlabKeepsListsApartAndReusesMemory(t *testing.T) {
	var s Slab[int]
	got, want := make([][]int, 50), make([][]int, 50)
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 3000 {
		i := random.IntN(len(got))
		if n%7 == 0 {
			got[i] = s.Clone(got[i])
		}
		got[i], want[i] = append(s.Grow(got[i], 2), n, *s.New(-n)), append(want[i], n, -n)
	}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Error("a list was overwritten")
	}
	allocations := testing.AllocsPerRun(3, func() {
		s.Reset()
		for range 1000 {
			list := s.Make(2)
			if list[0] != 0 || list[1] != 0 {
				t.Fatalf("got %v after a reset", list)
			}
			list[0], list[1] = 1, 2
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations after a reset", allocations)
	}
}
