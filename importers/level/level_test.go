package level_test

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/world"
)

var onDisk = level.Options{Open: os.ReadFile}

func contents(t testing.TB, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// into imports a level into a world's text, or with none into a new one.
func into(t *testing.T, text, name, data string, options level.Options) (string, level.Summary) {
	t.Helper()
	l, err := level.Read(name, []byte(data), options)
	if err != nil {
		t.Fatal(err)
	}
	written, summary, err := l.Into([]byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(written), summary
}

func parsed(t *testing.T, text string) *world.File {
	t.Helper()
	file, err := world.Parse("w.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return file
}

func values(texts []world.Text) (list []string) {
	for _, t := range texts {
		list = append(list, t.Value)
	}
	return list
}

// listing gives a world's instances, one a line.
func listing(t *testing.T, text string) string {
	t.Helper()
	var lines []string
	for _, i := range parsed(t, text).Instances {
		line := fmt.Sprint(i.ID.Value, ": ", i.Asset.Value)
		if i.Class.IsSet() {
			line += "(" + i.Class.Value + ")"
		}
		line += fmt.Sprint(" ", values(i.At))
		for _, more := range []struct {
			word  string
			texts []world.Text
		}{{"turned", i.Rotation}, {"in", []world.Text{i.In}}, {"joins", i.Joins}, {"extent", i.Extent}} {
			if list := strings.Join(values(more.texts), " "); list != "" {
				line += " " + more.word + " " + list
			}
		}
		var entries []string
		for _, e := range slices.Concat(i.Attributes, i.Inventory) {
			entries = append(entries, " "+e.Name.Value+"="+e.Value.Value)
		}
		slices.Sort(entries)
		lines = append(lines, line+strings.Join(entries, ""))
	}
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, name, data string, options level.Options, want string, warnings ...string) {
	t.Helper()
	text, summary := into(t, "", name, data, options)
	if got := listing(t, text); got != want {
		t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
	}
	missing := slices.ContainsFunc(warnings, func(w string) bool { return !strings.Contains(summary.Warnings.Error(), w) })
	if missing || len(summary.Warnings) != len(warnings) {
		t.Errorf("%s warns\n%v\nwant %q", name, summary.Warnings, warnings)
	}
}

const inn = `torch_2_1: torch [2.5 0 1.5] in hall
hall: (space) [4 0 3] extent 8 3 6
cellar: (space) [10 0 3] extent 4 3 6
hatch: door [8 0 3] joins hall cellar open=true
table: table [2.5 0 3] turned 0 -90 0 in hall
chest: chest [9.5 0 1.5] in cellar
apple: apple [1 0 1] in chest
barrel: barrel [10 0 4.5] in cellar
seat: stool [4 0 3.5] in hall broken=true wobble=0.25
seat_2: stool [5 0 3.5] in hall broken=true wobble=1
rug: rug [2.5 0 4.5] in hall
torch: torch [1.5 0 1.5] in hall`

func TestTiledsOwnFiles(t *testing.T) {
	options := level.Options{Open: os.ReadFile, Tiles: true}
	for _, name := range []string{"inn.tmx", "inn.tmj", "flat.tmj"} {
		name = "testdata/tiled/" + name
		data := contents(t, name)
		// Tiled 1.9 wrote class where the others write type.
		classed := strings.NewReplacer(`type="door"`, `class="door"`, `type="torch"`, `class="torch"`, `"type":"door"`, `"class":"door"`, `"type":"torch"`, `"class":"torch"`).Replace(data)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(data, "\n", "\r\n"))
		for _, data := range []string{data, classed, wide, "\ufeff" + data} {
			expect(t, name, data, options, inn, `the property "note" is left out`, `the layer "Collision" has objects with no name`,
				"tiles without a class are left out: 7 (Floor)", "text objects without a class are left out: 1 (Sign)")
		}
	}
}

func TestTiledWithoutItsOtherFiles(t *testing.T) {
	options := level.Options{Skip: []string{"R*", "Collision", "[tcar][ahpu]*"}, Scale: 2}
	expect(t, "inn.tmx", contents(t, "testdata/tiled/inn.tmx"), options, `table: table [5 0 6] turned 0 -90 0
seat: seat [8 0 8]
seat_2: seat [10 0 8] wobble=1
torch: torch [3 0 3]`, "the tileset props.tsx can't be read", "the template seat.tx can't be read", `"Furniture" has objects with no name, class or image of their own, which are left out: 1`,
		"that have a class: 8 (Floor)", "text objects")
}

func TestTiledsOtherMaps(t *testing.T) {
	expect(t, "iso.tmx", `<map orientation="isometric" tilewidth="64" tileheight="32" infinite="1">
<tileset firstgid="1"><tile id="0" class="tree"/></tileset>
<layer id="1" name="a"><data encoding="csv"><chunk x="-16" y="0" width="2" height="2">0,0,
0,1</chunk></data></layer>
<layer id="2" name="b" width="2" height="1"><data><tile/><tile gid="1"/></data></layer>
<objectgroup offsetx="32" offsety="16"><object id="1" name="SM_Bed" class="furniture" x="32" y="64" width="64" height="32"/>
<object id="2" gid="1" x="96" y="96" width="64" height="128"/></objectgroup></map>`, level.Options{Tiles: true},
		"tree_-15_1: tree [-14.5 0 1.5]\ntree_1_0: tree [1.5 0 0.5]\nSM_Bed: SM_Bed [3 0 2.5]\ntree: tree [4 0 3]")
}

func TestGodotsOwnFilesLandWhereGodotSays(t *testing.T) {
	for name, want := range map[string][]string{
		"inn": {
			"Downstairs/North/Table", "Downstairs/North/Table/Soup", "Downstairs/North/Chair", "Downstairs/North/Chair2", "Downstairs/South/Table", "Downstairs/South/Table/Soup",
			"Downstairs/South/Chair", "Downstairs/South/Chair2", "Downstairs/Waitress", "Downstairs/Logic/Well", "Downstairs/Fire place é",
		},
		"yard": {"East/Things/Loot", "East/Things/Bench", "East/Things/Bench2"},
	} {
		name = "testdata/godot3/levels/" + name
		places := map[string][]string{}
		for line := range strings.Lines(contents(t, name+".places")) {
			words := strings.Fields(line)
			places[strings.Join(words[:len(words)-6], " ")] = words[len(words)-6:]
		}
		text, _ := into(t, "", name+".tscn", contents(t, name+".tscn"), onDisk)
		instances := parsed(t, text).Instances
		if len(instances) != len(want) {
			t.Fatalf("%s gives\n%s", name, text)
		}
		for i, inst := range instances {
			for k, got := range values(slices.Concat(inst.At, inst.Rotation)) {
				a, _ := strconv.ParseFloat(got, 64)
				b, _ := strconv.ParseFloat(places[want[i]][k], 64)
				if !strings.HasPrefix(inst.ID.Value, path.Base(want[i])) || math.Abs(a-b) > []float64{0.0001, 0.01}[k/3] {
					t.Errorf("%s: number %d is %v, and Godot has %v for %s", inst.ID.Value, k, a, b, want[i])
				}
			}
		}
	}
}

const godot4 = `[gd_scene load_steps=5 format=3 uid="uid://c1"]

[ext_resource type="PackedScene" uid="uid://c2" path="res://rooms/kitchen.tscn" id="1_k"]
[ext_resource type="PackedScene" path="res://art/SM_Oven_01.glb" id="2_o"]
[ext_resource type="PackedScene" path="res://gone.tscn" id="3_g"]
[ext_resource type="Script" path="res://door.gd" id="4_d"]

[sub_resource type="ArrayMesh" id="ArrayMesh_a"]
_surfaces = [{
"aabb": AABB(-1, -1, 0, 2, 2, 1e-05),
"data": PackedByteArray("AAA="), &"name": ^"a:b", "far": -inf
}]
lists = Array[ExtResource("4_d")]([])
table = Dictionary[String, int]({"a": 1})

[node name="Main" type="Node3D" unique_id=12]

; A comment.
[node name="Galley" parent="." groups=["rooms"] instance=ExtResource("1_k")]
transform = Transform3D(-4.37114e-08, 0, 1, 0, 1, 0, -1, 0, -4.37114e-08, 10, 0, 0)
metadata/class = "space"
metadata/group = true

[node name="Stove" parent="Galley" index="0"]
position = Vector3(2, 0, 0)

[node name="Kettle" type="MeshInstance3D" parent="Galley/Stove"]
position = Vector3(0, 1, 0)

[node name="Gate" type="StaticBody3D" parent="."]
mass = 9.0
script = ExtResource("4_d")
locked = true
creak = 0.5
metadata/_edit_lock_ = true

[node name="Leaf" parent="Gate" instance=ExtResource("2_o")]

[node name="Moth2" type="Marker3D" parent="Gate"]

[node name="Lost" parent="." instance=ExtResource("3_g")]

[node name="Bell" type="Sprite3D" parent="Galley"]
top_level = true
position = Vector3(1, 2, 3)

[connection signal="ready" from="." to="." method="go"]
[editable path="Galley"]
`

func TestGodot4(t *testing.T) {
	files := fstest.MapFS{"game/project.godot": {}, "game/rooms/kitchen.tscn": {Data: []byte(`[gd_scene format=3]
[ext_resource type="PackedScene" path="res://art/SM_Oven_01.glb" id="1"]
[node name="Kitchen" type="Node3D"]
[node name="Stove" parent="." instance=ExtResource("1")]
position = Vector3(7, 7, 7)
`)}}
	expect(t, "game/levels/main.tscn", godot4, level.Options{Open: files.ReadFile}, `Galley: (space) [10 0 0] turned 0 90 0
Stove: SM_Oven_01 [10 0 -2] turned 0 90 0 in Galley
Kettle: Kettle [10 1 -2] turned 0 90 0 in Galley
Bell: Bell [1 2 3] in Galley
Gate: Gate [0 0 0] locked=true
Lost: gone [0 0 0]`, "main.tscn:41:1: warning: res://gone.tscn can't be read")
}

const gltf = `{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 5, 7, 10, 13, 14, 15]}],
"meshes": [{"name": "Cube.004"}, {"name": "Lantern"}], "skins": [{"joints": [8]}], "nodes": [
{"name": "Dining", "translation": [10, 0, 0], "rotation": [0, 0.7071068, 0, 0.7071068], "scale": [2, 2, 2], "children": [1, 3, 4]},
{"name": "Table", "mesh": 0, "translation": [1, 0, 0], "children": [2]},
{"name": "Soup.001", "mesh": 0, "translation": [0, 0.4, 0], "extras": {"broken": 1}},
{"name": "SM_Chair_01", "mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,-1,0, 0,0,3,1]},
{"name": "UCX_SM_Chair_01", "mesh": 0},
{"name": "Bed (2)", "translation": [0, 0, 5], "scale": [-1, 1, 1], "children": [6, 12]}, {"name": "Bed_LOD0", "mesh": 0},
{"name": "Armature", "translation": [3, 0, 0], "children": [8, 9]}, {"name": "Hips"}, {"name": "Waitress", "mesh": 0, "skin": 0},
{"name": "Camera", "camera": 0}, {"name": "Elsewhere", "mesh": 0}, {"name": "Bed_LOD1", "mesh": 0},
{"mesh": 1, "translation": [0, 2, 0]}, {"name": "Spot", "extras": {"kbd_asset": "well"}}, {"name": "Wall", "mesh": 0, "extras": {"ignore": true}}]}`

func glb(json string) string {
	data := []byte("glTF")
	for _, n := range []int{2, 28 + len(json), len(json)} {
		data = binary.LittleEndian.AppendUint32(data, uint32(n))
	}
	return string(data) + "JSON" + json + "\x00\x00\x00\x00BIN\x00"
}

func TestGLTF(t *testing.T) {
	want := `Table: Table [10 0 -2] turned 0 90 0
Soup.001: Soup [10 0.8 -2] turned 0 90 0 broken=true
SM_Chair_01: SM_Chair_01 [16 0 0] turned 0 -90 0
Bed (2): Bed [0 0 5]
Armature: Waitress [3 0 0]
Lantern: Lantern [0 2 0]
Spot: well [0 0 0]`
	expect(t, "a.gltf", gltf, level.Options{}, want)
	expect(t, "a.GLB", glb(gltf), level.Options{}, want)
}

func TestBadLevelsAreNamed(t *testing.T) {
	tmx := contents(t, "testdata/tiled/inn.tmx")
	loop := "[gd_scene format=3]\n[ext_resource path=\"res://loop.tscn\" id=\"1\"]\n[node name=\"A\" type=\"Node3D\"]\n[node name=\"B\" parent=\".\" instance=ExtResource(\"1\")]"
	open := func(name string) ([]byte, error) {
		if name == "loop.tscn" {
			return []byte(loop), nil
		}
		return nil, fs.ErrNotExist
	}
	for _, c := range [][3]string{
		{"a.fbx", "", "ends in .tmx"},
		{"a.glb", "version https://git-lfs.github.com/spec/v1", "git lfs pull"},
		{"a.glb", glb(gltf)[:200], "cut short"},
		{"a.gltf", strings.Replace(gltf, "[8, 9]", "[8, 7]", 1), `node 7, "Armature", is in the scene twice, or inside itself`},
		{"a.gltf", strings.Replace(gltf, "[8, 9]", "[8, 99]", 1), "there is no node 99"},
		{"a.gltf", strings.Replace(gltf, "[3, 0, 0]", "[3, 0]", 1), "has 2 numbers, and not 3"},
		{"a.gltf", strings.Replace(gltf, "[3, 0, 0]", `[3, "0", 0]`, 1), "a.gltf:9:43: translation can't be this string; it is a number"},
		{"a.gltf", strings.Replace(gltf, "[3, 0, 0]", "[3e20, 0, 0]", 1), "more than 10⁹ m away"},
		{"a.gltf", strings.Replace(gltf, "2.0", "1.0", 1), "not glTF 2"},
		{"a.tmj", "{\n\"layers\": [,]}", "a.tmj:2:12: this is not JSON"},
		{"a.json", `{"kbd": 1}`, "not a map of Tiled's"},
		{"a.tmx", strings.Replace(tmx, `x="128"`, `x="12,800"`, 1), `the x of <object> is a number, not "12,800"`},
		{"a.tmx", strings.Replace(tmx, `tilewidth="16"`, `tilewidth="0"`, 1), "needs a tilewidth"},
		{"a.tmx", strings.Replace(tmx, `"Floor" width="4"`, `"Floor" width="3"`, 1), `the tiles of "Floor" are damaged`},
		{"a.tmx", strings.Replace(tmx, `"Floor" width="4"`, `"Floor" width="400000000"`, 1), "the limit of"},
		{"a.tmx", tmx[:len(tmx)/2], "not well-formed XML"},
		{"a.tscn", "extends Node", "a.tscn:1:1: this is not a Godot scene"},
		{"a.tscn", strings.Replace(godot4, "Vector3(2, 0, 0)", "Vector3(2, 0, 0", 1), "expected ), found"},
		{"a.tscn", strings.Replace(godot4, "Vector3(1, 2, 3)", "Vector3(1, nan, 3)", 1), "its place is no number"},
		{"a.tscn", strings.Replace(godot4, "; A comment.", "<<<<<<< HEAD", 1), "a.tscn:18:1: the file has a merge conflict"},
		{"a.tscn", godot4 + "x = " + strings.Repeat("[", 1000), "nested more than"},
		{"loop.tscn", loop, "loop.tscn:4:1: res://loop.tscn instances itself"},
	} {
		if _, err := level.Read(c[0], []byte(c[1]), level.Options{Open: open, Tiles: true}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzTMX(f *testing.F) { fuzzLevel(f, "a.tmx", contents(f, "testdata/tiled/inn.tmx")) }
func FuzzTMJ(f *testing.F) {
	fuzzLevel(f, "a.tmj", contents(f, "testdata/tiled/flat.tmj"), contents(f, "testdata/tiled/inn.tmj"))
}
func FuzzGLTF(f *testing.F) { fuzzLevel(f, "a.gltf", gltf) }
func FuzzGLB(f *testing.F)  { fuzzLevel(f, "a.glb", glb(gltf)) }
func FuzzGodot(f *testing.F) {
	fuzzLevel(f, "a.tscn", godot4, contents(f, "testdata/godot3/levels/yard.tscn"))
}

// Whatever is read can be written to a file that loads, and is the same the second time.
func fuzzLevel(f *testing.F, name string, seeds ...string) {
	for _, data := range seeds {
		f.Add(data)
	}
	options := level.Options{Tiles: true}
	f.Fuzz(func(t *testing.T, data string) {
		if _, err := level.Read(name, []byte(data), options); err != nil {
			return
		}
		first, _ := into(t, "", name, data, options)
		parsed(t, first)
		if second, _ := into(t, first, name, data, options); second != first {
			t.Errorf("the second import makes\n%s\nof\n%s", second, first)
		}
	})
}
