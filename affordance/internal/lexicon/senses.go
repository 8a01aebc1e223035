package lexicon

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// A Sense is a concept that a word may mean, with its share of the word's uses.
type Sense struct {
	*library.Profile
	Share float64
}

// A sense's weight starts as how often games model the concept. Each Power is the exponent of a further factor,
// and each Share is a factor.
const (
	countPower        = 0.45 // of its count in WordNet's tagged texts
	rankPower         = 0.45 // of its place among the word's senses
	untaggedRankPower = 0.15 // where none was ever tagged
	kindsPower        = 0.3  // of the number of its kinds
	partsPower        = 0.1  // and of its parts
	synonymPower      = 0.7  // of the word's place among the concept's
	properShare       = 0.05 // for a named individual
	capitalShare      = 0.3  // for another word that has a capital
	slangShare        = 0.3  // for slang, a trade name and the like
	jargonShare       = 0.8  // for the term of a field
	anyAnimalShare    = 0.03 // for a later sense that is no species, but any animal that races or survives
	pluralShare       = 3.0  // for "glasses" as it stands, against the plural of "glass"
	customWeight      = 30   // for a meaning that the game or the library gave the word
	MinShare          = 1e-4
)

// addSenses fills in a word's nouns, and returns how often it is used as one.
func (lx *Lexicon) addSenses(w *Word, forms []string) (uses float64) {
	add := func(c kb.Concept, weight float64) {
		if i := slices.IndexFunc(w.Senses, func(x Sense) bool { return x.Concept == c }); i >= 0 {
			w.Senses[i].Share += weight
		} else {
			w.Senses = append(w.Senses, Sense{lx.lib.Profile(c), weight})
		}
	}
	if c, ok := lx.customMeaning(w.Text); ok {
		add(c, customWeight)
		uses += customWeight
	}
	for _, form := range forms {
		senses := lx.taxonomy.Senses(form, kb.Noun)
		for rank, x := range senses {
			weight := lx.senseWeight(form, rank, x, senses[0].Count > 0)
			if form == w.Text && len(forms) > 1 {
				weight *= pluralShare
			}
			add(x.Concept, weight)
			uses += float64(x.Count) + 1
		}
	}
	w.Person = slices.ContainsFunc(w.Senses, func(x Sense) bool { return x.Character })
	w.Plural = len(forms) > 0 && forms[len(forms)-1] != w.Text
	w.Senses = Normalized(w.Senses)
	return uses
}

func (lx *Lexicon) senseWeight(form string, rank int, x kb.Sense, tagged bool) float64 {
	t := lx.taxonomy
	if t.Own(x.Concept) {
		return customWeight
	}
	// WordNet orders senses by frequency only if some were tagged.
	order := untaggedRankPower
	if tagged {
		order = rankPower
	}
	weight := lx.lib.Profile(x.Concept).Modelled * math.Pow(float64(x.Count)+1, countPower) / math.Pow(float64(rank+1), order)
	weight *= math.Pow(float64(len(t.Children(x.Concept))+1), kindsPower)
	weight *= math.Pow(float64(len(t.Backlinks(x.Concept, kb.PartOf))+1), partsPower)
	spellings := t.Words(x.Concept)
	place := slices.IndexFunc(spellings, func(spelling string) bool { return strings.EqualFold(spelling, form) })
	// "Ball" is as good a name for a concept as "soccer ball".
	if place > 0 && !strings.HasSuffix(spellings[0], "_"+form) {
		weight /= math.Pow(float64(place+1), synonymPower)
	}
	if len(t.Links(x.Concept, kb.InstanceOf)) > 0 {
		weight *= properShare
	} else if len(form) > minPartLength && !slices.Contains(spellings, form) {
		weight *= capitalShare
	}
	if len(t.Links(x.Concept, kb.UsageDomain)) > 0 && place > 0 {
		weight *= slangShare
	}
	parents := t.Parents(x.Concept)
	if rank > 0 && t.LexFile(x.Concept) == library.LexAnimal && len(parents) > 0 && t.LexFile(parents[0]) == library.LexTops {
		weight *= anyAnimalShare
	}
	if len(t.Links(x.Concept, kb.TopicDomain)) > 0 {
		weight *= jargonShare
	}
	return max(weight, math.SmallestNonzeroFloat32)
}

// Normalized turns weights into shares that add up to 1, in place. It sorts the likeliest first, and drops those
// under MinShare.
func Normalized(senses []Sense) []Sense {
	total := 0.0
	for _, x := range senses {
		total += x.Share
	}
	if total == 0 {
		return nil
	}
	for i := range senses {
		senses[i].Share /= total
	}
	slices.SortStableFunc(senses, func(a, b Sense) int { return cmp.Compare(b.Share, a.Share) })
	return slices.DeleteFunc(senses, func(x Sense) bool { return x.Share < MinShare })
}
