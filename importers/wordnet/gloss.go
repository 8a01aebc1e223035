package wordnet

import (
	"strings"

	"github.com/kbd/kbd/kb"
)

// glossUse links a noun to a verb that its definition gives as its purpose.
const glossUse kb.Relation = "GlossUse"

// glossLinks reads links out of the definitions. t holds the same synsets, with
// their words and pointers. An edge between two concepts becomes a link of the
// taxonomy, and of the seed, whatever its relation is called; its weight doesn't.
func glossLinks(t *kb.Taxonomy, synsets []*synset) []kb.Edge {
	var edges []kb.Edge
	for _, s := range synsets {
		if s.pos != kb.Noun {
			continue
		}
		definition, _, _ := strings.Cut(s.gloss, `"`)
		words := strings.FieldsFunc(strings.ToLower(definition), func(r rune) bool { return r < 'a' || r > 'z' })
		for i, w := range words {
			purpose := i >= 1 && words[i-1] == "for" && strings.HasSuffix(w, "ing") ||
				i >= 2 && words[i-2] == "used" && words[i-1] == "to"
			if bases := t.BaseForms(w, kb.Verb); purpose && len(bases) > 0 {
				edges = append(edges, edge(s.id, glossUse, t.ID(t.Senses(bases[0], kb.Verb)[0].Concept)))
			}
		}
	}
	return edges
}
