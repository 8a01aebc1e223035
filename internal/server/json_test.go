package server

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"reflect"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
)

// FuzzBody holds what stands before the decoder to encoding/json: it changes no value, and refuses only what is too deep.
func FuzzBody(f *testing.F) {
	for _, seed := range []string{`{"a":[1.0,2e1,"\\\"[{",{}]}`, `[-0.50,1E+2]`, "\xff\xfe", `]]{,`, string(bytes.Repeat([]byte("["), 101)) + string(bytes.Repeat([]byte("]"), 101))} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		passed, err := io.ReadAll(withinShape(withoutByteOrderMark(iotest.OneByteReader(bytes.NewReader(body)))))
		var want, got any
		if json.Unmarshal(body, &want) != nil || !utf8.Valid(body) || len(body) > maxItems {
			_ = jsonFormat.Unmarshal(passed, &got) // It only mustn't panic.
			return
		}
		if tooDeep := depthOf(body) > maxDepth; tooDeep != (err != nil) {
			t.Fatalf("at depth %d, got %v", depthOf(body), err)
		}
		if err == nil && (jsonFormat.Unmarshal(passed, &got) != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func depthOf(body []byte) (deepest int) {
	for dec, depth := json.NewDecoder(bytes.NewReader(body)), 0; ; deepest = max(deepest, depth) {
		switch token, err := dec.Token(); {
		case err != nil:
			return deepest
		case token == json.Delim('[') || token == json.Delim('{'):
			depth++
		case token == json.Delim(']') || token == json.Delim('}'):
			depth--
		}
	}
}

// FuzzSuggestionJSON holds the writer to encoding/json's form of the suggestion, and of its type on the wire.
func FuzzSuggestionJSON(f *testing.F) {
	for n, text := range []string{"", "plain <b>", "\"\\\x00\n", "é🍰\u2028\xff"} {
		f.Add(text, []float64{0, 0.07, 0.1, 0.123}[n])
	}
	f.Fuzz(func(t *testing.T, text string, score float64) {
		if math.IsNaN(score) || math.IsInf(score, 0) {
			return
		}
		sense, j := affordance.Sense{ID: text, Parent: "p", Score: score}, affordance.Judgement{Suggested: true, Score: score, Because: []string{"b", text}}
		s := affordance.Suggestion{
			Name: text, Kind: affordance.Object, Concept: &sense, Alternatives: []affordance.Sense{sense, {}},
			Affordances: []affordance.Affordance{{Action: text, Judgement: j}}, Goals: []affordance.Goal{{Goal: text, Judgement: j}},
		}
		written := suggestionJSON(s).appendJSON(nil)
		var wire api.Suggestion
		if err := json.Unmarshal(written, &wire); err != nil {
			t.Fatal(err)
		}
		for _, same := range []any{s, wire} {
			var got, want any
			encoded, _ := json.Marshal(same)
			if json.Unmarshal(written, &got) != nil || json.Unmarshal(encoded, &want) != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %s, want %s", written, encoded)
			}
		}
	})
}
