package lexicon

import (
	"math"

	"github.com/kbd/kbd/kb"
)

// Limits on splitting a glued word, such as kitchentable. They keep invented names unknown.
const (
	minPartLength  = 3
	maxGluedLength = 30
	minModelled    = 0.2 // How often games must model the last part.
	// After an unknown start, as in vorpalsword, the last part must be this long and this often modelled.
	minSuffixLength, minSuffixModelled = 5, 0.7
)

// unglue takes "kitchentable" apart into two or three words, or returns nil.
func (lx *Lexicon) unglue(text string) []*Word {
	if len(text) > maxGluedLength {
		return nil
	}
	for cut := minPartLength; cut+minPartLength <= len(text); cut++ {
		if lx.Noun(text[:cut]+"_"+text[cut:]) != nil {
			return []*Word{lx.Word(text[:cut]), lx.Word(text[cut:])}
		}
	}
	for n := 2; n <= 3; n++ {
		if parts, _ := lx.bestSplit(text, n); parts != nil {
			return parts
		}
	}
	for cut := 2; cut+minSuffixLength <= len(text); cut++ {
		if w := lx.Noun(text[cut:]); w != nil && w.Senses[0].Modelled >= minSuffixModelled && !w.Senses[0].Character {
			return []*Word{w}
		}
	}
	return nil
}

// bestSplit finds the likeliest way to cut text into n words, of which the last is a thing or has a rule.
func (lx *Lexicon) bestSplit(text string, n int) (best []*Word, bestScore float64) {
	if n == 1 {
		w := lx.gluedPart(text)
		if w == nil || len(w.Rules) == 0 && (len(w.Senses) == 0 || w.Senses[0].Modelled < minModelled) {
			return nil, 0
		}
		return []*Word{w}, lx.partScore(w)
	}
	for cut := minPartLength; cut+minPartLength*(n-1) <= len(text); cut++ {
		first := lx.gluedPart(text[:cut])
		if first == nil {
			continue
		}
		if rest, score := lx.bestSplit(text[cut:], n-1); score*lx.partScore(first) > bestScore {
			best, bestScore = append([]*Word{first}, rest...), score*lx.partScore(first)
		}
	}
	return best, bestScore
}

// gluedPart returns the word for a piece of a glued word, or nil if it is none or too obscure.
func (lx *Lexicon) gluedPart(text string) *Word {
	w := lx.Noun(text)
	if w == nil && (len(lx.lib.Rules[text]) > 0 || len(lx.taxonomy.Senses(text, kb.Adjective))+len(lx.taxonomy.Senses(text, kb.Verb)) > 0) {
		w = lx.Word(text)
	}
	// Nearly any three letters abbreviate something.
	if w != nil && len(text) == minPartLength && len(w.Rules) == 0 && lx.frequency(text) < 3 {
		return nil
	}
	return w
}

func (lx *Lexicon) frequency(text string) float64 {
	return lx.useCount(text, kb.Noun) + lx.useCount(text, kb.Adjective) + lx.useCount(text, kb.Verb)
}

func (lx *Lexicon) partScore(w *Word) float64 {
	score := math.Log(2 + lx.frequency(w.Text))
	if len(w.Senses) > 0 {
		score *= 1 + w.Senses[0].Modelled
	}
	return score
}
