package world

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// stdShape has a line for all in std's rules that a file's own definitions can meet: each
// name, and what an attribute is and a class has. It leaves out what services and goals do.
func stdShape() (lines []string) {
	rules := *Std()
	rules.Verbs, rules.Kinds = nil, nil
	v := reflect.ValueOf(rules)
	for _, section := range shapeOf(v.Type()).fields {
		if !isNamed(v.Field(section.index).Type()) {
			continue
		}
		for _, item := range v.Field(section.index).Seq2() {
			var shape any
			switch def := item.Interface().(type) {
			case *Attribute, *Action, *Unit:
				shape = def
			case *Goal:
				shape = &Goal{Gives: def.Gives}
			case *Class:
				class := *def
				class.Services = nil
				for _, s := range def.Services {
					class.Services = append(class.Services, &Service{Name: s.Name})
				}
				shape = &class
			}
			var text bytes.Buffer
			writeJSON(&text, encode(reflect.ValueOf(shape), false))
			lines = append(lines, fmt.Sprintf("%s %s %s", section.name, nameOf(item).Value, &text))
		}
	}
	slices.Sort(lines)
	return lines
}

// A file's definition replaces std's of the same name, and its classes merge what std's
// have. So a name or a member that std gained, as much as one that it lost, could break a file.
func TestStdKeepsItsShape(t *testing.T) {
	const path = "testdata/std.txt"
	now := stdShape()
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(now, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range slices.Concat(now, released) {
		if !slices.Contains(released, line) {
			t.Errorf("std has gained or changed: %s\nNew rules go in a library that files ask for, as std:NAME.", line)
		} else if !slices.Contains(now, line) {
			t.Errorf("std has lost or changed: %s", line)
		}
	}
}
