package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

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

// withCurlHint names the likely cause when a compressed file can't be read. curl -d drops
// line ends and zero bytes, of which every save and backup has some in its first ten.
func withCurlHint(start []byte, err error) error {
	if start = start[:min(len(start), gzipHeaderBytes)]; bytes.HasPrefix(start, []byte(gzipMagic)) && !bytes.Contains(start, []byte{0}) {
		return fmt.Errorf("%w; it lacks some of its bytes, so if it came by curl -d, use --data-binary", err)
	}
	return err
}

const (
	gzipMagic       = "\x1f\x8b"
	gzipHeaderBytes = 10
)
