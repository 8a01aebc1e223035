package world

import (
	"encoding/json"
	"reflect"
	"strings"
)

// JSONSchema returns a JSON Schema (draft 7) of world files, for editors. It
// knows the keys and their shapes. What names and expressions mean is left to
// package engine.
func JSONSchema() []byte {
	defined := definitions{}
	file := defined.object(reflect.TypeFor[File]())
	file["$schema"] = "http://json-schema.org/draft-07/schema#"
	file["title"] = "kbd world file"
	file["required"] = []string{"kbd"}
	file["properties"].(jsonSchema)["kbd"] = jsonSchema{"const": Version}
	file["definitions"] = defined
	data, _ := json.MarshalIndent(file, "", "  ") // It holds only what JSON can.
	return append(data, '\n')
}

type jsonSchema map[string]any

// definitions holds a schema for each struct type, so that types can nest in themselves.
type definitions map[string]jsonSchema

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
	case t.Kind() == reflect.Int:
		return jsonSchema{"type": []string{"integer"}}
	}
	return jsonSchema{"type": scalarTypes}
}

func (d definitions) reference(t reflect.Type) jsonSchema {
	shape, name := shapeOf(t), strings.ToLower(t.Name())
	if len(shape.fields) == 0 && shape.short >= 0 {
		return d.of(t.Field(shape.short).Type, false)
	}
	if _, met := d[name]; !met {
		d[name] = nil
		s := orNull(d.object(t))
		// One schema of several types gives editors better messages than a choice of schemas.
		if shape.short >= 0 {
			s["type"] = append(s["type"].([]string), scalarTypes...)
		}
		d[name] = s
	}
	return jsonSchema{"$ref": "#/definitions/" + name}
}

func (d definitions) object(t reflect.Type) jsonSchema {
	properties := jsonSchema{}
	for _, f := range shapeOf(t).fields {
		properties[f.name] = orNull(d.of(t.Field(f.index).Type, f.list))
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
