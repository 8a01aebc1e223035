package layout_test

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/layout"
	"github.com/kbd/kbd/internal/app/review"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/world"
)

func read(text []byte) (review.Findings, error) {
	file, err := world.Parse("level", text)
	return review.File(file, err, affordance.Bake)
}

func check(text []byte) (*outline.File, world.Problems, error) {
	found, err := read(text)
	if found.Baked == nil {
		return nil, found.Problems, err
	}
	return new(outline.Of(found.Baked)), found.Problems, err
}

// apply makes one edit, written as its op, its path with slashes if that isn't instances, and its value.
func apply(text, edit string) (string, error) {
	d, err := draft.New("level", []byte(text))
	if err != nil {
		return "", err
	}
	op, value, _ := strings.Cut(edit, " ")
	path := "instances"
	if op == "rename_all" {
		path, value, _ = strings.Cut(value, " ")
	}
	if d, err = layout.Apply(d, check, draft.Edit{Op: draft.Op(op), Path: strings.Split(path, "/"), Value: json.RawMessage(value)}); err != nil {
		return "", err
	}
	return string(d.Bytes()), nil
}

const rules = `kbd: 1
classes:
  dish: {}
  box: {is: [dish]}
  table: {supports: {class: dish, within: 1, height: 1.5}}
  tray: {is: [dish], supports: {class: dish, within: 0.3, height: 0.2}}
  door: {passable: 'true'}
  stairs: {}
instances:
`

const (
	west  = "west: {class: space, at: [-3, 0, 0], extent: [6, 6, 6]}"
	east  = "east: {class: space, at: [3, 0, 0], extent: [6, 6, 6]}"
	north = "north: {class: space, at: [-3, 6, 0], extent: [6, 6, 6]}"
	door  = "door: {class: door, joins: [west, east], at: [0, 1, 0]}"
	table = "table: {class: table, at: [0, 0, 0]}"
	soup  = "soup: {class: dish, at: [0.9, 0, 0.8]}"
)

func level(entries ...string) string { return rules + "  " + strings.Join(entries, "\n  ") + "\n" }

func TestOperations(t *testing.T) {
	type lines = []string
	const table2 = "table_2: {class: table, at: [1.2, 0, 0]}"
	for _, c := range []struct {
		name               string
		before, edit, want lines
	}{
		{
			"a table leaves its neighbour's soup alone",
			lines{table, table2, soup},
			lines{`move {"ids": ["table"], "by": [0, 5, 0]}`},
			lines{"table: {class: table, at: [0, 5, 0]}", table2, soup},
		},
		{
			"a table takes its own along, to a typed position too",
			lines{table, table2, soup},
			lines{`move {"ids": ["table_2"], "to": ["420 cm", 0, 1]}`},
			lines{table, "table_2: {class: table, at: [420 cm, 0, 1]}", "soup: {class: dish, at: [3.9, 0, 1.8]}"},
		},
		{
			"a grid of tables takes along what is on any of them",
			lines{"row: {class: table, grid: {count: [3, 1, 1], spacing: [4, 0, 0]}}", "soup: {class: dish, at: [8, 0, 1]}"},
			lines{`move {"ids": ["row"], "by": [0, 5, 0]}`},
			lines{"row: {class: table, grid: {count: [3, 1, 1], spacing: [4, 0, 0]}, at: [0, 5, 0]}", "soup: {class: dish, at: [8, 5, 1]}"},
		},
		{
			"a dish is put on a table, and falls off it",
			lines{table, soup},
			lines{`place {"class": "dish", "at": [0, 0.5, 0]}`, `move {"ids": ["soup"], "by": [2, 0, 0]}`},
			lines{table, "soup: {class: dish, at: [2.9, 0, 0]}", "dish: {class: dish, at: [0, 0.5, 0.8]}"},
		},
		{
			"what is under or over a table stays there, and a typed height is kept",
			lines{table, soup, "lamp: {class: dish, at: [0, 0, 2]}", "bucket: {class: dish}"},
			lines{`move {"ids": ["lamp", "bucket"], "by": [0.5, 0, 0]}`, `move {"ids": ["soup"], "to": [5, 0, 3]}`},
			lines{table, "soup: {class: dish, at: [5, 0, 3]}", "lamp: {class: dish, at: [0.5, 0, 2]}", "bucket: {class: dish, at: [0.5, 0, 0]}"},
		},
		{
			"what a deleted table bore falls, with what a deleted box held",
			lines{table, soup, "box: {class: box, at: [0, 0, 1]}", "key: {class: dish, in: box}", "lid: {class: dish, part_of: box}"},
			lines{`remove {"ids": ["table", "box"]}`},
			lines{"soup: {class: dish, at: [0.9, 0, 0]}", "key: {class: dish, at: [0, 0, 0]}"},
		},
		{
			"a copied table has its own dishes",
			lines{table, soup, "crumb: {class: dish, in: soup}\nrelations: [[soup, near, table]]"},
			lines{`duplicate {"ids": ["table"]}`},
			lines{
				table, soup, "crumb: {class: dish, in: soup}", "table_2: {class: table, at: [2.5, 0, 0]}", "soup_2: {class: dish, at: [3.4, 0, 0.8]}",
				"crumb_2: {class: dish, in: soup_2}\nrelations: [[soup, near, table], [soup_2, near, table_2]]",
			},
		},
		{
			"a copied room has its own contents, on free ground",
			lines{west, east, door, "key: {class: dish, in: west, at: [-3, 0, 0]}"},
			lines{`duplicate {"ids": ["west"]}`},
			lines{west, east, door, "key: {class: dish, in: west, at: [-3, 0, 0]}", strings.Replace(north, "north", "west_2", 1), "key_2: {class: dish, in: west_2, at: [-3, 6, 0]}"},
		},
		{
			"rooms take their door along",
			lines{west, east, door},
			lines{`move {"ids": ["west", "east"], "by": [0, 10, 0]}`},
			lines{"west: {class: space, at: [-3, 10, 0], extent: [6, 6, 6]}", "east: {class: space, at: [3, 10, 0], extent: [6, 6, 6]}", "door: {class: door, joins: [west, east], at: [0, 11, 0]}"},
		},
		{
			"a door stays in what is left of a shared wall",
			lines{west, east, door},
			lines{`move {"ids": ["east"], "by": [0, 4, 0]}`},
			lines{west, "east: {class: space, at: [3, 4, 0], extent: [6, 6, 6]}", "door: {class: door, joins: [west, east], at: [0, 2.5, 0]}"},
		},
		{
			"a door joins nothing once its rooms are apart",
			lines{west, east, door},
			lines{`move {"ids": ["east"], "by": [5, 0, 0]}`},
			lines{west, "east: {class: space, at: [8, 0, 0], extent: [6, 6, 6]}", "door: {class: door, at: [5, 1, 0], in: east}"},
		},
		{
			"and joins them again when they meet",
			lines{west, east, door},
			lines{`move {"ids": ["east"], "by": [5, 0, 0]}`, `move {"ids": ["east"], "by": [-5, 0, 0]}`},
			lines{west, east, "door: {class: door, at: [0, 1, 0], joins: [west, east]}"},
		},
		{
			"a door joins the rooms of the wall that it is dragged to, or placed at",
			lines{west, east, north, door},
			lines{`move {"ids": ["door"], "by": [-3, 1.7, 0]}`, `place {"class": "door", "at": [0.2, -1, 0]}`},
			lines{west, east, north, "door: {class: door, joins: [west, north], at: [-3, 3, 0]}", "door_2: {class: door, joins: [west, east], at: [0, -1, 0]}"},
		},
		{
			"a door goes to the wall of the rooms that it is told to join",
			lines{west, east, north, door},
			lines{`join {"ids": ["door"], "joins": ["west", "north"]}`},
			lines{west, east, north, "door: {class: door, joins: [west, north], at: [-0.5, 3, 0]}"},
		},
		{
			"stairs keep their storeys, and so does what is moved on one",
			lines{west, "attic: {class: space, at: [-3, 0, 5], extent: [4, 4, 4]}", "up: {class: stairs, joins: [west, attic], at: [-3, 0, 0]}", "key: {class: dish, in: west, at: [-5.5, 0, 0]}"},
			lines{`move {"ids": ["up", "key"], "by": [2, 0, 0]}`},
			lines{west, "attic: {class: space, at: [-3, 0, 5], extent: [4, 4, 4]}", "up: {class: stairs, joins: [west, attic], at: [-1, 0, 0]}", "key: {class: dish, in: west, at: [-3.5, 0, 0]}"},
		},
		{
			"a room in a room takes what is in it, and goes along with the outer one",
			lines{west, "key: {class: dish, in: west, at: [-4, 0, 0]}"},
			lines{`room {"at": [-4, 0, 0], "size": [2, 2, 6]}`, `door {"at": [-3, 0.2, 0]}`, `move {"ids": ["west"], "by": [6, 0, 0]}`},
			lines{
				strings.Replace(east, "east", "west", 1), "key: {class: dish, in: room, at: [2, 0, 0]}",
				"room: {class: space, at: [2, 0, 0], extent: [2, 2, 6]}", "door: {asset: door, joins: [west, room], at: [3, 0.2, 0]}",
			},
		},
		{
			"a deleted inner room leaves its contents in the outer one",
			lines{west, "closet: {class: space, at: [-4, 0, 0], extent: [2, 2, 6]}", "key: {class: dish, in: closet, at: [-4, 0, 0]}"},
			lines{`remove {"ids": ["closet"]}`},
			lines{west, "key: {class: dish, in: west, at: [-4, 0, 0]}"},
		},
		{
			"a resized room gives up and takes things, and keeps its door in its wall",
			lines{
				west, "closet: {class: space, at: [-3, 0, 0], extent: [2, 4, 6]}", "door: {class: door, joins: [west, closet], at: [-2, 0, 0]}",
				"key: {class: dish, in: closet, at: [-3, 1.5, 0]}", "cup: {class: dish, in: west, at: [-4.5, 0, 0]}",
			},
			lines{`resize {"ids": ["closet"], "size": [4, "2 m", 6]}`},
			lines{
				west, "closet: {class: space, at: [-3, 0, 0], extent: [4, 2 m, 6]}", "door: {class: door, joins: [west, closet], at: [-1, 0, 0]}",
				"key: {class: dish, in: west, at: [-3, 1.5, 0]}", "cup: {class: dish, in: closet, at: [-4.5, 0, 0]}",
			},
		},
		{
			"a thing goes to the room or the holder that is typed",
			lines{west, east, "box: {class: box, in: west, at: [-3, 0, 0]}", "key: {class: dish, in: west, at: [-4, 0, 0]}"},
			lines{`put {"ids": ["key"], "in": "box"}`, `put {"ids": ["box"], "in": "east"}`, `put {"ids": ["key"]}`},
			lines{west, east, "box: {class: box, in: east, at: [0.5, 0, 0]}", "key: {class: dish, in: east, at: [0.5, 0, 0]}"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			text, err := level(c.before...), error(nil)
			for _, edit := range c.edit {
				if text, err = apply(text, edit); err != nil {
					t.Fatal(err)
				}
			}
			if want := level(c.want...); text != want {
				t.Errorf("got\n%swant\n%s", strings.TrimPrefix(text, rules), strings.TrimPrefix(want, rules))
			}
		})
	}
}

func TestWhatCannotBeDoneIsRefused(t *testing.T) {
	text := level(west, east, door, table, soup)
	for edit, want := range map[string]string{
		`door {"at": [-6, 0, 0]}`:                       "a room on each side",
		`door {"at": [-3, 0, 0]}`:                       "a room on each side",
		`room {"at": [0, 0, 0], "size": [0.5, 4, 6]}`:   "at least a metre",
		`move {"ids": ["tabel"], "by": [1, 0, 0]}`:      `no instance "tabel"`,
		`move {"ids": ["table"], "by": [1, 0]}`:         "three numbers",
		`move {"ids": ["table"], "by": [1e308, 0, 0]}`:  "from the origin",
		`move {"ids": ["table"], "to": ["left", 0, 0]}`: "left",
		`move {"ids": ["table"]}`:                       "either by or to",
		`move {"ids": ["table"], "size": [1, 1, 1]}`:    `no "size"`,
		`move []`: "an object",
		`resize {"ids": ["west"], "size": [-1, 4, 6]}`:         "negative",
		`put {"ids": ["table"], "in": "soup"}`:                 "what it carries",
		`join {"ids": ["door"], "joins": ["west", "table"]}`:   "two different spaces",
		`place {"class": "tabel", "at": [0, 0, 0]}`:            `did you mean "table"`,
		`place {"class": "table"}`:                             "needs at",
		`place {"class": "table", "at": [1e300, -1e300, 0]}`:   "from the origin",
		`room {"at": [1e300, 0, 1e308], "size": [2, 2, 2]}`:    "from the origin",
		`rename_all instances/table "soup"`:                    "taken",
		`rename_all instances/table "self"`:                    "means something else",
		`rename_all instances/nothing "something"`:             "no such key",
		`resize {"ids": ["west", "east"], "size": [4, 4, 4]}`:  "one instance",
		`join {"ids": ["west"], "joins": ["west", "east"]}`:    "is a space",
		`put {"ids": ["door"], "in": "table"}`:                 "stays where it is",
		`place {"asset": "a", "class": "b", "at": [0, 0, 0] }`: "either",
	} {
		if _, err := apply(text, edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", edit, err, want)
		}
	}
}

func TestAssets(t *testing.T) {
	town, err := fs.ReadFile(fixtures.FS, "town.yaml")
	if err != nil {
		t.Fatal(err)
	}
	const rooms = "kbd: 1\ninstances:\n  " + west + "\n  " + east + "\n"
	for _, c := range []struct{ text, edit, want string }{
		{string(town), `move {"ids": ["fountain"], "by": [10, 11, 0]}`, "fountain: {asset: SM_Prop_Fountain_01, in: tavern, at: [-2, 11, 0]}"},
		{string(town), `move {"ids": ["vat"], "by": [0, -12, 0]}`, "vat: {asset: SM_Prop_Vat_01, in: street, at: [0, 0, 0]}"},
		{string(town), `move {"ids": ["tavern"], "by": [-4, 0, 0]}`, "tavern_door: {asset: SM_Bld_Door_01, at: [-6, 7, 0], joins: [tavern, street]}"},
		{string(town), `remove {"ids": ["home_1"]}`, "bard_bed: {asset: SM_Prop_Bed_01, in: street,"},
		{string(town), `duplicate {"ids": ["home_5"]}`, "joins: [home, street]}"},
		{rooms, `door {"at": [0, 0, 0], "assets": ["SM_Door_Frame_01", "SM_Door_Handle", "SM_Gate_01"]}`, "  gate: {asset: SM_Gate_01, joins: [west, east], at: [0, 0, 0]}\n"},
		{rooms, `place {"at": [0, 0, 0], "asset": "Props/SM_Chest_01.fbx"}`, "  chest: {asset: Props/SM_Chest_01.fbx, in: west, at: [0, 0, 0]}\n"},
		{"kbd: 1\nup: y\ninstances:\n  table: {asset: table}\n", `place {"at": [0, 0, 0.5], "asset": "SM_Food_Soup_01"}`, "soup: {asset: SM_Food_Soup_01, at: [0, 0.8, 0.5]}"},
		{"kbd: 1\ninstances:\n  a: {asset: SM_Apple}\n  b: {asset: crate, inventory: {SM_Apple: 2}}\n", `remove {"ids": ["a"]}`, "SM_Apple: {asset: SM_Apple}"},
	} {
		if got, err := apply(c.text, c.edit); err != nil || !strings.Contains(got, c.want) {
			added := slices.DeleteFunc(strings.Split(got, "\n"), func(line string) bool { return strings.Contains(c.text, line) })
			t.Errorf("%s: got %q, %v; want %s", c.edit, added, err, c.want)
		}
	}
}

func TestRenamingFollowsEveryMentionAndNothingElse(t *testing.T) {
	// In the text, @ is the instance, % is the class, and lamp is what only shares their name.
	const text = `kbd: 1
attributes: {lamp: {states: [lamp, torch]}, lit: {default: false}}
classes:
  %: {attributes: [lamp, lit], services: {light: {action: light, when: '@.lamp == "lamp" && is(self, "%")', do: [@.lit = true]}}}
  lantern: {is: [%]}
  keeper:
    can: [light]
    inventory: {%: 1}
    services: {fetch: {action: fetch, with: %, when: 'related(self, "lamp", @) && amount(self, "%") > 0', do: [{move: @, to: self}]}}
goals:
  tend: {for: {lamp: %}, want: lamp.lit}
  shine: {want: 'any("%", it.lit) && id("@").lit'}
scenario:
  player: ada
  triggers: {lit: {action: light, target: @, points: 1}}
instances:
  @: {class: %}
  ada: {class: keeper}
  wick: {class: lantern, in: @}
relations: [[ada, lamp, @]]
`
	named := func(instance, class string) string {
		return strings.NewReplacer("@", instance, "%", class).Replace(text)
	}
	for edit, want := range map[string]string{
		`rename_all instances/lamp "beacon"`: named("beacon", "lamp"),
		`rename_all classes/lamp "light"`:    named("lamp", "light"),
	} {
		if got, err := apply(named("lamp", "lamp"), edit); err != nil || got != want {
			t.Errorf("%s: got %v\n%s", edit, err, got)
		}
	}
	got, err := apply(named("lamp", "lamp"), `rename_all instances/lamp "Lamp.001"`)
	if _, problems, _ := check([]byte(got)); err != nil || problems.Err() != nil || !strings.Contains(got, `id("Lamp.001").lit = true`) {
		t.Errorf("got %v, %v\n%s", err, problems, got)
	}
}
