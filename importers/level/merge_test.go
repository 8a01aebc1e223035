package level_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/kbd/kbd/importers/level"
)

// points makes a map of objects, each written as "id name x".
func points(objects ...string) string {
	text := `<map tilewidth="1" tileheight="1"><objectgroup>`
	for _, o := range objects {
		w := strings.Fields(o)
		text += fmt.Sprintf(`<object id=%q name=%q x=%q y="2"/>`, w[0], w[1], w[2])
	}
	return text + "</objectgroup></map>"
}

func edit(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("no %q in\n%s", pairs[i], text)
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

func withoutRecords(text string) string {
	text, _, _ = strings.Cut(text, "\n#=#")
	return text
}

func TestASecondImportSparesEdits(t *testing.T) {
	var none level.Options
	text, _ := into(t, "", "a.tmx", points("1 chair 1", "2 chair 2", "3 table 3", "4 vase 4", "5 rug 5", "6 lamp 6", "7 bed 7", "8 mop 8"), none)
	text = edit(t, text,
		"[2, 0, 2]}", "[2, 0, 2], affords: {sit: false}}  # It wobbles.",
		"[3, 0, 2]", "[3.5, 0, 2]",
		"  vase: {asset: vase, at: [4, 0, 2]}\n", "  ghost: {asset: ghost, in: bed}\n",
		"{asset: lamp,", "{asset: lantern,")
	next := points("2 chair 12", "3 table 13", "4 vase 14", "8 mop 8", "9 ghost 9")
	text, summary := into(t, text, "a.tmx", next, none)
	want := `kbd: 1
include: [std]
up: y
instances:
  chair_2: {asset: chair, at: [12, 0, 2], affords: {sit: false}}  # It wobbles.
  table: {asset: table, at: [3.5, 0, 2]}
  ghost: {asset: ghost, in: bed}
  lamp: {asset: lantern, at: [6, 0, 2]}
  bed: {asset: bed, at: [7, 0, 2]}
  mop: {asset: mop, at: [8, 0, 2]}
  ghost_2: {asset: ghost, at: [9, 0, 2]}
`
	if withoutRecords(text) != want {
		t.Errorf("got\n%s", text)
	}
	if got := fmt.Sprint(summary.Added, summary.Updated, summary.Removed, summary.Unchanged, "\n", strings.Join(summary.Kept, "\n")); got != `1 1 2 2
bed has gone from the level, and stays since the file names it
lamp has gone from the level, and stays since it was edited
table keeps its edited at, though the level has another
vase has changed in the level, and stays deleted` {
		t.Errorf("got\n%s", got)
	}
	if again, summary := into(t, text, "a.tmx", next, none); again != text || len(summary.Kept) > 0 {
		t.Errorf("a third import gives %v\n%s", summary, again)
	}
}

func TestLikelySlipsAreWarnedOf(t *testing.T) {
	first, _ := into(t, "", "a.tmx", points("1 chair 1", "2 stool 2", "3 table 3", "4 bed 4"), level.Options{})
	property := func(name, value string) string {
		return edit(t, points("1 door 1"), `y="2"/>`, fmt.Sprintf(`y="2"><properties><property name=%q value=%q/></properties></object>`, name, value))
	}
	for _, c := range []struct{ world, level, skip, want string }{
		{first, points("1 barrel 1"), "", "most of what came from a.tmx has gone"},
		{"", points("1 chair 1"), "Chair", `"Chair" skips nothing`},
		{"", property("thrist", "5"), "", "thrist becomes a new attribute; did you mean thirst?"},
		{"", property("joins", "true"), "", "the level has fewer than two spaces"},
		{first, points("1 chair 1", "2 stool 2", "3 wall 3"), "wall", ""},
		{first, points("1 chair 1", "2 wall 2"), "wall", ""},
		{"", property("hunter", "5"), "", ""},
	} {
		_, summary := into(t, c.world, "a.tmx", c.level, level.Options{Skip: strings.Fields(c.skip)})
		if got := summary.Warnings.Error(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTwoLevelsShareAWorldWithItsOwnAxesAndClasses(t *testing.T) {
	text := "kbd: 1\nclasses:\n  throne: {asset: art/Chair.fbx}\n  Guard: {}\ninstances:\n  king: {class: Guard}\n"
	text, _ = into(t, text, "a.tmx", points("1 chair 1", "2 guard 2"), level.Options{})
	text, _ = into(t, text, "b.tmx", points("1 chair 5"), level.Options{})
	text, _ = into(t, text, "a.tmx", points("1 chair 3"), level.Options{})
	if got := listing(t, text); got != "king: (Guard) []\nchair: (throne) [3 -2 0]\nchair_2: (throne) [5 -2 0]" {
		t.Errorf("got\n%s", text)
	}
}

func TestANodeKeepsItsEditsWhenItIsRegrouped(t *testing.T) {
	scene := `{"asset": {"version": "2.0"}, "nodes": [{"name": "%s", "children": [1], "translation": [%d, 0, 0]}, {"name": "Chair"}]}`
	text, _ := into(t, "", "a.gltf", fmt.Sprintf(scene, "Hall", 1), level.Options{})
	text, _ = into(t, edit(t, text, "asset: Chair", "asset: Stool"), "a.gltf", fmt.Sprintf(scene, "Attic", 2), level.Options{})
	if got := listing(t, text); got != "Chair: Stool [2 0 0]" {
		t.Errorf("got\n%s", text)
	}
}

func TestAWorldKeepsItsEncoding(t *testing.T) {
	first, _ := into(t, "", "a.tmx", points("1 café 1"), level.Options{})
	second, _ := into(t, first, "a.tmx", points("1 café 2"), level.Options{})
	wide := func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return text
	}
	if got, _ := into(t, wide(first), "a.tmx", points("1 café 2"), level.Options{}); got != wide(second) || first == second {
		t.Errorf("got %q", got)
	}
}

func TestAwkwardNamesStayNames(t *testing.T) {
	text, _ := into(t, "", "a b.tmx", points("1 null 1", "2 #a:b 2", "3 coin#3 3", "4 &lt;&lt; 4", "5 a&#10;#=&#32;b 5", "6 {x}, 6"), level.Options{})
	if got := listing(t, text); got != "null: null [1 0 2]\n#a:b: #a:b [2 0 2]\ncoin_3: coin#3 [3 0 2]\n<<: << [4 0 2]\na #= b: a #= b [5 0 2]\n{x},: {x}, [6 0 2]" {
		t.Errorf("got\n%s", got)
	}
}
