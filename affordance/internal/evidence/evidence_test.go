package evidence_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func TestFactsAreInheritedAndPlacesFound(t *testing.T) {
	dir := t.TempDir()
	facts := filepath.Join(dir, "facts.txt")
	if err := os.WriteFile(facts, []byte("weapon can be sharpened\nrapier is found in kitchen\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	graph, err := kb.Open(dir, kb.OpenOptions{Facts: []string{facts}})
	if err != nil {
		t.Fatal(err)
	}
	defer graph.Close()
	lib, err := library.Compile(graph.Taxonomy(), world.Std())
	if err != nil {
		t.Fatal(err)
	}
	g := evidence.NewGatherer(graph, lib, lexicon.New(lib, lexicon.Overrides{}))
	c, _ := lib.Taxonomy.Lookup("rapier.n.01")
	known, err := g.About(lib.Profile(c))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for st := range known.Statements(false) {
		if st.IsFact {
			got = append(got, fmt.Sprint(lib.Label(st.About.Concept), " ", st.Relation, " ", lib.Label(st.Object)))
		}
	}
	if !slices.Equal(got, []string{"weapon ReceivesAction sharpen"}) {
		t.Errorf("a rapier inherits the facts %q", got)
	}
	if places, err := g.PlacesOf(lib.Profile(c)); err != nil || len(places) != 1 || lib.Label(places[0]) != "kitchen" {
		t.Errorf("a rapier is found at %v, %v", places, err)
	}
}
