package cli

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/textfile/texttest"
	"github.com/kbd/kbd/internal/base/yamlfile"
)

const someRenames = "classes: {café: bistrô}\n\nstates:\n  true: on\n  007: null\ncontext_events: {a: b}\ngoals:\n"

func TestRenamesAsPeopleSaveThem(t *testing.T) {
	want := engine.Renames{
		Classes: map[string]string{"café": "bistrô"}, States: map[string]string{"true": "on", "007": "null"}, ContextEvents: map[string]string{"a": "b"},
	}
	forms := texttest.Forms(someRenames)
	forms["decomposed"], forms["fenced"] = norm.NFD.String(someRenames), "```yaml\n"+someRenames+"```\n"
	data, _ := json.MarshalIndent(want, "", "\t")
	forms["JSON"] = string(data)
	for name, text := range forms {
		if got, err := parseRenames("r", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v and %v", name, got, err)
		}
	}
	for text, want := range map[string]string{
		"Classes: {a: b}":            `r:1:1: unknown key "Classes"; did you mean "classes"?`,
		"classes: {caf\xe9: b}":      "r:1:14: this is not UTF-8",
		"classes: {a: “b”}":          "r:1:14: typographic quotes",
		"classes:\n\ta: b":           "r:2:1: YAML is indented with spaces",
		"classes: {a: b, a: c}":      `"a" is given twice`,
		"classes: {a}":               "a has no new name",
		"classes: {a: [b]}":          "a: expected a single value",
		"a,b\nc,d":                   "as in `classes: {old: new}`",
		strings.Repeat("[", 100_000): "nested more than 64 deep",
	} {
		if _, err := parseRenames("r", []byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

// Whatever is read comes back the same from JSON.
func FuzzRenames(f *testing.F) {
	f.Add(someRenames)
	f.Add("classes: &a {b: c}\ngoals: {<<: *a, d: e}")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := parseRenames("r", []byte(text))
		if err != nil {
			return
		}
		data, _ := json.Marshal(first)
		// JSON has keys of any length, and YAML has not.
		if second, err := parseRenames("r", yamlfile.Escape(data)); err == nil {
			if again, _ := json.Marshal(second); string(again) != string(data) {
				t.Errorf("%s became %s", data, again)
			}
		}
	})
}

func TestTimesInFlags(t *testing.T) {
	for text, want := range map[string]string{
		"90": "1m30s", "1.5 min": "1m30s", "1h30m": "1h30m0s", "1d12h": "36h0m0s", "1h30d": "721h0m0s", ".1s": "100ms", "0": "0s", "36500d": "876000h0m0s",
		"5mins": "expected a time", "1 5s": "expected a time", "1h30": "expected a time", "": "expected a time", "-1s": "expected a time", "36501d": "expected a time",
		"1,5s": "1.5s", "1,500s": "write a decimal point", "2H": "2h0m0s", "2M": "in lower case",
	} {
		var d duration
		if err := d.Set(text); err == nil && d.String() != want || err != nil && (len(want) < 12 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %s and %v, want %s", text, d.String(), err, want)
		}
	}
}

// A time that Go reads too is the same, but for the rounding of each term.
func FuzzTimeFlag(f *testing.F) {
	f.Add("1h30m")
	f.Add("1.5 d")
	f.Fuzz(func(t *testing.T, text string) {
		var d, again duration
		if d.Set(text) != nil {
			return
		}
		if err := again.Set(d.String()); err != nil || again != d {
			t.Errorf("%q is %s, and then %s: %v", text, d.String(), again.String(), err)
		}
		if want, err := time.ParseDuration(text); err == nil && (want-time.Duration(d)).Abs() > time.Duration(len(text)) {
			t.Errorf("%q is %s, and to Go %s", text, d.String(), want)
		}
	})
}
