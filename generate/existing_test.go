package generate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/world"
)

const drawnByHand = `kbd: 1
include: [std]
up: y
models: {piano: {size: [1.5, 1.2, 0.7]}, table: {size: [1.5, 0.75, 0.85]}, door: {size: [1, 2.1, 0.1]}}
instances:
  outside: {class: space, at: [10, 0, 0], extent: [30, 3, 30]}
  # The designer's own.
  Dining_Room_02: {class: space, at: [10, 0, 0], extent: [8, 3, 7]}
  wall: {asset: wall, in: outside, at: [10, 0, -3.5], extent: [8.2, 3, 0.2]}
  wall_2: {asset: wall, in: outside, at: [6, 0, 0], rotation: [0, 90, 0], extent: [6.8, 3, 0.2]}
  wall_3: {asset: wall, in: outside, at: [14, 0, 0], rotation: [0, 90, 0], extent: [6.8, 3, 0.2]}
  wall_4: {asset: wall, in: outside, at: [7.7, 0, 3.5], extent: [3.6, 3, 0.2]}
  wall_5: {asset: wall, in: outside, at: [12.3, 0, 3.5], extent: [3.6, 3, 0.2]}
  door: {asset: door, joins: [Dining_Room_02, outside], at: [10, 0, 3.5]}
  piano: {asset: piano, in: Dining_Room_02, at: [12.5, 0, -2], rotation: [0, 30, 0]}
  table: {asset: table, in: Dining_Room_02, at: [8, 0, 0]}
`

func change(text, room string, o generate.Options) (*generate.Level, error) {
	return generator().Change([]byte(text), must(world.Parse("level", []byte(text))), room, o)
}

func TestARoomIsFurnishedAroundWhatIsThere(t *testing.T) {
	for seed := range *seeds {
		l := must(change(drawnByHand, "Dining_Room_02", generate.Options{Assets: toyKit(), Seed: seed}))
		if found := faults(l.Text); len(found) > 0 || l.Place != "dining_room" || l.Things < 10 {
			t.Errorf("%s with %d things: %v", l.Place, l.Things, found)
		}
		if _, own, _ := strings.Cut(drawnByHand, "instances:"); !strings.Contains(string(l.Text), own) {
			t.Errorf("the designer's lines have changed:\n%s", l.Text)
		}
		has(t, l.Text, `(chair|stool).glb, in: Dining_Room_02, at: \[[78]\.\d+, 0, -?0\.\d+\]`)
	}
}

func TestARoomIsFurnishedInItsWorldsAxes(t *testing.T) {
	l := must(change("kbd: 1\ninstances:\n  den: {class: space, at: [0, 20, 4.5], extent: [5, 4, 3]}\n  cat: {asset: cat, in: den, at: [0, 20, 3]}\n", "den", generate.Options{Place: "bedroom"}))
	has(t, l.Text, `bed: \{asset: bed, in: den, at: \[[-\d.]+, (19|20|21)[.\d]*, 3\]`)
	if err := engine.Check(must(affordance.Bake(must(world.Parse("level", l.Text)))).File).Err(); err != nil {
		t.Error(err)
	}
}

func TestAFilterLeavesWhatRulesName(t *testing.T) {
	l := must(change(drawnByHand+"  ada: {asset: cook}\n  bob: {asset: cook}\ngoals: {greet: {want: ada.hunger < 5}}\n", "", generate.Options{Filters: []string{"abandoned"}}))
	has(t, l.Text, `ada: `, `!bob: `)
}

func TestWhatCannotBeFurnishedIsRefused(t *testing.T) {
	for want, args := range map[string][2]string{
		`unknown room "Dining_Room_2"; the nearest are Dining_Room_02`: {"Dining_Room_2", ""},
		`name a place`:    {"outside", ""},
		`is a settlement`: {"outside", "village"},
		`needs an extent`: {"attic", "bedroom"},
		`name a room`:     {"", ""},
	} {
		if _, err := change(drawnByHand+"  attic: {class: space}\n", args[0], generate.Options{Place: args[1]}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnExportedLevelImportsAsItWas(t *testing.T) {
	text := sound(t, generate.Options{Assets: toyKit(), Place: "village", People: new(4), Filters: []string{"night"}}).Text
	file := must(world.Parse("village.yaml", text))
	scene := must(level.NewExport(text, file, func(string) string { return "" }))
	for name, data := range map[string][]byte{"a.glb": must(scene.GLTF(os.ReadFile, true)), "a.tscn": scene.Godot(nil)} {
		imported, summary, err := must(level.Read(name, data, level.Options{})).Into(nil, nil)
		if err != nil || len(summary.Warnings) > 0 {
			t.Fatal(name, err, summary.Warnings)
		}
		again, byID := must(world.Parse("village.yaml", imported)), map[string]*world.Instance{}
		for _, inst := range again.Instances {
			byID[inst.ID.Value] = inst
		}
		for i, inst := range file.Instances[:min(len(file.Instances), len(again.Instances))] {
			again.Instances[i] = byID[inst.ID.Value]
		}
		want, got := strings.Split(string(must(file.Marshal())), "\n"), strings.Split(string(must(again.Marshal())), "\n")
		for i := range max(len(want), len(got)) {
			if i >= min(len(want), len(got)) || want[i] != got[i] {
				t.Fatalf("%s: line %d is %q, and was %q", name, i, got[i:min(i+3, len(got))], want[i:min(i+3, len(want))])
			}
		}
	}
}
