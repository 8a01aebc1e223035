package affordance

import (
	"math"
	"slices"

	"github.com/kbd/kbd/kb"
)

// Factors on a sense that something around it speaks for.
const (
	namedKindFit = 12.0   // another word names what it is a kind or a part of: food_kiwi
	ownPartFit   = 3000.0 // another word plainly names what it is a part of, however seldom it is modelled alone: Pistol_Magazine
	mentionFit   = 3.0    // its definition has another word of the name: baseball_bat
	sceneFit     = 3.0    // for each close relative in the scene
	domainFit    = 4      // at most, if all of the scene is animals, foods or the like
	lifelessFit  = 0.2    // a character, though a word says that it is none
	bodyFit      = 0.1    // a part of the body by a nickname, right after an artifact: oven_mitts
	folderDoubt  = 0.1    // A folder's hint is wrong at least this often.
)

// A context is what stands around the head of a name.
type context struct {
	s        *Suggester
	r        *reading
	scene    *scene
	hints    []hint
	lifeless bool
}

type hint struct {
	concepts []kb.Concept
	sure     float64
	token    int // Or -1, for a folder.
}

func (s *Suggester) contextOf(r *reading, scene *scene) context {
	c := context{s: s, r: r, scene: scene}
	for i, t := range r.tokens {
		for _, rule := range t.rules {
			if t.described {
				continue
			}
			// A later word narrows an earlier one: SM_Chr_Attachment_Hat is no character.
			if len(rule.hints) > 0 {
				c.hints = append(c.hints[:0], hint{rule.hints, rule.sure, i})
			}
			c.lifeless = c.lifeless || rule.lifeless
		}
	}
	for _, t := range r.folders {
		for _, rule := range t.rules {
			if len(rule.hints) > 0 && len(c.hints) == 0 {
				c.hints = append(c.hints, hint{rule.hints, min(rule.sure, 1-folderDoubt), -1})
			}
		}
	}
	return c
}

// fallback returns the concept that a word such as Chr or Wep stands for when no other is understood.
func (c *context) fallback() (kb.Concept, bool) {
	if len(c.hints) == 0 || c.hints[0].token < 0 || c.r.tokens[c.hints[0].token].role != noiseWord {
		return 0, false
	}
	return c.hints[0].concepts[0], true
}

// answers reports whether a head is an ordinary word for what the name's hint asks for.
// However seldom games model it, it then says more than the hint alone.
func (c *context) answers(h head, senses []sense) bool {
	t := c.r.tokens[h.start]
	return len(c.hints) > 0 && len(senses) > 0 && t.isNoun() && !t.described && c.meets(c.hints[0], senses[0])
}

// meets reports whether a sense lies below one of a hint's concepts. A hint of
// several that starts with a character takes any, since robots and, in WordNet, drivers are no persons.
func (c *context) meets(h hint, x sense) bool {
	return slices.ContainsFunc(h.concepts, x.isA) || x.character && len(h.concepts) > 1 && c.s.profile(h.concepts[0]).character
}

// weigh gives a head's senses, in place, their shares in this context.
// The fit is how well the head as a whole suits the hints.
func (c *context) weigh(h head, senses []sense) (weighed []sense, fit float64) {
	afterThing := false
	if h.start > 0 && len(senses) > 1 {
		before := c.r.tokens[h.start-1]
		afterThing = before.isNoun() && c.s.lexFile(before.senses[0]) == artifacts && !before.person
	}
	for i := range senses {
		x := &senses[i]
		suits := 1.0
		for _, hint := range c.hints {
			if (hint.token < h.start || hint.token >= h.end) && !c.meets(hint, *x) {
				suits *= 1 - hint.sure
			}
		}
		if afterThing && c.s.nicknames(h.word, *x) {
			x.share *= bodyFit
		}
		if c.lifeless && x.character {
			x.share *= lifelessFit
		}
		x.share *= suits
		if x.share > leastShare {
			fit = max(fit, suits)
		}
		if len(senses) > 1 {
			x.share *= c.wordsFit(h, x.profile) * c.scene.fit(c.s, h.word, x.profile)
		}
	}
	return normalized(senses), fit
}

func (c *context) wordsFit(h head, p *profile) float64 {
	fit := 1.0
	mentions := c.s.taxonomy.Links(p.concept, glossMention)
	consider := func(t token) {
		if t.role == noiseWord || t.role == linkWord || t.word == h.word {
			return
		}
		for _, other := range t.senses[:min(len(t.senses), 2)] {
			switch {
			case !t.described && t.role == plainWord && other.share >= threshold && c.s.isPart(p, other.profile):
				fit = max(fit, ownPartFit)
			case !t.described && (p.distanceTo(other.concept) > 0 || t.role == plainWord && c.s.isPart(p, other.profile)):
				fit = max(fit, namedKindFit)
			case t.role == plainWord && (c.s.mentions(mentions, t.word) || c.s.mentionsKind(mentions, other)):
				fit = max(fit, mentionFit)
			}
		}
	}
	for i, t := range c.r.tokens {
		if i < h.start || i >= h.end {
			consider(t)
		}
	}
	for _, t := range c.r.folders {
		consider(t)
	}
	return fit
}

// mentions reports whether a definition's nouns include w. Its links don't tell a word's senses apart.
func (s *Suggester) mentions(nouns []kb.Concept, w *word) bool {
	return slices.ContainsFunc(w.senses, func(x sense) bool { return slices.Contains(nouns, x.concept) })
}

// mentionsKind reports whether a definition's nouns include the word for what a likely substance is
// a kind of: a tank for gases, beside oxygen.
func (s *Suggester) mentionsKind(nouns []kb.Concept, x sense) bool {
	return x.share >= threshold && s.lexFile(x) == substances && slices.ContainsFunc(s.taxonomy.Parents(x.concept), func(parent kb.Concept) bool {
		word := s.taxonomy.Words(parent)[0]
		return slices.ContainsFunc(nouns, func(c kb.Concept) bool { return slices.Contains(s.taxonomy.Words(c), word) }) && !s.broad(parent)
	})
}

// A scene sums up the other assets, each read on its own.
type scene struct {
	names []string
	// near holds, for a concept, a few head words whose concepts lie at or just below it.
	near map[kb.Concept][]string
	// domains holds the head words of each lexicographer file.
	domains map[string]map[string]bool
	heads   int
}

// A sceneKey tells most scenes apart without reading all of their names.
type sceneKey struct {
	size                int
	first, middle, last string
}

// nearness is how far above a concept its close relatives meet.
const nearness = 3

// mostRelatives is how many of them count.
const mostRelatives = 2

// sceneOf returns nil for no names. A caller that asks about every asset of one
// scene passes the same names each time, so recent scenes are kept.
func (s *Suggester) sceneOf(assets []string) (*scene, error) {
	if len(assets) == 0 {
		return nil, nil
	}
	key := sceneKey{len(assets), assets[0], assets[len(assets)/2], assets[len(assets)-1]}
	if known, ok := s.scenes.get(key); ok && slices.Equal(known.names, assets) {
		return known, nil
	}
	sc := &scene{names: slices.Clone(assets), near: map[kb.Concept][]string{}, domains: map[string]map[string]bool{}}
	for _, name := range assets {
		r, err := s.read(name, nil)
		if err != nil {
			return nil, err
		}
		s.overruleSense(r)
		if len(r.meanings) == 0 {
			continue
		}
		m := r.meanings[0]
		text := s.headText(m)
		domain := s.taxonomy.LexFile(m.concept)
		if sc.domains[domain] == nil {
			sc.domains[domain] = map[string]bool{}
		}
		if !sc.domains[domain][text] {
			sc.domains[domain][text] = true
			sc.heads++
		}
		for _, c := range s.surroundings(m.profile) {
			if words := sc.near[c]; len(words) <= mostRelatives && !slices.Contains(words, text) {
				sc.near[c] = append(words, text)
			}
		}
	}
	s.scenes.put(key, sc)
	return sc, nil
}

// headText is the word that names a meaning.
func (s *Suggester) headText(m meaning) string {
	if m.word == nil {
		return s.label(m.concept)
	}
	return m.word.text
}

// surroundings lists the narrow concepts at and just above p, and those that its definition mentions.
func (s *Suggester) surroundings(p *profile) []kb.Concept {
	var concepts []kb.Concept
	for _, a := range p.ancestors {
		if a.distance <= nearness && !s.broad(a.concept) {
			concepts = append(concepts, a.concept)
		}
	}
	for _, c := range s.taxonomy.Links(p.concept, glossMention) {
		if !s.broad(c) {
			concepts = append(concepts, c)
		}
	}
	return concepts
}

// Lexicographer files.
const (
	artifacts  = "noun.artifact" // It fills every scene, and so tells nothing of one.
	animals    = "noun.animal"
	bodies     = "noun.body"
	substances = "noun.substance"
	foods      = "noun.food"
	plants     = "noun.plant"
	tops       = "noun.Tops"
)

// fit is the factor on one sense of w. Assets named by w itself have no say.
func (sc *scene) fit(s *Suggester, w *word, p *profile) float64 {
	if sc == nil {
		return 1
	}
	relatives := make([]string, 0, mostRelatives)
	for _, c := range s.surroundings(p) {
		for _, text := range sc.near[c] {
			if text != w.text && len(relatives) < mostRelatives && !slices.Contains(relatives, text) {
				relatives = append(relatives, text)
			}
		}
	}
	fit := math.Pow(sceneFit, float64(len(relatives)))
	if domain := s.taxonomy.LexFile(p.concept); domain != artifacts {
		others := len(sc.domains[domain])
		if sc.domains[domain][w.text] {
			others--
		}
		fit = max(fit, 1+domainFit*float64(others)/float64(max(sc.heads, 1)))
	}
	return fit
}
