package lexicon

import (
	"strings"

	"github.com/kbd/kbd/affordance/internal/learned"
)

// An unknown word is read in the cheapest of three ways: as words that are glued together, as a slip for a known
// word, or as invented. A cost is minus the log of a chance, and the model has each word's and each spelling's.
const (
	// slipCost is that of making one particular slip: about one time in a thousand.
	slipCost = 7 * learned.One
	// letterCost is that of one particular letter at a word's end, as a variant's mark: about one time in 150.
	letterCost = 5 * learned.One
	// commonCost is the cost of the rarest word that counts as common in names, as a game's own words do.
	commonCost = 11 * learned.One

	minSlipLength, maxGluedLength = 5, 32
)

// unglue returns the words that an unknown text stands for, such as kitchen and table for kitchentable, or nil.
func (lx *Lexicon) unglue(text string) []*Word {
	if len(text) > maxGluedLength || strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return nil
	}
	// costs holds the least cost of each start of the text, and cuts where its last part begins.
	var costs [maxGluedLength + 1]learned.Logit
	var cuts [maxGluedLength + 1]int
	for end := 1; end <= len(text); end++ {
		costs[end] = lx.partCost(text[:end])
		for start := 2; start < end-1; start++ {
			if cost := costs[start] + lx.partCost(text[start:end]); cost < costs[end] {
				costs[end], cuts[end] = cost, start
			}
		}
	}
	// A last letter after a common word may mark a variant or a side, as in bedb or oakdoorl.
	length, least := len(text), costs[len(text)]
	if stem := length - 1; stem > 2 && stem-cuts[stem] > 2 {
		if cost, ok := lx.lib.Model.Cost(text[cuts[stem]:stem]); ok && cost < commonCost && costs[stem]+letterCost < least {
			length, least = stem, costs[stem]+letterCost
		}
	}
	if meant, cost := lx.mend(text); meant != "" && cost < least {
		return []*Word{lx.plainWord(meant)}
	}
	if length == len(text) && cuts[length] == 0 {
		return nil
	}
	var parts []*Word
	for end := length; end > 0; end = cuts[end] {
		parts = append([]*Word{lx.plainWord(text[cuts[end]:end])}, parts...)
	}
	return parts
}

// partCost is the cost of a text as a part of a glued word.
func (lx *Lexicon) partCost(text string) learned.Logit {
	if _, custom := lx.customMeaning(text); custom || lx.overrides.Ignored[text] {
		return commonCost / 2
	}
	cost := lx.lib.Model.InventedCost(text)
	if known, ok := lx.lib.Model.Cost(text); ok {
		cost = min(cost, known)
	}
	if singular, plural := strings.CutSuffix(text, "s"); plural && len(text) > 3 {
		if known, ok := lx.lib.Model.Cost(singular); ok {
			cost = min(cost, known+learned.One)
		}
	}
	return cost
}

// mend finds the commonest noun that is one slip from text: a letter missed or added, two letters swapped, or the
// wrong vowel.
func (lx *Lexicon) mend(text string) (meant string, cost learned.Logit) {
	const vowels = "aeiouy"
	if len(text) < minSlipLength {
		return "", 0
	}
	cost = lx.lib.Model.InventedCost(text)
	try := func(word string) {
		if c, ok := lx.lib.Model.Cost(word); ok && c < cost && word[0] == text[0] && lx.Noun(word) != nil {
			meant, cost = word, c
		}
	}
	for i := 1; i <= len(text); i++ {
		for letter := 'a'; letter <= 'z'; letter++ {
			try(text[:i] + string(letter) + text[i:])
		}
		if i == len(text) {
			break
		}
		try(text[:i] + text[i+1:])
		if i+1 < len(text) {
			try(text[:i] + text[i+1:i+2] + text[i:i+1] + text[i+2:])
		}
		for k := range len(vowels) {
			if strings.Contains(vowels, text[i:i+1]) {
				try(text[:i] + vowels[k:k+1] + text[i+1:])
			}
		}
	}
	return meant, cost + slipCost
}

// plainWord looks a word up without taking it apart.
func (lx *Lexicon) plainWord(text string) *Word {
	if w, ok := lx.words.Get(text); ok && w.Known {
		return w
	}
	w := lx.newWord(text)
	if w.Known {
		lx.words.Put(strings.Clone(text), w)
	}
	return w
}
