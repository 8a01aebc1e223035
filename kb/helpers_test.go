package kb

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func term(start string, r Relation, end string) Edge {
	return Edge{Start: "/c/en/" + start, Relation: r, End: "/c/en/" + end, Source: "lore", Weight: 1}
}

func adding(edges ...Edge) func(*Writer) error {
	return func(w *Writer) error {
		for _, e := range edges {
			if err := w.Add(e); err != nil {
				return err
			}
		}
		return nil
	}
}

func mustImport(t *testing.T, dir string, edges ...Edge) Report {
	t.Helper()
	report, err := Import(t.Context(), dir, ImportOptions{}, adding(edges...))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func mustOpen(t *testing.T, dir string, facts ...string) *Graph {
	t.Helper()
	g, err := Open(dir, OpenOptions{Facts: facts})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Close() })
	return g
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// show prints edges without their terms' prefix.
func show(edges []Edge) string {
	var lines []string
	for _, e := range edges {
		lines = append(lines, strings.ReplaceAll(fmt.Sprint(e.Start, " ", e.Relation, " ", e.End), "/c/en/", ""))
	}
	return strings.Join(lines, "; ")
}

func wantEdges(t *testing.T, g *Graph, q Query, want string) {
	t.Helper()
	edges, err := g.Edges(q)
	if got := show(edges); err != nil || got != want {
		t.Errorf("%+v gives %q and error %v, want %q", q, got, err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

// listing names every file of a folder with its size and time.
func listing(t *testing.T, dir string) string {
	t.Helper()
	var lines []string
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			lines = append(lines, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "\n")
}

// tinyLexicon is a WordNet of three concepts. Graphs that have it don't load the seed.
func tinyLexicon() []Edge {
	var edges []Edge
	add := func(start string, r Relation, end string) {
		edges = append(edges, Edge{Start: start, Relation: r, End: end, Source: WordNetSource, Weight: 1})
	}
	for _, word := range []string{"thing", "seat", "chair"} {
		add(word+".n.01", InLexFile, Literal("noun.artifact"))
		add(word+".n.01", HasWord, Literal("1 "+word+" 1 7 0"))
	}
	add("chair.n.01", IsA, "seat.n.01")
	add("seat.n.01", IsA, "thing.n.01")
	add("chair.n.01", HasGloss, Literal(`a seat with a back; "pull up a chair"`))
	add("seat.n.01", HasFormerID, Literal("bench.n.01"))
	add("/c/en/chairen/n", IrregularFormOf, "/c/en/chair/n")
	return edges
}
