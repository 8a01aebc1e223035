package affordance

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kbd/kbd/kb"
)

// A word is what one word or compound of a name can mean, out of context.
type word struct {
	text  string
	role  wordRole
	rules []*namingRule
	// senses holds its nouns, likeliest first. Their shares add up to 1.
	senses []sense
	// noun is how likely it is to be used as a noun.
	noun float64
	// english is set if it has a meaning of any part of speech, or a rule.
	english bool
	// person is set if any of its senses is a character, and plural if it may be a plural.
	person, plural bool
	// parts are the words that it is glued from, if it has no meaning as a whole.
	parts    []*word
	attested atomic.Pointer[[]sense] // See [Suggester.attested].
}

type sense struct {
	*profile
	share float64
}

// How a sense's share of its word is estimated, beside how often games model it.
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
	taughtWeight      = 30   // for a meaning that the game or the library gave the word
	leastShare        = 1e-4
)

// word looks a single word up, and takes it apart if it is glued.
func (s *Suggester) word(text string) *word {
	if w, ok := s.words.get(text); ok {
		return w
	}
	w := s.newWord(text)
	if !w.english {
		w.parts = s.unglue(text)
	}
	s.words.put(strings.Clone(text), w)
	return w
}

// entry returns the word for text if that is a noun, and otherwise nil. It
// serves the many guesses at compounds, whose misses aren't worth remembering.
func (s *Suggester) entry(text string) *word {
	if w, ok := s.words.get(text); ok {
		if len(w.senses) == 0 {
			return nil
		}
		return w
	}
	if _, taught := s.taught(text); !taught && len(s.taxonomy.BaseForms(text, kb.Noun)) == 0 {
		return nil
	}
	return s.word(text)
}

// taught finds the meaning that a correction or the library gives a word or its singular.
func (s *Suggester) taught(text string) (kb.Concept, bool) {
	for _, form := range [...]string{text, strings.TrimSuffix(text, "s")} {
		if c, ok := s.overruled.words[form]; ok {
			return c, true
		}
		if c, ok := s.library.words[form]; ok {
			return c, true
		}
	}
	return 0, false
}

func (s *Suggester) newWord(text string) *word {
	w := &word{text: text, rules: s.library.rules[text]}
	forms := s.taxonomy.BaseForms(text, kb.Noun)
	if w.rules == nil && len(forms) > 0 {
		// Pieces are portions too, but shorts and greens are things.
		if rules := s.library.rules[forms[len(forms)-1]]; len(rules) > 0 && (rules[0].role == portionWord || len(forms) == 1) {
			w.rules = rules
		}
	}
	for _, rule := range w.rules {
		w.role = cmp.Or(rule.role, w.role)
	}
	if _, corrected := s.overruled.words[text]; corrected {
		w.role, w.rules = plainWord, nil
	}
	if s.overruled.ignored[text] {
		w.role, w.rules = noiseWord, nil
	}
	nouns := s.addSenses(w, forms)
	others, verbs := s.uses(text, kb.Adjective)+s.uses(text, kb.Adverb), 0.0
	if bases := s.taxonomy.BaseForms(text, kb.Verb); len(bases) > 0 {
		// A participle, such as "hanging" or "worn", mostly describes.
		if verbs = s.uses(bases[0], kb.Verb); bases[0] != text && !strings.HasSuffix(text, "s") {
			others += 1 + verbs/20
		}
	}
	if nouns > 0 {
		w.noun = nouns / (nouns + others)
	}
	w.english = len(w.rules) > 0 || w.role != plainWord || nouns+others+verbs > 0
	return w
}

// addSenses fills in a word's nouns, and returns how often it is used as one.
func (s *Suggester) addSenses(w *word, forms []string) (uses float64) {
	add := func(c kb.Concept, weight float64) {
		if i := slices.IndexFunc(w.senses, func(x sense) bool { return x.concept == c }); i >= 0 {
			w.senses[i].share += weight
		} else {
			w.senses = append(w.senses, sense{s.profile(c), weight})
		}
	}
	if c, ok := s.taught(w.text); ok {
		add(c, taughtWeight)
		uses += taughtWeight
	}
	for _, form := range forms {
		senses := s.taxonomy.Senses(form, kb.Noun)
		for rank, x := range senses {
			weight := s.senseWeight(form, rank, x, senses[0].Count > 0)
			if form == w.text && len(forms) > 1 {
				weight *= pluralShare
			}
			add(x.Concept, weight)
			uses += float64(x.Count) + 1
		}
	}
	w.person = slices.ContainsFunc(w.senses, func(x sense) bool { return x.character })
	w.plural = len(forms) > 0 && forms[len(forms)-1] != w.text
	w.senses = normalized(w.senses)
	return uses
}

func (s *Suggester) senseWeight(form string, rank int, x kb.Sense, tagged bool) float64 {
	t := s.taxonomy
	if t.Own(x.Concept) {
		return taughtWeight
	}
	// Senses that were never tagged are in no telling order.
	order := untaggedRankPower
	if tagged {
		order = rankPower
	}
	weight := s.profile(x.Concept).modelled * math.Pow(float64(x.Count)+1, countPower) / math.Pow(float64(rank+1), order)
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
	} else if len(form) > shortestPart && !slices.Contains(spellings, form) {
		weight *= capitalShare
	}
	if len(t.Links(x.Concept, kb.UsageDomain)) > 0 && place > 0 {
		weight *= slangShare
	}
	if parents := t.Parents(x.Concept); rank > 0 && t.LexFile(x.Concept) == animals && len(parents) > 0 && t.LexFile(parents[0]) == tops {
		weight *= anyAnimalShare
	}
	if len(t.Links(x.Concept, kb.TopicDomain)) > 0 {
		weight *= jargonShare
	}
	return max(weight, math.SmallestNonzeroFloat32)
}

// normalized turns weights into shares, in place, likeliest first and without the negligible.
func normalized(senses []sense) []sense {
	total := 0.0
	for _, x := range senses {
		total += x.share
	}
	if total == 0 {
		return nil
	}
	for i := range senses {
		senses[i].share /= total
	}
	slices.SortStableFunc(senses, func(a, b sense) int { return cmp.Compare(b.share, a.share) })
	return slices.DeleteFunc(senses, func(x sense) bool { return x.share < leastShare })
}

// uses counts a base form's senses and tagged uses as one part of speech.
func (s *Suggester) uses(text string, pos kb.POS) (n float64) {
	for _, x := range s.taxonomy.Senses(text, pos) {
		n += float64(x.Count) + 1
	}
	return n
}

// Limits on taking a glued word apart, which keep invented names unknown.
const (
	shortestPart  = 3
	longestGlued  = 30
	leastModelled = 0.2 // of the noun among the parts
	// A word of this length that games model this often is recognised after an unknown start.
	shortestSuffix, suffixModelled = 5, 0.7
)

// unglue takes "kitchentable" apart into two or three words, or returns nil.
func (s *Suggester) unglue(text string) []*word {
	if len(text) > longestGlued {
		return nil
	}
	for cut := shortestPart; cut+shortestPart <= len(text); cut++ {
		if s.entry(text[:cut]+"_"+text[cut:]) != nil {
			return []*word{s.word(text[:cut]), s.word(text[cut:])}
		}
	}
	for most := 2; most <= 3; most++ {
		if parts, _ := s.bestSplit(text, most); parts != nil {
			return parts
		}
	}
	for cut := 2; cut+shortestSuffix <= len(text); cut++ {
		if w := s.entry(text[cut:]); w != nil && w.senses[0].modelled >= suffixModelled && !w.senses[0].character {
			return []*word{w}
		}
	}
	return nil
}

// bestSplit finds the likeliest way to cut text into n words, of which the last is a thing or has a rule.
func (s *Suggester) bestSplit(text string, n int) (best []*word, bestScore float64) {
	if n == 1 {
		w := s.part(text)
		if w == nil || len(w.rules) == 0 && (len(w.senses) == 0 || w.senses[0].modelled < leastModelled) {
			return nil, 0
		}
		return []*word{w}, s.partScore(w)
	}
	for cut := shortestPart; cut+shortestPart*(n-1) <= len(text); cut++ {
		first := s.part(text[:cut])
		if first == nil {
			continue
		}
		if rest, score := s.bestSplit(text[cut:], n-1); score*s.partScore(first) > bestScore {
			best, bestScore = append([]*word{first}, rest...), score*s.partScore(first)
		}
	}
	return best, bestScore
}

// part returns the word for a piece of a glued word, or nil if it is none or too obscure.
func (s *Suggester) part(text string) *word {
	w := s.entry(text)
	if w == nil && (len(s.library.rules[text]) > 0 || len(s.taxonomy.Senses(text, kb.Adjective))+len(s.taxonomy.Senses(text, kb.Verb)) > 0) {
		w = s.word(text)
	}
	// Nearly any three letters abbreviate something.
	if w != nil && len(text) == shortestPart && len(w.rules) == 0 && s.commonness(text) < 3 {
		return nil
	}
	return w
}

func (s *Suggester) commonness(text string) float64 {
	return s.uses(text, kb.Noun) + s.uses(text, kb.Adjective) + s.uses(text, kb.Verb)
}

func (s *Suggester) partScore(w *word) float64 {
	score := math.Log(2 + s.commonness(w.text))
	if len(w.senses) > 0 {
		score *= 1 + w.senses[0].modelled
	}
	return score
}
