package reading

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
)

// A Token is a word in its place in a name.
type Token struct {
	*lexicon.Word
	joined, glued, afterBreak, possessive bool
	// trailing is set from the first link word or punctuation that follows a noun: for honey in "jar of honey".
	trailing bool
}

// A Reading is what a name is taken to mean.
type Reading struct {
	Stem   string // The name without its folders and extension.
	Tokens []Token
	// folders holds the words of the nearest folders.
	folders []Token
	// isPhrase is set if the name is an English phrase, whose head comes last.
	isPhrase bool
	// Meanings holds the candidates, likeliest first, and is empty for an
	// unknown name. What their shares lack of 1 is the chance that none is right.
	Meanings []Meaning
	// Sorts holds the model's likely sorts, the likeliest first. It is empty only if Meanings is.
	Sorts []learned.Chance
	lib   *library.Library
}

// A Meaning is one sense of the tokens from Start up to End, taken as the head.
type Meaning struct {
	lexicon.Sense
	// word is nil if no word of the name has the sense, which then comes from its sort or from a tag.
	word       *lexicon.Word
	Start, End int
}

// isNoun reports whether the token could well be a head.
func (t Token) isNoun() bool {
	return t.Role == library.PlainWord && t.NounShare > 0.3 && len(t.Text) > 1
}

// isMeaningful reports whether the token says anything of what is named.
func (t Token) isMeaningful() bool {
	return t.Role != library.NoiseWord && t.Role != library.LinkWord && len(t.Text) > 1
}

// Pin makes p the reading's only meaning. Unless the name meant that anyway, its sorts become the concept's.
func (r *Reading) Pin(p *library.Profile) {
	pinned := Meaning{Sense: lexicon.Sense{Profile: p, Share: 1}}
	if len(r.Meanings) == 0 || r.Meanings[0].Profile != p {
		r.Sorts = r.lib.SortsOf(p)
	}
	if len(r.Meanings) > 0 {
		pinned.word, pinned.Start, pinned.End = r.Meanings[0].word, r.Meanings[0].Start, r.Meanings[0].End
	}
	r.Meanings = []Meaning{pinned}
}

// Modifiers yields the rules of the words that describe the head, each with its word.
func (r *Reading) Modifiers(yield func(string, *library.NamingRule) bool) {
	if len(r.Meanings) == 0 {
		return
	}
	m := r.Meanings[0]
	for i, t := range r.Tokens {
		if t.trailing || i >= m.Start && i < m.End && m.word != nil {
			continue
		}
		for _, rule := range t.Rules {
			if !yield(t.Text, rule) {
				return
			}
		}
	}
}

// Contents returns what the name says that the asset holds, such as honey in "jar of honey", or nil. The reading
// must have a meaning.
func (r *Reading) Contents() *lexicon.Word {
	rest := r.Tokens[r.Meanings[0].End:]
	link := slices.IndexFunc(rest, func(t Token) bool { return t.Role == library.LinkWord })
	if link < 0 || !slices.ContainsFunc(rest[link].Rules, func(rule *library.NamingRule) bool { return rule.Fills }) {
		return nil
	}
	var last *lexicon.Word
	for _, t := range rest[link:] {
		if last != nil && (t.Role == library.LinkWord || t.afterBreak) {
			break
		}
		if t.isNoun() {
			last = t.Word
		}
	}
	return last
}

// IsCharacter reports whether the name is that of a living character.
func (r *Reading) IsCharacter() bool {
	if len(r.Meanings) == 0 || !r.Meanings[0].Character {
		return false
	}
	for _, rule := range r.Modifiers {
		if rule.Lifeless {
			return false
		}
	}
	return true
}
