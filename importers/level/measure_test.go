package level_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/world"
)

// stepOBJ is a low square, with a higher strip along its least z.
const stepOBJ = "v 0 1 0\nv 4 1 0\nv 4 1 4\nv 0 1 4\nf 1 2 3 4\nv 0 3 0\nv 4 3 0\nv 4 3 1\nv 0 0 0\nf -4/1 -3/1 -2/1\n"

// triangleGLTF is a textured triangle, whose node doubles it and lifts it by 5.
func triangleGLTF() string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 1})
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "scale": [2, 2, 2], "translation": [0, 5, 0]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}], "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
"textures": [{"source": 0}], "images": [{"uri": "skin.png"}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]}],
"buffers": [{"byteLength": 36, "uri": "data:;base64,%s"}]}`, base64.StdEncoding.EncodeToString(data))
}

func TestModelsAreMeasured(t *testing.T) {
	step, err := level.Measure("step.obj", []byte(stepOBJ), nil)
	if want := slices.Concat(slices.Repeat([]float64{3}, 16), slices.Repeat([]float64{1}, 48)); err != nil || step.Max != [3]float64{4, 3, 4} || !slices.Equal(step.Tops, want) {
		t.Errorf("got %v, %v", step, err)
	}
	triangle, err := level.Measure("a.gltf", []byte(triangleGLTF()), nil)
	if err != nil || triangle.Min != [3]float64{0, 5, 0} || triangle.Max != [3]float64{2, 7, 2} || triangle.Tops[0] != 7 {
		t.Errorf("got %v, %v", triangle, err)
	}
	for name, text := range map[string]string{"a.obj": "v 1 2", "b.obj": "v NaN 0 0\nv 1 1 1", "c.glb": "glTF", "d.gltf": `{"asset": {"version": "2.0"}}`} {
		if _, err := level.Measure(name, []byte(text), nil); !strings.HasPrefix(fmt.Sprint(err), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func exportOf(t testing.TB, kit fstest.MapFS) *level.Export {
	const text = `kbd: 1
models: {a: {scale: 0.5, pivot: [1, 5, 1], turn: 90, size: [1, 1, 1]}}
instances:
  wall.1: {asset: a, at: [10, -20, 0], extent: [4, 1, 3]}
  step: {asset: b, at: [10, -20, 0], attributes: {open: true}}
`
	file, err := world.Parse("level.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	e, err := level.NewExport([]byte(text), file, func(name string) string {
		if file := map[string]string{"a": "a.gltf", "b": "b.obj"}[name]; kit[file] != nil {
			return file
		}
		return ""
	})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAnExportDrawsModelsAsTheWorldSays(t *testing.T) {
	kit := fstest.MapFS{"a.gltf": {Data: []byte(triangleGLTF())}, "skin.png": {Data: []byte("\x89PNG\r\n\x1a\n")}, "b.obj": {Data: []byte(stepOBJ)}}
	e := exportOf(t, kit)
	glb, err := e.GLTF(kit.ReadFile, true)
	if err != nil || len(e.Warnings) > 0 || !strings.Contains(string(glb), `"mimeType":"image/png"`) {
		t.Fatal(err, e.Warnings)
	}
	if shape, err := level.Measure("a.glb", glb, nil); err != nil || shape.Min != [3]float64{8, 0, 19.5} || shape.Max != [3]float64{14, 3, 24} || shape.Tops == nil {
		t.Errorf("got %v, %v", shape, err)
	}
	scene := e.Godot(func(file string) string { return "res://" + file })
	if !strings.Contains(string(scene), `[ext_resource type="PackedScene" path="res://a.gltf"`) {
		t.Errorf("got %s", scene)
	}
	for name, data := range map[string][]byte{"a.glb": glb, "a.tscn": scene} {
		l, err := level.Read(name, data, level.Options{Open: kit.ReadFile})
		if err != nil {
			t.Fatal(err)
		}
		text, summary, err := l.Into(nil, nil)
		if err != nil || summary.Added != 2 || !strings.Contains(string(text), "wall.1: {asset: a, at: [10, -20, 0], extent: [4, 1, 3]}") || !strings.Contains(string(text), "attributes: {open: true}") {
			t.Errorf("%s: %v, %+v\n%s", name, err, summary, text)
		}
	}
}

func FuzzModel(f *testing.F) {
	f.Add([]byte(triangleGLTF()))
	f.Add([]byte(stepOBJ))
	f.Fuzz(func(t *testing.T, data []byte) {
		kit := fstest.MapFS{"a.gltf": {Data: data}, "b.obj": {Data: data}}
		for name := range kit {
			if shape, err := level.Measure(name, data, kit.ReadFile); err == nil && shape.Min == shape.Max {
				t.Errorf("%s has no size", name)
			}
		}
		_, _ = exportOf(t, kit).GLTF(kit.ReadFile, true) // It has only not to panic.
	})
}
