package reading

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
)

const (
	maxMeanings = 5
	// leastWeight is what a sense weighs, times its share of its word, when the model takes the name for something
	// else. It lets the library's kinds and hints bring the sense forward.
	leastWeight = 0.01
	// standInForKnown is the weight of a sort's own concept when the whole name is a thing that WordNet has. The
	// corpus has no labelled senses to fit it on.
	standInForKnown = 0.05
	// minListedShare is the share from which a runner-up is kept.
	minListedShare = 0.01
)

// A choice holds the candidates for a name's meaning, each with a weight for each of the name's likely sorts.
type choice struct {
	sorts      []learned.Chance
	candidates []candidate
	// unknown is the weight of the name's meaning none of them.
	unknown float64
}

type candidate struct {
	Meaning
	features learned.Meaning
	// bySort is in the order of the choice's sorts. least is the weight that comes from none of them.
	bySort [learned.MaxChances]float64
	least  float64
}

// Read finds what a name means. The scene may be nil.
func (rd *Reader) Read(name string, scene *Scene) *Reading {
	r := rd.Parse(name)
	heads, settled := rd.heads(r), rd.settledHead(r)
	if settled >= 0 {
		heads = slices.DeleteFunc(heads, func(h head) bool { return settled < h.start || settled >= h.end })
	}
	c := choice{unknown: 1}
	if len(heads) > 0 || slices.ContainsFunc(r.Tokens, func(t Token) bool { return t.isMeaningful() && t.Known }) {
		c = rd.newChoice(r, heads, settled)
	}
	rd.applyLibrary(&c, r)
	rd.applyScene(&c, scene)
	rd.conclude(&c, r)
	// What a game says that a word means isn't open to doubt.
	for _, h := range heads {
		if h.word.Custom && h.covers(r) && len(h.word.Senses) == 1 {
			r.Pin(h.word.Senses[0].Profile)
			r.Meanings[0].word, r.Meanings[0].Start, r.Meanings[0].End = h.word, h.start, h.end
		}
	}
	return r
}

// classify asks the model for a name's sorts, and for the token that says most. With a settled head, the model doesn't
// see the nouns that are no part of it.
func (rd *Reader) classify(r *Reading, heads []head, settled bool) (sorts []learned.Chance, focus int) {
	var tokens [learned.MaxTokens]learned.Token
	var places [learned.MaxTokens]int
	n := 0
	for i, t := range r.Tokens {
		inHead := func(h head) bool { return h.start <= i && i < h.end }
		if len(t.Text) == 1 || t.Ignored || settled && t.isNoun() && !slices.ContainsFunc(heads, inHead) {
			continue
		}
		if n == len(tokens) { // The head stands at one end, so a long name loses its middle.
			const middle = learned.MaxTokens / 2
			copy(tokens[middle:], tokens[middle+1:])
			copy(places[middle:], places[middle+1:])
			n--
		}
		tokens[n], places[n] = learned.Token{Word: t.Learned, Flags: r.flags(t)}, i
		n++
	}
	if n == 0 {
		return rd.lib.SortsOf(heads[0].word.Senses[0].Profile), heads[0].start
	}
	tokens[0].Flags = tokens[0].Flags&^learned.Joined | learned.First
	tokens[n-1].Flags |= learned.Last
	sorts, focus = rd.lib.Model.Classify(tokens[:n])
	return rd.weighByFolders(sorts, r, tokens[:n]), places[focus]
}

// weighByFolders lets a name's folders choose among the sorts that the name itself allows. An apple in a folder
// called Kit is no kit.
func (rd *Reader) weighByFolders(sorts []learned.Chance, r *Reading, name []learned.Token) []learned.Chance {
	const maxFolderWords, ownWeight = 2, 0.05
	var tokens []learned.Token
	for _, t := range r.folders[:min(len(r.folders), maxFolderWords, learned.MaxTokens-len(name))] {
		if t.Learned != nil && !t.Ignored {
			tokens = slices.Insert(tokens, 0, learned.Token{Word: t.Learned, Flags: learned.InFolder})
		}
	}
	if len(tokens) == 0 || len(sorts) == 1 {
		return sorts
	}
	inFolders, _ := rd.lib.Model.Classify(append(tokens, name...))
	for i, s := range sorts {
		sorts[i].Share = learned.Product(s.Share, ownWeight)
		if at := slices.IndexFunc(inFolders, func(c learned.Chance) bool { return c.Sort == s.Sort }); at >= 0 {
			sorts[i].Share += inFolders[at].Share
		}
	}
	return learned.Normalized(sorts)
}

func (r *Reading) flags(t Token) (flags learned.Flags) {
	if r.isPhrase {
		flags |= learned.InPhrase
	}
	if t.joined || t.glued {
		flags |= learned.Joined
	}
	if t.trailing {
		flags |= learned.Trailing
	}
	if strings.HasSuffix(t.Text, "s") && !strings.HasSuffix(t.Text, "ss") {
		flags |= learned.Plural
	}
	return flags
}

// newChoice shares each likely sort's weight out among the senses of the heads, and the sort's own concept.
func (rd *Reader) newChoice(r *Reading, heads []head, settled int) (c choice) {
	var focus int
	c.sorts, focus = rd.classify(r, heads, settled >= 0)
	count := len(c.sorts) + 1
	for _, h := range heads {
		count += len(h.word.Senses)
	}
	c.candidates = make([]candidate, 0, count)
	for _, h := range heads {
		for _, x := range h.word.Senses {
			features := learned.Meaning{Vector: x.Vector, Share: learned.Log(x.Share), Compound: h.end-h.start > 1 || h.word.Custom, Whole: h.covers(r)}
			c.candidates = append(c.candidates, candidate{Meaning: Meaning{x, h.word, h.start, h.end}, features: features, least: learned.Product(leastWeight, x.Share)})
		}
	}
	named, standIn := c.candidates, 1.0
	if slices.ContainsFunc(named, func(x candidate) bool { return x.features.Whole && x.UsesEvidence }) {
		standIn = standInForKnown
	}
	for k, s := range c.sorts {
		var own *library.Profile
		concepts := rd.lib.ConceptsOf(s.Sort)
		if len(concepts) > 0 {
			own = rd.lib.Profile(concepts[0])
		}
		total := standIn
		for i := range named {
			x := &named[i]
			if s.IsNothing() && (!x.features.Whole || !r.Tokens[x.Start].isNoun()) || own != nil && x.Character != own.Character || isBroader(named, x) {
				continue
			}
			x.bySort[k] = rd.lib.Model.WeighMeaning(x.features, s.Sort, slices.ContainsFunc(concepts, x.IsA)).Exp()
			total += x.bySort[k]
		}
		for i := range named {
			named[i].bySort[k] = learned.Product(named[i].bySort[k], s.Share/total)
		}
		if own == nil {
			c.unknown += s.Share * standIn / total
			continue
		}
		fallback := candidate{Meaning: Meaning{Sense: lexicon.Sense{Profile: own}, Start: focus, End: focus + 1}}
		fallback.bySort[k] = s.Share * standIn / total
		c.candidates = append(c.candidates, fallback)
	}
	return c
}

// isBroader reports whether another word of the name mostly means a kind of x, as rapier does in sword_rapier.
func isBroader(all []candidate, x *candidate) bool {
	for i := range all {
		if y := &all[i]; y.word != x.word && y.Share >= library.Threshold && y.Profile != x.Profile && y.IsA(x.Concept) {
			return true
		}
	}
	return false
}

func (x *candidate) scale(factor float64) {
	for k := range x.bySort {
		x.bySort[k] = learned.Product(x.bySort[k], factor)
	}
	x.least = learned.Product(x.least, factor)
}

func (x *candidate) weight() float64 {
	weight := x.least
	for _, w := range x.bySort {
		weight += w
	}
	return weight
}

// applyLibrary weighs the candidates by the library's kinds and naming rules.
func (rd *Reader) applyLibrary(c *choice, r *Reading) {
	h := hintOf(r)
	for i := range c.candidates {
		x := &c.candidates[i]
		x.scale(rd.libraryFactor(&x.Meaning, h))
	}
	// A tag such as Chr or Wep stands in when no other word is understood.
	if h.concepts != nil && h.token >= 0 && r.Tokens[h.token].Role == library.NoiseWord {
		tag := Meaning{Sense: lexicon.Sense{Profile: rd.lib.Profile(h.concepts[0])}}
		c.candidates, c.unknown = append(c.candidates, candidate{Meaning: tag, least: leastWeight + c.unknown}), 0
	}
}

// conclude gives a reading the likeliest meanings and sorts, or none if the name more likely means nothing.
func (rd *Reader) conclude(c *choice, r *Reading) {
	total := 0.0
	meanings := make([]Meaning, 0, len(c.candidates))
	for i := range c.candidates {
		m := c.candidates[i].Meaning
		m.Share = c.candidates[i].weight()
		total += m.Share
		if at := slices.IndexFunc(meanings, func(k Meaning) bool { return k.Profile == m.Profile }); at < 0 {
			meanings = append(meanings, m)
		} else if m.Share += meanings[at].Share; m.Share > 2*meanings[at].Share && m.word != nil {
			meanings[at] = m
		} else {
			meanings[at].Share = m.Share
		}
	}
	if total <= c.unknown {
		return
	}
	total += c.unknown
	slices.SortStableFunc(meanings, func(a, b Meaning) int { return cmp.Compare(b.Share, a.Share) })
	for i, m := range meanings[:min(len(meanings), maxMeanings)] {
		if meanings[i].Share /= total; i == 0 || m.Share/total >= minListedShare {
			r.Meanings = meanings[:i+1]
		}
	}
	for k := range c.sorts {
		c.sorts[k].Share = 0
	}
	r.Sorts = c.sorts
	for i := range c.candidates {
		x := &c.candidates[i]
		for k := range c.sorts {
			r.Sorts[k].Share += x.bySort[k]
		}
		// A meaning that the library brought forward brings its own sorts.
		if x.least > 2*leastWeight*total || x.Profile == r.Meanings[0].Profile && x.least > x.weight()/2 {
			for _, s := range rd.lib.SortsOf(x.Profile) {
				r.Sorts = append(r.Sorts, learned.Chance{Sort: s.Sort, Share: learned.Product(s.Share, x.least)})
			}
		}
	}
	r.Sorts = learned.Normalized(r.Sorts)
}
