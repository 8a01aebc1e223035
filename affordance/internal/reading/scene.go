package reading

import "github.com/kbd/kbd/affordance/internal/learned"

// A Scene sums up the other assets of a level, each read on its own, by the places where they belong.
type Scene struct {
	// heads holds the sort of each distinct head word.
	heads map[string]*learned.Sort
	// places holds how many of those belong in each place. One that belongs in several is shared out among them.
	places map[string]float64
}

// minOpenShare is the share of a name's weight that a sense needs, without the scene, for the scene to bear on it.
const minOpenShare = 0.04

// NewScene sums up the readings of a level's assets.
func (rd *Reader) NewScene(readings []*Reading) *Scene {
	sc := &Scene{heads: map[string]*learned.Sort{}, places: map[string]float64{}}
	for _, r := range readings {
		if len(r.Meanings) == 0 {
			continue
		}
		if text, sort := rd.headText(r.Meanings[0]), r.Sorts[0].Sort; sc.heads[text] == nil {
			sc.heads[text] = sort
			for _, place := range sort.Places() {
				sc.places[place] += sort.ShareIn(place)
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
	var before, after float64
	for i := range c.candidates {
		if x := &c.candidates[i]; x.word != nil && x.word == best.word && x.weight() >= learned.Product(minOpenShare, total) {
			open, before = append(open, x), before+x.weight()
		}
	}
	if len(open) < 2 {
		return
	}
	for _, x := range open {
		for k, s := range c.sorts {
			x.bySort[k] = learned.Product(x.bySort[k], rd.fitInScene(sc, x.word.Text, s.Sort))
		}
		after += x.weight()
	}
	// The senses only trade weight among themselves.
	for _, x := range open {
		x.scale(before / after)
	}
}

// fitInScene is in proportion to how much likelier a sort is in the scene's places than anywhere, by Bayes' rule. The
// asset's own head word doesn't count, and one asset that could be anywhere stands in for it.
func (rd *Reader) fitInScene(sc *Scene, head string, sort *learned.Sort) float64 {
	fit := 1.0
	for _, place := range sort.Places() {
		count := sc.places[place]
		if own := sc.heads[head]; own != nil {
			count -= own.ShareIn(place)
		}
		fit += count / rd.lib.Model.PlaceShares()[place] / float64(len(sort.Places()))
	}
	return fit
}
