package reading

import (
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// An edge from a word favours one of its senses if it names an ancestor of that sense, or a word in its
// definition. This helps because the people who wrote ConceptNet's edges thought of everyday things.
const (
	ancestorPower  = 0.75
	signaturePower = 0.4
	// minRunnerUpShare is the share of a runner-up from which the edges are worth reading.
	minRunnerUpShare = 0.04
)

var usageRelations = []kb.Relation{kb.AtLocation, kb.HasA, kb.IsA, kb.MadeOf, kb.PartOf, "RelatedTo", kb.UsedFor}

// sensesByUsage returns a word's senses with their shares as the sources' edges
// suggest. The shares need not add up to 1. Don't change the result.
func (rd *Reader) sensesByUsage(w *lexicon.Word) ([]lexicon.Sense, error) {
	if !rd.evidence.HasEdges() || len(w.Senses) < 2 || w.Senses[1].Share < minRunnerUpShare {
		return w.Senses, nil
	}
	if known, ok := rd.usage.Get(w.Text); ok {
		return known, nil
	}
	forms := rd.taxonomy.BaseForms(w.Text, kb.Noun)
	if len(forms) == 0 {
		return w.Senses, nil
	}
	senses := slices.Clone(w.Senses)
	err := rd.evidence.WithEdges(kb.Query{Start: kb.Term("en", forms[0]), Relations: usageRelations}, func(edges []kb.Edge) {
		for i, fit := range rd.usageFits(senses, edges) {
			senses[i].Share *= fit
		}
	})
	if err != nil {
		return nil, err
	}
	rd.usage.Put(w.Text, senses)
	return senses, nil
}

func (rd *Reader) usageFits(senses []lexicon.Sense, edges []kb.Edge) []float64 {
	nouns, verbs := make(map[string]int, len(edges)), map[kb.Concept]int{}
	for _, e := range edges {
		// An edge that names its sense comes from a dictionary, which lists the rare ones too.
		if _, _, sense := kb.SplitTerm(e.Start); sense != "" {
			continue
		}
		_, text, _ := kb.SplitTerm(e.End)
		if nouns[text]++; e.Relation == kb.UsedFor {
			if ph := rd.evidence.VerbPhrase(text); ph.OK {
				verbs[ph.Verb]++
			}
		}
	}
	named := func(c kb.Concept) (n int) {
		for _, word := range rd.taxonomy.Words(c) {
			n += nouns[word]
		}
		return n
	}
	fits, living := make([]float64, len(senses)), 1.0
	for i, x := range senses {
		above, signs := 0, 0
		if len(nouns) > 0 {
			for _, a := range x.Ancestors[1:] {
				above += named(a.Concept)
			}
			t := rd.taxonomy
			for _, c := range slices.Concat(t.Links(x.Concept, library.GlossMention), t.Links(x.Concept, kb.PartOf), t.Backlinks(x.Concept, kb.PartOf)) {
				signs += named(c)
			}
			for _, c := range slices.Concat(t.Links(x.Concept, library.GlossUse), t.Links(x.Concept, library.GlossDone)) {
				signs += verbs[c]
			}
		}
		fits[i] = math.Pow(float64(1+above), ancestorPower) * math.Pow(float64(1+signs), signaturePower)
		if file := rd.taxonomy.LexFile(x.Concept); file == library.LexAnimal || file == library.LexPlant {
			living = max(living, fits[i])
		}
	}
	// That a lobster is an animal doesn't speak against its being food.
	for i, x := range senses {
		if rd.taxonomy.LexFile(x.Concept) == library.LexFood {
			fits[i] = max(fits[i], living)
		}
	}
	return fits
}
