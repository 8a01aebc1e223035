package reading

import (
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
)

// A head is a run of tokens that may name the thing, as chair does in wooden_chair_01. Its word is nil if it is
// unknown.
type head struct {
	word       *lexicon.Word
	start, end int
	weight     float64
}

// Factors on a candidate head's weight.
const (
	variantWeight       = 0.004
	portionWeight       = 0.02
	trailingWeight      = 0.01
	possessiveWeight    = 0.02
	modifierWeight      = 0.05 // before another noun, in English order
	joinedWeight        = 0.3  // the same, where only a capital tells of that order
	attributeWeight     = 0.1  // the same, where only the two meanings do
	containerWeight     = 0.01 // a container before one of its own pieces
	laterWeight         = 0.85 // after another noun, in unknown order
	wrongEndWeight      = 0.01 // against a correction of the order
	lastActorWeight     = 3.0  // a character at the end: Castle_Guard
	compoundWeight      = 4.0
	absorbedWeight      = 1e-4 // within a compound that games model at least minCompoundModelled often
	minCompoundModelled = 0.06
	reversedWeight      = 2.5
	broaderWeight       = 0.05 // beside a word for a kind of it: clothes_shirt
	unknownWeight       = 0.012
	hintWeight          = 0.01 // of a rule's first hint, where no word fits it
)

func (rd *Reader) heads(r *Reading) []head {
	heads := make([]head, 0, 8)
	for i, t := range r.Tokens {
		heads = rd.appendCompounds(heads, r, i)
		switch {
		case t.Role == library.NoiseWord || t.Role == library.LinkWord || len(t.Text) == 1:
		case !t.Known && len(t.Text) >= minUnknownLength:
			heads = append(heads, head{nil, i, i + 1, unknownWeight})
		case len(t.Senses) > 0:
			heads = append(heads, head{t.Word, i, i + 1, r.wordWeight(i)})
		}
	}
	// A compound that names a thing outweighs its own words: coffee table over coffee and table.
	for _, compound := range heads {
		whole := compound.start == 0 && compound.end == len(r.Tokens) && r.isPhrase
		if compound.end-compound.start == 1 || compound.word.Senses[0].Modelled < minCompoundModelled && !whole {
			continue
		}
		for i := range heads {
			if h := &heads[i]; h.start >= compound.start && h.end <= compound.end && h.end-h.start < compound.end-compound.start {
				h.weight *= absorbedWeight
			}
		}
	}
	return heads
}

func (r *Reading) wordWeight(i int) float64 {
	t := r.Tokens[i]
	weight := math.Sqrt(t.NounShare)
	switch {
	case t.Role == library.VariantWord:
		weight *= variantWeight
	case t.Role == library.PortionWord:
		weight *= portionWeight
	case t.possessive:
		weight *= possessiveWeight
	}
	for k, other := range r.Tokens {
		if k != i && other.isNoun() && !other.trailing && other.Senses[0].DistanceTo(t.Senses[0].Concept) > 0 {
			return weight * broaderWeight
		}
	}
	return weight
}

// thingWeight is how likely a word with these senses is to be the head of a name.
func thingWeight(senses []lexicon.Sense) float64 {
	var heads, modelled float64
	for _, x := range senses {
		heads += x.Share * x.HeadNoun
		modelled += x.Share * x.Modelled
	}
	return heads * heads * math.Sqrt(modelled)
}

// appendCompounds adds the compounds that start at token i: as they stand, and,
// in an identifier, with a later word put first (lampSquareTable, a table lamp).
func (rd *Reader) appendCompounds(heads []head, r *Reading, i int) []head {
	first := r.Tokens[i]
	if first.Role == library.NoiseWord && len(r.Tokens) > 2 || first.Role == library.LinkWord {
		return heads
	}
	for end := i + 2; end <= min(i+maxCompoundWords, len(r.Tokens)); end++ {
		last := r.Tokens[end-1]
		if last.afterBreak || end == i+2 && last.Role == library.NoiseWord && len(last.Text) < minUnknownLength {
			break
		}
		if last.Role == library.LinkWord {
			continue
		}
		if w := rd.compound(r.Tokens[i:end]); w != nil {
			heads = append(heads, head{w, i, end, compoundWeight})
		}
	}
	if r.isPhrase || !first.isNoun() {
		return heads
	}
	for k := i + 1; k < len(r.Tokens) && !r.Tokens[k].trailing; k++ {
		if later := r.Tokens[k]; later.isNoun() {
			// Only a kind of the first word will do: a tableCoffee is a table, but a pizzaBox no box pizza.
			w := rd.lexicon.CompoundNoun(later.Text+"_"+first.Text, first.Plural)
			if w != nil && !later.glued && isKindOfWord(w, first.Word) && !rd.belongsTo(later, w) {
				heads = append(heads, head{w, i, k + 1, reversedWeight})
			}
			break
		}
	}
	return heads
}

// compound returns the noun that the tokens spell, however WordNet joins them, or nil.
func (rd *Reader) compound(tokens []Token) *lexicon.Word {
	first, rest := tokens[0].Text, tokens[1].Text
	for _, t := range tokens[2:] {
		rest += "_" + t.Text
	}
	joints := []string{"_", "-", ""}
	switch {
	case tokens[0].possessive:
		joints = []string{"'s_"}
	case len(first) == 1 || len(tokens[1].Text) == 1:
		joints = joints[:2]
	}
	plural := tokens[0].Plural || tokens[len(tokens)-1].Plural
	for _, joint := range joints {
		if w := rd.lexicon.CompoundNoun(first+joint+rest, plural); w != nil {
			return w
		}
	}
	if len(tokens) > 2 {
		return rd.lexicon.CompoundNoun(first+"-"+strings.ReplaceAll(rest, "_", "-"), plural)
	}
	// Some are listed only in the plural: scrambled eggs.
	return rd.lexicon.CompoundNoun(first+"_"+rest+"s", false)
}

func isKindOfWord(compound, broader *lexicon.Word) bool {
	return slices.ContainsFunc(broader.Senses, func(x lexicon.Sense) bool { return compound.Senses[0].IsA(x.Concept) })
}
