package ground

// An arena hands out memory from at most maxChunks chunks of chunkSize items, and
// leaves the rest to the garbage collector.
const (
	chunkSize = 128
	maxChunks = 64
)

// arena is memory that a search takes bit by bit, and the next one uses again.
// Drafts are made and dropped so fast that allocating them was half the work. Unlike a
// container.Slab it is reset after every attempt, and so keeps its chunks and clears nothing.
type arena[T any] struct {
	chunks   [][]T
	at, used int // The chunk in use, and how much of it is.
}

// take gives an empty list with room for exactly n items.
func (s *arena[T]) take(n int) []T {
	if s.used+n > chunkSize || len(s.chunks) == 0 {
		if n > chunkSize/4 || s.at+1 == maxChunks {
			return make([]T, 0, n)
		}
		if len(s.chunks) > 0 {
			s.at++
		}
		if s.used = 0; s.at == len(s.chunks) {
			s.chunks = append(s.chunks, make([]T, chunkSize))
		}
	}
	s.used += n
	return s.chunks[s.at][s.used-n : s.used-n : s.used]
}

// with gives a copy of a list, with one more item.
func (s *arena[T]) with(list []T, item T) []T {
	return append(append(s.take(len(list)+1), list...), item)
}

// push is append for a list that has just one owner.
func (s *arena[T]) push(list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(s.take(max(2, 2*len(list))), list...)
	}
	return append(list, item)
}

// join is push for several items. It may give those very items' list.
func (s *arena[T]) join(list, items []T) []T {
	if len(list) == 0 {
		return items
	}
	if n := len(list) + len(items); n > cap(list) {
		list = append(s.take(2*n), list...)
	}
	return append(list, items...)
}

func (s *arena[T]) keep(item T) *T { return &append(s.take(1), item)[0] }

func (s *arena[T]) reset() { s.at, s.used = 0, 0 }
