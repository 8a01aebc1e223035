package conceptnet

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
	"github.com/kbd/kbd/kb"
)

func TestAnExtractInAnySavedForm(t *testing.T) {
	text := row("IsA", "/c/en/café/n", "/c/en/eating_place", `{"weight": 2.5}`) + row("IsA", "/c/fr/thé", "/c/fr/boisson", "{}")
	forms := texttest.Forms(text)
	forms["a header and blank lines"] = "\nuri\trelation\tstart\tend\tinfo\n\t\t\t\t\n" + text
	forms["spaces"] = strings.ReplaceAll(text, "\t", " \t ")
	forms["decomposed"] = strings.ReplaceAll(text, "é", "e\u0301")
	forms["other case"] = strings.NewReplacer("IsA", "isa", "en/caf", "EN/Caf", "eating_place", "Eating Place").Replace(text)
	forms["capitals"] = strings.ToUpper(text)
	forms["a decimal comma"] = strings.Replace(text, "2.5", "2,5", 1)
	forms["semicolons"] = "uri;relation;start;end;info\n;;;;\n" + strings.ReplaceAll(text, "\t", ";")
	forms["commas"] = `"/a/[a,b]",/r/IsA,/c/en/café/n,/c/en/eating_place,"{""weight"": 2.5}"`
	dir := t.TempDir()
	for name, text := range forms {
		options := Options{ImportOptions: kb.ImportOptions{Strict: true}, Languages: []string{"EN"}, Relations: []string{"ISA"}}
		if report, err := Import(t.Context(), dir, saved(t, text), options); err != nil || report.Sources[0].Edges != 1 {
			t.Errorf("%s gives %+v and %v", name, report, err)
		}
	}
	want := kb.Edge{Start: "/c/en/café/n", Relation: kb.IsA, End: "/c/en/eating_place", Source: Source, Weight: 2.5}
	if got := stored(t, dir, kb.Query{Source: Source}); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v", got)
	}
	for changed, want := range map[string]string{
		strings.Replace(text, "2.5", "2,500", 1):                  ":1: column 5 isn't JSON",
		strings.Replace(text, "2.5", strings.Repeat("[", 1e5), 1): "exceeded max depth",
		strings.ReplaceAll(text, "é", "\xe9"):                     "isn't UTF-8",
		strings.ReplaceAll(text, "\t", "|"):                       ":1: want 5 columns with tabs between them",
	} {
		if _, err := Import(t.Context(), dir, saved(t, changed), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRow(f *testing.F) {
	for line := range strings.Lines(dump) {
		f.Add(strings.TrimSpace(line))
	}
	f.Fuzz(func(t *testing.T, line string) {
		e, wanted, err := newFilter(Options{}).parse([]byte(line))
		if !wanted {
			return
		}
		english := func(node string) bool { return strings.HasPrefix(strings.ToLower(node+"/"), "/c/en/") }
		if err != nil || !english(e.Start) || !english(e.End) || e.Relation == "" || e.Relation == externalURL {
			t.Errorf("got %+v and %v", e, err)
		}
		if again, _, err := newFilter(Options{Languages: []string{AllLanguages}}).parse([]byte(line)); err != nil || again != e {
			t.Errorf("in all languages, %+v is %+v and %v", e, again, err)
		}
	})
}
