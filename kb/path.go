package kb

import (
	"context"
	"errors"
	"slices"
)

// ErrNoPath is returned by [Graph.Path] when no edges join the two nodes.
var ErrNoPath = errors.New("there is no path")

// ErrPathTooFar is returned by [Graph.Path] when it gives up.
var ErrPathTooFar = errors.New("the search for a path gave up after half a million nodes: allow fewer relations")

const maxPathNodes = 500_000

// A PathQuery asks how two nodes are joined.
type PathQuery struct {
	// From and To are nodes. A word stands for its term and for all its senses,
	// so the chain runs through either concepts or terms.
	From, To string
	// Relations are those to follow, in either direction. With none, any will do.
	Relations []Relation
}

// Path returns a shortest chain of edges between two nodes. Each edge keeps its
// own direction. The chain is empty if both ends are the same.
func (g *Graph) Path(ctx context.Context, q PathQuery) ([]Edge, error) {
	a, b := g.newFrontier(q.From), g.newFrontier(q.To)
	for _, node := range a.nodes {
		if _, met := b.via[node]; met {
			return nil, nil
		}
	}
	for len(a.nodes) > 0 && len(b.nodes) > 0 {
		near, far := a, b
		if len(b.nodes) < len(a.nodes) {
			near, far = b, a
		}
		meeting, err := g.advance(ctx, near, far, q.Relations)
		if err != nil {
			return nil, err
		}
		if meeting != "" {
			path := a.pathFrom(meeting)
			slices.Reverse(path)
			return append(path, b.pathFrom(meeting)...), nil
		}
	}
	return nil, ErrNoPath
}

// A frontier is one half of a search from both ends.
type frontier struct {
	nodes []string
	via   map[string]*Edge // nil for where it began
}

func (g *Graph) newFrontier(text string) *frontier {
	f := &frontier{via: map[string]*Edge{}}
	node := pathNode(g.node(text))
	if language, word, _ := SplitTerm(node); language == "en" {
		for pos := range POS(posCount) {
			for _, s := range g.taxonomy.Senses(word, pos) {
				f.nodes = append(f.nodes, g.taxonomy.ID(s.Concept))
			}
		}
	}
	if node != "" {
		f.nodes = append(f.nodes, node)
	}
	for _, node := range f.nodes {
		f.via[node] = nil
	}
	return f
}

// pathNode drops a term's sense.
func pathNode(node string) string {
	if _, _, sense := SplitTerm(node); sense != "" {
		return node[:len(node)-len(sense)-1]
	}
	return node
}

// advance moves near out by one edge, and returns the node where it meets far, if it does.
func (g *Graph) advance(ctx context.Context, near, far *frontier, relations []Relation) (meeting string, err error) {
	nodes := near.nodes
	near.nodes = nil
	for _, node := range nodes {
		for _, s := range []side{byStart, byEnd} {
			q := Query{Start: node, Relations: relations}
			if s == byEnd {
				q.Start, q.End = "", node
			}
			err := g.each(q, func(e Edge) bool {
				_, other := s.ends(&e)
				other = pathNode(other)
				if _, seen := near.via[other]; seen || other[0] == '"' {
					return true
				}
				kept := e
				near.via[other], near.nodes = &kept, append(near.nodes, other)
				if _, met := far.via[other]; met {
					meeting = other
				}
				return meeting == ""
			})
			if err != nil || meeting != "" {
				return meeting, err
			}
		}
		if len(near.via)+len(far.via) > maxPathNodes {
			return "", ErrPathTooFar
		}
		if err := ctx.Err(); err != nil {
			return "", err
		}
	}
	return "", nil
}

// pathFrom lists the edges from node back to where f began.
func (f *frontier) pathFrom(node string) []Edge {
	var edges []Edge
	for e := f.via[node]; e != nil; e = f.via[node] {
		edges = append(edges, *e)
		if start := pathNode(e.Start); start != node {
			node = start
		} else {
			node = pathNode(e.End)
		}
	}
	return edges
}
