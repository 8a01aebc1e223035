package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/internal/base/jsonlimit"
	"github.com/kbd/kbd/internal/base/memory"
)

// jsonFormat is JSON as game engines need it.
var jsonFormat = huma.Format{
	Marshal: writeJSON,
	Unmarshal: func(data []byte, v any) error {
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
	},
}

// mostPooledBytes keeps one large answer from holding its memory for ever.
const mostPooledBytes = 1 << 20

var answerBuffers = sync.Pool{New: func() any { return new([]byte) }}

// writeJSON gives an answer its length, which saves a write and lets any client tell a whole one.
func writeJSON(w io.Writer, v any) error {
	buffer := answerBuffers.Get().(*[]byte)
	data, err := appendJSON((*buffer)[:0], v)
	if data = append(data, '\n'); err == nil {
		if response, ok := w.(http.ResponseWriter); ok {
			response.Header()["Content-Length"] = []string{strconv.Itoa(len(data))}
			if p, isProblem := v.(*problemResponse); isProblem {
				maps.Copy(response.Header(), p.headers())
			}
		}
		_, _ = w.Write(data) // only fails if the caller has gone
	}
	if *buffer = data; cap(data) <= mostPooledBytes {
		answerBuffers.Put(buffer)
	}
	return err
}

func appendJSON(b []byte, v any) ([]byte, error) {
	if v != nil {
		filled, _ := withoutNils(reflect.ValueOf(v))
		v = filled.Interface()
	}
	out := bytes.NewBuffer(b)
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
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

// withoutNils returns v with every nil slice and map made empty, so that they
// go out as [] and {}. It copies what it changes: handlers return shared data.
func withoutNils(v reflect.Value) (_ reflect.Value, changed bool) {
	t := v.Type()
	if !mayHoldNil(t) {
		return v, false
	}
	out := v
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return v, false
		}
		if out, changed = withoutNils(v.Elem()); !changed {
			return v, false
		}
		if t.Kind() == reflect.Pointer {
			p := reflect.New(t.Elem())
			p.Elem().Set(out)
			out = p
		}
	case reflect.Slice:
		if v.IsNil() {
			return reflect.MakeSlice(t, 0, 0), true
		}
		for i := 0; i < v.Len() && (i > 0 || mayHoldNil(t.Elem())); i++ {
			if item, filled := withoutNils(v.Index(i)); filled {
				if !changed {
					out, changed = reflect.AppendSlice(reflect.MakeSlice(t, 0, v.Len()), v), true
				}
				out.Index(i).Set(item)
			}
		}
	case reflect.Map:
		if !v.IsNil() && !mayHoldNil(t.Elem()) {
			return v, false
		}
		out, changed = reflect.MakeMapWithSize(t, v.Len()), true
		for key, item := range v.Seq2() {
			item, _ = withoutNils(item)
			out.SetMapIndex(key, item)
		}
	case reflect.Struct:
		for _, f := range fillableFields(t) {
			field := v.FieldByIndex(f.index)
			if f.omitted && field.IsZero() {
				continue
			}
			if field, filled := withoutNils(field); filled {
				if !changed {
					out, changed = reflect.New(t).Elem(), true
					out.Set(v)
				}
				out.FieldByIndex(f.index).Set(field)
			}
		}
	}
	return out, changed
}

var (
	marshalerType = reflect.TypeFor[json.Marshaler]()
	nilHolders    sync.Map // reflect.Type to bool
	structFields  sync.Map // reflect.Type to []fillable
)

// mayHoldNil is false for scalars, and for types that encode themselves.
func mayHoldNil(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Struct:
		may, ok := nilHolders.Load(t)
		if !ok {
			may = !t.Implements(marshalerType) && !reflect.PointerTo(t).Implements(marshalerType)
			nilHolders.Store(t, may)
		}
		return may.(bool)
	}
	return false
}

type fillable struct {
	index   []int
	omitted bool // when it is zero
}

// fillableFields lists the fields that encoding/json might write as null.
func fillableFields(t reflect.Type) []fillable {
	if cached, ok := structFields.Load(t); ok {
		return cached.([]fillable)
	}
	var fields []fillable
	for i := range t.NumField() {
		f := t.Field(i)
		tag := f.Tag.Get("json")
		collection := f.Type.Kind() == reflect.Slice || f.Type.Kind() == reflect.Map
		switch {
		case tag == "-" || !mayHoldNil(f.Type):
		case collection && strings.Contains(tag, ",omit") && !mayHoldNil(f.Type.Elem()):
		case f.IsExported():
			fields = append(fields, fillable{f.Index, strings.Contains(tag, ",omitzero") || strings.Contains(tag, ",omitempty") && f.Type.Kind() != reflect.Struct})
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			for _, inner := range fillableFields(f.Type) {
				fields = append(fields, fillable{append([]int{i}, inner.index...), inner.omitted})
			}
		}
	}
	structFields.Store(t, fields)
	return fields
}
