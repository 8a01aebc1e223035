// Package review finds all that is wrong with a world file, for kbd check and the editor.
package review

import (
	"errors"
	"slices"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/leveltest"
	"github.com/kbd/kbd/world"
)

// Findings are what is known of a file that may have mistakes.
type Findings struct {
	// Problems has the errors and warnings, in the file's order.
	Problems world.Problems
	// Baked is as much of the file as could be baked, or nil.
	Baked *world.File
}

// File takes what reading a file gave, and goes on through baking and compiling
// as long as there is something to go on with. Its error is never [world.Problems].
func File(file *world.File, readErr error, bake func(*world.File) (*affordance.Baked, error)) (Findings, error) {
	problems, ok := errors.AsType[world.Problems](readErr)
	if readErr != nil && !ok {
		return Findings{}, readErr
	}
	if file == nil {
		return Findings{Problems: problems}, nil
	}
	baked, err := bake(file)
	if refused, ok := errors.AsType[world.Problems](err); ok {
		problems = append(problems, refused...)
		baked, err = bake(lessRefused(file, refused))
	}
	if more, ok := errors.AsType[world.Problems](err); ok {
		return Findings{Problems: append(problems, more...).Sorted()}, nil
	} else if err != nil {
		return Findings{}, err
	}
	found := engine.Check(baked.File)
	if len(file.Tests) > 0 && found.Err() == nil {
		_, err := leveltest.Cases(baked.File)
		mistakes, _ := errors.AsType[world.Problems](err)
		found = append(found, mistakes...)
	}
	if len(problems) > 0 {
		// What seems not to work may only lack what couldn't be read.
		found = slices.DeleteFunc(found, func(p world.Problem) bool { return p.Warning })
	}
	return Findings{slices.Concat(problems, baked.Warnings, found).Sorted(), baked.File}, nil
}

// lessRefused copies a file without the concepts, affordances, goals and corrections that
// baking refused, so that they don't hide the file's other errors.
func lessRefused(f *world.File, refused world.Problems) *world.File {
	wrong := map[world.Pos]bool{}
	for _, p := range refused {
		wrong[p.Pos] = true
	}
	mend := func(asset world.Text, concept *world.Text, lists ...*[]world.Choice) {
		if wrong[concept.Pos] && asset.IsSet() {
			*concept = world.Text{}
		} else if wrong[concept.Pos] {
			concept.Value = "entity.n.01"
		}
		for _, list := range lists {
			*list = slices.DeleteFunc(slices.Clone(*list), func(c world.Choice) bool { return wrong[c.Name.Pos] })
		}
	}
	out := *f
	out.Classes, out.Instances = nil, nil
	out.Corrections = slices.DeleteFunc(slices.Clone(f.Corrections), func(fields []world.Text) bool { return len(fields) == 0 || wrong[fields[0].Pos] })
	for _, original := range f.Classes {
		c := *original
		mend(c.Asset, &c.Concept, &c.Affords, &c.Goals)
		out.Classes = append(out.Classes, &c)
	}
	for _, original := range f.Instances {
		inst := *original
		mend(inst.Asset, &inst.Concept, &inst.Affords, &inst.Goals)
		out.Instances = append(out.Instances, &inst)
	}
	return &out
}
