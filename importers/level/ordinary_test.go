package level_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/internal/base/loosepath"
	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

const mapStart = `<map orientation="orthogonal" tilewidth="1" tileheight="1">`

// cafes has one level in each format: a soup that is in a crate.
var cafes = map[string]string{
	"a.tmx": mapStart + `<objectgroup>
<object id="1" name="Café crate" x="1.5" y="2"/>
<object id="2" name="soup"><properties><property name="in" value="Café crate"/><property name="broken" value="true"/></properties></object>
</objectgroup></map>`,
	"a.tmj": `{"type": "map", "tilewidth": 1, "tileheight": 1, "layers": [{"objects": [
{"id": 1, "name": "Café crate", "x": 1.5, "y": 2},
{"id": 2, "name": "soup", "properties": [{"name": "in", "value": "Café crate"}, {"name": "broken", "value": "true"}]}]}]}`,
	"a.gltf": `{"asset": {"version": "2.0"}, "nodes": [
{"name": "Café crate", "translation": [1.5, 0, 2]},
{"name": "soup", "extras": {"in": "Café crate", "broken": "true"}}]}`,
	"a.tscn": `[gd_scene format=3]
[node name="Level" type="Node3D"]
[node name="Café crate" type="Marker3D" parent="."]
position = Vector3(1.5, 0, 2)
[node name="soup" type="Marker3D" parent="."]
metadata/in = "Café crate"
metadata/broken = "true"`,
}

func TestLevelsAsPeopleSaveThem(t *testing.T) {
	for name, clean := range cafes {
		want, _ := into(t, "", name, clean, level.Options{})
		if !strings.Contains(want, "at: [1.5, 0, 2]") || !strings.Contains(want, "in: Café crate, at: [0, 0, 0], attributes: {broken: true}") {
			t.Fatalf("%s: got\n%s", name, want)
		}
		forms := texttest.Forms(clean)
		forms["decomposed"], forms["decomposed once"] = norm.NFD.String(clean), strings.Replace(clean, "é", "e\u0301", 1)
		forms["blank lines and tabs"] = strings.ReplaceAll(clean, "\n", "\n\n\t")
		forms["capitals"] = strings.NewReplacer(`"in"`, `"KBD_In"`, "/in ", "/In ", "broken", "Broken", "true", "True", ` x=`, ` X=`).Replace(clean)
		holder := strings.LastIndex(clean, "Café crate")
		forms["a holder in capitals"] = clean[:holder] + strings.Replace(clean[holder:], "Café crate", "CAFÉ CRATE", 1)
		if name == "a.tmx" {
			forms["a decimal comma"] = strings.Replace(clean, "1.5", "1,5", 1)
		}
		for form, text := range forms {
			if got, _ := into(t, "", name, text, level.Options{}); got != want {
				t.Errorf("%s, %s: got\n%s\nwant\n%s", name, form, got, want)
			}
		}
		if got, _ := into(t, "", strings.ToUpper(name), clean, level.Options{}); strings.ReplaceAll(got, strings.ToUpper(name), name) != want {
			t.Errorf("%s in capitals: got\n%s", name, got)
		}
		// A world keeps its form, and the next import finds nothing to do.
		worlds := texttest.Forms(want)
		worlds["fenced"] = "```yaml\n" + strings.Replace(want, "\n\n#=#", "\n```\n\n#=#", 1)
		for form, text := range worlds {
			if got, _ := into(t, text, name, clean, level.Options{}); got != text {
				t.Errorf("%s into %s: got\n%q", name, form, got)
			}
		}
		for text, want := range map[string]string{
			strings.ReplaceAll(clean, "é", "\xe9"):    "not UTF-8",
			strings.Replace(clean, "1.5", "1,500", 1): map[bool]string{true: "has 4 numbers", false: "comma"}[name == "a.gltf"],
		} {
			if _, err := level.Read(name, []byte(text), level.Options{}); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
	}
}

func TestReferencesAreFoundAsAnySystemSpellsThem(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "De\u0301cor")
	err := os.Mkdir(dir, 0o755)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "a.tx"), []byte(`<template><object class="stool"/></template>`), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	for reference, want := range map[string]string{`..\décor\A.TX`: "asset: stool", `Q:\game\a.tx`: "on a Windows drive"} {
		text := mapStart + `<objectgroup><object id="1" template="` + reference + `"/></objectgroup></map>`
		got, summary := into(t, "", filepath.Join(dir, "a.tmx"), text, level.Options{Open: loosepath.Reader(level.MaxBytes)})
		if got += summary.Warnings.Error(); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", reference, got, want)
		}
	}
}

func TestALevelCannotBlowUp(t *testing.T) {
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write(make([]byte, 4<<20)) // A buffer takes all.
	_ = z.Close()
	const sceneStart = "[gd_scene format=3]\n"
	// Each scene instances the next a hundred times, and has many values that take no work to copy.
	open := func(name string) ([]byte, error) {
		switch filepath.Ext(name) {
		case ".tx":
			return make([]byte, level.MaxBytes+1), nil
		case ".tscn":
			return []byte(sceneStart + `[ext_resource id="1" path="x` + name + `"]` + "\n[node name=\"a\" type=\"Node\"]\nv = [" + strings.Repeat("1,", 20_000) + "]\n" +
				nodes(100*min(1, max(0, 9-len(name))))), nil
		}
		return nil, os.ErrNotExist
	}
	scenes, _ := open("a.tscn")
	for _, c := range [][3]string{
		{"a.gltf", `{"nodes": [` + strings.Repeat("0,", 2_000_000), "past the limit of 2000000 items"},
		{"a.tmj", strings.Repeat(`{"layers": [`, 101), "the nesting is past the limit of 200"},
		{"a.tmx", strings.Repeat("<group>", 201), "nested 200 deep"},
		{"a.tmx", "<map " + strings.Repeat("=", 20_000_001), "at most 20000000 attributes"},
		{"a.tmx", `<!DOCTYPE map [<!ENTITY a "aaaa">]><map>&a;</map>`, "invalid character entity"},
		{"a.tmx", mapStart + `<layer width="2" height="2"><data encoding="base64" compression="zlib">` + base64.StdEncoding.EncodeToString(packed.Bytes()) + `</data></layer></map>`, "there aren't 2 by 2"},
		{"a.tmx", mapStart + `<objectgroup><object template="a.tx"/></objectgroup></map>`, "256 MiB in all"},
		{"a.tscn", string(scenes), "more than the limit of 20000000 values"},
		{"a.gltf", `{"asset": {"version": "2.0"}, "nodes": [{"translation": [null, 0, 0]}]}`, "a null in place of a number"},
	} {
		if _, err := level.Read(c[0], []byte(c[1]), level.Options{Open: open, Tiles: true}); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%.40s: got %.200v, want %s", c[1], err, c[2])
		}
	}
}

func nodes(count int) (text string) {
	for i := range count {
		text += fmt.Sprintf("[node name=\"n%d\" parent=\".\" instance=ExtResource(\"1\")]\n", i)
	}
	return text
}

func TestGodotPathsAsPeopleTypeThem(t *testing.T) {
	got, _ := into(t, "", "a.tscn", `[gd_scene format=3]
[ext_resource type="PackedScene" path="res://Props\Chair.glb" id="1"]
[node name="Level" type="Node3D"]
[node name="Café" type="Node3D" parent="."]
[node name="Seat" parent="`+"Cafe\u0301"+`" instance=ExtResource("1")]`, level.Options{})
	if !strings.Contains(got, "Seat: {asset: Chair,") {
		t.Errorf("got\n%s", got)
	}
}
