// Package reading finds what an asset's name means. It cuts the name into tokens, weighs each word or compound
// that could be its head, and weighs that head's senses by the other words, the folders and the scene.
//
// Other packages see only the resulting [Reading], and none of the weights.
package reading

import (
	"cmp"
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
)

// A Reader finds what names mean. It is safe for concurrent use.
type Reader struct {
	taxonomy *kb.Taxonomy
	lib      *library.Library
	lexicon  *lexicon.Lexicon
	evidence *evidence.Gatherer
	orders   []OrderRule
	// furniture carries other things, which its name may list: couch_pillows.
	furniture kb.Concept
	// barrier is above doors and hatches, which WordNet doesn't list as parts of containers.
	barrier kb.Concept
	usage   cache.Map[string, []lexicon.Sense] // By word.
}

// NewReader returns a Reader. Of two order rules that fit a name, the later holds.
func NewReader(lib *library.Library, words *lexicon.Lexicon, sources *evidence.Gatherer, orders []OrderRule) *Reader {
	rd := &Reader{taxonomy: lib.Taxonomy, lib: lib, lexicon: words, evidence: sources, orders: orders}
	rd.furniture, _ = rd.taxonomy.Lookup("furniture.n.01") // Every release of WordNet has both.
	rd.barrier, _ = rd.taxonomy.Lookup("movable_barrier.n.01")
	return rd
}

// Parse cuts a name into tokens, and gives it no meaning yet.
func (rd *Reader) Parse(name string) *Reading {
	folders, file := names.Cut(name)
	r := &Reading{Stem: names.Stem(file, rd.lexicon.IsExtension)}
	r.isPhrase = names.IsPhrase(r.Stem)
	r.Tokens = rd.tokens(r.Stem)
	for range maxFolders {
		if folders != "" {
			folders, file = names.Cut(folders)
			r.folders = append(r.folders, rd.tokens(file)...)
		}
	}
	return r
}

func (rd *Reader) tokens(text string) []Token {
	words := names.Split(text)
	tokens := make([]Token, 0, len(words)+1)
	for _, w := range words {
		t := Token{joined: w.Joined, afterBreak: w.AfterBreak, afterNumber: w.AfterNumber, possessive: w.Possessive}
		parts := rd.lexicon.Expansion(w.Text)
		if parts == nil {
			t.Word = rd.lexicon.Word(w.Text)
			parts = t.Parts
		}
		if parts == nil {
			tokens = append(tokens, t)
		}
		for _, t.Word = range parts {
			tokens = append(tokens, t)
			t.glued, t.afterBreak, t.afterNumber = true, false, false
		}
	}
	named, trailing := false, false
	for i := range tokens {
		t := &tokens[i]
		trailing = trailing || named && (t.Role == library.LinkWord || t.afterBreak)
		t.trailing = trailing
		named = named || t.isNoun()
	}
	return tokens
}

// Read finds what a name means. The scene may be nil.
func (rd *Reader) Read(name string, scene *Scene) (*Reading, error) {
	r := rd.Parse(name)
	around := rd.contextOf(r, scene)
	order := rd.orderOf(r.Stem)
	var unknown, best float64
	understood := false
	senses := make([]lexicon.Sense, 0, 16)
	r.Meanings = make([]Meaning, 0, 2*maxMeanings)
	for _, h := range rd.heads(r) {
		weight := h.weight * rd.positionWeight(r, h, order)
		if h.word == nil {
			unknown = max(unknown, weight)
			continue
		}
		prior, err := rd.sensesByUsage(h.word)
		if err != nil {
			return nil, err
		}
		var fit float64
		senses, fit = around.weigh(h, append(senses[:0], prior...))
		weight *= fit * thingWeight(senses)
		if weight > best {
			best, understood = weight, around.satisfiesHint(h, senses)
		}
		for _, x := range senses[:min(len(senses), maxMeanings)] {
			r.Meanings = append(r.Meanings, Meaning{lexicon.Sense{Profile: x.Profile, Share: weight * x.Share / senses[0].Share}, h.word, h.start, h.end})
		}
	}
	if hint, ok := around.fallback(); ok {
		if unknown = 0; !understood {
			r.Meanings = append(r.Meanings, Meaning{Sense: lexicon.Sense{Profile: rd.lib.Profile(hint), Share: hintWeight}})
		}
	}
	r.normalize(unknown)
	return r, nil
}

// normalize keeps the best meanings and turns their weights into shares. The weight of an unknown word competes
// with them, and leaves no meaning if it wins.
func (r *Reading) normalize(unknown float64) {
	slices.SortStableFunc(r.Meanings, func(a, b Meaning) int { return cmp.Compare(b.Share, a.Share) })
	all := r.Meanings
	r.Meanings = r.Meanings[:0]
	for _, m := range all {
		if !slices.ContainsFunc(r.Meanings, func(k Meaning) bool { return k.Profile == m.Profile }) && len(r.Meanings) < maxMeanings {
			r.Meanings = append(r.Meanings, m)
		}
	}
	if len(r.Meanings) == 0 || r.Meanings[0].Share <= unknown {
		r.Meanings = nil
		return
	}
	// The best meaning is right more often than its plain share says.
	total := math.Pow(unknown, sharpening)
	for i := range r.Meanings {
		m := &r.Meanings[i]
		m.Share = math.Pow(m.Share, sharpening)
		total += m.Share
	}
	for i := range r.Meanings {
		r.Meanings[i].Share /= total
	}
}

const (
	maxCompoundWords = 4
	maxFolders       = 2
	// minUnknownLength is the length from which an unknown word may be the head, and not an abbreviation.
	minUnknownLength = 4
	maxMeanings      = 5
	sharpening       = 2.0
)
