package kb

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func FuzzFacts(f *testing.F) {
	f.Add("épée is a chair # no\nstools means seat.n.01\r\nthe épée has a thing.\nthing can't be sat on")
	f.Add("a is a b\nb is a a.n.00\nseat.n.01 is a kind of chair\nx UsedFor y\nx is hot")
	base := must(NewTaxonomy(slices.Values(tinyLexicon())))
	f.Fuzz(func(t *testing.T, text string) {
		facts, err := parseFacts("f", []byte(text))
		var l *memoryLayer
		if err == nil {
			l, err = interpret(base, facts)
		}
		var extended *Taxonomy
		if err == nil {
			extended, err = base.extend(l.byStart)
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("an error without a place: %v", err)
			}
			return
		}
		for _, e := range l.byStart {
			if err := e.validate(); err != nil {
				t.Errorf("%+v couldn't be exported and imported: %v", e, err)
			}
		}
		for c := range Concept(extended.Len()) {
			if again, ok := extended.Lookup(extended.ID(c)); !ok || again != c {
				t.Errorf("%s isn't found by its id", extended.ID(c))
			}
		}
	})
}

func FuzzCursor(f *testing.F) {
	edges := []Edge{term("a", IsA, "x"), term("b", IsA, "x"), term("b", UsedFor, "y")}
	g := &Graph{taxonomy: must(NewTaxonomy(slices.Values(tinyLexicon()))), sources: []openSource{{"lore", newMemoryLayer(slices.Clone(edges))}}}
	f.Add(edges[1].Cursor())
	f.Fuzz(func(t *testing.T, cursor string) {
		page, err := g.Edges(Query{After: cursor})
		if err == nil && !slices.Equal(page, edges[len(edges)-len(page):]) {
			t.Errorf("%v is no end of the list", page)
		}
		if e, err := parseCursor(cursor); err == nil && must(parseCursor(e.Cursor())).Cursor() != e.Cursor() {
			t.Errorf("%+v doesn't keep its cursor", e)
		}
	})
}

func FuzzTaxonomy(f *testing.F) {
	c := &codec{}
	must(NewTaxonomy(slices.Values(tinyLexicon()))).columns(c)
	f.Add(c.data)
	f.Fuzz(func(t *testing.T, data []byte) {
		tax, err := decodeTables(data)
		if err != nil {
			return
		}
		for c := range Concept(tax.Len()) {
			if len(tax.Words(c)) == 0 {
				t.Fatalf("%s has no word", tax.ID(c))
			}
			_, _, _, _ = tax.LexFile(c), tax.Parts(c), tax.States(c), tax.BaseForms(tax.Words(c)[0], tax.POS(c))
			seedLayer{tax}.edges(c, scan{side: byStart})
		}
		tax.Search("", "", 0)
	})
}

// A generation file, whatever has happened to it, gives edges or an error.
func FuzzGeneration(f *testing.F) {
	dir := filepath.Join("testdata", "format1", knowledgeDir)
	f.Add(must(os.ReadFile(generationPath(dir, 1))))
	kept := must(readGeneration(dir, 1)).Sources[0]
	store := must(openStore(dir, kept))
	f.Cleanup(func() { store.db.Close() })
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := parseGeneration("g", data)
		if err != nil {
			return
		}
		for _, s := range g.Sources {
			for _, file := range s.Files {
				if path := filepath.Join(s.Folder, file.Name); !strings.HasPrefix(path, sourcePrefix) {
					t.Errorf("%s is outside the sources", path)
				}
			}
			l := storeLayer{store.db, s}
			err := l.scan(scan{side: byStart, onward: true}, func(e Edge) bool { return e.statement() != "" })
			if err != nil && !strings.Contains(err.Error(), "is damaged") {
				t.Error(err)
			}
		}
	})
}

func FuzzChunk(f *testing.F) {
	f.Add([]byte("\x01\x06\x00\x01x\x00\x00\x07"))
	l := storeLayer{info: &storedSource{Names: []string{"IsA"}}}
	f.Fuzz(func(t *testing.T, chunk []byte) {
		edges := 0
		_ = l.unpack(&scan{side: byEnd}, "/c/en/a", chunk, func(e Edge) bool {
			if edges++; e.Start == "" || e.Relation == "" || edges > len(chunk) {
				t.Fatalf("edge %d is %+v", edges, e)
			}
			return true
		})
	})
}
