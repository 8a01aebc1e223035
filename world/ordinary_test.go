package world

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

// folderOf writes files by their paths, and gives the folder that holds them.
func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	want := marshal(t, []byte(sample))
	file, _ := Parse("w", []byte(sample))
	asJSON, _ := file.MarshalJSON()
	for _, clean := range []string{sample, want, string(asJSON)} {
		forms := texttest.Forms(clean)
		forms["decomposed"] = norm.NFD.String(clean)
		forms["decomposed once"] = strings.Replace(clean, "é", "e\u0301", 1)
		forms["fenced"] = "\n```yaml\n" + clean + "```\n\n"
		forms["blank lines"] = "\n\n" + strings.ReplaceAll(clean, "\n", " \n\n")
		forms["no last line end"] = strings.TrimSpace(clean)
		for name, text := range forms {
			if got := marshal(t, []byte(text)); got != want {
				t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
			}
		}
	}
}

func TestWhatIsAmbiguousNamesItsCause(t *testing.T) {
	const comma, fine = "looks like a decimal comma", "<nil>"
	for text, want := range map[string]string{
		"instances: {a: {at: [1,5, 2, 0]}}":                     "w:2:22: this comma " + comma,
		"instances: {a: {at: [1,5, 2]}}":                        comma,
		"instances: {a: {at: [1,5 m, 2 m]}}":                    comma,
		"instances: {é: {attributes: {mass: 1,5 kg}}}":          comma,
		"processes: {a: {do: [é.x += 1,5]}}":                    comma,
		"kinds: {a: {modelled: '1,500'}}":                       "a decimal point, and no comma",
		"instances: {a: {at: [1,5,0], rotation: [1.5,2.5, 0]}}": fine,
		"instances: {a: {joins: [room1,2nd], at: [1,-5, 0]}}":   fine,

		"instances: {a: {asset: “Chair”}}":                     "w:2:24: typographic quotes",
		"instances: {‘a’: {}}":                                 "typographic quotes",
		"attributes: {a: {states: [„ajar, a bit“]}}":           "typographic quotes",
		"scenario:\n  title: “Go: now”":                        "typographic quotes",
		"scenario:\n  title: “Run,” she said\n  player: '“a”'": fine,

		"classes:\n  a:\n  \u00a0\u00a0can: []": "w:4:3: a line is indented with no-break",
		"classes:\n  a:\u00a0b":                 "no-break space after a colon",
		"classes:\n\ta: {}":                     "not tabs",
		"Classes: {}\nclasses: {}":              `w:2:1: "Classes" is given twice; "classes" is on line 3`,
		"up: y\x00":                             "this is not UTF-8 or UTF-16",
		"include: [\"lib\\props.yaml\"]":        "write a Windows path with /",
		"scenario: {title: \x93a\x94}":          "w:2:19: this is not UTF-8",
		"Here it is:\n```yaml\nup: y\n```":      "a Markdown fence",
		"// Up.\nup: y":                         "a comment starts with #",
		"<<<<<<< HEAD\nup: y\n=======":          "a merge conflict",
	} {
		if _, err := Parse("w", []byte("kbd: 1\n"+text+"\n")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAnUnpackedSaveIsNamed(t *testing.T) {
	if _, err := Parse("w", []byte("{\"kbd_save\":1}\n{}\n")); !strings.Contains(fmt.Sprint(err), "has been unpacked") {
		t.Error(err)
	}
}

func TestIncludesAreFoundAsAnySystemSpellsThem(t *testing.T) {
	const props = "kbd: 1\nclasses: {a: {}}"
	dir := folderOf(t, map[string]string{"De\u0301cor/cafe\u0301.yaml": props, "thé.yaml": props, "twin.yaml": props, "TWIN.yaml": props})
	cases := map[string]string{
		"Décor/café.yaml": "", `.\décor\CAFÉ.YAML`: "", "the\u0301.yaml": "", "thé.yaml, THÉ.yaml": "", "twin.yaml": "",
		`Q:\game\a.yaml`: "on a Windows drive", "Décor": "not a file",
	}
	if entries, _ := os.ReadDir(dir); len(entries) == 4 { // This disk tells letter case apart.
		cases["Twin.yaml"] = `any of ["TWIN.yaml" "twin.yaml"]`
	}
	for include, want := range cases {
		path := filepath.Join(dir, "w.yaml")
		if err := os.WriteFile(path, []byte("kbd: 1\ninclude: ["+include+"]"), 0o644); err != nil {
			t.Fatal(err)
		}
		if f, err := Load(path); want == "" && (err != nil || len(f.Classes) != 1) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", include, err, want)
		}
	}
}

func TestWhatCanMeanOnlyOneThingIsRead(t *testing.T) {
	f, err := Parse("w", []byte("KBD: 1\nInclude: [STD]\nUp: Y\n\ufeffKinds:\n  Relic:\n    Modelled: 0,5\n\x1a"))
	if err != nil {
		t.Fatal(err)
	}
	if relic := f.Kinds[len(f.Kinds)-1]; f.Up.Value != "y" || len(f.Classes) == 0 || relic.Name.Value != "Relic" || *relic.Modelled != 0.5 {
		t.Errorf("got up %v, %d classes and %+v", f.Up, len(f.Classes), relic)
	}
}
