package kb

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// A Graph is one unchanging state of the knowledge, safe for concurrent use.
type Graph struct {
	taxonomy *Taxonomy
	sources  []openSource  // by name
	watched  *watchedFiles // nil for the built-in graph

	mu     sync.RWMutex // held to read the stores, so that Close can't unmap them meanwhile
	stores []*storeLayer
	closed bool
}

type openSource struct {
	name  string
	edges layer
}

// Builtin returns the knowledge that is inside the binary: WordNet 3.0 without
// its glosses. It is loaded once and needs no closing.
func Builtin() *Graph { return builtin() }

var builtin = sync.OnceValue(func() *Graph {
	t := seedTaxonomy()
	return &Graph{taxonomy: t, sources: []openSource{{WordNetSource, seedLayer{t}}}}
})

// Close waits for the queries under way and releases the graph's files. Its
// taxonomy, and the edges that it has returned, stay valid.
func (g *Graph) Close() error {
	if len(g.stores) == 0 {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return nil
	}
	g.closed = true
	var errs []error
	for _, l := range g.stores {
		errs = append(errs, l.db.Close())
	}
	return errors.Join(errs...)
}

// Taxonomy returns the words and concepts, the game's own among them.
func (g *Graph) Taxonomy() *Taxonomy { return g.taxonomy }

// Gloss returns a concept's definition and examples, or "" if WordNet hasn't been imported.
func (g *Graph) Gloss(c Concept) (string, error) {
	edges, err := g.Edges(Query{Start: g.taxonomy.ID(c), Relations: []Relation{HasGloss}, Limit: 1})
	if len(edges) == 0 {
		return "", err
	}
	gloss, _ := literalText(edges[0].End)
	return gloss, nil
}

// Edges returns a new slice of the edges that match q. Their order is fixed: by
// source, then by the node asked for, the relation and the other node. An edge
// is stored once, so ask from both ends for a symmetric relation such as
// ConceptNet's Synonym.
func (g *Graph) Edges(q Query) ([]Edge, error) { return g.AppendEdges(nil, q) }

// AppendEdges is [Graph.Edges] for a caller that reuses a slice. After an error it returns nil.
func (g *Graph) AppendEdges(edges []Edge, q Query) ([]Edge, error) {
	had := len(edges)
	err := g.each(q, func(e Edge) bool {
		edges = append(edges, e)
		return len(edges)-had != q.Limit
	})
	if err != nil {
		return nil, err
	}
	return edges, nil
}

// each yields the edges that match q, whatever its limit, until yield returns
// false. yield mustn't query the graph.
func (g *Graph) each(q Query, yield func(Edge) bool) error {
	var after Edge
	if q.After != "" {
		var err error
		if after, err = parseCursor(q.After); err != nil {
			return err
		}
	}
	start, end := g.node(q.Start), g.node(q.End)
	s := scan{side: byStart, onward: start == "" && end == "", relations: plainRelations(q.Relations)}
	if s.stem, _ = splitNode(start); start == "" && end != "" {
		s.side = byEnd
		s.stem, _ = splitNode(end)
	}
	g.mu.RLock()
	defer g.mu.RUnlock()
	if g.closed {
		return fs.ErrClosed
	}
	more := true
	for _, src := range g.sources {
		if src.name < after.Source || q.Source != "" && q.Source != src.name {
			continue
		}
		s, skipping := s, src.name == after.Source
		if skipping && s.onward {
			s.stem, _ = splitNode(after.Start)
		}
		err := src.edges.scan(s, func(e Edge) bool {
			if skipping = skipping && s.side.compare(e, after) <= 0; !skipping && nodeMatches(start, e.Start) && nodeMatches(end, e.End) {
				e.Source = src.name
				more = yield(e)
			}
			return more
		})
		if err != nil || !more {
			return err
		}
	}
	return nil
}

// node resolves one end of a query, and gives a concept its own id.
func (g *Graph) node(text string) string {
	node := resolveNode(text)
	if c, ok := g.taxonomy.Lookup(node); ok {
		return g.taxonomy.ID(c)
	}
	return node
}

// plainRelations accepts ConceptNet's "/r/IsA" for IsA, and an IRI without its brackets.
func plainRelations(relations []Relation) []Relation {
	if !slices.ContainsFunc(relations, func(r Relation) bool { return strings.Contains(string(r), "/") }) {
		return relations
	}
	plain := make([]Relation, len(relations))
	for i, r := range relations {
		name := strings.TrimPrefix(string(r), "/r/")
		if strings.Contains(name, "://") {
			name = resolveNode(name)
		}
		plain[i] = Relation(name)
	}
	return plain
}
