package planner

// slab hands out memory from chunks, so that a search allocates once for many
// values, and not at all when it reuses an earlier search's last chunk.
type slab[T any] struct{ chunk []T }

const smallestChunk, largestChunk = 16, 4096

// take returns n zero values.
func (s *slab[T]) take(n int) []T {
	if len(s.chunk)+n > cap(s.chunk) {
		s.chunk = make([]T, 0, max(n, smallestChunk, min(2*cap(s.chunk), largestChunk)))
	}
	from := len(s.chunk)
	s.chunk = s.chunk[:from+n]
	return s.chunk[from : from+n : from+n]
}

func (s *slab[T]) keep(x T) *T {
	p := &s.take(1)[0]
	*p = x
	return p
}

func (s *slab[T]) clone(list []T) []T { return append(s.take(len(list))[:0], list...) }

// grow makes room in list for one more value. Long lists are left to append.
func (s *slab[T]) grow(list []T) []T {
	if len(list) < cap(list) || len(list) >= smallestChunk {
		return list
	}
	return append(s.take(max(1, 2*len(list)))[:0], list...)
}

// reset takes back all that was handed out.
func (s *slab[T]) reset() { s.chunk = emptied(s.chunk) }

// emptied keeps a list's memory, and lets go of what it pointed to.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
