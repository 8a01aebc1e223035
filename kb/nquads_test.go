package kb

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cayleygraph/quad/nquads"
	"pgregory.net/rapid"
)

func export(t *testing.T, g *Graph, q Query) string {
	var b bytes.Buffer
	if err := g.WriteNQuads(t.Context(), &b, q); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestExportLosesNothing(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		from, to := must(os.MkdirTemp(root, "")), must(os.MkdirTemp(root, ""))
		mustImport(t, from, append(randomEdges(rt), tinyLexicon()...)...)
		was := must(Open(from, OpenOptions{}))
		defer was.Close()
		text := export(t, was, Query{})
		if _, err := ImportNQuads(t.Context(), to, writeFile(t, "all.nq", text), NQuadsOptions{ImportOptions{Strict: true}, ""}); err != nil {
			rt.Fatal(err)
		}
		is := must(Open(to, OpenOptions{}))
		defer is.Close()
		if !slices.Equal(must(is.Edges(Query{})), must(was.Edges(Query{}))) || export(t, is, Query{}) != text {
			rt.Fatalf("exported\n%s\nand then\n%s", text, export(t, is, Query{}))
		}
		if !reflect.DeepEqual(is.Taxonomy().tables, was.Taxonomy().tables) {
			rt.Fatal("the taxonomy differs")
		}
	})
}

func TestForeignQuadsComeOutAsTheyWentIn(t *testing.T) {
	quads := []string{
		`<http://example.com/a> <http://example.com/p> "" .`,
		`<http://example.com/a> <http://example.com/p> "007"^^<http://www.w3.org/2001/XMLSchema#integer> .`,
		`<http://example.com/a> <http://example.com/p> "@say \"hi\"@home\n"@en-GB <http://example.com/g> .`,
		`<http://example.com/a\u0020b> <http://example.com/p> _:b.1 _:g .`,
		`<kbd:c/en/caf%C3%A9> <http://example.com/p> <kbd:concept/nonsense> .`,
		`_:b.1 <http://example.com/p> "\\u0041" .`,
	}
	dir := t.TempDir()
	path := writeFile(t, "Old lore.nq.gz", gzipped("# a comment\n"+strings.Join(quads, "\n")+" # another\n"))
	must(ImportNQuads(t.Context(), dir, path, NQuadsOptions{ImportOptions{Strict: true}, ""}))
	g := mustOpen(t, dir)
	text := export(t, g, Query{Source: "old-lore"})
	suffix := regexp.MustCompile(`-kbd[0-9a-f]+`).FindString(text)
	got := strings.Split(strings.TrimSpace(strings.ReplaceAll(text, suffix, "")), "\n")[1:]
	if !slices.Equal(got, quads) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	wantEdges(t, g, Query{Start: "http://example.com/a b", Relations: []Relation{"http://example.com/p"}},
		`<http://example.com/a\u0020b> <http://example.com/p> _:b.1`+suffix)
}

func TestBlankNodesBelongToTheirDocument(t *testing.T) {
	const ann, bob = "_:b0 <p:is> \"person\" _:g .\n_:b0 <p:name> \"Ann\" .\n", "_:b0 <p:is> \"person\" _:g .\n_:b0 <p:name> \"Bob\" .\n"
	dir := t.TempDir()
	add := func(name, text string) bool {
		return must(ImportNQuads(t.Context(), dir, writeFile(t, name, text), NQuadsOptions{ImportOptions{Strict: true}, "people"})).Changed
	}
	add("people.nq", ann)
	add("people.nq", bob)
	g := mustOpen(t, dir)
	people := must(g.Edges(Query{Relations: []Relation{"<p:is>"}}))
	if len(people) != 2 || people[0].Start == people[1].Start || people[0].Dataset == people[1].Dataset {
		t.Fatalf("got %+v, want two people in two graphs", people)
	}
	for _, person := range people {
		if names := must(g.Edges(Query{Start: person.Start, Relations: []Relation{"<p:name>"}})); len(names) != 1 {
			t.Errorf("%s has the names %+v", person.Start, names)
		}
	}
	if add("copy.nq.gz", gzipped("# A copy\r\n"+strings.ReplaceAll(ann, "\n", "\r\n"))) || add("export.nq", export(t, g, Query{Source: "people"})) {
		t.Error("importing the same statements again added something")
	}
}

func TestOnlyAStrictImportRefusesWhatOtherToolsTolerate(t *testing.T) {
	for line, want := range map[string]string{
		`<a> <p:> <o:> .`:          "<a> is a relative IRI",
		`<a:> <#p> <o:> .`:         "<#p> is a relative IRI",
		`<a:> <p:> <x/y:z> .`:      "<x/y:z> is a relative IRI",
		`<a:> <p:> <o:> <> .`:      "<> is a relative IRI",
		`<a:> <p:> "\"1"^^<int> .`: "<int> is a relative IRI",
		`_:a:b <p:> <o:> .`:        "_:a:b has a colon",
		`<a:> <p:> <o:> _::g .`:    "_::g has a colon",
	} {
		path := writeFile(t, "loose.nq", "<a:> <p:> \"<a> _:a:b\"@en .\n"+line+"\n")
		_, err := ImportNQuads(t.Context(), t.TempDir(), path, NQuadsOptions{ImportOptions{Strict: true}, ""})
		wantError(t, err, "loose.nq:2: ")
		wantError(t, err, want)
		if report, err := ImportNQuads(t.Context(), t.TempDir(), path, NQuadsOptions{}); err != nil || report.Sources[0].Edges != 2 {
			t.Errorf("%s gives %+v and %v", line, report, err)
		}
	}
}

func TestOwnEdgesAreStandardQuads(t *testing.T) {
	e := Edge{"/c/fr/à b/n", "dbpedia/genre", "9/11.n.01", "lore", "/d/a b", 0.5}
	want := "<kbd:c/fr/à%20b/n> <kbd:r/dbpedia/genre> <kbd:concept/9/11.n.01> <kbd:graph?source=lore&dataset=/d/a+b&weight=0.5> .\n"
	if _, err := nquads.ParseRaw(strings.TrimSpace(e.statement())); err != nil || e.statement() != want {
		t.Errorf("got %s and %v", e.statement(), err)
	}
}

func TestBadQuadsNameLineAndCause(t *testing.T) {
	for line, want := range map[string]string{
		`<a:> <p:> "\UFFFFFFFF" .`:                 `:2: the object: \UFFFFFFFF isn't a character`,
		`<a:> <p:> "\uD800" .`:                     `:2: the object: \uD800 isn't a character`,
		`<a:> <p:> "\x41" .`:                       `:2: the object: \x isn't an escape`,
		`<a:> <p:> "open .`:                        ":2: the object: a literal has no closing quote",
		`<a:> <p:> <o:>`:                           ":2: the statement doesn't end with a full stop",
		`<a:> <p:> word .`:                         ":2: the object: want an <IRI>",
		`"a" <p:> <o:> .`:                          ":2: invalid N-Quad",
		`<a:> <p:> <o:> . <b:> <p:> <o:> .`:        ":2: invalid N-Quad",
		`<a b> <p:> <o:> .`:                        ":2: invalid N-Quad",
		"<a:> <p:> \"caf\xe9\" .":                  ":2: this is not UTF-8",
		`<a:> <p:> <o:> <kbd:graph?weight=lots> .`: `:2: the weight "lots" isn't a number`,
		`<a:> <p:> <o:> <kbd:graph?source=a/b> .`:  `:2: "a/b" can't name a source`,
		`# kbd source {"format":2,"name":"x"}`:     "format 2 by a newer kbd",
	} {
		path := writeFile(t, "bad.nq", "<a:> <p:> <o:> .\n"+line+"\n")
		_, err := ImportNQuads(t.Context(), t.TempDir(), path, NQuadsOptions{ImportOptions{Strict: true}, ""})
		wantError(t, err, want)
	}
}

func TestExportedFactsKeepTheirConcepts(t *testing.T) {
	g := mustOpen(t, t.TempDir(), writeFile(t, "facts.txt", "mithril is a metal\n"))
	dir := filepath.Join(t.TempDir(), "new")
	must(ImportNQuads(t.Context(), dir, writeFile(t, "f.nq", export(t, g, Query{Source: FactsSource})), NQuadsOptions{}))
	tax := mustOpen(t, dir).Taxonomy()
	if got := ids(tax, tax.Parents(tax.Senses("mithril", Noun)[0].Concept)); got != "metallic_element.n.01" {
		t.Errorf("mithril is a kind of %q", got)
	}
}

func TestPartOfWordNetCannotReplaceIt(t *testing.T) {
	dir, path := t.TempDir(), writeFile(t, "part.nq", export(t, Builtin(), Query{Start: "chair.n.05"}))
	_, err := ImportNQuads(t.Context(), dir, path, NQuadsOptions{})
	wantError(t, err, "isn't a whole export of wordnet")
	must(ImportNQuads(t.Context(), dir, path, NQuadsOptions{Source: "part"}))
	tax := mustOpen(t, dir).Taxonomy()
	if !slices.Equal(tax.Senses("chair", Noun), Builtin().Taxonomy().Senses("chair", Noun)) {
		t.Error("the copy changed the senses of chair")
	}
}

func FuzzParseStatement(f *testing.F) {
	f.Add(`<a:> <p:> "x\n\u00e9"@en _:g .`)
	f.Add(`_:a <kbd:r/IsA> <kbd:c/en/x> <kbd:graph?source=s&weight=2> . # c`)
	f.Fuzz(func(t *testing.T, line string) {
		e, err := parseStatement(line, false)
		if err != nil || e.validate() != nil {
			return
		}
		e.Source = "lore"
		again, err := parseStatement(strings.TrimSuffix(e.statement(), "\n"), false)
		if again.Source = "lore"; err != nil || again != e {
			t.Errorf("%+v came back as %+v and %v", e, again, err)
		}
	})
}
