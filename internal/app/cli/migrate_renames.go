package cli

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

const maxRenameBytes = 4 << 20

func readRenames(path string) (engine.Renames, error) {
	data, err := textfile.ReadFile(path, maxRenameBytes)
	if err != nil {
		return engine.Renames{}, err
	}
	return parseRenames(path, data)
}

// parseRenames reads names as a world file does, so that the two always match. The
// keys are those that Renames has in JSON. An error is [world.Problems].
func parseRenames(name string, data []byte) (renames engine.Renames, err error) {
	const maxProblems = 100
	var problems world.Problems
	report := yamlfile.Report(func(line, column int, format string, args ...any) {
		if len(problems) < maxProblems {
			problems.Addf(world.Pos{File: name, Line: line, Column: column}, format, args...)
		}
	})
	doc := yamlfile.Parse(data, &yamlfile.Budget{}, report)
	if doc == nil || yamlfile.IsNull(doc.Root) || !report.Expect(doc.Root, yaml.MappingNode, "renames, as in `classes: {old: new}`") {
		return renames, problems.Err()
	}
	var keys []string
	for field := range reflect.TypeOf(renames).Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	for _, section := range report.Pairs(doc.Root) {
		switch i := slices.Index(keys, section.Name); {
		case len(problems) >= maxProblems:
		case i < 0:
			problems.AddUnknown("key", world.Text{Value: section.Name, Pos: world.Pos{File: name, Line: section.Key.Line, Column: section.Key.Column}}, keys)
		case !yamlfile.IsNull(section.Value) && report.Expect(section.Value, yaml.MappingNode, section.Name):
			reflect.ValueOf(&renames).Elem().Field(i).Set(reflect.ValueOf(newNames(section.Value, report)))
		}
	}
	return renames, problems.Err()
}

func newNames(section *yaml.Node, report yamlfile.Report) map[string]string {
	names := map[string]string{}
	for _, p := range report.Pairs(section) {
		names[p.Name] = yamlfile.Clean(p.Value.Value)
		if report.Expect(p.Value, yaml.ScalarNode, p.Name) && names[p.Name] == "" {
			report(p.Key.Line, p.Key.Column, "%s has no new name", p.Name)
		}
	}
	return names
}
