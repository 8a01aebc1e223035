package library

import (
	"strings"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
)

// A Resolver finds the verb that the name of an action or a goal stands for. It is safe for concurrent use once
// its aliases have been added.
type Resolver struct {
	lib      *Library
	taxonomy *kb.Taxonomy
	aliases  map[string]string // From the key of a game's command to the name of its verb.
	resolved cache.Map[string, *Verb]
}

const (
	maxCachedVerbs = 256
	maxVerbWords   = 4 // in a phrasal verb
)

// NewResolver returns a Resolver with no aliases.
func NewResolver(lib *Library) *Resolver {
	return &Resolver{lib: lib, taxonomy: lib.Taxonomy, aliases: map[string]string{}, resolved: cache.Map[string, *Verb]{Limit: maxCachedVerbs}}
}

// AddAlias makes a game's command mean a verb, which may be an earlier alias. It reports whether that verb exists.
func (r *Resolver) AddAlias(command, meant string) bool {
	delete(r.aliases, VerbKey(command))
	if further, ok := r.aliases[VerbKey(meant)]; ok {
		meant = further
	}
	exists := len(r.resolveUncached(meant).senses) > 0 || r.lib.verbs[VerbKey(meant)] != nil
	r.aliases[VerbKey(command)] = meant
	return exists
}

// Resolve returns the verb for a name. It is never nil; see [Verb.Known].
func (r *Resolver) Resolve(name string) *Verb {
	if v, ok := r.resolved.Get(name); ok {
		return v
	}
	v := r.resolveUncached(name)
	r.resolved.Put(strings.Clone(name), v)
	return v
}

func (r *Resolver) resolveUncached(name string) *Verb {
	if meant, ok := r.aliases[VerbKey(name)]; ok {
		name = meant
	}
	if v := r.lib.verbs[VerbKey(name)]; v != nil {
		return v
	}
	if c, ok := r.taxonomy.Lookup(name); ok && r.taxonomy.POS(c) == kb.Verb {
		return r.englishVerb(r.lib.Label(c), []kb.Concept{c})
	}
	// The longest run of words that is a verb: OnPickUp, sit_on, cmd_open_door.
	words := strings.Split(names.Key(name), "_")
	for n := min(len(words), maxVerbWords); n > 0; n-- {
		var found *Verb
		for i := 0; i+n <= len(words); i++ {
			text := strings.Join(words[i:i+n], "_")
			forms := append(r.taxonomy.BaseForms(text, kb.Verb), text)
			if v := r.lib.verbs[VerbKey(forms[0])]; v != nil {
				return v
			}
			if senses := r.lib.verbSenses(text); found == nil && len(senses) > 0 {
				found = r.englishVerb(forms[0], senses)
			}
		}
		if found != nil {
			return found
		}
	}
	return &Verb{Name: name}
}

func (r *Resolver) englishVerb(name string, senses []kb.Concept) *Verb {
	above := r.commonSenses(name, senses)
	if same := r.lib.verbWithSense(above); same != nil {
		return same
	}
	v := &Verb{Name: name, External: true, senses: senses[:min(len(senses), maxOwnSenses)]}
	for range maxMannerDepth {
		var parents []kb.Concept
		for _, c := range above {
			parents = append(parents, r.taxonomy.Parents(c)...)
		}
		// Only a library verb's first sense counts: watering is a way of giving, but not of handing over.
		for _, c := range parents {
			if broader := r.lib.verbWithSense([]kb.Concept{c}); broader != nil && broader.senses[0] == c && (broader.Afforded || broader.Wanted) {
				v.Role, v.Like = broader.Role, []SimilarVerb{{broader, mannerShare, true}}
				return v
			}
		}
		above = parents
	}
	return v
}

// commonSenses keeps those of a verb's senses that are not much rarer than its first.
func (r *Resolver) commonSenses(name string, senses []kb.Concept) []kb.Concept {
	const rarer = 5
	counted := r.taxonomy.Senses(name, kb.Verb)
	n := 1
	for n < min(len(senses), len(counted), maxSynonymSenses) && (counted[n].Count+1)*rarer > counted[0].Count {
		n++
	}
	return senses[:n]
}
