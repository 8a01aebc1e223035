package conceptnet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbd/kbd/kb"
)

func row(relation, start, end, details string) string {
	return fmt.Sprintf("/a/[/r/%s/,%s/,%s/]\t/r/%[1]s\t%[2]s\t%[3]s\t%s\n", relation, start, end, details)
}

var dump = row("UsedFor", "/c/en/stool/n/wn/artifact", "/c/en/perching", `{"dataset": "/d/test", "sources": [{"weight": 9}], "surfaceText": "a \"stool\"", "weight": 2.5}`) +
	row("dbpedia/genre", "/c/en/jig", "/c/en/folk/", `{"dataset": "/d/dbpedia/en"}`) +
	row("Synonym", "/c/fr/tabouret/n", "/c/en/stool", `{"weight": 1.0}`) +
	row("IsA", "/c/ja/椅子", "/c/ja/家具", `{"weight": 0.5}`) +
	row("ExternalURL", "/c/en/stool", "http://example.com/a stool", `{"weight": 0.25}`)

func saved(t *testing.T, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "dump.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// importText returns the stored edges, one a line.
func importText(t *testing.T, text string, options Options) (string, kb.Report, error) {
	t.Helper()
	dir := t.TempDir()
	report, importErr := Import(t.Context(), dir, saved(t, text), options)
	var lines []string
	for _, e := range stored(t, dir, kb.Query{Source: Source}) {
		lines = append(lines, fmt.Sprint(e.Start, " ", e.Relation, " ", e.End, " ", e.Weight, e.Dataset))
	}
	return strings.Join(lines, "\n"), report, importErr
}

func stored(t *testing.T, dir string, q kb.Query) []kb.Edge {
	t.Helper()
	g, err := kb.Open(dir, kb.OpenOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	edges, err := g.Edges(q)
	if err != nil {
		t.Fatal(err)
	}
	return edges
}

func TestLanguagesAndRelations(t *testing.T) {
	const (
		jig      = "/c/en/jig dbpedia/genre /c/en/folk 1/d/dbpedia/en\n"
		stool    = "/c/en/stool/n/wn/artifact UsedFor /c/en/perching 2.5/d/test\n"
		tabouret = "/c/fr/tabouret/n Synonym /c/en/stool 1\n"
		isu      = "/c/ja/椅子 IsA /c/ja/家具 0.5\n"
	)
	for _, tc := range []struct {
		options Options
		want    string
	}{
		{Options{}, jig + stool},
		{Options{Languages: []string{"en", "fr"}}, jig + stool + tabouret},
		{Options{Languages: []string{"ja"}}, isu},
		{Options{Languages: []string{AllLanguages}}, jig + stool + tabouret + isu},
		{Options{Relations: []string{"/r/UsedFor", "ExternalURL"}}, `/c/en/stool ExternalURL <http://example.com/a\u0020stool> 0.25` + "\n" + stool},
	} {
		if got, _, err := importText(t, dump, tc.options); err != nil || got+"\n" != tc.want {
			t.Errorf("%+v gives %v and\n%s\nwant\n%s", tc.options, err, got, tc.want)
		}
	}
}

func TestAnExtractSavedByASpreadsheet(t *testing.T) {
	saved := "\ufeff" + strings.Join([]string{`"/a/1"`, `"/r/IsA"`, `"/c/en/jig"`, "/c/en/bourre\u0301e", `"{""weight"": 2}"`, "\r\n"}, "\t")
	if got, _, err := importText(t, saved, Options{}); err != nil || got != "/c/en/jig IsA /c/en/bourrée 2" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestAChoiceThatMatchesNothingIsAnError(t *testing.T) {
	for want, options := range map[string]Options{
		`no row has the language "english"`: {Languages: []string{"en", "english"}},
		`no row has the relation "UsedFro"`: {Relations: []string{"UsedFro"}},
		"with both ends in the chosen":      {Languages: []string{"fr"}},
	} {
		if got, _, err := importText(t, dump, options); got != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestBadRowsNameLineAndCause(t *testing.T) {
	for bad, want := range map[string]string{
		"edge relation start end json\n":                        "want 5 columns with tabs between them, found 1",
		"e\tIsA\t/c/en/a\t/c/en/b\t{}\n":                        `column 2 is "IsA"`,
		row("IsA", "stool", "/c/en/b", "{}"):                    `column 3 is "stool"`,
		row("IsA", "/c/de/a", "/c/de/", "{}"):                   `column 4 is "/c/de/"`,
		row("IsA", "/c/de/a", "/c/de/b", `{"weight": 1`):        "want a whole JSON object",
		row("IsA", "/c/en/a", "/c/en/b", `{weight: 1}`):         "column 5 isn't JSON",
		row("IsA", "/c/en/a", "/c/en/b", `{"weight": "heavy"}`): "the weight can't be a string",
		row("IsA", "/c/en/caf\xe9", "/c/en/b", "{}"):            "isn't UTF-8",
	} {
		_, report, err := importText(t, dump+bad, Options{})
		if err != nil || report.BadRows != 1 || report.Sources[0].Edges != 2 ||
			!strings.Contains(report.Problems[0], "dump.csv:6: ") || !strings.Contains(report.Problems[0], want) {
			t.Errorf("%q gives %+v and %v, want %q", bad, report, err, want)
		}
	}
	if got, _, err := importText(t, dump[:len(dump)-4], Options{}); got != "" || err == nil || !strings.Contains(err.Error(), "dump.csv:5: ") {
		t.Errorf("a file cut short gives %q and %v", got, err)
	}
}

func TestRealData(t *testing.T) {
	if testing.Short() {
		t.Skip("it imports real extracts")
	}
	shared := filepath.Join("..", "..", "..", "shared", "data", "conceptnet")
	if _, err := os.Stat(shared); err != nil {
		t.Skip("needs real ConceptNet extracts in ../shared/data/conceptnet, beside the repository")
	}
	for name, tc := range map[string]struct {
		options Options
		edges   int64
	}{
		"official-sample.csv":  {Options{Languages: []string{AllLanguages}}, 782},
		"conceptnet-en.csv.gz": {Options{}, 395_321},
	} {
		report, err := Import(t.Context(), t.TempDir(), filepath.Join(shared, name), tc.options)
		if err != nil || report.BadRows != 0 || report.Sources[0].Edges != tc.edges {
			t.Errorf("%s gives %+v and %v, want %d edges", name, report, err, tc.edges)
		}
	}
}
