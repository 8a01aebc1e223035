package world

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

// Every mistake has a place, and whatever loads can be written as YAML and as JSON that load the same.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(`{"kbd": 1, "units": {"st": "6 kg", "r": {"is": "1 K", "zero": "0 C"}}, "causality": 2, "relations": [["a", "b", "c"]]}`)
	f.Add("```yaml\nkbd: 1\nkinds: {a: {modelled: 0.5, character: true, affords: {eat: 1}}}\nscenario:\n  title: |\n    ! a\n```\n")
	// A save holds its rules as YAML, so none of these may be written in a form that is refused.
	for _, text := range []string{`\ufffd`, `\u007f`, `\u0085`, `\u2028`, `\uffff`, `\ufeff`, `\r`, `\n\t `, `:\u00a0`, "\\n```\\n", `\n! `} {
		f.Add(strings.ReplaceAll(`{"kbd": 1, "scenario": {"title": "a_b`+strings.Repeat(" long", 20)+`"}, "instances": {"a_b": {"joins": ["“a_b”", "1,5"]}}}`, "_", text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse("w", []byte(text))
		if problems, ok := errors.AsType[Problems](err); err != nil {
			if !ok || problems[0].Pos.File != "w" {
				t.Errorf("%v has no place", err)
			}
			return
		}
		if len(file.Classes) >= len(Std().Classes) {
			return // Writing std out would take all the time.
		}
		want, _ := file.MarshalJSON()
		asYAML, err := file.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		for _, written := range [][]byte{asYAML, want} {
			again, err := Parse("again", written)
			if err != nil {
				t.Fatalf("%v\n%s", err, written)
			}
			if got, _ := again.MarshalJSON(); !bytes.Equal(got, want) {
				t.Fatalf("%s\nreads back as\n%s", written, got)
			}
		}
	})
}
