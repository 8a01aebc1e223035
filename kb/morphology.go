package kb

import (
	"slices"
	"strings"
)

// endings are WordNet's rules of detachment: an inflected ending and the base's.
var endings = [posCount][][2]string{
	Noun:      {{"s", ""}, {"ses", "s"}, {"xes", "x"}, {"zes", "z"}, {"ches", "ch"}, {"shes", "sh"}, {"men", "man"}, {"ies", "y"}},
	Verb:      {{"s", ""}, {"ies", "y"}, {"es", ""}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""}},
	Adjective: {{"er", ""}, {"est", ""}, {"er", "e"}, {"est", "e"}},
}

// BaseForms returns a new slice of the words with senses that word may be a
// form of: itself first if it has any, then "ax" and "axis" for "axes". In a
// phrase the first or the last word may be inflected: "picked_up", "bottles_of_wine",
// "coffee_tables".
func (t *Taxonomy) BaseForms(word string, pos POS) []string {
	if pos > Adverb {
		return nil
	}
	word = normalize(word)
	var forms []string
	try := func(form string) {
		if w, ok := t.wordIndex.find(t.words, form); ok && len(t.sensesOf(w, pos)) > 0 && !slices.Contains(forms, t.words[w]) {
			forms = append(forms, t.words[w])
		}
	}
	try(word)
	t.uninflect("", word, "", pos, try)
	if first := strings.IndexByte(word, '_'); first > 0 {
		last := strings.LastIndexByte(word, '_') + 1
		t.uninflect(word[:last], word[last:], "", pos, try)
		t.uninflect("", word[:first], word[first:], pos, try)
	}
	return forms
}

// uninflect offers each base that word could have, between before and after.
func (t *Taxonomy) uninflect(before, word, after string, pos POS, try func(string)) {
	listed := false
	for _, ir := range t.bases[word] {
		if ir.pos == pos {
			listed = true
			try(before + ir.base + after)
		}
	}
	// An irregular form follows no rule: that is how WordNet says that "bed" isn't the past of "be". Short nouns
	// and those in "ss", such as "boss", are no plurals.
	if listed || pos == Noun && (len(word) <= 2 || strings.HasSuffix(word, "ss")) {
		return
	}
	for _, e := range endings[pos] {
		if stem, ok := strings.CutSuffix(word, e[0]); ok && stem != "" {
			try(before + stem + e[1] + after)
		}
	}
}
