package generate_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/world"
)

// sound generates a level, and holds it to the independent check and to the planner's proof.
func sound(t *testing.T, o generate.Options) *generate.Level {
	t.Helper()
	l, err := generator().Generate(t.Context(), o)
	if err != nil {
		t.Fatalf("%s, seed %d: %v", o.Place, o.Seed, err)
	}
	if found := append(faults(l.Text), l.Unmet...); len(found) > 0 {
		t.Errorf("%s, seed %d: %s", l.Place, o.Seed, strings.Join(found[:min(len(found), 5)], "; "))
	}
	if o.People != nil && l.People != *o.People && o.Filters == nil {
		t.Errorf("%s, seed %d, has %d people, and not %d", l.Place, o.Seed, l.People, *o.People)
	}
	return l
}

func has(t *testing.T, text []byte, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		pattern, lacks := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile(pattern).Match(text) == lacks {
			t.Errorf("%q is there: %v", pattern, lacks)
		}
	}
}

func TestLevelsAreSoundForEverySeed(t *testing.T) {
	for seed := range *seeds {
		for _, place := range []string{"tavern", "restaurant", "village"} {
			sound(t, generate.Options{Assets: toyKit(), Place: place, People: new(3 + 4*int(seed%5)), Seed: seed})
		}
		sound(t, generate.Options{Assets: officeKit, Seed: seed})
	}
}

func TestRealKitsAreSoundForEverySeed(t *testing.T) {
	dungeon, restaurant := realKit(t, "dungeon", "characters"), realKit(t, "restaurant", "characters")
	for seed := range *seeds {
		sound(t, generate.Options{Assets: restaurant, Place: "restaurant", Seed: seed})
		sound(t, generate.Options{Assets: dungeon, Place: "tavern", Seed: seed})
		sound(t, generate.Options{Assets: slices.Concat(dungeon, restaurant[:len(restaurant)*int(seed%2)]), Place: "village", Seed: seed})
	}
}

func TestEveryPlaceIsSound(t *testing.T) {
	places, _ := generator().Names()
	for i, place := range places {
		o := generate.Options{Place: place, Seed: uint64(i)}
		if place == "town" || place == "village" {
			o.People = new(10)
		}
		sound(t, o)
	}
}

func TestAPlaceIsAnyWordForOne(t *testing.T) {
	for word, want := range map[string]string{
		"Pub": `bar: `, "inns": `keg: `, "old country inn": `keg: `, "hamlet": `cottage: `, "hospital": `sickbed: `, "cafe": `waiter: `,
		"temple": `altar: `, "museum": `museum: \{class: space`, "mansion": `living_room: `, "Living Room": `sofa: `, "space station": `console: `,
	} {
		has(t, sound(t, generate.Options{Place: word, People: new(4)}).Text, want)
	}
}

func TestTheKitChoosesThePlaceAndTheCast(t *testing.T) {
	l := sound(t, generate.Options{Assets: officeKit})
	if l.Place != "office" {
		t.Errorf("the place is %s", l.Place)
	}
	has(t, l.Text, `asset: SM_Chr_Cleaner_Male_01, in`, `asset: SM_Prop_Office_Chair_01`, `asset: SM_Bld_Wall_Window_01`, `floor: SM_Bld_Floor_Carpet_01`)
}

func TestAKitIsMeasuredAndWhatItLacksIsMarked(t *testing.T) {
	l := sound(t, generate.Options{Assets: toyKit(), Place: "tavern", Filters: []string{"feast"}})
	has(t, l.Text,
		`chair.glb: \{scale: 0.5, pivot: \[0.5, 0, 0.5\], turn: 90, size: \[0.5, 0.9, 0.5\]\}`,
		`burger.glb: \{scale: 0.17,`, `floor_wood.glb: \{scale: 0.5, pivot: \[2, 0.2, 2\]`,
		`bed: \{placeholder: true`, `asset: Knight.glb, concept: bartender.n.01`, `asset: wall_doorway.glb`, `asset: door.glb, joins`,
		`!wall_corner|_broken|_cracked|_dirty`, `!asset: table_tablecloth.glb, in`)
	if !slices.Equal(l.Placeholders, []string{"bed", "fireplace"}) {
		t.Errorf("the placeholders are %v", l.Placeholders)
	}
}

func TestOneSeedGivesOneLevel(t *testing.T) {
	o := generate.Options{Assets: toyKit(), Place: "village", People: new(6), Seed: 7, Filters: []string{"after_feast"}}
	first := sound(t, o).Text
	if slices.Reverse(o.Assets); !bytes.Equal(first, sound(t, o).Text) {
		t.Error("the same seed gave another level")
	}
	if o.Seed++; bytes.Equal(first[80:], sound(t, o).Text[80:]) {
		t.Error("another seed gave the same level")
	}
}

func TestFiltersFinishALevel(t *testing.T) {
	for filter, want := range map[string][]string{
		"night":         {`start: '22:00`, `asset: candle_lit.glb.*lit: true`, `!asset: candle.glb`},
		"abandoned":     {`!Knight.glb, concept`, `!owns`, `asset: table_broken.glb`, `asset: wall_cracked.glb`, `dust: 100`, `litter: `},
		"after a feast": {`asset: plate_dirty.glb`, `asset: bottle.glb, in: \w+, at: \[[-\d.]+, 0,`, `fatigue: 80`},
	} {
		has(t, sound(t, generate.Options{Assets: toyKit(), Place: "tavern", Seed: 2, Filters: []string{filter}}).Text, want...)
	}
}

const ownRules = `kbd: 1
include: [std]
placements:
  idol: {assets: [Zorblax*], against: back, clearance: 1, places: [shrine]}
  barrel: {concepts: [barrel.n.02], on: [nothing]}
places:
  shrine: {is: room, area: 30, needs: {table: 1 each}, has: {barrel: 3}, people: {villager: rest}}
filters:
  bare: {steps: [{for: [chair, stool], remove: true}]}
`

func TestADesignerAddsAndOverrules(t *testing.T) {
	g := must(generatorFor(must(world.Parse("rules", []byte(ownRules)))))
	l := must(g.Generate(t.Context(), generate.Options{
		Assets: append(toyKit(), block("Zorblax_01", 1, 2, 1)), Place: "shrine", People: new(0), Filters: []string{"bare"}, Include: []string{"my rules.yaml"},
	}))
	has(t, l.Text, `include: \[std, "my rules.yaml"\]`, `idol: \{asset: Zorblax_01.glb`, `table: \{`, `!asset: barrel`, `!asset: (chair|stool)`)
}

func TestMistakesInRulesHaveTheirPlaces(t *testing.T) {
	for rules, want := range map[string]string{
		`placements: {a: {around: [tabel]}}`:          `rules:2:27: unknown placement "tabel"; did you mean "table"`,
		`placements: {a: {concepts: [no.n.99]}}`:      `unknown concept "no.n.99"`,
		`placements: {a: {clearance: -1}}`:            `are from 0 to 20`,
		`places: {a: {is: b}, b: {is: a}}`:            `a is itself`,
		`places: {a: {has: {table: lots}}}`:           `the count of table is "lots"`,
		`places: {a: {has: {table: 1 per 0 m2}}}`:     `the count of table`,
		`filters: {a: {steps: [{chance: often}]}}`:    `a chance is a number`,
		`filters: {a: {starts: late}}`:                `a time of day`,
		`filters: {a: {steps: [{set: {dusst: 10}}]}}`: `unknown attribute "dusst"`,
	} {
		if _, err := generatorFor(must(world.Parse("rules", []byte("kbd: 1\n"+rules))).WithStd()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", rules, err)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	for want, o := range map[string]generate.Options{
		`unknown place "tavren"; the nearest are tavern,`: {Place: "tavren"},
		`unknown place "banana"`:                          {Place: "banana"},
		`unknown filter "nigth"; the nearest are night,`:  {Filters: []string{"nigth"}},
		`from 0 to 1000 people, not -1`:                   {People: new(-1)},
		`nothing in the kit belongs`:                      {Assets: named("xyzzy qwfp")},
		`flat: its bounds have no size`:                   {Assets: []generate.Asset{{Name: "flat", Shape: &level.Shape{}}}},
		`the limit is 20000`:                              {Assets: make([]generate.Asset, generate.MaxAssets+1)},
	} {
		if _, err := generator().Generate(t.Context(), o); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOddNamesStayText(t *testing.T) {
	name := "Möbel/\"chair\": {a, b} #1\n.fbx"
	l := sound(t, generate.Options{Assets: []generate.Asset{{Name: name}, {Name: "null"}}, Place: "dining room", People: new(2)})
	_, things := boxesOf(l.Text)
	if !slices.ContainsFunc(things, func(b box) bool { return b.asset == strings.ReplaceAll(name, "\n", " ") }) {
		t.Errorf("the chair is missing from\n%s", l.Text)
	}
}

func TestTheProofNamesWhoCannotLive(t *testing.T) {
	g := must(generatorFor(must(world.Parse("rules", []byte("kbd: 1\nplaces: {pit: {is: room, meets: [eat, drink, sleep], people: {blacksmith: rest}}}"))).WithStd()))
	unmet := strings.Join(must(g.Generate(t.Context(), generate.Options{Assets: named("wall"), Place: "pit", People: new(1)})).Unmet, "\n")
	has(t, []byte(unmet), `blacksmith can't eat`, `blacksmith can't drink`, `blacksmith can't sleep`, `blacksmith can't work`)
}

func TestTheCheckFindsFaults(t *testing.T) {
	got := strings.Join(faults([]byte(`kbd: 1
models: {a: {size: [1, 1, 1]}}
instances:
  outside: {class: space, extent: [20, 3, 20]}
  cell: {class: space, extent: [4, 3, 4]}
  wall: {asset: a, at: [0, 0, -2], extent: [4.2, 3, 0.2]}
  wall_2: {asset: a, at: [-2, 0, 0], extent: [0.2, 3, 3.8]}
  wall_3: {asset: a, at: [2, 0, 0], extent: [0.2, 3, 3.8]}
  door: {asset: a, at: [0, 0, 2], extent: [4.2, 3, 0.2], joins: [cell, outside]}
  crate: {asset: a, in: cell, at: [0, 0, 1.3]}
  chair: {asset: a, in: cell, at: [-1.3, 0, -1.3]}
  box: {asset: a, in: cell, at: [-1, 0.5, -1]}
`)), "\n")
	has(t, []byte(got), `crate blocks door`, `box overlaps chair`, `box floats`, `chair faces no table`, `chair is out of reach`)
}
