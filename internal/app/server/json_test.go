package server

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/base/textfile"
)

// FuzzBody holds what stands before the decoder to encoding/json: it changes no value, and refuses only what is too deep or has a key twice.
func FuzzBody(f *testing.F) {
	for _, seed := range []string{`{"a":[1.0,2e1,"\\\"[{",{}]}`, `[-0.50,1E+2]`, "\xff\xfe", `]]{,`, `{"a":{"a":1,"b":":"},"b":2}`, `{"a":{},"\u0061":2}`, `{"a":1,5}`, string(bytes.Repeat([]byte("["), 101)) + string(bytes.Repeat([]byte("]"), 101))} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		passed, err := io.ReadAll(withinShape(textfile.NewReader(iotest.OneByteReader(bytes.NewReader(body)))))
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
