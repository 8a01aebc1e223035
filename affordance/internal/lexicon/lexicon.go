// Package lexicon says what a single word or compound can mean out of context: its noun senses with their prior
// shares, its naming rules, and the words that it is glued from.
package lexicon

import (
	"cmp"
	"strings"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// A Lexicon looks words up and caches them. It is safe for concurrent use.
type Lexicon struct {
	lib       *library.Library
	taxonomy  *kb.Taxonomy
	overrides Overrides
	words     cache.Map[string, *Word]
}

// Overrides are a designer's corrections of single words.
type Overrides struct {
	Ignored   map[string]bool
	Spellings map[string][]string   // From an abbreviation to its words.
	Meanings  map[string]kb.Concept // From a word to its concept.
}

// New returns the Lexicon of a library and its taxonomy.
func New(lib *library.Library, overrides Overrides) *Lexicon {
	return &Lexicon{lib: lib, taxonomy: lib.Taxonomy, overrides: overrides}
}

// Expansion returns the words that a correction says text abbreviates, or nil.
func (lx *Lexicon) Expansion(text string) (words []*Word) {
	for _, part := range lx.overrides.Spellings[text] {
		words = append(words, lx.Word(part))
	}
	return words
}

// A Word is what one word or compound can mean, out of context. It is shared: don't change it.
type Word struct {
	Text  string
	Role  library.WordRole
	Rules []*library.NamingRule
	// Senses holds its nouns, likeliest first. Their shares add up to 1.
	Senses []Sense
	// NounShare is how likely it is to be used as a noun.
	NounShare float64
	// Known is set if it has a meaning of any part of speech, or a rule.
	Known bool
	// Person is set if any of its senses is a character, and Plural if it may be a plural.
	Person, Plural bool
	// Custom is set if a game or the library gave it its meaning, and Ignored if a game says that it has none.
	Custom, Ignored bool
	// Learned is the model's word for it, or nil.
	Learned *learned.Word
	// Parts are the words that it is glued from, or the one that it is a slip for, if it has no meaning as a whole.
	Parts []*Word
}

// Word looks a single word up, and takes it apart if it is glued.
func (lx *Lexicon) Word(text string) *Word {
	if w, ok := lx.words.Get(text); ok {
		return w
	}
	w := lx.newWord(text)
	if !w.Known {
		w.Parts = lx.unglue(text)
	}
	lx.words.Put(strings.Clone(text), w)
	return w
}

// Noun returns the word for text if that is a noun, and otherwise nil. Unlike [Lexicon.Word] it doesn't cache a
// miss, since most guesses at compounds miss.
func (lx *Lexicon) Noun(text string) *Word {
	if w, ok := lx.words.Get(text); ok {
		if len(w.Senses) == 0 {
			return nil
		}
		return w
	}
	if _, custom := lx.customMeaning(text); !custom && len(lx.taxonomy.BaseForms(text, kb.Noun)) == 0 {
		return nil
	}
	return lx.Word(text)
}

// customMeaning finds the meaning that a correction or the library gives a word or its singular.
func (lx *Lexicon) customMeaning(text string) (kb.Concept, bool) {
	for _, form := range [...]string{text, strings.TrimSuffix(text, "s")} {
		if c, ok := lx.overrides.Meanings[form]; ok {
			return c, true
		}
		if c, ok := lx.lib.Words[form]; ok {
			return c, true
		}
	}
	return 0, false
}

func (lx *Lexicon) newWord(text string) *Word {
	w := &Word{Text: text, Rules: lx.lib.Rules[text]}
	forms := lx.taxonomy.BaseForms(text, kb.Noun)
	if w.Rules == nil && len(forms) > 0 {
		// A plural takes its singular's rules (pieces), unless it is a noun of its own (shorts, greens) and the
		// rule is no portion.
		if rules := lx.lib.Rules[forms[len(forms)-1]]; len(rules) > 0 && (rules[0].Role == library.PortionWord || len(forms) == 1) {
			w.Rules = rules
		}
	}
	for _, rule := range w.Rules {
		w.Role = cmp.Or(rule.Role, w.Role)
		w.Ignored = w.Ignored || rule.Own && rule.Role == library.NoiseWord
	}
	if _, corrected := lx.overrides.Meanings[text]; corrected {
		w.Role, w.Rules = library.PlainWord, nil
		w.Ignored = false
	}
	if lx.overrides.Ignored[text] {
		w.Role, w.Rules, w.Ignored = library.NoiseWord, nil, true
	}
	nouns := lx.addSenses(w, forms)
	others, verbs := lx.useCount(text, kb.Adjective)+lx.useCount(text, kb.Adverb), 0.0
	if bases := lx.taxonomy.BaseForms(text, kb.Verb); len(bases) > 0 {
		// A participle, such as "hanging" or "worn", mostly describes.
		if verbs = lx.useCount(bases[0], kb.Verb); bases[0] != text && !strings.HasSuffix(text, "s") {
			others += 1 + verbs/20
		}
	}
	if nouns > 0 {
		w.NounShare = nouns / (nouns + others)
	}
	w.Learned = lx.learnedWord(w, forms)
	w.Known = w.Learned != nil || len(w.Rules) > 0 || w.Role != library.PlainWord || nouns+others+verbs > 0
	return w
}

// useCount counts a base form's senses and tagged uses as one part of speech.
func (lx *Lexicon) useCount(text string, pos kb.POS) (n float64) {
	for _, x := range lx.taxonomy.Senses(text, pos) {
		n += float64(x.Count) + 1
	}
	return n
}

// IsExtension reports whether what follows a dot is a file's extension: fbx in chair.fbx, but not chair in
// prop.chair.
func (lx *Lexicon) IsExtension(suffix string) bool {
	const longest = 8
	return lx.lib.Extensions[suffix] ||
		len(suffix) <= longest && !strings.ContainsAny(suffix, " _-") && !lx.Word(suffix).mayName()
}

// mayName reports whether a word is a noun, is made of words, or is common in names.
func (w *Word) mayName() bool {
	return len(w.Senses) > 0 || w.Parts != nil || w.Learned != nil && w.Role == library.PlainWord && w.Learned.Cost < commonCost
}

// CompoundNoun is a faster [Lexicon.Noun] for a compound that probably doesn't exist. It looks for a singular only
// if plural is set.
func (lx *Lexicon) CompoundNoun(text string, plural bool) *Word {
	if !plural && len(lx.taxonomy.Senses(text, kb.Noun)) == 0 {
		if _, custom := lx.customMeaning(text); !custom {
			return nil
		}
	}
	return lx.Noun(text)
}
