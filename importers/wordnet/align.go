package wordnet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/kb"
)

// Sense numbers, and so ids, move between releases. align gives each synset
// the id of the reference's concept that it continues, so that an id written
// in a library or a correction keeps its meaning:
//
//   - a concept that was merged into another leaves its id there as a former id;
//   - a concept that was dropped is carried over, after the release's own senses;
//   - a new synset is numbered past every sense that the reference has for its word.
//
// A copy without sense counts or exception lists gets the reference's.
func (db *database) align(reference *kb.Graph) error {
	old := reference.Taxonomy()
	byLemma := map[lemmaKey][]*synset{}
	for _, s := range db.synsets {
		for _, w := range s.words {
			if key := (lemmaKey{w.lemma(), s.pos}); w.number > 0 {
				byLemma[key] = append(byLemma[key], s)
			}
		}
	}
	lexIDs, err := lexIDsOf(reference)
	if err != nil {
		return err
	}
	successors := db.inheritIDs(old, db.matches(old, lexIDs, byLemma))
	if err := db.retain(reference, lexIDs, successors, byLemma); err != nil {
		return err
	}
	if db.hasExceptions {
		return nil
	}
	irregulars, err := reference.Edges(kb.Query{Relations: []kb.Relation{kb.IrregularFormOf}, Source: kb.WordNetSource})
	db.others = append(db.others, irregulars...)
	return err
}

// A wordPlace is a concept's i'th word.
type wordPlace struct {
	concept kb.Concept
	i       int
}

// lexIDsOf finds the numbers, other than 0, that tell a word from the same word
// elsewhere in its lexicographer file. They are the stable part of a sense key.
func lexIDsOf(reference *kb.Graph) (map[wordPlace]int, error) {
	edges, err := reference.Edges(kb.Query{Relations: []kb.Relation{kb.HasWord}, Source: kb.WordNetSource})
	lexIDs := map[wordPlace]int{}
	for _, e := range edges {
		entry := strings.Trim(e.End, `"`)
		first, last := fields{rest: entry}, fields{rest: entry[strings.LastIndexByte(entry, ' ')+1:]}
		if lexID := last.number("lex_id", 10); lexID > 0 {
			c, _ := reference.Taxonomy().Lookup(e.Start)
			lexIDs[wordPlace{c, first.number("place", 10) - 1}] = lexID
		}
	}
	return lexIDs, err
}

type lemmaKey struct {
	lemma string
	pos   kb.POS
}

// A profile is what tells a synset from others with one of its words.
type profile struct {
	lemmas     []string
	keys       []string // what a sense key holds
	neighbours []string // the first word of each
}

// profileLinks are the pointers that a profile follows.
var profileLinks = []kb.Relation{kb.IsA, kb.InstanceOf, kb.SimilarTo, kb.PartOf, kb.MemberOf, kb.Antonym, kb.Derivation, kb.PertainsTo}

func (p *profile) addWord(spelling, lexFile string, lexID int, head string) {
	lemma := strings.ToLower(spelling)
	p.lemmas, p.keys = append(p.lemmas, lemma), append(p.keys, fmt.Sprint(lemma, " ", lexFile, " ", lexID, " ", head))
}

func (db *database) profile(s *synset) profile {
	var p profile
	head := ""
	for _, ptr := range s.pointers {
		name := db.at[ptr.to].words[0].lemma()
		if slices.Contains(profileLinks, forward[ptr.symbol]) || slices.Contains(profileLinks, backward[ptr.symbol]) {
			p.neighbours = append(p.neighbours, name)
		}
		if s.satellite && forward[ptr.symbol] == kb.SimilarTo && (head == "" || name < head) {
			head = name
		}
	}
	for _, w := range s.words {
		p.addWord(w.spelling, s.lexFile, w.lexID, head)
	}
	return p.sorted()
}

func conceptProfile(t *kb.Taxonomy, lexIDs map[wordPlace]int, c kb.Concept) profile {
	var p profile
	id, head := t.ID(c), ""
	satellite := id[strings.LastIndexByte(id, '.')-1] == 's'
	for _, r := range profileLinks {
		linked := t.Links(c, r)
		if r != kb.PertainsTo { // the only one with no pointer back
			linked = slices.Concat(linked, t.Backlinks(c, r))
		}
		for _, other := range linked {
			name := strings.ToLower(t.Words(other)[0])
			if p.neighbours = append(p.neighbours, name); satellite && r == kb.SimilarTo && (head == "" || name < head) {
				head = name
			}
		}
	}
	for i, spelling := range t.Words(c) {
		p.addWord(spelling, t.LexFile(c), lexIDs[wordPlace{c, i}], head)
	}
	return p.sorted()
}

func (p profile) sorted() profile {
	for _, list := range []*[]string{&p.lemmas, &p.keys, &p.neighbours} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return p
}

// overlap is the share of two sorted sets that both have.
func overlap(a, b []string) float64 {
	both := 0
	for _, s := range a {
		if _, found := slices.BinarySearch(b, s); found {
			both++
		}
	}
	return float64(both) / float64(max(1, len(a)+len(b)-both))
}

type match struct {
	concept kb.Concept
	synset  *synset
	score   float64
	// continues says that a sense of the concept lives on in the synset.
	continues bool
}

// matches pairs each concept with the synsets that might continue it, likeliest
// first. Sense keys mostly last, but some were reused, so words and neighbours count too.
func (db *database) matches(old *kb.Taxonomy, lexIDs map[wordPlace]int, byLemma map[lemmaKey][]*synset) []match {
	profiles := make(map[*synset]profile, len(db.synsets))
	for _, s := range db.synsets {
		profiles[s] = db.profile(s)
	}
	var matches []match
	var candidates []*synset
	for c := range kb.Concept(old.Len()) {
		candidates = candidates[:0]
		for _, spelling := range old.Words(c) {
			for _, s := range byLemma[lemmaKey{strings.ToLower(spelling), old.POS(c)}] {
				if !slices.Contains(candidates, s) {
					candidates = append(candidates, s)
				}
			}
		}
		if len(candidates) == 0 {
			continue
		}
		was := conceptProfile(old, lexIDs, c)
		for _, s := range candidates {
			is := profiles[s]
			keys, words, neighbours := overlap(was.keys, is.keys), overlap(was.lemmas, is.lemmas), overlap(was.neighbours, is.neighbours)
			if keys > 0 || neighbours >= 0.25 || words == 1 && (len(was.lemmas) > 1 || len(candidates) == 1) {
				m := match{c, s, keys + words + neighbours + neighbours, keys > 0 || len(candidates) == 1}
				if s.id == old.ID(c) {
					m.score += 0.01 // a tie goes to the synset that kept its number
				}
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches
}

// inheritIDs gives the synsets their ids. It returns, for each of the reference's concepts, the synset that
// continues it or nil.
func (db *database) inheritIDs(old *kb.Taxonomy, matches []match) []*synset {
	successors := make([]*synset, old.Len())
	named := make(map[*synset]bool, len(db.synsets))
	for _, m := range matches {
		if successors[m.concept] == nil && !named[m.synset] {
			successors[m.concept], named[m.synset], m.synset.id = m.synset, true, old.ID(m.concept)
			if !db.hasCounts {
				m.synset.inheritCounts(old, m.concept)
			}
		}
	}
	for _, m := range matches {
		if successors[m.concept] == nil && m.continues {
			successors[m.concept], m.synset.formerIDs = m.synset, append(m.synset.formerIDs, old.ID(m.concept))
		}
	}
	used := map[lemmaKey]int{}
	for _, s := range db.synsets {
		if key := (lemmaKey{s.words[0].lemma(), s.pos}); !named[s] {
			used[key]++
			s.id = s.idWith(len(old.Senses(key.lemma, key.pos)) + used[key])
		}
	}
	return successors
}

func (s *synset) inheritCounts(old *kb.Taxonomy, c kb.Concept) {
	for i, w := range s.words {
		for _, sense := range old.Senses(w.spelling, s.pos) {
			if sense.Concept == c {
				s.words[i].count = int(sense.Count)
			}
		}
	}
}

// retain carries over the concepts that no synset continues, with the links that start at them.
func (db *database) retain(reference *kb.Graph, lexIDs map[wordPlace]int, successors []*synset, byLemma map[lemmaKey][]*synset) error {
	old := reference.Taxonomy()
	for c := range kb.Concept(old.Len()) {
		if successors[c] != nil {
			continue
		}
		db.retained++
		edges, err := reference.Edges(kb.Query{Start: old.ID(c), Source: kb.WordNetSource})
		if err != nil {
			return err
		}
		for _, e := range edges {
			if other, ok := old.Lookup(e.End); ok && successors[other] != nil {
				e.End = successors[other].id
			}
			if e.Relation != kb.HasWord {
				db.others = append(db.others, e)
			}
		}
		for i, spelling := range old.Words(c) {
			w := word{spelling: spelling, lexID: lexIDs[wordPlace{c, i}]}
			senses := old.Senses(spelling, old.POS(c))
			repeat := slices.ContainsFunc(old.Words(c)[:i], func(earlier string) bool { return strings.EqualFold(earlier, spelling) })
			if n := slices.IndexFunc(senses, func(s kb.Sense) bool { return s.Concept == c }); n >= 0 && !repeat {
				w.number, w.count = len(byLemma[lemmaKey{w.lemma(), old.POS(c)}])+n+1, int(senses[n].Count)
			}
			db.others = append(db.others, w.edge(old.ID(c), i))
		}
	}
	return nil
}
