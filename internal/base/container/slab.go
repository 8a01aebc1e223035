package container

// A Slab hands out memory from chunks, so that a search allocates once for many
// values, and not at all when it reuses an earlier search's last chunk. The zero
// Slab is ready to use.
type Slab[T any] struct{ chunk []T }

// Chunks double in size between these numbers of values.
const minChunk, maxChunk = 16, 4096

// Make returns n zero values, with no spare capacity.
func (s *Slab[T]) Make(n int) []T {
	if len(s.chunk)+n > cap(s.chunk) {
		s.chunk = make([]T, 0, max(n, minChunk, min(2*cap(s.chunk), maxChunk)))
	}
	from := len(s.chunk)
	s.chunk = s.chunk[:from+n]
	return s.chunk[from : from+n : from+n]
}

// New returns a pointer to a copy of x.
func (s *Slab[T]) New(x T) *T {
	p := &s.Make(1)[0]
	*p = x
	return p
}

// Clone returns a copy of list.
func (s *Slab[T]) Clone(list []T) []T { return append(s.Make(len(list))[:0], list...) }

// Grow returns list, or a copy of it, for n more values to be appended to. A long
// list is left to append, so that its outgrown copies don't fill the slab.
func (s *Slab[T]) Grow(list []T, n int) []T {
	if len(list)+n <= cap(list) || len(list) >= minChunk {
		return list
	}
	return append(s.Make(max(len(list)+n, 2*len(list)))[:0], list...)
}

// Reset takes back all that was handed out, which must not be used again.
func (s *Slab[T]) Reset() { s.chunk = Emptied(s.chunk) }

// Emptied keeps a list's memory, and lets go of what its values pointed to.
func Emptied[S ~[]T, T any](list S) S {
	clear(list)
	return list[:0]
}
