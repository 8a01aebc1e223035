package surface_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/surface"
)

// An edit replaces some of a surface's text. Breaks is part of the complaint, or empty for none.
type edit struct{ old, now, breaks string }

func tryEdits(t *testing.T, text string, facts func(string) surface.Facts, edits []edit) {
	recorded := surface.Parse(facts(text).String())
	for _, e := range edits {
		if !strings.Contains(text, e.old) {
			t.Fatalf("there is no %q to replace", e.old)
		}
		got := strings.Join(surface.Breaks(recorded, facts(strings.Replace(text, e.old, e.now, 1))), "\n")
		if (got == "") != (e.breaks == "") || !strings.Contains(got, e.breaks) {
			t.Errorf("%q to %q: got %q, want %q", e.old, e.now, got, e.breaks)
		}
	}
}

func ofSource(text string) (surface.Facts, error) {
	files := token.NewFileSet()
	file := must(parser.ParseFile(files, "p.go", "package p\n"+text, 0))
	return surface.OfGo("m", []*types.Package{must(new(types.Config).Check("m/p", files, []*ast.File{file}, nil))})
}

func TestChangesToGo(t *testing.T) {
	const text = `
type Kind string
const Hot Kind = "hot"
const Most = 5
type Point struct { X int ` + "`json:\"x\"`" + `; hidden int }
func (p Point) Move(by int) {}
type Source interface { Next() int }
func Find(name string) {}`
	tryEdits(t, text, func(text string) surface.Facts { return must(ofSource(text)) }, []edit{
		{"hidden int", "Y int", ""},
		{"name string", "word string", ""},
		{"Most = 5", "Most = 6", ""},
		{"func Find", "type More interface { Less() }\nfunc Find", ""},
		{"func Find", "func find", "gone: p.Find"},
		{"name string", "name string, more ...int", "gone: p.Find: func(string)"},
		{`"hot"`, `"warm"`, `gone: p.Hot: equals "hot"`},
		{"X int", "X int64", "gone: p.Point.X: field int"},
		{`json:"x"`, `json:"X"`, "gone: p.Point.X: JSON key x"},
		{"hidden int", "hidden []int", "gone: p.Point: comparable"},
		{"(p Point)", "(p *Point)", "gone: p.Point.Move: method of a value"},
		{"Next() int", "Next() int; Close()", "new: p.Source: demands method Close"},
		{"Next() int", "", "gone: p.Source.Next"},
	})
	if _, err := ofSource("type secret struct{ X int }\nfunc Get() []*secret { return nil }"); err == nil {
		t.Error("a private type in the API passed")
	}
}

func TestChangesToCommands(t *testing.T) {
	tryEdits(t, "run seed s 0 1 optional", func(text string) surface.Facts {
		words, root := strings.Fields(text), &cobra.Command{Use: "kbd"}
		cmd := &cobra.Command{Use: words[0], Args: cobra.RangeArgs(1, int(words[4][0]-'0'))}
		if cmd.Flags().StringP(words[1], words[2], words[3], ""); words[5] == "required" {
			must(0, cmd.MarkFlagRequired(words[1]))
		}
		root.AddCommand(cmd)
		return surface.OfCommands(root)
	}, []edit{
		{"1", "2", ""},
		{"1", "0", "gone: kbd run: takes 1 arguments"},
		{"run", "go", "gone: kbd run: command"},
		{"seed", "luck", "gone: kbd run --seed: flag string"},
		{" s ", " r ", "gone: kbd run --seed: also -s"},
		{"0", "7", "gone: kbd run --seed: default 0"},
		{"optional", "required", "new: kbd run: demands --seed"},
	})
}

func TestChangesToOpenAPI(t *testing.T) {
	const text = `{"paths": {"/step": {"post": {"operationId": "step", "security": [{"bearer": ["read"]}],
  "parameters": [{"in": "query", "name": "seed", "schema": {"type": "string"}}],
  "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/In"}}}},
  "responses": {"200": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Out"}}}}}}}},
"components": {"schemas": {
  "In": {"required": ["type"], "properties": {"type": {"enum": ["a", "b"]}, "names": {"type": "array", "maxItems": 10}}},
  "Out": {"required": ["tick"], "properties": {"tick": {"type": "integer"}, "events": {"items": {"$ref": "#/components/schemas/Out"}}}}}}}`
	tryEdits(t, text, func(text string) surface.Facts { return must(surface.OfOpenAPI([]byte(text))) }, []edit{
		{`"b"]`, `"b", "c"]`, ""},
		{`10`, `20`, ""},
		{`"required": ["type"], `, ``, ""},
		{`"names": {`, `"more": {"maxItems": 1}, "names": {`, ""},
		{`"tick": {`, `"more": {"type": "string"}, "tick": {`, ""},
		{`"parameters": [`, `"parameters": [{"in": "query", "name": "fast"}, `, ""},
		{`"parameters": [`, `"parameters": [{"in": "query", "name": "fast", "required": true}, `, "new: /step POST: demands query fast"},
		{`"/step"`, `"/steps"`, "gone: /step POST: operation step"},
		{`"read"`, `"full"`, "gone: /step POST: admits"},
		{`"200"`, `"201"`, "gone: /step POST: may answer 200"},
		{`"string"`, `"integer"`, "gone: /step POST query seed: takes string"},
		{`, "b"]`, `]`, `gone: sent In.type: may be "b"`},
		{`10`, `5`, "new: sent In.names: demands maxItems 5"},
		{`["type"]`, `["type", "names"]`, "new: sent In: demands key names"},
		{`"required": ["tick"], `, ``, "gone: answered Out.tick: always there"},
		{`"integer"`, `["integer", "null"]`, "new: answered Out.tick: demands readiness for null"},
		{`"events"`, `"log"`, "gone: answered Out.events: key"},
	})
}

func TestChangesToWorldFiles(t *testing.T) {
	const text = `{"properties": {"classes": {"additionalProperties": {"$ref": "#/definitions/class"}}},
"definitions": {"class": {"description": "A kind", "properties": {"is": {"type": ["array", "string"]}}}}}
---
classes: {seat: {services: {sit: {}}}}`
	tryEdits(t, text, func(text string) surface.Facts {
		schema, library, _ := strings.Cut(text, "---")
		facts := must(surface.OfSchema([]byte(schema)))
		return must(facts, facts.AddLibrary("std", []byte(library)))
	}, []edit{
		{"A kind", "A sort", ""},
		{`"is": {`, `"has": {}, "is": {`, ""},
		{"sit: {}", "sit: {}, lie: {}", ""},
		{`"is"`, `"parents"`, "gone: class.is: key"},
		{`, "string"`, ``, "gone: class.is: takes string"},
		{`"description": "A kind"`, `"required": ["is"]`, "new: class: demands key is"},
		{`"description": "A kind"`, `"not": {}`, "new: class: demands not"},
		{"sit: {}", "rest: {}", "gone: std classes.seat: service sit"},
	})
}
