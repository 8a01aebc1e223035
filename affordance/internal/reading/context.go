package reading

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// Factors on a sense's share, for what else is in the name, its folders or the scene.
const (
	namedKindFit    = 12.0   // another word names what it is a kind or a part of: food_kiwi
	ownPartFit      = 3000.0 // another word plainly names what it is a part of, however seldom it is modelled alone: Pistol_Magazine
	mentionFit      = 3.0    // its definition has another word of the name: baseball_bat
	sceneFit        = 3.0    // for each close relative in the scene
	domainFit       = 4      // at most, if all of the scene is animals, foods or the like
	lifelessFit     = 0.2    // a character, though a word says that it is none
	bodyFit         = 0.1    // a part of the body by a nickname, right after an artifact: oven_mitts
	folderErrorRate = 0.1    // A folder's hint is wrong at least this often.
)

// A nameContext is what surrounds the head of a name: the other words, the folders and the scene.
type nameContext struct {
	reader   *Reader
	r        *Reading
	scene    *Scene
	hints    []hint
	lifeless bool
}

type hint struct {
	concepts   []kb.Concept
	confidence float64
	token      int // Or -1, for a folder.
}

func (rd *Reader) contextOf(r *Reading, scene *Scene) nameContext {
	c := nameContext{reader: rd, r: r, scene: scene}
	for i, t := range r.Tokens {
		for _, rule := range t.Rules {
			if t.trailing {
				continue
			}
			// A later word narrows an earlier one: SM_Chr_Attachment_Hat is no character.
			if len(rule.Hints) > 0 {
				c.hints = append(c.hints[:0], hint{rule.Hints, rule.Confidence, i})
			}
			c.lifeless = c.lifeless || rule.Lifeless
		}
	}
	for _, t := range r.folders {
		for _, rule := range t.Rules {
			if len(rule.Hints) > 0 && len(c.hints) == 0 {
				c.hints = append(c.hints, hint{rule.Hints, min(rule.Confidence, 1-folderErrorRate), -1})
			}
		}
	}
	return c
}

// fallback returns the concept that a word such as Chr or Wep stands for when no other is understood.
func (c *nameContext) fallback() (kb.Concept, bool) {
	if len(c.hints) == 0 || c.hints[0].token < 0 || c.r.Tokens[c.hints[0].token].Role != library.NoiseWord {
		return 0, false
	}
	return c.hints[0].concepts[0], true
}

// satisfiesHint reports whether a head is a plain noun of the sort that the name's hint asks for, as Nun is in
// SK_Chr_Nun. The hint's own concept is then not needed as a fallback.
func (c *nameContext) satisfiesHint(h head, senses []lexicon.Sense) bool {
	t := c.r.Tokens[h.start]
	return len(c.hints) > 0 && len(senses) > 0 && t.isNoun() && !t.trailing && c.matchesHint(c.hints[0], senses[0])
}

// matchesHint reports whether a sense lies below one of a hint's concepts. If there are several and the first is a
// character, any character matches, since WordNet doesn't have robots or drivers below person.
func (c *nameContext) matchesHint(h hint, x lexicon.Sense) bool {
	return slices.ContainsFunc(h.concepts, x.IsA) || x.Character && len(h.concepts) > 1 && c.reader.lib.Profile(h.concepts[0]).Character
}

// weigh adjusts the shares of a head's senses to the context, in place. The fit, from 0 to 1, is how well the best
// of them suits the hints.
func (c *nameContext) weigh(h head, senses []lexicon.Sense) (weighed []lexicon.Sense, fit float64) {
	afterThing := false
	if h.start > 0 && len(senses) > 1 {
		before := c.r.Tokens[h.start-1]
		afterThing = before.isNoun() && before.Senses[0].LexFile == library.LexArtifact && !before.Person
	}
	for i := range senses {
		x := &senses[i]
		suits := 1.0
		for _, hint := range c.hints {
			if (hint.token < h.start || hint.token >= h.end) && !c.matchesHint(hint, *x) {
				suits *= 1 - hint.confidence
			}
		}
		if afterThing && c.reader.isBodyNickname(h.word, *x) {
			x.Share *= bodyFit
		}
		if c.lifeless && x.Character {
			x.Share *= lifelessFit
		}
		x.Share *= suits
		if x.Share > lexicon.MinShare {
			fit = max(fit, suits)
		}
		if len(senses) > 1 {
			x.Share *= c.wordsFit(h, x.Profile) * c.reader.fitInScene(c.scene, h.word, x.Profile)
		}
	}
	return lexicon.Normalized(senses), fit
}

func (c *nameContext) wordsFit(h head, p *library.Profile) float64 {
	fit := 1.0
	mentions := c.reader.taxonomy.Links(p.Concept, library.GlossMention)
	consider := func(t Token) {
		if t.Role == library.NoiseWord || t.Role == library.LinkWord || t.Word == h.word {
			return
		}
		for _, other := range t.Senses[:min(len(t.Senses), 2)] {
			switch {
			case !t.trailing && t.Role == library.PlainWord && other.Share >= library.Threshold && c.reader.isPart(p, other.Profile):
				fit = max(fit, ownPartFit)
			case !t.trailing && (p.DistanceTo(other.Concept) > 0 || t.Role == library.PlainWord && c.reader.isPart(p, other.Profile)):
				fit = max(fit, namedKindFit)
			case t.Role == library.PlainWord && (c.reader.mentions(mentions, t.Word) || c.reader.mentionsKind(mentions, other)):
				fit = max(fit, mentionFit)
			}
		}
	}
	for i, t := range c.r.Tokens {
		if i < h.start || i >= h.end {
			consider(t)
		}
	}
	for _, t := range c.r.folders {
		consider(t)
	}
	return fit
}

// mentions reports whether a definition's nouns include w in any sense, since those links aren't disambiguated.
func (rd *Reader) mentions(nouns []kb.Concept, w *lexicon.Word) bool {
	return slices.ContainsFunc(w.Senses, func(x lexicon.Sense) bool { return slices.Contains(nouns, x.Concept) })
}

// mentionsKind reports whether x is a substance whose parent is among a definition's nouns. In Oxygen_Tank, that
// favours the tank that is defined as holding gases.
func (rd *Reader) mentionsKind(nouns []kb.Concept, x lexicon.Sense) bool {
	return x.Share >= library.Threshold && x.LexFile == library.LexSubstance && slices.ContainsFunc(rd.taxonomy.Parents(x.Concept), func(parent kb.Concept) bool {
		word := rd.taxonomy.Words(parent)[0]
		return slices.ContainsFunc(nouns, func(c kb.Concept) bool { return slices.Contains(rd.taxonomy.Words(c), word) }) && !rd.lib.IsBroad(parent)
	})
}
