package kb

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestImportAddsOnlyWhatIsNew(t *testing.T) {
	dir := t.TempDir()
	a, b := term("a", IsA, "x"), term("b", IsA, "x")
	mustImport(t, dir, a, a)
	before := listing(t, dir)
	if report := mustImport(t, dir, a); report.Changed || report.Sources[0].Edges != 1 || listing(t, dir) != before {
		t.Errorf("a repeated import changed something: %+v", report)
	}
	mustImport(t, dir, b)
	wantEdges(t, mustOpen(t, dir), Query{End: "x"}, "a IsA x; b IsA x")
	must(Import(t.Context(), dir, ImportOptions{Replace: true}, adding(b)))
	wantEdges(t, mustOpen(t, dir), Query{End: "x"}, "b IsA x")
}

func TestFailedImportChangesNothing(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, term("a", IsA, "x"))
	before := listing(t, dir)
	with := func(change func(*Edge)) func(*Writer) error {
		e := term("c", IsA, "x")
		change(&e)
		return adding(term("b", IsA, "x"), e)
	}
	for want, fill := range map[string]func(*Writer) error{
		"there are no edges":     adding(),
		"can't start an edge":    with(func(e *Edge) { e.Start = Literal("text") }),
		"can't end an edge":      with(func(e *Edge) { e.End = "chair" }),
		"isn't a relation":       with(func(e *Edge) { e.Relation = "" }),
		"isn't UTF-8":            with(func(e *Edge) { e.Dataset = "a\x00b" }),
		"the weight is NaN":      with(func(e *Edge) { e.Weight = math.NaN() }),
		"can't name a source":    with(func(e *Edge) { e.Source = "../lore" }),
		"has to hold a lexicon":  with(func(e *Edge) { e.Source = WordNetSource }),
		"want place, spelling":   with(func(e *Edge) { e.Start, e.Relation, e.End = "orc.n.00", HasWord, Literal("orc") }),
		"which is a kind of it":  with(func(e *Edge) { e.Start, e.End = "entity.n.01", "chair.n.01" }),
		`and not "facts"`:        with(func(e *Edge) { e.Source = FactsSource }),
		"the filler's own error": func(*Writer) error { return errors.New("the filler's own error") },
	} {
		_, err := Import(t.Context(), dir, ImportOptions{}, fill)
		wantError(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Import(ctx, dir, ImportOptions{Progress: func(string, int64, int64) { cancel() }}, adding(term("b", IsA, "x")))
	wantError(t, err, "canceled")
	if after := listing(t, dir); after != before {
		t.Errorf("the folder was\n%s\nand is\n%s", before, after)
	}
}

func TestFailedFirstImportLeavesNothing(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{root, filepath.Join(root, "new", "data")} {
		_, err := Import(t.Context(), dir, ImportOptions{}, adding())
		wantError(t, err, "there are no edges")
		if left := must(os.ReadDir(root)); len(left) > 0 {
			t.Errorf("an import into %s left %v", dir, left)
		}
	}
}

// Writers that fail delete the lock that others are waiting for.
func TestFailingWritersStillTakeTurns(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	var writers atomic.Int32
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 25 {
				_, err := Import(t.Context(), dir, ImportOptions{}, func(*Writer) error {
					defer writers.Add(-1)
					if writers.Add(1) > 1 {
						return errors.New("two writers at once")
					}
					time.Sleep(time.Millisecond)
					return io.ErrUnexpectedEOF
				})
				if !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
}

func TestImportedWordNetReplacesTheSeed(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, tinyLexicon()...)
	wantTinyLexicon(t, mustOpen(t, dir))
	wantError(t, RemoveSource(t.Context(), dir, "lore"), `no imported source "lore", only wordnet`)
	if err := RemoveSource(t.Context(), dir, WordNetSource); err != nil {
		t.Fatal(err)
	}
	if g := mustOpen(t, dir); g.Taxonomy() != Builtin().Taxonomy() || !g.Sources()[0].Imported.IsZero() {
		t.Error("the seed isn't back")
	}
}

func wantTinyLexicon(t *testing.T, g *Graph) {
	t.Helper()
	tax := g.Taxonomy()
	chair := mustLookup(t, tax, "chair.n.01")
	got := fmt.Sprint(tax.Len(), tax.BaseForms("chairen", Noun), tax.Senses("chair", Noun)[0].Count, " ", ids(tax, tax.Parents(chair)),
		" ", tax.ID(mustLookup(t, tax, "bench.n.01")), " ", must(g.Gloss(chair)))
	if want := `3 [chair] 7 seat.n.01 seat.n.01 a seat with a back; "pull up a chair"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// testdata/format1 was written by the first release. Never regenerate it: it
// stands for the data folders that users have.
func TestOpensFormat1(t *testing.T) {
	dir := filepath.Join("testdata", "format1")
	before := listing(t, dir)
	g := mustOpen(t, dir)
	wantTinyLexicon(t, g)
	want := Edge{"/c/en/chair/n", UsedFor, "/c/en/sitting", "lore", "/d/test", 2.5}
	if got := must(g.Edges(Query{End: "sitting"})); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if g.Close() != nil || listing(t, dir) != before {
		t.Error("reading changed the folder")
	}
}

func TestRefusesANewerFormat(t *testing.T) {
	for _, newer := range []string{`{"format":2,"sources":{"all":"new"}}`, `{"format":1,"sources":[{"format":2}]}`} {
		dir := t.TempDir()
		mustImport(t, dir, term("a", IsA, "x"))
		if err := os.WriteFile(generationPath(filepath.Join(dir, knowledgeDir), 2), []byte(newer), 0o666); err != nil {
			t.Fatal(err)
		}
		before := listing(t, dir)
		_, err := Open(dir, OpenOptions{})
		wantError(t, err, "format 2 by a newer kbd")
		_, err = Import(t.Context(), dir, ImportOptions{}, adding(term("b", IsA, "x")))
		wantError(t, err, "format 2 by a newer kbd")
		if listing(t, dir) != before {
			t.Error("an older kbd swept a newer one's files")
		}
	}
	_, err := decodeTaxonomy([]byte(taxonomyMagic + "\x02"))
	wantError(t, err, "format 2 by a newer kbd")
}

func TestALaterImportUpdatesAWeight(t *testing.T) {
	weighed := func(end string, weight float64) Edge {
		e := term("a", IsA, end)
		e.Weight = weight
		return e
	}
	dir := t.TempDir()
	mustImport(t, dir, weighed("down", 2), weighed("same", 3), weighed("up", 1))
	mustImport(t, dir, weighed("down", -1), weighed("up", 4))
	g := mustOpen(t, dir)
	if got := must(g.Edges(Query{Start: "a"})); !slices.Equal(got, []Edge{weighed("down", -1), weighed("same", 3), weighed("up", 4)}) {
		t.Errorf("got %v", got)
	}
	if got := must(g.Edges(Query{End: "up", Source: "lore"})); !slices.Equal(got, []Edge{weighed("up", 4)}) {
		t.Errorf("from the other end, got %v", got)
	}
}

func TestDamageIsReportedAndMendable(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"000001.sst cut":   func(b []byte) []byte { return b[:len(b)/2] },
		"000001.sst index": func(b []byte) []byte { b[len(b)-30] ^= 1; return b },
		"000001.sst value": func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("seat.n.01"), []byte("seat.n.02")) },
		"MANIFEST empty":   func([]byte) []byte { return nil },
		"taxonomy bit":     func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			mustImport(t, dir, tinyLexicon()...)
			path := must(filepath.Glob(filepath.Join(dir, knowledgeDir, "*", strings.Fields(name)[0])))[0]
			if err := os.WriteFile(path, damage(must(os.ReadFile(path))), 0o666); err != nil {
				t.Fatal(err)
			}
			g, err := Open(dir, OpenOptions{})
			if err == nil {
				_, err = g.Edges(Query{Start: "chair.n.01"})
				g.Close()
			}
			wantError(t, err, "the source wordnet is damaged")
			mustImport(t, dir, tinyLexicon()...)
			wantTinyLexicon(t, mustOpen(t, dir))
		})
	}
}

func TestReadersAndWritersWorkSideBySide(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, append(tinyLexicon(), term("first", IsA, "x"), term("first", IsA, "y"))...)
	first := mustOpen(t, dir)
	var writers, readers sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	for w := range 2 {
		writers.Go(func() {
			for i := range 8 {
				name := fmt.Sprint("kind", w, "_", i)
				if _, err := Import(ctx, dir, ImportOptions{}, adding(term(name, IsA, "x"), term(name, IsA, "y"))); err != nil {
					t.Error(err)
				}
			}
		})
		readers.Go(func() {
			for ctx.Err() == nil {
				g, err := Open(dir, OpenOptions{})
				if err != nil {
					t.Error(err)
					return
				}
				if x, y := must(g.Edges(Query{End: "x"})), must(g.Edges(Query{End: "y"})); len(x) != len(y) || len(x) == 0 {
					t.Errorf("saw half an import: %d and %d", len(x), len(y))
				}
				g.Close()
			}
		})
	}
	writers.Wait()
	stop()
	readers.Wait()
	wantEdges(t, first, Query{End: "x"}, "first IsA x")
	last := mustOpen(t, dir)
	if n := len(must(last.Edges(Query{End: "x"}))); n != 17 || !first.Stale() || last.Stale() {
		t.Errorf("got %d of 17 edges; stale: first %v, last %v", n, first.Stale(), last.Stale())
	}
}

const childVariable = "KB_TEST_IMPORT_INTO"

// importInChild imports two sources in a process of its own. It names each
// stage on its output, and waits for a line before it goes on.
func importInChild(dir string) int {
	in := bufio.NewReader(os.Stdin)
	_, err := Import(context.Background(), dir, ImportOptions{Progress: func(stage string, done, total int64) {
		fmt.Println(stage, done == total)
		_, _ = in.ReadString('\n')
	}}, func(w *Writer) error {
		for i := range 20_000 {
			e := term(fmt.Sprint("kind", i), IsA, "x")
			if i%2 == 0 {
				e.Source = "more"
			}
			if err := w.Add(e); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		fmt.Println(err)
		return 2
	}
	return 0
}

func TestKilledImportChangesNothing(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, append(tinyLexicon(), term("a", IsA, "x"))...)
	before := listing(t, dir)
	// The second stage has one source written whole, and the other in the making.
	for _, stage := range []string{"indexing false", "indexing true"} {
		child := exec.Command(must(os.Executable()))
		child.Env = append(os.Environ(), childVariable+"="+dir)
		in, out := must(child.StdinPipe()), bufio.NewScanner(must(child.StdoutPipe()))
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		for out.Scan() && out.Text() != stage {
			must(io.WriteString(in, "\n"))
		}
		if err := child.Process.Kill(); err != nil || child.Wait() == nil {
			t.Fatalf("the import wasn't killed at %q: %v", stage, err)
		}
		g := mustOpen(t, dir)
		wantEdges(t, g, Query{End: "x"}, "a IsA x")
		g.Close()
	}
	if listing(t, dir) == before {
		t.Fatal("the killed import left nothing, so this proves nothing")
	}
	if mustImport(t, dir, term("a", IsA, "x")); listing(t, dir) != before {
		t.Errorf("the next import didn't sweep up:\n%s", listing(t, dir))
	}
}

// A limit on the size of files fails a write just as a full disk does.
func TestImportThatCannotWriteChangesNothing(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || filepath.Separator != '/' {
		if os.Getenv("CI") != "" && filepath.Separator == '/' {
			t.Fatal(err)
		}
		t.Skip("needs a Unix shell, for ulimit")
	}
	dir := t.TempDir()
	mustImport(t, dir, term("a", IsA, "x"))
	before := listing(t, dir)
	child := exec.Command("sh", "-c", `ulimit -f 100 && exec "$0"`, must(os.Executable()))
	child.Env = append(os.Environ(), childVariable+"="+dir)
	out, _ := child.CombinedOutput()
	if child.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "file too large") || listing(t, dir) != before {
		t.Errorf("got %v:\n%s\nleaving\n%s", child.ProcessState, out, listing(t, dir))
	}
}

// Badger ends the process if a folder goes while it opens that.
func TestAReplacedSourcesFolderOutlastsItsReaders(t *testing.T) {
	dir := t.TempDir()
	mustImport(t, dir, term("first", IsA, "x"))
	replaced := must(filepath.Glob(filepath.Join(dir, knowledgeDir, sourcePrefix+"*")))[0]
	for _, name := range []string{"second", "third"} {
		mustImport(t, dir, term(name, IsA, "x"))
		if files, err := os.ReadDir(replaced); err != nil || len(files) > 0 {
			t.Fatalf("after the %s import it has %v: %v", name, files, err)
		}
	}
	if err := os.Chtimes(replaced, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	mustImport(t, dir, term("fourth", IsA, "x"))
	if _, err := os.Stat(replaced); !os.IsNotExist(err) {
		t.Errorf("it is still there after an hour: %v", err)
	}
}
