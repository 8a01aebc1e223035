package level_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/importers/level"
)

func importsAs(t *testing.T, name, data string, lines ...string) string {
	t.Helper()
	text, _ := into(t, "", name, data, level.Options{})
	for _, line := range lines {
		if !strings.Contains(text, "  "+line+"\n") {
			t.Errorf("there is no %s in\n%s", line, withoutRecords(text))
		}
	}
	if walls := strings.Count(text, "extent:"); walls != len(lines) {
		t.Errorf("%d things of %s have an extent", walls, name)
	}
	if again, _ := into(t, text, name, data, level.Options{}); again != text {
		t.Errorf("a second import changes\n%s\nto\n%s", text, again)
	}
	return text
}

func TestTiledWallsKeepAPrisonerIn(t *testing.T) {
	const prison = `<map orientation="orthogonal" tilewidth="16" tileheight="16">
<tileset firstgid="1">
  <tile id="1"><objectgroup><object id="1" width="16" height="16"/></objectgroup></tile>
  <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
  <tile id="3" class="door"><properties><property name="locked" type="bool" value="true"/></properties></tile>
</tileset>
<layer id="1" name="Ground" width="4" height="4"><data encoding="csv">2,2,3,3, 2,1,1,4, 2,1,1,2, 2,2,2,2</data></layer>
<layer id="2" name="Collision" width="6" height="1"><data encoding="csv">0,0,0,0,0,1</data></layer>
<objectgroup><object id="1" name="ada" class="villager" x="24" y="24"/><object id="2" name="pie" x="96" y="32"/></objectgroup>
</map>`
	text := importsAs(t, "prison.tmx", prison,
		"wall_0_0: {asset: wall, at: [2, 0, 0.5], extent: [4, 3, 1], solid: true}",
		"wall_0_1: {asset: wall, at: [0.5, 0, 2], extent: [1, 3, 2], solid: true}",
		"wall_3_2: {asset: wall, at: [3.5, 0, 2.5], extent: [1, 3, 1], solid: true}",
		"wall_0_3: {asset: wall, at: [2, 0, 3.5], extent: [4, 3, 1], solid: true}",
		"wall_5_0: {asset: wall, at: [5.5, 0, 0.5], extent: [1, 3, 1], solid: true}",
		"door_3_1: {asset: door, at: [3.5, 0, 1.5], extent: [1, 2.1, 1], attributes: {locked: true}}")
	baked, err := affordance.Bake(parsed(t, text))
	if err != nil {
		t.Fatal(err)
	}
	w, err := engine.New(baked.File, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if plan, err := w.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: "holds(actor, pie)"}); err != nil || plan.Found || !strings.Contains(plan.Why, "door_3_1") {
		t.Errorf("the plan is %+v, %v", plan, err)
	}
}

func TestTiledWallsInJSON(t *testing.T) {
	importsAs(t, "map.tmj", `{"type": "map", "tilewidth": 16, "tileheight": 16,
"tilesets": [{"firstgid": 1, "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 16}]}}, {"id": 1, "type": "table", "objectgroup": {"objects": [{"width": 9}]}}]}],
"layers": [{"id": 1, "type": "tilelayer", "name": "Things", "width": 3, "height": 1, "data": [1, 1, 2]},
  {"type": "objectgroup", "objects": [{"id": 1, "name": "hedge", "type": "Wall", "x": 0, "y": 32, "width": 64, "height": 8}]}]}`,
		"wall_0_0: {asset: wall, at: [1, 0, 0.5], extent: [2, 3, 1], solid: true}",
		"table_2_0: {asset: table, at: [2.5, 0, 0.5], extent: [1, 1, 1], solid: true}",
		"hedge: {asset: Wall, at: [2, 0, 2.25], extent: [4, 3, 0.5], solid: true}")
}

func TestGodotWalls(t *testing.T) {
	importsAs(t, "grid.tscn", `[gd_scene format=3]
[sub_resource type="BoxShape3D" id="1"]
size = Vector3(2, 2, 0.2)
[sub_resource type="MeshLibrary" id="2"]
item/0/name = "Wall"
item/0/shapes = []
item/1/name = "ThinWall"
item/1/shapes = [SubResource("1"), Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -0.9)]
item/2/name = "Floor"
item/2/shapes = [SubResource("1"), Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)]
[node name="Level" type="Node3D"]
[node name="GridMap" type="GridMap" parent="."]
mesh_library = SubResource("2")
data = {"cells": PackedInt32Array(0, 0, 0, 1, 0, 0, 3, 0, 1, 4, 0, 2)}
`,
		"wall_0_0_0: {asset: wall, at: [2, 1, 1], extent: [4, 2, 2], solid: true}",
		"wall_3_0_0: {asset: wall, at: [7, 1, 0.1], extent: [2, 2, 0.2], solid: true}")

	importsAs(t, "four.tscn", `[gd_scene format=3]
[sub_resource type="TileSetAtlasSource" id="1"]
0:0/0 = 0
1:0/0 = 0
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-50, -50, 50, -50, 50, 50)
[sub_resource type="TileSet" id="2"]
tile_size = Vector2i(100, 100)
sources/0 = SubResource("1")
[node name="Level" type="Node2D"]
[node name="Ground" type="TileMap" parent="."]
tile_set = SubResource("2")
format = 2
layer_0/tile_data = PackedInt32Array(0, 65536, 0, 65536, 65536, 0, 1, 0, 0)
`, "wall_0_0: {asset: wall, at: [0.5, 0, 1], extent: [1, 3, 2], solid: true}")

	importsAs(t, "three.tscn", `[gd_scene format=2]
[sub_resource type="TileSet" id=1]
0/name = "tiles.png 0"
0/tile_mode = 2
0/shapes = [ { "autotile_coord": Vector2( 1, 0 ), "one_way": false } ]
[node name="Level" type="Node2D"]
[node name="Ground" type="TileMap" parent="."]
tile_set = SubResource( 1 )
cell_size = Vector2( 100, 100 )
format = 1
tile_data = PoolIntArray( 0, 0, 0, 1, 0, 1, 2, 0, 1 )
`, "wall_1_0: {asset: wall, at: [2, 0, 0.5], extent: [2, 3, 1], solid: true}")
}

func TestOnlyWhatIsInTheWayIsPlacedByDefault(t *testing.T) {
	const yard = `<map orientation="orthogonal" tilewidth="16" tileheight="16">
<tileset firstgid="1"><tile id="0" class="grass"/><tile id="1" class="StoneWall"/></tileset>
<layer id="1" name="Ground" width="2" height="1"><data encoding="csv">1,2</data></layer>
</map>`
	text := importsAs(t, "yard.tmx", yard, "wall_1_0: {asset: wall, at: [1.5, 0, 0.5], extent: [1, 3, 1], solid: true}")
	if strings.Contains(text, "grass") {
		t.Errorf("the ground is placed in\n%s", text)
	}
	if damaged, _ := into(t, text, "yard.tmx", edit(t, yard, "1,2", "1"), level.Options{}); damaged != text {
		t.Errorf("a damaged layer changes\n%s\nto\n%s", text, damaged)
	}
	if open, _ := into(t, text, "yard.tmx", yard, level.Options{Tiles: true, Skip: []string{"wall*"}}); strings.Contains(open, "wall_") || !strings.Contains(open, "grass_0_0") {
		t.Errorf("with tiles and without walls it is\n%s", open)
	}
}
