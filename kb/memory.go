package kb

import (
	"slices"
	"sort"
)

// A memoryLayer holds a few edges, sorted from each end.
type memoryLayer struct {
	byStart, byEnd []Edge
	origins        []string
}

func newMemoryLayer(edges []Edge) *memoryLayer {
	return &memoryLayer{byStart: sortedSet(slices.Clone(edges), byStart.compare), byEnd: sortedSet(edges, byEnd.compare)}
}

func (l *memoryLayer) scan(s scan, yield func(Edge) bool) error {
	yieldWanted(l.covered(s), s, yield)
	return nil
}

// covered returns the edges under the stems that s covers, of any relation.
func (l *memoryLayer) covered(s scan) []Edge {
	edges := l.byStart
	if s.side == byEnd {
		edges = l.byEnd
	}
	stemAt := func(i int) string {
		near, _ := s.side.ends(&edges[i])
		stem, _ := splitNode(near)
		return stem
	}
	edges = edges[sort.Search(len(edges), func(i int) bool { return stemAt(i) >= s.stem }):]
	return edges[:sort.Search(len(edges), func(i int) bool { return !s.covers(stemAt(i)) })]
}

// yieldWanted reports whether the scan should go on.
func yieldWanted(edges []Edge, s scan, yield func(Edge) bool) bool {
	for _, e := range edges {
		if s.wants(e.Relation) && !yield(e) {
			return false
		}
	}
	return true
}
