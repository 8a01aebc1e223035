package corrections

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// An Index finds the sense and verb corrections that apply to a name. It is safe for concurrent use.
type Index struct {
	taxonomy *kb.Taxonomy
	lib      *library.Library
	verbs    *library.Resolver
	reader   *reading.Reader
	// senses and byName hold each correction under both keys of its asset's name.
	senses map[nameKey]*SenseCorrection
	byName map[nameKey][]*VerbCorrection
	// byConcept holds verb corrections under their concepts, and byParent under those concepts' parents.
	byConcept, byParent map[kb.Concept][]*VerbCorrection
}

// A nameKey is a name's stem in lower case or, with byWords, its meaningful words in alphabetical order.
// SM_Lobster_01 and lobster_red differ in the first and agree in the second.
type nameKey struct {
	text    string
	byWords bool
}

// A SenseCorrection is a correction of what an asset is.
type SenseCorrection struct {
	Line
	Concept kb.Concept
}

// A VerbCorrection is a correction of one affordance or goal.
type VerbCorrection struct {
	Line
	Verb *library.Verb
	As   library.Purpose
	Yes  bool
	// qualifiers are the words beside the head, which a similar asset must have too.
	qualifiers []string
}

// NewIndex compiles the sense, affords and goal lines, and adds their mistakes to problems.
// The reader must already follow the lines' naming.
func NewIndex(lines []Line, lib *library.Library, verbs *library.Resolver, rd *reading.Reader, problems *world.Problems) *Index {
	ix := &Index{
		taxonomy: lib.Taxonomy, lib: lib, verbs: verbs, reader: rd,
		senses: map[nameKey]*SenseCorrection{}, byName: map[nameKey][]*VerbCorrection{},
		byConcept: map[kb.Concept][]*VerbCorrection{}, byParent: map[kb.Concept][]*VerbCorrection{},
	}
	// Senses come first, since a verb correction is filed under its asset's concept.
	for _, c := range lines {
		if c.Fields[0] == "sense" {
			ix.addSense(c, problems)
		}
	}
	for _, c := range lines {
		if c.Fields[0] == "affords" || c.Fields[0] == "goal" {
			ix.addVerb(c, problems)
		}
	}
	return ix
}

func (ix *Index) addSense(c Line, problems *world.Problems) {
	concept, err := library.LookupConcept(ix.taxonomy, c.Fields[2], kb.Noun)
	if err != nil {
		problems.Addf(c.Pos, "%v", err)
	}
	for _, key := range keysOf(ix.reader.Parse(c.Fields[1]), affectsConcept) {
		ix.senses[key] = &SenseCorrection{c, concept}
	}
}

func (ix *Index) addVerb(c Line, problems *world.Problems) {
	f := c.Fields
	d := &VerbCorrection{Line: c, Verb: ix.verbs.Resolve(f[2]), Yes: f[3] == "yes"}
	if f[0] == "goal" {
		d.As = library.AsGoal
	}
	if LooksLikeID(f[1]) {
		concept, err := library.LookupConcept(ix.taxonomy, f[1], kb.Noun)
		if err != nil {
			problems.Addf(c.Pos, "%v", err)
		}
		ix.byConcept[concept] = append(ix.byConcept[concept], d)
		return
	}
	r := ix.reader.Read(f[1], nil)
	ix.ApplySense(r)
	for _, key := range keysOf(r, affectsVerbs) {
		ix.byName[key] = append(ix.byName[key], d)
	}
	if len(r.Meanings) == 0 || r.Meanings[0].End == 0 {
		return
	}
	m := r.Meanings[0]
	for i, t := range r.Tokens {
		if affectsVerbs(t) && (i < m.Start || i >= m.End) {
			d.qualifiers = append(d.qualifiers, t.Text)
		}
	}
	ix.byConcept[m.Concept] = append(ix.byConcept[m.Concept], d)
	for _, parent := range ix.taxonomy.Parents(m.Concept) {
		if !ix.lib.IsBroad(parent) {
			ix.byParent[parent] = append(ix.byParent[parent], d)
		}
	}
}

// affectsConcept reports whether a word can change what an asset is.
func affectsConcept(t reading.Token) bool {
	return t.Role != library.NoiseWord && t.Role != library.LinkWord && t.Role != library.VariantWord && len(t.Text) > 1
}

// affectsVerbs reports whether a word can change what an asset affords.
func affectsVerbs(t reading.Token) bool {
	return affectsConcept(t) || slices.ContainsFunc(t.Rules, func(r *library.NamingRule) bool { return len(r.Affords)+len(r.Scales) > 0 })
}

// keysOf returns the key of a name's stem and, if it has a meaningful word, the key of the words that count.
func keysOf(r *reading.Reading, counts func(reading.Token) bool) []nameKey {
	keys := []nameKey{{text: names.Fold(r.Stem)}}
	if !slices.ContainsFunc(r.Tokens, affectsConcept) {
		return keys
	}
	var words []string
	for _, t := range r.Tokens {
		// A tag such as Chr or Wep changes what is named, too.
		if counts(t) || t.Role == library.NoiseWord && slices.ContainsFunc(t.Rules, func(r *library.NamingRule) bool { return len(r.Hints) > 0 }) {
			words = append(words, t.Text)
		}
	}
	slices.Sort(words)
	return append(keys, nameKey{strings.Join(words, " "), true})
}

// ApplySense pins the concept that a correction gives this name, or one with the same words. It returns that
// correction, or nil.
func (ix *Index) ApplySense(r *reading.Reading) *SenseCorrection {
	if len(ix.senses) == 0 {
		return nil
	}
	for _, key := range keysOf(r, affectsConcept) {
		if sense := ix.senses[key]; sense != nil {
			r.Pin(ix.lib.Profile(sense.Concept))
			return sense
		}
	}
	return nil
}

// A Match is a verb correction that applies to an asset.
type Match struct {
	*VerbCorrection
	// Distance is 0 for the asset that was corrected, 1 for one with the same words, and 2 or more for one of the
	// same concept or below it.
	Distance int
}

// Matches holds the matches for one asset, the one that takes precedence first.
type Matches []Match

// siblingDistance marks a correction of a sibling concept, which only shifts the score.
const siblingDistance = 1 << 10

// MatchesFor lists the verb corrections that apply to a name.
func (ix *Index) MatchesFor(r *reading.Reading) Matches {
	if len(ix.byName)+len(ix.byConcept) == 0 {
		return nil
	}
	var found []Match
	add := func(list []*VerbCorrection, distance int) {
		for _, d := range list {
			lacks := func(text string) bool {
				return !slices.ContainsFunc(r.Tokens, func(t reading.Token) bool { return t.Text == text })
			}
			if distance < 2 || !slices.ContainsFunc(d.qualifiers, lacks) {
				found = append(found, Match{d, distance})
			}
		}
	}
	for distance, key := range keysOf(r, affectsVerbs) {
		add(ix.byName[key], distance)
	}
	if len(r.Meanings) > 0 {
		for _, a := range r.Meanings[0].Ancestors {
			add(ix.byConcept[a.Concept], 2+int(a.Distance))
		}
		for _, parent := range ix.taxonomy.Parents(r.Meanings[0].Concept) {
			add(ix.byParent[parent], siblingDistance)
		}
	}
	slices.SortStableFunc(found, func(a, b Match) int {
		switch {
		case a.Distance != b.Distance:
			return a.Distance - b.Distance
		case len(a.qualifiers) != len(b.qualifiers):
			return len(b.qualifiers) - len(a.qualifiers)
		}
		return b.Number - a.Number
	})
	return found
}

// Find returns the match that takes precedence for a verb.
func (ms Matches) Find(v *library.Verb, as library.Purpose) (Match, bool) {
	for _, r := range ms {
		// A verb outside the library is made anew for each spelling.
		if r.As == as && (r.Verb == v || library.VerbKey(r.Verb.Name) == library.VerbKey(v.Name)) {
			return r, true
		}
	}
	return Match{}, false
}

// Binding returns the deciding match for each verb that corrections decide.
func (ms Matches) Binding() (binding []Match) {
	for _, r := range ms {
		if first, _ := ms.Find(r.Verb, r.As); first == r && r.IsBinding() {
			binding = append(binding, r)
		}
	}
	return binding
}

// IsBinding reports whether the match decides the verb, whatever the sources say.
func (r Match) IsBinding() bool { return r.Distance < siblingDistance }

// Reason quotes the correction, with its place.
func (r Match) Reason() string {
	if r.Distance == 0 || LooksLikeID(r.Fields[1]) {
		return r.place() + ": " + r.Text
	}
	return r.place() + ", for a similar asset: " + r.Text
}
