// Package wirejson reads and writes JSON as game engines need it: 3.0 passes for 3, an empty
// list is never null, and what could be misread is refused.
package wirejson

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// Append adds the JSON of v to b.
func Append(b []byte, v any) ([]byte, error) {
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
