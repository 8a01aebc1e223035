// Package wordnet imports WordNet's database files into package kb:
// Princeton's 3.0 and 3.1 and Open English WordNet, from a folder, a zip or a
// tar.gz.
package wordnet

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/kbd/kbd/kb"
)

// Options are what [Import] takes beside the files. The zero value will do.
type Options struct {
	// Progress, if set, is called by the goroutine that called [Import].
	Progress kb.Progress
}

// Import makes the WordNet at path the source [kb.WordNetSource] of a data
// folder, in place of the built-in seed or an earlier import. Every id of
// WordNet 3.0 keeps its meaning, whichever release this is. Any bad line is an error.
func Import(ctx context.Context, dataDir, path string, options Options) (kb.Report, error) {
	return importAgainst(ctx, dataDir, path, options.Progress, kb.Builtin())
}

// importAgainst keeps the ids of the reference graph.
func importAgainst(ctx context.Context, dataDir, path string, progress kb.Progress, reference *kb.Graph) (kb.Report, error) {
	origin, err := filepath.Abs(path)
	if err != nil {
		return kb.Report{}, err
	}
	db, err := read(ctx, path, progress)
	if err != nil {
		return kb.Report{}, err
	}
	if progress != nil {
		progress("linking", 0, 0)
	}
	if err := db.align(reference); err != nil {
		return kb.Report{}, err
	}
	edges, err := db.withGlossLinks()
	if err != nil {
		return kb.Report{}, fmt.Errorf("%s: %w", path, err)
	}
	release := fmt.Sprintf("%s, %d synsets", cmp.Or(db.release, "WordNet"), len(db.synsets))
	if db.retained > 0 {
		release += fmt.Sprintf(" and %d kept from 3.0", db.retained)
	}
	return kb.Import(ctx, dataDir, kb.ImportOptions{Progress: progress}, func(w *kb.Writer) error {
		for e := range edges {
			e.Source = kb.WordNetSource
			if err := w.Add(e); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		return w.Describe(kb.WordNetSource, release, origin)
	})
}

func read(ctx context.Context, path string, progress kb.Progress) (*database, error) {
	files, err := readFiles(ctx, path)
	if err != nil {
		return nil, err
	}
	return parse(ctx, files, progress)
}

// withGlossLinks gives the edges that the files state, then those read out of the glosses.
func (db *database) withGlossLinks() (iter.Seq[kb.Edge], error) {
	t, err := kb.NewTaxonomy(db.edges)
	if err != nil {
		return nil, err
	}
	db.others = slices.Concat(db.others, glossLinks(t, db.synsets))
	return db.edges, nil
}
