package reading

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
)

// A head is a run of tokens that may name the thing, as chair does in wooden_chair_01.
type head struct {
	word       *lexicon.Word
	start, end int
}

const (
	maxCompoundWords = 4
	maxTagLength     = 3 // Noise as short as LOD ends no compound.
)

// heads lists a name's nouns and compounds.
func (rd *Reader) heads(r *Reading) []head {
	heads := make([]head, 0, 8)
	for i, t := range r.Tokens {
		heads = rd.appendCompounds(heads, r, i)
		if t.isMeaningful() && len(t.Senses) > 0 {
			heads = append(heads, head{t.Word, i, i + 1})
		}
	}
	return heads
}

// covers reports whether a head has all the words of a name that aren't noise.
func (h head) covers(r *Reading) bool {
	return !slices.ContainsFunc(r.Tokens[:h.start], Token.isMeaningful) && !slices.ContainsFunc(r.Tokens[h.end:], Token.isMeaningful)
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
		if last.afterBreak || end == i+2 && last.Role == library.NoiseWord && len(last.Text) <= maxTagLength {
			break
		}
		if last.Role == library.LinkWord {
			continue
		}
		if w := rd.compound(r.Tokens[i:end]); w != nil {
			heads = append(heads, head{w, i, end})
		}
	}
	if r.isPhrase || !first.isNoun() {
		return heads
	}
	for k := i + 1; k < len(r.Tokens) && !r.Tokens[k].trailing; k++ {
		if later := r.Tokens[k]; later.isNoun() {
			// Only a kind of the first word will do: a tableCoffee is a table, but a pizzaBox no box pizza.
			w := rd.lexicon.CompoundNoun(later.Text+"_"+first.Text, first.Plural)
			if w != nil && !later.glued && isKindOfWord(w, first.Word) {
				heads = append(heads, head{w, i, k + 1})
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

// A WordOrder says which end of a name has its head.
type WordOrder uint8

// The word orders.
const (
	HeadFirst WordOrder = iota + 1
	HeadLast
)

// An OrderRule fixes the word order of the names that start with a prefix. The prefix is in the form of
// [names.Fold].
type OrderRule struct {
	Prefix string
	Order  WordOrder
}

// settledHead returns the token that the head must have, by a correction of the word order or by a game's kind that
// always heads names, or -1.
func (rd *Reader) settledHead(r *Reading) int {
	const always = 0.9
	mayHead := func(t Token) bool { return t.isNoun() && !t.trailing }
	for _, rule := range slices.Backward(rd.orders) {
		if !strings.HasPrefix(names.Fold(r.Stem), rule.Prefix) {
			continue
		}
		found := -1
		for i, t := range r.Tokens {
			if mayHead(t) && (found < 0 || rule.Order == HeadLast) {
				found = i
			}
		}
		return found
	}
	return slices.IndexFunc(r.Tokens, func(t Token) bool { return mayHead(t) && t.Senses[0].HeadNoun >= always })
}
