package sim

import (
	"container/heap"
)

// queue is a typed priority queue over container/heap.
type queue[T any] struct {
	items  []T
	before func(a, b T) bool
}

func (q *queue[T]) push(item T) {
	q.items = append(q.items, item)
	heap.Fix(q, len(q.items)-1)
}

func (q *queue[T]) pop() T {
	first := q.items[0]
	heap.Pop(q)
	return first
}

func (q *queue[T]) Len() int { return len(q.items) }

func (q *queue[T]) Less(i, j int) bool { return q.before(q.items[i], q.items[j]) }

func (q *queue[T]) Swap(i, j int) { q.items[i], q.items[j] = q.items[j], q.items[i] }

func (q *queue[T]) Push(item any) { q.items = append(q.items, item.(T)) }

// Pop gives nil, since pop has the item already and boxing it would allocate.
func (q *queue[T]) Pop() any {
	q.items = q.items[:len(q.items)-1]
	return nil
}
