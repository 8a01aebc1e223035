package library

import (
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// A TraitKind gives classes to the assets that have some traits.
type TraitKind struct {
	*world.Kind
	Below, Like, Contents, Tools []kb.Concept
}

func (c *libraryCompiler) addTraitKind(def *world.Kind) {
	if len(def.Is) == 0 || len(def.Affords)+len(def.Goals)+len(def.Beside) > 0 || def.Character != nil {
		c.problems.Addf(def.Name.Pos, "a kind with traits gives classes, under is, and nothing else; %q doesn't", def.Name.Value)
	}
	t := def.Traits
	c.TraitKinds = append(c.TraitKinds, TraitKind{
		def, c.concepts(def.Concepts, kb.Noun), c.concepts(t.Like, kb.Noun), c.concepts(t.Contents, kb.Noun), c.concepts(t.Tools, kb.Noun),
	})
}
