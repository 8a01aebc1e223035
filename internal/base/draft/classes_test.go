package draft_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/world"
)

func assetClass(name, asset, concept string) *world.Class {
	return &world.Class{Name: world.Text{Value: name}, Asset: world.Text{Value: asset}, Concept: world.Text{Value: concept}}
}

// saveInto saves classes into a file that holds text, and returns what it holds then.
func saveInto(t *testing.T, text string, classes ...*world.Class) (string, draft.Saved, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "props.yaml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	saved, saveErr := draft.SaveAssetClasses(path, classes)
	after, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(after), saved, saveErr
}

var checksums = regexp.MustCompile(` # suggested [0-9a-f]{8}`)

func TestSaveAssetClassesKeepsTheRest(t *testing.T) {
	const pew = "pew: {asset: Pew.fbx, concept: pew.n.01}\n"
	for before, want := range map[string]string{
		"kbd: 1":                                 "kbd: 1\n\nclasses:\n  " + pew,
		"---\nkbd: 1\n# The end\n...\n":          "---\nkbd: 1\n# The end\n\nclasses:\n  " + pew + "...\n",
		"kbd: 1\nclasses: {} # None\ntick: 1s\n": "kbd: 1\nclasses: # None\n  " + pew + "tick: 1s\n",
		"classes:\nkbd: 1\n":                     "classes:\n  " + pew + "kbd: 1\n",
		"kbd:   1\nclasses:\n    a:\n        can: [ sit ]\n    # b: {}\n\n# Things\ninstances: {}\n": "kbd:   1\nclasses:\n    a:\n        can: [ sit ]\n    # b: {}\n    " +
			pew + "\n# Things\ninstances: {}\n",
		"\ufeffkbd: 1\r\nclasses:\r\n  pew: {}\r\n": "\ufeffkbd: 1\r\nclasses:\r\n  pew: {}\r\n  pew_2: {asset: Pew.fbx, concept: pew.n.01}\r\n",
	} {
		got, _, err := saveInto(t, before, assetClass("pew", "Pew.fbx", "pew.n.01"))
		if got = checksums.ReplaceAllString(got, ""); err != nil || got != want {
			t.Errorf("%q became %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestSaveAssetClassesKeepsUTF16(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	before, _ := utf16.NewEncoder().String("kbd: 1 # é\n")
	after, _, err := saveInto(t, before, assetClass("pew", "Pew.fbx", "pew.n.01"))
	if got, _ := utf16.NewDecoder().String(after); err != nil || !strings.HasPrefix(got, "kbd: 1 # é\n\nclasses:\n  pew: ") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSaveAssetClassesSparesEdits(t *testing.T) {
	first, _, err := saveInto(t, "kbd: 1\nclasses:\n  mine:\n    asset: d.fbx\n",
		assetClass("a", "a.fbx", "pew.n.01"), assetClass("b", "b.fbx", "pew.n.01"), assetClass("c", "c.fbx", "pew.n.01"), assetClass("c", "c.fbx", "pew.n.01"))
	if err != nil {
		t.Fatal(err)
	}
	edited := strings.Replace(first, "b.fbx, concept: pew", "b.fbx, concept: sofa", 1)
	got, saved, err := saveInto(t, edited, assetClass("other", "a.fbx", "vase.n.01"), assetClass("b", "b.fbx", "vase.n.01"),
		assetClass("c", "c.fbx", "pew.n.01"), assetClass("d", `Props\d.fbx`, "vase.n.01"), assetClass("c", "more/c.fbx", "vase.n.01"))
	want := `kbd: 1
classes:
  mine:
    asset: d.fbx
  a: {asset: a.fbx, concept: vase.n.01}
  b: {asset: b.fbx, concept: sofa.n.01}
  c: {asset: c.fbx, concept: pew.n.01}
  c_2: {asset: more/c.fbx, concept: vase.n.01}
`
	if got = checksums.ReplaceAllString(got, ""); err != nil || got != want || saved != (draft.Saved{Added: 1, Updated: 1, Unchanged: 1, Edited: 2}) {
		t.Errorf("got %+v, %v:\n%s", saved, err, got)
	}
}

func TestSaveAssetClassesReadsBack(t *testing.T) {
	assets := []string{"a, b: {c} #d", "null", "'quoted'", "*star", "!bang", "椅子 🪑", "line\nbreak", strings.Repeat("long name ", 30) + "end"}
	var classes []*world.Class
	for _, asset := range assets {
		classes = append(classes, assetClass("seat", asset, "pew.n.01"))
	}
	path := filepath.Join(t.TempDir(), "new.yaml")
	for _, want := range []draft.Saved{{Added: len(assets)}, {Unchanged: len(assets)}} {
		if saved, err := draft.SaveAssetClasses(path, classes); err != nil || saved != want {
			t.Fatalf("got %+v, %v; want %+v", saved, err, want)
		}
	}
	file, err := world.Load(path)
	if err != nil || len(file.Classes) != len(world.Std().Classes)+len(assets) {
		t.Fatalf("a class was lost, or replaced one of the library's: %v", err)
	}
	for i, c := range file.Classes[len(world.Std().Classes):] {
		if c.Asset.Value != assets[i] {
			t.Errorf("%q reads back as %q", assets[i], c.Asset.Value)
		}
	}
}

func TestSaveAssetClassesRefuses(t *testing.T) {
	if _, _, err := saveInto(t, "kbd: 1\n", assetClass("pew", "caf\xe9.fbx", "pew.n.01")); err == nil || !strings.Contains(err.Error(), `"caf\xe9.fbx"`) {
		t.Errorf("a name in Latin-1 gives %v", err)
	}
	for before, want := range map[string]string{
		`{"kbd": 1}`:                 "props.yaml:1:1: classes can be added only to YAML in block style",
		"kbd: 1\nclasses: {a: {}}\n": "props.yaml:2:10: classes can be added only",
		"kbd: 1\nclases:\n":          "props.yaml:2:1: unknown key",
	} {
		after, _, err := saveInto(t, before, assetClass("pew", "Pew.fbx", "pew.n.01"))
		if after != before || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q became %q, with %v; want %s", before, after, err, want)
		}
	}
}
