package reading

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/learned"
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

// usageFactor is the factor that the imported sources' edges put on one sense of a word, which may be nil. Over the
// word's senses it averages 1.
func (rd *Reader) usageFactor(w *lexicon.Word, p *library.Profile) (float64, error) {
	if !rd.evidence.HasEdges() || w == nil || len(w.Senses) < 2 || w.Senses[1].Share < minRunnerUpShare {
		return 1, nil
	}
	fits, ok := rd.usage.Get(w.Text)
	if !ok {
		form := append(rd.taxonomy.BaseForms(w.Text, kb.Noun), w.Text)[0]
		err := rd.evidence.WithEdges(kb.Query{Start: kb.Term("en", form), Relations: usageRelations}, func(edges []kb.Edge) {
			fits = rd.usageFits(w.Senses, edges)
		})
		if err != nil {
			return 0, err
		}
		rd.usage.Put(w.Text, fits)
	}
	var own, mean float64
	for i, x := range w.Senses {
		if mean += learned.Product(x.Share, fits[i]); x.Profile == p {
			own = fits[i]
		}
	}
	return own / mean, nil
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
		fits[i] = (learned.Log(float64(1+above)).Times(ancestorPower) + learned.Log(float64(1+signs)).Times(signaturePower)).Exp()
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
