package memory

import "io"

// A Reader reserves memory for what is read through it, for a decoder that holds a whole value at once.
type Reader struct {
	R io.Reader

	total, unreserved int64
	releases          []func()
}

func (r *Reader) Read(p []byte) (int, error) {
	const copies = 4 // A buffer that grows by doubling, and what is decoded from it.
	n, err := r.R.Read(p[:min(len(p), checkEvery)])
	r.total += copies * int64(n)
	if r.unreserved += copies * int64(n); r.unreserved >= largeJob {
		Allow(r.total)
		r.releases, r.unreserved = append(r.releases, Reserve(r.unreserved)), 0
	}
	return n, err
}

// Release gives back what has been reserved, once a value is decoded. Reading may go on.
func (r *Reader) Release() {
	for _, release := range r.releases {
		release()
	}
	*r = Reader{R: r.R}
}
