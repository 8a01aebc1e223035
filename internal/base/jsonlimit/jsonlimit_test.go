package jsonlimit_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kbd/kbd/internal/base/jsonlimit"
)

var limits = jsonlimit.Limits{Depth: 3, Items: 3, Total: 8, Run: 30, Lists: map[string]int{"data": 10}}

func TestLimits(t *testing.T) {
	for text, want := range map[string]string{
		`[[[1]]]`:                           "<nil>",
		`[[[[1]]]]`:                         "the nesting is past the limit of 3",
		`[1, 2, 3]`:                         "<nil>",
		`[1, 2, 3, 4]`:                      "a list is past the limit of 3 items",
		`[[1, 2], [1, 2], [1, 2]]`:          "the values are past the limit of 8",
		`["[[[[,,,,", "\",,,,", "\\"]`:      "<nil>",
		`{"data": [1,2,3,4,5,6,7,8,9,0]}`:   "<nil>",
		`{"data": [1,2,3,4,5,6,7,8,9,0,1]}`: "a list is past the limit of 10 items",
		`["data", [1, 2, 3, 4]]`:            "a list is past the limit of 3 items",
		`"` + strings.Repeat("x", 40):       "a value is past the limit of 30 bytes",
	} {
		if got := fmt.Sprint(limits.Check([]byte(text))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// However a text is cut up, it gets the same answer.
func FuzzReader(f *testing.F) {
	f.Add(`{"data": [1, 2, 3, 4], "a\"": [[], {}]}`)
	f.Add(`]],[[[[`)
	f.Fuzz(func(t *testing.T, text string) {
		want := limits.Check([]byte(text))
		read, err := io.ReadAll(limits.Reader(iotest.OneByteReader(strings.NewReader(text))))
		if fmt.Sprint(err) != fmt.Sprint(want) || err == nil && string(read) != text || err != nil && !errors.Is(err, jsonlimit.Err) {
			t.Errorf("got %q and %v, want %v", read, err, want)
		}
	})
}
