package world

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestMistakesNameTheirPlaceAndCause(t *testing.T) {
	service := func(body string) string {
		return "kbd: 1\nclasses:\n  a:\n    services:\n      s:\n        " + body + "\n"
	}
	for _, c := range []struct{ name, text, want string }{
		{"tag", service("when: !self.hit"), "w.yaml:6:15: YAML reads a leading ! as a tag; quote the expression"},
		{"lone bang", service("when: ! self.hit"), "w.yaml:6:15: YAML reads a leading ! as a tag; quote the expression"},
		{"tag and more", service("when: !self.hit && self.x"), "w.yaml:6:9: did not find expected alphabetic or numeric character; quote the expression"},
		{"tag and brackets", service("when: !(self.a || self.b)"), "quote the expression"},
		{"comma in a list", service("do: [self.x = min(self.x, 5)]"), "w.yaml:6:14: YAML splits this expression at its comma; quote the expression"},
		{"comma in a mapping", service(`{when: related(a, b, c), action: go}`), "w.yaml:6:16: YAML splits this expression at its comma"},
		{"comma and quotes", service(`{when: amount(actor, "coin") > 1}`), "quote the expression"},
		{"decimal comma", "kbd: 1\ninstances:\n  a: {at: [1,5, 0]}\n", "w.yaml:3:12: this comma looks like a decimal comma"},
		{"another format's key", service("duration: 2s"), `w.yaml:6:9: unknown key "duration"; did you mean "takes"?`},
		{"a comma in a text", "kbd: 1\nscenario: {title: Run, quickly}", `w.yaml:2:24: unknown key "quickly"; if it is the rest of a text with a comma in it, put that text in quotes`},
		{"a key in another script", service("動作動作動作動作: go"), `w.yaml:6:9: unknown key "動作動作動作動作"; the nearest known one is "action"`},
		{"unknown key", service("acton: go"), `w.yaml:6:9: unknown key "acton"; did you mean "action"?`},
		{"blank value", service("when:"), "when has no value"},
		{"repeated key", "kbd: 1\nclasses:\n  a: {}\n  a: {}\n", `w.yaml:4:3: "a" is given twice; the first is on line 3`},
		{"scalar for list", "kbd: 1\nclasses:\n  a:\n    can: eat, drink\n", "w.yaml:4:10: can: expected a list in [ ]"},
		{"no version", "classes: {}\n", "w.yaml:1:1: the format's version is missing"},
		{"newer version", "kbd: 2\nnew: 1\n", `w.yaml:1:6: this release of kbd reads format version 1, not "2"`},
		{"empty", "", "w.yaml:1:1: the file is empty"},
		{"two documents", "kbd: 1\n---\nkbd: 1\n", "w.yaml:2:1: a second YAML document"},
		{"tab", "kbd: 1\nclasses:\n\ta: {}\n", "w.yaml:3:1: YAML is indented with spaces"},
		{"indentation", "kbd: 1\nclasses:\n  a:\n    can: []\n  b: {}\n  c: {}\n d: {}\n", "w.yaml:7:2: "},
		{"latin-1", "kbd: 1\nclasses:\n  caf\xe9: {}\n", "w.yaml:3:6: this is not UTF-8"},
		{"unknown alias", "kbd: 1\nclasses:\n  a: *b\n", "w.yaml:3:3: unknown anchor"},
		{"alias in itself", "kbd: 1\nclasses: &a\n  b: *a\n", "w.yaml:3:6: alias *a contains itself"},
		{"path in an upload", "kbd: 1\ninclude: [other.yaml]\n", "w.yaml:2:11: can't include"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := Parse("w.yaml", []byte(c.text))
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("got %v\nwant just %s", err, c.want)
			}
		})
	}
}

const sample = `kbd: 1
attributes:
  power: {states: [off, on, no, null]}
  dust: {min: 1e-05}
classes:
  café: &plain
    attributes: {power: null, dust: }
    affords: {eat: false, sit: true}
    services:
      s: {when: '!self.a', do: ['self.x = min(self.x, 5)', {destroy: self}]}
  twin: {<<: *plain, affords: [sit]}
  bare:
instances:
  007: {class: café, at: [1,5,0], in: null}
  in: {class: twin, asset: 'Chair (1'}
`

func marshal(t *testing.T, data []byte) string {
	t.Helper()
	f, err := Parse("w.yaml", data)
	if err != nil {
		t.Fatal(err)
	}
	out, err := f.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestScalarsKeepTheirSourceText(t *testing.T) {
	f, err := Parse("w.yaml", []byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	states := f.Attributes[0].States
	got := strings.Join([]string{
		states[1].Value, states[2].Value, states[3].Value, f.Attributes[1].Min.Value,
		f.Instances[0].ID.Value, f.Instances[0].In.Value, f.Instances[1].ID.Value, f.Classes[1].Services[0].When.Value,
	}, "|")
	if want := "on|no|null|1e-05|007||in|!self.a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if a := f.Classes[0].Affords; !a[0].Struck() || a[1].Struck() || len(f.Classes[1].Affords) != 1 {
		t.Errorf("affords: %+v and %+v", a, f.Classes[1].Affords)
	}
}

func TestIncludes(t *testing.T) {
	files := map[string]string{
		"lib/base.yaml": "classes: {rock: {speed: 1}, seat: {speed: 7}}\nmaterials: {mess: {}}",
		"lib/a.yaml":    "include: [base.yaml, std]\nclasses: {a: {}}",
		"lib/b.yaml":    "include: [base.yaml]\nclasses: {b: {}}",
		"lib/c.yaml":    "classes: {b: {}}",
		"level.yaml":    "include: [lib/a.yaml, 'lib\\b.yaml']\nclasses: {rock: {speed: 2}}",
		"clash.yaml":    "include: [lib/b.yaml, lib/c.yaml]",
		"loop.yaml":     "include: [./loop.yaml]",
		"lost.yaml":     "include: [nowhere.yaml]",
	}
	for name, text := range files {
		files[name] = "kbd: 1\n" + text
	}
	dir := folderOf(t, files)
	f, err := Load(filepath.Join(dir, "level.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	speeds := map[string]string{}
	for _, c := range f.Classes {
		speeds[c.Name.Value] += c.Speed.Value + ";"
	}
	for class, want := range map[string]string{"rock": "2;", "seat": "7;", "a": ";", "b": ";", "edible": ";", "mess": ""} {
		if speeds[class] != want {
			t.Errorf("%s: got %q, want %q", class, speeds[class], want)
		}
	}
	for name, want := range map[string]string{
		"clash.yaml": `c.yaml:2:11: "b" is also defined at`,
		"loop.yaml":  `loop.yaml:2:11: can't include "./loop.yaml": it includes itself`,
		"lost.yaml":  `lost.yaml:2:11: can't include "nowhere.yaml"`,
	} {
		if _, err := Load(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestJSONsOwnEscapes(t *testing.T) {
	f, err := Parse("w.json", []byte("{\n\t\"kbd\": 1,\n\t"+`"instances": {"a": {"asset": "props\/\ud83c\udf4e\\ud83c"}}}`))
	if err != nil || f.Instances[0].Asset.Value != `props/🍎\ud83c` {
		t.Fatal(f, err)
	}
}
