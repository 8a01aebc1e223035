package kb

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
)

// tables are a taxonomy's facts, as they are saved. Everything else in a
// Taxonomy is an index over them, rebuilt on loading.
type tables struct {
	words      []string // normalized
	lexFiles   []string
	relations  []Relation // the first two are IsA and InstanceOf
	concepts   []conceptRow
	senses     []senseRow // by concept, then by place in it
	spellings  []string   // beside senses
	links      []linkRow  // by relation
	irregulars []irregular
	formers    []formerRow
}

const (
	isAID = iota
	instanceOfID
)

type conceptRow struct {
	frames    uint64
	word      int32 // of the id
	number    int16 // of the id
	lexFile   uint16
	pos       POS
	satellite bool
}

type senseRow struct {
	concept Concept
	word    int32
	count   int32
	number  int16 // orders the word's senses; 0 leaves this one out
	lexID   uint16
}

type linkRow struct {
	from, to Concept
	relation uint16
}

type irregular struct {
	form, base string
	pos        POS
}

type formerRow struct {
	id      string
	concept Concept
}

func (tb tables) index() *Taxonomy {
	t := &Taxonomy{
		tables:     tb,
		relationID: make(map[Relation]uint16, len(tb.relations)),
		bases:      make(map[string][]irregular, len(tb.irregulars)),
		formerIDs:  make(map[string]Concept, len(tb.formers)),
	}
	// Every command waits for this, and the indexes don't depend on one another.
	var parts sync.WaitGroup
	defer parts.Wait()
	parts.Go(t.indexSenses)
	parts.Go(func() { t.wordIndex = newWordIndex(tb.words) })
	parts.Go(func() { t.out = newAdjacency(len(tb.concepts), tb.links, false) })
	parts.Go(func() { t.in = newAdjacency(len(tb.concepts), tb.links, true) })
	for id, r := range tb.relations {
		t.relationID[r] = uint16(id)
	}
	for _, ir := range tb.irregulars {
		t.bases[ir.form] = append(t.bases[ir.form], ir)
	}
	for _, f := range tb.formers {
		id, _ := parseID(f.id)
		id.satellite = false
		t.formerIDs[id.String()] = f.concept
	}
	t.idList = make([]Concept, len(tb.concepts))
	t.idStart = countingSort(len(tb.words), len(tb.concepts),
		func(i int) int { return int(tb.concepts[i].word) },
		func(i int, at int32) { t.idList[at] = Concept(i) })
	return t
}

func (t *Taxonomy) indexSenses() {
	t.wordStart = countingSort(len(t.concepts), len(t.senses),
		func(i int) int { return int(t.senses[i].concept) }, func(int, int32) {})

	unlisted := len(t.words) * posCount
	rows := make([]int32, len(t.senses))
	t.senseStart = countingSort(unlisted+1, len(t.senses), func(i int) int {
		s := t.senses[i]
		if s.number == 0 {
			return unlisted
		}
		return int(s.word)*posCount + int(t.concepts[s.concept].pos)
	}, func(i int, at int32) { rows[at] = int32(i) })
	for slot := range unlisted {
		if same := span(rows, t.senseStart, slot); len(same) > 1 {
			slices.SortStableFunc(same, func(a, b int32) int { return int(t.senses[a].number) - int(t.senses[b].number) })
		}
	}
	t.senseList = make([]Sense, len(rows))
	for at, i := range rows {
		t.senseList[at] = Sense{t.senses[i].concept, t.senses[i].count}
	}
}

// countingSort is a stable counting sort of n items into slots. It tells place where
// each item goes, and returns where each slot starts, then where the last ends.
func countingSort(slots, n int, slotOf func(i int) int, place func(i int, at int32)) []int32 {
	start := make([]int32, slots+2)
	for i := range n {
		start[slotOf(i)+2]++
	}
	for s := 2; s < len(start); s++ {
		start[s] += start[s-1]
	}
	for i := range n {
		next := &start[slotOf(i)+1]
		place(i, *next)
		*next++
	}
	return start[:slots+1]
}

// span returns one slot of a grouped list, which append can't overwrite.
func span[T any](list []T, start []int32, slot int) []T {
	return list[start[slot]:start[slot+1]:start[slot+1]]
}

// adjacency lists each concept's neighbours in order of relation.
type adjacency struct {
	start     []int32
	relations []uint16
	concepts  []Concept
}

func newAdjacency(concepts int, links []linkRow, backward bool) adjacency {
	a := adjacency{relations: make([]uint16, len(links)), concepts: make([]Concept, len(links))}
	ends := func(i int) (near, far Concept) {
		if backward {
			return links[i].to, links[i].from
		}
		return links[i].from, links[i].to
	}
	a.start = countingSort(concepts, len(links), func(i int) int {
		near, _ := ends(i)
		return int(near)
	}, func(i int, at int32) {
		_, a.concepts[at] = ends(i)
		a.relations[at] = links[i].relation
	})
	return a
}

// between returns c's neighbours by the relations first to last.
func (a *adjacency) between(c Concept, first, last uint16) []Concept {
	relations := span(a.relations, a.start, int(c))
	lo, _ := slices.BinarySearch(relations, first)
	hi, _ := slices.BinarySearch(relations, last+1)
	return span(a.concepts, a.start, int(c))[lo:hi:hi]
}

// wordIndex is an open hash table of positions in a word list. It is built at
// every start, and holds neither pointers nor copies of the words.
type wordIndex struct {
	seed maphash.Seed
	// Each slot has a position + 1 in its low bits, and in the rest some of the
	// word's hash, so that a miss seldom has to read a word.
	slots []uint32
}

func newWordIndex(words []string) wordIndex {
	x := wordIndex{maphash.MakeSeed(), make([]uint32, 2<<bits.Len(uint(len(words))))}
	for w, word := range words {
		at, tag, mask := x.hash(word)
		for x.slots[at] != 0 {
			at = (at + 1) & mask
		}
		x.slots[at] = tag | uint32(w+1)
	}
	return x
}

func (x *wordIndex) hash(word string) (at, tag, mask uint32) {
	h, mask := uint32(maphash.String(x.seed, word)), uint32(len(x.slots)-1)
	return h & mask, h &^ mask, mask
}

func (x *wordIndex) find(words []string, word string) (int32, bool) {
	for at, tag, mask := x.hash(word); x.slots[at] != 0; at = (at + 1) & mask {
		if w := x.slots[at]&mask - 1; x.slots[at]&^mask == tag && words[w] == word {
			return int32(w), true
		}
	}
	return 0, false
}
