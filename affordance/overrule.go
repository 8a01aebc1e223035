package affordance

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// overruled holds the corrections, ready to apply.
type overruled struct {
	ignored   map[string]bool
	spellings map[string][]string   // From an abbreviation to its words.
	words     map[string]kb.Concept // From a word to its concept.
	verbs     map[string]string     // From a command's key to its verb.
	orders    []orderRule
	// senses and decisions are filed under their assets' stems and gists.
	senses    map[assetKey]*correctedSense
	decisions map[assetKey][]*decision
	// byConcept files the decisions under their concepts, and byParent under those concepts' parents.
	byConcept, byParent map[kb.Concept][]*decision
	all                 []Correction
}

// An assetKey is a name's stem, in lower case, or its gist: its words, in order of the alphabet, less noise and looks.
type assetKey struct {
	text string
	gist bool
}

type wordOrder uint8

const (
	eitherOrder wordOrder = iota
	headFirst
	headLast
)

type orderRule struct {
	prefix string
	order  wordOrder
}

// A correctedSense is a correction of what an asset is.
type correctedSense struct {
	Correction
	concept kb.Concept
}

// A decision is a correction of one affordance or goal.
type decision struct {
	Correction
	number int // Later ones outrank earlier.
	verb   *verb
	as     purpose
	yes    bool
	// qualifiers are the words beside the head, which a similar asset must have too.
	qualifiers []string
}

// overrule compiles the corrections. Naming rules come first, since the others' names are read by them.
func (s *Suggester) overrule(corrections []Correction) error {
	s.overruled = overruled{
		ignored: map[string]bool{}, spellings: map[string][]string{}, words: map[string]kb.Concept{}, verbs: map[string]string{},
		senses: map[assetKey]*correctedSense{}, decisions: map[assetKey][]*decision{},
		byConcept: map[kb.Concept][]*decision{}, byParent: map[kb.Concept][]*decision{}, all: slices.Clone(corrections),
	}
	var problems world.Problems
	for _, keywords := range [][]string{{"word", "ignore", "head", "verb"}, {"sense"}, {"affords", "goal"}} {
		for i, c := range corrections {
			if len(c.fields) > 0 && slices.Contains(keywords, c.fields[0]) {
				s.addCorrection(c, i, &problems)
			}
		}
	}
	return problems.Err()
}

// doubt says why a correction may do nothing, once all of them are in force.
func (s *Suggester) doubt(f []string) string {
	switch {
	case len(f) == 0:
	case (f[0] == "affords" || f[0] == "goal") && !s.KnowsVerb(f[2]):
		return fmt.Sprintf("%q is no verb that kbd knows, so this holds only where it is asked for; mend its spelling, or add the correction: %s",
			f[2], Correction{fields: []string{"verb", f[2], "VERB"}})
	case f[0] == "word" && !looksLikeID(f[2]) && !slices.ContainsFunc(s.parse(f[2]).tokens, func(t token) bool { return t.english }):
		return fmt.Sprintf("%q is no word that kbd knows, so it doesn't explain %q", f[2], f[1])
	}
	return ""
}

// Warnings names the corrections that can be applied and yet look like mistakes.
func (s *Suggester) Warnings() world.Problems {
	var warnings world.Problems
	for _, c := range s.overruled.all {
		if doubt := s.doubt(c.fields); doubt != "" && len(warnings) < maxMistakes {
			warnings = append(warnings, world.Problem{Pos: c.pos, Message: doubt, Warning: true})
		}
	}
	return warnings
}

func (s *Suggester) addCorrection(c Correction, number int, problems *world.Problems) {
	o, f := &s.overruled, c.fields
	switch f[0] {
	case "word", "ignore":
		s.addWordRule(c, problems)
	case "head":
		rule := orderRule{order: headFirst}
		if f[1] == "last" {
			rule.order = headLast
		}
		if len(f) > 2 {
			rule.prefix = folded(f[2])
		}
		o.orders = append(o.orders, rule)
	case "verb":
		delete(o.verbs, verbKey(f[1]))
		meant := f[2]
		if further, ok := o.verbs[verbKey(meant)]; ok {
			meant = further
		}
		if v := s.resolveVerb(meant); len(v.senses) == 0 && s.library.verbs[verbKey(meant)] == nil {
			problems.Addf(c.pos, "%q is neither an English verb nor one of the library's", f[2])
		}
		o.verbs[verbKey(f[1])] = meant
	case "sense":
		concept, err := lookup(s.taxonomy, f[2], kb.Noun)
		if err != nil {
			problems.Addf(c.pos, "%v", err)
		}
		for _, key := range s.parse(f[1]).keys(token.names) {
			o.senses[key] = &correctedSense{c, concept}
		}
	default:
		s.addDecision(c, number, problems)
	}
}

func (s *Suggester) addWordRule(c Correction, problems *world.Problems) {
	o, f := &s.overruled, c.fields
	parts := names.Split(f[1])
	if len(parts) != 1 {
		problems.Addf(c.pos, "%q must be one word of letters, since names are cut at everything else and where the case changes", f[1])
		return
	}
	text := parts[0].Text
	delete(o.ignored, text)
	delete(o.words, text)
	delete(o.spellings, text)
	switch {
	case f[0] == "ignore":
		o.ignored[text] = true
	case looksLikeID(f[2]):
		concept, err := lookup(s.taxonomy, f[2], kb.Noun)
		if err != nil {
			problems.Addf(c.pos, "%v", err)
		}
		o.words[text] = concept
	case names.Key(f[2]) == "":
		problems.Addf(c.pos, "the meaning %q holds no word", f[2])
	default:
		o.spellings[text] = strings.Split(names.Key(f[2]), "_")
	}
}

// looksLikeID reports whether text ends as chair.n.01 does.
func looksLikeID(text string) bool {
	rest := strings.TrimRight(text, "0123456789")
	return len(rest) > 3 && len(rest) < len(text) && rest[len(rest)-1] == '.' && rest[len(rest)-3] == '.' &&
		strings.Contains("nvasrNVASR", rest[len(rest)-2:len(rest)-1])
}

func (s *Suggester) addDecision(c Correction, number int, problems *world.Problems) {
	o, f := &s.overruled, c.fields
	d := &decision{Correction: c, number: number, verb: s.verb(f[2]), yes: f[3] == "yes"}
	if f[0] == "goal" {
		d.as = asGoal
	}
	if looksLikeID(f[1]) {
		concept, err := lookup(s.taxonomy, f[1], kb.Noun)
		if err != nil {
			problems.Addf(c.pos, "%v", err)
		}
		o.byConcept[concept] = append(o.byConcept[concept], d)
		return
	}
	r, err := s.read(f[1], nil)
	if err != nil {
		problems.Addf(c.pos, "%v", err)
		return
	}
	s.overruleSense(r)
	for _, key := range r.keys(token.tells) {
		o.decisions[key] = append(o.decisions[key], d)
	}
	if len(r.meanings) == 0 || r.meanings[0].end == 0 {
		return
	}
	m := r.meanings[0]
	for i, t := range r.tokens {
		if t.tells() && (i < m.start || i >= m.end) {
			d.qualifiers = append(d.qualifiers, t.text)
		}
	}
	o.byConcept[m.concept] = append(o.byConcept[m.concept], d)
	for _, parent := range s.taxonomy.Parents(m.concept) {
		if !s.broad(parent) {
			o.byParent[parent] = append(o.byParent[parent], d)
		}
	}
}

// names reports whether a word has a say in what an asset is.
func (t token) names() bool {
	return t.role != noiseWord && t.role != linkWord && t.role != variantWord && len(t.text) > 1
}

// tells reports whether a word has a say in what an asset affords.
func (t token) tells() bool {
	return t.names() || slices.ContainsFunc(t.rules, func(r *namingRule) bool { return len(r.affords)+len(r.scales) > 0 })
}

// keys returns the name's stem and, if any of its words counts, its gist.
func (r *reading) keys(counts func(token) bool) []assetKey {
	keys := []assetKey{{text: folded(r.stem)}}
	if !slices.ContainsFunc(r.tokens, token.names) {
		return keys
	}
	var gist []string
	for _, t := range r.tokens {
		// A tag such as Chr or Wep changes what is named, too.
		if counts(t) || t.role == noiseWord && slices.ContainsFunc(t.rules, func(r *namingRule) bool { return len(r.hints) > 0 }) {
			gist = append(gist, t.text)
		}
	}
	slices.Sort(gist)
	return append(keys, assetKey{strings.Join(gist, " "), true})
}

// folded is the same for a name in any case and either Unicode form.
func folded(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

func (o *overruled) orderOf(stem string) wordOrder {
	for _, rule := range slices.Backward(o.orders) {
		if strings.HasPrefix(folded(stem), rule.prefix) {
			return rule.order
		}
	}
	return eitherOrder
}

// overruleSense pins the concept that a correction gives this name, or one with the
// same gist. It returns that correction, or nil.
func (s *Suggester) overruleSense(r *reading) *correctedSense {
	if len(s.overruled.senses) == 0 {
		return nil
	}
	for _, key := range r.keys(token.names) {
		if sense := s.overruled.senses[key]; sense != nil {
			s.pin(r, sense.concept)
			return sense
		}
	}
	return nil
}

// A ruling is a decision as it bears on one asset.
type ruling struct {
	*decision
	// remove is 0 for the asset that was corrected, 1 for one of the same gist,
	// and from 2 for one of the same concept or below it.
	remove int
}

// siblingRemove marks a decision about another kind of the same thing, which only leans on the score.
const siblingRemove = 1 << 10

// rulingsFor lists the decisions that bear on a name, the weightiest first.
func (s *Suggester) rulingsFor(r *reading) []ruling {
	o := &s.overruled
	if len(o.decisions)+len(o.byConcept) == 0 {
		return nil
	}
	var rulings []ruling
	add := func(decisions []*decision, remove int) {
		for _, d := range decisions {
			lacks := func(text string) bool {
				return !slices.ContainsFunc(r.tokens, func(t token) bool { return t.text == text })
			}
			if remove < 2 || !slices.ContainsFunc(d.qualifiers, lacks) {
				rulings = append(rulings, ruling{d, remove})
			}
		}
	}
	for remove, key := range r.keys(token.tells) {
		add(o.decisions[key], remove)
	}
	if len(r.meanings) > 0 {
		for _, a := range r.meanings[0].ancestors {
			add(o.byConcept[a.concept], 2+int(a.distance))
		}
		for _, parent := range s.taxonomy.Parents(r.meanings[0].concept) {
			add(o.byParent[parent], siblingRemove)
		}
	}
	slices.SortStableFunc(rulings, func(a, b ruling) int {
		switch {
		case a.remove != b.remove:
			return a.remove - b.remove
		case len(a.qualifiers) != len(b.qualifiers):
			return len(b.qualifiers) - len(a.qualifiers)
		}
		return b.number - a.number
	})
	return rulings
}

// ruling finds the weightiest decision about a verb.
func (sub *subject) ruling(v *verb, as purpose) (ruling, bool) {
	for _, r := range sub.rulings {
		// A verb outside the library is made anew for each spelling.
		if r.as == as && (r.verb == v || verbKey(r.verb.name) == verbKey(v.name)) {
			return r, true
		}
	}
	return ruling{}, false
}

// settled gives the deciding ruling for each verb that corrections settle.
func (sub *subject) settled() (settled []ruling) {
	for _, r := range sub.rulings {
		if weightiest, _ := sub.ruling(r.verb, r.as); weightiest == r && r.binds() {
			settled = append(settled, r)
		}
	}
	return settled
}

// granted names the known verbs beyond a docket's that corrections give to an asset.
func (s *Suggester) granted(sub *subject, d docket) (names []string) {
	for _, r := range sub.settled() {
		if r.as == d.as && r.yes && !slices.Contains(d.verbs, r.verb) && s.KnowsVerb(r.verb.name) {
			names = append(names, r.verb.name)
		}
	}
	return names
}

// binds reports whether the ruling settles the verb.
func (r ruling) binds() bool { return r.remove < siblingRemove }

func (r ruling) reason() string {
	if r.remove == 0 || looksLikeID(r.fields[1]) {
		return r.place() + ": " + r.String()
	}
	return r.place() + ", for a similar asset: " + r.String()
}

func (r ruling) verdict() verdict {
	const carried = 0.03 // The doubt in carrying a correction over.
	v := verdict{because: []string{r.reason()}}
	if r.remove > 0 {
		v.score = carried
	}
	if r.yes {
		v.score = 1 - v.score
	}
	return v
}

// shift is what a ruling that doesn't bind adds to the log odds.
func (r ruling) shift() float64 {
	const lean = 1.2
	if r.yes {
		return lean
	}
	return -lean
}
