package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// A Statement links a concept to a verb, as in "knife UsedFor cut". By IsA and GlossAs it links it to a noun that
// the taxonomy doesn't have above it.
type Statement struct {
	Relation kb.Relation
	Object   kb.Concept
	// WithObject is set for "eating soup", which says nothing of what is eaten.
	WithObject bool
	// Trust is how likely the statement is about this sense of its word.
	Trust float64
	// IsFact is set for one of the game's own facts.
	IsFact bool
	// forDefaults is set if it can bear on a default action. Most can't.
	forDefaults bool
	// subject and source are for reasons.
	subject, source string
}

// Classifies reports whether the statement's object is a noun that the concept is a kind of.
func (st Statement) Classifies() bool { return st.Relation == kb.IsA || st.Relation == library.GlossAs }

var verbRelations = []kb.Relation{
	kb.CapableOf, kb.Desires, kb.NotCapableOf, kb.NotDesires, kb.NotReceivesAction, kb.NotUsedFor, kb.ReceivesAction, kb.UsedFor,
}

// agentRelations say what a thing does or wants.
var agentRelations = []kb.Relation{kb.CapableOf, kb.Desires, kb.NotCapableOf, kb.NotDesires}

var termRelations = append([]kb.Relation{kb.IsA}, verbRelations...)

const (
	synonymTrust = 0.5 // For a statement about any but a concept's first word.
	minTrust     = 0.15
	maxSynonyms  = 4
)

// StatementsOf gathers what the sources say of one concept itself.
func (g *Gatherer) StatementsOf(p *library.Profile) ([]Statement, error) {
	if known := g.statements.Get(p.Concept); known != nil {
		return *known, nil
	}
	var all []Statement
	label := g.lib.Label(p.Concept)
	for _, relation := range [...]kb.Relation{library.GlossUse, library.GlossDone, library.GlossDoes, kb.Derivation} {
		for _, c := range g.taxonomy.Links(p.Concept, relation) {
			if g.taxonomy.POS(c) == kb.Verb && (relation != kb.Derivation || !g.isPatientOf(p.Concept, c)) {
				all = append(all, Statement{Relation: relation, Object: c, Trust: 1, subject: label, source: "WordNet"})
			}
		}
	}
	for _, c := range g.taxonomy.Links(p.Concept, library.GlossAs) {
		if g.addsClass(p, c) {
			all = append(all, Statement{Relation: library.GlossAs, Object: c, Trust: 1, subject: label, source: "WordNet"})
		}
	}
	for _, n := range g.nodesOf(p) {
		err := g.withEdges(kb.Query{Start: n.node, Relations: n.relations}, func(edges []kb.Edge) {
			for _, e := range edges {
				if st, ok := g.statementFrom(e, n, p); ok && !slices.Contains(all, st) {
					all = append(all, st)
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for i := range all {
		all[i].forDefaults = all[i].Classifies() || g.defaultSenses()[all[i].Object]
	}
	g.statements.Put(p.Concept, &all)
	return all, nil
}

// isPatientOf reports whether a noun names the one that a verb is done to, as employee does for employ.
func (g *Gatherer) isPatientOf(noun, verb kb.Concept) bool {
	return slices.ContainsFunc(g.taxonomy.Words(noun), func(word string) bool {
		root, ok := strings.CutSuffix(word, "ee")
		return ok && slices.ContainsFunc(g.taxonomy.Words(verb), func(w string) bool { return strings.HasPrefix(w, root) })
	})
}

// addsClass reports whether calling p a kind of c says anything new. It doesn't
// if c shares a word with an ancestor, which is then the sense that was meant.
func (g *Gatherer) addsClass(p *library.Profile, c kb.Concept) bool {
	words := g.taxonomy.Words(c)
	return !slices.ContainsFunc(p.Ancestors, func(a library.Ancestor) bool {
		return slices.ContainsFunc(g.taxonomy.Words(a.Concept), func(w string) bool { return slices.Contains(words, w) })
	})
}

func (g *Gatherer) statementFrom(e kb.Edge, about conceptNode, p *library.Profile) (Statement, bool) {
	st := Statement{Relation: e.Relation, Trust: about.trust, IsFact: e.Source == kb.FactsSource, subject: about.label, source: SourceName(e)}
	if about.personal && !st.IsFact && slices.Contains(agentRelations, e.Relation) {
		return st, false // It is the person who does and wants things.
	}
	// A term's sense, where it has one, is "n" or as in "n/wn/artifact".
	_, _, sense := kb.SplitTerm(e.Start)
	if lexFile, ok := strings.CutPrefix(sense, "n/wn/"); sense != "" && sense[0] != 'n' || ok && "noun."+lexFile != g.taxonomy.LexFile(p.Concept) {
		return st, false
	}
	language, text, _ := kb.SplitTerm(e.End)
	if language != "en" {
		c, ok := g.taxonomy.Lookup(e.End)
		st.Object = c
		return st, ok && g.taxonomy.POS(c) == kb.Verb
	}
	if e.Relation == kb.IsA {
		w := g.lexicon.Noun(text)
		if w == nil || strings.HasPrefix(sense, "n/wn/") {
			return st, false
		}
		st.Object, st.Trust = w.Senses[0].Concept, st.Trust*w.Senses[0].Share
		return st, g.addsClass(p, st.Object)
	}
	ph := g.verbPhraseOf(text)
	st.Object, st.WithObject = ph.Verb, ph.withObject
	return st, ph.OK
}

// A verbPhrase is the verb that a term starts with, if OK is set.
type verbPhrase struct {
	Verb           kb.Concept
	withObject, OK bool
}

// verbPhraseOf finds the verb that a term such as "sitting_down_on" or "to_cut_bread" starts with.
func (g *Gatherer) verbPhraseOf(text string) verbPhrase {
	if ph, ok := g.phrases.Get(text); ok {
		return ph
	}
	var ph verbPhrase
	words := strings.Split(text, "_")
	for len(words) > 1 && g.isFunctionWord(words[0]) {
		words = words[1:]
	}
	for n := min(2, len(words)); n > 0 && !ph.OK; n-- {
		if c, ok := g.firstVerbSense(strings.Join(words[:n], "_")); ok {
			ph = verbPhrase{Verb: c, withObject: len(words) > n, OK: true}
		}
	}
	g.phrases.Put(strings.Clone(text), ph)
	return ph
}

func (g *Gatherer) isFunctionWord(text string) bool {
	return slices.ContainsFunc(g.lib.Rules[text], func(r *library.NamingRule) bool { return r.Role == library.LinkWord }) &&
		len(g.taxonomy.BaseForms(text, kb.Verb)) == 0
}

func (g *Gatherer) firstVerbSense(text string) (kb.Concept, bool) {
	forms := g.taxonomy.BaseForms(text, kb.Verb)
	if len(forms) == 0 {
		return 0, false
	}
	return g.taxonomy.Senses(forms[0], kb.Verb)[0].Concept, true
}

var reasonFormats = map[kb.Relation]string{
	library.GlossUse:  "%s is defined by its use: to %s",
	library.GlossDone: "%s is defined by what one does to it: %s",
	library.GlossDoes: "%s is defined by what it does: %s",
	kb.Derivation:     "%s shares its root with the verb %s",
}

// Reason puts a statement into words. It gives the verb that was asked about and never the rest of the edge, so
// that ConceptNet's offensive phrases are not shown.
func (g *Gatherer) Reason(st *Statement, v *library.Verb) string {
	if st.Classifies() {
		return st.source + ": " + st.subject + " can be a kind of " + g.lib.Label(st.Object)
	}
	if wording, ok := reasonFormats[st.Relation]; ok {
		return st.source + ": " + fmt.Sprintf(wording, st.subject, library.Prose(v.Name))
	}
	return st.source + ": " + st.subject + " " + string(st.Relation) + " " + library.Prose(v.Name)
}
