package outline

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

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
		return ClassDescription{}, unknownClass(s, name)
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
		if slices.Contains(service.Owners(), class) {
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

func unknownClass(s *model.Sketch, name string) error {
	var problems world.Problems
	problems.AddUnknown("class", world.Text{Value: name}, s.Classes.Names)
	return problems
}
