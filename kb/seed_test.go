package kb_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbd/kbd/importers/wordnet"
	"github.com/kbd/kbd/kb"
)

var updateSeed = flag.Bool("update-seed", false, "write wordnet.seed from Debian's WordNet")

// An import of Debian's WordNet gives the seed's taxonomy, byte for byte, and its
// glosses. So this also fails when the seed is out of date: run "go generate ./kb".
func TestDebiansWordNetGivesTheSeed(t *testing.T) {
	if testing.Short() {
		t.Skip("it imports all of WordNet")
	}
	const (
		debian  = "/usr/share/wordnet"
		maxSeed = 4_000_000
	)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	_, err := os.Stat(filepath.Join(debian, "index.sense"))
	if err != nil && os.Getenv("CI") == "" && !*updateSeed {
		t.Skip("needs Debian's wordnet-base and wordnet-sense-index")
	}
	check(err)
	t.Parallel()
	dir := t.TempDir()
	report, err := wordnet.Import(t.Context(), dir, debian, wordnet.Options{})
	check(err)
	if got := report.Sources[0].Release; got != "WordNet 3.0, 117659 synsets" {
		t.Fatalf("the release is %q", got)
	}
	g, err := kb.Open(dir, kb.OpenOptions{})
	check(err)
	defer g.Close()
	chair, _ := g.Taxonomy().Lookup("chair.n.01")
	if gloss, err := g.Gloss(chair); !strings.HasPrefix(gloss, "a seat for one person") {
		t.Errorf("the gloss is %q, and the error %v", gloss, err)
	}
	compiled, err := g.Taxonomy().Seed()
	check(err)
	if len(compiled) > maxSeed {
		t.Fatalf("the seed has %d bytes, and may have %d", len(compiled), maxSeed)
	}
	if *updateSeed {
		check(os.WriteFile("wordnet.seed", compiled, 0o644))
	}
	seed, err := os.ReadFile("wordnet.seed")
	if check(err); !bytes.Equal(compiled, seed) {
		t.Error("the taxonomy isn't the seed")
	}
}
