package lexicon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// A Sense is a concept that a word may mean, with its share of the word's uses.
type Sense struct {
	*library.Profile
	Share float64
}

const (
	// customWeight is the weight of a meaning that the game or the library gave a word. It outweighs any of WordNet's.
	customWeight = 20 * learned.One
	// customUses is how often such a word counts as having been used as a noun.
	customUses = 30
	// minShare is the least share of a sense, so that a game's own kinds can still bring it forward.
	minShare = 1e-3
)

// addSenses fills in a word's nouns, and returns how often it is used as one.
func (lx *Lexicon) addSenses(w *Word, forms []string) (uses float64) {
	add := func(c kb.Concept, weight learned.Logit) {
		if i := slices.IndexFunc(w.Senses, func(x Sense) bool { return x.Concept == c }); i >= 0 {
			w.Senses[i].Share = max(w.Senses[i].Share, weight.Exp())
		} else {
			w.Senses = append(w.Senses, Sense{lx.lib.Profile(c), weight.Exp()})
		}
	}
	if c, ok := lx.customMeaning(w.Text); ok {
		add(c, customWeight)
		w.Custom, uses = true, customUses
	}
	for _, form := range forms {
		for rank, x := range lx.taxonomy.Senses(form, kb.Noun) {
			if lx.taxonomy.Own(x.Concept) {
				add(x.Concept, customWeight)
				w.Custom = true
			} else {
				add(x.Concept, lx.senseWeight(w, form, rank, x))
			}
			uses += float64(x.Count) + 1
		}
	}
	w.Person = slices.ContainsFunc(w.Senses, func(x Sense) bool { return x.Character })
	w.Plural = len(forms) > 0 && forms[len(forms)-1] != w.Text
	total := 0.0
	for _, x := range w.Senses {
		total += x.Share
	}
	slices.SortStableFunc(w.Senses, func(a, b Sense) int { return cmp.Compare(b.Share, a.Share) })
	for i := range w.Senses {
		w.Senses[i].Share = max(w.Senses[i].Share/total, minShare)
	}
	if w.Custom {
		w.Senses = slices.DeleteFunc(w.Senses, func(x Sense) bool { return x.Share == minShare })
	}
	return uses
}

func (lx *Lexicon) senseWeight(w *Word, form string, rank int, x kb.Sense) learned.Logit {
	t := lx.taxonomy
	spellings := t.Words(x.Concept)
	return lx.lib.Model.WeighSense(learned.Sense{
		Vector: lx.lib.Profile(x.Concept).Vector, Count: int(x.Count), Rank: rank, Kinds: len(t.Children(x.Concept)),
		Place:    max(0, slices.IndexFunc(spellings, func(spelling string) bool { return strings.EqualFold(spelling, form) })),
		Instance: len(t.Links(x.Concept, kb.InstanceOf)) > 0, Capital: !slices.Contains(spellings, form), Plural: form != w.Text,
	})
}

// learnedWord finds the model's word for w. A meaning that the game gave w makes it the nearest word for that concept.
func (lx *Lexicon) learnedWord(w *Word, forms []string) *learned.Word {
	if w.Custom {
		for _, a := range w.Senses[0].Ancestors {
			for _, spelling := range lx.taxonomy.Words(a.Concept) {
				if senses := lx.taxonomy.Senses(spelling, kb.Noun); len(senses) > 0 && senses[0].Concept == a.Concept && !lx.taxonomy.Own(a.Concept) {
					if found := lx.lib.Model.Word(spelling); found != nil {
						return found
					}
				}
			}
		}
	}
	for _, form := range slices.Concat([]string{w.Text}, forms, []string{strings.TrimSuffix(w.Text, "s")}) {
		if found := lx.lib.Model.Word(form); found != nil {
			return found
		}
	}
	return nil
}
