package wordnet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kbd/kbd/kb"
)

// The links from a noun to the words of its definition. A definition doesn't say
// which sense of a word it means, so each ends at the word's likeliest.
const (
	glossUse     kb.Relation = "GlossUse"     // a verb: "used for cutting"
	glossDone    kb.Relation = "GlossDone"    // a verb: "worn on the head"
	glossDoes    kb.Relation = "GlossDoes"    // a verb: "someone who hunts"
	glossTrait   kb.Relation = "GlossTrait"   // an adjective: "a small portable lamp"
	glossAs      kb.Relation = "GlossAs"      // a noun: "a toy that…", "used as a weapon"
	glossMention kb.Relation = "GlossMention" // any other noun
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	// Only things that can be put in a level get links, which keeps the seed small.
	tangible = set("noun.artifact noun.food noun.person noun.animal noun.plant noun.object noun.substance noun.body noun.Tops")
	// Of those, the ones whose definitions name what they go with.
	everyday = set("noun.artifact noun.food")

	relatives    = set("who that which")
	prepositions = set("of in on at by with for from to as over under around into onto through between against across about near like without")
	// What follows one of these is about a part or a product: "a tree having edible fruit".
	asides        = set("having with whose its their bearing yielding producing where when not without")
	purposes      = set("used designed intended serves serving employed trained hired paid licensed is made")
	auxiliaries   = set("is are be was were been has have can may")
	conjunctions  = set("and or")
	closedClasses = set("a an the any some one two three four it they someone something somebody such other etc e g i also than so but if no")
)

// glossLinks reads links out of the definitions. t holds the same synsets, with
// their words and pointers. An edge between two concepts becomes a link of the
// taxonomy, and of the seed, whatever its relation is called; its weight doesn't.
func glossLinks(t *kb.Taxonomy, synsets []*synset) []kb.Edge {
	var edges []kb.Edge
	for _, s := range synsets {
		if s.pos != kb.Noun || !tangible[s.lexFile] {
			continue
		}
		for _, link := range readDefinition(t, s.gloss, everyday[s.lexFile]) {
			if to := t.ID(link.to); to != s.id {
				edges = append(edges, edge(s.id, link.relation, to))
			}
		}
	}
	return edges
}

type glossLink struct {
	relation kb.Relation
	to       kb.Concept
}

// A clause is the words of a definition between semicolons.
type clause struct {
	t     *kb.Taxonomy
	words []string
	links []glossLink
}

func readDefinition(t *kb.Taxonomy, gloss string, withMentions bool) []glossLink {
	definition, _, _ := strings.Cut(gloss, `"`)
	// A leading bracket gives the field: "(chess) the weakest piece".
	if strings.HasPrefix(definition, "(") {
		_, definition, _ = strings.Cut(definition, ")")
	}
	c := clause{t: t}
	for i, text := range strings.Split(strings.ToLower(definition), ";") {
		c.words = strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
		if i == 0 {
			c.readGenus()
		}
		c.readVerbs()
		for at := range c.words {
			if withMentions && c.isNoun(at) {
				c.linkNoun(glossMention, at)
			}
		}
	}
	return c.links
}

func (c *clause) word(i int) string {
	if i < 0 || i >= len(c.words) {
		return ""
	}
	return c.words[i]
}

// before returns the word before i, less any adverbs.
func (c *clause) before(i int) string {
	for i--; c.isAdverb(i); {
		i--
	}
	return c.word(i)
}

func (c *clause) closed(i int) bool {
	w := c.word(i)
	return w == "" || relatives[w] || prepositions[w] || asides[w] || auxiliaries[w] || conjunctions[w] || closedClasses[w]
}

func (c *clause) senses(i int, pos kb.POS) []kb.Sense {
	forms := c.t.BaseForms(c.word(i), pos)
	if len(forms) == 0 {
		return nil
	}
	return c.t.Senses(forms[0], pos)
}

func (c *clause) uses(i int, pos kb.POS) (n int32) {
	for _, s := range c.senses(i, pos) {
		n += s.Count + 1
	}
	return n
}

func (c *clause) isAdverb(i int) bool {
	return !c.closed(i) && c.uses(i, kb.Adverb) > c.uses(i, kb.Noun)+c.uses(i, kb.Verb)+c.uses(i, kb.Adjective)
}

func (c *clause) isNoun(i int) bool {
	return !c.closed(i) && c.uses(i, kb.Noun) > c.uses(i, kb.Adjective) && c.word(i-1) != "to" && !c.isParticiple(i) &&
		(!strings.HasSuffix(c.word(i), "ing") || c.uses(i, kb.Verb) == 0)
}

// isParticiple reports whether word i is a verb's past form.
func (c *clause) isParticiple(i int) bool {
	w := c.word(i)
	forms := c.t.BaseForms(w, kb.Verb)
	return len(forms) > 0 && forms[0] != w && !strings.HasSuffix(w, "s") && !strings.HasSuffix(w, "ing")
}

func (c *clause) link(relation kb.Relation, to kb.Concept) {
	if link := (glossLink{relation, to}); !slices.Contains(c.links, link) {
		c.links = append(c.links, link)
	}
}

func (c *clause) linkFirst(relation kb.Relation, i int, pos kb.POS) bool {
	senses := c.senses(i, pos)
	if len(senses) == 0 || c.closed(i) {
		return false
	}
	c.link(relation, senses[0].Concept)
	return true
}

// linkNoun links to the first of a word's two commonest senses that is tangible.
func (c *clause) linkNoun(relation kb.Relation, i int) {
	senses := c.senses(i, kb.Noun)
	for _, s := range senses[:min(len(senses), 2)] {
		if tangible[c.t.LexFile(s.Concept)] {
			c.link(relation, s.Concept)
			return
		}
	}
}

// phraseEnd returns the end of the noun phrase that starts at i.
func (c *clause) phraseEnd(i int) int {
	named := false
	for ; i < len(c.words); i++ {
		w := c.words[i]
		describes := c.isAdverb(i) || (c.isParticiple(i) || strings.HasSuffix(w, "ing")) && c.closed(i+1)
		if relatives[w] || prepositions[w] || asides[w] || named && describes {
			break
		}
		named = named || c.isNoun(i)
	}
	return i
}

// readGenus reads the phrase that says what sort of thing is defined.
func (c *clause) readGenus() {
	start := 0
	if c.word(0) == "any" && c.word(1) == "of" {
		start = 2
	}
	end := c.phraseEnd(start)
	for i := start; i < end; i++ {
		if !c.isNoun(i) && !c.isParticiple(i) {
			c.linkFirst(glossTrait, i, kb.Adjective)
		}
	}
	if end > start && c.isNoun(end-1) {
		c.linkNoun(glossAs, end-1)
	}
}

func (c *clause) readVerbs() {
	aside := false
	// last is the relation of the verb before, which "and" and "or" carry on: "for cutting or slicing".
	var last kb.Relation
	for i, w := range c.words {
		before := c.before(i)
		gerund := strings.HasSuffix(w, "ing")
		var relation kb.Relation
		switch {
		case asides[w]:
			aside, last = true, ""
		case w == "as" && before == "used":
			if end := c.phraseEnd(i + 1); end > i+1 && c.isNoun(end-1) {
				c.linkNoun(glossAs, end-1)
			}
		case gerund && (before == "for" || before == "in" && c.before(i-1) == "used"),
			before == "to" && purposes[c.before(i-1)]:
			relation = glossUse
		case relatives[before] && strings.HasSuffix(w, "s") && !aside:
			relation = glossDoes
		case c.isParticiple(i) && !aside && prepositions[c.word(i+1)] && c.word(i+1) != "of" && c.word(i+1) != "from" && !purposes[w]:
			relation = glossDone
		case conjunctions[before] && (last == glossUse && gerund || last == glossDoes && strings.HasSuffix(w, "s") && c.uses(i, kb.Verb) > c.uses(i, kb.Noun)):
			relation = last
		}
		if relation != "" && c.linkFirst(relation, i, kb.Verb) {
			last = relation
		}
	}
}
