package affordance

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// Baked is a world that needs no knowledge base.
type Baked struct {
	// File has a class in place of each asset, and all that it included.
	File *world.File
	// Suggestions are what the classes were made from, in the file's order.
	Suggestions []Suggestion
	// Warnings name the assets that nothing is known of, and the like.
	Warnings world.Problems
}

// Bake turns a world's assets into classes by the built-in knowledge and the world's
// own corrections, which gives the same on every machine. An error is [world.Problems].
func Bake(f *world.File) (*Baked, error) {
	if !NeedsBaking(f) {
		return &Baked{File: withoutKnowledge(f)}, nil
	}
	s, err := New(kb.Builtin(), f.WithStd(), Options{})
	if err != nil {
		return nil, err
	}
	return s.Bake(f)
}

// Bake turns a world's assets into classes by this Suggester's knowledge and
// corrections. Its library should be f.WithStd(), since assets bring in the
// generic library. The file is left as it is. An error is [world.Problems], unless
// the knowledge base fails.
func (s *Suggester) Bake(f *world.File) (*Baked, error) {
	if !NeedsBaking(f) {
		return &Baked{File: withoutKnowledge(f)}, nil
	}
	b := newBaker(s, withoutKnowledge(f.WithStd()))
	for i, class := range b.File.Classes {
		if class.Unbaked() {
			b.File.Classes[i] = b.class(class)
		}
	}
	for i, inst := range b.File.Instances {
		if inst.Unbaked() {
			b.File.Instances[i] = b.instance(inst)
		}
	}
	if b.failure != nil {
		return nil, b.failure
	}
	if err := b.Warnings.Err(); err != nil {
		return nil, err
	}
	return b.Baked, nil
}

// NeedsBaking reports whether a world has assets, concepts or corrections to look up.
func NeedsBaking(f *world.File) bool {
	return len(f.Corrections) > 0 || slices.ContainsFunc(f.Classes, (*world.Class).Unbaked) || slices.ContainsFunc(f.Instances, (*world.Instance).Unbaked)
}

// SceneOf lists a world's assets, which are the [Query.Scene] of each when it is baked.
func SceneOf(f *world.File) []string {
	assets := map[string]bool{}
	for _, class := range f.Classes {
		assets[class.Asset.Value] = true
	}
	for _, inst := range f.Instances {
		assets[inst.Asset.Value] = true
	}
	delete(assets, "")
	return slices.Sorted(maps.Keys(assets))
}

// withoutKnowledge copies a file, less the sections that only suggestions read.
func withoutKnowledge(f *world.File) *world.File {
	out := *f
	out.Verbs, out.Kinds, out.Corrections = nil, nil, nil
	out.Actions, out.Classes, out.Instances = slices.Clone(f.Actions), slices.Clone(f.Classes), slices.Clone(f.Instances)
	return &out
}

type baker struct {
	*Baked
	suggester *Suggester
	failure   error
	scene     []string
	// The names that the file has, and the classes made for instances, by what they were made of.
	classes, actions, goals map[string]bool
	made                    map[string]string
}

func newBaker(s *Suggester, f *world.File) *baker {
	b := &baker{
		Baked: &Baked{File: f}, suggester: s, scene: SceneOf(f), made: map[string]string{},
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
		b.File.Classes = append(b.File.Classes, class)
	}
	out := *inst
	out.Class = world.Text{Value: b.made[key], Pos: inst.ID.Pos}
	out.Asset, out.Concept, out.Affords, out.Goals = world.Text{}, world.Text{}, nil, nil
	return &out
}

// class writes what is suggested for a class's asset or concept into it.
func (b *baker) class(class *world.Class) *world.Class {
	s, pos := b.suggester, class.Name.Pos
	class, sub, err := b.subject(class)
	var got Suggestion
	if err == nil {
		got, err = s.suggest(Query{Name: class.Asset.Value}, sub)
	}
	if errors.Is(err, ErrUnknownConcept) {
		b.Warnings.Addf(class.Concept.Pos, "%v", err)
		return class
	} else if err != nil {
		b.failure = err
		return class
	}
	b.Suggestions = append(b.Suggestions, got)

	out := *class
	out.Asset, out.Suggested = world.Text{}, false
	if !out.Model.IsSet() {
		out.Model = class.Asset
	}
	if got.Concept != nil {
		b.classify(&out, got)
	} else if len(class.Is)+len(class.Affords)+len(class.Goals)+len(class.Services) == 0 {
		b.warn(class.Asset.Pos, "nothing is known of the asset %q, so it does nothing; give it a concept, or list what it affords", class.Asset.Value)
	}

	var actions, goals []string
	for _, a := range got.Affordances {
		if a.Suggested {
			actions = append(actions, a.Action)
		}
	}
	for _, g := range got.Goals {
		if g.Suggested {
			goals = append(goals, g.Goal)
		}
	}
	for _, r := range sub.settled() {
		if word := r.fields[2]; r.yes && r.as == asAction && b.actions[word] && !slices.Contains(actions, word) {
			actions = append(actions, word) // The suggestion has it under a synonym.
		}
	}
	out.Affords = b.choose("action", actions, class.Affords, b.actions, pos)
	for _, c := range out.Affords {
		if !b.actions[c.Name.Value] {
			b.actions[c.Name.Value], b.File.Actions = true, append(b.File.Actions, &world.Action{Name: c.Name})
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
	without.Affords = b.struck(without.Affords, sub, asAction, class.Affords, b.actions, pos)
	without.Goals = b.struck(without.Goals, sub, asGoal, class.Goals, b.goals, pos)
	if len(without.Affords)+len(without.Goals) > 0 {
		out.Without = &without
	}
	return &out
}

// subject reads a class's asset. If the class is an unedited suggestion, it also
// returns it without what corrections have overruled since.
func (b *baker) subject(class *world.Class) (*world.Class, *subject, error) {
	q := Query{Name: class.Asset.Value, Concept: class.Concept.Value, Scene: b.scene}
	sub, err := b.suggester.subject(q)
	if err != nil || !class.Suggested {
		return class, sub, err
	}
	out := *class
	q.Concept = ""
	if free, err := b.suggester.subject(q); err == nil && free.sense != nil && b.suggester.taxonomy.ID(free.sense.concept) != class.Concept.Value {
		sub, out.Affords, out.Goals = free, nil, nil
	}
	unsettled := func(choices []world.Choice, as purpose) []world.Choice {
		return slices.DeleteFunc(slices.Clone(choices), func(c world.Choice) bool {
			r, ruled := sub.ruling(b.suggester.verb(c.Name.Value), as)
			return ruled && r.binds()
		})
	}
	out.Affords, out.Goals = unsettled(out.Affords, asAction), unsettled(out.Goals, asGoal)
	return &out, sub, nil
}

// struck adds to a list the verbs that the designer's choices or a correction say no to. A baked
// class names them, since it could otherwise inherit them: a chest is lockable, and so can be opened.
func (b *baker) struck(list []world.Text, sub *subject, as purpose, choices []world.Choice, defined map[string]bool, pos world.Pos) []world.Text {
	verbs := map[string]bool{}
	if len(sub.rulings) > 0 {
		for name := range defined { // The world's word may be a synonym of the correction's: smash for break.
			r, ruled := sub.ruling(b.suggester.verb(name), as)
			verbs[name] = ruled && r.binds() && !r.yes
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
// library's kinds tie to those.
func (b *baker) classify(class *world.Class, got Suggestion) {
	s, pos, id := b.suggester, class.Name.Pos, got.Concept.ID
	concept, _ := s.taxonomy.Lookup(id)
	p := s.profile(concept)
	class.Concept, class.Ancestry, class.Is = world.Text{Value: id, Pos: pos}, nil, slices.Clone(class.Is)
	for _, a := range p.ancestors {
		class.Ancestry = append(class.Ancestry, world.Text{Value: s.taxonomy.ID(a.concept), Pos: pos})
	}
	if p.character && got.Kind != Character {
		return // A toy cow gives no milk.
	}
	for _, k := range p.kinds {
		for _, parent := range k.Is {
			same := func(t world.Text) bool { return t.Value == parent.Value }
			if !same(class.Name) && !slices.ContainsFunc(class.Is, same) {
				class.Is = append(class.Is, parent)
			}
		}
	}
}

// choose lays a designer's choices over what was suggested.
func (b *baker) choose(sort string, suggested []string, choices []world.Choice, defined map[string]bool, pos world.Pos) (out []world.Choice) {
	for _, name := range suggested {
		if !slices.ContainsFunc(choices, func(c world.Choice) bool { return c.Name.Value == name }) {
			out = append(out, world.Choice{Name: world.Text{Value: name, Pos: pos}})
		}
	}
	for _, c := range choices {
		if !defined[c.Name.Value] && !b.suggester.KnowsVerb(c.Name.Value) {
			known := slices.Concat(b.suggester.library.actions, b.suggester.library.goals)
			for name := range defined {
				known = append(known, name)
			}
			b.Warnings.AddUnknown(sort, c.Name, known)
		} else if !c.Struck() {
			out = append(out, world.Choice{Name: c.Name})
		}
	}
	return out
}

func (b *baker) warn(pos world.Pos, format string, args ...any) {
	b.Warnings = append(b.Warnings, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}
