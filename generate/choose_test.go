package generate_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/world"
)

var (
	hospitalKit = named(`Wall_Plain Floor_Vinyl Door_Swing Hospital_Bed_A UCX_Hospital_Bed_A Operating_Table Stretcher_Folding Wheelchair_A Waiting_Chair
		Reception_Desk Sink_Steel Morgue_Fridge XRayViewer IVStand Doctor_F Nurse_M Patient_Old`)
	frontierKit = named(`Bld_Saloon Bld_Church Bld_Jail Wall_Planks Floor_Planks Door_Wood Bar_Counter Table_Round Chair_Wood Bed_Iron Stove_Iron Barrel
		Trough_01 Safe_Iron Coffin Lantern Chandelier Stagecoach Chr_Sheriff Chr_Bartender Chr_Cowboy Chr_Outlaw`)
	stationKit = named(`hallway_wall corridor_floor console_main bunk_bed table_steel chair_crew barrel_fuel rocket_base astronaut robot_repair android`)
)

func notesOf(l *generate.Level) []byte { return []byte(strings.Join(l.Notes, "\n")) }

func count(text []byte, pattern string) int {
	return len(regexp.MustCompile(pattern).FindAll(text, -1))
}

func TestAHospitalHasItsOwnBedsAndTrades(t *testing.T) {
	for seed := range *seeds {
		l := sound(t, generate.Options{Assets: hospitalKit, Place: "hospital", People: new(8), Seed: seed})
		has(t, l.Text, `asset: Hospital_Bed_A, in: ward`, `asset: Operating_Table, in: surgery`, `asset: Doctor_F, in: surgery`, `asset: Waiting_Chair, in: hospital`,
			`!(Doctor_F|Nurse_M|Patient_Old|Wheelchair_A), concept`, `!asset: (UCX|Morgue)`, `!asset: Operating_Table, in: ward`, `!bed: \{placeholder`)
		if patients, abed := count(l.Text, `asset: Patient_Old`), count(l.Text, `\[patient\w*, owns, sickbed`); patients == 0 || abed != patients {
			t.Errorf("%d of %d patients have a bed in a ward", abed, patients)
		}
		if a, b := count(l.Text, `asset: XRayViewer`), count(l.Text, `asset: IVStand`); max(a, b) > 1 {
			t.Errorf("the doubtful props are there %d and %d times", a, b)
		}
	}
}

func TestTheKitsPeriodAndBuildingsDecideATown(t *testing.T) {
	for seed := range *seeds {
		has(t, sound(t, generate.Options{Assets: frontierKit, Place: "town", People: new(12), Seed: seed}).Text,
			`tavern: \{class`, `church: \{class`, `jail_cell: \{class`, `sheriff: \{asset: Chr_Sheriff, in`, `trough: \{asset: Trough_01`, `asset: Stagecoach`,
			`!computer|toilet|office|clinic`, `!(Chr_Sheriff|Chr_Bartender|Safe_Iron), concept`, `!(Chandelier|Coffin), in: \w*(storeroom|bedchamber)`,
			`Table_Round: \{size: \[1.13, 0.75, 1.13\]`)
	}
	has(t, sound(t, generate.Options{Place: "medieval town", People: new(6)}).Text, `tavern: \{class`, `!asset: (computer|fridge)`)
	has(t, sound(t, generate.Options{Assets: frontierKit, Place: "office", People: new(3)}).Text, `!computer|toilet`)
	has(t, sound(t, generate.Options{Place: "town", People: new(6)}).Text, `home_2_kitchen: \{class`, `home_living_room: \{class`)
}

func TestAGuardHasAPostInAKitWithoutDoors(t *testing.T) {
	for _, place := range []string{"armory", "jail", "police station"} {
		sound(t, generate.Options{Assets: named("wall"), Place: place, People: new(2)})
	}
}

func TestPrisonersSleepInCells(t *testing.T) {
	text := sound(t, generate.Options{Assets: frontierKit, Place: "jail", People: new(3)}).Text
	has(t, text, `asset: Chr_Sheriff, in: jail`, `prisoner: \{.*in: cell`)
	bed := regexp.MustCompile(`\[prisoner, owns, (\w+)`).FindSubmatch(text)[1]
	has(t, text, fmt.Sprintf(` %s: \{asset: Bed_Iron, in: cell`, bed))
}

func TestTheKitsOwnAssetComesFirst(t *testing.T) {
	l := sound(t, generate.Options{Assets: named(`Wall Floor Desk Swivel_Chair Table Microwave Sink Toilet Laptop Ceiling_Lamp Ceiling_Tile Bed`), Place: "office"})
	has(t, l.Text, `asset: Microwave`, `asset: Toilet`, `asset: Ceiling_Lamp`, `!Ceiling_Tile`, `!(chair|stove): \{placeholder`)
	has(t, sound(t, generate.Options{Assets: stationKit, Place: "spaceship"}).Text, `floor: corridor_floor`, `!barrel_fuel, concept`, `!rocket_base`)
}

func TestCharactersAreNeverProps(t *testing.T) {
	for _, place := range []string{"spaceship", "laboratory", "factory"} {
		has(t, sound(t, generate.Options{Assets: stationKit, Place: place}).Text, `!robot_repair|android`)
	}
}

func TestAPivotMayBeAnywhere(t *testing.T) {
	for _, lift := range []float64{-3, -0.5, 0.4, 2, 4, 50} {
		kit := append(toyKit(), block("bed", 1, 0.5, 2), block("wardrobe", 1, 2, 0.6), block("stove", 0.6, 0.9, 0.6))
		for _, a := range kit {
			a.Shape.Min[1], a.Shape.Max[1] = a.Shape.Min[1]+lift, a.Shape.Max[1]+lift
			for i := range a.Shape.Tops {
				a.Shape.Tops[i] += lift
			}
		}
		l := sound(t, generate.Options{Assets: kit, Place: "home", People: new(2)})
		for _, name := range []string{"bed", "wardrobe", "stove", "table", "wall"} {
			has(t, l.Text, `asset: `+name+`.glb, in: \w+, at: \[[-\d.]+, 0,`)
		}
	}
}

func TestShelvesThatWereModelledOnAWallHangThere(t *testing.T) {
	shelves := block("shelves", 1.5, 2, 0.4)
	shelves.Shape.Min[1] = 1.1
	has(t, sound(t, generate.Options{Assets: append(toyKit(), shelves), Place: "tavern", People: new(2)}).Text, `!asset: shelves.glb, in: \w+, at: \[[-\d.]+, 0,`)
}

func TestTheDefaultPlaceIsLivable(t *testing.T) {
	for _, names := range []string{"boulder stool", "anvil", "gravestone", "tent", "haystack", "microscope", "throne"} {
		sound(t, generate.Options{Assets: named(names)})
	}
	g := must(generatorFor(must(world.Parse("rules", []byte(`kbd: 1
placements: {idol: {assets: [Zorblax], places: [pit]}}
places: {pit: {is: room, usual: 1, meets: [eat, drink, sleep], people: {blacksmith: rest}}}`))).WithStd()))
	if l := must(g.Generate(t.Context(), generate.Options{Assets: named("Zorblax")})); l.Place != "home" || len(l.Unmet) > 0 {
		t.Errorf("got a %s, with %v", l.Place, l.Unmet)
	}
}

func TestNotesSayWhatADesignerWouldNotExpect(t *testing.T) {
	has(t, notesOf(sound(t, generate.Options{Place: "cinema", People: new(2)})), `"cinema" has no rules of its own, and is laid out as a theater`, `!unused`)
	station := sound(t, generate.Options{Place: "Police Station"})
	has(t, slices.Concat(station.Text, notesOf(station)), `cell: \{class`, `!torch|shield|laid out as`)
	has(t, notesOf(sound(t, generate.Options{Assets: named("bed submarine Qwfp_01"), Place: "bedroom"})), `(?m)unused: Qwfp_01, submarine$`)
	g := must(generatorFor(must(world.Parse("rules", []byte(ownRules)))))
	has(t, notesOf(must(g.Generate(t.Context(), generate.Options{Place: "shrine"}))), `"Zorblax\*" of the placement idol fits none`)
}

func TestARoomGetsOneOfEachNeedFirst(t *testing.T) {
	const level = "kbd: 1\nup: y\ninstances:\n  room: {class: space, extent: [%v, 3, %v]}\n%s"
	kit := named("stove sink fridge table chair bed nightstand bookcase book")
	for seed := range *seeds {
		o := generate.Options{Assets: kit, Place: "kitchen", Seed: seed}
		l := must(change(fmt.Sprintf(level, 5, 4, "  mine: {asset: Fridge_Old, at: [-2, 0, -1.5]}\n  board: {asset: Table_Oak, in: room}\n"), "room", o))
		if has(t, l.Text, `stove: `, `sink: `, `!stove_2|asset: (fridge|table)`); len(l.Notes) > 0 {
			t.Error(l.Notes)
		}
		o.People = new(80)
		l = must(change(fmt.Sprintf(level, 3, 2.5, ""), "room", o))
		has(t, slices.Concat(l.Text, notesOf(l)), `stove: `, `sink: `, `fridge: `, `room has no room for another stove`)
	}
	_, err := change(fmt.Sprintf(level, 1.5, 1.5, ""), "room", generate.Options{Assets: kit, Place: "bedroom"})
	if want := "room can't be furnished as a bedroom: it has no room for the bed"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
