package wordnet

import (
	"fmt"
	"strconv"

	"github.com/kbd/kbd/kb"
)

// forward maps the pointers that run the way of their relation, and backward
// those that mirror one. Both are read, in case a release has only one half of
// a pair. Other symbols, which later releases add, become "Pointer" and the symbol.
var (
	forward = map[string]kb.Relation{
		"@": kb.IsA, "@i": kb.InstanceOf, "#p": kb.PartOf, "#m": kb.MemberOf, "%s": kb.MadeOf,
		"+": kb.Derivation, "*": kb.Entails, ">": kb.Causes, "&": kb.SimilarTo, "$": kb.VerbGroup,
		"=": kb.Attribute, "!": kb.Antonym, "^": kb.SeeAlso, `\`: kb.PertainsTo, "<": kb.PertainsTo,
		";c": kb.TopicDomain, ";u": kb.UsageDomain, ";r": kb.Region,
	}
	backward = map[string]kb.Relation{
		"~": kb.IsA, "~i": kb.InstanceOf, "%p": kb.PartOf, "%m": kb.MemberOf, "#s": kb.MadeOf,
		"-c": kb.TopicDomain, "-u": kb.UsageDomain, "-r": kb.Region,
	}
)

func edge(start string, r kb.Relation, end string) kb.Edge {
	return kb.Edge{Start: start, Relation: r, End: end, Weight: 1}
}

// edge makes w the i'th word of a concept.
func (w word) edge(id string, i int) kb.Edge {
	return edge(id, kb.HasWord, kb.Literal(fmt.Sprintf("%d %s %d %d %d", i+1, w.spelling, w.number, w.count, w.lexID)))
}

// edges yields all the edges, some of them twice.
func (db *database) edges(yield func(kb.Edge) bool) {
	var batch []kb.Edge
	for _, s := range db.synsets {
		batch = db.appendEdges(batch[:0], s)
		for _, e := range batch {
			if !yield(e) {
				return
			}
		}
	}
	for _, e := range db.others {
		if !yield(e) {
			return
		}
	}
}

func (db *database) appendEdges(edges []kb.Edge, s *synset) []kb.Edge {
	say := func(r kb.Relation, text string) { edges = append(edges, edge(s.id, r, kb.Literal(text))) }
	say(kb.InLexFile, s.lexFile)
	if s.gloss != "" {
		say(kb.HasGloss, s.gloss)
	}
	for i, w := range s.words {
		edges = append(edges, w.edge(s.id, i))
	}
	for _, frame := range s.frames {
		say(kb.HasFrame, strconv.Itoa(frame))
	}
	for _, id := range s.formerIDs {
		say(kb.HasFormerID, id)
	}
	for _, p := range s.pointers {
		other := db.at[p.to].id
		if r, ok := backward[p.symbol]; ok {
			edges = append(edges, edge(other, r, s.id))
		} else if r, ok := forward[p.symbol]; ok {
			edges = append(edges, edge(s.id, r, other))
		} else {
			edges = append(edges, edge(s.id, kb.Relation("Pointer"+p.symbol), other))
		}
	}
	return edges
}
