package kb

import (
	_ "embed" // for the seed
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
)

//go:generate go test -run ^TestDebiansWordNetGivesTheSeed$ -update-seed

// seedData is WordNet 3.0 without its glosses. WordNet's licence is in the
// NOTICE file at the root of the module.
//
//go:embed wordnet.seed
var seedData []byte

var seedTaxonomy = sync.OnceValue(func() *Taxonomy {
	t, err := decodeTaxonomy(seedData)
	if err != nil {
		panic("kb: this binary was built with a bad seed: " + err.Error())
	}
	return t
})

// seedIrregulars are the seed's only edges that don't start at a concept.
var seedIrregulars = sync.OnceValue(func() *memoryLayer {
	var edges []Edge
	for _, ir := range seedTaxonomy().irregulars {
		sense := "/" + posLetters[ir.pos:ir.pos+1]
		edges = append(edges, Edge{Start: Term("en", ir.form) + sense, Relation: IrregularFormOf, End: Term("en", ir.base) + sense, Weight: 1})
	}
	return newMemoryLayer(edges)
})

// seedLayer shows the seed as the edges that it was compiled from.
type seedLayer struct{ t *Taxonomy }

func (l seedLayer) scan(s scan, yield func(Edge) bool) error {
	var edges []Edge
	switch {
	case s.onward:
		l.scanOnward(s, yield)
	case strings.HasPrefix(s.stem, "/"):
		if s.wants(IrregularFormOf) {
			edges = seedIrregulars().covered(s)
		}
	case strings.HasPrefix(s.stem, `"`):
		for c := range Concept(l.t.Len()) {
			edges = append(edges, slices.DeleteFunc(l.literals(c, s), func(e Edge) bool { return e.End != s.stem })...)
		}
		slices.SortFunc(edges, s.side.compare)
	default:
		if id, ok := parseID(s.stem); ok {
			if c, ok := l.t.exact(id); ok {
				edges = l.edges(c, s)
			}
		}
	}
	yieldWanted(edges, s, yield)
	return nil
}

// scanOnward merges the concepts, which are in order of id, with the irregular forms.
func (l seedLayer) scanOnward(s scan, yield func(Edge) bool) {
	irregulars := seedIrregulars().covered(s)
	first := sort.Search(l.t.Len(), func(c int) bool { return l.t.ID(Concept(c)) >= s.stem })
	for c := Concept(first); int(c) < l.t.Len(); c++ {
		if len(irregulars) > 0 && irregulars[0].Start < l.t.ID(c) {
			if !yieldWanted(irregulars, s, yield) {
				return
			}
			irregulars = nil
		}
		if !yieldWanted(l.edges(c, s), s, yield) {
			return
		}
	}
	yieldWanted(irregulars, s, yield)
}

// edges lists the wanted edges at one side of a concept, in order.
func (l seedLayer) edges(c Concept, s scan) []Edge {
	var edges []Edge
	links := &l.t.in
	if s.side == byStart {
		edges, links = l.literals(c, s), &l.t.out
	}
	for i := links.start[c]; i < links.start[c+1]; i++ {
		if r := l.t.relations[links.relations[i]]; s.wants(r) {
			e := Edge{Start: l.t.ID(c), Relation: r, End: l.t.ID(links.concepts[i]), Weight: 1}
			if s.side == byEnd {
				e.Start, e.End = e.End, e.Start
			}
			edges = append(edges, e)
		}
	}
	slices.SortFunc(edges, s.side.compare)
	return edges
}

func (l seedLayer) literals(c Concept, s scan) []Edge {
	var edges []Edge
	add := func(r Relation, text string) {
		edges = append(edges, Edge{Start: l.t.ID(c), Relation: r, End: Literal(text), Weight: 1})
	}
	if s.wants(InLexFile) {
		add(InLexFile, l.t.LexFile(c))
	}
	if s.wants(HasWord) {
		for i, row := range span(l.t.senses, l.t.wordStart, int(c)) {
			add(HasWord, wordEntry{i + 1, l.t.Words(c)[i], int(row.number), int(row.count), int(row.lexID)}.String())
		}
	}
	for n, frames := 0, l.t.concepts[c].frames; frames != 0 && s.wants(HasFrame); n, frames = n+1, frames>>1 {
		if frames&1 != 0 {
			add(HasFrame, strconv.Itoa(n))
		}
	}
	return edges
}
