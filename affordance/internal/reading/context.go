package reading

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// folderErrorRate is how often a folder's hint is wrong, at least.
const folderErrorRate = 0.1

// A hint is what a naming rule says that an asset is, as Wep says that it is a weapon. It may be empty.
type hint struct {
	concepts   []kb.Concept
	confidence float64
	token      int // Or -1, for a folder.
}

// hintOf returns the last hint in a name, which narrows any before it, or else the nearest folder's.
func hintOf(r *Reading) (h hint) {
	for i, t := range r.Tokens {
		for _, rule := range t.Rules {
			if len(rule.Hints) > 0 && !t.trailing {
				h = hint{rule.Hints, rule.Confidence, i}
			}
		}
	}
	for _, t := range r.folders {
		for _, rule := range t.Rules {
			if len(rule.Hints) > 0 && h.concepts == nil {
				h = hint{rule.Hints, min(rule.Confidence, 1-folderErrorRate), -1}
			}
		}
	}
	return h
}

// libraryFactor is the factor that the library's naming rules and kinds put on a meaning's weight.
func (rd *Reader) libraryFactor(m *Meaning, h hint) float64 {
	// A kind's modelled and head_noun are raised to these powers, so that they outweigh the model near 0 and 1.
	const modelledPower, headPower = 8, 4
	factor := (modelledPower*learned.Log(m.Modelled/library.DefaultModelled) + headPower*learned.Log(m.HeadNoun/library.DefaultHeadNoun)).Exp()
	if h.concepts == nil || h.token >= m.Start && h.token < m.End && m.word != nil || slices.ContainsFunc(h.concepts, m.IsA) {
		return factor
	}
	// WordNet doesn't have robots or drivers below person, so any character fits a list that starts with one.
	if m.Character && len(h.concepts) > 1 && rd.lib.Profile(h.concepts[0]).Character {
		return factor
	}
	return learned.Product(factor, 1-h.confidence)
}
