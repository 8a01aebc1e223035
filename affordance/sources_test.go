package affordance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/importers/conceptnet"
	"github.com/kbd/kbd/kb"
)

// open returns the knowledge of a new data folder, with ConceptNet from path unless that is empty.
func open(t *testing.T, path string, facts ...string) *kb.Graph {
	t.Helper()
	dir := t.TempDir()
	if path != "" {
		if _, err := conceptnet.Import(t.Context(), dir, path, conceptnet.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	graph, err := kb.Open(dir, kb.OpenOptions{Facts: facts})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { graph.Close() })
	return graph
}

func suggesterOf(t *testing.T, graph *kb.Graph, corrections string) *affordance.Suggester {
	t.Helper()
	s, err := tryCorrected(t, graph, corrections)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// dump writes lines of "start relation end" in ConceptNet's format.
func dump(t *testing.T, edges string) string {
	var rows strings.Builder
	for line := range strings.Lines(strings.TrimSpace(edges)) {
		f := strings.Fields(line)
		fmt.Fprintf(&rows, "/a/[/r/%[2]s/,/c/en/%[1]s/,/c/en/%[3]s/]\t/r/%[2]s\t/c/en/%[1]s\t/c/en/%[3]s\t{\"dataset\": \"/d/test\", \"weight\": 1.0}\n", f[0], f[1], f[2])
	}
	return writeFile(t, "edges.csv", rows.String())
}

func TestConceptNetEvidence(t *testing.T) {
	graph := open(t, dump(t, `
table UsedFor eating
table UsedFor reading_a_book
table UsedFor sitting_at
chair CapableOf head_a_committee
banana ReceivesAction peeled
sofa UsedFor lounging_with_some_rude_words
sofa NotUsedFor sleeping
couch/v UsedFor phrasing
kettle UsedFor boiling_water
woman CapableOf clean_the_house
juggler CapableOf bow
anchor AtLocation boat
`))
	s := suggesterOf(t, graph, "")
	checkRestaurant(t, s)
	wantActions(t, s, "peel lounge boil head phrase", map[string]string{
		"banana": "peel", "sofa": "lounge", "teakettle": "boil", "chair": "", "table": "",
	})
	wantGoals(t, s, "clean bow", map[string]string{"woman": "", "juggler": "bow"})

	sofa := func(s *affordance.Suggester) []affordance.Affordance {
		return suggest(t, s, affordance.Query{Name: "sofa", Actions: []string{"lounge", "sleep"}}).Affordances
	}
	if got := sofa(s); !slices.Contains(got[0].Because, "ConceptNet: sofa UsedFor lounge") || got[1].Score >= sofa(seeded(t))[1].Score {
		t.Errorf("a sofa gets %+v; want a reason with the verb alone, and less for sleep", got)
	}
	next, err := s.Next(affordance.NextQuery{Name: "boat", Assets: []string{"sofa", "anchor"}})
	if err != nil || len(next.ByRelation) != 1 || next.ByRelation[0].Because[0] != "ConceptNet: anchor AtLocation boat" {
		t.Errorf("after a boat come %+v, %v", next, err)
	}
	wantActions(t, suggesterOf(t, graph, "affords banana peel no"), "peel", map[string]string{"banana": ""})
}

func TestOwnFacts(t *testing.T) {
	graph := open(t, "", writeFile(t, "facts.txt", `
mithril is a metal
lembas is a kind of bread
mana potion is a beverage
dwarf lord is a warrior
crate can be sat on
mushroom cannot be eaten
weapon can be sharpened
bard can steal
table is used for eating
`))
	s := suggesterOf(t, graph, "")
	wantConcepts(t, s, nil, map[string]string{"mithril": "mithril.n.00", "MithrilSword": "sword.n.01", "sword_mithril": "sword.n.01"})
	wantActions(t, s, "eat drink sit sharpen", map[string]string{
		"SM_Lembas_01": "eat", "ManaPotion": "drink", "crate": "sit", "mushroom": "", "rapier": "sharpen", "table": "",
	})
	wantGoals(t, s, "fight steal", map[string]string{"Dwarf_Lord": "fight", "bard": "steal"})
	got := suggest(t, s, affordance.Query{Name: "crate", Actions: []string{"sit"}}).Affordances[0].Because
	if !slices.Equal(got, []string{"facts.txt:6: crate ReceivesAction sit"}) {
		t.Errorf("the reasons are %q", got)
	}
	wantActions(t, suggesterOf(t, graph, "affords crate sit no"), "sit", map[string]string{"crate": ""})
}

func TestRestaurantWithRealConceptNet(t *testing.T) {
	path := filepath.Join("..", "..", "shared", "data", "conceptnet", "conceptnet-en.csv.gz")
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs an extract of ConceptNet: %v", err)
	}
	s := suggesterOf(t, open(t, path), "")
	checkRestaurant(t, s)
	checkNextAfterChair(t, s)
	checkNextAfterStruckLobster(t, s)
	checkScenery(t, s)
}
