package affordance

import (
	"slices"
	"strings"
	"sync"

	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
)

// A verb is an action or a goal that can be judged.
type verb struct {
	name string
	// number is its place among the actions that are judged by default, from 1, or 0.
	number int
	senses []kb.Concept
	role   verbRole
	like   []likeness
	within *verb
	needs  *verb
	signs  []sign
	// afforded and wanted say whether some kind names it as an action, and as a goal.
	afforded, wanted, optional bool
	// foreign is set for an English verb that the library doesn't define.
	foreign bool

	once     sync.Once
	matching map[kb.Concept]float64        // See [Suggester.matches].
	findings [2]memo[kb.Concept, *finding] // By purpose, where a dossier has no place for them.
}

// bit stands for the verb in a set. Those that aren't judged by default share one.
func (v *verb) bit() uint64 { return 1 << (v.number % 64) }

// A verbRole is the part that a thing which affords a verb plays in it.
type verbRole uint8

const (
	anyRole verbRole = iota
	objectRole
	placeRole
	// agentRole is a character's, for a goal.
	agentRole
)

var verbRoles = map[string]verbRole{"object": objectRole, "place": placeRole}

type likeness struct {
	verb  *verb
	share float64
	// manner is set if the one verb is a way of doing the other, which holds for goals too.
	manner bool
}

// A sign is an adjective in a definition, and what it adds to the log odds.
type sign struct {
	adjective kb.Concept
	shift     float64
}

// leansOn reports whether judging v needs other judged first.
func (v *verb) leansOn(other *verb, seen map[*verb]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	leans := func(next *verb) bool { return next != nil && (next == other || next.leansOn(other, seen)) }
	return leans(v.needs) || leans(v.within) || slices.ContainsFunc(v.like, func(l likeness) bool { return leans(l.verb) })
}

// verbKey is the same for pick_up, PickUp and pickup.
func verbKey(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, name))
}

// How a verb that the library lacks is tied to one that it has.
const (
	synonymSenses = 5 // of the verb's commonest senses may be a library verb's, or a way of doing one
	mannerDepth   = 2
	mannerShare   = 0.85
	ownSenses     = 2 // count as its meaning otherwise
)

// completeVerbs gives the library's verbs what their definitions leave out.
func (s *Suggester) completeVerbs() {
	for _, v := range s.library.verbList {
		if len(v.senses) == 0 {
			senses := s.verbSenses(names.Key(v.name))
			v.senses = senses[:min(len(senses), ownSenses)]
		}
	}
	// A game's own command, known only by its senses, is the verb that has them.
	for _, v := range s.library.verbList {
		if v.afforded || v.wanted || len(v.like) > 0 {
			continue
		}
		if same := s.verbWithSense(v.senses); same != nil && !same.leansOn(v, map[*verb]bool{}) {
			s.library.verbs[verbKey(v.name)] = same
		}
	}
}

func (s *Suggester) verbSenses(text string) []kb.Concept {
	var senses []kb.Concept
	if forms := s.taxonomy.BaseForms(text, kb.Verb); len(forms) > 0 {
		for _, x := range s.taxonomy.Senses(forms[0], kb.Verb) {
			senses = append(senses, x.Concept)
		}
	}
	return senses
}

// verbWithSense finds the library verb, with knowledge of its own, that has the earliest of the senses.
func (s *Suggester) verbWithSense(senses []kb.Concept) *verb {
	for _, c := range senses {
		for _, v := range s.library.verbList {
			if (v.afforded || v.wanted || len(v.like) > 0) && slices.Contains(v.senses, c) {
				return v
			}
		}
	}
	return nil
}

// verb resolves the name of an action or a goal. One that is no English verb has no senses.
func (s *Suggester) verb(name string) *verb {
	if v, ok := s.verbs.get(name); ok {
		return v
	}
	v := s.resolveVerb(name)
	s.verbs.put(strings.Clone(name), v)
	return v
}

func (s *Suggester) resolveVerb(name string) *verb {
	if meant, ok := s.overruled.verbs[verbKey(name)]; ok {
		name = meant
	}
	if v := s.library.verbs[verbKey(name)]; v != nil {
		return v
	}
	if c, ok := s.taxonomy.Lookup(name); ok && s.taxonomy.POS(c) == kb.Verb {
		return s.englishVerb(s.label(c), []kb.Concept{c})
	}
	// The longest run of words that is a verb: OnPickUp, sit_on, cmd_open_door.
	words := strings.Split(names.Key(name), "_")
	for n := min(len(words), longestCompound); n > 0; n-- {
		var found *verb
		for i := 0; i+n <= len(words); i++ {
			text := strings.Join(words[i:i+n], "_")
			forms := append(s.taxonomy.BaseForms(text, kb.Verb), text)
			if v := s.library.verbs[verbKey(forms[0])]; v != nil {
				return v
			}
			if senses := s.verbSenses(text); found == nil && len(senses) > 0 {
				found = s.englishVerb(forms[0], senses)
			}
		}
		if found != nil {
			return found
		}
	}
	return &verb{name: name}
}

func (s *Suggester) englishVerb(name string, senses []kb.Concept) *verb {
	above := s.commonSenses(name, senses)
	if same := s.verbWithSense(above); same != nil {
		return same
	}
	v := &verb{name: name, foreign: true, senses: senses[:min(len(senses), ownSenses)]}
	for range mannerDepth {
		var parents []kb.Concept
		for _, c := range above {
			parents = append(parents, s.taxonomy.Parents(c)...)
		}
		// Only the chief meaning of a verb that kinds name: watering is a way of giving, but not of handing over.
		for _, c := range parents {
			if broader := s.verbWithSense([]kb.Concept{c}); broader != nil && broader.senses[0] == c && (broader.afforded || broader.wanted) {
				v.role, v.like = broader.role, []likeness{{broader, mannerShare, true}}
				return v
			}
		}
		above = parents
	}
	return v
}

// commonSenses keeps those of a verb's senses that are not much rarer than its first.
func (s *Suggester) commonSenses(name string, senses []kb.Concept) []kb.Concept {
	const rarer = 5
	counted := s.taxonomy.Senses(name, kb.Verb)
	n := 1
	for n < min(len(senses), len(counted), synonymSenses) && (counted[n].Count+1)*rarer > counted[0].Count {
		n++
	}
	return senses[:n]
}

// How well a verb in a statement matches the one asked about.
const (
	synonymMatch = 0.7
	mannerMatch  = 0.6
)

// matches maps verb concepts to how surely they mean v. A statement's verb is
// only a word, which stands as its first sense, so those are listed too.
func (s *Suggester) matches(v *verb) map[kb.Concept]float64 {
	v.once.Do(func() {
		v.matching = map[kb.Concept]float64{}
		add := func(c kb.Concept, match float64) { v.matching[c] = max(v.matching[c], match) }
		addWord := func(text string, match float64) {
			if senses := s.verbSenses(text); len(senses) > 0 {
				add(senses[0], match)
			}
		}
		addWord(names.Key(v.name), 1)
		for _, c := range v.senses {
			add(c, 1)
			addWord(s.taxonomy.Words(c)[0], synonymMatch)
			for _, manner := range s.taxonomy.Children(c) {
				add(manner, mannerMatch)
			}
		}
	})
	return v.matching
}

// findUsualVerbs gathers the concepts that match any of the actions judged by default.
func (s *Suggester) findUsualVerbs() map[kb.Concept]bool {
	usual := map[kb.Concept]bool{}
	for _, v := range s.library.verbList {
		if v.number > 0 {
			for c := range s.matches(v) {
				usual[c] = true
			}
		}
	}
	return usual
}

// KnowsVerb reports whether the name of an action or a goal is the library's,
// an English verb, or mapped to one. Any other is suggested only by a correction.
func (s *Suggester) KnowsVerb(name string) bool {
	v := s.verb(name)
	return len(v.senses) > 0 || v.afforded || v.wanted || len(v.like) > 0
}
