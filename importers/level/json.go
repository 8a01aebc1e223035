package level

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/base/jsonlimit"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// A tile layer's data is decoded by itself, and takes little memory.
var jsonLimits = jsonlimit.Limits{Depth: maxDepth, Items: maxNodes, Total: maxValues, Run: MaxBytes, Lists: map[string]int{"data": maxCells}}

// decodeJSON reports whether the file could be read into v.
func (r *reader) decodeJSON(name string, data []byte, v any) bool {
	text := textfile.Decode(data)
	err := jsonLimits.Check(text)
	if err == nil {
		var cost jsonlimit.Cost
		_, _ = cost.Write(text) // It can't fail.
		defer memory.Reserve(int64(cost))()
		err = json.Unmarshal(text, v)
	}
	// glTF lets a whole number be written as 1.0 or 1e0.
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && strings.HasPrefix(wrong.Value, "number ") {
		reflect.ValueOf(v).Elem().SetZero()
		text = stringOrNumber.ReplaceAllFunc(text, asInteger)
		err = json.Unmarshal(text, v)
	}
	at := func(offset int64) world.Pos {
		before := text[:min(max(int(offset)-1, 0), len(text))]
		return world.Pos{File: name, Line: 1 + bytes.Count(before, []byte("\n")), Column: len(before) - bytes.LastIndexByte(before, '\n')}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		r.problems.Addf(at(syntax.Offset), "this is not JSON: %v%s", syntax, jsonHint(text, min(max(int(syntax.Offset)-1, 0), len(text))))
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := strings.ToLower(wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:])
		r.problems.Addf(at(wrong.Offset), "%s can't be this %.40s; it is %s", cmp.Or(key, "the file"), wrong.Value, jsonKind(wrong.Type))
	} else if err != nil {
		r.problems.Addf(world.Pos{File: name}, "%v", err)
	} else if !utf8.Valid(text) {
		r.problems.Addf(world.Pos{File: name}, "%s", textfile.NotText)
		return false
	}
	return err == nil
}

var stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[-+.\deE]*`)

// asInteger writes a whole number without a point, padded so that columns stay. Any other token stays as it is.
func asInteger(token []byte) []byte {
	if v, err := strconv.ParseFloat(string(token), 64); err == nil && v == math.Trunc(v) && math.Abs(v) <= math.MaxUint32 {
		return fmt.Appendf(nil, "%*d", len(token), int64(v))
	}
	return token
}

// jsonHint names the cause of a syntax error, by the text before and from the byte at which it was found.
func jsonHint(text []byte, offset int) string {
	before, rest := bytes.TrimSpace(text[:offset]), text[offset:]
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(rest, []byte(p)) })
	}
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return "; the file is empty"
	case starts("```"):
		return "; delete the Markdown fence"
	case starts("//", "/*"):
		return "; JSON has no comments"
	case starts("“", "”", "„"):
		return "; write straight quotes"
	case starts("<<<<<<<"):
		return "; the file has a merge conflict here"
	case starts("}", "]") && bytes.HasSuffix(before, []byte(",")):
		return "; delete the comma before it"
	case len(rest) > 0 && unicode.IsDigit(rune(rest[0])) && bytes.HasSuffix(before, []byte(",")):
		return "; write a decimal point, and no comma"
	}
	return ""
}

// jsonKind words what a value has to be.
func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int, reflect.Uint32:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	}
	return "an object"
}
