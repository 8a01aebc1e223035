package affordance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func writeFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func tryCorrected(t testing.TB, graph *kb.Graph, text string) (*affordance.Suggester, error) {
	corrections, err := affordance.LoadCorrections(writeFile(t, "fixes.txt", text))
	if err != nil {
		return nil, err
	}
	return affordance.New(graph, world.Std(), affordance.Options{Corrections: corrections})
}

func corrected(t testing.TB, text string) *affordance.Suggester {
	t.Helper()
	s, err := tryCorrected(t, kb.Builtin(), text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCorrectionsCarryOver(t *testing.T) {
	s := corrected(t, `
affords SM_Prop_Chair_01 pick_up yes
affords SM_Prop_Chair_07 pick_up no   # bolted down
affords SM_Prop_Chair_02 pick_up yes
affords "poison apple" eat no
affords beverage.n.01 pick_up no
affords mead pick_up yes
affords Zorblax_01 eat yes
`)
	wantActions(t, s, "pick_up eat throw", map[string]string{
		"Props/SM_Prop_Chair_01.fbx": "pick_up throw", "SM_Prop_Chair_07": "", "chair_red": "pick_up throw", "armchair": "pick_up throw", "sofa": "",
		"apple_poison_02": "pick_up throw", "apple": "pick_up eat throw",
		"cider": "", "mead": "pick_up throw",
		"zorblax_02": "eat", "xyzzy": "",
	})
	score := func(s *affordance.Suggester, name string) affordance.Affordance {
		return suggest(t, s, affordance.Query{Name: name, Actions: []string{"pick_up"}}).Affordances[0]
	}
	if got := score(s, "SM_Prop_Chair_01"); got.Score != 1 || got.Because[0] != "fixes.txt:2: affords SM_Prop_Chair_01 pick_up yes" {
		t.Errorf("the corrected chair gets %+v", got)
	}
	if before, after := score(seeded(t), "stool").Score, score(s, "stool").Score; after <= before {
		t.Errorf("a stool's score goes from %v to %v, and should rise with the chair's", before, after)
	}
}

func TestLaterCorrectionHolds(t *testing.T) {
	s := corrected(t, "affords pie eat no\naffords pie EAT Yes\naffords tart eat yes\naffords tart eat no\naffords ball polish yes")
	respelled := corrected(t, "affords \"cre\u0300me\u00a0pie\" eat no")
	if got := suggest(t, respelled, affordance.Query{Name: "Crème Pie", Actions: []string{"eat"}}).Affordances[0]; got.Score != 0 {
		t.Errorf("the same name in other code points gets %+v", got)
	}
	wantActions(t, s, "eat Polishing", map[string]string{"pie": "eat", "tart": "", "ball": "Polishing"})
}

func TestGoalAndSenseCorrections(t *testing.T) {
	s := corrected(t, "goal waiter clean no\ngoal Zorblax sing yes\nsense SM_Bat_01 baseball_bat.n.01\nsense Thing_A sofa.n.01\nsense Thing_B vase.n.01")
	wantGoals(t, s, "serve clean sing", map[string]string{"SK_Chr_Waiter_02": "serve", "waitress": "serve", "butler": "serve clean", "Zorblax": "sing"})
	wantConcepts(t, s, nil, map[string]string{
		"SM_Bat_01.fbx": "baseball_bat.n.01", "bat_large_02": "baseball_bat.n.01", "SK_Chr_Bat": "bat.n.01", "Thing_A": "sofa.n.01", "Thing_B": "vase.n.01",
	})
}

func TestNamingCorrections(t *testing.T) {
	s := corrected(t, `
word tbl table
word cfftbl "coffee table"
word gizmo radio_receiver.n.01
ignore sword
head first kit_
head last Deco
verb Yoink pick_up
verb use eat
`)
	wantConcepts(t, s, nil, map[string]string{
		"TBL_01": "table.n.02", "cfftbl": "coffee_table.n.01", "gizmo_2": "radio_receiver.n.01", "Sword_Apple": "apple.n.01",
		"DecoCrateLettuce": "lettuce.n.03", "crate_lettuce": "crate.n.01",
	})
	wantConcepts(t, corrected(t, "head first"), nil, map[string]string{"pizzaBox": "pizza.n.01"})
	wantActions(t, s, "yoink use", map[string]string{"apple": "yoink use", "sofa": ""})
}

func TestCorrectionMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"\nafords pie eat no":          `fixes.txt:2:1: unknown correction "afords"; did you mean "affords"?`,
		"affords apple pie eat no":     "fixes.txt:1:1: too many fields",
		"affords pie eat":              "yes|no is missing",
		"affords pie eat maybe":        `expected yes or no, not "maybe"`,
		`affords "pie eat no`:          "a quote is not closed",
		`affords "" eat no`:            "NAME is empty",
		"sense pie pie.n.09":           "fixes.txt:1:1: unknown concept",
		"affords seat.n.99 sit no":     "unknown concept",
		"ignore SM_Prop":               "must be one word",
		"word tbl 123":                 "holds no word",
		"verb yoink frobnicate":        "neither an English verb",
		"ignore a\nignore caf\xe9 #":   "fixes.txt:2:11: this is not UTF-8",
		"ignore a\n<<<<<<< HEAD\nhead": "fixes.txt:3:1: first|last is missing",
	} {
		if _, err := tryCorrected(t, kb.Builtin(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func mustCorrection(t testing.TB, fields ...string) affordance.Correction {
	t.Helper()
	c, err := affordance.NewCorrection(fields...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAppendKeepsEncoding(t *testing.T) {
	same := func(text string) (string, error) { return text, nil }
	for name, encode := range map[string]func(string) (string, error){
		"UTF-8":     same,
		"BOM":       unicode.UTF8BOM.NewEncoder().String,
		"UTF-16 LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"UTF-16 BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	} {
		before, _ := encode("# Ours\r\naffords\t“crème pie” eat no")
		want, _ := encode("# Ours\r\naffords\t“crème pie” eat no\r\nignore café\r\n")
		path := writeFile(t, "fixes.txt", before)
		for range 2 {
			if err := affordance.AppendCorrection(path, mustCorrection(t, "ignore", "café")); err != nil {
				t.Fatal(err)
			}
		}
		got, _ := os.ReadFile(path)
		read, err := affordance.LoadCorrections(path)
		if string(got) != want || err != nil || len(read) != 2 || read[0].Fields()[1] != "crème pie" {
			t.Errorf("%s: the file holds %q, which reads as %v, %v", name, got, read, err)
		}
	}
}

func TestAppendSideBySide(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "fixes.txt")
	var wg sync.WaitGroup
	for letter := 'a'; letter <= 'h'; letter++ {
		c := mustCorrection(t, "ignore", string(letter))
		wg.Go(func() {
			if err := affordance.AppendCorrection(path, c); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if got, err := affordance.LoadCorrections(path); len(got) != 8 {
		t.Errorf("got %v, %v; want 8 corrections", got, err)
	}
}

func TestCorrectionsReadBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fixes.txt")
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("a \"#\\“”'\u00a0\ufeff\ufffd")))).Draw(t, "name")
		c, err := affordance.NewCorrection("affords", name, "eat", "no")
		if err != nil {
			return
		}
		if err := os.WriteFile(path, []byte(c.String()), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := affordance.LoadCorrections(path); err != nil || len(got) != 1 || !slices.Equal(got[0].Fields(), c.Fields()) {
			t.Fatalf("%q reads back as %q, %v", c, got, err)
		}
	})
}
