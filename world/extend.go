package world

import (
	"reflect"
	"slices"
)

// Extension changes single keys of definitions that are made elsewhere, such as in std.
type Extension struct {
	// Classes, materials and categories by name, each with the keys to add or change.
	Classes []*Class `world:"classes"`
	// Goals by name, each with the keys to add or change.
	Goals []*Goal `world:"goals"`
}

// extend applies an extension to copies of the definitions that it names. The lists are the file's own.
func (f *File) extend(e *Extension, problems *Problems) {
	for _, changes := range e.Classes {
		if slot := f.classNamed(changes.Name.Value); slot != nil {
			*slot = f.extendedClass(*slot, changes)
			checkAddedServices((*slot).Services, changes.Services, problems)
		} else {
			problems.AddUnknown("class", changes.Name, namesOf(slices.Concat(f.Materials, f.Categories, f.Classes)))
		}
	}
	for _, changes := range e.Goals {
		if slot := named(f.Goals, changes.Name.Value); slot != nil {
			*slot = patched(*slot, changes)
		} else {
			problems.AddUnknown("goal", changes.Name, namesOf(f.Goals))
		}
	}
}

// checkAddedServices reports a change to a service that isn't there, which would make one that does nothing.
func checkAddedServices(all, changes []*Service, problems *Problems) {
	for _, change := range changes {
		s := *named(all, change.Name.Value)
		if !s.Action.IsSet() && !s.Animation.IsSet() && !s.Sound.IsSet() && !s.Model.IsSet() && len(s.Do)+len(s.During)+len(s.Demands)+len(s.Always) == 0 {
			problems.AddUnknown("service", change.Name, slices.DeleteFunc(namesOf(all), func(name string) bool { return name == change.Name.Value }))
		}
	}
}

func namesOf[T any](list []*T) (names []string) {
	for _, item := range list {
		names = append(names, nameOf(reflect.ValueOf(item)).Value)
	}
	return names
}

// named finds the place of a definition in its list, or gives nil.
func named[T any](list []*T, name string) **T {
	if i := slices.IndexFunc(list, func(item *T) bool { return nameOf(reflect.ValueOf(item)).Value == name }); i >= 0 {
		return &list[i]
	}
	return nil
}

func (f *File) classNamed(name string) **Class {
	for _, section := range [][]*Class{f.Classes, f.Materials, f.Categories} {
		if i := slices.IndexFunc(section, func(c *Class) bool { return c.Name.Value == name }); i >= 0 {
			return &section[i]
		}
	}
	return nil
}

// extendedClass is patched, but a change may also be to a service that the class inherits, and what is added or
// left out overrules what the class itself said.
func (f *File) extendedClass(class, changes *Class) *Class {
	base := *class
	base.Services = slices.Clone(base.Services)
	if without := changes.Without; without != nil {
		base.Affords = slices.DeleteFunc(slices.Clone(base.Affords), func(c Choice) bool { return hasText(without.Affords, c.Name) })
		base.Goals = slices.DeleteFunc(slices.Clone(base.Goals), func(c Choice) bool { return hasText(without.Goals, c.Name) })
		base.Services = slices.DeleteFunc(base.Services, func(s *Service) bool { return hasText(without.Affords, s.Action) })
	}
	if without := base.Without; without != nil {
		base.Without = &Without{Affords: unchosen(without.Affords, changes.Affords), Goals: unchosen(without.Goals, changes.Goals)}
	}
	for _, s := range changes.Services {
		if inherited := f.inheritedService(class, s.Name.Value); inherited != nil && named(class.Services, s.Name.Value) == nil {
			base.Services = append(base.Services, inherited)
		}
	}
	base.Suggested = base.Suggested && len(changes.Affords)+len(changes.Goals) == 0 && !changes.Concept.IsSet()
	return patched(&base, changes)
}

func hasText(list []Text, t Text) bool {
	return slices.ContainsFunc(list, func(other Text) bool { return other.Value == t.Value })
}

func unchosen(names []Text, choices []Choice) []Text {
	return slices.DeleteFunc(slices.Clone(names), func(name Text) bool {
		return slices.ContainsFunc(choices, func(c Choice) bool { return c.Name.Value == name.Value })
	})
}

// inheritedService finds the service of that name in the nearest of a class's ancestors, or gives nil.
func (f *File) inheritedService(class *Class, name string) *Service {
	for queue, i := []*Class{class}, 0; i < len(queue); i++ {
		c := queue[i]
		if s := named(c.Services, name); s != nil {
			return *s
		}
		parents := slices.Clone(c.Is)
		for _, choice := range c.Affords {
			if a := named(f.Actions, choice.Name.Value); a != nil {
				parents = append(parents, (*a).Gives)
			}
		}
		for _, choice := range c.Goals {
			if g := named(f.Goals, choice.Name.Value); g != nil {
				parents = append(parents, (*g).Gives)
			}
		}
		for _, name := range append(parents, c.Material) {
			if parent := f.classNamed(name.Value); parent != nil && !slices.Contains(queue, *parent) {
				queue = append(queue, *parent)
			}
		}
	}
	return nil
}

// patched copies a definition with the keys that changes gives.
func patched[T any](base, changes *T) *T {
	return patchedValue(reflect.ValueOf(base), reflect.ValueOf(changes), "").Interface().(*T)
}

// nameLists are the keys whose lists are sets of names, which an extension adds to. It replaces any other list.
var nameLists = []string{"is", "can", "affords", "goals", "has"}

// patchedValue lays one value of a key over another, and changes neither.
func patchedValue(base, changes reflect.Value, key string) reflect.Value {
	t := base.Type()
	switch shape := shapeOf(t); {
	case isEmpty(changes):
		return base
	case isEmpty(base):
		return changes
	case shape != nil:
		out := reflect.New(reflect.Indirect(base).Type())
		out.Elem().Set(reflect.Indirect(base))
		fields := shape.fields
		if len(fields) == 0 {
			fields = []field{{index: shape.short}}
		}
		for _, f := range fields {
			to := out.Elem().Field(f.index)
			to.Set(patchedValue(to, reflect.Indirect(changes).Field(f.index), f.name))
		}
		if t.Kind() == reflect.Pointer {
			return out
		}
		return out.Elem()
	case isNamed(t):
		return patchedByName(base, changes)
	case t == reflect.TypeFor[[]Text]() && slices.Contains(nameLists, key):
		names := base.Interface().([]Text)
		added := slices.DeleteFunc(slices.Clone(changes.Interface().([]Text)), func(name Text) bool { return hasText(names, name) })
		return reflect.ValueOf(slices.Concat(names, added))
	}
	return changes
}

func patchedByName(base, changes reflect.Value) reflect.Value {
	out, places := reflect.AppendSlice(reflect.Zero(base.Type()), base), map[string]int{}
	for i := range base.Len() {
		places[nameOf(base.Index(i)).Value] = i
	}
	for _, item := range changes.Seq2() {
		i, known := places[nameOf(item).Value]
		_, isChoice := item.Interface().(Choice) // A bare name takes a strike back.
		switch {
		case !known:
			out = reflect.Append(out, item)
		case isChoice:
			out.Index(i).Set(item)
		default:
			out.Index(i).Set(patchedValue(base.Index(i), item, ""))
		}
	}
	return out
}
