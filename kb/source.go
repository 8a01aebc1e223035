package kb

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// The sources that package kb treats specially.
const (
	// WordNetSource supplies the taxonomy. Until one is imported, it is the built-in seed.
	WordNetSource = "wordnet"
	// FactsSource holds what a game's files of facts say. It is read afresh by
	// every [Open], and can't be imported or removed.
	FactsSource = "facts"
)

// A Source is a named body of edges.
type Source struct {
	Name string
	// Release is what the source calls itself, such as "WordNet 3.1". It may be empty.
	Release string
	// Origins lists the files that it came from.
	Origins []string
	// Imported is zero for the built-in seed and for a game's facts.
	Imported time.Time
	// Edges is their number, and Relations the number of each kind.
	Edges     int64
	Relations map[Relation]int64
}

func (s Source) counted(relations map[Relation]int64) Source {
	s.Relations = maps.Clone(relations)
	for _, n := range relations {
		s.Edges += n
	}
	return s
}

func (s *storedSource) describe() Source {
	return Source{Name: s.Name, Release: s.Release, Origins: slices.Clone(s.Origins), Imported: s.Imported}.counted(s.Relations)
}

// Sources lists the graph's sources by name.
func (g *Graph) Sources() []Source {
	sources := make([]Source, len(g.sources))
	for i, s := range g.sources {
		sources[i] = s.edges.describe()
	}
	return sources
}

func (l *storeLayer) describe() Source { return l.info.describe() }

func (l *memoryLayer) describe() Source {
	relations := map[Relation]int64{}
	for _, e := range l.byStart {
		relations[e.Relation]++
	}
	return Source{Name: FactsSource, Origins: slices.Clone(l.origins)}.counted(relations)
}

func (seedLayer) describe() Source {
	return Source{Name: WordNetSource, Release: "WordNet 3.0 without glosses", Origins: []string{"built in"}}.counted(seedRelations())
}

var seedRelations = sync.OnceValue(func() map[Relation]int64 {
	t := seedTaxonomy()
	relations := map[Relation]int64{InLexFile: int64(t.Len()), HasWord: int64(len(t.senses)), IrregularFormOf: int64(len(t.irregulars))}
	for _, link := range t.links {
		relations[t.relations[link.relation]]++
	}
	for _, c := range t.concepts {
		for frames := c.frames; frames != 0; frames &= frames - 1 {
			relations[HasFrame]++
		}
	}
	return relations
})

// RemoveSource drops an imported source from a data folder, even a damaged one.
// Without an imported WordNet, the built-in seed serves again.
func RemoveSource(ctx context.Context, dataDir, name string) error {
	dir := filepath.Join(dataDir, knowledgeDir)
	find := func(g *generation) error {
		if g.source(name) != nil {
			return nil
		}
		if len(g.Sources) == 0 {
			return fmt.Errorf("there is no imported source %q: nothing has been imported into %s", name, dataDir)
		}
		var names []string
		for _, s := range g.Sources {
			names = append(names, s.Name)
		}
		return fmt.Errorf("there is no imported source %q, only %s", name, strings.Join(names, ", "))
	}
	// Looking first keeps a mistake from creating the folder.
	if err := withGeneration(dir, find); err != nil {
		return err
	}
	return update(ctx, dir, nil, func(g *generation) error {
		if err := find(g); err != nil {
			return err
		}
		g.drop(name)
		return g.publish(dir)
	})
}
