// Package lookup answers questions about the knowledge in the API's wire types,
// so that the command line and the server say the same. A mistake in a question
// comes back as an *api.Problem.
package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/kb"
)

func problem(code api.Code, format string, args ...any) error {
	return &api.Problem{Code: code, Detail: fmt.Sprintf(format, args...)}
}

var partsOfSpeech = []kb.POS{kb.Noun, kb.Verb, kb.Adjective, kb.Adverb}

// cut takes a page from the front of a list, and reports whether more follows. A limit of 0 takes all.
func cut[T any](list []T, limit int) (page []T, more bool) {
	if limit > 0 && len(list) > limit {
		return list[:limit], true
	}
	return list, false
}

// Words searches by word or by prefix.
func Words(g *kb.Graph, q api.WordQuery) (api.Words, error) {
	t, parts := g.Taxonomy(), partsOfSpeech
	if q.POS != "" {
		i := slices.IndexFunc(parts, func(p kb.POS) bool { return p.String() == q.POS })
		if i < 0 {
			return api.Words{}, problem(api.CodeInvalid, "the part of speech is %q, want noun, verb, adjective or adverb", q.POS)
		}
		parts = parts[i : i+1]
	}
	if (q.Word == "") == (q.Prefix == "") {
		return api.Words{}, problem(api.CodeInvalid, "give either a word or a prefix")
	}
	var words []string
	found := map[string][]kb.POS{}
	if q.Prefix != "" {
		words = t.Search(q.Prefix, q.After, 0)
	}
	for _, pos := range parts {
		if q.Prefix == "" {
			words = t.BaseForms(q.Word, pos)
		}
		for _, word := range words {
			if word > q.After && len(t.Senses(word, pos)) > 0 {
				found[word] = append(found[word], pos)
			}
		}
	}
	words, more := cut(slices.Sorted(maps.Keys(found)), q.Limit)
	page := api.Words{Words: make([]api.Word, len(words))}
	for i, word := range words {
		page.Words[i].Word = word
		for _, pos := range found[word] {
			for _, sense := range t.Senses(word, pos) {
				c, err := describe(g, sense.Concept)
				if err != nil {
					return api.Words{}, err
				}
				page.Words[i].Senses = append(page.Words[i].Senses, c)
			}
		}
		if more {
			page.Next = word
		}
	}
	return page, nil
}

func describe(g *kb.Graph, c kb.Concept) (api.Concept, error) {
	t := g.Taxonomy()
	gloss, err := g.Gloss(c)
	out := api.Concept{ID: t.ID(c), POS: t.POS(c).String(), Words: t.Words(c), LexFile: t.LexFile(c), Parents: []string{}, Gloss: gloss}
	for _, parent := range t.Parents(c) {
		out.Parents = append(out.Parents, t.ID(parent))
	}
	return out, err
}

// find takes an id, or a word for its first sense in the first part of speech that has one.
func find(t *kb.Taxonomy, name string, parts []kb.POS) (kb.Concept, error) {
	if c, ok := t.Lookup(name); ok {
		return c, nil
	}
	for _, pos := range parts {
		if forms := t.BaseForms(name, pos); len(forms) > 0 {
			return t.Senses(forms[0], pos)[0].Concept, nil
		}
	}
	return 0, problem(api.CodeNotFound, "there is no concept or word %.80q", name)
}

// Concept describes a concept, given its id or a word.
func Concept(g *kb.Graph, name string) (api.Concept, error) {
	c, err := find(g.Taxonomy(), name, partsOfSpeech)
	if err != nil {
		return api.Concept{}, err
	}
	return describe(g, c)
}

// A Walk is one way from a concept to its relatives.
type Walk struct {
	Kinship api.Kinship
	Summary string
	from    func(*kb.Taxonomy, kb.Concept) []kb.Relative
}

// Walks each have a command and a route.
var Walks = []Walk{
	{api.KinshipAncestors, "List what a concept is a kind of", (*kb.Taxonomy).Ancestors},
	{api.KinshipDescendants, "List the kinds and instances of a concept", (*kb.Taxonomy).Descendants},
	{api.KinshipParts, "List a concept's parts, own and inherited", (*kb.Taxonomy).Parts},
	{api.KinshipMaterials, "List what a concept is made of, own and inherited", (*kb.Taxonomy).Materials},
	{api.KinshipStates, "List the values of an attribute, or an adjective and its opposites", (*kb.Taxonomy).States},
}

// Relatives lists what the walk finds from a concept, given its id or a word.
func (w Walk) Relatives(g *kb.Graph, name string, p api.Page) (api.Relatives, error) {
	t, parts := g.Taxonomy(), partsOfSpeech
	if w.Kinship == api.KinshipStates {
		parts = []kb.POS{kb.Adjective, kb.Noun, kb.Verb, kb.Adverb} // "open" is a noun as well
	}
	c, err := find(t, name, parts)
	if err != nil {
		return api.Relatives{}, err
	}
	type row struct {
		kb.Relative
		id string
	}
	compare := func(a, b row) int { return cmp.Or(a.Distance-b.Distance, strings.Compare(a.id, b.id)) }
	var after row
	if p.After != "" {
		distance, id, ok := strings.Cut(p.After, ":")
		if after.Distance, err = strconv.Atoi(distance); err != nil || !ok {
			return api.Relatives{}, problem(api.CodeInvalid, "%.40q is %v", p.After, kb.ErrBadCursor)
		}
		after.id = id
	}
	var rows []row
	for _, relative := range w.from(t, c) {
		if r := (row{relative, t.ID(relative.Concept)}); compare(r, after) > 0 {
			rows = append(rows, r)
		}
	}
	slices.SortFunc(rows, compare)
	rows, more := cut(rows, p.Limit)
	page := api.Relatives{Of: t.ID(c), Relatives: make([]api.Relative, len(rows))}
	for i, r := range rows {
		page.Relatives[i].Distance = r.Distance
		if page.Relatives[i].Concept, err = describe(g, r.Concept); err != nil {
			return api.Relatives{}, err
		}
		if more {
			page.Next = strconv.Itoa(r.Distance) + ":" + r.id
		}
	}
	return page, nil
}

// Query converts q, forgiving a relation in the wrong case, and refusing a source that the graph lacks.
func Query(g *kb.Graph, q api.EdgeQuery) (kb.Query, error) {
	out := kb.Query{Start: q.Start, End: q.End, Source: q.Source, After: q.After, Limit: q.Limit}
	if q.Source == "" && len(q.Relations) == 0 {
		return out, nil
	}
	var names []string
	spellings := map[string]kb.Relation{}
	for _, s := range g.Sources() {
		names = append(names, s.Name)
		for r := range s.Relations {
			spellings[string(r)] = r
			if folded := strings.ToLower(string(r)); r[0] != '<' && spellings[folded] != kb.Relation(folded) {
				spellings[folded] = r
			}
		}
	}
	if q.Source != "" && !slices.Contains(names, q.Source) {
		return out, problem(api.CodeNotFound, "there is no source %.80q, only %s", q.Source, strings.Join(names, ", "))
	}
	for _, list := range q.Relations {
		names := []string{list}
		if !strings.Contains(list, ":") { // an IRI can hold a comma
			names = strings.Split(list, ",")
		}
		for _, r := range names {
			r = strings.TrimSpace(r)
			out.Relations = append(out.Relations, cmp.Or(spellings[r], spellings[strings.ToLower(r)], kb.Relation(r)))
		}
	}
	return out, nil
}

// Edges finds a page of edges.
func Edges(g *kb.Graph, q api.EdgeQuery) (api.Edges, error) {
	query, err := Query(g, q)
	if err != nil {
		return api.Edges{}, err
	}
	if query.Limit > 0 {
		query.Limit++
	}
	edges, err := g.Edges(query)
	if errors.Is(err, kb.ErrBadCursor) {
		return api.Edges{}, problem(api.CodeInvalid, "%v", err)
	}
	edges, more := cut(edges, q.Limit)
	page := api.Edges{Edges: wireEdges(edges)}
	if more {
		page.Next = edges[len(edges)-1].Cursor()
	}
	return page, err
}

func wireEdges(edges []kb.Edge) []api.Edge {
	out := make([]api.Edge, len(edges))
	for i, e := range edges {
		out[i] = api.Edge{Start: e.Start, Relation: string(e.Relation), End: e.End, Source: e.Source, Dataset: e.Dataset, Weight: e.Weight}
	}
	return out
}

// Path finds a shortest chain of edges.
func Path(ctx context.Context, g *kb.Graph, q api.PathQuery) (api.Path, error) {
	query, err := Query(g, api.EdgeQuery{Relations: q.Relations})
	switch {
	case err != nil:
		return api.Path{}, err
	case len(q.Relations) == 0:
		query.Relations = []kb.Relation{kb.IsA, kb.InstanceOf}
	case slices.Contains(q.Relations, "any"):
		query.Relations = nil
	}
	edges, err := g.Path(ctx, kb.PathQuery{From: q.From, To: q.To, Relations: query.Relations})
	path := api.Path{Found: err == nil, Edges: wireEdges(edges)}
	switch {
	case errors.Is(err, kb.ErrNoPath):
		return path, nil
	case errors.Is(err, kb.ErrPathTooFar):
		return path, problem(api.CodeInvalid, "%v", err)
	}
	return path, err
}

// Sources converts a list of sources.
func Sources(sources []kb.Source) api.Sources {
	out := api.Sources{Sources: make([]api.Source, len(sources))}
	for i, s := range sources {
		relations := make(map[string]int64, len(s.Relations))
		for r, n := range s.Relations {
			relations[string(r)] = n
		}
		out.Sources[i] = api.Source{
			Name: s.Name, Release: s.Release, Origins: append([]string{}, s.Origins...),
			Imported: s.Imported, Edges: s.Edges, Relations: relations,
		}
	}
	return out
}
