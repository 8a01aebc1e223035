package affordance

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
)

// A token is a word in its place in a name.
type token struct {
	*word
	joined, glued, afterBreak, afterNumber, possessive bool
	// described is set after the first link that follows a noun: in "jar of honey", for honey.
	described bool
}

// A reading is what a name is taken to mean.
type reading struct {
	stem   string // The name without its folders and extension.
	tokens []token
	// folders holds the words of the nearest folders.
	folders []token
	// english is set if the words come in English order, the head last.
	english bool
	// meanings holds the candidates, likeliest first, and is empty for an
	// unknown name. What their shares lack of 1 is the chance that none is right.
	meanings []meaning
}

// A meaning is one sense of the words from start to end, taken as the head.
type meaning struct {
	sense
	word       *word
	start, end int
}

// Factors on a word's claim to be the head of its name.
const (
	variantClaim    = 0.004
	portionClaim    = 0.02
	describedClaim  = 0.01
	possessiveClaim = 0.02
	modifierClaim   = 0.05 // before another noun, in English order
	joinedClaim     = 0.3  // the same, where only a capital tells of that order
	attributeClaim  = 0.1  // the same, where only the two meanings do
	wholeClaim      = 0.01 // a container before one of its own pieces
	laterClaim      = 0.85 // after another noun, in unknown order
	wrongEndClaim   = 0.01 // against a correction of the order
	lastActorClaim  = 3.0  // a character at the end: Castle_Guard
	compoundClaim   = 4.0
	absorbedClaim   = 1e-4 // within a compound that games model at least leastCompound often
	leastCompound   = 0.06
	reversedClaim   = 2.5
	broaderClaim    = 0.05 // beside a word for a kind of it: clothes_shirt
	unknownClaim    = 0.012
	hintClaim       = 0.01 // of a rule's first hint, where no word fits it
)

const (
	longestCompound = 4
	nearFolders     = 2
	// shortestUnknown is the length from which an unknown word may be the head, and not an abbreviation.
	shortestUnknown = 4
	usuallySure     = 0.8
	mostMeanings    = 5
	sharpening      = 2.0
)

// parse cuts a name into tokens, and gives it no meaning yet.
func (s *Suggester) parse(name string) *reading {
	folders, file := names.Cut(name)
	r := &reading{stem: names.Stem(file, s.isExtension)}
	r.english = names.IsPhrase(r.stem)
	r.tokens = s.tokens(r.stem)
	for range nearFolders {
		if folders != "" {
			folders, file = names.Cut(folders)
			r.folders = append(r.folders, s.tokens(file)...)
		}
	}
	return r
}

// isExtension tells chair.fbx from prop.chair.
func (s *Suggester) isExtension(suffix string) bool {
	const longest = 8
	return s.library.extensions[suffix] ||
		len(suffix) <= longest && !strings.ContainsAny(suffix, " _-") && len(s.word(suffix).senses) == 0 && s.word(suffix).parts == nil
}

func (s *Suggester) tokens(text string) []token {
	words := names.Split(text)
	tokens := make([]token, 0, len(words)+1)
	for _, w := range words {
		t := token{joined: w.Joined, afterBreak: w.AfterBreak, afterNumber: w.AfterNumber, possessive: w.Possessive}
		var parts []*word
		if spelled, ok := s.overruled.spellings[w.Text]; ok {
			for _, part := range spelled {
				parts = append(parts, s.word(part))
			}
		} else {
			t.word = s.word(w.Text)
			parts = t.parts
		}
		if parts == nil {
			tokens = append(tokens, t)
		}
		for _, t.word = range parts {
			tokens = append(tokens, t)
			t.glued, t.afterBreak, t.afterNumber = true, false, false
		}
	}
	named, described := false, false
	for i := range tokens {
		t := &tokens[i]
		described = described || named && (t.role == linkWord || t.afterBreak)
		t.described = described
		named = named || t.isNoun()
	}
	return tokens
}

// isNoun reports whether the token could well be a head.
func (t token) isNoun() bool {
	return t.role == plainWord && t.noun > 0.3 && len(t.text) > 1
}

// read finds what a name means. The scene may be nil.
func (s *Suggester) read(name string, scene *scene) (*reading, error) {
	r := s.parse(name)
	around := s.contextOf(r, scene)
	order := s.overruled.orderOf(r.stem)
	var unknown, best float64
	understood := false
	senses := make([]sense, 0, 16)
	r.meanings = make([]meaning, 0, 2*mostMeanings)
	for _, h := range s.heads(r) {
		claim := h.claim * s.placeClaim(r, h, order)
		if h.word == nil {
			unknown = max(unknown, claim)
			continue
		}
		attested, err := s.attested(h.word)
		if err != nil {
			return nil, err
		}
		var fit float64
		senses, fit = around.weigh(h, append(senses[:0], attested...))
		claim *= fit * thingClaim(senses)
		if claim > best {
			best, understood = claim, around.answers(h, senses)
		}
		for _, x := range senses[:min(len(senses), mostMeanings)] {
			r.meanings = append(r.meanings, meaning{sense{x.profile, claim * x.share / senses[0].share}, h.word, h.start, h.end})
		}
	}
	if hint, ok := around.fallback(); ok {
		if unknown = 0; !understood {
			r.meanings = append(r.meanings, meaning{sense: sense{s.profile(hint), hintClaim}})
		}
	}
	r.settle(unknown)
	return r, nil
}

// settle turns the meanings' claims into shares, against that of an unknown word.
func (r *reading) settle(unknown float64) {
	slices.SortStableFunc(r.meanings, func(a, b meaning) int { return cmp.Compare(b.share, a.share) })
	all := r.meanings
	r.meanings = r.meanings[:0]
	for _, m := range all {
		if !slices.ContainsFunc(r.meanings, func(k meaning) bool { return k.profile == m.profile }) && len(r.meanings) < mostMeanings {
			r.meanings = append(r.meanings, m)
		}
	}
	if len(r.meanings) == 0 || r.meanings[0].share <= unknown {
		r.meanings = nil
		return
	}
	// The best claim is right more often than its plain share says.
	total := math.Pow(unknown, sharpening)
	for i := range r.meanings {
		m := &r.meanings[i]
		m.share = math.Pow(m.share, sharpening)
		total += m.share
	}
	for i := range r.meanings {
		r.meanings[i].share /= total
	}
}

// thingClaim is how well a word with these senses heads a name.
func thingClaim(senses []sense) float64 {
	var heads, modelled float64
	for _, x := range senses {
		heads += x.share * x.heads
		modelled += x.share * x.modelled
	}
	return heads * heads * math.Sqrt(modelled)
}

// A head is a run of tokens that may name the thing. Its word is nil if it is unknown.
type head struct {
	word       *word
	start, end int
	claim      float64
}

func (s *Suggester) heads(r *reading) []head {
	heads := make([]head, 0, 8)
	for i, t := range r.tokens {
		heads = s.appendCompounds(heads, r, i)
		switch {
		case t.role == noiseWord || t.role == linkWord || len(t.text) == 1:
		case !t.english && len(t.text) >= shortestUnknown:
			heads = append(heads, head{nil, i, i + 1, unknownClaim})
		case len(t.senses) > 0:
			heads = append(heads, head{t.word, i, i + 1, r.wordClaim(i)})
		}
	}
	// A compound that is a thing speaks for its words.
	for _, compound := range heads {
		whole := compound.start == 0 && compound.end == len(r.tokens) && r.english
		if compound.end-compound.start == 1 || compound.word.senses[0].modelled < leastCompound && !whole {
			continue
		}
		for i := range heads {
			if h := &heads[i]; h.start >= compound.start && h.end <= compound.end && h.end-h.start < compound.end-compound.start {
				h.claim *= absorbedClaim
			}
		}
	}
	return heads
}

func (r *reading) wordClaim(i int) float64 {
	t := r.tokens[i]
	claim := math.Sqrt(t.noun)
	switch {
	case t.role == variantWord:
		claim *= variantClaim
	case t.role == portionWord:
		claim *= portionClaim
	case t.possessive:
		claim *= possessiveClaim
	}
	for k, other := range r.tokens {
		if k != i && other.isNoun() && !other.described && other.senses[0].distanceTo(t.senses[0].concept) > 0 {
			return claim * broaderClaim
		}
	}
	return claim
}

// appendCompounds adds the compounds that start at token i: as they stand, and,
// in an identifier, with a later word put first (lampSquareTable, a table lamp).
func (s *Suggester) appendCompounds(heads []head, r *reading, i int) []head {
	first := r.tokens[i]
	if first.role == noiseWord && len(r.tokens) > 2 || first.role == linkWord {
		return heads
	}
	for end := i + 2; end <= min(i+longestCompound, len(r.tokens)); end++ {
		last := r.tokens[end-1]
		if last.afterBreak || end == i+2 && last.role == noiseWord && len(last.text) < shortestUnknown {
			break
		}
		if last.role == linkWord {
			continue
		}
		if w := s.compound(r.tokens[i:end]); w != nil {
			heads = append(heads, head{w, i, end, compoundClaim})
		}
	}
	if r.english || !first.isNoun() {
		return heads
	}
	for k := i + 1; k < len(r.tokens) && !r.tokens[k].described; k++ {
		if later := r.tokens[k]; later.isNoun() {
			// Only a kind of the first word will do: a tableCoffee is a table, but a pizzaBox no box pizza.
			if w := s.guess(later.text+"_"+first.text, first.plural); w != nil && !later.glued && narrows(w, first.word) && !s.belongsTo(later, w) {
				heads = append(heads, head{w, i, k + 1, reversedClaim})
			}
			break
		}
	}
	return heads
}

// compound returns the noun that the tokens spell, however WordNet joins them, or nil.
func (s *Suggester) compound(tokens []token) *word {
	first, rest := tokens[0].text, tokens[1].text
	for _, t := range tokens[2:] {
		rest += "_" + t.text
	}
	joints := []string{"_", "-", ""}
	switch {
	case tokens[0].possessive:
		joints = []string{"'s_"}
	case len(first) == 1 || len(tokens[1].text) == 1:
		joints = joints[:2]
	}
	plural := tokens[0].plural || tokens[len(tokens)-1].plural
	for _, joint := range joints {
		if w := s.guess(first+joint+rest, plural); w != nil {
			return w
		}
	}
	if len(tokens) > 2 {
		return s.guess(first+"-"+strings.ReplaceAll(rest, "_", "-"), plural)
	}
	// Some are listed only in the plural: scrambled eggs.
	return s.guess(first+"_"+rest+"s", false)
}

// guess is [Suggester.entry] for a compound that most likely doesn't exist. It
// saves the search for a singular where there can be none.
func (s *Suggester) guess(text string, plural bool) *word {
	if !plural && len(s.taxonomy.Senses(text, kb.Noun)) == 0 {
		if _, taught := s.taught(text); !taught {
			return nil
		}
	}
	return s.entry(text)
}

func narrows(compound, broader *word) bool {
	return slices.ContainsFunc(broader.senses, func(x sense) bool { return compound.senses[0].isA(x.concept) })
}

// pin makes c the reading's only meaning.
func (s *Suggester) pin(r *reading, c kb.Concept) {
	pinned := meaning{sense: sense{s.profile(c), 1}}
	if len(r.meanings) > 0 {
		pinned.start, pinned.end = r.meanings[0].start, r.meanings[0].end
	}
	r.meanings = []meaning{pinned}
}

// modifiers yields the rules of the words that describe the head, each with its word.
func (r *reading) modifiers(yield func(string, *namingRule) bool) {
	if len(r.meanings) == 0 {
		return
	}
	m := r.meanings[0]
	for i, t := range r.tokens {
		if t.described || i >= m.start && i < m.end {
			continue
		}
		for _, rule := range t.rules {
			if !yield(t.text, rule) {
				return
			}
		}
	}
}

// contents returns the noun that a filling word right after the head leads to, or nil.
func (r *reading) contents() *word {
	rest := r.tokens[r.meanings[0].end:]
	link := slices.IndexFunc(rest, func(t token) bool { return t.role == linkWord })
	if link < 0 || !slices.ContainsFunc(rest[link].rules, func(rule *namingRule) bool { return rule.fills }) {
		return nil
	}
	var last *word
	for _, t := range rest[link:] {
		if last != nil && (t.role == linkWord || t.afterBreak) {
			break
		}
		if t.isNoun() {
			last = t.word
		}
	}
	return last
}

// isCharacter reports whether the name is that of a living character.
func (r *reading) isCharacter() bool {
	if len(r.meanings) == 0 || !r.meanings[0].character {
		return false
	}
	for _, rule := range r.modifiers {
		if rule.lifeless {
			return false
		}
	}
	return true
}
