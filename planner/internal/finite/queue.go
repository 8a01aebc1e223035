package finite

// entry is something in a queue. Among equals, the highest id comes first.
type entry struct {
	rank int64
	tie  int32
	id   int32
}

func (e entry) precedes(other entry) bool {
	if e.rank != other.rank {
		return e.rank < other.rank
	}
	return e.tie < other.tie || e.tie == other.tie && e.id > other.id
}

// queue is a binary heap.
type queue []entry

func (q *queue) push(e entry) {
	h := append(*q, e)
	i := len(h) - 1
	for ; i > 0 && e.precedes(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *q = e, h
}

func (q *queue) pop() entry {
	h, last := *q, len(*q)-1
	first, e, i := h[0], h[last], 0
	for child := 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].precedes(h[child]) {
			child++
		}
		if !h[child].precedes(e) {
			break
		}
		h[i] = h[child]
	}
	h[i], *q = e, h[:last]
	return first
}
