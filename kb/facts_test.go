package kb

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

const lore = `# Middle-earth
A mithril shirt is made of mithril.
mithril shirt is an armor
Mithril is a metal   # the second line used it first
truesilver is another word for mithril
athelas is a kind of plant
slime is a monster
plant is an organism
bow means bow.n.04
chair.n.01 is a weapon
lembas can be eaten
lembas can’t be thrown
watering can can hold water
torch UsedFor lighting caves
orc has a tusk
lava is hot
Mithril shirts can be worn
geese can honk
`

func TestFactsExtendTheTaxonomy(t *testing.T) {
	g := mustOpen(t, t.TempDir(), writeFile(t, "lore.txt", lore))
	tax := g.Taxonomy()
	for word, want := range map[string]string{
		"mithril":    "mithril.n.00 true noun.substance [mithril truesilver] metallic_element.n.01",
		"truesilver": "mithril.n.00 true noun.substance [mithril truesilver] metallic_element.n.01",
		"athelas":    "athelas.n.00 true noun.plant [athelas] plant.n.02",
		"slime":      "slime.n.00 true noun.person [slime] monster.n.01",
		"plant":      "plant.n.02 false noun.Tops [plant flora plant_life] organism.n.01",
		"bow":        "bow.n.04 false noun.artifact [bow] weapon.n.01",
		"chair":      "chair.n.01 false noun.artifact [chair] weapon.n.01 seat.n.03",
	} {
		c := tax.Senses(word, Noun)[0].Concept
		if got := fmt.Sprint(tax.ID(c), " ", tax.Own(c), " ", tax.LexFile(c), " ", tax.Words(c), " ", ids(tax, tax.Parents(c))); got != want {
			t.Errorf("%s is %s, want %s", word, got, want)
		}
	}
	shirt, mithril := mustLookup(t, tax, "mithril_shirt.n.00"), mustLookup(t, tax, "mithril.n.00")
	if !slices.Contains(tax.Materials(shirt), Relative{mithril, 0}) || !slices.Contains(tax.Children(tax.Parents(mithril)[0]), mithril) {
		t.Error("the links are missing")
	}
	if len(tax.Senses("slime", Noun)) != 2 || !slices.Equal(tax.Search("mithril", "", 0), []string{"mithril", "mithril_shirt"}) {
		t.Error("the words are wrong")
	}
	if seed := Builtin().Taxonomy(); len(seed.Senses("mithril", Noun)) > 0 || ids(seed, seed.Parents(mustLookup(t, seed, "chair.n.01"))) != "seat.n.03" {
		t.Error("the facts leaked into the seed")
	}

	wantEdges(t, g, Query{Start: "lembas"}, "lembas/n NotReceivesAction thrown; lembas/n ReceivesAction eaten")
	wantEdges(t, g, Query{Start: "watering can"}, "watering_can/n CapableOf hold_water")
	wantEdges(t, g, Query{End: "lighting caves"}, "torch/n UsedFor lighting_caves")
	wantEdges(t, g, Query{End: "worn", Source: FactsSource}, "mithril_shirt/n ReceivesAction worn")
	wantEdges(t, g, Query{End: "honk"}, "goose/n CapableOf honk")
	wantEdges(t, g, Query{Start: "lava"}, "lava/n HasProperty hot")
	wantEdges(t, g, Query{Start: "orc"}, "orc/n HasA tusk")
	if e := must(g.Edges(Query{Start: "mithril"}))[0]; e.Source != FactsSource || !strings.HasSuffix(e.Dataset, "lore.txt:4") {
		t.Errorf("got %+v", e)
	}
}

func TestFactsInAnySavedForm(t *testing.T) {
	text := "épée is a sword\nlembas can be eaten\n"
	forms := texttest.Forms(text)
	forms["no last newline"] = strings.TrimSuffix(text, "\n")
	forms["odd spaces"] = "\tÉPÉE\u00a0is  a sword. \nLembas can be\u200b eaten\n\x1a"
	forms["decomposed"] = strings.ReplaceAll(text, "é", "e\u0301")
	for name, text := range forms {
		path := writeFile(t, "facts.txt", text)
		want := []fact{{path, 1, "épée", "sword", IsA}, {path, 2, "lembas", "eaten", ReceivesAction}}
		if got, err := readFacts(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %v and %v", name, got, err)
		}
	}
}

func TestBadFactsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"mithril metal":                    `:1:1: can't read "mithril metal"`,
		"mithril is a":                     ":1:1: can't read",
		"\nmithril is a metall":            `:2:1: "metall" is an unknown noun`,
		"mithril is metal":                 `:1:1: say which is meant: "mithril is a metal" or "mithril HasProperty metal"`,
		"mithril is not a metal":           ":1:1: facts can't take a kind away",
		"mithril is a metal.n.09":          ":1:1: there is no concept metal.n.09",
		"mithril is a eat.v.01":            ":1:1: eat.v.01 isn't a noun",
		"mithril is a metal, and shiny":    `:1:1: "metal, and shiny" has a ','`,
		"orc can fight and is a goblin":    `:1:1: "orc can fight and" has "and" in it`,
		"lembas can be eaten and thrown":   `:1:1: "eaten and thrown" has "and" in it`,
		"blorp is a zum\nzum is a blorp":   ":1:1: zum is defined in a circle",
		"blorp is a blorp":                 ":1:1: blorp can't be a kind of itself",
		"seat.n.03 is a chair.n.01":        ":1: seat.n.03 can't be a kind of chair.n.01",
		"bow means sofa\nbow means weapon": ":2:1: bow already means sofa.n.01",
		"\xe9p\xe9e is a sword":            ":1:1: this is not UTF-8",
		strings.Repeat("what\n", 25):       ":21:1: there are more mistakes",
	} {
		_, err := Open(t.TempDir(), OpenOptions{Facts: []string{writeFile(t, "facts.txt", text)}})
		wantError(t, err, want)
	}
	_, err := Open(t.TempDir(), OpenOptions{Facts: []string{"missing.txt"}})
	wantError(t, err, "missing.txt")
}

func TestDataFoldersFactsAreWatched(t *testing.T) {
	dir := t.TempDir()
	g := mustOpen(t, dir)
	if err := os.WriteFile(filepath.Join(dir, factsFile), []byte("lembas can be eaten"), 0o666); err != nil {
		t.Fatal(err)
	}
	if !g.Stale() || Builtin().Stale() {
		t.Error("only the opened graph should be stale")
	}
	wantEdges(t, mustOpen(t, dir), Query{Start: "lembas"}, "lembas/n ReceivesAction eaten")
}
