package affordance_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
)

// A tally counts what F1 needs.
type tally struct{ hits, mistakes float64 }

func (c *tally) add(truth, suggested bool) {
	if truth != suggested {
		c.mistakes++
	} else if truth {
		c.hits++
	}
}

func (c *tally) want(t *testing.T, least float64) {
	t.Helper()
	f1 := 2 * c.hits / (2*c.hits + c.mistakes)
	if t.Logf("F1 is %.3f", f1); !(f1 >= least) {
		t.Errorf("want at least %v", least)
	}
}

func labelledLines(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

// measured returns a suggester of the knowledge in the folder that KBD_MEASURE names, or else of the built-in one.
func measured(t *testing.T) *affordance.Suggester {
	dir := os.Getenv("KBD_MEASURE")
	if dir == "" {
		return seeded(t)
	}
	graph, err := kb.Open(dir, kb.OpenOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { graph.Close() })
	return suggesterOf(t, graph, "")
}

func TestScoreOnHeldOutNames(t *testing.T) {
	s := measured(t)
	var count tally
	for _, line := range labelledLines(t, "held_out.txt") {
		f := strings.Split(line, "|")
		for _, a := range suggest(t, s, affordance.Query{Name: f[0]}).Affordances {
			if !slices.Contains(strings.Fields(f[2]), a.Action) {
				count.add(slices.Contains(strings.Fields(f[1]), a.Action), a.Suggested)
			}
		}
	}
	count.want(t, 0.83)
}

func TestScoreOnUnseenVerbs(t *testing.T) {
	s := measured(t)
	var count tally
	for _, line := range labelledLines(t, "unseen_verbs.txt") {
		verb, lists, _ := strings.Cut(line, ": ")
		for i, list := range strings.Split(lists, " | ") {
			for name := range strings.SplitSeq(list, ", ") {
				count.add(i == 0, suggest(t, s, affordance.Query{Name: name, Actions: []string{verb}}).Affordances[0].Suggested)
			}
		}
	}
	count.want(t, 0.77)
}

func TestMisreadings(t *testing.T) {
	for kind, want := range map[string]map[string]string{
		"heads":         {"marble_stool": "sit", "PoisonDaggerScroll": "read", "Jacket_RiotPolice": "wear", "soup_maker": "operate"},
		"glued":         {"WandofFrost": "wield", "ironhelmet": "wear", "cookingmanual": "read"},
		"slips":         {"SM_Chiar": "sit", "SM_Sheild": "wear wield", "Bananna": "eat"},
		"games' senses": {"LeatherChest": "wear", "TreasureChest": "", "SK_Duck": "", "Prop_Bat_Wooden": "wield"},
		"folders":       {"Kit/Inn/Apple_01.fbx": "eat", "Box/Sword_01": "wield"},
		"new words":     {"Naginata": "wield", "Glock_17": "wield", "Onigiri": "eat"},
		"contents":      {"tankard_full": "drink", "cask_mead": "drink", "mug_empty": "", "teacup_full": "drink"},
		"machines":      {"waffle_maker": "operate", "extractorhood": "operate", "CoffeeGrinder": "operate"},
		"series":        {"sofa_module_birch": "sit", "zq_chair_tundra2": "sit", "pkchair": "sit", "glass_chair": "sit"},
		"motifs":        {"igloo_stew": "eat", "Sword_Tulip": "wield", "walrus_c4_seat": "sit", "ring_heron": "wear"},
		"titles":        {"BookQueenOfWolves": "read", "DrinkAngryOtter": "drink", "ComputerHarborMaster": "operate"},
		"abbreviations": {"hlmt_bronze": "wear", "bnch_02": "sit", "swd_rusty": "wield"},
		"last letters":  {"stoolb": "sit", "bronzeleverl": "operate"},
		"plush":         {"Plush Armchair": "sit", "plush_sofa": "sit", "Plush Shark": ""},
		"long names":    {"very old big dusty worn dark brown carved ornate heavy chair": "sit"},
		"medical":       {"IVStand": "", "Wheelchair": "sit", "XrayMachine": "operate"},
	} {
		t.Run(kind, func(t *testing.T) { wantActions(t, seeded(t), "sit eat drink read operate wear wield", want) })
	}
}

func TestPropsAreNoPeople(t *testing.T) {
	for _, name := range []string{"extractorhood", "SM_Litter", "Prop_Runner", "SM_Planter", "Server_01", "SM_Pitcher", "dishwasher", "Boxer_Shorts"} {
		if got := suggest(t, seeded(t), affordance.Query{Name: name}); got.Kind != affordance.Object {
			t.Errorf("%s is of the kind %s", name, got.Kind)
		}
	}
}

func TestASceneLeavesAPlainNameAlone(t *testing.T) {
	alone := suggest(t, seeded(t), affordance.Query{Name: "Gem_01"})
	among := suggest(t, seeded(t), affordance.Query{Name: "Gem_01", Scene: []string{"bread", "pie", "pretzel", "bun", "cake"}})
	if alone.Concept.ID != among.Concept.ID || suggested(among) != "pick_up" {
		t.Errorf("alone it is %v, and among bread %v, which affords %s", alone.Concept, among.Concept, suggested(among))
	}
}

func TestTraits(t *testing.T) {
	for name, want := range map[string]affordance.Traits{
		"SM_Wardrobe_01": {Size: [3]float64{1, 0.6, 2}, Solid: true, Rests: "floor", Places: []string{"bedroom.n.01", "barrack.n.01", "gymnasium.n.02"}},
		"chandelier_lit": {Size: [3]float64{0.6, 0.6, 0.5}, Rests: "ceiling", States: []string{"lit"}},
		"crate_carrots":  {Size: [3]float64{0.8, 0.8, 0.7}, Solid: true, Rests: "floor", Contents: "carrot.n.03"},
		"Wheelchair":     {Size: [3]float64{0.65, 1.05, 0.95}, Solid: true, Rests: "floor"},
		"venison":        {Size: [3]float64{0.2, 0.13, 0.05}, Rests: "surface", States: []string{"raw"}},
		"SK_Wolf":        {Size: [3]float64{0.45, 1.6, 0.85}, Solid: true, Rests: "ground", Diet: "meat"},
		"SK_Chr_Miner":   {Size: [3]float64{0.55, 0.32, 1.75}, Solid: true, Rests: "floor", Places: []string{"mine.n.01"}, Tools: []string{"pick.n.07", "shovel.n.01"}},
	} {
		got := suggest(t, seeded(t), affordance.Query{Name: name}).Traits
		if want.Places == nil {
			got.Places = nil
		}
		if !reflect.DeepEqual(*got, want) {
			t.Errorf("%s has the traits %+v, want %+v", name, *got, want)
		}
	}
	imported := suggesterOf(t, open(t, dump(t, "anvil AtLocation museum\nanvil AtLocation pocket")), "")
	if got := suggest(t, imported, affordance.Query{Name: "anvil"}).Traits.Places; !slices.Equal(got, []string{"forge.n.02", "workshop.n.01", "museum.n.01"}) {
		t.Errorf("an anvil belongs in %v", got)
	}
}

func TestAGamesKindsOutrankTheModel(t *testing.T) {
	s, err := withLibrary(`
kinds:
  relics: {concepts: [sword.n.01], affords: {wield: 0.4, sit: 0.6}}
  flying_mice: {concepts: [bat.n.01], modelled: 1}
  fruit_first: {concepts: [apple.n.01], head_noun: 1}
`)
	if err != nil {
		t.Fatal(err)
	}
	wantActions(t, s, "sit wield", map[string]string{"longsword": "sit", "axe": "wield"})
	wantConcepts(t, s, nil, map[string]string{"SM_Prop_Bat": "bat.n.01", "apple crate": "apple.n.01"})
}

func TestAReasonNamesTheModelWhereItDecided(t *testing.T) {
	got := suggest(t, seeded(t), affordance.Query{Name: "wakizashi", Actions: []string{"parry"}}).Affordances[0].Because
	if want := "the model alone: it is like sword, longsword, shortsword, broadsword"; !slices.Equal(got, []string{want}) {
		t.Errorf("the reasons are %q, want %q", got, want)
	}
}
