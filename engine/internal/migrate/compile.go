package migrate

import (
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// compile makes the new model. A library may come without the level, or with
// less of it than is in play, so the compiler is told of the rest where it needs
// that, and instances keep their own overrides where those still compile.
func (m *Migration) compile(s *sim.Sim, f *model.File) error {
	var compiled *model.File
	defer func() { m.carryAdded(compiled) }()
	try := func(own, standIns []*model.Entry) error {
		whole := *f
		has := map[string]bool{}
		for _, entry := range own {
			has[entry.ID.Value] = true
		}
		standIns = slices.DeleteFunc(slices.Clone(standIns), func(e *model.Entry) bool { return has[e.ID.Value] })
		whole.Instances = slices.Concat(f.Instances, own, standIns)
		to, problems := model.Compile(&whole)
		if to != nil {
			m.To, compiled = to, &whole
		}
		return problems.Err()
	}
	own, standIns := m.absentInstances(s, f)
	if try(own, nil) == nil || len(standIns) > 0 && try(own, standIns) == nil {
		return nil
	}
	if err := try(nil, standIns); err != nil {
		return err
	}
	// Halving finds the few that fail among many, in few tries.
	var good []*model.Entry
	var sift func(entries []*model.Entry)
	sift = func(entries []*model.Entry) {
		switch err := try(slices.Concat(good, entries), standIns); {
		case err == nil:
			good = append(good, entries...)
		case len(entries) == 1:
			m.Note(Lost, "instance", entries[0].ID.Value, "", "its own services, material, layers and extent don't fit the new rules: %s", firstMessage(err))
		default:
			sift(entries[:len(entries)/2])
			sift(entries[len(entries)/2:])
		}
	}
	sift(own)
	return nil
}

// carryAdded compiles the file again with the classes that the world gained while it ran, since no file has those.
// If they no longer fit, they are lost as any other class is.
func (m *Migration) carryAdded(f *model.File) {
	if f == nil {
		return
	}
	renames := map[string]map[string]string{"class": m.Renames.Classes, "goal": m.Renames.Goals, "action": m.Renames.Actions}
	carried, variants := m.From.CarryAdded(m.To, func(sort, name string) string { return NewName(renames[sort], name) })
	if m.variants = variants; len(carried) == 0 {
		return
	}
	whole := *f
	whole.Classes = slices.Concat(f.Classes, carried)
	if to, _ := model.Compile(&whole); to != nil {
		m.To = to
	}
}

func firstMessage(err error) string {
	if problems, ok := errors.AsType[model.Problems](err); ok {
		return problems[0].Message
	}
	return err.Error()
}

// absentInstances lists the instances that the world knows by name and the file doesn't:
// those with rules of their own, and all of them without.
func (m *Migration) absentInstances(s *sim.Sim, f *model.File) (own, standIns []*model.Entry) {
	classes, attributes, seen := map[string]bool{"space": true}, map[string]bool{}, map[string]bool{}
	for _, class := range slices.Concat(f.Materials, f.Categories, f.Classes) {
		classes[class.Name.Value] = !class.Unit.IsSet()
	}
	for _, a := range f.Attributes {
		attributes[a.Name.Value] = true
	}
	standIn := func(old, class string, values model.Settings) *model.Entry {
		id, class := NewName(m.Renames.Instances, old), NewName(m.Renames.Classes, class)
		if m.level[id] != nil || m.previous[id] != nil || !classes[class] || seen[id] {
			return nil
		}
		var names []string
		for _, v := range values {
			if name := NewName(m.Renames.Attributes, v.Attribute.Name); attributes[name] {
				names = append(names, name)
			}
		}
		standIns, seen[id] = append(standIns, model.PlaceholderEntry(id, class, names)), true
		return standIns[len(standIns)-1]
	}
	for _, old := range m.From.Rules.Instances {
		var values model.Settings
		if h := s.Lookup(old.ID.Value); h != 0 {
			values = s.Attributes(h)
		} else if inst := m.From.Instances.Get(old.ID.Value); inst != nil {
			values = inst.Attributes
		}
		if bare := standIn(old.ID.Value, old.Class.Value, values); bare != nil && model.HasRules(old) {
			entry := *old
			entry.ID, entry.Class, entry.Attributes = bare.ID, bare.Class, bare.Attributes
			own = append(own, &entry)
		}
	}
	for _, id := range slices.Sorted(slices.Values(s.Names())) {
		if h := s.Lookup(id); h != 0 {
			standIn(id, s.Class(h).Name, s.Attributes(h))
		}
	}
	return own, standIns
}
