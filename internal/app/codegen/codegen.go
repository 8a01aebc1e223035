// Package codegen writes the names of a world as typed code for the clients in C#, GDScript and TypeScript.
package codegen

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/base/wirejson"
	"github.com/kbd/kbd/world"
)

// Mark stands in the first line of generated code.
const Mark = "Written by kbd export code. Don't edit it: export it again."

//go:embed *.tmpl
var templates embed.FS

// names are what the templates write out.
type names struct {
	Mark, Name string
	// Groups are the plain lists: classes, actions and so on.
	Groups     []group
	Attributes []attribute
	Events     []event
}

// States has every attribute's states in one list, each spelt after its attribute.
func (all names) States() []name {
	var pairs, states []string
	for _, a := range all.Attributes {
		for _, s := range a.States {
			pairs, states = append(pairs, a.text+"\n"+s.text), append(states, s.text)
		}
	}
	list := spell(pairs)
	for i := range list {
		list[i].text = states[i]
	}
	return list
}

type group struct {
	// One and Many are the group's name, as in Class and Classes.
	One, Many string
	Names     []name
}

type attribute struct {
	name
	Type   string // number, boolean or state
	States []name
}

type event struct {
	name
	Fields []field
	// Always and Sometimes are the names of its fields, and Names what its field name can be.
	Always, Sometimes, Names []name
}

type field struct {
	name
	// Kind is string, number, boolean, list or json.
	Kind string
}

// ownNames are those that the templates declare beside the type.
var ownNames = regexp.MustCompile(`^((Class|Action|Goal|Relation|Animation|Sound|Input|Event|EventName|Attribute|State)(e?s)?|Kbd|Json|System|Of|Fields|Changed|AnyEvent|Condition|Step|Omit|Pick|Partial|Required)$`)

// Generate writes the names of a baked world as a type with that name, in the language of files with that extension.
func Generate(f *world.File, typeName, extension string) ([]byte, error) {
	language := strings.ToLower(strings.TrimPrefix(extension, "."))
	if !slices.Contains([]string{"cs", "gd", "ts"}, language) {
		return nil, fmt.Errorf("the output ends in %q, and has to end in .cs, .gd or .ts", extension)
	}
	if !regexp.MustCompile(`^[A-Z][A-Za-z0-9_]{0,99}$`).MatchString(typeName) || ownNames.MatchString(typeName) {
		return nil, fmt.Errorf("%.100q can't name the type; give ASCII letters and digits that start with a capital, and no word that the code uses itself", typeName)
	}
	w, err := engine.New(f, engine.Options{})
	if err != nil {
		return nil, err
	}
	vocabulary := w.Vocabulary()
	all := names{Mark: Mark, Name: typeName, Groups: groupsOf(f, vocabulary), Attributes: attributesOf(f), Events: eventsOf(vocabulary)}
	t, err := template.New(language+".tmpl").Funcs(template.FuncMap{"upper": strings.ToUpper}).ParseFS(templates, language+".tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, all)
	return out.Bytes(), err
}

func groupsOf(f *world.File, v engine.Vocabulary) (groups []group) {
	cues := map[string][]string{}
	gatherCues(reflect.ValueOf(f), cues)
	for _, g := range []struct {
		one, many string
		names     []string
	}{
		{"Class", "Classes", v.Classes},
		{"Action", "Actions", slices.Concat(v.Actions, []string{"go"})}, // That of a walk which leads to no other.
		{"Goal", "Goals", v.Goals},
		{"Relation", "Relations", v.Relations},
		{"Animation", "Animations", cues["animation"]},
		{"Sound", "Sounds", cues["sound"]},
		{"Input", "Inputs", v.Inputs},
		{"EventName", "EventNames", slices.Concat(slices.Collect(maps.Values(v.EventNames))...)},
	} {
		groups = append(groups, group{g.one, g.many, spell(sorted(g.names), g.many)})
	}
	return groups
}

func sorted(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// gatherCues adds the animations and the sounds that stand anywhere in a part of a file.
func gatherCues(v reflect.Value, cues map[string][]string) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			gatherCues(v.Index(i), cues)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if key := v.Type().Field(i).Tag.Get("world"); key == "animation" || key == "sound" {
				if text := v.Field(i).Interface().(world.Text); text.IsSet() {
					cues[key] = append(cues[key], text.Value)
				}
			} else if key != "" {
				gatherCues(v.Field(i), cues)
			}
		}
	}
}

func attributesOf(f *world.File) (attributes []attribute) {
	byName := map[string]outline.Attribute{}
	for _, a := range outline.Of(f).Attributes {
		byName[a.Name] = a
	}
	for _, n := range spell(slices.Sorted(maps.Keys(byName)), "Attributes", "States") {
		attributes = append(attributes, attribute{n, byName[n.text].Type, spell(byName[n.text].States, "")})
	}
	return attributes
}

func eventsOf(v engine.Vocabulary) (events []event) {
	declared := wirejson.FieldsOf(reflect.TypeFor[engine.Event]()).ByName
	kinds := map[reflect.Type]string{
		reflect.TypeFor[string](): "string", reflect.TypeFor[float64](): "number", reflect.TypeFor[bool](): "boolean", reflect.TypeFor[[]float64](): "list",
	}
	for _, t := range engine.EventTypes() {
		always, sometimes := t.Fields()
		e := event{name: identifiers(string(t)), Always: spell(always), Sometimes: spell(sometimes), Names: spell(sorted(v.EventNames[t]))}
		for _, n := range slices.Concat(e.Always, e.Sometimes) {
			e.Fields = append(e.Fields, field{n, cmp.Or(kinds[declared[n.text].Type], "json")})
		}
		events = append(events, e)
	}
	return events
}
