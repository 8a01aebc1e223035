// Package evidence collects what WordNet's definitions, ConceptNet and a game's facts say about a concept: the
// verbs, things and places that it is linked to. How much that counts towards a score is for its callers to
// decide.
package evidence

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// A Gatherer reads the knowledge base and caches what it finds by concept. It is safe for concurrent use.
type Gatherer struct {
	graph    *kb.Graph
	taxonomy *kb.Taxonomy
	lib      *library.Library
	lexicon  *lexicon.Lexicon
	// sources names those that have edges beyond the taxonomy's.
	sources  []string
	hasFacts bool

	defaultSenses func() map[kb.Concept]bool
	phrases       cache.Map[string, verbPhrase]
	statements    cache.Table[kb.Concept, []Statement]
	byConcept     cache.Table[kb.Concept, Evidence]
	places        cache.Table[kb.Concept, []kb.Concept]
}

// NewGatherer returns a Gatherer for graph, which must stay open while it is used.
func NewGatherer(graph *kb.Graph, lib *library.Library, words *lexicon.Lexicon) *Gatherer {
	size := lib.Taxonomy.Len()
	g := &Gatherer{
		graph: graph, taxonomy: lib.Taxonomy, lib: lib, lexicon: words, defaultSenses: sync.OnceValue(lib.DefaultActionSenses),
		statements: cache.NewTable[kb.Concept, []Statement](size),
		byConcept:  cache.NewTable[kb.Concept, Evidence](size),
		places:     cache.NewTable[kb.Concept, []kb.Concept](size),
	}
	for _, source := range graph.Sources() {
		if source.Name != kb.WordNetSource {
			g.sources = append(g.sources, source.Name)
		}
	}
	g.hasFacts = slices.Contains(g.sources, kb.FactsSource)
	return g
}

var edgeBuffers = sync.Pool{New: func() any { return new([]kb.Edge) }}

// withEdges runs a query on every source but WordNet, whose links are in the taxonomy, and passes the edges to
// use, which mustn't keep the slice.
func (g *Gatherer) withEdges(q kb.Query, use func([]kb.Edge)) (err error) {
	buffer := edgeBuffers.Get().(*[]kb.Edge)
	defer edgeBuffers.Put(buffer)
	*buffer = (*buffer)[:0]
	for _, q.Source = range g.sources {
		// ConceptNet has terms only.
		if q.Source == conceptNet && !strings.HasPrefix(q.Start+q.End, "/") {
			continue
		}
		if *buffer, err = g.graph.AppendEdges(*buffer, q); err != nil {
			return fmt.Errorf("reading the knowledge base: %w", err)
		}
	}
	use(*buffer)
	return nil
}

// A conceptNode is a node of the graph that stands for a concept.
type conceptNode struct {
	node, label string
	trust       float64
	relations   []kb.Relation
	// personal is set where the word for a thing names a person too, as chair does.
	personal bool
}

// nodesOf lists a concept's id and those of its words that often mean it.
func (g *Gatherer) nodesOf(p *library.Profile) []conceptNode {
	if len(g.sources) == 0 {
		return nil
	}
	nodes := []conceptNode{{g.taxonomy.ID(p.Concept), g.lib.Label(p.Concept), 1, verbRelations, false}}
	spellings := g.taxonomy.Words(p.Concept)
	for i, spelling := range spellings[:min(len(spellings), maxSynonyms)] {
		w := g.lexicon.Word(strings.ToLower(spelling))
		for _, x := range w.Senses {
			if x.Profile != p || x.Share < minTrust {
				continue
			}
			// Even a word with other senses is mostly used of its likeliest.
			trust := min(1, 2*x.Share)
			if i > 0 {
				trust *= synonymTrust
			}
			nodes = append(nodes, conceptNode{kb.Term("en", spelling), library.Prose(spelling), trust, termRelations, w.Person && !p.Character})
		}
	}
	return nodes
}

// conceptNet is the name that its importer gives that source.
const conceptNet = "conceptnet"

// SourceName names an edge's source, for reasons.
func SourceName(e kb.Edge) string {
	switch e.Source {
	case conceptNet:
		return "ConceptNet"
	case kb.FactsSource:
		return filepath.Base(e.Dataset)
	}
	return e.Source
}
