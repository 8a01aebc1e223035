package wirejson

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
		passed, err := io.ReadAll(Shape.Reader(textfile.NewReader(iotest.OneByteReader(bytes.NewReader(body)))))
		var want, got any
		if json.Unmarshal(body, &want) != nil || !utf8.Valid(body) || len(body) > Shape.Items {
			_ = Unmarshal(passed, &got) // It only mustn't panic.
			return
		}
		if tooDeep := depthOf(body) > Shape.Depth; tooDeep != (err != nil) {
			t.Fatalf("at depth %d, got %v", depthOf(body), err)
		}
		if err != nil {
			return
		}
		err = Unmarshal(passed, &got)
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

func TestWholeNumbers(t *testing.T) {
	in := `[0.0,-0.0,10.00,3e2,1.5E+1,2500e-2,0.05e2,1.25,1e-1,0.10,1e400,01.0,1.,"\\",2.0]`
	want := `[0,-0,10,300,15,25,5,1.25,1e-1,0.10,1e400,01.0,1.,"\\",2]`
	if got := string(wholeNumbers([]byte(in))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestListsAreNeverNull(t *testing.T) {
	type hidden struct{ Inner []int }
	type item struct {
		hidden
		List    []int
		Omitted []int `json:",omitempty"`
		Raw     json.RawMessage
		ByName  map[string][]int
		Any     any
		Next    *item
	}
	value := []item{{ByName: map[string][]int{"a": nil}, Any: []string(nil), Next: &item{}}}
	before, _ := json.Marshal(value)
	want := `[{"Inner":[],"List":[],"Raw":null,"ByName":{"a":[]},"Any":[],"Next":{"Inner":[],"List":[],"Raw":null,"ByName":{},"Any":null,"Next":null}}]`
	if got, err := Append(nil, value); err != nil || string(got) != want {
		t.Errorf("got %s and %v", got, err)
	}
	if after, _ := json.Marshal(value); string(after) != string(before) {
		t.Errorf("the handler's value became %s", after)
	}
}
