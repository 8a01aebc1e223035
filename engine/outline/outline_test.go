package outline_test

import (
	"encoding/json"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/world"
)

const describedWorld = `kbd: 1
attributes:
  warmth: {unit: °C, min: -50}
  power: {default: 1}
  hardness: {}
materials:
  iron: {attributes: {hardness: 4}}
classes:
  thing: {attributes: {warmth: 5, power: 2}, can: [poke]}
  stove:
    is: [thing]
    material: iron
    attributes: {power: 30}
    services:
      load: {action: poke}
      light: {action: poke, after: [load]}
      heat:
        during:
          - each: thing
            within: 6 m
            do: ['it.warmth += self.power * log10(elapsed()) - distance(self, it) / 1 m']
instances:
  hall: {class: space, extent: [4, 6, 3]}
  stove: {class: stove, in: hall, at: [1, 50 cm, 0]}
  odd: {class: nonesuch}
`

func parsed(t testing.TB, text string) *world.File {
	t.Helper()
	f, err := world.Parse("w", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAnOutlineSurvivesMistakes(t *testing.T) {
	got, _ := json.Marshal(outline.Of(parsed(t, describedWorld)))
	for _, want := range []string{
		`{"name":"warmth","type":"number","min":-50,"unit":"°C","default":0}`,
		`{"name":"stove","file":"w","line":10,"parents":["thing"],"lineage":["stove","thing"],"acts":true`,
		`{"id":"hall","class":"space","file":"w","line":23,"at":[0,0,0],"extent":[4,6,3],`,
		`"in":"hall","at":[1,0.5,0],"position":[1,0.5,0],"space":"hall","moves_with":["hall"]}`, `{"id":"odd","class":""`,
	} {
		if !strings.Contains(string(got), want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestAClassSaysWhatComesFromWhere(t *testing.T) {
	f := parsed(t, describedWorld)
	stove, err := outline.DescribeClass(f, "stove")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, m := range stove.Members {
		got = append(got, strings.Join([]string{m.Key, m.Name, m.Value, m.From}, "|"))
		if m.Name == "light" && string(m.Service) != `{"action": "poke", "after": ["load"]}` {
			t.Errorf("light is %s", m.Service)
		}
	}
	want := []string{
		"attribute|warmth|5|thing", "attribute|power|30|stove", "service|load||stove", "service|light||stove", "service|heat||stove",
		"material||iron|stove", "attribute|hardness|4|iron", "can|poke||thing",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if _, err := outline.DescribeClass(f, "stoev"); err == nil || !strings.Contains(err.Error(), `did you mean "stove"`) {
		t.Errorf("got %v", err)
	}
}

func TestWhatASurfaceSupportsIsToldInWords(t *testing.T) {
	table, err := outline.DescribeClass(parsed(t, "kbd: 1\nclasses: {cup: {}, table: {supports: {class: cup, within: 50 cm, height: 2}}}"), "table")
	if err != nil || len(table.Members) != 1 || table.Members[0].Value != "cup, within 0.5 m, up to 2 m above" {
		t.Errorf("got %+v, %v", table.Members, err)
	}
}

func TestAFormulaIsPlottedAgainstDistanceAndTime(t *testing.T) {
	stove, _ := outline.DescribeClass(parsed(t, describedWorld), "stove")
	if len(stove.Plots) != 2 {
		t.Fatalf("got %+v", stove.Plots)
	}
	distance, time := stove.Plots[0], stove.Plots[1]
	late, near := distance.Curves[2], time.Curves[0]
	if end := late.Points[len(late.Points)-1]; late.Label != "after 60 s" || end[0] != 6 || math.Abs(end[1]-(30*math.Log10(60)-6)) > 1e-4 {
		t.Errorf("%s ends at %v", late.Label, end)
	}
	// The logarithm has no value at the start.
	if near.Points[0] != [2]float64{1, 0} || near.Points[9] != [2]float64{10, 30} || time.Y != "change of warmth" || time.Unit != "°C" {
		t.Errorf("got %+v", time)
	}
}

// An editor asks about a file after every key stroke, so nearly all that it shows is broken.
func FuzzDescribe(f *testing.F) {
	names, _ := fs.Glob(fixtures.FS, "services/*.yaml")
	for _, name := range names {
		data, _ := fixtures.FS.ReadFile(name)
		f.Add(string(data))
	}
	f.Add(describedWorld)
	f.Add("kbd: 1\nattributes: {a: {states: []}}\nclasses: {c: {attributes: [a], supports: {class: x}, services: {s: {action: a, target: y}}}}")
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := world.Parse("w", []byte(text))
		if file == nil {
			return
		}
		classes := outline.Of(file).Classes
		for _, c := range classes[max(0, len(classes)-8):] {
			described, err := outline.DescribeClass(file, c.Name)
			if err == nil {
				_, err = json.Marshal(described)
			}
			if err != nil {
				t.Errorf("%s: %v", c.Name, err)
			}
		}
	})
}

func TestAnOutlineSaysHowThingsAreDrawn(t *testing.T) {
	o := outline.Of(parsed(t, `kbd: 1
actions: {poke: {animation: reach}}
models: {kit/Chair.glb: {scale: 0.5, size: [50 cm, 1, 0.5], turn: 90, clips: {poke: Jab}}}
classes: {chair: {model: kit/Chair.glb}}
instances: {chair: {class: chair, rotation: [0, 0, 45]}}
`))
	got, _ := json.Marshal([]any{o.Models, o.Animations, o.Instances[0].Rotation})
	const want = `[[{"name":"kit/Chair.glb","size":[0.5,1,0.5],"scale":0.5,"turn":90,"clips":{"poke":"Jab"}}],{"poke":"reach"},[0,0,45]]`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}
