package world

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write schema.json again")

// The schema is made of the types' tags and their fields' comments. Parsing Go is
// left to this test, so that no game links a parser for it.
func TestTheSchemaIsUpToDate(t *testing.T) {
	want := makeSchema(t)
	if *update {
		if err := os.WriteFile("schema.json", want, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(bytes.ReplaceAll(JSONSchema(), []byte("\r"), nil), want) {
		t.Error("schema.json differs from the types; run go generate ./world")
	}
}

// fieldComments has the comment above each field, by "Type.Field".
func fieldComments(t *testing.T) map[string]string {
	comments := map[string]string{}
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		owner := ""
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.TypeSpec); ok {
				owner = spec.Name.Name
			} else if f, ok := n.(*ast.Field); ok && f.Tag != nil {
				comments[owner+"."+f.Names[0].Name] = strings.Join(strings.Fields(f.Doc.Text()), " ")
			}
		}
	}
	return comments
}

func makeSchema(t *testing.T) []byte {
	defined := definitions{t, fieldComments(t), map[string]jsonSchema{}}
	file := defined.object(reflect.TypeFor[File]())
	file["$schema"] = "http://json-schema.org/draft-07/schema#"
	file["title"] = "kbd world file"
	file["required"] = []string{"kbd"}
	file["properties"].(jsonSchema)["kbd"] = jsonSchema{"const": Version, "description": defined.comments["File.Version"]}
	file["definitions"] = defined.byName
	data, _ := json.MarshalIndent(file, "", "  ") // It holds only what JSON can.
	return append(data, '\n')
}

type jsonSchema map[string]any

// definitions holds a schema for each struct type, so that types can nest in themselves.
type definitions struct {
	*testing.T
	comments map[string]string
	byName   map[string]jsonSchema
}

var scalarTypes = []string{"string", "number", "boolean"}

// of describes what decode accepts for a type. With list, a mapping may also be
// a list of its names.
func (d definitions) of(t reflect.Type, list bool) jsonSchema {
	switch {
	case t.Kind() == reflect.Pointer:
		return d.of(t.Elem(), list)
	case isNamed(t):
		s := jsonSchema{"type": []string{"object"}, "additionalProperties": orNull(d.of(t.Elem(), false))}
		if list {
			s["type"], s["items"] = []string{"object", "array"}, jsonSchema{"type": scalarTypes}
		}
		return s
	case t.Kind() == reflect.Slice:
		return jsonSchema{"type": []string{"array"}, "items": d.of(t.Elem(), false)}
	case shapeOf(t) != nil:
		return d.reference(t)
	case t.Kind() == reflect.Bool:
		return jsonSchema{"type": []string{"boolean"}}
	case t.Kind() == reflect.Float64:
		return jsonSchema{"type": []string{"number"}}
	}
	return jsonSchema{"type": scalarTypes}
}

func (d definitions) reference(t reflect.Type) jsonSchema {
	shape, name := shapeOf(t), strings.ToLower(t.Name())
	if len(shape.fields) == 0 && shape.short >= 0 {
		return d.of(t.Field(shape.short).Type, false)
	}
	if _, met := d.byName[name]; !met {
		d.byName[name] = nil
		s := orNull(d.object(t))
		// One schema of several types gives editors better messages than a choice of schemas.
		if shape.short >= 0 {
			s["type"] = append(s["type"].([]string), scalarTypes...)
		}
		d.byName[name] = s
	}
	return jsonSchema{"$ref": "#/definitions/" + name}
}

func (d definitions) object(t reflect.Type) jsonSchema {
	properties := jsonSchema{}
	for _, f := range shapeOf(t).fields {
		property, name := orNull(d.of(t.Field(f.index).Type, f.list)), t.Name()+"."+t.Field(f.index).Name
		if f.one {
			property["type"] = append(property["type"].([]string), scalarTypes...)
		}
		if properties[f.name], property["description"] = property, d.comments[name]; d.comments[name] == "" {
			d.Errorf("%s needs a comment above it, to describe the key %s", name, f.name)
		}
	}
	return jsonSchema{"type": []string{"object"}, "properties": properties, "additionalProperties": false}
}

// orNull also allows a null, which stands for an absent key.
func orNull(s jsonSchema) jsonSchema {
	if types, ok := s["type"].([]string); ok {
		s["type"] = append([]string{"null"}, types...)
	}
	return s
}
