package level_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/importers/level"
)

// house is a map of two rooms and a door, with a chair and a lamp at these x.
func house(chair, lamp int) string {
	return fmt.Sprintf(`<map tilewidth="1" tileheight="1"><objectgroup>
<object id="1" name="hall" type="space" width="10" height="4"/><object id="2" name="attic" type="space" x="10" width="10" height="4"/>
<object id="3" name="door" x="10" y="2"><properties><property name="joins" value="hall, attic"/></properties></object>
<object id="4" name="chair" x="%d" y="2"/><object id="5" name="lamp" x="%d" y="2"/></objectgroup></map>`, chair, lamp)
}

// holds checks that a world has each line, and not those that start with a minus.
func holds(t *testing.T, text string, lines ...string) {
	t.Helper()
	got := "\n" + listing(t, text) + "\n"
	for _, line := range lines {
		if start, absent := strings.CutPrefix(line, "-"); absent && strings.Contains(got, "\n"+start) || !absent && !strings.Contains(got, "\n"+line+"\n") {
			t.Errorf("%q doesn't hold for%s", line, got)
		}
	}
}

func TestEditsOfIdsAndPlacesAreFollowed(t *testing.T) {
	const chair, attic = "  chair: {asset: chair, in: hall, at: [1, 0, 2]}\n", "  attic: {class: space, at: [15, 0, 2], extent: [10, 3, 4]}\n"
	first, _ := into(t, "", "a.tmx", house(1, 11), level.Options{})
	for name, c := range map[string]struct {
		edits []string
		next  string
		want  []string
	}{
		"renamed":            {[]string{"  chair:", "  throne:"}, house(2, 11), []string{"throne: chair [2 0 2] in hall", "-chair"}},
		"renamed and moved":  {[]string{"  chair:", "  throne:", "[1, 0", "[3, 0"}, house(2, 11), []string{"throne: chair [3 0 2] in hall", "-chair"}},
		"renamed and recast": {[]string{"  chair: {asset: chair", "  throne: {asset: throne"}, house(2, 11), []string{"throne: throne [2 0 2] in hall"}},
		"names swapped":      {[]string{"  chair:", "  x:", "  lamp:", "  chair:", "  x:", "  lamp:"}, house(2, 12), []string{"lamp: chair [2 0 2] in hall", "chair: lamp [12 0 2] in attic"}},
		"a room renamed everywhere": {
			[]string{"  attic:", "  loft:", "hall, attic", "hall, loft", "in: attic", "in: loft"}, house(12, 2),
			[]string{"chair: chair [12 0 2] in loft", "lamp: lamp [2 0 2] in hall", "door: door [10 0 2] joins hall loft"},
		},
		"only a room's key renamed": {[]string{"  attic:", "  loft:"}, house(1, 11), []string{"lamp: lamp [11 0 2] in loft", "door: door [10 0 2] joins hall loft"}},
		"a room deleted":            {[]string{attic, ""}, house(12, 11), []string{"chair: chair [12 0 2]", "lamp: lamp [11 0 2]", "door: door [10 0 2] in hall extent 1 2.1 1", "-attic"}},
		"another of its kind added": {
			[]string{chair, "", "\n\n#=#", "\n  mine: {asset: chair}\n\n#=#"}, house(2, 11), []string{"mine: chair []", "-chair"},
		},
		"moved within its room": {[]string{"[1, 0", "[3, 0"}, house(12, 11), []string{"chair: chair [3 0 2] in hall"}},
		"moved out of its room": {[]string{"[1, 0", "[13, 0"}, house(12, 11), []string{"chair: chair [13 0 2] in attic"}},
		"put into something":    {[]string{"chair, in: hall", "chair, in: lamp"}, house(2, 11), []string{"chair: chair [1 0 2] in lamp"}},
	} {
		t.Run(name, func(t *testing.T) {
			text, _ := into(t, edit(t, first, c.edits...), "a.tmx", c.next, level.Options{})
			holds(t, text, c.want...)
			if again, summary := into(t, text, "a.tmx", c.next, level.Options{}); again != text || len(summary.Kept)+len(summary.Notes) > 0 {
				t.Errorf("one more import gives %v\n%s", summary, again)
			}
		})
	}
}

func TestSettingsAreRemembered(t *testing.T) {
	text, _ := into(t, "", "a.tmx", house(2, 12), level.Options{Scale: 0.5, Skip: []string{"l*p"}})
	text, _ = into(t, text, "a.tmx", house(4, 12), level.Options{})
	holds(t, text, "chair: chair [2 0 1] in hall", "-lamp")
	text, _ = into(t, text, "a.tmx", house(4, 12), level.Options{Scale: 1, Skip: []string{""}})
	holds(t, text, "chair: chair [4 0 2] in hall", "lamp: lamp [12 0 2] in attic")
}

// The first release wrote this with --scale 0.3 --tiles, and the barrel has been renamed since.
func TestAWorldWithoutSettingsShowsThem(t *testing.T) {
	text, _ := into(t, contents(t, "testdata/tiled/first-release.yaml"), "testdata/tiled/inn.tmx", edit(t, contents(t, "testdata/tiled/inn.tmx"), `x="144"`, `x="160"`), onDisk)
	holds(t, text, "torch_2_1: torch [0.75 0 0.45] in hall", "keg: barrel [3.3 0 1.35] in cellar", "-barrel")
}

func TestRenamesInTheLevelAreFollowed(t *testing.T) {
	nodes := func(list ...string) string {
		for i, n := range list {
			name, x, _ := strings.Cut(n, " ")
			list[i] = fmt.Sprintf(`{"name": %q, "mesh": 0, "translation": [%s, 0, 0]}`, name, x)
		}
		return model(strings.Join(list, ","), "")
	}
	text, _ := into(t, "", "a.gltf", nodes("Pot 1", "Pot 2", "Cot 3", "Mat 4"), level.Options{Scale: 2})
	text = edit(t, text, "[4, 0, 0]", "[4, 0, 0], attributes: {broken: true}", "[6, 0, 0]", "[6, 0, 0], attributes: {broken: true}")
	text, _ = into(t, text, "a.gltf", nodes("Pot 2", "Bed 3", "Rug 4"), level.Options{})
	text, _ = into(t, text, "b.gltf", nodes("Pot 2", "Bed 3", "Rug 5"), level.Options{})
	if got := listing(t, text); got != "Pot_2: Pot [4 0 0] broken=true\nCot: Bed [6 0 0] broken=true\nRug: Rug [10 0 0]" {
		t.Errorf("got\n%s", text)
	}
}

func TestWhatStaysKeepsItsRoomAndItsRecord(t *testing.T) {
	text, _ := into(t, "", "a.tmx", house(1, 11), level.Options{})
	text, _ = into(t, edit(t, text, "\n\n#=#", "\n  moth: {asset: moth, in: lamp}\n\n#=#"), "a.tmx", points("4 chair 1"), level.Options{})
	holds(t, text, "lamp: lamp [11 0 2] in attic", "attic: (space) [15 0 2] extent 10 3 4", "-hall")
	text, _ = into(t, text, "a.tmx", house(1, 12), level.Options{})
	holds(t, text, "lamp: lamp [12 0 2] in attic", "-lamp_2")
}

func TestMissingFilesTakeNothingAway(t *testing.T) {
	files := among("project.godot", "", "study.gltf", study, "game.tiled-project", tiledProject,
		"pew.tscn", scene("Pew StaticBody3D", `metadata/asset = "bench"`, "metadata/broken = true"),
		"nave.tscn", scene("Nave Node3D", `metadata/class = "space"`, "Pew pew.tscn .", "x 1"),
		"row.tscn", scene("Row Node3D", "Left pew.tscn .", "Right pew.tscn .", "x 2"),
		"room.tx", `<template><object type="space" width="64" height="64"/></template>`,
		"set.tsx", `<tileset><tile id="0" type="urn"/></tileset>`)
	files.Tiles = true
	church := scene("Main Node3D", "Nave nave.tscn .", "Monk CharacterBody3D Nave", "Row row.tscn .", "x 5", "Seat pew.tscn .", "x 9", "Bell StaticBody3D .")
	for _, c := range [][2]string{
		{"a.tscn", church},
		{"a.tscn", scene("Study study.gltf", "Rug - .", "x 3", "Quill MeshInstance3D Desk")},
		{"a.tmx", pilgrims},
		{"a.tmx", tmx("", `<tileset firstgid="1" source="set.tsx"/><layer id="1" width="1" height="1"><data encoding="csv">1</data></layer>
<objectgroup><object id="1" name="crypt" template="room.tx"/><object id="2" gid="1" y="32"/><object id="3" name="rat" x="8" y="8"/></objectgroup>`)},
	} {
		whole, _ := into(t, "", c[0], c[1], files)
		if text, summary := into(t, whole, c[0], c[1], level.Options{}); text != whole || len(summary.Warnings) == 0 {
			t.Errorf("alone, %s makes\n%s\nof\n%s\nand warns %v", c[0], text, whole, summary.Warnings)
		}
	}
	whole, _ := into(t, "", "a.tscn", church, files)
	text, _ := into(t, whole, "a.tscn", edit(t, church, "Vector3(9", "Vector3(8", `[node name="Bell" type="StaticBody3D" parent="."]`, ""), level.Options{})
	holds(t, text, "Seat: bench [8 0 0] broken=true", "Right: bench [7 0 0] broken=true", "-Bell", "-Row")
	if text, _ = into(t, whole, "a.tscn", edit(t, church, `"Row"`, `"Aisle"`), level.Options{}); text != whole {
		t.Errorf("with its missing part renamed, the level gives\n%s", text)
	}
}

func TestAScaleThatIsNotRecordedIsFoundOrAskedFor(t *testing.T) {
	cup := func(x int) string {
		return model(fmt.Sprintf(`{"name": "Cup", "mesh": 0, "translation": [%d, 0, 6]}`, x), "")
	}
	first, _ := into(t, "", "a.gltf", cup(2), level.Options{Scale: 0.5})
	first = edit(t, first, "#=: a.gltf scale=0.5\n", "")
	if _, summary := into(t, first, "a.gltf", cup(2), level.Options{}); summary.Scale != 0.5 || len(summary.Warnings) > 0 {
		t.Errorf("the same level gives %+v", summary)
	}
	if _, summary := into(t, first, "a.gltf", cup(3), level.Options{}); !strings.Contains(summary.Warnings.Error(), "give it again") {
		t.Errorf("a level in which all has moved gives %+v", summary)
	}
}
