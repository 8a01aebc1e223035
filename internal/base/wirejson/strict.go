package wirejson

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A FieldError is well-formed JSON that doesn't fit its type.
type FieldError struct {
	// Path leads from the top to the value, as in ".commands[2].type".
	Path    string
	Message string
}

func (e *FieldError) Error() string { return "body" + e.Path + ": " + e.Message }

// UnmarshalStrict is [Unmarshal] that also holds the text to [Shape] and to v's type, as the server's
// schemas do. A key has to be a field's, in its case. A field is required unless it may be omitted, and has to keep
// to its tags enum, minimum, maximum and maxItems. What doesn't is a *[FieldError].
func UnmarshalStrict(data []byte, v any) error {
	if err := Shape.Check(data); err != nil {
		return &FieldError{Message: err.Error()}
	}
	var parsed any
	if err := Unmarshal(data, &parsed); err != nil {
		return err
	}
	if err := check(parsed, reflect.TypeOf(v), ""); err != nil {
		return err
	}
	if err := json.Unmarshal(wholeNumbers(data), v); err != nil { // A number is too large for its field.
		return &FieldError{Message: err.Error()}
	}
	return nil
}

// check compares a value that was decoded without a type to the type, and to the tags of its field.
func check(value any, t reflect.Type, tag reflect.StructTag) *FieldError {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case kind == reflect.Interface || t == reflect.TypeFor[json.RawMessage]():
	case kind == reflect.Struct || kind == reflect.Map:
		if object, ok := value.(map[string]any); ok {
			return checkObject(object, t)
		}
		return mistake("expected an object")
	case kind == reflect.Slice:
		items, ok := value.([]any)
		if !ok || float64(len(items)) > bound(tag, "maxItems", math.MaxInt32) {
			return mistake("expected a list of at most %.0f items", bound(tag, "maxItems", float64(Shape.Items)))
		}
		for i, item := range items {
			if err := check(item, t.Elem(), ""); err != nil {
				return err.under(fmt.Sprintf("[%d]", i))
			}
		}
	case kind == reflect.String:
		text, ok := value.(string)
		if choices := tag.Get("enum"); choices != "" && !slices.Contains(strings.Split(choices, ","), text) {
			return mistake("expected one of %s", strings.ReplaceAll(choices, ",", ", "))
		} else if !ok {
			return mistake("expected a string")
		}
	case kind == reflect.Bool:
		if _, ok := value.(bool); !ok {
			return mistake("expected true or false")
		}
	default:
		return checkNumber(value, kind != reflect.Float64, tag)
	}
	return nil
}

func checkNumber(value any, whole bool, tag reflect.StructTag) *FieldError {
	switch n, ok := value.(float64); {
	case !ok:
		return mistake("expected a number")
	case whole && n != math.Trunc(n):
		return mistake("expected a whole number")
	case n < bound(tag, "minimum", n):
		return mistake("expected at least %s", tag.Get("minimum"))
	case n > bound(tag, "maximum", n):
		return mistake("expected at most %s", tag.Get("maximum"))
	}
	return nil
}

func checkObject(object map[string]any, t reflect.Type) *FieldError {
	var fields Fields
	if t.Kind() == reflect.Struct {
		fields = FieldsOf(t)
	}
	for _, name := range fields.required {
		if object[name] == nil {
			return mistake("expected the field %s", name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		var err *FieldError
		switch f, known := fields.ByName[key]; {
		case t.Kind() == reflect.Map:
			err = check(object[key], t.Elem(), "")
		case !known:
			err = mistake("there is no such field")
		case object[key] != nil:
			err = check(object[key], f.Type, f.Tag)
		}
		if err != nil {
			return err.under(fmt.Sprintf(".%.100s", key))
		}
	}
	return nil
}

func mistake(format string, args ...any) *FieldError {
	return &FieldError{Message: fmt.Sprintf(format, args...)}
}

func (e *FieldError) under(step string) *FieldError { return &FieldError{step + e.Path, e.Message} }

func bound(tag reflect.StructTag, name string, otherwise float64) float64 {
	if text := tag.Get(name); text != "" {
		otherwise, _ = strconv.ParseFloat(text, 64) // The server can't start with a tag that is no number.
	}
	return otherwise
}

// Fields are those of a struct, as JSON has them.
type Fields struct {
	ByName   map[string]reflect.StructField
	required []string
}

var knownFields sync.Map // reflect.Type to Fields

// FieldsOf lists the fields of a struct that have a name in JSON, with those of the structs that it embeds.
func FieldsOf(t reflect.Type) Fields {
	if known, ok := knownFields.Load(t); ok {
		return known.(Fields)
	}
	fields := Fields{ByName: map[string]reflect.StructField{}}
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			if fields.ByName[name] = f; options == "" {
				fields.required = append(fields.required, name)
			}
		}
	}
	knownFields.Store(t, fields)
	return fields
}
