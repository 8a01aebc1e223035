// Package wordnet reads WordNet's database files as edges for package kb:
// Princeton's 3.0 and 3.1 and Open English WordNet, from a folder, a zip or a
// tar.gz.
package wordnet

import (
	"context"
	"slices"

	"github.com/kbd/kbd/kb"
)

// Compile reads the WordNet at path into a taxonomy whose ids are that
// release's own. It is how the built-in seed is made.
func Compile(ctx context.Context, path string) (*kb.Taxonomy, error) {
	files, err := readFiles(ctx, path)
	if err != nil {
		return nil, err
	}
	db, err := parse(ctx, files)
	if err != nil {
		return nil, err
	}
	edges := slices.Collect(db.edges)
	t, err := kb.NewTaxonomy(slices.Values(edges))
	if err != nil {
		return nil, err
	}
	return kb.NewTaxonomy(slices.Values(append(edges, glossLinks(t, db.synsets)...)))
}
