package affordance

import (
	"maps"
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// A library is the knowledge of a world file, tied to one taxonomy.
type library struct {
	kinds map[kb.Concept][]*kind // The last defined comes first.
	verbs map[string]*verb       // By the key of their names.
	// verbList holds the same verbs in the order of their definitions.
	verbList       []*verb
	actions, goals []string
	// holding has the verbs by which one thing holds another: those that some verb is done within.
	holding    []*verb
	rules      map[string][]*namingRule
	extensions map[string]bool
	words      map[string]kb.Concept
}

type kind struct {
	*world.Kind
	affords, goals map[*verb]float64
	beside         []kb.Concept
	// mayAfford has the [verb.bit] of each verb in affords, which saves most look-ups there.
	mayAfford uint64
}

// A wordRole is what a word does in a name.
type wordRole uint8

const (
	plainWord wordRole = iota
	noiseWord
	variantWord
	portionWord
	linkWord
	fillingWord
	extensionWord
)

var wordRoles = map[string]wordRole{
	"noise": noiseWord, "variant": variantWord, "portion": portionWord, "link": linkWord, "filling": fillingWord, "extension": extensionWord,
}

type namingRule struct {
	role            wordRole
	fills           bool // The role is then linkWord.
	hints           []kb.Concept
	sure            float64
	lifeless        bool
	affords, scales map[*verb]float64
}

// origin names where a definition comes from, for reasons.
func origin(pos world.Pos) string {
	if pos.InStd() {
		return "std"
	}
	if pos.File == "" {
		return "the game's library"
	}
	return pos.File
}

type libraryCompiler struct {
	*library
	taxonomy *kb.Taxonomy
	problems world.Problems
}

func compileLibrary(t *kb.Taxonomy, file *world.File) (*library, error) {
	c := libraryCompiler{taxonomy: t, library: &library{
		kinds: map[kb.Concept][]*kind{}, verbs: map[string]*verb{}, rules: map[string][]*namingRule{},
		extensions: map[string]bool{}, words: map[string]kb.Concept{},
	}}
	for _, def := range file.Verbs {
		c.declare(def.Name).optional = def.Optional
	}
	for _, def := range file.Kinds {
		if len(def.Words) == 0 {
			c.addKind(def)
		}
	}
	for _, def := range file.Verbs {
		c.defineVerb(def)
	}
	for _, def := range file.Verbs {
		if v := c.declare(def.Name); v.leansOn(v, map[*verb]bool{}) {
			c.problems.Addf(def.Name.Pos, "%q depends on itself through like, needs or within", def.Name.Value)
		}
	}
	for _, def := range file.Kinds {
		if len(def.Words) > 0 {
			c.addNamingRule(def)
		}
	}
	for _, v := range c.verbList {
		if v.afforded && !v.optional {
			c.actions = append(c.actions, v.name)
			v.number = len(c.actions)
		}
		if v.within != nil && !slices.Contains(c.holding, v.within) {
			c.holding = append(c.holding, v.within)
		}
		if v.wanted {
			c.goals = append(c.goals, v.name)
		}
	}
	for _, kinds := range c.kinds {
		for _, k := range kinds {
			for v := range k.affords {
				k.mayAfford |= v.bit()
			}
		}
	}
	return c.library, c.problems.Err()
}

// declare returns the verb of a name, which is new if this is its first mention.
func (c *libraryCompiler) declare(name world.Text) *verb {
	key := verbKey(name.Value)
	if c.verbs[key] == nil {
		c.verbs[key] = &verb{name: name.Value}
		c.verbList = append(c.verbList, c.verbs[key])
	}
	return c.verbs[key]
}

func (c *libraryCompiler) knownVerb(name world.Text) *verb {
	v := c.verbs[verbKey(name.Value)]
	if v == nil {
		c.problems.AddUnknown("verb", name, slices.Collect(maps.Keys(c.verbs)))
	}
	return v
}

func (c *libraryCompiler) concept(id world.Text, pos kb.POS) (kb.Concept, bool) {
	concept, err := lookup(c.taxonomy, id.Value, pos)
	if err != nil {
		c.problems.Addf(id.Pos, "%v", err)
	}
	return concept, err == nil
}

func (c *libraryCompiler) concepts(ids []world.Text, pos kb.POS) []kb.Concept {
	var concepts []kb.Concept
	for _, id := range ids {
		if concept, ok := c.concept(id, pos); ok {
			concepts = append(concepts, concept)
		}
	}
	return concepts
}

func (c *libraryCompiler) checkLikelihood(of world.Text, key string, value *float64) {
	if value != nil && (*value < 0 || *value > 1) {
		c.problems.Addf(of.Pos, "%s must be from 0 to 1, not %v", key, *value)
	}
}

func (c *libraryCompiler) checkFactor(s world.Score) {
	if s.Value <= 0 {
		c.problems.Addf(s.Name.Pos, "%s must be above 0, not %v", s.Name.Value, s.Value)
	}
}

func (c *libraryCompiler) likelihoods(scores []world.Score, find func(world.Text) *verb) map[*verb]float64 {
	byVerb := make(map[*verb]float64, len(scores))
	for _, s := range scores {
		c.checkLikelihood(s.Name, s.Name.Value, &s.Value)
		byVerb[find(s.Name)] = s.Value
	}
	return byVerb
}

func (c *libraryCompiler) addKind(def *world.Kind) {
	k := &kind{
		Kind: def, beside: c.concepts(def.Beside, kb.Noun),
		affords: c.likelihoods(def.Affords, c.declare), goals: c.likelihoods(def.Goals, c.declare),
	}
	for v := range k.affords {
		v.afforded = true
	}
	for v := range k.goals {
		v.wanted = true
	}
	c.checkLikelihood(def.Name, "modelled", def.Modelled)
	c.checkLikelihood(def.Name, "head_noun", def.HeadNoun)
	if len(def.Concepts) == 0 {
		c.problems.Addf(def.Name.Pos, "the kind %q needs concepts, such as [seat.n.03], or words", def.Name.Value)
	}
	if def.Means.IsSet() || def.Role.IsSet() || def.Confidence != nil || len(def.Hints)+len(def.Scales) > 0 {
		c.problems.Addf(def.Name.Pos, "means, role, hints, sure and scales are for a kind with words, and %q has none", def.Name.Value)
	}
	for _, concept := range c.concepts(def.Concepts, kb.Noun) {
		c.kinds[concept] = slices.Insert(c.kinds[concept], 0, k)
	}
}

func (c *libraryCompiler) defineVerb(def *world.Verb) {
	v := c.declare(def.Name)
	v.senses = c.concepts(def.Senses, kb.Verb)
	var known bool
	if v.role, known = verbRoles[def.Role.Value]; !known && def.Role.IsSet() {
		c.problems.AddUnknown("role", def.Role, slices.Collect(maps.Keys(verbRoles)))
	}
	if def.Needs.IsSet() {
		v.needs = c.knownVerb(def.Needs)
	}
	if def.Through.IsSet() {
		v.within = c.knownVerb(def.Through)
	}
	for _, like := range def.Like {
		c.checkLikelihood(like.Name, like.Name.Value, &like.Value)
		if other := c.knownVerb(like.Name); other != nil {
			v.like = append(v.like, likeness{verb: other, share: like.Value})
		}
	}
	for _, s := range def.Signs {
		c.checkFactor(s)
		if adjective, ok := c.concept(s.Name, kb.Adjective); ok {
			v.signs = append(v.signs, sign{adjective, math.Log(s.Value)})
		}
	}
}

func (c *libraryCompiler) addNamingRule(def *world.Kind) {
	if def.Modelled != nil || def.HeadNoun != nil || def.Evidence != nil || len(def.Concepts)+len(def.Is)+len(def.Goals)+len(def.Beside) > 0 {
		c.problems.Addf(def.Name.Pos, "concepts, is, goals, beside, modelled, heads and evidence are not for a kind with words, as %q is", def.Name.Value)
	}
	rule := &namingRule{
		hints: c.concepts(def.Hints, kb.Noun), sure: usuallySure, lifeless: def.Character != nil && !*def.Character,
		affords: c.likelihoods(def.Affords, c.knownVerb), scales: map[*verb]float64{},
	}
	c.checkLikelihood(def.Name, "confidence", def.Confidence)
	override(&rule.sure, def.Confidence)
	var known bool
	if rule.role, known = wordRoles[def.Role.Value]; !known && def.Role.IsSet() {
		c.problems.AddUnknown("role", def.Role, slices.Collect(maps.Keys(wordRoles)))
	}
	if rule.fills = rule.role == fillingWord; rule.fills {
		rule.role = linkWord
	}
	for _, s := range def.Scales {
		c.checkFactor(s)
		rule.scales[c.knownVerb(s.Name)] = math.Log(s.Value)
	}
	for _, w := range def.Words {
		switch parts := names.Split(w.Value); {
		case len(parts) != 1:
			c.problems.Addf(w.Pos, "%q must be one word of letters, since names are cut at everything else", w.Value)
		case rule.role == extensionWord:
			c.extensions[parts[0].Text] = true
		case def.Means.IsSet():
			c.words[parts[0].Text], _ = c.concept(def.Means, kb.Noun)
			c.rules[parts[0].Text] = []*namingRule{rule}
		default:
			c.rules[parts[0].Text] = append(c.rules[parts[0].Text], rule)
		}
	}
}
