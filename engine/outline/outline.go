// Package outline shows editors and exporters what a baked world file holds,
// without running it.
//
// [Of] lists all that a file defines and places, and [DescribeClass] tells where one
// class has each thing from. Both go on past a file's mistakes. [Flatten] writes
// classes out with all that they inherit.
package outline

import (
	"cmp"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// File is what a file defines and places, with its includes, as an editor lists it.
type File struct {
	Up         string            `json:"up" enum:"y,z"`
	Attributes []Attribute       `json:"attributes"`
	Actions    []string          `json:"actions"`
	Goals      []string          `json:"goals"`
	Classes    []Class           `json:"classes"`
	Instances  []Instance        `json:"instances"`
	Models     []Model           `json:"models,omitempty" doc:"How assets are drawn"`
	Animations map[string]string `json:"animations,omitempty" doc:"The animation of each action that names one"`
}

// Model is an entry under a file's models.
type Model struct {
	Name        string            `json:"name" doc:"The asset's name"`
	File        string            `json:"file,omitempty" doc:"The path of its file"`
	Stretch     []float64         `json:"stretch,omitempty" doc:"Further factors of scale along the file's x, y and z"`
	Pivot       []float64         `json:"pivot,omitempty" doc:"The point of the file that stands at an instance's position"`
	Size        []float64         `json:"size,omitempty" doc:"Its width, height and depth in metres"`
	Scale       float64           `json:"scale,omitempty" doc:"Metres to one of the file's units"`
	Turn        float64           `json:"turn,omitempty" doc:"Degrees about the up axis that make it face along the file's z"`
	Placeholder bool              `json:"placeholder,omitempty" doc:"Whether it has no model yet"`
	Clips       map[string]string `json:"clips,omitempty" doc:"The file's clips, by action or animation"`
}

// Attribute is an attribute's declaration.
type Attribute struct {
	Name    string   `json:"name"`
	Type    string   `json:"type" enum:"number,boolean,state"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Unit    string   `json:"unit,omitempty"`
	States  []string `json:"states,omitempty"`
	Default any      `json:"default"`
}

// Class is a class with what it inherits, in short.
type Class struct {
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
	Supports   *Support           `json:"supports,omitempty"`
	Door       bool               `json:"door,omitempty" doc:"Whether it is made to join two spaces, by its concept or a passable of its own"`
}

// Support says what comes to rest on a surface, and from how many metres.
type Support struct {
	Class  string  `json:"class"`
	Within float64 `json:"within"`
	Height float64 `json:"height"`
}

// Instance is an entry of a level, as it stands before the world starts.
type Instance struct {
	ID       string    `json:"id"`
	Class    string    `json:"class"` // Empty if it is unknown.
	File     string    `json:"file"`
	Line     int       `json:"line"`
	In       string    `json:"in,omitempty"`
	At       []float64 `json:"at"`
	Rotation []float64 `json:"rotation,omitempty" doc:"Degrees about x, y and z"`
	Offset   []float64 `json:"offset,omitempty" doc:"Where it sits in or on its holder"`
	Floor    string    `json:"floor,omitempty" doc:"The asset that is tiled over its extent"`
	Joins    []string  `json:"joins,omitempty"`
	Extent   []float64 `json:"extent,omitempty"`
	Copies   int64     `json:"copies,omitempty"` // Of a grid or a scatter.
	Part     bool      `json:"part,omitempty" doc:"Whether it is a part of what it is in"`

	Position  []float64 `json:"position" doc:"Its at or, if it is in a holder, that one's"`
	Space     string    `json:"space,omitempty" doc:"The space that it starts in, at any depth; its own id for a space, and absent for the default space"`
	On        string    `json:"on,omitempty" doc:"The surface that it comes to rest on when the world starts"`
	Bounds    *Box      `json:"bounds,omitempty" doc:"Its extent or, for a space with none, a box around its contents and doors"`
	MovesWith []string  `json:"moves_with,omitempty" doc:"The instances that take it along when the operation move moves one of them"`
}

// Of outlines a baked file, as far as its mistakes allow.
func Of(f *world.File) File {
	s := model.NewSketch(f)
	out := File{Up: string("xyz"[s.Up]), Actions: s.Actions.Names, Goals: s.Goals.Names, Animations: map[string]string{}}
	for i, a := range s.Actions.All {
		if a.Animation != "" {
			out.Animations[s.Actions.Names[i]] = a.Animation
		}
	}
	for _, l := range s.Looks {
		out.Models = append(out.Models, Model(l))
	}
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
		o := Instance{ID: inst.ID, Floor: f.Instances[i].Floor.Value, File: pos.File, Line: pos.Line, At: inst.At.Floats(), Copies: inst.Copies(), Part: inst.Slot == model.PartSlot}
		if inst.Class != nil {
			if o.Class = inst.Class.Name; inst.Class.Extent != nil {
				o.Extent = inst.Class.Extent.Floats()
			}
		}
		if inst.In != nil {
			o.In = inst.In.ID
		}
		if inst.Rotation != (model.Point{}) {
			o.Rotation = inst.Rotation.Floats()
		}
		if inst.Offset != (model.Point{}) {
			o.Offset = inst.Offset.Floats()
		}
		o.Joins = valuesOf(f.Instances[i].Joins)
		out.Instances = append(out.Instances, o)
	}
	locate(s, out.Instances)
	measure(out.Instances, s.Up)
	link(out.Instances, s.Up)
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

func outlineAttribute(s *model.Sketch, a *model.Attribute) Attribute {
	out := Attribute{Name: a.Name, Type: "number", Unit: unitName(a.Unit), Default: startingValue(s, a, a.Default)}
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

func outlineClass(s *model.Sketch, c *model.Class) Class {
	decl := s.Declaration(c)
	out := Class{
		Name: c.Name, File: decl.Name.Pos.File, Line: decl.Name.Pos.Line, Parents: classNames(s.Parents(c)), Lineage: classNames(c.Lineage),
		Model: c.Model, Concept: c.Concept, Ancestry: valuesOf(decl.Ancestry), Acts: len(c.Can) > 0, Unit: unitName(c.Unit), Door: isDoor(s, c),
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
		out.Supports = &Support{support.Class.Name, support.Within.Float(), support.Height.Float()}
	}
	return out
}
