// Package parttest sets up the suggester's lower parts for the tests of those above them.
package parttest

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/corrections"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// Parts are the parts of a suggester, up to the one that identifies assets.
type Parts struct {
	Library  *library.Library
	Verbs    *library.Resolver
	Lexicon  *lexicon.Lexicon
	Evidence *evidence.Gatherer
	Assets   *asset.Identifier
}

// New wires the parts to the built-in knowledge and the generic library. Each correction is a line without quotes.
func New(t *testing.T, texts ...string) Parts {
	t.Helper()
	lib, err := library.Compile(kb.Builtin().Taxonomy(), world.Std())
	if err != nil {
		t.Fatal(err)
	}
	var lines []corrections.Line
	for i, text := range texts {
		lines = append(lines, corrections.Line{Number: i, Fields: strings.Fields(text), Text: text})
	}
	var problems world.Problems
	p := Parts{Library: lib, Verbs: library.NewResolver(lib)}
	naming := corrections.CompileNaming(lines, lib.Taxonomy, p.Verbs, &problems)
	p.Lexicon = lexicon.New(lib, naming.Words)
	p.Evidence = evidence.NewGatherer(kb.Builtin(), lib, p.Lexicon)
	reader := reading.NewReader(lib, p.Lexicon, naming.Orders)
	p.Assets = asset.NewIdentifier(lib, reader, corrections.NewIndex(lines, lib, p.Verbs, reader, &problems))
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return p
}

// Identify reads a name among those of a scene.
func (p Parts) Identify(t *testing.T, name string, scene ...string) *asset.Asset {
	t.Helper()
	a, err := p.Assets.Identify(name, "", scene)
	if err != nil {
		t.Fatal(err)
	}
	return a
}
