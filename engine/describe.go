package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Outline is what a file defines and places, with its includes, as an editor lists it.
type Outline struct {
	Up         string              `json:"up" enum:"y,z"`
	Attributes []OutlinedAttribute `json:"attributes"`
	Actions    []string            `json:"actions"`
	Goals      []string            `json:"goals"`
	Classes    []OutlinedClass     `json:"classes"`
	Instances  []OutlinedInstance  `json:"instances"`
}

// OutlinedAttribute is an attribute's declaration.
type OutlinedAttribute struct {
	Name    string   `json:"name"`
	Type    string   `json:"type" enum:"number,boolean,state"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Unit    string   `json:"unit,omitempty"`
	States  []string `json:"states,omitempty"`
	Default any      `json:"default"`
}

// OutlinedClass is a class with what it inherits, in short.
type OutlinedClass struct {
	Name string `json:"name"`
	// File and Line say where it is declared or, for an asset's class, first used.
	File string `json:"file"`
	Line int    `json:"line"`
	// Parents has those that affordances, goals and categories bring too. Lineage
	// has the class itself and then every ancestor.
	Parents  []string `json:"parents,omitempty"`
	Lineage  []string `json:"lineage"`
	Model    string   `json:"model,omitempty"`
	Concept  string   `json:"concept,omitempty"`
	Ancestry []string `json:"ancestry,omitempty"`
	Affords  []string `json:"affords,omitempty"`
	Goals    []string `json:"goals,omitempty"`
	// Acts is true if it can perform any action.
	Acts       bool               `json:"acts,omitempty"`
	Unit       string             `json:"unit,omitempty"`
	Attributes map[string]any     `json:"attributes,omitempty"`
	Inventory  map[string]float64 `json:"inventory,omitempty"`
	Supports   *OutlinedSupport   `json:"supports,omitempty"`
}

// OutlinedSupport says what comes to rest on a surface, and from how many metres.
type OutlinedSupport struct {
	Class  string  `json:"class"`
	Within float64 `json:"within"`
	Height float64 `json:"height"`
}

// OutlinedInstance is an entry of a level, as it stands before the world starts.
type OutlinedInstance struct {
	ID     string    `json:"id"`
	Class  string    `json:"class"` // Empty if it is unknown.
	File   string    `json:"file"`
	Line   int       `json:"line"`
	In     string    `json:"in,omitempty"`
	At     []float64 `json:"at"`
	Joins  []string  `json:"joins,omitempty"`
	Extent []float64 `json:"extent,omitempty"`
	Copies int64     `json:"copies,omitempty"` // Of a grid or a scatter.
}

// Describe outlines a baked file, as far as its mistakes allow. [Check] lists those.
func Describe(f *world.File) Outline {
	s := model.NewSketch(f)
	out := Outline{Up: string("xyz"[s.Up]), Actions: s.Actions.Names, Goals: s.Goals.Names}
	for _, a := range s.Attributes.All {
		out.Attributes = append(out.Attributes, outlineAttribute(s, a))
	}
	for _, c := range s.Classes.All {
		if s.Classes.Names[c.ID] == c.Name { // The others hold one instance's overrides.
			out.Classes = append(out.Classes, outlineClass(s, c))
		}
	}
	for i, inst := range s.Instances.All {
		pos := f.Instances[i].ID.Pos
		o := OutlinedInstance{ID: inst.ID, File: pos.File, Line: pos.Line, At: floats(inst.At), Copies: inst.Copies()}
		if inst.Class != nil {
			if o.Class = inst.Class.Name; inst.Class.Extent != nil {
				o.Extent = floats(*inst.Class.Extent)
			}
		}
		if inst.In != nil {
			o.In = inst.In.ID
		}
		o.Joins = valuesOf(f.Instances[i].Joins)
		out.Instances = append(out.Instances, o)
	}
	return out
}

func valuesOf(texts []world.Text) (values []string) {
	for _, t := range texts {
		values = append(values, t.Value)
	}
	return values
}

func classNames(classes []*model.Class) (names []string) {
	for _, c := range classes {
		names = append(names, c.Name)
	}
	return names
}

func unitName(u *model.Unit) string { return cmp.Or(u, &model.Unit{}).Name }

// startingValue is Native for a file that may declare a state with no values.
func startingValue(s *model.Sketch, a *model.Attribute, v model.Value) any {
	if a.Type == model.State && len(a.Values) == 0 {
		return ""
	}
	return s.Native(a, v)
}

func outlineAttribute(s *model.Sketch, a *model.Attribute) OutlinedAttribute {
	out := OutlinedAttribute{Name: a.Name, Type: "number", Unit: unitName(a.Unit), Default: startingValue(s, a, a.Default)}
	switch a.Type {
	case model.Boolean:
		out.Type = "boolean"
	case model.State:
		out.Type = "state"
		for _, v := range a.Values {
			out.States = append(out.States, s.States.Names[v])
		}
	default:
		if a.Min > -model.Limit {
			out.Min = new(a.Min.Float())
		}
		if a.Max < model.Limit {
			out.Max = new(a.Max.Float())
		}
	}
	return out
}

func outlineClass(s *model.Sketch, c *model.Class) OutlinedClass {
	decl := s.Declaration(c)
	out := OutlinedClass{
		Name: c.Name, File: decl.Name.Pos.File, Line: decl.Name.Pos.Line, Parents: classNames(s.Parents(c)), Lineage: classNames(c.Lineage),
		Model: c.Model, Concept: c.Concept, Ancestry: valuesOf(decl.Ancestry), Acts: len(c.Can) > 0, Unit: unitName(c.Unit),
		Attributes: map[string]any{}, Inventory: map[string]float64{},
	}
	for _, choice := range decl.Affords {
		out.Affords = append(out.Affords, choice.Name.Value)
	}
	for _, g := range c.Goals {
		out.Goals = append(out.Goals, g.Name)
	}
	for _, v := range c.Attributes {
		out.Attributes[v.Attribute.Name] = startingValue(s, v.Attribute, v.Value)
	}
	for _, stock := range c.Inventory {
		out.Inventory[stock.Class.Name] = stock.Class.Amount(stock.Count).Float()
	}
	if support := c.Supports; support != nil && support.Class != nil {
		out.Supports = &OutlinedSupport{support.Class.Name, support.Within.Float(), support.Height.Float()}
	}
	return out
}

// ClassDescription is all that a class has, and where each thing comes from.
type ClassDescription struct {
	Name string `json:"name"`
	// Definition is the class's own entry in a baked file, and Text the same as YAML.
	Definition json.RawMessage `json:"definition"`
	Text       string          `json:"text"`
	Members    []Member        `json:"members"`
	Plots      []Plot          `json:"plots"`
}

// Member is one thing that a class has.
type Member struct {
	// Key is attribute, inventory, part, service, can or goal, each with a Name, or
	// a key of a class that has one value, such as speed.
	Key   string `json:"key"`
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
	// Service is the service as a file has it.
	Service json.RawMessage `json:"service,omitempty"`
	// From is the class or material that declares it.
	From string `json:"from"`
}

// DescribeClass looks into one class of a baked file, as far as the file's mistakes allow.
func DescribeClass(f *world.File, name string) (ClassDescription, error) {
	s := model.NewSketch(f)
	class := s.Classes.Get(name)
	if class == nil {
		return ClassDescription{}, unknown("class", name, s.Classes.Names)
	}
	alone := &world.File{Classes: []*world.Class{s.Declaration(class)}}
	text, err := alone.Marshal()
	if err != nil {
		return ClassDescription{}, err
	}
	out := ClassDescription{Name: name, Text: string(text), Definition: jsonAt(alone, "classes", name)}
	for _, m := range s.Members(class) {
		member := Member{Key: m.Key, Name: m.Name, Value: m.Value, From: m.From.Name}
		if rests := class.Supports; m.Key == "supports" && rests != nil && rests.Class != nil {
			member.Value = fmt.Sprintf("%s, within %g m, up to %g m above", rests.Class.Name, rests.Within.Float(), rests.Height.Float())
		}
		if m.Service != nil {
			holder := &world.Class{Name: world.Text{Value: name}, Services: []*world.Service{m.Service}}
			member.Service = jsonAt(&world.File{Classes: []*world.Class{holder}}, "classes", name, "services", m.Name)
		}
		out.Members = append(out.Members, member)
	}
	for _, service := range s.Services {
		if slices.Contains(owners(service), class) {
			out.Plots = append(out.Plots, plotsOf(s, class, service)...)
		}
	}
	return out, nil
}

// jsonAt gives the part of a file that lies under the keys.
func jsonAt(f *world.File, keys ...string) json.RawMessage {
	data, _ := f.MarshalJSON() // It has no way to fail.
	for _, key := range keys {
		var object map[string]json.RawMessage
		if json.Unmarshal(data, &object) != nil || object[key] == nil {
			return json.RawMessage("{}")
		}
		data = object[key]
	}
	return data
}
