package outline

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Flatten writes out some classes of a baked file with all that they inherit, for
// a format that has no inheritance. With no names it takes all but those of std.
// Values and ranges are bare numbers in their attributes' units. The result has
// just the attributes and those classes, and so may not load. An error is
// [world.Problems].
func Flatten(f *world.File, names ...string) (*world.File, error) {
	if _, problems := model.Compile(f); problems.Err() != nil {
		return nil, problems.Err()
	}
	s, out := model.NewSketch(f), &world.File{Pos: f.Pos, Up: f.Up}
	for _, a := range s.Attributes.All {
		decl := &world.Attribute{Name: world.Text{Value: a.Name}}
		if i := slices.IndexFunc(f.Attributes, func(d *world.Attribute) bool { return d.Name.Value == a.Name }); i >= 0 {
			*decl = *f.Attributes[i]
		}
		if decl.Min.IsSet() {
			decl.Min.Value = a.Min.String()
		}
		if decl.Max.IsSet() {
			decl.Max.Value = a.Max.String()
		}
		out.Attributes = append(out.Attributes, decl)
	}
	if len(names) == 0 {
		for _, decl := range f.Classes {
			if !decl.Name.Pos.InStd() {
				names = append(names, decl.Name.Value)
			}
		}
	}
	var problems world.Problems
	for _, name := range names {
		if class := s.Classes.Find("class", world.Text{Value: name}, &problems); class != nil {
			out.Classes = append(out.Classes, flatten(s, class))
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return out, nil
}

func flatten(s *model.Sketch, class *model.Class) *world.Class {
	out := &world.Class{Name: s.Declaration(class).Name}
	text := func(value string) world.Text { return world.Text{Value: value, Pos: out.Name.Pos} }
	for _, m := range s.Members(class) {
		entry := world.Entry{Name: text(m.Name), Value: text(m.Value)}
		switch m.Key {
		case "attribute":
			a := s.Attributes.Get(m.Name)
			v, _ := class.Attributes.Get(a)
			if !strings.Contains(m.Value, "..") { // A range stays one.
				entry.Value.Value = strings.Trim(s.Literal(a, v), `"`)
			}
			out.Attributes = append(out.Attributes, entry)
		case "service":
			out.Services = append(out.Services, m.Service)
		case "can":
			out.Can = append(out.Can, entry.Name)
		case "goal":
			out.Goals = append(out.Goals, world.Choice{Name: entry.Name})
		case "inventory":
			out.Inventory = append(out.Inventory, entry)
		case "part":
			out.Parts = append(out.Parts, entry)
		case "ingredient":
			out.Ingredients = append(out.Ingredients, entry)
		case "named inventory":
			own := s.Declaration(m.From).Inventories
			out.Inventories = append(out.Inventories, own[slices.IndexFunc(own, func(i *world.Inventory) bool { return i.Name.Value == m.Name })])
		case "material", "layers", "concept": // What they bring is among the members.
		default:
			// Any other key is inherited whole.
			from := reflect.ValueOf(s.Declaration(m.From)).Elem()
			for field, value := range reflect.ValueOf(out).Elem().Fields() {
				if key, _, _ := strings.Cut(field.Tag.Get("world"), ","); key == m.Key {
					value.Set(from.FieldByIndex(field.Index))
				}
			}
		}
	}
	return out
}
