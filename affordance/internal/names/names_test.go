package names

import (
	"strings"
	"testing"
)

func TestKey(t *testing.T) {
	for name, want := range map[string]string{
		"SM_Prop_Chair_01":   "sm_prop_chair",
		"tableCoffeeLow":     "table_coffee_low",
		"TVStand_02b":        "tv_stand",
		"NPCs":               "npcs",
		"OLDAshtray":         "old_ashtray",
		"axe_2handed":        "axe_handed",
		"wall_4x4":           "wall",
		"the king’s épée":    "the_king_epee",
		"t-shirt":            "t_shirt",
		"ＣＨＡＩＲ":              "chair",
		"  \t":               "",
		"\xff\xfe":           "",
		"椅子_01":              "椅子",
		"Crate (1)":          "crate",
		"wine\u00a0bottle":   "wine_bottle",
		"SCREAMING_SNAKE_99": "screaming_snake",
	} {
		if got := Key(name); got != want {
			t.Errorf("Key(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestSplitMarksBreaksAndPossessives(t *testing.T) {
	got := Split("cook's knife, rusty")
	want := []Word{{Text: "cook", Possessive: true}, {Text: "knife"}, {Text: "rusty", AfterBreak: true}}
	if len(got) != len(want) || got[0] != want[0] || got[1] != want[1] || got[2] != want[2] {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSplitIsBounded(t *testing.T) {
	if got := len(Split(strings.Repeat("chair ", 1000))); got != MaxWords {
		t.Errorf("got %d words, want %d", got, MaxWords)
	}
	if got := Key(strings.Repeat("a", 1000)); len(got) != maxLetters {
		t.Errorf("got %d letters, want %d", len(got), maxLetters)
	}
}

func TestCutAndStem(t *testing.T) {
	isExtension := func(s string) bool { return s == "fbx" || s == "meta" }
	for path, want := range map[string][2]string{
		`Art\Props\Chair.001.FBX`: {`Art\Props`, "Chair"},
		"props/prop.chair":        {"props", "prop.chair"},
		"/crate.fbx.meta":         {"", "crate"},
		"props/crate/":            {"props", "crate"},
		".fbx":                    {"", ".fbx"},
	} {
		folders, file := Cut(path)
		if got := [2]string{folders, Stem(file, isExtension)}; got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}
