package kb

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/base/textfile"
)

// An interpreter turns facts into edges: between concepts, which extend the
// taxonomy, and between terms, like ConceptNet's.
type interpreter struct {
	t *Taxonomy
	// definitions holds the first fact that says what a word is.
	definitions map[string]fact
	meanings    map[string]meaning
	edges       []Edge
	depth       int // of the definitions that are being worked out
}

// A meaning is a concept that the taxonomy has, or one that the facts create.
type meaning struct {
	id      string // empty while it is being worked out
	created bool
	concept Concept // unless created
	lexFile string  // if created
}

func interpret(t *Taxonomy, facts []fact) (*memoryLayer, error) {
	in := interpreter{t: t, definitions: map[string]fact{}, meanings: map[string]meaning{}}
	var origins []string
	for _, f := range facts {
		intern(&origins, f.file)
		_, isID := parseID(f.subject)
		// "Means" decides, wherever it stands.
		if old, ok := in.definitions[f.subject]; !isID && (f.relation == IsA && !ok || f.relation == means && old.relation != means) {
			in.definitions[f.subject] = f
		}
	}
	var errs mistakes
	for _, f := range facts {
		if err := in.addFact(f); err != nil && !errs.add(f, err) {
			break
		}
	}
	l := newMemoryLayer(in.edges)
	l.origins = origins
	return l, errors.Join(errs...)
}

func (in *interpreter) add(f fact, start string, r Relation, end string) {
	in.edges = append(in.edges, Edge{Start: start, Relation: r, End: end, Dataset: f.place(), Weight: 1})
}

func (in *interpreter) addFact(f fact) error {
	if err := in.checkOneFact(f); err != nil {
		return err
	}
	relation, err := in.relation(f)
	if err != nil {
		return err
	}
	start, err := in.term(in.singular(f.subject), "/n")
	if err != nil {
		return err
	}
	end, err := in.term(f.object, "")
	if err != nil {
		return err
	}
	if f.relation != means || pathNode(start) != pathNode(end) {
		in.add(f, start, relation, end)
	}
	switch f.relation {
	case IsA, means:
		return in.link(f)
	case PartOf, MadeOf, HasA:
		_ = in.link(f) // with a word that is no concept, the edge between terms is all there is to say
	}
	return nil
}

// checkOneFact catches two facts in one sentence, which would otherwise make one odd name.
func (in *interpreter) checkOneFact(f fact) error {
	for _, name := range []string{f.subject, f.object} {
		if _, isID := parseID(name); isID || len(in.t.BaseForms(name, Noun)) > 0 { // "ball and chain"
			continue
		}
		for word := range strings.SplitSeq(name, "_") {
			if slices.Contains([]string{"and", "or", "but", "that", "which", "who"}, word) {
				return fmt.Errorf("%q has %q in it: write one fact a line", strings.ReplaceAll(name, "_", " "), word)
			}
		}
	}
	return nil
}

// link adds f as an edge between concepts.
func (in *interpreter) link(f fact) error {
	object, err := in.meaning(f.object)
	if err != nil {
		return err
	}
	subject, err := in.meaning(f.subject)
	switch {
	case err != nil:
		return err
	case f.relation == means && subject.id != object.id:
		return fmt.Errorf("%s already means %s", f.subject, subject.id)
	case f.relation == HasA:
		in.add(f, object.id, PartOf, subject.id)
	case f.relation == IsA && !subject.created && !object.created && in.t.IsA(subject.concept, object.concept):
	case f.relation != means:
		in.add(f, subject.id, f.relation, object.id)
	}
	return nil
}

// relation gives a fact's stored relation. A bare "is" can mean a kind or a property, and is an error unless it is
// clearly a property.
func (in *interpreter) relation(f fact) (Relation, error) {
	subject, object := strings.ReplaceAll(f.subject, "_", " "), strings.ReplaceAll(f.object, "_", " ")
	adjective := len(in.t.Senses(f.object, Adjective)) > 0
	_, defined := in.definitions[f.object]
	switch noun := defined || len(in.t.Senses(f.object, Noun)) > 0; {
	case f.relation == means:
		return Synonym, nil
	case f.relation == bareIs && (noun || !adjective):
		return "", fmt.Errorf("say which is meant: \"%s is a %s\" or \"%[1]s %[3]s %[2]s\"", subject, object, HasProperty)
	case f.relation == bareIs:
		return HasProperty, nil
	case f.relation == isNotA:
		return "", fmt.Errorf("facts can't take a kind away: say what %s is instead", subject)
	}
	return f.relation, nil
}

func (in *interpreter) term(name, sense string) (string, error) {
	if _, isID := parseID(name); !isID {
		return Term("en", name) + sense, nil
	}
	m, err := in.meaning(name)
	id, _ := parseID(m.id)
	return Term("en", strings.ReplaceAll(id.word, "/", "_")) + "/" + posLetters[id.pos:id.pos+1], err
}

func (in *interpreter) known(c Concept) meaning {
	return meaning{id: in.t.ID(c), concept: c}
}

// kindsLexFile is the lexicographer file for a new kind of m: the one that most of its kinds are in. For example,
// plant is in noun.Tops but its kinds are in noun.plant.
func (in *interpreter) kindsLexFile(m meaning) string {
	if m.created {
		return m.lexFile
	}
	best, counts := in.t.LexFile(m.concept), map[string]int{}
	for _, child := range in.t.Children(m.concept) {
		file := in.t.LexFile(child)
		if counts[file]++; counts[file] > counts[best] {
			best = file
		}
	}
	return best
}

// meaning finds or creates the concept that a word or id stands for.
func (in *interpreter) meaning(name string) (meaning, error) {
	if m, ok := in.meanings[name]; ok {
		if m.id == "" {
			return m, fmt.Errorf("%s is defined in a circle", name)
		}
		return m, nil
	}
	if in.depth > maxAncestors {
		return meaning{}, fmt.Errorf("the definitions that lead to %s are more than %d deep", name, maxAncestors)
	}
	in.meanings[name] = meaning{}
	in.depth++
	m, err := in.resolve(name)
	in.depth--
	if in.meanings[name] = m; err != nil {
		delete(in.meanings, name)
	}
	return m, err
}

func (in *interpreter) resolve(name string) (meaning, error) {
	if id, isID := parseID(name); isID {
		if c, ok := in.t.Lookup(name); ok {
			return in.known(c), nil
		}
		if m, err := in.meaning(id.word); err == nil && m.id == id.String() {
			return m, nil
		}
		return meaning{}, fmt.Errorf("there is no concept %s", name)
	}
	if singular := in.singular(name); singular != name {
		return in.meaning(singular)
	}
	if f, ok := in.definitions[name]; ok {
		return in.define(f)
	}
	if senses := in.t.Senses(name, Noun); len(senses) > 0 {
		return in.known(in.broadest(senses)), nil
	}
	word := strings.ReplaceAll(name, "_", " ")
	return meaning{}, fmt.Errorf("%q is an unknown noun: say what it is, as in \"%[1]s is a tool\"", word)
}

// singular returns the noun that name is the plural of, or else name.
func (in *interpreter) singular(name string) string {
	if _, defined := in.definitions[name]; defined {
		return name
	}
	if forms := in.t.BaseForms(name, Noun); len(forms) > 0 {
		return forms[0]
	}
	if forms := in.t.BaseForms(textfile.Unaccented(name), Noun); len(forms) > 0 {
		return forms[0] // WordNet spells café as cafe.
	}
	for _, e := range endings[Noun] {
		if stem, ok := strings.CutSuffix(name, e[0]); ok {
			if _, defined := in.definitions[stem+e[1]]; defined {
				return stem + e[1]
			}
		}
	}
	return name
}

// broadest picks the sense that things are most likely to be called kinds of:
// a common one with many kinds. WordNet's first sense of "plant" is a factory.
func (in *interpreter) broadest(senses []Sense) Concept {
	var best Concept
	bestScore := 0
	for _, s := range senses {
		if len(senses) == 1 || in.t.Own(s.Concept) {
			return s.Concept
		}
		if score := (int(s.Count) + 1) * (len(in.t.Descendants(s.Concept)) + 1); score > bestScore {
			best, bestScore = s.Concept, score
		}
	}
	return best
}

// define gives a word the meaning that f says it has. A sense that it already
// has will do if it fits; otherwise the concept is new.
func (in *interpreter) define(f fact) (meaning, error) {
	if f.relation == IsA && f.subject == f.object {
		return meaning{}, fmt.Errorf("%s can't be a kind of itself: name the parent by its id, such as %[1]s.n.01", f.subject)
	}
	m, err := in.meaning(f.object)
	if err != nil {
		return m, err
	}
	if id, _ := parseID(m.id); f.relation == IsA && id.pos != Noun {
		return m, fmt.Errorf("%s isn't a noun", m.id)
	}
	place := 2
	if f.relation == IsA {
		senses := in.t.Senses(f.subject, Noun)
		fits := slices.IndexFunc(senses, func(s Sense) bool { return !m.created && in.t.IsA(s.Concept, m.concept) })
		if fits >= 0 {
			m = in.known(senses[fits].Concept)
		} else {
			m, place = meaning{id: conceptID{word: f.subject}.String(), lexFile: in.kindsLexFile(m), created: true}, 1
			in.add(f, m.id, InLexFile, Literal(m.lexFile))
		}
	}
	in.add(f, m.id, HasWord, Literal(wordEntry{place: place, spelling: f.subject, number: 1}.String()))
	// Assets' names are read without their accents.
	if plain := normalize(textfile.Unaccented(f.subject)); plain != f.subject && plain != "" {
		in.add(f, m.id, HasWord, Literal(wordEntry{place: place + 1, spelling: plain, number: 1}.String()))
	}
	return m, nil
}
