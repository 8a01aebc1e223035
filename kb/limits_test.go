package kb

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

func TestEndlessTextIsRefused(t *testing.T) {
	megabyte := gzipped(strings.Repeat(strings.Repeat(" ", 1<<10-1)+"\n", 1<<10))
	for text, want := range map[string]string{
		strings.Repeat(megabyte, 200):          "the archive unpacks to more than 250 times its size",
		strings.Repeat("\n", maxBlankLines+1):  "words:1000001: there are more than 1000000 comments and blank lines in a row",
		strings.Repeat("#\n", maxBlankLines+1): "words:1000001: there are more than 1000000 comments and blank lines in a row",
	} {
		_, _, err := readWords(t, text, ImportOptions{})
		wantError(t, err, want)
	}
	counted := &countingReader{r: texttest.Endless("a\n")}
	counted.n.Store(maxText)
	_, err := io.Copy(io.Discard, &boundedText{r: counted, packed: counted, n: maxText})
	wantError(t, err, "the text is larger than 64 GiB")
}

func TestImportLimits(t *testing.T) {
	many := func(n int, edge func(name string) Edge) func(*Writer) error {
		edges := make([]Edge, n)
		for i := range edges {
			edges[i] = edge(fmt.Sprint("n", i))
		}
		return adding(edges...)
	}
	for want, fill := range map[string]func(*Writer) error{
		"more than 100 sources":      many(maxSources+1, func(name string) Edge { return Edge{"_:a", IsA, "/c/en/b", name, "", 1} }),
		"more than 100000 relations": many(maxRelations+1, func(name string) Edge { return term("a", Relation(name), "b") }),
		"is longer than 2 KiB":       adding(term("a", Relation(strings.Repeat("r", maxRelationName+1)), "b")),
		"or 4 MiB of them":           func(w *Writer) error { return w.Describe("lore", "", strings.Repeat("o", maxLine+1)) },
		"edges start at concepts": func(w *Writer) error {
			w.conceptEdges = maxConceptEdges
			return w.Add(tinyLexicon()[0])
		},
	} {
		_, err := Import(t.Context(), t.TempDir(), ImportOptions{}, fill)
		wantError(t, err, want)
	}
}

// sparse makes a large file of zeros that takes no room.
func sparse(t *testing.T, path string, size int64) {
	t.Helper()
	if err := os.Truncate(path, size); err != nil {
		t.Fatal(err)
	}
}

func TestFactsLimits(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, tinyLexicon()...)
	chain := func(n int) []string {
		lines := []string{"k1 is a thing"}
		for i := 2; i <= n; i++ {
			lines = append(lines, fmt.Sprintf("k%d is a k%d", i, i-1))
		}
		return lines
	}
	open := func(lines ...string) error {
		g, err := Open(dir, OpenOptions{Facts: []string{writeFile(t, "f", strings.Join(lines, "\n"))}})
		if err == nil {
			err = g.Close()
		}
		return err
	}
	atLimit, long := chain(maxAncestors), chain(5000)
	slices.Reverse(atLimit)
	if err := open(atLimit...); err != nil {
		t.Error(err)
	}
	wantError(t, open(chain(maxAncestors+1)...), "f:201: k201.n.00 is a kind of more than 200 concepts")
	slices.Reverse(long)
	wantError(t, open(long...), "are more than 200 deep")
	wantError(t, open(strings.Repeat("a ", maxFactLine)), "f:1:1: the line is longer than 4 KiB")
	large := writeFile(t, "f", "")
	sparse(t, large, maxFactsFile+1)
	_, err := Open(dir, OpenOptions{Facts: []string{large}})
	wantError(t, err, "f: the file is larger than 16 MiB")
}

func TestStoredFilesLimits(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, tinyLexicon()...)
	path := generationPath(filepath.Join(dir, knowledgeDir), 1)
	sparse(t, path, maxGenerationFile+1)
	_, err := Open(dir, OpenOptions{})
	wantError(t, err, "the file is larger than 64 MiB")

	header := must((&zstd.Header{HasFCS: true, FrameContentSize: maxTaxonomy + 1, WindowSize: 1 << 20}).AppendTo([]byte(taxonomyMagic + "\x01")))
	_, err = decodeTaxonomy(header)
	wantError(t, err, zstd.ErrDecoderSizeExceeded.Error())
}
