package world_test

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/world"
)

// validator gives a function that holds a file's text to the schema.
func validator(t *testing.T) func(text []byte) error {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(world.JSONSchema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("kbd.json", doc); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("kbd.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			return err
		}
		return schema.Validate(value)
	}
}

func TestTheSchemaAcceptsEveryWorldOfTheProject(t *testing.T) {
	validate := validator(t)
	for _, folder := range []string{"std", "../fixtures"} {
		files, found := os.DirFS(folder), 0
		err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".yaml" {
				return err
			}
			text, err := fs.ReadFile(files, name)
			if found++; err != nil {
				return err
			}
			if err := validate(text); err != nil {
				t.Errorf("%s/%s: %v", folder, name, err)
			}
			return nil
		})
		if err != nil || found == 0 {
			t.Errorf("%s: %d files, and the error %v", folder, found, err)
		}
	}
	written, err := world.Std().MarshalJSON()
	if err == nil {
		err = validate(written)
	}
	if err != nil {
		t.Errorf("std as it is written out: %v", err)
	}
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	validate := validator(t)
	for text, complaint := range map[string]string{
		"classes: {door: {attributes: [open]}, key: , box: {attributes: {open: true}}}":  "",
		"instances: {a: {asset: pie, affords: {eat: false}, at: [1, 2.5, 0], in: null}}": "",
		"classes: {c: {services: {s: {do: [self.x = 1, {destroy: self}]}}}}":             "",

		"clases: {}":                     "clases",
		"classes: {door: {servces: {}}}": "servces",
		"classes: {c: {services: {s: {do: [{destory: self}]}}}}":   "destory",
		"classes: {c: {services: {s: {demands: [{klass: key}]}}}}": "klass",
		"classes: [door]":                         "/classes",
		"instances: {a: {affords: {eat: maybe}}}": "/instances/a/affords/eat",
		"instances: {a: {class: [door]}}":         "/instances/a/class",
	} {
		data := []byte("kbd: 1\n" + text)
		err := validate(data)
		if (err == nil) != (complaint == "") || err != nil && !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: got %v, want a complaint of %q", text, err, complaint)
		}
		if _, readErr := world.Parse("w", data); (readErr == nil) != (err == nil) {
			t.Errorf("%s: the schema says %v, and the reader %v", text, err, readErr)
		}
	}
	for _, text := range []string{"classes: {}", "kbd: 2"} {
		if validate([]byte(text)) == nil {
			t.Errorf("%s passed, without the right version", text)
		}
	}
}
