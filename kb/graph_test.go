package kb

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(childVariable); dir != "" {
		os.Exit(importInChild(dir))
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestEdgesByStartRelationAndEnd(t *testing.T) {
	dir := t.TempDir()
	sit := term("chair/n/wn/artifact", UsedFor, "sitting")
	sit.Weight, sit.Dataset = 2.5, "/d/test"
	mustImport(t, dir, sit, term("chair", AtLocation, "office"), term("chair/v", IsA, "lead"),
		term("chairman", CapableOf, "chair/v"), term("sofa", UsedFor, "sitting"))
	g := mustOpen(t, dir)

	wantEdges(t, g, Query{Start: "Chair"}, "chair AtLocation office; chair/v IsA lead; chair/n/wn/artifact UsedFor sitting")
	wantEdges(t, g, Query{Start: "/c/en/chair/n/"}, "chair/n/wn/artifact UsedFor sitting")
	wantEdges(t, g, Query{End: "chair"}, "chairman CapableOf chair/v")
	wantEdges(t, g, Query{Start: "sofa", End: "sitting"}, "sofa UsedFor sitting")
	wantEdges(t, g, Query{Relations: []Relation{"/r/UsedFor"}}, "chair/n/wn/artifact UsedFor sitting; sofa UsedFor sitting")
	wantEdges(t, g, Query{Start: "chair", Source: WordNetSource}, "")
	wantEdges(t, g, Query{Start: "couch.n.01", Relations: []Relation{IsA}}, "sofa.n.01 IsA seat.n.03")
	wantEdges(t, g, Query{Start: "geese"}, "geese/n IrregularFormOf goose/n")
	wantEdges(t, g, Query{End: Literal("1 cheesecake 1 0 0")}, `cheesecake.n.01 HasWord "1 cheesecake 1 0 0"`)
	if got := must(g.Edges(Query{End: "sitting", Limit: 1})); len(got) != 1 || got[0] != sit {
		t.Errorf("got %+v, want %+v", got, sit)
	}
	if _, err := g.Edges(Query{After: "nonsense"}); !errors.Is(err, ErrBadCursor) {
		t.Errorf("a bad cursor gives %v", err)
	}
	if err := g.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := g.Edges(Query{Start: "chair"}); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("a closed graph gives %v", err)
	}
}

func inPages(g *Graph, q Query, size, most int) []Edge {
	var all []Edge
	for q.Limit = size; len(all) < most; {
		page := must(g.Edges(q))
		if len(page) == 0 {
			break
		}
		all, q.After = append(all, page...), page[len(page)-1].Cursor()
	}
	return all
}

func randomEdges(t *rapid.T) []Edge {
	long := strings.Repeat("é", 200)
	starts := []string{
		"/c/en/a", "/c/en/a/n", "/c/en/a/n/x", "/c/en/a_b", "/c/en/a-", "/c/fr/é%20_#?<", "/c/en/" + long + "/n", "/c/en/" + long,
		"chair.n.01", "9/11.n.01", "_:b1-kbd0123456789abcdef", IRI("http://example.com/a b"), IRI("http://example.com/" + long),
	}
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"@en`, `\`, `"^^<x>`, "\x00\n", long + "a", long + "b", strings.Repeat("x", 2*chunkSize)}))
	literal := rapid.Custom(func(t *rapid.T) string {
		return Literal(text.Draw(t, "text")) + rapid.SampledFrom([]string{"", "@en-GB", "^^<http://example.com/t>"}).Draw(t, "suffix")
	})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Edge {
		return Edge{
			Start:    rapid.SampledFrom(starts).Draw(t, "start"),
			Relation: rapid.SampledFrom([]Relation{UsedFor, "Used", "dbpedia/genre", "<http://example.com/p>"}).Draw(t, "relation"),
			End:      rapid.OneOf(rapid.SampledFrom(starts), literal).Draw(t, "end"),
			Source:   rapid.SampledFrom([]string{"lore", "lore-2"}).Draw(t, "source"),
			Dataset:  rapid.SampledFrom([]string{"", "/d/a b&c", "<http://example.com/g>", "_:g-kbd0123456789abcdef", long}).Draw(t, "dataset"),
			Weight:   rapid.SampledFrom([]float64{1, 1, 0, -2.5, -1, 0.1, 1e21}).Draw(t, "weight"),
		}
	}), 1, 60).Draw(t, "edges")
}

// The store answers as a filtered list would, whole or in pages.
func TestStoreAgreesWithAList(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, edges := must(os.MkdirTemp(root, "")), append(randomEdges(t), tinyLexicon()...)
		must(Import(t.Context(), dir, ImportOptions{}, adding(edges...)))
		g := must(Open(dir, OpenOptions{}))
		defer g.Close()
		for _, e := range edges {
			q := rapid.SampledFrom([]Query{
				{}, {Start: e.Start}, {End: e.End}, {Start: e.Start, End: e.End}, {Source: e.Source},
				{Relations: []Relation{e.Relation, IsA}}, {End: e.End, Relations: []Relation{e.Relation}},
			}).Draw(t, "query")
			order := byStart
			if q.Start == "" && q.End != "" {
				order = byEnd
			}
			want := sortedSet(slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool {
				return !nodeMatches(q.Start, e.Start) || !nodeMatches(q.End, e.End) ||
					q.Source != "" && q.Source != e.Source || q.Relations != nil && !slices.Contains(q.Relations, e.Relation)
			}), func(a, b Edge) int {
				if a.Source != b.Source {
					return strings.Compare(a.Source, b.Source)
				}
				return order.compare(a, b)
			})
			if got := inPages(g, q, rapid.SampledFrom([]int{0, 1, 7}).Draw(t, "page"), 1000); !slices.Equal(got, want) {
				t.Fatalf("%+v gives\n%.40v\nwant\n%.40v", q, got, want)
			}
		}
	})
}

func TestPagingSurvivesAnImport(t *testing.T) {
	dir := t.TempDir()
	var edges []Edge
	for i := range 3000 { // several chunks
		edges = append(edges, term(fmt.Sprintf("kind_%04d", 2*i), IsA, "person"))
	}
	mustImport(t, dir, edges...)
	first := must(mustOpen(t, dir).Edges(Query{End: "person", Limit: 1500}))
	mustImport(t, dir, term("kind_0001", IsA, "person"))
	rest := inPages(mustOpen(t, dir), Query{End: "person", After: first[1499].Cursor()}, 400, 3000)
	if !slices.Equal(append(first, rest...), edges) {
		t.Errorf("got %d and %d edges, with a gap or a repeat", len(first), len(rest))
	}
}

func TestSeedShowsTheEdgesThatItWasCompiledFrom(t *testing.T) {
	g := Builtin()
	edges := must(g.Edges(Query{}))
	if !slices.IsSortedFunc(edges, byStart.compare) || int64(len(edges)) != g.Sources()[0].Edges {
		t.Errorf("%d edges of %d, or out of order", len(edges), g.Sources()[0].Edges)
	}
	// The first 8,000 run from concepts through the irregular forms to concepts again.
	if !slices.Equal(inPages(g, Query{}, 500, 8000), edges[:8000]) {
		t.Error("pages differ from the whole")
	}
	again := must(NewTaxonomy(slices.Values(edges)))
	if !bytes.Equal(must(again.encode(zstd.SpeedFastest)), must(g.Taxonomy().encode(zstd.SpeedFastest))) {
		t.Error("the seed's edges compile to another taxonomy")
	}
}

func TestPath(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, term("blorp/n", AtLocation, "zum"), term("fleem", AtLocation, "zum/n"), term("fleem", UsedFor, "quux"))
	g := mustOpen(t, dir)
	for _, tc := range []struct {
		from, to  string
		relations []Relation
		want      string
	}{
		{"chair.n.01", "table.n.02", []Relation{IsA}, "chair.n.01 IsA seat.n.03; seat.n.03 IsA furniture.n.01; table.n.02 IsA furniture.n.01"},
		{"sofa", "chair", []Relation{IsA}, "sofa.n.01 IsA seat.n.03; chair.n.01 IsA seat.n.03"},
		{"sofa", "couch", nil, ""},
		{"blorp", "quux", nil, "blorp/n AtLocation zum; fleem AtLocation zum/n; fleem UsedFor quux"},
		{"blorp", "quux", []Relation{AtLocation}, ErrNoPath.Error()},
		{"chair.n.01", "eat.v.01", []Relation{IsA}, ErrNoPath.Error()},
		{"", "chair", nil, ErrNoPath.Error()},
	} {
		path, err := g.Path(t.Context(), PathQuery{tc.from, tc.to, tc.relations})
		got := show(path)
		if err != nil {
			got = err.Error()
		}
		if got != tc.want {
			t.Errorf("from %s to %s: got %q, want %q", tc.from, tc.to, got, tc.want)
		}
	}
}

func TestRelatives(t *testing.T) {
	tax := Builtin().Taxonomy()
	for _, tc := range []struct {
		walk     func(Concept) []Relative
		of, want string
	}{
		{tax.Ancestors, "artifact.n.01", "whole.n.02:1 object.n.01:2 physical_entity.n.01:3 entity.n.01:4"},
		{tax.Descendants, "stool.n.01", "campstool.n.01:1 cutty_stool.n.01:1 footstool.n.01:1 milking_stool.n.01:1 music_stool.n.01:1 step_stool.n.01:1 taboret.n.01:1"},
		{tax.Parts, "armchair.n.01", "arm.n.04:0 back.n.08:1 leg.n.03:1 seat.n.04:2 upholstery.n.01:2 part.n.02:7 section.n.04:7"},
		{tax.Materials, "bagel.n.01", "flour.n.01:2"},
		{tax.States, "temperature.n.01", "cold.a.01:0 cool.a.01:0 hot.a.01:0 warm.a.01:0"},
		{tax.States, "ajar.s.01", "open.a.01:0 shut.a.01:1"},
	} {
		var got []string
		for _, r := range tc.walk(mustLookup(t, tax, tc.of)) {
			got = append(got, fmt.Sprint(tax.ID(r.Concept), ":", r.Distance))
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%s: got %s, want %s", tc.of, got, tc.want)
		}
	}
	if got := strings.Join(tax.Search("Coffee t", "", 0), " "); got != "coffee_table coffee_tree" {
		t.Errorf("the prefix gives %s", got)
	}
}

func TestWalksEndInACycle(t *testing.T) {
	tax := must(NewTaxonomy(slices.Values(append(tinyLexicon(), Edge{Start: "thing.n.01", Relation: IsA, End: "seat.n.01"}))))
	chair, thing := mustLookup(t, tax, "chair.n.01"), mustLookup(t, tax, "thing.n.01")
	if len(tax.Ancestors(chair)) != 2 || len(tax.Descendants(thing)) != 2 || tax.IsA(thing, chair) {
		t.Errorf("got ancestors %v and descendants %v", tax.Ancestors(chair), tax.Descendants(thing))
	}
}

func BenchmarkEdgesOfATerm(b *testing.B) {
	dir := b.TempDir()
	words := Builtin().Taxonomy().Search("", "", 0)
	words = slices.DeleteFunc(words, func(w string) bool { return strings.Contains(w, "/") })
	var edges []Edge
	for i, word := range words {
		for j, r := range []Relation{UsedFor, "RelatedTo", "RelatedTo", "RelatedTo", IsA} {
			edges = append(edges, term(word, r, words[(i*7+j)%len(words)]))
		}
	}
	must(Import(b.Context(), dir, ImportOptions{}, adding(edges...)))
	g := must(Open(dir, OpenOptions{}))
	defer g.Close()
	relations := []Relation{UsedFor, ReceivesAction, CapableOf, IsA}
	for i := 0; b.Loop(); i++ {
		must(g.Edges(Query{Start: edges[i*7919%len(edges)].Start, Relations: relations}))
	}
}

func TestAppendEdgesLimitsOnlyWhatItAdds(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, term("a", IsA, "x"), term("b", IsA, "x"))
	got := must(mustOpen(t, dir).AppendEdges([]Edge{term("c", IsA, "y")}, Query{End: "x", Limit: 1}))
	if want := "c IsA y; a IsA x"; show(got) != want {
		t.Errorf("got %s, want %s", show(got), want)
	}
}
