package model

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

// isAdded reports whether a running world gained the class.
func isAdded(decl *world.Class) bool {
	return decl.MadeFor.Value == world.MadeForSpawn || decl.MadeFor.Value == world.MadeForGoals
}

// declareAdded declares the classes that a running world has gained. They come last, so that
// every other class keeps its number, and every service the key by which saves know it.
func (c *classCompiler) declareAdded(f *world.File) {
	for _, decl := range f.Classes {
		c.read.choose("made_for", decl.MadeFor, world.MadeForInstance, world.MadeForSpawn, world.MadeForGoals)
		if !isAdded(decl) {
			continue
		}
		d := c.declare(decl)
		if d == nil || decl.MadeFor.Value != world.MadeForGoals {
			continue
		}
		if len(decl.Is) != 1 {
			c.problems.Addf(decl.MadeFor.Pos, "a class that is made for goals has one parent")
		} else if d.Base = c.m.Classes.Get(decl.Is[0].Value); d.Base != nil {
			d.Name = d.Base.Name
		}
	}
}

// WithClasses compiles the model's rules again with more classes and actions. All that
// the old rules named keeps its name, so the new model loads the old one's saves.
func (m *Model) WithClasses(classes []*world.Class, actions []*world.Action) (*Model, error) {
	rules := *m.Rules
	rules.Classes, rules.Actions = slices.Clone(rules.Classes), slices.Clone(rules.Actions)
	for _, decl := range classes {
		added := *decl
		if !isAdded(decl) {
			added.MadeFor.Value = world.MadeForSpawn
		}
		rules.Classes = append(rules.Classes, &added)
	}
	for _, a := range actions {
		if !slices.ContainsFunc(rules.Actions, func(old *world.Action) bool { return old.Name.Value == a.Name.Value }) {
			rules.Actions = append(rules.Actions, a)
		}
	}
	next, problems := compileFile(&rules).finish(&rules, false)
	return next, problems.Err()
}

// AssetClass finds the class that was baked from an asset, or gives nil. plain is false if there
// is only one with the class, affordances or goals that a level gave to some instance.
func (m *Model) AssetClass(asset string) (class *Class, plain bool) {
	asset = yamlfile.Clean(asset) // As a file has it.
	for _, decl := range m.Rules.Classes {
		if decl.Model.Value != asset || asset == "" {
			continue
		}
		found := m.Classes.Get(decl.Name.Value)
		if decl.MadeFor.Value == world.MadeForInstance {
			class = cmp.Or(class, found)
		} else if !plain || decl.Name.Value == asset {
			class, plain = found, true
		}
	}
	return class, plain
}

// Assets lists those that the model has classes for.
func (m *Model) Assets() (names []string) {
	for _, decl := range m.Rules.Classes {
		if decl.Model.IsSet() {
			names = append(names, decl.Model.Value)
		}
	}
	return names
}

// WithGoal names the class that is like the given one, but has the goal or lacks it. If
// the model doesn't have that class yet, it also gives the definition to add.
func (m *Model) WithGoal(class *Class, goal *Goal, has bool) (name string, lacking *world.Class) {
	base := cmp.Or(class.Base, class)
	var added, removed []string
	if i := slices.IndexFunc(m.Rules.Classes, func(d *world.Class) bool { return class.Base != nil && d.Name.Value == m.Classes.Names[class.ID] }); i >= 0 {
		added, removed = goalChanges(m.Rules.Classes[i])
	}
	wasAdded, isGoal := slices.Contains(added, goal.Name), func(name string) bool { return name == goal.Name }
	added, removed = slices.DeleteFunc(added, isGoal), slices.DeleteFunc(removed, isGoal)
	if has && !slices.Contains(base.Goals, goal) {
		added = append(added, goal.Name)
	} else if !has && !wasAdded {
		removed = append(removed, goal.Name)
	}
	decl := goalVariant(m.Classes.Names[base.ID], added, removed)
	if m.Classes.Get(decl.Name.Value) != nil {
		return decl.Name.Value, nil
	}
	return decl.Name.Value, decl
}

func goalChanges(decl *world.Class) (added, removed []string) {
	for _, choice := range decl.Goals {
		added = append(added, choice.Name.Value)
	}
	for _, name := range cmp.Or(decl.Without, &world.Without{}).Goals {
		removed = append(removed, name.Value)
	}
	return added, removed
}

// goalVariant defines a class such as "guard +heal -patrol". With no changes it has the base's own name.
func goalVariant(base string, added, removed []string) *world.Class {
	decl := &world.Class{Name: Text{Value: base}, Is: []Text{{Value: base}}, MadeFor: Text{Value: world.MadeForGoals}, Without: &world.Without{}}
	for _, name := range slices.Sorted(slices.Values(added)) {
		decl.Name.Value += " +" + name
		decl.Goals = append(decl.Goals, world.Choice{Name: Text{Value: name}})
	}
	for _, name := range slices.Sorted(slices.Values(removed)) {
		decl.Name.Value += " -" + name
		decl.Without.Goals = append(decl.Without.Goals, Text{Value: name})
	}
	return decl
}

// CarryAdded rewrites the classes that the model gained while it ran for other rules, without the goals and actions that
// those lack. It leaves out what they define themselves, and a class whose parent is gone. It also gives the goal variants' new names.
func (m *Model) CarryAdded(to *Model, rename func(sort, name string) string) (carried []*world.Class, variants map[string]string) {
	known, variants := map[string]bool{}, map[string]string{}
	isKnown := func(class string) bool { return known[class] || to.Classes.Get(class) != nil }
	for _, decl := range m.Rules.Classes {
		if !isAdded(decl) {
			continue
		}
		added, removed := goalChanges(decl)
		added, removed = keptNames(added, "goal", rename, to.Goals.Names), keptNames(removed, "goal", rename, to.Goals.Names)
		next := carriedAsset(decl, goalVariant("", added, removed), rename, to)
		if old := m.Classes.Get(decl.Name.Value); old.Base != nil {
			base := rename("class", decl.Is[0].Value)
			if !isKnown(base) { // It was that of one instance's overrides.
				base = rename("class", old.Name)
			}
			next = goalVariant(base, added, removed)
			variants[decl.Name.Value] = next.Name.Value
		}
		if !isKnown(next.Name.Value) && !slices.ContainsFunc(next.Is, func(parent Text) bool { return !isKnown(parent.Value) }) {
			carried, known[next.Name.Value] = append(carried, next), true
		}
	}
	return carried, variants
}

// carriedAsset takes its goals from the class goals.
func carriedAsset(decl, goals *world.Class, rename func(sort, name string) string, to *Model) *world.Class {
	next := *decl
	next.Name.Value, next.Is, next.Affords, next.Goals, next.Without = rename("class", decl.Name.Value), nil, nil, goals.Goals, goals.Without
	for _, parent := range decl.Is {
		next.Is = append(next.Is, Text{Value: rename("class", parent.Value)})
	}
	for _, choice := range decl.Affords {
		if name := rename("action", choice.Name.Value); slices.Contains(to.Actions.Names, name) {
			next.Affords = append(next.Affords, world.Choice{Name: Text{Value: name}})
		}
	}
	for _, action := range cmp.Or(decl.Without, &world.Without{}).Affords {
		if name := rename("action", action.Value); slices.Contains(to.Actions.Names, name) {
			next.Without.Affords = append(next.Without.Affords, Text{Value: name})
		}
	}
	return &next
}

func keptNames(names []string, sort string, rename func(sort, name string) string, known []string) (kept []string) {
	for _, name := range names {
		if name = rename(sort, name); slices.Contains(known, name) {
			kept = appendNew(kept, name)
		}
	}
	return kept
}
