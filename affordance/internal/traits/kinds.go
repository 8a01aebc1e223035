package traits

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// Classes lists the classes that the library's kinds give an asset for its traits.
func (f *Finder) Classes(a *asset.Asset) (classes []world.Text, _ error) {
	t, err := f.Of(a)
	var usual []string
	if sorts := a.Reading.Sorts; len(sorts) > 0 && !sorts[0].IsNothing() && sorts[0].Share >= library.Threshold {
		usual = sorts[0].Concepts()[:1]
	}
	var words []string
	for _, token := range a.Reading.Tokens {
		words = append(words, token.Text)
	}
	for _, k := range f.lib.TraitKinds {
		if f.anyBelow([]string{f.lib.Taxonomy.ID(a.Reading.Meanings[0].Concept)}, k.Below) &&
			f.anyBelow(usual, k.Like) && f.anyBelow([]string{t.Contents}, k.Contents) && f.anyBelow(t.Tools, k.Tools) &&
			anyListed(words, k.Traits.Words) && anyListed(t.States, k.Traits.States) && anyListed([]string{t.Diet}, k.Traits.Diet) && slices.Max(t.Size[:]) >= k.Traits.Size {
			classes = append(classes, k.Is...)
		}
	}
	return classes, err
}

// anyBelow reports whether one of some concepts lies below one of the wanted ones, if any are wanted.
func (f *Finder) anyBelow(ids []string, wanted []kb.Concept) bool {
	return len(wanted) == 0 || slices.ContainsFunc(ids, func(id string) bool {
		c, ok := f.lib.Taxonomy.Lookup(id)
		return ok && slices.ContainsFunc(wanted, f.lib.Profile(c).IsA)
	})
}

func anyListed(words []string, wanted []world.Text) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(w world.Text) bool { return slices.Contains(words, w.Value) })
}
