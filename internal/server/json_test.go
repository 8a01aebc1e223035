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

// FuzzBody holds what stands before the decoder to encoding/json: it changes no value, and refuses only what is too deep or has a key twice.
func FuzzBody(f *testing.F) {
	for _, seed := range []string{`{"a":[1.0,2e1,"\\\"[{",{}]}`, `[-0.50,1E+2]`, "\xff\xfe", `]]{,`, `{"a":{"a":1,"b":":"},"b":2}`, `{"a":{},"\u0061":2}`, `{"a":1,5}`, string(bytes.Repeat([]byte("["), 101)) + string(bytes.Repeat([]byte("]"), 101))} {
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
		if err != nil {
			return
		}
		err = jsonFormat.Unmarshal(passed, &got)
		if (err != nil) != repeatsKey(json.NewDecoder(bytes.NewReader(body))) || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	})
}

// repeatsKey reads one valid value, or as far as its first repeated key.
func repeatsKey(dec *json.Decoder) bool {
	open, _ := dec.Token()
	if _, nests := open.(json.Delim); !nests {
		return false
	}
	for seen := map[json.Token]bool{}; dec.More(); {
		if open == json.Delim('{') {
			key, _ := dec.Token()
			if seen[key] {
				return true
			}
			seen[key] = true
		}
		if repeatsKey(dec) {
			return true
		}
	}
	_, _ = dec.Token()
	return false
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
