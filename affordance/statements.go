package affordance

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kbd/kbd/kb"
)

// The links that the WordNet importer reads out of a noun's definition. Each
// ends at the first sense of a word.
const (
	glossUse     kb.Relation = "GlossUse"     // a verb: "used for cutting"
	glossDone    kb.Relation = "GlossDone"    // a verb: "worn on the head"
	glossDoes    kb.Relation = "GlossDoes"    // a verb: "someone who hunts"
	glossTrait   kb.Relation = "GlossTrait"   // an adjective: "a small portable lamp"
	glossAs      kb.Relation = "GlossAs"      // a noun: "used as a weapon"
	glossMention kb.Relation = "GlossMention" // a noun
)

// A statement ties a concept to a verb or, by IsA and GlossAs, to a noun that
// it is a kind of outside the taxonomy.
type statement struct {
	relation kb.Relation
	end      kb.Concept
	// withObject is set for "eating soup", which says nothing of what is eaten.
	withObject bool
	// trust is how likely the statement is about this sense of its word.
	trust float64
	// own is set for one of the game's own facts.
	own bool
	// usual is unset if it can't bear on any action that is judged by default, as most can't.
	usual bool
	// subject and source are for reasons.
	subject, source string
}

func (st statement) classifies() bool { return st.relation == kb.IsA || st.relation == glossAs }

// A force is what a statement adds to the log odds of a verb, by the verb's role.
type force [agentRole + 1]float64

var forces = map[kb.Relation]force{
	kb.ReceivesAction:    {anyRole: 3.8, objectRole: 3, placeRole: 2.2},
	glossDone:            {anyRole: 3.6, objectRole: 4.2},
	kb.UsedFor:           {anyRole: 3.6, objectRole: 1.2, placeRole: 2.6, agentRole: 2.4},
	glossUse:             {anyRole: 3.8, objectRole: 1.2, placeRole: 4},
	kb.CapableOf:         {anyRole: 2.8, placeRole: 1.8, agentRole: 3},
	glossDoes:            {anyRole: 3.4, placeRole: 3, agentRole: 4},
	kb.Derivation:        {anyRole: 3.6, objectRole: 1.5, placeRole: 2, agentRole: 4.4},
	glossAs:              {anyRole: 3.6, objectRole: 3.6, placeRole: 3.6, agentRole: 3.6},
	kb.IsA:               {anyRole: 3, objectRole: 3, placeRole: 3, agentRole: 3},
	kb.Desires:           {agentRole: 2.6},
	kb.NotReceivesAction: {anyRole: -3, objectRole: -3, placeRole: -3},
	kb.NotUsedFor:        {anyRole: -3, objectRole: -2, placeRole: -3},
	kb.NotCapableOf:      {anyRole: -1.5, agentRole: -3},
	kb.NotDesires:        {agentRole: -2.5},
}

var verbRelations = []kb.Relation{
	kb.CapableOf, kb.Desires, kb.NotCapableOf, kb.NotDesires, kb.NotReceivesAction, kb.NotUsedFor, kb.ReceivesAction, kb.UsedFor,
}

var termRelations = append([]kb.Relation{kb.IsA}, verbRelations...)

const (
	synonymTrust = 0.5 // of a statement about a concept's later word
	leastTrust   = 0.15
	mostSynonyms = 4
)

// statementsOf gathers what the sources say of one concept itself.
func (s *Suggester) statementsOf(p *profile) ([]statement, error) {
	if known := p.statements.Load(); known != nil {
		return *known, nil
	}
	var all []statement
	label := s.label(p.concept)
	for _, relation := range [...]kb.Relation{glossUse, glossDone, glossDoes, kb.Derivation} {
		for _, c := range s.taxonomy.Links(p.concept, relation) {
			if s.taxonomy.POS(c) == kb.Verb && (relation != kb.Derivation || !s.undergoes(p.concept, c)) {
				all = append(all, statement{relation: relation, end: c, trust: 1, subject: label, source: "WordNet"})
			}
		}
	}
	for _, c := range s.taxonomy.Links(p.concept, glossAs) {
		if s.addsClass(p, c) {
			all = append(all, statement{relation: glossAs, end: c, trust: 1, subject: label, source: "WordNet"})
		}
	}
	for _, n := range s.nodesOf(p) {
		err := s.withEdges(kb.Query{Start: n.node, Relations: n.relations}, func(edges []kb.Edge) {
			for _, e := range edges {
				if st, ok := s.statementFrom(e, n, p); ok && !slices.Contains(all, st) {
					all = append(all, st)
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for i := range all {
		all[i].usual = all[i].classifies() || s.usualVerbs()[all[i].end]
	}
	p.statements.Store(&all)
	return all, nil
}

var edgeBuffers = sync.Pool{New: func() any { return new([]kb.Edge) }}

// withEdges asks every source but WordNet, whose links the taxonomy has. use mustn't keep the slice.
func (s *Suggester) withEdges(q kb.Query, use func([]kb.Edge)) (err error) {
	buffer := edgeBuffers.Get().(*[]kb.Edge)
	defer edgeBuffers.Put(buffer)
	*buffer = (*buffer)[:0]
	for _, q.Source = range s.sources {
		// ConceptNet has terms only.
		if q.Source == conceptNet && !strings.HasPrefix(q.Start+q.End, "/") {
			continue
		}
		if *buffer, err = s.graph.AppendEdges(*buffer, q); err != nil {
			return fmt.Errorf("reading the knowledge base: %w", err)
		}
	}
	use(*buffer)
	return nil
}

// undergoes reports whether a noun is derived from a verb as employee is: as the one it is done to.
func (s *Suggester) undergoes(noun, verb kb.Concept) bool {
	return slices.ContainsFunc(s.taxonomy.Words(noun), func(word string) bool {
		root, ok := strings.CutSuffix(word, "ee")
		return ok && slices.ContainsFunc(s.taxonomy.Words(verb), func(w string) bool { return strings.HasPrefix(w, root) })
	})
}

// addsClass reports whether calling p a kind of c says anything new. It doesn't
// if c shares a word with an ancestor, which is then the sense that was meant.
func (s *Suggester) addsClass(p *profile, c kb.Concept) bool {
	words := s.taxonomy.Words(c)
	return !slices.ContainsFunc(p.ancestors, func(a ancestor) bool {
		return slices.ContainsFunc(s.taxonomy.Words(a.concept), func(w string) bool { return slices.Contains(words, w) })
	})
}

// A conceptNode is a node of the graph that stands for a concept.
type conceptNode struct {
	node, label string
	trust       float64
	relations   []kb.Relation
	// personal is set where the word for a thing names a person too, as chair does.
	personal bool
}

// nodesOf lists a concept's id and those of its words that often mean it.
func (s *Suggester) nodesOf(p *profile) []conceptNode {
	if len(s.sources) == 0 {
		return nil
	}
	nodes := []conceptNode{{s.taxonomy.ID(p.concept), s.label(p.concept), 1, verbRelations, false}}
	spellings := s.taxonomy.Words(p.concept)
	for i, spelling := range spellings[:min(len(spellings), mostSynonyms)] {
		w := s.word(strings.ToLower(spelling))
		for _, x := range w.senses {
			if x.profile != p || x.share < leastTrust {
				continue
			}
			// Even a word with other senses is mostly used of its likeliest.
			trust := min(1, 2*x.share)
			if i > 0 {
				trust *= synonymTrust
			}
			nodes = append(nodes, conceptNode{kb.Term("en", spelling), prose(spelling), trust, termRelations, w.person && !p.character})
		}
	}
	return nodes
}

func (s *Suggester) statementFrom(e kb.Edge, about conceptNode, p *profile) (statement, bool) {
	st := statement{relation: e.Relation, trust: about.trust, own: e.Source == kb.FactsSource, subject: about.label, source: sourceName(e)}
	if about.personal && !st.own && forces[e.Relation][objectRole] == 0 {
		return st, false // It is the person who does and wants things.
	}
	// A term's sense, where it has one, is "n" or as in "n/wn/artifact".
	_, _, sense := kb.SplitTerm(e.Start)
	if lexFile, ok := strings.CutPrefix(sense, "n/wn/"); sense != "" && sense[0] != 'n' || ok && "noun."+lexFile != s.taxonomy.LexFile(p.concept) {
		return st, false
	}
	language, text, _ := kb.SplitTerm(e.End)
	if language != "en" {
		c, ok := s.taxonomy.Lookup(e.End)
		st.end = c
		return st, ok && s.taxonomy.POS(c) == kb.Verb
	}
	if e.Relation == kb.IsA {
		w := s.entry(text)
		if w == nil || strings.HasPrefix(sense, "n/wn/") {
			return st, false
		}
		st.end, st.trust = w.senses[0].concept, st.trust*w.senses[0].share
		return st, s.addsClass(p, st.end)
	}
	ph := s.verbPhrase(text)
	st.end, st.withObject = ph.verb, ph.withObject
	return st, ph.ok
}

// conceptNet is the name that its importer gives that source.
const conceptNet = "conceptnet"

func sourceName(e kb.Edge) string {
	switch e.Source {
	case conceptNet:
		return "ConceptNet"
	case kb.FactsSource:
		return filepath.Base(e.Dataset)
	}
	return e.Source
}

type verbPhrase struct {
	verb           kb.Concept
	withObject, ok bool
}

// verbPhrase finds the verb that a term such as "sitting_down_on" or "to_cut_bread" starts with.
func (s *Suggester) verbPhrase(text string) verbPhrase {
	if ph, ok := s.phrases.get(text); ok {
		return ph
	}
	var ph verbPhrase
	words := strings.Split(text, "_")
	for len(words) > 1 && s.isFunctionWord(words[0]) {
		words = words[1:]
	}
	for n := min(2, len(words)); n > 0 && !ph.ok; n-- {
		if c, ok := s.firstVerbSense(strings.Join(words[:n], "_")); ok {
			ph = verbPhrase{verb: c, withObject: len(words) > n, ok: true}
		}
	}
	s.phrases.put(strings.Clone(text), ph)
	return ph
}

func (s *Suggester) isFunctionWord(text string) bool {
	return slices.ContainsFunc(s.library.rules[text], func(r *namingRule) bool { return r.role == linkWord }) &&
		len(s.taxonomy.BaseForms(text, kb.Verb)) == 0
}

func (s *Suggester) firstVerbSense(text string) (kb.Concept, bool) {
	forms := s.taxonomy.BaseForms(text, kb.Verb)
	if len(forms) == 0 {
		return 0, false
	}
	return s.taxonomy.Senses(forms[0], kb.Verb)[0].Concept, true
}

var wordings = map[kb.Relation]string{
	glossUse:      "%s is defined by its use: to %s",
	glossDone:     "%s is defined by what one does to it: %s",
	glossDoes:     "%s is defined by what it does: %s",
	kb.Derivation: "%s shares its root with the verb %s",
}

// reason words a statement. It gives the verb that was asked about and never the
// rest of the edge, so that ConceptNet's offensive phrases are not shown.
func (s *Suggester) reason(st *statement, v *verb) string {
	if st.classifies() {
		return st.source + ": " + st.subject + " can be a kind of " + s.label(st.end)
	}
	if wording, ok := wordings[st.relation]; ok {
		return st.source + ": " + fmt.Sprintf(wording, st.subject, prose(v.name))
	}
	return st.source + ": " + st.subject + " " + string(st.relation) + " " + prose(v.name)
}
