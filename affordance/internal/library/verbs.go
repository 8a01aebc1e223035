package library

import (
	"slices"
	"strings"
	"sync"

	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
)

// A Verb is an action or a goal that can be scored.
type Verb struct {
	Name string
	// Number is its place among the default actions, counted from 1, or 0 if it isn't one.
	Number  int
	senses  []kb.Concept
	Role    VerbRole
	Like    []SimilarVerb
	Through *Verb
	Needs   *Verb
	Traits  []TraitWeight
	// Afforded and Wanted say whether some kind names it as an action, and as a goal.
	Afforded, Wanted, optional bool
	// External is set for an English verb that the library doesn't define.
	External bool
	// Own is set for a verb that a game defines, and the generic library doesn't.
	Own bool

	once     sync.Once
	matching map[kb.Concept]float64 // See [Library.VerbMatches].
}

// bit stands for the verb in a bit set. Verbs can share a bit, so a set can give false positives.
func (v *Verb) bit() uint64 { return 1 << (v.Number % 64) }

// A VerbRole is the part that an asset plays in a verb: an apple is the object of eat, and a chair the place of
// sit.
type VerbRole uint8

// The roles.
const (
	AnyRole VerbRole = iota
	ObjectRole
	PlaceRole
	// AgentRole is a character's, for a goal.
	AgentRole
)

var verbRoles = map[string]VerbRole{"object": ObjectRole, "place": PlaceRole}

// A SimilarVerb lends a share of its score to a verb that no kind names.
type SimilarVerb struct {
	Verb  *Verb
	Share float64
	// Manner is set if the one verb is a way of doing the other, which holds for goals too.
	Manner bool
}

// A TraitWeight is what an adjective in a concept's definition, such as edible, adds to a verb's log odds.
type TraitWeight struct {
	Adjective kb.Concept
	Shift     learned.Logit
}

// dependsOn reports whether scoring v needs the score of other.
func (v *Verb) dependsOn(other *Verb, seen map[*Verb]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	depends := func(next *Verb) bool { return next != nil && (next == other || next.dependsOn(other, seen)) }
	return depends(v.Needs) || depends(v.Through) || slices.ContainsFunc(v.Like, func(l SimilarVerb) bool { return depends(l.Verb) })
}

// VerbKey is the same for pick_up, PickUp and pickup.
func VerbKey(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, name))
}

// Limits on relating an English verb that the library lacks to one that it has.
const (
	maxSynonymSenses = 5 // How many of its commonest senses are compared with the library's verbs.
	maxMannerDepth   = 2
	mannerShare      = 0.85
	maxOwnSenses     = 2 // How many senses stand for a verb that states none.
)

// completeVerbs gives senses to the verbs that state none, and merges those that are only synonyms.
func (l *Library) completeVerbs() {
	for _, v := range l.allVerbs {
		if len(v.senses) == 0 {
			senses := l.verbSenses(names.Key(v.Name))
			v.senses = senses[:min(len(senses), maxOwnSenses)]
		}
	}
	// A verb with nothing but senses, such as a game's command, is an alias of the verb that has those senses.
	for _, v := range l.allVerbs {
		if v.Afforded || v.Wanted || len(v.Like) > 0 {
			continue
		}
		if same := l.verbWithSense(v.senses); same != nil && !same.dependsOn(v, map[*Verb]bool{}) {
			l.verbs[VerbKey(v.Name)] = same
		}
	}
}

func (l *Library) verbSenses(text string) []kb.Concept {
	var senses []kb.Concept
	if forms := l.Taxonomy.BaseForms(text, kb.Verb); len(forms) > 0 {
		for _, x := range l.Taxonomy.Senses(forms[0], kb.Verb) {
			senses = append(senses, x.Concept)
		}
	}
	return senses
}

// verbWithSense returns the verb that has the earliest of the senses, out of those that a kind or a like gives
// scores to. It may be nil.
func (l *Library) verbWithSense(senses []kb.Concept) *Verb {
	for _, c := range senses {
		for _, v := range l.allVerbs {
			if (v.Afforded || v.Wanted || len(v.Like) > 0) && slices.Contains(v.senses, c) {
				return v
			}
		}
	}
	return nil
}

// How well a verb in a statement matches the one asked about.
const (
	synonymMatch = 0.7
	mannerMatch  = 0.6
)

// VerbMatches maps verb concepts to how surely they mean v, from 0 to 1. Sources name a verb by a word alone,
// which is stored as that word's first sense, so the first senses of v's words are included.
func (l *Library) VerbMatches(v *Verb) map[kb.Concept]float64 {
	v.once.Do(func() {
		v.matching = map[kb.Concept]float64{}
		add := func(c kb.Concept, match float64) { v.matching[c] = max(v.matching[c], match) }
		addWord := func(text string, match float64) {
			if senses := l.verbSenses(text); len(senses) > 0 {
				add(senses[0], match)
			}
		}
		addWord(names.Key(v.Name), 1)
		for _, c := range v.senses {
			add(c, 1)
			addWord(l.Taxonomy.Words(c)[0], synonymMatch)
			for _, manner := range l.Taxonomy.Children(c) {
				add(manner, mannerMatch)
			}
		}
	})
	return v.matching
}

// LearnedAction returns what the model knows of an action, under its own name or a synonym's.
func (l *Library) LearnedAction(v *Verb) learned.Verb {
	found := l.Model.Action(names.Key(v.Name))
	for _, c := range v.senses {
		for _, word := range l.Taxonomy.Words(c) {
			if found == "" && v.External {
				found = l.Model.Action(word)
			}
		}
	}
	return found
}

// DefaultActionSenses returns the verb concepts that match any default action.
func (l *Library) DefaultActionSenses() map[kb.Concept]bool {
	usual := map[kb.Concept]bool{}
	for _, v := range l.allVerbs {
		if v.Number > 0 {
			for c := range l.VerbMatches(v) {
				usual[c] = true
			}
		}
	}
	return usual
}

// Known reports whether v is the library's or an English verb. Only a correction can suggest any other.
func (v *Verb) Known() bool { return len(v.senses) > 0 || v.Afforded || v.Wanted || len(v.Like) > 0 }

// A Purpose says whether a verb is scored as an action or as a goal.
type Purpose uint8

// The purposes.
const (
	AsAction Purpose = iota
	AsGoal
)
