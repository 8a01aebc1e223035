package world

import (
	"reflect"
	"strings"
	"sync"
)

// The `world` tags on this package's types are the file format, and both
// decode.go and encode.go follow them:
//
//	world:"name"       the key
//	world:"name,list"  a mapping that may also be a list of its names alone
//	world:"name,word"  one of the format's own words, which is read in any letter case
//	world:"name,empty" a list that means something even when it is empty
//	world:"name,one"   a list whose one item may also stand alone
//	world:",key"       takes the name that the value stands under; a slice of
//	                   such structs is a mapping in the file
//	world:",short"     takes the whole value when that is a scalar; it may have a name too
//	world:",pos"       takes the value's position
type shape struct {
	key, short, pos int // Field indexes, or -1.
	fields          []field
	names           []string
}

type field struct {
	index int
	name  string
	list  bool
	word  bool
	empty bool
	one   bool
}

var (
	shapes   sync.Map // reflect.Type to *shape
	textType = reflect.TypeFor[Text]()
)

// shapeOf describes a struct type or a pointer to one, and is nil for others.
func shapeOf(t reflect.Type) *shape {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t == textType {
		return nil
	}
	if s, ok := shapes.Load(t); ok {
		return s.(*shape)
	}
	s := &shape{key: -1, short: -1, pos: -1}
	for i := range t.NumField() {
		name, option, _ := strings.Cut(t.Field(i).Tag.Get("world"), ",")
		if name != "" {
			s.fields = append(s.fields, field{i, name, option == "list", option == "word", option == "empty", option == "one"})
			s.names = append(s.names, name)
		}
		switch option {
		case "key":
			s.key = i
		case "short":
			s.short = i
		case "pos":
			s.pos = i
		}
	}
	shapes.Store(t, s)
	return s
}

// isNamed reports whether t is a slice that is written as a mapping by name.
func isNamed(t reflect.Type) bool {
	if t.Kind() != reflect.Slice {
		return false
	}
	s := shapeOf(t.Elem())
	return s != nil && s.key >= 0
}

// nameOf returns the name of an element of a named slice.
func nameOf(v reflect.Value) Text {
	return reflect.Indirect(v).Field(shapeOf(v.Type()).key).Interface().(Text)
}

// absent reports whether the key is left out of a file when it has this value.
func (f field) absent(v reflect.Value) bool {
	if f.empty {
		return v.IsNil()
	}
	return isEmpty(v)
}
