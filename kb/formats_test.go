package kb

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

// The files in testdata/kept are as users of the first release have them. Never change them.
func TestReadsKeptFactsAndExports(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, tinyLexicon()...)
	must(ImportNQuads(t.Context(), dir, filepath.Join("testdata", "kept", "format1.nq"), NQuadsOptions{}))
	g := mustOpen(t, dir, filepath.Join("testdata", "kept", "facts1.txt"))
	want := Edge{"/c/en/chair/n", UsedFor, "/c/en/sitting", "lore", "/d/test", 2.5}
	if got := must(g.Edges(Query{Source: "lore"})); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	wantEdges(t, g, Query{Start: "throne"}, "throne/n AtLocation hall; throne/n CreatedBy carving; throne/n IsA chair; "+
		"throne/n NotReceivesAction lifted; throne/n UsedFor ruling")
	if tax := g.Taxonomy(); !tax.IsA(tax.Senses("high seat", Noun)[0].Concept, mustLookup(t, tax, "chair.n.01")) {
		t.Error("a high seat is no chair")
	}
}

func TestRefusesANewerTaxonomyOrExport(t *testing.T) {
	_, err := decodeTaxonomy([]byte(taxonomyMagic + "\x02"))
	wantError(t, err, "format 2 by a newer kbd")
	_, err = ImportNQuads(t.Context(), t.TempDir(), writeFile(t, "a.nq", sourceComment+`{"format":2,"name":[]}`+"\n"), NQuadsOptions{})
	wantError(t, err, "format 2 by a newer kbd")
}

func TestAnEditedGenerationFileIsReported(t *testing.T) {
	for _, edit := range [][2]string{{`"names":["","IsA"]`, `"names":[]`}, {`"MANIFEST"`, `"../lock"`}, {`"name":"lore"`, `"name":""`}} {
		dir := t.TempDir()
		mustImport(t, dir, term("a", IsA, "x"))
		path := generationPath(filepath.Join(dir, knowledgeDir), 1)
		if err := os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), edit[0], edit[1], 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		g, err := Open(dir, OpenOptions{})
		if err == nil {
			_, err = g.Edges(Query{Start: "a"})
			g.Close()
		}
		wantError(t, err, "is damaged")
	}
}

func TestQuadsInAnySavedForm(t *testing.T) {
	const text = "# A note\n\n<kbd:c/en/café/n> <kbd:r/IsA> <kbd:c/en/place> .\n<a:b> <p:> \"c\" .\n"
	forms := texttest.Forms(text)
	forms["decomposed"] = strings.ReplaceAll(text, "é", "e\u0301")
	forms["capitals"] = strings.ReplaceAll(text, "en/café", "EN/Café")
	dir := t.TempDir()
	for name, text := range forms {
		report, err := ImportNQuads(t.Context(), dir, writeFile(t, "Le\u0301gende.NQ", text), NQuadsOptions{ImportOptions: ImportOptions{Strict: true}})
		if err != nil || report.Sources[0].Name != "légende" || report.Sources[0].Edges != 2 {
			t.Errorf("%s gives %+v and %v", name, report, err)
		}
	}
	wantEdges(t, mustOpen(t, dir), Query{Start: "/c/en/Cafe\u0301"}, "café/n IsA place")
}

func TestAnExportHasNoControlCharacters(t *testing.T) {
	const text = "a\x1b[2J\u009b\u2028\x7f"
	e := Edge{IRI("x:" + text), Relation(text), Literal(text), "lore", text, 1}
	line := strings.TrimSuffix(e.statement(), "\n")
	if again, err := parseStatement(line, false); err != nil || again != e || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
		t.Errorf("%q came back as %+v and %v", line, again, err)
	}
}
