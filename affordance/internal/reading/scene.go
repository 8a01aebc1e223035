package reading

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
)

// A Scene sums up the other assets of a level, each read on its own.
type Scene struct {
	// near holds, for a concept, a few head words whose concepts lie at or just below it.
	near map[kb.Concept][]string
	// domains holds the head words of each lexicographer file.
	domains map[string]map[string]bool
	heads   int
}

// maxRelativeDistance is how far above a concept its close relatives meet.
const maxRelativeDistance = 3

// maxRelatives is how many of them count.
const maxRelatives = 2

// A scene multiplies a sense's weight by relativeFactor for each close relative, or by up to domainFactor if all of it
// is animals, foods or the like. It does so only for senses that have minOpenShare of the name's weight without it.
const relativeFactor, domainFactor, minOpenShare = 4, 12, 0.04

// applyScene lets a scene settle a name that is ambiguous. It may be nil.
func (rd *Reader) applyScene(c *choice, sc *Scene) {
	if sc == nil {
		return
	}
	var total float64
	var best *candidate
	for i := range c.candidates {
		x := &c.candidates[i]
		if total += x.weight(); best == nil || x.weight() > best.weight() {
			best = x
		}
	}
	var open []*candidate
	for i := range c.candidates {
		if x := &c.candidates[i]; x.word != nil && x.word == best.word && x.weight() >= minOpenShare*total {
			open = append(open, x)
		}
	}
	for _, x := range open {
		if len(open) > 1 {
			x.scale(rd.fitInScene(sc, x.word, x.Profile))
		}
	}
}

// NewScene sums up the readings of a level's assets.
func (rd *Reader) NewScene(readings []*Reading) *Scene {
	sc := &Scene{near: map[kb.Concept][]string{}, domains: map[string]map[string]bool{}}
	for _, r := range readings {
		if len(r.Meanings) == 0 {
			continue
		}
		m := r.Meanings[0]
		text := rd.headText(m)
		domain := rd.taxonomy.LexFile(m.Concept)
		if sc.domains[domain] == nil {
			sc.domains[domain] = map[string]bool{}
		}
		if !sc.domains[domain][text] {
			sc.domains[domain][text] = true
			sc.heads++
		}
		for _, c := range rd.surroundings(m.Profile) {
			if words := sc.near[c]; len(words) <= maxRelatives && !slices.Contains(words, text) {
				sc.near[c] = append(words, text)
			}
		}
	}
	return sc
}

// headText is the word that names a meaning.
func (rd *Reader) headText(m Meaning) string {
	if m.word == nil {
		return rd.lib.Label(m.Concept)
	}
	return m.word.Text
}

// surroundings lists the concepts at and just above p, and those in its definition, less the broad ones.
func (rd *Reader) surroundings(p *library.Profile) []kb.Concept {
	var concepts []kb.Concept
	for _, a := range p.Ancestors {
		if a.Distance <= maxRelativeDistance && !rd.lib.IsBroad(a.Concept) {
			concepts = append(concepts, a.Concept)
		}
	}
	for _, c := range rd.taxonomy.Links(p.Concept, library.GlossMention) {
		if !rd.lib.IsBroad(c) {
			concepts = append(concepts, c)
		}
	}
	return concepts
}

// fitInScene is the scene's factor on one sense of w. Assets named by w itself don't count.
func (rd *Reader) fitInScene(sc *Scene, w *lexicon.Word, p *library.Profile) float64 {
	relatives := make([]string, 0, maxRelatives)
	for _, c := range rd.surroundings(p) {
		for _, text := range sc.near[c] {
			if text != w.Text && len(relatives) < maxRelatives && !slices.Contains(relatives, text) {
				relatives = append(relatives, text)
			}
		}
	}
	fit := 1.0
	for range relatives {
		fit *= relativeFactor
	}
	if domain := rd.taxonomy.LexFile(p.Concept); domain != library.LexArtifact {
		others := len(sc.domains[domain])
		if sc.domains[domain][w.Text] {
			others--
		}
		fit = max(fit, 1+domainFactor*float64(others)/float64(max(sc.heads, 1)))
	}
	return fit
}
