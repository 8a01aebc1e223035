package kb

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// NewTaxonomy compiles a lexicon: the concepts that [InLexFile] edges declare,
// their words, and every edge between two of them. It ignores other edges, and
// neither order nor repetition changes the result.
func NewTaxonomy(edges iter.Seq[Edge]) (*Taxonomy, error) {
	b := builder{entries: map[string]*entry{}}
	for e := range edges {
		if err := b.add(e); err != nil {
			return nil, err
		}
	}
	return b.compile()
}

// A builder gathers what the edges say until every concept is known.
type builder struct {
	entries    map[string]*entry
	irregulars []irregular
}

type entry struct {
	handle  Concept
	lexFile string
	frames  uint64
	words   []wordEntry
	links   []linkEntry
	formers []string
}

type wordEntry struct {
	place                int
	spelling             string
	number, count, lexID int
}

type linkEntry struct {
	relation Relation
	to       *entry
}

func (b *builder) entry(id string) *entry {
	en := b.entries[id]
	if en == nil {
		en = &entry{}
		b.entries[id] = en
	}
	return en
}

func (b *builder) add(e Edge) error {
	if err := b.read(e); err != nil {
		return fmt.Errorf("the edge %s %s %.80s: %w", e.Start, e.Relation, e.End, err)
	}
	return nil
}

func (b *builder) read(e Edge) error {
	if e.Relation == IrregularFormOf {
		_, form, pos := SplitTerm(e.Start)
		_, base, _ := SplitTerm(e.End)
		if form == "" || base == "" || len(pos) != 1 || !strings.Contains(posLetters, pos) {
			return errors.New("want two terms with a part of speech, such as /c/en/geese/n")
		}
		b.irregulars = append(b.irregulars, irregular{form, base, POS(strings.Index(posLetters, pos))})
		return nil
	}
	if _, ok := parseID(e.Start); !ok || e.Relation == HasGloss {
		return nil
	}
	en := b.entry(e.Start)
	if _, ok := parseID(e.End); ok {
		en.links = append(en.links, linkEntry{e.Relation, b.entry(e.End)})
		return nil
	}
	text, _ := literalText(e.End)
	switch e.Relation {
	case InLexFile:
		if text == "" || en.lexFile != "" && en.lexFile != text {
			return errors.New("want one lexicographer file for each concept")
		}
		en.lexFile = text
	case HasWord:
		w, ok := parseWordEntry(text)
		if !ok {
			return errors.New(`want place, spelling, sense number, count and lex_id, such as "1 chair 1 35 0"`)
		}
		en.words = append(en.words, w)
	case HasFrame:
		n, err := strconv.ParseUint(text, 10, 6)
		if err != nil {
			return errors.New("want a frame number from 0 to 63")
		}
		en.frames |= 1 << n
	case HasFormerID:
		if _, ok := parseID(text); !ok {
			return errors.New("want a concept's id")
		}
		en.formers = append(en.formers, text)
	}
	return nil
}

func parseWordEntry(text string) (wordEntry, bool) {
	fields := strings.Split(text, " ")
	ok := len(fields) == 5 && fields[1] != ""
	if !ok {
		return wordEntry{}, false
	}
	number := func(i, bits int) int {
		n, err := strconv.ParseUint(fields[i], 10, bits)
		ok = ok && err == nil
		return int(n)
	}
	w := wordEntry{number(0, 15), fields[1], number(2, 15), number(3, 31), number(4, 16)}
	return w, ok
}

func (w wordEntry) String() string {
	return fmt.Sprintf("%d %s %d %d %d", w.place, w.spelling, w.number, w.count, w.lexID)
}

var errTooManyNames = fmt.Errorf("a lexicon can have at most %d relations and lexicographer files", math.MaxInt16)

func (b *builder) compile() (*Taxonomy, error) {
	maps.DeleteFunc(b.entries, func(_ string, en *entry) bool { return en.lexFile == "" })
	ids := slices.Sorted(maps.Keys(b.entries))
	words, lexFiles, relations := map[string]int{}, map[string]int{}, map[Relation]int{}
	for c, id := range ids {
		en := b.entries[id]
		parsed, _ := parseID(id)
		if parsed.number == 0 || !validNode(id) {
			return nil, fmt.Errorf("%s: want an id in lower case, numbered from 01", id)
		}
		if len(en.words) == 0 {
			return nil, fmt.Errorf("%s has no %s edge", id, HasWord)
		}
		en.handle = Concept(c)
		words[parsed.word], lexFiles[en.lexFile] = 0, 0
		for _, w := range en.words {
			words[normalize(w.spelling)] = 0
		}
		en.links = slices.DeleteFunc(en.links, func(l linkEntry) bool { return l.to.lexFile == "" })
		for _, l := range en.links {
			relations[l.relation] = 0
		}
	}
	if max(len(lexFiles), len(relations)) > math.MaxInt16 {
		return nil, errTooManyNames
	}
	delete(relations, IsA)
	delete(relations, InstanceOf)
	tb := tables{
		words:     assignIndexes(words),
		lexFiles:  assignIndexes(lexFiles),
		relations: assignIndexes(relations, IsA, InstanceOf),
	}
	for _, id := range ids {
		en := b.entries[id]
		parsed, _ := parseID(id)
		tb.concepts = append(tb.concepts, conceptRow{
			frames: en.frames, word: int32(words[parsed.word]), number: int16(parsed.number),
			lexFile: uint16(lexFiles[en.lexFile]), pos: parsed.pos, satellite: parsed.satellite,
		})
		for _, w := range sortedSet(en.words, compareWords) {
			word := int32(words[normalize(w.spelling)])
			tb.senses = append(tb.senses, senseRow{en.handle, word, int32(w.count), int16(w.number), uint16(w.lexID)})
			tb.spellings = append(tb.spellings, w.spelling)
		}
		for _, l := range en.links {
			tb.links = append(tb.links, linkRow{en.handle, l.to.handle, uint16(relations[l.relation])})
		}
		for _, former := range sortedSet(en.formers, strings.Compare) {
			tb.formers = append(tb.formers, formerRow{former, en.handle})
		}
	}
	tb.links = sortedSet(tb.links, compareLinks)
	tb.irregulars = sortedSet(b.irregulars, func(a, b irregular) int {
		return cmp.Or(cmp.Compare(a.form, b.form), cmp.Compare(a.pos, b.pos), cmp.Compare(a.base, b.base))
	})
	t := tb.index()
	if c, deep := t.tooDeep(); deep {
		return nil, depthError(t.ID(c))
	}
	return t, nil
}

func compareWords(a, b wordEntry) int {
	return cmp.Or(a.place-b.place, cmp.Compare(a.spelling, b.spelling), a.number-b.number, a.count-b.count, a.lexID-b.lexID)
}

func compareLinks(a, b linkRow) int {
	return cmp.Or(cmp.Compare(a.relation, b.relation), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
}

// assignIndexes lists first and then the set's keys in order, and maps each to its index.
func assignIndexes[K cmp.Ordered](set map[K]int, first ...K) []K {
	keys := append(first, slices.Sorted(maps.Keys(set))...)
	for i, k := range keys {
		set[k] = i
	}
	return keys
}

// sortedSet sorts list in place and drops repeats.
func sortedSet[T comparable](list []T, compare func(a, b T) int) []T {
	slices.SortFunc(list, compare)
	return slices.Compact(list)
}
