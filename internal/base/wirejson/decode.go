package wirejson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/base/jsonlimit"
	"github.com/kbd/kbd/internal/base/memory"
)

// Shape has the limits on a body's shape, which bound the time and memory that decoding takes.
var Shape = jsonlimit.Limits{Depth: 100, Items: 100_000, Total: 2_000_000, Run: math.MaxInt}

// Unmarshal is [json.Unmarshal] within the budget of memory, for text that has been held to [Shape].
func Unmarshal(data []byte, v any) error {
	if !utf8.Valid(data) { // encoding/json would change such text in silence
		return errors.New("this is not UTF-8 text")
	}
	var cost jsonlimit.Cost
	_, _ = cost.Write(data) // It can't fail.
	defer memory.Reserve(int64(cost))()
	data = wholeNumbers(data)
	if err := json.Unmarshal(data, v); err != nil {
		return withCommaHint(data, err)
	}
	return checkKeys(data)
}

// wholeNumbers rewrites 3.0 and 3e2 as 3 and 300. Godot has only floats, and
// encoding/json won't put one into an integer.
func wholeNumbers(data []byte) []byte {
	var out []byte
	copied := 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			i = stringEnd(data, i)
		case '0' <= c && c <= '9':
			start := i
			for i+1 < len(data) && strings.IndexByte("0123456789.eE+-", data[i+1]) >= 0 {
				i++
			}
			if whole, ok := wholeNumber(data[start : i+1]); ok {
				out, copied = append(append(out, data[copied:start]...), whole...), i+1
			}
		}
	}
	if copied == 0 {
		return data
	}
	return append(out, data[copied:]...)
}

// wholeNumber works on the digits, so that nothing is rounded.
func wholeNumber(number []byte) (string, bool) {
	if !bytes.ContainsAny(number, ".eE") || !json.Valid(number) {
		return "", false
	}
	mantissa, exponent, hasExponent := strings.Cut(strings.ToLower(string(number)), "e")
	shift, err := strconv.ParseInt(exponent, 10, 6)
	if hasExponent && err != nil {
		return "", false
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	zeros := len(whole) + int(shift) - len(digits)
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return "0", true
	}
	if zeros < 0 {
		return "", false
	}
	return digits + strings.Repeat("0", zeros), true
}

// withCommaHint names the cause of a syntax error that stands right after "1,".
func withCommaHint(data []byte, err error) error {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if at := syntax.Offset; at >= 3 && isDigit(data[at-3]) && data[at-2] == ',' && isDigit(data[at-1]) {
			return fmt.Errorf("%w; write a decimal point, and no comma", err)
		}
	}
	return err
}

// fewKeys is how many keys of an object are compared one by one, before a map is worth making.
const fewKeys = 16

// checkKeys refuses valid JSON in which an object has a key twice, since
// encoding/json would drop the first in silence.
func checkKeys(data []byte) error {
	type object struct {
		first int // In keys.
		more  map[string]bool
	}
	objects, keys := make([]object, 0, 8), make([][]byte, 0, 2*fewKeys)
	var text []byte // The last string, with its quotes.
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '{':
			objects = append(objects, object{first: len(keys)})
		case '}':
			keys, objects = keys[:objects[len(objects)-1].first], objects[:len(objects)-1]
		case '"':
			start := i
			i = stringEnd(data, i)
			text = data[start : i+1]
		case ':':
			o, key := &objects[len(objects)-1], text[1:len(text)-1]
			if slices.Contains(key, '\\') {
				var plain string
				_ = json.Unmarshal(text, &plain) // It is valid.
				key = []byte(plain)
			}
			if o.more[string(key)] || slices.ContainsFunc(keys[o.first:], func(old []byte) bool { return string(old) == string(key) }) {
				return fmt.Errorf("an object has the key %.100q twice", key)
			} else if len(keys)-o.first < fewKeys {
				keys = append(keys, key)
				continue
			} else if o.more == nil {
				o.more = map[string]bool{}
			}
			o.more[string(key)] = true
		}
	}
	return nil
}

// stringEnd is the index of the quote that closes the string that opens at i, or is past the data.
func stringEnd(data []byte, i int) int {
	for i++; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return i
}
