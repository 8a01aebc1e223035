// Package container has the data structures that searches and the engine share.
package container

// A Heap is a priority queue: a binary heap whose first item is the one that comes
// before all others. Unlike container/heap, it doesn't allocate for each item.
// Equal items leave it in the same order as they would leave container/heap.
type Heap[T interface{ Before(T) bool }] []T

// Push adds an item.
func (h *Heap[T]) Push(item T) {
	items := append(*h, item)
	i := len(items) - 1
	for ; i > 0 && item.Before(items[(i-1)/2]); i = (i - 1) / 2 {
		items[i] = items[(i-1)/2]
	}
	items[i], *h = item, items
}

// Pop removes and returns the first item. The heap must not be empty.
func (h *Heap[T]) Pop() T {
	items, last := *h, len(*h)-1
	first, item, i := items[0], items[last], 0
	for child := 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && items[child+1].Before(items[child]) {
			child++
		}
		if !items[child].Before(item) {
			break
		}
		items[i] = items[child]
	}
	var zero T
	items[i], items[last], *h = item, zero, items[:last]
	return first
}
