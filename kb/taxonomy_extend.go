package kb

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// firstSense orders a word's meaning in a game before any of WordNet's.
const firstSense = -1

// extend returns t with the concepts, words and links that edges add. Handles
// keep their meaning. Edges at concepts that t lacks, and that they don't
// declare, are left out.
func (t *Taxonomy) extend(edges []Edge) (*Taxonomy, error) {
	b := builder{entries: map[string]*entry{}}
	for _, e := range edges {
		if err := b.add(e); err != nil {
			return nil, err
		}
	}
	if len(b.entries) == 0 {
		return t, nil
	}
	x := extension{base: t, tables: t.tables, newWords: map[string]int32{}}
	x.words, x.lexFiles, x.relations = slices.Clip(t.words), slices.Clip(t.lexFiles), slices.Clip(t.relations)
	x.concepts, x.links = slices.Clip(t.concepts), slices.Clip(t.links)
	ids := slices.Sorted(maps.Keys(b.entries))
	for _, id := range ids {
		x.declare(id, b.entries[id])
	}
	added := map[Concept][]wordEntry{}
	var links []linkRow
	for _, id := range ids {
		en := b.entries[id]
		if en.handle < 0 {
			continue
		}
		added[en.handle] = append(added[en.handle], en.words...)
		for _, l := range en.links {
			known := l.to.handle < 0 || int(en.handle) < t.Len() && slices.Contains(t.Links(en.handle, l.relation), l.to.handle)
			if !known {
				links = append(links, linkRow{en.handle, l.to.handle, uint16(intern(&x.relations, l.relation))})
			}
		}
	}
	if max(len(x.relations), len(x.lexFiles)) > math.MaxInt16 {
		return nil, errTooManyNames
	}
	x.addLinks(sortedSet(links, compareLinks))
	x.addWords(added)
	extended := x.index()
	if c, deep := extended.tooDeep(); deep {
		return nil, withOrigin(edges, extended.ID(c), "", depthError(extended.ID(c)))
	}
	for _, l := range links {
		if l.relation <= instanceOfID && (l.from == l.to || extended.IsA(l.to, l.from)) {
			from, to := extended.ID(l.from), extended.ID(l.to)
			return nil, withOrigin(edges, from, to, fmt.Errorf("%s can't be a kind of %s, which is a kind of it", from, to))
		}
	}
	return extended, nil
}

// withOrigin prefixes err with where an edge was stated. An empty to matches any end.
func withOrigin(edges []Edge, from, to string, err error) error {
	if i := slices.IndexFunc(edges, func(e Edge) bool { return e.Start == from && nodeMatches(to, e.End) && e.Dataset != "" }); i >= 0 {
		return fmt.Errorf("%s: %w", edges[i].Dataset, err)
	}
	return err
}

// An extension is a copy of a taxonomy's tables that is being added to.
type extension struct {
	tables
	base     *Taxonomy
	newWords map[string]int32
}

func (x *extension) word(word string) int32 {
	w, ok := x.base.wordIndex.find(x.base.words, word)
	if !ok {
		if w, ok = x.newWords[word]; !ok {
			w = int32(len(x.words))
			x.words, x.newWords[word] = append(x.words, word), w
		}
	}
	return w
}

// intern finds a name's index in a list, adding it if need be.
func intern[T comparable](list *[]T, name T) int {
	if i := slices.Index(*list, name); i >= 0 {
		return i
	}
	*list = append(*list, name)
	return len(*list) - 1
}

// declare gives an entry its handle, or -1 if it is no concept.
func (x *extension) declare(id string, en *entry) {
	var ok bool
	if en.handle, ok = x.base.Lookup(id); ok {
		if en.lexFile != "" {
			en.words = nil // declaring a known concept again doesn't reorder its words' senses
		}
		return
	}
	if en.handle = -1; en.lexFile == "" || len(en.words) == 0 {
		return
	}
	parsed, _ := parseID(id)
	en.handle = Concept(len(x.concepts))
	x.concepts = append(x.concepts, conceptRow{
		frames: en.frames, word: x.word(parsed.word), number: int16(parsed.number),
		lexFile: uint16(intern(&x.lexFiles, en.lexFile)), pos: parsed.pos, satellite: parsed.satellite,
	})
}

// addLinks merges sorted links in, each ahead of the older ones of its relation.
func (x *extension) addLinks(links []linkRow) {
	old := x.links
	x.links = make([]linkRow, 0, len(old)+len(links))
	for _, l := range links {
		n, _ := slices.BinarySearchFunc(old, l.relation, func(row linkRow, r uint16) int { return cmp.Compare(row.relation, r) })
		x.links, old = append(append(x.links, old[:n]...), l), old[n:]
	}
	x.links = append(x.links, old...)
}

// addWords makes each added word mean its concept first.
func (x *extension) addWords(added map[Concept][]wordEntry) {
	x.senses = make([]senseRow, 0, len(x.base.senses)+len(added))
	x.spellings = make([]string, 0, cap(x.senses))
	for c := range Concept(len(x.concepts)) {
		from := len(x.senses)
		if int(c) < x.base.Len() {
			x.senses = append(x.senses, span(x.base.senses, x.base.wordStart, int(c))...)
			x.spellings = append(x.spellings, x.base.Words(c)...)
		}
		for _, w := range sortedSet(added[c], compareWords) {
			word := x.word(normalize(w.spelling))
			if i := slices.IndexFunc(x.senses[from:], func(s senseRow) bool { return s.word == word }); i >= 0 {
				x.senses[from+i].number = firstSense
				continue
			}
			x.senses = append(x.senses, senseRow{c, word, int32(w.count), firstSense, uint16(w.lexID)})
			x.spellings = append(x.spellings, w.spelling)
		}
	}
}
