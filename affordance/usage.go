package affordance

import (
	"math"
	"slices"

	"github.com/kbd/kbd/kb"
)

// How the edges of a word speak for one of its senses: by naming a concept above
// it, or a word of its definition. People who wrote those edges thought of everyday things.
const (
	ancestorPower  = 0.75
	signaturePower = 0.4
	// contested is the share of a runner-up from which the edges are worth reading.
	contested = 0.04
)

var usageRelations = []kb.Relation{kb.AtLocation, kb.HasA, kb.IsA, kb.MadeOf, kb.PartOf, "RelatedTo", kb.UsedFor}

// attested returns a word's senses with their shares as the sources' edges
// suggest. The shares need not add up to 1. Don't change the result.
func (s *Suggester) attested(w *word) ([]sense, error) {
	if len(s.sources) == 0 || len(w.senses) < 2 || w.senses[1].share < contested {
		return w.senses, nil
	}
	if known := w.attested.Load(); known != nil {
		return *known, nil
	}
	forms := s.taxonomy.BaseForms(w.text, kb.Noun)
	if len(forms) == 0 {
		return w.senses, nil
	}
	senses := slices.Clone(w.senses)
	err := s.withEdges(kb.Query{Start: kb.Term("en", forms[0]), Relations: usageRelations}, func(edges []kb.Edge) {
		for i, fit := range s.usageFits(senses, edges) {
			senses[i].share *= fit
		}
	})
	if err != nil {
		return nil, err
	}
	w.attested.Store(&senses)
	return senses, nil
}

func (s *Suggester) usageFits(senses []sense, edges []kb.Edge) []float64 {
	nouns, verbs := make(map[string]int, len(edges)), map[kb.Concept]int{}
	for _, e := range edges {
		// An edge that names its sense comes from a dictionary, which lists the rare ones too.
		if _, _, sense := kb.SplitTerm(e.Start); sense != "" {
			continue
		}
		_, text, _ := kb.SplitTerm(e.End)
		if nouns[text]++; e.Relation == kb.UsedFor {
			if ph := s.verbPhrase(text); ph.ok {
				verbs[ph.verb]++
			}
		}
	}
	named := func(c kb.Concept) (n int) {
		for _, word := range s.taxonomy.Words(c) {
			n += nouns[word]
		}
		return n
	}
	fits, living := make([]float64, len(senses)), 1.0
	for i, x := range senses {
		above, signs := 0, 0
		if len(nouns) > 0 {
			for _, a := range x.ancestors[1:] {
				above += named(a.concept)
			}
			t := s.taxonomy
			for _, c := range slices.Concat(t.Links(x.concept, glossMention), t.Links(x.concept, kb.PartOf), t.Backlinks(x.concept, kb.PartOf)) {
				signs += named(c)
			}
			for _, c := range slices.Concat(t.Links(x.concept, glossUse), t.Links(x.concept, glossDone)) {
				signs += verbs[c]
			}
		}
		fits[i] = math.Pow(float64(1+above), ancestorPower) * math.Pow(float64(1+signs), signaturePower)
		if file := s.taxonomy.LexFile(x.concept); file == animals || file == plants {
			living = max(living, fits[i])
		}
	}
	// That a lobster is an animal doesn't speak against its being food.
	for i, x := range senses {
		if s.taxonomy.LexFile(x.concept) == foods {
			fits[i] = max(fits[i], living)
		}
	}
	return fits
}
