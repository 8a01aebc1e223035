package level_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kbd/kbd/importers/level"
)

// among gives options that read some files, each given by its name and then its text.
func among(pairs ...string) level.Options {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return level.Options{Open: files.ReadFile, List: func(folder string) (names []string, err error) {
		entries, err := fs.ReadDir(files, folder)
		for _, e := range entries {
			names = append(names, e.Name()+map[bool]string{true: "/"}[e.IsDir()])
		}
		return names, err
	}}
}

func tmx(attributes, content string) string {
	return `<map tilewidth="16" tileheight="16" ` + attributes + `>` + content + `</map>`
}

func TestTileObjectsAreWhereTiledDrawsThem(t *testing.T) {
	const set = `<tileset firstgid="1" tilewidth="16" tileheight="32" %s><tileoffset x="8" y="-16"/>
<tile id="0" type="pine"/><tile id="1"><image source="art/well.png" width="48" height="16"/></tile></tileset>`
	const objects = `<objectgroup><object id="1" gid="1" x="16" y="64"/><object id="2" gid="1" x="16" y="96" width="32" height="64"/>
<object id="3" gid="2" x="0" y="64" rotation="90"/></objectgroup>`
	expect(t, "a.tmx", tmx("", fmt.Sprintf(set, "")+objects), level.Options{}, "pine: pine [2 0 2]\npine_2: pine [3 0 2]\nwell: well [1.5 0 6] turned 0 -90 0")
	one := `<objectgroup><object id="1" gid="1" x="16" y="64"/></objectgroup>`
	expect(t, "a.tmx", tmx("", fmt.Sprintf(set, `objectalignment="topright"`)+one), level.Options{}, "pine: pine [1 0 4]")
	expect(t, "a.tmx", tmx(`orientation="isometric"`, fmt.Sprintf(set, "")+one), level.Options{}, "pine: pine [0.5 0 2.5]")
}

func TestAnAtlasNamesNoTile(t *testing.T) {
	const image = `<image source="owl.png" width="64" height="16"/>`
	expect(t, "a.tmx", tmx("", `<tileset firstgid="1"><tile id="0" width="16" height="16">`+image+`</tile>
<tile id="1" x="16" width="48" height="16" class="hedge">`+image+`</tile>
<tile id="2" x="1" width="14" height="16"><image source="fox.png" width="16" height="16"/></tile></tileset>
<objectgroup name="Wood"><object id="1" gid="1"/><object id="2" gid="1"/><object id="3" gid="2" y="16"/><object id="4" gid="3" x="9" y="16"/></objectgroup>`),
		level.Options{}, "hedge: hedge [1.5 0 0.5]\nfox: fox [1 0 0.5]", "of their own, which are left out: 2")
}

func TestTilesOnEveryGrid(t *testing.T) {
	const content = `<tileset firstgid="1"><tile id="0" type="rock"/></tileset><layer id="1" width="2" height="2" %s><data encoding="csv">0,0,0,%d</data></layer>`
	for attributes, want := range map[string]string{
		`orientation="staggered" staggeraxis="y" staggerindex="odd"`:                   "[2 0 1]",
		`orientation="staggered" staggeraxis="y" staggerindex="even"`:                  "[1.5 0 1]",
		`orientation="hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="8"`: "[1.25 0 2]",
	} {
		expect(t, "a.tmx", tmx(attributes, fmt.Sprintf(content, "", 1)), level.Options{Tiles: true}, "rock_1_1: rock "+want)
	}
	expect(t, "a.tmx", tmx(`orientation="oblique" skewx="8"`, fmt.Sprintf(content, `offsetx="8" offsety="16" parallaxx="2"`, uint32(0xa0000001))),
		level.Options{Tiles: true}, "rock_1_1: rock [1.5 0 2.5] turned 0 -90 0")
}

func TestTiledsOtherLayersAndShapes(t *testing.T) {
	expect(t, "a.tmx", tmx("", `<imagelayer id="1" name="Sky"><image source="sky.png"/></imagelayer>
<imagelayer id="2" name="Mill" offsetx="16"><image source="m.png" width="32" height="64"/><properties><property name="asset" value="windmill"/></properties></imagelayer>
<objectgroup><object id="1" name="hall" type="space"><polygon points="0,0 64,0 64,16 16,16 16,64 0,64"/></object>
<object id="2" name="mat" x="8" y="48"/><object id="3" name="bush" x="48" y="48"/><object id="4" type="sign" x="80"><text>Inn</text></object></objectgroup>`),
		level.Options{}, "Mill: windmill [2 0 2]\nhall: (space) [2 0 2] extent 4 3 4\nmat: mat [0.5 0 3] in hall\nbush: bush [3 0 3]\nsign: sign [5 0 0]",
		"image layers without the property asset are left out: 1 (Sky)")
}

func TestTiledsListsAndOldJSON(t *testing.T) {
	const want = "a, b: (space) [0 0 0]\nyard: (space) [0 0 0]\ngate: gate [0 0 0] joins a, b yard"
	expect(t, "a.tmx", tmx("", `<objectgroup><object id="1" name="a, b" type="space"/><object id="2" name="yard" type="space"/><object id="3" name="gate">
<properties><property name="joins" type="list"><item type="object" value="1"/><item value="yard"/></property></properties></object></objectgroup>`), level.Options{}, want)
	expect(t, "a.tmj", `{"type": "map", "tilewidth": 1, "tileheight": 1, "layers": [{"objects": [{"id": 1, "name": "a, b", "type": "space"}, {"id": 2, "name": "yard", "type": "space"},
{"id": 3, "name": "gate", "properties": [{"name": "joins", "type": "list", "value": [{"type": "string", "value": "a, b"}, {"type": "object", "value": 2}]}]}]}]}`, level.Options{}, want)
	expect(t, "a.json", `{"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 5, "source": "set.json"}], "layers": [{"objects": [{"id": 1, "gid": 7, "y": 8}]}]}`,
		among("set.json", `{"tilewidth": 8, "tileheight": 8, "tiles": {"2": {"type": "urn"}}, "tileproperties": {"2": {"broken": true}}}`), "urn: urn [0.5 0 0.5] broken=true")
}

const tiledProject = `{"objectTypesFile": "types.xml", "propertyTypes": [
{"name": "Look", "type": "enum", "storageType": "int", "values": ["monk", "nun"]},
{"name": "Kit", "type": "class", "members": [{"name": "size", "type": "int", "value": 2}, {"name": "worn", "type": "bool", "value": true}]},
{"name": "pilgrim", "type": "class", "useAs": ["object"], "members": [{"name": "hunger", "type": "int", "value": 70}, {"name": "thirst", "type": "int", "value": 10},
{"name": "asset", "type": "int", "propertyType": "Look", "value": 0}, {"name": "kit", "type": "class", "propertyType": "Kit", "value": {"size": 3}}]}]}`

var pilgrims = tmx("", `<objectgroup><object id="1" name="Ann" type="pilgrim"><properties><property name="thirst" type="int" value="40"/>
<property name="asset" type="int" propertytype="Look" value="1"/></properties></object><object id="2" type="jug" x="16"/></objectgroup>`)

func TestATiledProjectGivesDefaults(t *testing.T) {
	expect(t, "maps/a.tmx", pilgrims, among("game.tiled-project", tiledProject,
		"types.xml", `<objecttypes><objecttype name="jug"><property name="broken" type="bool" default="true"/><property name="age" type="int"/></objecttype></objecttypes>`),
		"Ann: nun [0 0 0] hunger=70 kit_size=3 kit_worn=true thirst=40\njug: jug [1 0 0] broken=true")
}

// model makes a glTF file of some nodes, with more keys after them.
func model(nodes, more string) string {
	return `{"asset": {"version": "2.0"}, "meshes": [{"name": "Cube"}, {"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [` + nodes + `]` + more + `}`
}

func TestNameSuffixes(t *testing.T) {
	var nodes []string
	for i, name := range strings.Fields(`Desk-col.001 Keg_ConvCol Ball$rigid Wall-occ Cot-noimp Fence-colonly Floor-navmesh Wagon_wheel Oak_LOD1 Oak_LOD2 UCX_Rock`) {
		nodes = append(nodes, fmt.Sprintf(`{"name": %q, "mesh": 0, "translation": [%d, 0, 0]}`, name, i))
	}
	nodes = append(nodes, `{"name": "Bin", "mesh": 0}, {"name": "Bin_col", "mesh": 0}, {"name": "Cart-vehicle", "mesh": 0, "children": [14]}, {"name": "Left-wheel", "mesh": 0}`,
		`{"name": "Ghost", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}`)
	expect(t, "a.gltf", model(strings.Join(nodes, ","), ""), level.Options{}, `Desk-col.001: Desk [0 0 0]
Keg_ConvCol: Keg [1 0 0]
Ball$rigid: Ball [2 0 0]
Wall-occ: Wall [3 0 0]
Wagon_wheel: Wagon_wheel [7 0 0]
Oak_LOD1: Oak [8 0 0]
Bin: Bin [0 0 0]
Cart-vehicle: Cart [0 0 0]
Ghost: Ghost [0 0 0]`, "named as collision shapes are left out: 1 (UCX_Rock)", "the property ignore: 1 (Ghost)")
}

func TestMeshesAreWhereTheyAreDrawn(t *testing.T) {
	expect(t, "a.gltf", model(`{"name": "Yard", "children": [1, 3, 4, 5, 6]}, {"name": "root", "translation": [6, 0, 0], "children": [2]}, {"name": "hip", "translation": [0.2, 1, 0]},
{"name": "Goat", "mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"name": "Horns", "mesh": 0, "skin": 0}, {"name": "Trough", "mesh": 0}, {"name": "Shed", "mesh": 1}, {"name": "Moon", "mesh": 0}`,
		`, "skins": [{"joints": [2]}], "accessors": [{"min": [8, 0, 2], "max": [10, 3, 4]}], "scenes": [{"nodes": [0]}, {"nodes": [7]}]`),
		level.Options{}, "Goat: Goat [6 0 0]\nTrough: Trough [0 0 0]\nShed: Shed [9 0 3]", "the others are left out: 1 (Moon)")
}

func TestGPUInstances(t *testing.T) {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{1, 0, 0, 2, 0, 3})
	data, _ = binary.Append(data, binary.LittleEndian, []int16{0, 0, 0, 32767, 0, 23170, 0, 23170})
	file := func(buffer string) string {
		return model(`{"name": "Fir", "mesh": 0, "translation": [10, 0, 0], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "ROTATION": 1}}}}`,
			`, "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2}, {"bufferView": 0, "byteOffset": 24, "componentType": 5122, "normalized": true, "count": 2}],
"bufferViews": [{"buffer": 0}], "buffers": [{`+buffer+`}]`)
	}
	const want = "Fir: Fir [11 0 0]\nFir_2: Fir [12 0 3] turned 0 90 0"
	expect(t, "a.gltf", file(`"uri": "data:application/octet-stream;base64,`+base64.StdEncoding.EncodeToString(data)+`"`), level.Options{}, want)
	expect(t, "a.gltf", file(`"uri": "a%20b.bin"`), among("a b.bin", string(data)), want)
	expect(t, "a.glb", glb(file(""))+string(data), level.Options{}, want)
	expect(t, "a.glb", glb(file("")), level.Options{}, "", "cut off: 2 (Fir)", "nothing was found")
}

// scene makes a Godot scene. A line "Name Type parent" stands for a node, where the type is - for
// none or else a file to instance, and "x 3" for a position. Other lines stay as they are.
func scene(lines ...string) string {
	head, text := "[gd_scene format=3]\n", ""
	for i, line := range lines {
		switch w := strings.Fields(line); {
		case strings.ContainsAny(line, "=["):
		case w[0] == "x":
			line = "position = Vector3(" + w[1] + ", 0, 0)"
		default:
			line = fmt.Sprintf("[node name=%q", w[0])
			if file, uid, _ := strings.Cut(w[1], "|"); strings.Contains(file, ".") {
				head += fmt.Sprintf("[ext_resource path=\"res://%s\" uid=%q id=\"%d\"]\n", file, uid, i)
				line += fmt.Sprintf(" instance=ExtResource(\"%d\")", i)
			} else if w[1] != "-" {
				line += fmt.Sprintf(" type=%q", w[1])
			}
			if len(w) > 2 {
				line += fmt.Sprintf(" parent=%q", w[2])
			}
			line += "]"
		}
		text += line + "\n"
	}
	return head + text
}

var study = model(`{"name": "Desk-col", "mesh": 0, "translation": [1, 0, 0]}, {"name": "Stool.001", "mesh": 0, "translation": [2, 0, 0]}, {"name": "Rug", "mesh": 0}`, "")

func TestAModelsNodesAreInherited(t *testing.T) {
	files := among("study.glb", glb(study), "study.glb.import", "[remap]\n[params]\nnodes/root_scale=2.0\n_subresources={\"nodes\": {\"PATH:Rug\": {\"import/skip_import\": true}}}")
	expect(t, "a.tscn", scene("Study study.glb", "Stool_001 - .", "x 7", "metadata/broken = true", "Quill MeshInstance3D Desk", "x 1"), files,
		"Desk-col: Desk [2 0 0]\nQuill: Quill [3 0 0]\nStool.001: Stool [7 0 0] broken=true")
	expect(t, "a.tscn", scene("Study study.blend", "Stool - .", "x 7", `metadata/asset = "stool"`, "Cat CharacterBody3D ."), files,
		"Stool: stool [7 0 0]\nCat: Cat [0 0 0]", "study.blend can't be read")
}

func TestInstancesAreOneThingOrMany(t *testing.T) {
	files := among("study.gltf", study, "back_room.gltf", study, "shelf.tscn", scene("Shelf StaticBody3D", "Board MeshInstance3D .", "x 1"))
	expect(t, "a.tscn", scene("Main Node3D", "Study study.gltf .", "x 10", "Quill MeshInstance3D Study/Desk"), files,
		"Study: study [10 0 0]\nQuill: Quill [11 0 0]", "3 (Desk, Stool, Rug in Study)")
	const many = "Desk-col: Desk [1 0 0]\nStool.001: Stool [2 0 0]\nRug: Rug [0 0 0]"
	expect(t, "a.tscn", scene("Main Node3D", "Study study.gltf .", "metadata/group = true"), files, many)
	expect(t, "a.tscn", scene("Main Node3D", "Back back_room.gltf ."), files, many)
	expect(t, "a.tscn", scene("Main Node3D", "Shelf shelf.tscn .", "Vase MeshInstance3D Shelf/Board", "Zone Area3D .", "Anvil StaticBody3D Zone"), files,
		"Shelf: shelf [0 0 0]\nVase: Vase [1 0 0]\nZone: Zone [0 0 0]\nAnvil: Anvil [0 0 0]")
}

func TestAUIDOutranksAPath(t *testing.T) {
	bench := func(uid, asset string) string {
		return strings.Replace(scene("Seat StaticBody3D", fmt.Sprintf("metadata/asset = %q", asset)), "format=3", `format=3 uid="uid://`+uid+`"`, 1)
	}
	files := among("project.godot", "", "seat.tscn", bench("b", "throne"), "new/pew.tscn", bench("a", "pew"),
		"art/font.fbx.import", "[remap]\n\nimporter=\"scene\"\nuid=\"uid://c\"", "art/font.fbx", "")
	expect(t, "levels/a.tscn", scene("Main Node3D", "One seat.tscn|uid://a .", "Two basin.fbx|uid://c .", "Three seat.tscn|uid://gone .",
		`[node name="Four" parent="." instance_placeholder="uid://a"]`), files, "One: pew [0 0 0]\nTwo: font [0 0 0]\nThree: throne [0 0 0]\nFour: pew [0 0 0]")
}

func TestWhatGodotDrawsIsPlacedOrCounted(t *testing.T) {
	expect(t, "a.tscn", scene(
		`[sub_resource type="ArrayMesh" id="m"]`, `resource_name = "Fern"`,
		`[sub_resource type="MultiMesh" id="4"]`, "transform_format = 1", "use_colors = true", "instance_count = 2", `mesh = SubResource("m")`,
		"buffer = PackedFloat32Array(1, 0, 0, 4, 0, 1, 0, 0, 0, 0, 1, 5, 1, 1, 1, 1, 0, 0, 1, 6, 0, 1, 0, 0, -1, 0, 0, 7, 1, 1, 1, 1)",
		`[sub_resource type="MultiMesh" id=3]`, "transform_format = 1", "instance_count = 1", "transform_array = PoolVector3Array( 0, 0, 1, 0, 1, 0, -1, 0, 0, 8, 0, 9 )",
		"Main Node2D", "Frame SubViewportContainer .", "View SubViewport Frame", "Loom StaticBody3D Frame/View", "x 3",
		"Plants MultiMeshInstance3D Frame/View", `multimesh = SubResource("4")`, "Reed MultiMeshInstance Frame/View", "multimesh = SubResource( 3 )",
		"Walls GridMap Frame/View", `data = {"cells": PackedInt32Array(0, 0, 1, 1, 0, 1)}`, "Smoke GPUParticles3D Frame/View", "Sun DirectionalLight3D Frame/View",
		"HUD CanvasLayer .", "Heart TextureRect HUD", "Score Label HUD",
	), level.Options{}, "Loom: Loom [3 0 0]\nPlants: Fern [4 0 5]\nPlants_2: Fern [6 0 7] turned 0 90 0\nReed: Reed [8 0 9] turned 0 90 0",
		"GridMap are left out, unless you ask for tiles: 2 (Walls)", "property asset: 1 (Smoke)", "backdrops are left out: 1 (Heart)")
	expect(t, "a.tscn", scene("Main Node3D", "Loom StaticBody3D .", "Badge Sprite2D ."), level.Options{}, "Loom: Loom [0 0 0]", "of a 2D one, are left out: 1 (Badge)")
}

func TestAModelMayOptOutOfSuffixes(t *testing.T) {
	files := among("hall.gltf", model(`{"name": "Cot-noimp", "mesh": 0}`, ""), "hall.gltf.import", "[remap]\n[params]\nnodes/use_name_suffixes=false")
	expect(t, "a.tscn", scene("Hall hall.gltf"), files, "Cot-noimp: Cot-noimp [0 0 0]")
}

func TestTheCellsThatGodot3Paints(t *testing.T) {
	const folder = "testdata/godot3/levels/"
	expect(t, "field.tscn", contents(t, folder+"field.tscn"), level.Options{Tiles: true},
		"well_1_-1: well [1.5 0 -0.25] turned 0 -90 0\nwell_-2_3: well [-1.5 0 1.75]", "nothing names their tiles: 1 (Map)")
	// The urn at x has the orientation x+5.
	text, _ := into(t, "", "vault.tscn", contents(t, folder+"vault.tscn"), level.Options{Tiles: true})
	holds(t, text, "Urn_-5_-1_2: Urn [-4.5 -2 7.5]", "Urn_0_-1_2: Urn [0.5 -2 7.5] turned 0 90 90", "Urn_5_-1_2: Urn [5.5 -2 7.5] turned 0 180 0",
		"Urn_7_-1_2: Urn [7.5 -2 7.5] turned -90 0 0", "Urn_11_-1_2: Urn [11.5 -2 7.5] turned 0 90 0", "Urn_17_-1_2: Urn [17.5 -2 7.5] turned 0 -90 0")
}

func TestTheCellsThatGodot4Paints(t *testing.T) {
	const set = `[gd_resource type="TileSet" format=3]
[ext_resource type="PackedScene" path="res://pew.tscn" id="p"]
[sub_resource type="TileSetAtlasSource" id="a"]
2:1/0/custom_data_0 = "anvil"
[sub_resource type="TileSetScenesCollectionSource" id="s"]
scenes/1/scene = ExtResource("p")
[resource]
tile_size = Vector2i(100, 200)
custom_data_layer_0/name = "asset"
sources/0 = SubResource("a")
sources/3 = SubResource("s")
`
	cells, _ := binary.Append(nil, binary.LittleEndian, []int16{0 /* the version */, -1, 2, 0, 2, 1, 0x3000, 4, 0, 3, 0, 0, 1, 5, 5, 0, 0, 0, 0})
	layer := func(kind, data string) string {
		return scene(`[ext_resource path="res://set.tres" id="t"]`, "Main Node2D", "Map "+kind+" .", `tile_set = ExtResource("t")`, data)
	}
	files := among("set.tres", set, "pew.tscn", scene("Pew StaticBody2D", "metadata/broken = true"))
	files.Tiles = true
	inBase64 := layer("TileMapLayer", fmt.Sprintf("tile_map_data = PackedByteArray(%q)", base64.StdEncoding.EncodeToString(cells)))
	for _, text := range []string{
		inBase64,
		layer("TileMapLayer", "tile_map_data = PackedByteArray("+strings.ReplaceAll(strings.Trim(fmt.Sprintf("%d", cells), "[]"), " ", ", ")+")"),
		layer("TileMap", "layer_0/tile_data = PackedInt32Array(196607, 131072, 805306369)\nlayer_1/tile_data = PackedInt32Array(4, 3, 65536, 327685, 0, 0)"),
	} {
		expect(t, "a.tscn", text, files, "anvil_-1_2: anvil [-0.5 0 5] turned 0 180 0\npew_4_0: pew [4.5 0 1] broken=true", "nothing names their tiles: 1 (Map)")
	}
	whole, _ := into(t, "", "a.tscn", inBase64, files)
	for _, fewer := range []level.Options{{}, among("set.tres", set), among("set.tres", set+"tile_shape = 1")} {
		if text, _ := into(t, whole, "a.tscn", inBase64, fewer); text != whole {
			t.Errorf("without its files the level gives\n%s", text)
		}
	}
}

func TestWholeNumbersMayHaveAPoint(t *testing.T) {
	expect(t, "a.gltf", model(`{"name": "Mk \"2.0", "mesh": 0.0, "translation": [1.5, -2.0, 1e1], "children": [1e0]}, {"name": "Lid", "mesh": 0}`, ""),
		level.Options{}, "Mk \"2.0: Mk \"2.0 [1.5 -2 10]\nLid: Lid [1.5 -2 10]")
}

func TestNumbersOfTheWrongKindAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"a.gltf", model(`{"mesh": 0.0}, {"mesh": 0.5}`, ""), "mesh can't be this number 0.5"},
		{"a.tscn", scene("Main Node3D", "Loom StaticBody3D .", `position = "Vector3(1, 0, 0)"`), "the position of Loom is the text"},
		{"a.tscn", scene("Main Node3D", "Loom StaticBody3D .", "transform = far"), "the transform of Loom is far"},
	} {
		if _, err := level.Read(c[0], []byte(c[1]), level.Options{}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}
