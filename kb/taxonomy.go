package kb

import (
	"fmt"
	"slices"
	"strings"
)

// A Concept is a handle on one meaning. Handles run from 0 to [Taxonomy.Len]-1,
// so they can index a slice, and hold only for the taxonomy that gave them:
// save a concept's [Taxonomy.ID] instead.
type Concept int32

// POS is a part of speech.
type POS uint8

// The parts of speech. Adjective includes WordNet's satellites.
const (
	Noun POS = iota
	Verb
	Adjective
	Adverb
)

const (
	posLetters = "nvar"
	posCount   = len(posLetters)
)

func (p POS) String() string {
	if p > Adverb {
		return fmt.Sprintf("POS(%d)", p)
	}
	return [...]string{"noun", "verb", "adjective", "adverb"}[p]
}

// A Sense is one meaning of a word.
type Sense struct {
	Concept Concept
	// Count is how often the word had this meaning in WordNet's tagged texts.
	Count int32
}

// A Taxonomy holds words, concepts and the links between concepts. It never
// changes. Slices that its methods return are shared unless the method says
// otherwise: don't modify them.
//
// Words may be given in any case, with spaces or underscores; lower case with
// underscores is the quickest.
type Taxonomy struct {
	tables

	wordIndex  wordIndex
	relationID map[Relation]uint16
	senseStart []int32 // by word and part of speech, into senseList
	senseList  []Sense
	wordStart  []int32 // by concept, into senses and spellings
	idStart    []int32 // by word, into idList
	idList     []Concept
	out, in    adjacency
	bases      map[string][]irregular // by inflected form
	formerIDs  map[string]Concept
}

// Len returns the number of concepts.
func (t *Taxonomy) Len() int { return len(t.concepts) }

// Senses returns the meanings of a base form, commonest first, after any that
// the game's own facts give it. It doesn't undo inflection: see [Taxonomy.BaseForms].
func (t *Taxonomy) Senses(word string, pos POS) []Sense {
	w, ok := t.wordIndex.find(t.words, normalize(word))
	if !ok || pos > Adverb {
		return nil
	}
	return t.sensesOf(w, pos)
}

func (t *Taxonomy) sensesOf(w int32, pos POS) []Sense {
	slot := int(w)*posCount + int(pos)
	return span(t.senseList, t.senseStart, slot)
}

// Lookup finds a concept by an id such as "chair.n.01". Ids are WordNet 3.0's
// whichever release is imported. As in NLTK, any word of a concept can name
// it, so "couch.n.01" finds sofa.n.01.
func (t *Taxonomy) Lookup(id string) (Concept, bool) {
	parsed, ok := parseID(normalize(id))
	if !ok {
		return 0, false
	}
	if c, ok := t.exact(parsed); ok || parsed.number == 0 {
		return c, ok
	}
	// Sense numbers move between releases, so only the seed can count them.
	seed := seedTaxonomy()
	senses := seed.Senses(parsed.word, parsed.pos)
	if parsed.number > len(senses) {
		return 0, false
	}
	return t.exact(seed.id(senses[parsed.number-1].Concept))
}

func (t *Taxonomy) exact(id conceptID) (Concept, bool) {
	if w, ok := t.wordIndex.find(t.words, id.word); ok {
		for _, c := range span(t.idList, t.idStart, int(w)) {
			if row := t.concepts[c]; row.pos == id.pos && int(row.number) == id.number {
				return c, true
			}
		}
	}
	if len(t.formerIDs) == 0 {
		return 0, false
	}
	id.satellite = false
	c, ok := t.formerIDs[id.String()]
	return c, ok
}

// ID returns a concept's lasting name: its first word, part of speech and sense
// number in WordNet 3.0. A game's own concepts have the number 00.
func (t *Taxonomy) ID(c Concept) string { return t.id(c).String() }

func (t *Taxonomy) id(c Concept) conceptID {
	row := t.concepts[c]
	return conceptID{t.words[row.word], row.pos, row.satellite, int(row.number)}
}

// Own reports whether the game's own facts define the concept.
func (t *Taxonomy) Own(c Concept) bool { return t.concepts[c].number == 0 }

// POS returns a concept's part of speech.
func (t *Taxonomy) POS(c Concept) POS { return t.concepts[c].pos }

// Words returns a concept's synonyms, at least one, as WordNet spells them:
// with underscores, and with capitals in proper names.
func (t *Taxonomy) Words(c Concept) []string { return span(t.spellings, t.wordStart, int(c)) }

// LexFile returns the lexicographer file of a concept, a coarse class such as
// "noun.artifact" or "verb.consumption". A game's own concept has its siblings'.
func (t *Taxonomy) LexFile(c Concept) string { return t.lexFiles[t.concepts[c].lexFile] }

// Links returns the concepts that c points to by a relation: with [PartOf], the
// wholes that it is part of.
func (t *Taxonomy) Links(c Concept, r Relation) []Concept {
	id, ok := t.relationID[r]
	if !ok {
		return nil
	}
	return t.out.between(c, id, id)
}

// Backlinks returns the concepts that point to c by a relation: with [PartOf], its parts.
func (t *Taxonomy) Backlinks(c Concept, r Relation) []Concept {
	id, ok := t.relationID[r]
	if !ok {
		return nil
	}
	return t.in.between(c, id, id)
}

// Parents returns what c is a kind or an instance of. Some releases of WordNet
// have a cycle here, so a walk upward has to remember where it has been.
func (t *Taxonomy) Parents(c Concept) []Concept { return t.out.between(c, isAID, instanceOfID) }

// Children returns the kinds and instances of c.
func (t *Taxonomy) Children(c Concept) []Concept { return t.in.between(c, isAID, instanceOfID) }

// Search returns a new slice of up to limit words that start with prefix and
// sort after the word after, in byte order. A limit of 0 means all.
func (t *Taxonomy) Search(prefix, after string, limit int) []string {
	prefix = normalize(prefix)
	var found []string
	for w, word := range t.words {
		if strings.HasPrefix(word, prefix) && word > after && t.senseStart[w*posCount] < t.senseStart[(w+1)*posCount] {
			found = append(found, word)
		}
	}
	slices.Sort(found)
	if limit > 0 && len(found) > limit {
		found = found[:limit]
	}
	return found
}
