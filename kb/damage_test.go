package kb

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// damageable makes a data folder of two generations, with a source of several blocks.
func damageable(t *testing.T) (dir string, queries []Query) {
	dir = t.TempDir()
	var edges []Edge
	for i := range 150 {
		start, end := fmt.Sprint("thing", i), fmt.Sprint("a_purpose_with_a_long_name", i)
		edges = append(edges, term(start, UsedFor, end))
		queries = append(queries, Query{Start: start, Relations: []Relation{UsedFor}}, Query{End: end})
	}
	mustImport(t, dir, tinyLexicon()...)
	mustImport(t, dir, edges...)
	return dir, append(queries, Query{Start: "chair.n.01"}, Query{})
}

// checkAnswers compares each answer with the right one. An error has to say how to recover.
func checkAnswers(t *testing.T, how, dir string, queries []Query, right *Graph) {
	t.Helper()
	failed := func(err error) bool {
		if err != nil && !strings.Contains(err.Error(), "import again") && !strings.Contains(err.Error(), "import it again") &&
			!strings.Contains(err.Error(), "upgrade kbd") {
			t.Fatalf("%s: the error doesn't say how to recover: %v", how, err)
		}
		return err != nil
	}
	g, err := Open(dir, OpenOptions{})
	if failed(err) {
		return
	}
	defer g.Close()
	if got, want := fmt.Sprint(g.Sources(), g.Taxonomy().tables), fmt.Sprint(right.Sources(), right.Taxonomy().tables); got != want {
		t.Fatalf("%s: got %s, want %s", how, got, want)
	}
	for _, q := range queries {
		if got, err := g.Edges(q); !failed(err) && !slices.Equal(got, must(right.Edges(q))) {
			t.Fatalf("%s: %+v gives %v", how, q, got)
		}
	}
}

func copyFolder(t *testing.T, from string) string {
	to := t.TempDir()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return to
}

func overwrite(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestDamageToAnyFileGivesTheRightAnswerOrAnError(t *testing.T) {
	dir, queries := damageable(t)
	right := mustOpen(t, copyFolder(t, dir))
	random := rand.New(rand.NewPCG(1, 2))
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		whole := must(os.ReadFile(path))
		check := func(how string) {
			before := listing(t, dir)
			if checkAnswers(t, path+" "+how, dir, queries, right); listing(t, dir) != before {
				t.Fatalf("%s %s: reading changed the files", path, how)
			}
		}
		if err := os.Remove(path); err != nil {
			return err
		}
		check("deleted")
		for _, size := range []int{0, len(whole) / 2, max(len(whole)-5, 0)} {
			overwrite(t, path, whole[:size])
			check(fmt.Sprint("cut to ", size))
		}
		for range min(len(whole)/8, 100) {
			data, at, bit := slices.Clone(whole), random.IntN(len(whole)), random.IntN(8)
			data[at] ^= 1 << bit
			overwrite(t, path, data)
			check(fmt.Sprintf("with bit %d of byte %d flipped", bit, at))
		}
		overwrite(t, path, whole)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWriterDeletesNothingWhenTheNewestGenerationIsLost(t *testing.T) {
	two, _ := damageable(t)
	for dir, number := range map[string]uint64{two: 2, copyFolder(t, filepath.Join("testdata", "format1")): 1} {
		path := generationPath(filepath.Join(dir, knowledgeDir), number)
		overwrite(t, filepath.Join(dir, knowledgeDir, "lock"), nil)
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		before := listing(t, dir)
		_, err := Import(t.Context(), dir, ImportOptions{}, adding(term("a", IsA, "b")))
		wantError(t, err, path+" is missing")
		wantError(t, RemoveSource(t.Context(), dir, WordNetSource), path+" is missing")
		if listing(t, dir) != before {
			t.Errorf("without %s, the files were changed", path)
		}
	}
}

func TestATableThatIsCutWhileOpenGivesAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows doesn't let a mapped file be cut")
	}
	dir, queries := damageable(t)
	g := mustOpen(t, dir)
	for _, q := range queries {
		must(g.Edges(q))
	}
	for _, path := range must(filepath.Glob(filepath.Join(dir, knowledgeDir, "*", "*.sst"))) {
		overwrite(t, path, nil)
	}
	for _, q := range queries {
		_, err := g.Edges(q)
		wantError(t, err, "import it again")
	}
}
