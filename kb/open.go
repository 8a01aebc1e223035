package kb

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kbd/kbd/kb/internal/sealed"
)

// factsFile is the file of facts that a data folder may have.
const factsFile = "facts.txt"

// OpenOptions are what [Open] takes beside the data folder. The zero value will do.
type OpenOptions struct {
	// Facts names files of a game's own facts, to read after the folder's facts.txt.
	Facts []string
}

// Open returns the knowledge of a data folder, which need not exist: its
// current generation, with the built-in seed if no WordNet has been imported,
// and the game's own facts.
// It writes nothing and takes no lock, and no later import changes the graph.
// The caller closes it.
func Open(dataDir string, options OpenOptions) (*Graph, error) {
	w := &watchedFiles{dir: filepath.Join(dataDir, knowledgeDir), facts: append([]string{filepath.Join(dataDir, factsFile)}, options.Facts...)}
	// Stamping first means that a change made while opening shows as stale.
	w.stamp = w.now()
	var facts []fact
	for i, path := range w.facts {
		found, err := readFacts(path)
		if err != nil && (i > 0 || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
		facts = append(facts, found...)
	}
	var g *Graph
	err := withGeneration(w.dir, func(current *generation) (err error) {
		g, err = openGeneration(w.dir, current, facts)
		return err
	})
	if err != nil {
		return nil, err
	}
	g.watched = w
	return g, nil
}

// Stale reports whether [Open] would now give something else, after an import,
// a removal or an edit to a file of facts. It costs a few system calls.
func (g *Graph) Stale() bool { return g.watched != nil && g.watched.now() != g.watched.stamp }

// watchedFiles are the files that a graph was opened from.
type watchedFiles struct {
	dir   string
	facts []string
	stamp string
}

func (w *watchedFiles) now() string {
	number, _ := latestGeneration(w.dir) // an unreadable folder stamps as an empty one
	stamp := fmt.Sprint(number)
	for _, path := range append([]string{generationPath(w.dir, number)}, w.facts...) {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(" ", path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

func openGeneration(dir string, current *generation, facts []fact) (*Graph, error) {
	g := &Graph{}
	if err := g.load(dir, current, facts); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	slices.SortFunc(g.sources, func(a, b openSource) int { return strings.Compare(a.name, b.name) })
	return g, nil
}

func (g *Graph) load(dir string, current *generation, facts []fact) error {
	var additions []Edge
	for _, s := range current.Sources {
		l, err := openStore(dir, s)
		if err != nil {
			return err
		}
		g.stores = append(g.stores, l)
		g.sources = append(g.sources, openSource{s.Name, l})
		if s.Name == WordNetSource {
			g.taxonomy, err = readTaxonomy(dir, s)
		} else if s.Concepts {
			err = l.scan(scan{side: byStart, onward: true}, func(e Edge) bool {
				if _, ok := parseID(e.Start); ok {
					additions = append(additions, e)
				}
				return true
			})
		}
		if err != nil {
			return err
		}
	}
	if g.taxonomy == nil {
		g.taxonomy = seedTaxonomy()
		g.sources = append(g.sources, Builtin().sources...)
	}
	var err error
	if g.taxonomy, err = g.taxonomy.extend(additions); err != nil || len(facts) == 0 {
		return err
	}
	l, err := interpret(g.taxonomy, facts)
	if err != nil {
		return err
	}
	g.sources = append(g.sources, openSource{FactsSource, l})
	g.taxonomy, err = g.taxonomy.extend(l.byStart)
	return err
}

func openStore(dir string, s *storedSource) (*storeLayer, error) {
	db, err := sealed.Open(filepath.Join(dir, s.Folder), s.Files)
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, s.damaged(err)
	}
	return &storeLayer{db, s}, nil
}

func readTaxonomy(dir string, s *storedSource) (*Taxonomy, error) {
	data, err := s.taxonomy().Read(filepath.Join(dir, s.Folder))
	if err != nil {
		return nil, s.damaged(err)
	}
	t, err := decodeTaxonomy(data)
	if errors.Is(err, errDamagedTaxonomy) {
		return nil, s.damaged(err)
	} else if err != nil {
		return nil, fmt.Errorf("the source %s: %w", s.Name, err)
	}
	return t, nil
}
