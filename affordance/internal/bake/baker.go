// Package bake rewrites a world file so that it needs no knowledge base: each asset becomes a class with its
// concept, parents, affordances and goals. A designer's own choices outrank what is suggested.
package bake

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/traits"
	"github.com/kbd/kbd/world"
)

// WithoutKnowledge copies a file, with the sections that only suggestions read put away.
func WithoutKnowledge(f *world.File) *world.File {
	out := *f.PackKnowledge()
	out.Placements, out.Places, out.Filters = nil, nil, nil
	out.Actions, out.Classes, out.Instances = slices.Clone(f.Actions), slices.Clone(f.Classes), slices.Clone(f.Instances)
	return &out
}

// Knowledge is what baking asks about assets.
type Knowledge struct {
	Lib    *library.Library
	Verbs  *library.Resolver
	Assets *asset.Identifier
	Traits *traits.Finder
	// Suggest names the verbs that are suggested for an asset. It is called once for each class, in the file's order.
	Suggest func(name string, a *asset.Asset) (actions, goals []string, err error)
}

// World returns a copy of f with a class in place of each asset, and warnings.
// An error is [world.Problems], unless the knowledge base fails.
func World(f *world.File, k Knowledge) (*world.File, world.Problems, error) {
	b := newBaker(k, WithoutKnowledge(f))
	for i, class := range b.file.Classes {
		if class.Unbaked() {
			b.file.Classes[i] = b.class(class)
		}
	}
	for i, inst := range b.file.Instances {
		if inst.Unbaked() {
			b.file.Instances[i] = b.instance(inst)
		}
	}
	b.shareExtents()
	if err := cmp.Or(b.failure, b.problems.Err()); err != nil {
		return nil, nil, err
	}
	return b.file, b.problems, nil
}

// AssetNames lists a world's assets, sorted and each once.
func AssetNames(f *world.File) []string {
	assets := map[string]bool{}
	for _, class := range f.Classes {
		if assets[class.Asset.Value] = true; len(class.Ancestry) > 0 { // It is baked already.
			assets[class.Model.Value] = true
		}
	}
	for _, inst := range f.Instances {
		assets[inst.Asset.Value] = true
	}
	delete(assets, "")
	return slices.Sorted(maps.Keys(assets))
}

type baker struct {
	knowledge Knowledge
	file      *world.File
	problems  world.Problems
	failure   error
	scene     []string
	// The names that the file has, and the classes made for instances, by what they were made of.
	classes, actions, goals map[string]bool
	made                    map[string]string
}

func newBaker(k Knowledge, f *world.File) *baker {
	b := &baker{
		knowledge: k, file: f, scene: AssetNames(f), made: map[string]string{},
		classes: map[string]bool{"space": true}, actions: map[string]bool{}, goals: map[string]bool{},
	}
	for _, a := range f.Actions {
		b.actions[a.Name.Value] = true
	}
	for _, g := range f.Goals {
		b.goals[g.Name.Value] = true
	}
	for _, class := range f.Classes {
		b.classes[class.Name.Value] = true
		for _, service := range class.Services {
			b.actions[service.Action.Value] = true
		}
	}
	return b
}

// instance gives an instance a class, which it shares with those like it.
func (b *baker) instance(inst *world.Instance) *world.Instance {
	class := &world.Class{Asset: inst.Asset, Concept: inst.Concept, Affords: inst.Affords, Goals: inst.Goals}
	if inst.Class.IsSet() {
		class.Is = []world.Text{inst.Class}
	}
	if inst.Asset.IsSet() && (inst.Class.IsSet() || inst.Concept.IsSet() || len(inst.Affords)+len(inst.Goals) > 0) {
		class.MadeFor = world.Text{Value: world.MadeForInstance, Pos: inst.ID.Pos}
	}
	key := fmt.Sprintf("%q %q %q", inst.Class.Value, inst.Asset.Value, inst.Concept.Value)
	for _, choices := range [][]world.Choice{inst.Affords, inst.Goals} {
		for _, c := range choices {
			key += fmt.Sprintf(" %q%v", c.Name.Value, c.Struck())
		}
		key += ";"
	}
	if b.made[key] == "" {
		if class.Name = inst.Asset; !class.Name.IsSet() {
			class.Name = inst.ID
		}
		for n, base := 2, class.Name.Value; b.classes[class.Name.Value]; n++ {
			class.Name.Value = fmt.Sprintf("%s_%d", base, n)
		}
		b.made[key], b.classes[class.Name.Value] = class.Name.Value, true
		if class.Unbaked() {
			class = b.class(class)
		}
		b.file.Classes = append(b.file.Classes, class)
	}
	out := *inst
	out.Class = world.Text{Value: b.made[key], Pos: inst.ID.Pos}
	out.Asset, out.Concept, out.Affords, out.Goals = world.Text{}, world.Text{}, nil, nil
	if inst.Asset.IsSet() && !inst.Solid.IsSet() && isZone(world.Text{}, inst.Services) {
		out.Solid = world.Text{Value: "false", Pos: inst.ID.Pos}
	}
	return &out
}

// isZone reports whether a designer has given an extent rules for those who walk into it.
func isZone(admits world.Text, services []*world.Service) bool {
	return admits.IsSet() || slices.ContainsFunc(services, func(s *world.Service) bool { return s.Action.Value == "enter" || s.Action.Value == "leave" })
}

// class writes what is suggested for a class's asset or concept into it.
func (b *baker) class(class *world.Class) *world.Class {
	pos := class.Name.Pos
	class, a, err := b.identify(class)
	var actions, goals []string
	if err == nil {
		actions, goals, err = b.knowledge.Suggest(class.Asset.Value, a)
	}
	if errors.Is(err, library.ErrUnknownConcept) {
		b.problems.Addf(class.Concept.Pos, "%v", err)
		return class
	} else if err != nil {
		b.failure = err
		return class
	}

	out := *class
	out.Asset, out.Suggested = world.Text{}, false
	if !out.Model.IsSet() {
		out.Model = class.Asset
	}
	if len(a.Reading.Meanings) > 0 {
		b.classify(&out, a)
		goals = pursuable(goals, a)
		if !out.Solid.IsSet() && !a.Character && !isZone(class.Admits, class.Services) && traits.IsSolid(a) {
			out.Solid = world.Text{Value: "true", Pos: pos}
		}
	} else if len(class.Is)+len(class.Affords)+len(class.Goals)+len(class.Services) == 0 {
		b.warn(class.Asset.Pos, "nothing is known of the asset %q, so it does nothing; give it a concept, or list what it affords", class.Asset.Value)
	}

	for _, r := range a.Corrections.Binding() {
		if word := r.Fields[2]; r.Yes && r.As == library.AsAction && b.actions[word] && !slices.Contains(actions, word) {
			actions = append(actions, word) // The suggestion has it under a synonym.
		}
	}
	out.Affords = b.choose("action", actions, class.Affords, b.actions, pos)
	for _, c := range out.Affords {
		if !b.actions[c.Name.Value] {
			b.actions[c.Name.Value], b.file.Actions = true, append(b.file.Actions, &world.Action{Name: c.Name})
		}
	}
	// A goal that nobody has defined has no condition to pursue.
	out.Goals = slices.DeleteFunc(b.choose("goal", goals, class.Goals, b.goals, pos), func(c world.Choice) bool {
		if !b.goals[c.Name.Value] && c.Name.Pos != pos {
			b.warn(c.Name.Pos, "the goal %s is not defined, so %s won't pursue it", c.Name.Value, class.Name.Value)
		}
		return !b.goals[c.Name.Value]
	})
	without := *cmp.Or(class.Without, &world.Without{})
	without.Affords = b.appendDenied(without.Affords, a, library.AsAction, class.Affords, b.actions, pos)
	without.Goals = b.appendDenied(without.Goals, a, library.AsGoal, class.Goals, b.goals, pos)
	if len(without.Affords)+len(without.Goals) > 0 {
		out.Without = &without
	}
	return &out
}

// identify reads a class's asset. If the class is an unedited suggestion, it also
// returns it without what corrections have overruled since.
func (b *baker) identify(class *world.Class) (*world.Class, *asset.Asset, error) {
	a, err := b.knowledge.Assets.Identify(class.Asset.Value, class.Concept.Value, b.scene)
	if err != nil || !class.Suggested {
		return class, a, err
	}
	out := *class
	free, err := b.knowledge.Assets.Identify(class.Asset.Value, "", b.scene)
	if err == nil && free.SenseCorrection != nil && b.knowledge.Lib.Taxonomy.ID(free.SenseCorrection.Concept) != class.Concept.Value {
		a, out.Affords, out.Goals = free, nil, nil
	}
	unsettled := func(choices []world.Choice, as library.Purpose) []world.Choice {
		return slices.DeleteFunc(slices.Clone(choices), func(c world.Choice) bool {
			r, corrected := a.Corrections.Find(b.knowledge.Verbs.Resolve(c.Name.Value), as)
			return corrected && r.IsBinding()
		})
	}
	out.Affords, out.Goals = unsettled(out.Affords, library.AsAction), unsettled(out.Goals, library.AsGoal)
	return &out, a, nil
}

// appendDenied adds to a list the verbs that the designer's choices or a correction say no to. A baked
// class names them, since it could otherwise inherit them: a chest is lockable, and so can be opened.
func (b *baker) appendDenied(list []world.Text, a *asset.Asset, as library.Purpose, choices []world.Choice, defined map[string]bool, pos world.Pos) []world.Text {
	verbs := map[string]bool{}
	if len(a.Corrections) > 0 {
		for name := range defined { // The world's word may be a synonym of the correction's: smash for break.
			r, corrected := a.Corrections.Find(b.knowledge.Verbs.Resolve(name), as)
			verbs[name] = corrected && r.IsBinding() && !r.Yes
		}
	}
	for _, c := range choices {
		verbs[c.Name.Value] = c.Struck()
	}
	for _, name := range slices.Sorted(maps.Keys(verbs)) {
		if verbs[name] && defined[name] {
			list = append(slices.Clip(list), world.Text{Value: name, Pos: pos})
		}
	}
	return list
}

// classify records a class's concept and ancestry, and adds the parents that the
// library's kinds tie to those and to its traits.
func (b *baker) classify(class *world.Class, a *asset.Asset) {
	t, pos, p := b.knowledge.Lib.Taxonomy, class.Name.Pos, a.Reading.Meanings[0].Profile
	class.Concept, class.Ancestry, class.Is = world.Text{Value: t.ID(p.Concept), Pos: pos}, nil, slices.Clone(class.Is)
	for _, a := range p.Ancestors {
		class.Ancestry = append(class.Ancestry, world.Text{Value: t.ID(a.Concept), Pos: pos})
	}
	if p.Character && !a.Character {
		return // A toy cow gives no milk.
	}
	byTraits, err := b.knowledge.Traits.Classes(a)
	b.failure = cmp.Or(b.failure, err)
	var parents []world.Text
	for _, k := range p.Kinds {
		parents = append(parents, k.Is...)
	}
	for _, parent := range append(parents, byTraits...) {
		same := func(t world.Text) bool { return t.Value == parent.Value }
		if !same(class.Name) && !slices.ContainsFunc(class.Is, same) {
			class.Is = append(class.Is, parent)
		}
	}
}

// pursuable leaves out the suggested goals that one of the asset's kinds has no rules for.
func pursuable(goals []string, a *asset.Asset) []string {
	for _, k := range a.Reading.Meanings[0].Kinds {
		goals = slices.DeleteFunc(goals, func(goal string) bool {
			return k.Pursues != nil && !slices.ContainsFunc(k.Pursues, func(t world.Text) bool { return t.Value == goal })
		})
	}
	return goals
}

// choose applies a designer's choices to the suggested verbs.
func (b *baker) choose(sort string, suggested []string, choices []world.Choice, defined map[string]bool, pos world.Pos) (out []world.Choice) {
	for _, name := range suggested {
		if !slices.ContainsFunc(choices, func(c world.Choice) bool { return c.Name.Value == name }) {
			out = append(out, world.Choice{Name: world.Text{Value: name, Pos: pos}})
		}
	}
	for _, c := range choices {
		if !defined[c.Name.Value] && !b.knowledge.Verbs.Resolve(c.Name.Value).Known() {
			known := slices.Concat(b.knowledge.Lib.Actions, b.knowledge.Lib.Goals)
			for name := range defined {
				known = append(known, name)
			}
			b.problems.AddUnknown(sort, c.Name, known)
		} else if !c.Struck() {
			out = append(out, world.Choice{Name: c.Name})
		}
	}
	return out
}

func (b *baker) warn(pos world.Pos, format string, args ...any) {
	b.problems = append(b.problems, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}
