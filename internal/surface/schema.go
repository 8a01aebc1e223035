package surface

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A schema is JSON Schema, as decoded.
type schema = map[string]any

// A schemaWalk gives the facts of the schemas that data follows in one direction.
// What a user sends may be let off more lightly, and what they get may be more exact.
type schemaWalk struct {
	Facts
	// named has the schemas that a $ref can point to.
	named schema
	// prefix starts the subject of each of those.
	prefix string
	sent   bool
}

var (
	// sizes are the keywords that bound a value.
	sizes = []string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength",
		"minItems", "maxItems", "minProperties", "maxProperties", "pattern", "const", "uniqueItems",
	}
	prose  = []string{"$schema", "$id", "title", "description", "markdownDescription", "examples", "deprecated", "definitions", "$defs"}
	walked = []string{
		"$ref", "type", "format", "contentEncoding", "contentMediaType", "default", "enum", "required",
		"properties", "additionalProperties", "items", "oneOf", "anyOf", "allOf",
	}
)

func object(v any) schema { s, _ := v.(schema); return s }

// list takes a lone value for a list of one.
func list(v any) []any {
	if all, ok := v.([]any); ok || v == nil {
		return all
	}
	return []any{v}
}

func compact(v any) string {
	data, _ := json.Marshal(v) // It was decoded from JSON.
	return string(data)
}

func (w schemaWalk) walk(subject string, s schema) {
	if s == nil {
		return
	}
	for key := range s {
		// What isn't understood can neither come nor change unseen.
		if !slices.Contains(walked, key) && !slices.Contains(sizes, key) && !slices.Contains(prose, key) {
			w.demand(subject, "%s %s", key, compact(s[key]))
		}
	}
	if ref, ok := s["$ref"].(string); ok {
		name := path.Base(ref)
		w.promise(subject, "follows %s", name)
		if named := w.prefix + name; !w.Facts[named+": schema"] {
			w.promise(named, "schema")
			w.walk(named, object(w.named[name]))
		}
	}
	for _, part := range slices.Concat(list(s["oneOf"]), list(s["anyOf"]), list(s["allOf"])) {
		w.walk(subject, object(part))
	}
	if w.sent {
		w.takes(subject, s)
	} else {
		w.gives(subject, s)
	}
	for _, key := range []string{"format", "contentEncoding", "default"} {
		if s[key] != nil {
			w.promise(subject, "%s %s", key, compact(s[key]))
		}
	}
	for _, value := range list(s["enum"]) {
		w.promise(subject, "may be %s", compact(value))
	}
	for name, property := range object(s["properties"]) {
		w.promise(subject+"."+name, "key")
		w.walk(subject+"."+name, object(property))
	}
	w.walk(subject+".*", object(s["additionalProperties"]))
	w.walk(subject+"[]", object(s["items"]))
}

func (w schemaWalk) takes(subject string, s schema) {
	for _, t := range list(s["type"]) {
		w.promise(subject, "takes %s", t)
	}
	for _, name := range list(s["required"]) {
		w.demand(subject, "key %s", name)
	}
	for _, key := range sizes {
		if s[key] != nil {
			w.demand(subject, "%s %s", key, compact(s[key]))
		}
	}
	if s["enum"] != nil {
		w.demand(subject, "a listed value")
	}
	if s["additionalProperties"] == false {
		w.demand(subject, "no other keys")
	}
}

func (w schemaWalk) gives(subject string, s schema) {
	for _, t := range list(s["type"]) {
		w.demand(subject, "readiness for %s", t)
	}
	for _, name := range list(s["required"]) {
		w.promise(fmt.Sprint(subject, ".", name), "always there")
	}
}

// OfSchema gives the facts of the JSON Schema of a file that users write.
func OfSchema(data []byte) (Facts, error) {
	var root schema
	if err := json.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	w := schemaWalk{Facts: Facts{}, named: object(root["definitions"]), sent: true}
	w.walk("file", root)
	return w.Facts, nil
}

// OfOpenAPI gives the facts of an OpenAPI document.
func OfOpenAPI(data []byte) (Facts, error) {
	var doc struct {
		Paths      map[string]map[string]schema
		Components struct{ Schemas schema }
	}
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, err
	}
	f := Facts{}
	sent, got := schemaWalk{f, doc.Components.Schemas, "sent ", true}, schemaWalk{f, doc.Components.Schemas, "answered ", false}
	for route, methods := range doc.Paths {
		for method, op := range methods {
			subject := route + " " + strings.ToUpper(method)
			f.promise(subject, "operation %s", op["operationId"])
			for _, choice := range list(op["security"]) {
				f.promise(subject, "admits %s", compact(choice))
			}
			sent.request(subject, op)
			got.answers(subject, op)
		}
	}
	return f, nil
}

func (w schemaWalk) request(subject string, op schema) {
	for _, p := range list(op["parameters"]) {
		p := object(p)
		name := fmt.Sprint(p["in"], " ", p["name"])
		w.promise(subject+" "+name, "parameter")
		w.walk(subject+" "+name, object(p["schema"]))
		if p["required"] == true {
			w.demand(subject, "%s", name)
		}
	}
	body := object(op["requestBody"])
	if body["required"] == true {
		w.demand(subject, "a body")
	}
	w.content(subject+" body", body)
}

// answers leaves failures' statuses out, since a later release may fail less.
func (w schemaWalk) answers(subject string, op schema) {
	for status, answer := range object(op["responses"]) {
		if status >= "400" {
			w.content(subject+" failure", object(answer))
			continue
		}
		w.promise(subject, "may answer %s", status)
		w.content(subject+" "+status, object(answer))
		for name := range object(object(answer)["headers"]) {
			w.promise(subject+" "+status, "header %s", name)
		}
	}
}

func (w schemaWalk) content(subject string, of schema) {
	for mediaType, content := range object(of["content"]) {
		w.promise(subject+" "+mediaType, "content")
		w.walk(subject+" "+mediaType, object(object(content)["schema"]))
	}
}
