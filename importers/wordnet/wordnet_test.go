package wordnet

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
	"github.com/kbd/kbd/kb"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// oldRelease is a small WordNet with the format's quirks.
var oldRelease = map[string]string{
	"data.noun": `  1 A made-up database.
  2 WordNet 3.0 Copyright nobody.
00000100 03 n 01 thing 0 001 ~ 00000500 n 0000 | anything
00000200 06 n 01 bow 0 002 @ 00000100 n 0000 %p 00000400 n 0000 | a weapon
00000300 06 n 01 bow 1 001 @ 00000100 n 0000 | a knot
00000400 06 n 02 string 0 Cord 0 001 @ 00000100 n 0000 | a line
00000500 06 n 01 twine 0 000 | a thin line
00000600 15 n 0b Atlantis 0 a 0 A 1 b 0 c 0 d 0 e 0 f 0 g 0 h 0 i a 001 @i 00000100 n 0000 | a lost land
`,
	"index.noun": `  1 A made-up database.
a n 1 0 1 0 00000600
atlantis n 1 0 1 0 00000600
b n 1 0 1 0 00000600
bow n 2 2 @ %p 2 1 00000200 00000300
c n 1 0 1 0 00000600
cord n 1 0 1 0 00000400
d n 1 0 1 0 00000600
e n 1 0 1 0 00000600
f n 1 0 1 0 00000600
g n 1 0 1 0 00000600
h n 1 0 1 0 00000600
i n 1 0 1 0 00000600
string n 1 0 1 0 00000400
thing n 1 0 1 0 00000100
twine n 1 0 1 0 00000500
`,
	"data.verb":   "00000100 35 v 01 tie 0 001 + 00000300 n 0101 02 + 08 00 + 02 01 | fasten; \"tie it\"\n",
	"index.verb":  "tie v 1 0 1 0 00000100\n",
	"data.adj":    "00000100 00 a 01 open(p) 0 001 & 00000200 a 0000 | not shut\n00000200 00 s 01 ajar(ip) 0 001 & 00000100 a 0000 | a little open\n",
	"index.adj":   "ajar a 1 0 1 0 00000200\nopen a 1 0 1 0 00000100\n",
	"data.adv":    "",
	"index.adv":   "",
	"index.sense": "bow%1:06:00:: 00000200 1 9\n",
	"verb.exc":    "tying tie\n",
}

// with returns a copy of the files in which one has a piece of text replaced.
func with(files map[string]string, name, old, replacement string) map[string]string {
	if !strings.Contains(files[name], old) {
		panic(name + " lacks " + old)
	}
	files = maps.Clone(files)
	files[name] = strings.Replace(files[name], old, replacement, 1)
	return files
}

func asFS(files map[string]string, dir string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[dir+name] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
	}
	return fsys
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, asFS(files, "")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func file(t *testing.T, data []byte) string {
	return filepath.Join(folder(t, map[string]string{"archive": string(data)}), "archive")
}

func archives(t testing.TB) (zipped, tarred []byte) {
	var z, tgz bytes.Buffer
	fsys := asFS(oldRelease, "WordNet/dict/")
	zw, gw := zip.NewWriter(&z), gzip.NewWriter(&tgz)
	tw := tar.NewWriter(gw)
	for _, err := range []error{zw.AddFS(fsys), zw.Close(), tw.AddFS(fsys), tw.Close(), gw.Close()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return z.Bytes(), tgz.Bytes()
}

func rewritten(change func(name, text string) (string, string)) map[string]string {
	files := map[string]string{}
	for name, text := range oldRelease {
		name, text = change(name, text)
		files[name] = text
	}
	return files
}

func zipOf(files map[string]string, rename func(string) string) []byte {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for name, text := range files {
		must(must(z.Create(rename(name))).Write([]byte(text)))
	}
	z.Close()
	return b.Bytes()
}

// compile reads a copy into a taxonomy whose ids are its own.
func compile(t *testing.T, path string) (*kb.Taxonomy, error) {
	db, err := read(t.Context(), path, nil)
	if err != nil {
		return nil, err
	}
	edges, err := db.withGlossLinks()
	if err != nil {
		return nil, err
	}
	return kb.NewTaxonomy(edges)
}

// outline describes the concept that an id finds.
func outline(t *kb.Taxonomy, id string) string {
	c, ok := t.Lookup(id)
	if !ok {
		return "missing"
	}
	var parents []string
	for _, p := range t.Parents(c) {
		parents = append(parents, t.ID(p))
	}
	return fmt.Sprint(t.ID(c), " ", t.LexFile(c), " ", t.Words(c), " ", parents)
}

func senses(t *kb.Taxonomy, word string) string {
	var out []string
	for _, s := range t.Senses(word, kb.Noun) {
		out = append(out, fmt.Sprint(t.ID(s.Concept), ":", s.Count))
	}
	return strings.Join(out, " ")
}

func TestReadsFoldersAndArchives(t *testing.T) {
	zipped, tarred := archives(t)
	windows := map[string]string{}
	for name, text := range oldRelease {
		windows["dict/"+name] = "\ufeff" + strings.ReplaceAll(text, "\n", "  \r\n")
	}
	copies := map[string]string{
		"BOM and CRLF": folder(t, windows), "zip": file(t, zipped), "tar.gz": file(t, tarred),
		"a zip from Windows": file(t, zipOf(oldRelease, func(name string) string { return `WordNet\Dict\` + strings.ToUpper(name) })),
		"capitals and blank lines": folder(t, rewritten(func(name, text string) (string, string) {
			return strings.ToUpper(name), strings.ReplaceAll(text, "\n", "\n\n")
		})),
		"an indented exception": folder(t, with(oldRelease, "verb.exc", "tying", "  tying")),
	}
	for form := range texttest.Forms("") {
		copies[form] = folder(t, rewritten(func(name, text string) (string, string) { return name, texttest.Forms(text)[form] }))
	}
	for name, path := range copies {
		tax, err := compile(t, path)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := []string{
			outline(tax, "atlantis.n.01"), outline(tax, "twine.n.01"), outline(tax, "ajar.s.01"),
			senses(tax, "bow"), senses(tax, "a"), fmt.Sprint(tax.BaseForms("tying", kb.Verb)),
		}
		want := []string{
			"atlantis.n.01 noun.location [Atlantis a A b c d e f g h i] [thing.n.01]", "twine.n.01 noun.artifact [twine] [thing.n.01]",
			"ajar.s.01 adj.all [ajar] []", "bow.n.01:9 bow.n.02:0", "atlantis.n.01:0", "[tie]",
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives\n%q\nwant\n%q", name, got, want)
		}
	}
}

func TestBadCopiesNamePlaceAndCause(t *testing.T) {
	zipped, tarred := archives(t)
	edited := func(name, old, replacement string) string { return folder(t, with(oldRelease, name, old, replacement)) }
	lacking, two := maps.Clone(oldRelease), map[string]string{"a/data.noun": "", "b/data.noun": ""}
	delete(lacking, "index.verb")
	for _, tc := range [][2]string{
		{edited("data.noun", "06 n 01 twine", "06 n zz twine"), `data.noun:7: the word count is "zz"`},
		{edited("data.noun", "twine 0 000 |", "twine 0 001 |"), "data.noun:7: the line ends before its pointer symbol"},
		{edited("data.noun", "twine 0 000 |", "twine 0 000 @ |"), `data.noun:7: "@" is more than`},
		{edited("data.noun", "twine 0 000 | a thin line", "twine 0 000"), `data.noun:7: the line ends before the "|"`},
		{edited("data.noun", "00000500 06", "00000400 06"), "data.noun:7: offset 00000400 is also on line 6"},
		{edited("data.noun", "00000500 06", "00000500 77"), "data.noun:7: lexicographer file 77 is unknown"},
		{edited("data.noun", "%p 00000400", "%p 00000900"), "data.noun:4: a pointer leads to synset 00000900"},
		{edited("data.noun", "a knot", "a kn\xf6t"), "data.noun:5: this is not UTF-8"},
		{edited("data.noun", "a knot", strings.Repeat("a", maxLine)), "data.noun:5: the line is longer than 256 KiB"},
		{edited("data.noun", "01 twine 0", "100"+strings.Repeat(" twine 0", 256)), "data.noun:7: the synset has more than 255 words"},
		{edited("index.noun", "bow n 2", "bow n 1001"), `index.noun:5: "bow" has more than 1000 senses`},
		{edited("data.noun", "lost land\n", "lost "), "data.noun:8: the file ends in the middle of a line"},
		{edited("data.verb", "+ 08", "+ 99"), "data.verb:1: frame 99"},
		{edited("index.noun", "twine n 1 0 1 0 00000500\n", ""), `data.noun:7: index.noun doesn't list this sense of "twine"`},
		{edited("index.noun", "twine n 1 0 1 0 00000500", "twine n 1 0 1 0 00000900"), `index.noun:16: "twine" is in synset 00000900`},
		{edited("index.sense", "bow%1", "bow"), "index.sense:1: \"bow:06:00::\" isn't a sense key"},
		{edited("verb.exc", " tie", ""), `verb.exc:1: "tying" has no base form`},
		{folder(t, lacking), "index.verb: the file is missing"},
		{folder(t, two), "several WordNets (a, b)"},
		{t.TempDir(), "there is no data.noun"},
		{file(t, tarred[:len(tarred)/2]), "the archive is cut short"},
		{file(t, tarred[:len(tarred)-3]), "the archive is cut short"},
		{file(t, zipped[:len(zipped)-30]), "the archive is cut short"},
		{file(t, []byte("<html>")), "not a zip or tar.gz"},
	} {
		dir := filepath.Join(t.TempDir(), "data")
		if _, err := Import(t.Context(), dir, tc[0], Options{}); err == nil || !strings.Contains(err.Error(), tc[1]) {
			t.Errorf("got %v, want %q", err, tc[1])
		}
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%q made a data folder", tc[1])
		}
	}
}

func TestALaterReleaseKeepsTheOldIDs(t *testing.T) {
	oldDir := t.TempDir()
	must(kb.Import(t.Context(), oldDir, kb.ImportOptions{}, func(w *kb.Writer) error {
		for e := range must(read(t.Context(), folder(t, oldRelease), nil)).edges {
			if e.Source = kb.WordNetSource; e.Relation == kb.HasGloss {
				continue
			}
			if err := w.Add(e); err != nil {
				return err
			}
		}
		return nil
	}))
	reference := must(kb.Open(oldDir, kb.OpenOptions{}))
	defer reference.Close()

	// The bows change places behind a new one, twine joins string, and Atlantis sinks.
	later := maps.Clone(oldRelease)
	later["data.noun"] = `  1 Open English Wordnet 2025 Copyright nobody.
00000010 03 n 01 thing 0 000 | anything
00000020 06 n 01 bow 0 002 @ 00000010 n 0000 %p 00000040 n 0000 | a weapon
00000300 06 n 01 bow 1 001 @ 00000010 n 0000 | a knot
00000035 06 n 01 bow 2 002 @ 00000010 n 0000 ?x 00000020 n 0000 | the front of a ship
00000040 06 n 03 Cord 0 string 0 twine 0 001 @ 00000010 n 0000 | a line
`
	later["index.noun"] = "bow n 3 0 3 0 00000035 00000300 00000020\ncord n 1 0 1 0 00000040\nstring n 1 0 1 0 00000040\nthing n 1 0 1 0 00000010\ntwine n 1 0 1 0 00000040\n"
	delete(later, "index.sense")
	delete(later, "verb.exc")
	dir, path := t.TempDir(), folder(t, later)
	report := must(importAgainst(t.Context(), dir, path, nil, reference))
	if got, want := report.Sources[0].Release, "Open English Wordnet 2025, 8 synsets and 1 kept from 3.0"; got != want {
		t.Errorf("the release is %q, want %q", got, want)
	}
	g := must(kb.Open(dir, kb.OpenOptions{}))
	defer g.Close()
	tax := g.Taxonomy()
	for id, want := range map[string]string{
		"bow.n.01": "a weapon", "bow.n.02": "a knot", "bow.n.03": "the front of a ship", "string.n.01": "a line", "twine.n.01": "a line",
	} {
		if c, ok := tax.Lookup(id); !ok || must(g.Gloss(c)) != want {
			t.Errorf("%s isn't %s", id, want)
		}
	}
	for _, tc := range [][2]string{
		{senses(tax, "bow"), "bow.n.03:0 bow.n.02:0 bow.n.01:9"},
		{senses(tax, "a"), "atlantis.n.01:0"},
		{outline(tax, "atlantis.n.01"), outline(reference.Taxonomy(), "atlantis.n.01")},
		{fmt.Sprint(tax.BaseForms("tying", kb.Verb)), "[tie]"},
		{must(g.Edges(kb.Query{Relations: []kb.Relation{"Pointer?x"}}))[0].End, "bow.n.01"},
	} {
		if tc[0] != tc[1] {
			t.Errorf("got %s, want %s", tc[0], tc[1])
		}
	}
	if must(importAgainst(t.Context(), dir, path, nil, reference)).Changed {
		t.Error("a repeated import changed something")
	}
}
