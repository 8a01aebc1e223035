package affordance

import (
	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/bake"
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
		return &Baked{File: bake.WithoutKnowledge(f)}, nil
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
		return &Baked{File: bake.WithoutKnowledge(f)}, nil
	}
	baked := &Baked{}
	suggest := func(name string, a *asset.Asset) (actions, goals []string, _ error) {
		got, err := s.suggest(Query{Name: name}, a)
		baked.Suggestions = append(baked.Suggestions, got)
		actions, goals = got.suggestedVerbs()
		return actions, goals, err
	}
	var err error
	baked.File, baked.Warnings, err = bake.World(f.WithStd(), bake.Knowledge{Lib: s.lib, Verbs: s.verbs, Assets: s.assets, Traits: s.traits, Suggest: suggest})
	if err != nil {
		return nil, err
	}
	return baked, nil
}

// NeedsBaking reports whether a world has assets, concepts or corrections to look up.
func NeedsBaking(f *world.File) bool {
	return len(f.Corrections) > 0 || f.HasAssets()
}

// SceneOf lists a world's assets, which are the [Query.Scene] of each when it is baked.
func SceneOf(f *world.File) []string { return bake.AssetNames(f) }

func (s Suggestion) suggestedVerbs() (actions, goals []string) {
	for _, a := range s.Affordances {
		if a.Suggested {
			actions = append(actions, a.Action)
		}
	}
	for _, g := range s.Goals {
		if g.Suggested {
			goals = append(goals, g.Goal)
		}
	}
	return actions, goals
}
