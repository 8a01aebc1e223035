package affordance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/textfile/texttest"
	"github.com/kbd/kbd/kb"
)

// testdata/corrections1.txt is as users of the first release have it. Never change it.
func keptCorrections(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "corrections1.txt"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestKeptCorrectionsStillHold(t *testing.T) {
	for _, text := range []string{keptCorrections(t), strings.ToUpper(keptCorrections(t))} {
		s := corrected(t, text)
		wantActions(t, s, "eat Yoink", map[string]string{"SM_Prop_Lobster_01": "Yoink", `12" poison apple`: "Yoink", "apple": "eat Yoink", "sofa": "Yoink"})
		wantGoals(t, s, "serve", map[string]string{"SK_Chr_Waiter": ""})
		wantConcepts(t, s, nil, map[string]string{
			"SM_Bat_01": "bat.n.01", "Acme_Tbl": "table.n.02", "zarf": "cup.n.01", "Acme_Pizza_Box": "pizza.n.01",
		})
	}
}

func TestCorrectionsInAnySavedForm(t *testing.T) {
	text := keptCorrections(t)
	want, err := affordance.LoadCorrections(writeFile(t, "c.txt", text))
	if err != nil || len(want) != 10 {
		t.Fatalf("got %v and %v", want, err)
	}
	forms := texttest.Forms(text)
	forms["tabs and blank lines"] = strings.NewReplacer("affords ", "\taffords\t", "\n", " \n\n").Replace(text)
	for name, text := range forms {
		got, err := affordance.LoadCorrections(writeFile(t, "c.txt", text))
		if err != nil || !slices.EqualFunc(got, want, func(a, b affordance.Correction) bool { return a.String() == b.String() }) {
			t.Errorf("%s gives %v and %v", name, got, err)
		}
	}
}

func TestAccentsMeetInEitherForm(t *testing.T) {
	const corrections = "sense Pièce_é cup.n.01\nword tôle table\nhead first Été_\naffords Crème_Brûlée eat no\n"
	const facts = "flügelhorn is a sword\ncanapé cannot be eaten\n"
	for typed, named := range map[norm.Form]norm.Form{norm.NFC: norm.NFD, norm.NFD: norm.NFC} {
		graph, err := kb.Open(t.TempDir(), kb.OpenOptions{Facts: []string{writeFile(t, "facts.txt", typed.String(facts))}})
		if err != nil {
			t.Fatal(err)
		}
		s := suggesterOf(t, graph, typed.String(corrections))
		wantConcepts(t, s, nil, map[string]string{
			named.String(`C:\Été\PIÈCE_É.FBX`): "cup.n.01", named.String("SM_Tôle"): "table.n.02", named.String("Été_Pizza_Box"): "pizza.n.01",
			named.String("SM_Flügelhorn"): "flügelhorn.n.00", "cup\u00adboard": "cupboard.n.01",
		})
		wantActions(t, s, "eat", map[string]string{named.String("crème_brûlée.glb"): "", named.String("Canapé"): ""})
	}
}

func TestCorrectionsLimits(t *testing.T) {
	const most = 16 << 20
	for text, want := range map[string]string{
		"word caf\xe9 cafe":                    "c.txt:1:9: this is not UTF-8",
		"ignore " + strings.Repeat("a", 4097):  "c.txt:1:1: WORD is longer than 4 KiB",
		"#" + strings.Repeat("a", 64<<10):      "c.txt:1:1: the line is longer than 64 KiB",
		strings.Repeat("\n", most+1):           "c.txt: the file is larger than 16 MiB",
		"ignore acme\nKeyword\tName\tAction\n": "c.txt:2:1: ",
	} {
		if _, err := affordance.LoadCorrections(writeFile(t, "c.txt", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
	// A line that would make the file unreadable isn't added.
	for _, text := range []string{strings.Repeat("#"+strings.Repeat(" ", 1022)+"\n", most/1024), "ignore a\n\x1a"} {
		path := writeFile(t, "c.txt", text)
		if err := affordance.AppendCorrection(path, mustCorrection(t, "ignore", "acme")); err == nil {
			t.Errorf("a line was added to %.20q", text)
		}
		if _, err := affordance.LoadCorrections(path); err != nil {
			t.Error(err)
		}
	}
}

func FuzzCorrections(f *testing.F) {
	f.Add(keptCorrections(f))
	f.Add("\xff\xfei\x00g\x00n\x00o\x00r\x00e\x00 \x00\x1c\x20a\x00\x1d\x20")
	added := mustCorrection(f, "sense", `a "b" #c`, "cup.n.01")
	path := filepath.Join(f.TempDir(), "c.txt")
	load := func(t *testing.T, text string) ([]affordance.Correction, error) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return affordance.LoadCorrections(path)
	}
	f.Fuzz(func(t *testing.T, text string) {
		corrections, err := load(t, text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+":") {
				t.Errorf("an error without a place: %v", err)
			}
			return
		}
		if affordance.AppendCorrection(path, added) == nil {
			if all, err := affordance.LoadCorrections(path); err != nil || all[len(all)-1].String() != added.String() {
				t.Errorf("with a line added, got %v and %v", all, err)
			}
		}
		for _, c := range corrections {
			if again, err := load(t, c.String()); err != nil || len(again) != 1 || !slices.Equal(again[0].Fields(), c.Fields()) {
				t.Errorf("%q came back as %v and %v", c.Fields(), again, err)
			}
		}
	})
}

func FuzzNames(f *testing.F) {
	f.Add(`Props\SM_Prop_Chair_01b.FBX`, "OnPickUp")
	f.Add("a king's jar of crème (kitchentable), toy", "sit on")
	s := seeded(f)
	f.Fuzz(func(t *testing.T, name, verb string) {
		ask := func(name string) affordance.Suggestion {
			return suggest(t, s, affordance.Query{Name: name, Scene: []string{verb}, Actions: []string{verb, "eat"}, Goals: []string{verb}})
		}
		got, other := ask(norm.NFC.String(name)), ask(norm.NFD.String(name))
		if score := got.Affordances[0].Score; !(score >= 0 && score <= 1) {
			t.Errorf("the score is %v", score)
		}
		if got.Kind != other.Kind || suggested(got) != suggested(other) {
			t.Errorf("composed it is %+v, and decomposed %+v", got, other)
		}
	})
}

func TestCorrectionsFromASpreadsheet(t *testing.T) {
	for _, text := range []string{
		"Kind,Name,Action,Value\naffords,poison apple,eat,no\n,,,\nignore,acme,,\n",
		"AFFORDS;\"poison apple\";eat;No\nignore;acme;;\n",
		"type\tname\naffords\tpoison apple\teat\tno\nignore\tacme\t\t\n",
		"affords\t\"poison apple\" eat no # a, b\nignore acme\n",
	} {
		got, err := affordance.LoadCorrections(writeFile(t, "fixes.csv", text))
		if err != nil || len(got) != 2 || got[0].String() != `affords "poison apple" eat no` || got[1].String() != "ignore acme" {
			t.Errorf("%q gives %v and %v", text, got, err)
		}
	}
}
