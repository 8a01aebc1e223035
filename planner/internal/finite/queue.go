package finite

import "github.com/kbd/kbd/internal/base/container"

// entry is something in a queue. Among equals, the highest id comes first.
type entry struct {
	rank int64
	tie  int32
	id   int32
}

// Before orders a queue.
func (e entry) Before(other entry) bool {
	if e.rank != other.rank {
		return e.rank < other.rank
	}
	return e.tie < other.tie || e.tie == other.tie && e.id > other.id
}

type queue = container.Heap[entry]
