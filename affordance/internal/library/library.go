// Package library compiles the verbs, kinds and naming rules of a world file, and applies them to the concepts of
// one taxonomy. Every other part of the suggester builds on it.
package library

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// A Library holds the verbs, kinds and naming rules of a world file. It is safe for concurrent use.
type Library struct {
	TraitKinds []TraitKind
	Taxonomy   *kb.Taxonomy
	Model      *learned.Model
	concepts   cache.Map[*learned.Sort, []kb.Concept]
	profiles   cache.Table[kb.Concept, Profile]
	kinds      map[kb.Concept][]*Kind // The last defined comes first.
	verbs      map[string]*Verb       // By the key of their names.
	// allVerbs holds the same verbs in the order of their definitions.
	allVerbs       []*Verb
	Actions, Goals []string
	// HoldingVerbs are the verbs that others are done through. They mark containers: one drinks through what can
	// be filled.
	HoldingVerbs []*Verb
	Rules        map[string][]*NamingRule
	Extensions   map[string]bool
	Words        map[string]kb.Concept
}

// A Kind is one of the file's kinds that has concepts, with its verbs and concepts resolved.
type Kind struct {
	*world.Kind
	ActionScores, goalScores map[*Verb]float64
	BesideConcepts           []kb.Concept
	// mayAfford is a bit set of the verbs in ActionScores, by [Verb.bit]. It saves most look-ups in that map.
	mayAfford uint64
}

// A WordRole is what a word does in a name.
type WordRole uint8

// The roles. A naming rule sets any but the first.
const (
	PlainWord WordRole = iota
	NoiseWord
	VariantWord
	PortionWord
	LinkWord
	fillingWord
	extensionWord
)

var wordRoles = map[string]WordRole{
	"noise": NoiseWord, "variant": VariantWord, "portion": PortionWord, "link": LinkWord, "filling": fillingWord, "extension": extensionWord,
}

// A NamingRule is a kind with words: it says what those words do in a name.
type NamingRule struct {
	Role       WordRole
	Fills      bool // The role is then LinkWord.
	Hints      []kb.Concept
	Confidence float64
	Lifeless   bool
	State      string
	// Own is set if the rule is a game's, and not the generic library's.
	Own     bool
	Affords map[*Verb]float64
	Scales  map[*Verb]learned.Logit
}

// Origin names where a definition comes from, for reasons.
func Origin(pos world.Pos) string {
	if pos.InStd() {
		return "std"
	}
	if pos.File == "" {
		return "the game's library"
	}
	return pos.File
}

type libraryCompiler struct {
	*Library
	problems world.Problems
}

// Compile checks a file's verbs and kinds against a taxonomy. An error is [world.Problems].
func Compile(t *kb.Taxonomy, file *world.File) (*Library, error) {
	c := libraryCompiler{Library: &Library{
		Taxonomy: t, Model: learned.Builtin(), profiles: cache.NewTable[kb.Concept, Profile](t.Len()),
		kinds: map[kb.Concept][]*Kind{}, verbs: map[string]*Verb{}, Rules: map[string][]*NamingRule{},
		Extensions: map[string]bool{}, Words: map[string]kb.Concept{},
	}}
	for _, def := range file.Verbs {
		c.declare(def.Name).optional = def.Optional
	}
	for _, def := range file.Kinds {
		if def.Traits != nil {
			c.addTraitKind(def)
		} else if len(def.Words) == 0 {
			c.addKind(def)
		}
	}
	for _, def := range file.Verbs {
		c.defineVerb(def)
	}
	for _, def := range file.Verbs {
		if v := c.declare(def.Name); v.dependsOn(v, map[*Verb]bool{}) {
			c.problems.Addf(def.Name.Pos, "%q depends on itself through like, needs or within", def.Name.Value)
		}
	}
	for _, def := range file.Kinds {
		if len(def.Words) > 0 {
			c.addNamingRule(def)
		}
	}
	for _, v := range c.allVerbs {
		if v.Afforded && !v.optional {
			c.Actions = append(c.Actions, v.Name)
			v.Number = len(c.Actions)
		}
		if v.Through != nil && !slices.Contains(c.HoldingVerbs, v.Through) {
			c.HoldingVerbs = append(c.HoldingVerbs, v.Through)
		}
		if v.Wanted {
			c.Goals = append(c.Goals, v.Name)
		}
	}
	for _, kinds := range c.kinds {
		for _, k := range kinds {
			for v := range k.ActionScores {
				k.mayAfford |= v.bit()
			}
		}
	}
	if err := c.problems.Err(); err != nil {
		return nil, err
	}
	c.completeVerbs()
	return c.Library, nil
}

// declare returns the verb of a name, which is new if this is its first mention.
func (c *libraryCompiler) declare(name world.Text) *Verb {
	key := VerbKey(name.Value)
	if c.verbs[key] == nil {
		c.verbs[key] = &Verb{Name: name.Value, Own: !name.Pos.InStd()}
		c.allVerbs = append(c.allVerbs, c.verbs[key])
	}
	return c.verbs[key]
}

func (c *libraryCompiler) knownVerb(name world.Text) *Verb {
	v := c.verbs[VerbKey(name.Value)]
	if v == nil {
		c.problems.AddUnknown("verb", name, slices.Collect(maps.Keys(c.verbs)))
	}
	return v
}

func (c *libraryCompiler) concept(id world.Text, pos kb.POS) (kb.Concept, bool) {
	concept, err := LookupConcept(c.Taxonomy, id.Value, pos)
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

func (c *libraryCompiler) likelihoods(scores []world.Score, find func(world.Text) *Verb) map[*Verb]float64 {
	byVerb := make(map[*Verb]float64, len(scores))
	for _, s := range scores {
		c.checkLikelihood(s.Name, s.Name.Value, &s.Value)
		byVerb[find(s.Name)] = s.Value
	}
	return byVerb
}

func (c *libraryCompiler) addKind(def *world.Kind) {
	k := &Kind{
		Kind: def, BesideConcepts: c.concepts(def.Beside, kb.Noun),
		ActionScores: c.likelihoods(def.Affords, c.declare), goalScores: c.likelihoods(def.Goals, c.declare),
	}
	for v := range k.ActionScores {
		v.Afforded = true
	}
	for v := range k.goalScores {
		v.Wanted = true
	}
	c.checkLikelihood(def.Name, "modelled", def.Modelled)
	c.checkLikelihood(def.Name, "head_noun", def.HeadNoun)
	if len(def.Concepts) == 0 {
		c.problems.Addf(def.Name.Pos, "the kind %q needs concepts, such as [seat.n.03], or words", def.Name.Value)
	}
	if def.Means.IsSet() || def.State.IsSet() || def.Role.IsSet() || def.Confidence != nil || len(def.Hints)+len(def.Scales) > 0 {
		c.problems.Addf(def.Name.Pos, "means, role, state, hints, confidence and scales are for a kind with words, and %q has none", def.Name.Value)
	}
	for _, concept := range c.concepts(def.Concepts, kb.Noun) {
		c.kinds[concept] = slices.Insert(c.kinds[concept], 0, k)
	}
}

func (c *libraryCompiler) defineVerb(def *world.Verb) {
	v := c.declare(def.Name)
	v.senses = c.concepts(def.Senses, kb.Verb)
	var known bool
	if v.Role, known = verbRoles[def.Role.Value]; !known && def.Role.IsSet() {
		c.problems.AddUnknown("role", def.Role, slices.Collect(maps.Keys(verbRoles)))
	}
	if def.Needs.IsSet() {
		v.Needs = c.knownVerb(def.Needs)
	}
	if def.Through.IsSet() {
		v.Through = c.knownVerb(def.Through)
	}
	for _, like := range def.Like {
		c.checkLikelihood(like.Name, like.Name.Value, &like.Value)
		if other := c.knownVerb(like.Name); other != nil {
			v.Like = append(v.Like, SimilarVerb{Verb: other, Share: like.Value})
		}
	}
	for _, s := range def.Signs {
		c.checkFactor(s)
		if adjective, ok := c.concept(s.Name, kb.Adjective); ok {
			v.Traits = append(v.Traits, TraitWeight{adjective, learned.Log(s.Value)})
		}
	}
}

func (c *libraryCompiler) addNamingRule(def *world.Kind) {
	if def.Modelled != nil || def.HeadNoun != nil || def.Evidence != nil || len(def.Concepts)+len(def.Is)+len(def.Goals)+len(def.Beside) > 0 {
		c.problems.Addf(def.Name.Pos, "concepts, is, goals, beside, modelled, heads and evidence are not for a kind with words, as %q is", def.Name.Value)
	}
	rule := &NamingRule{
		Hints: c.concepts(def.Hints, kb.Noun), Confidence: DefaultConfidence, Lifeless: def.Character != nil && !*def.Character,
		Affords: c.likelihoods(def.Affords, c.knownVerb), Scales: map[*Verb]learned.Logit{}, State: def.State.Value, Own: !def.Name.Pos.InStd(),
	}
	c.checkLikelihood(def.Name, "confidence", def.Confidence)
	override(&rule.Confidence, def.Confidence)
	var known bool
	if rule.Role, known = wordRoles[def.Role.Value]; !known && def.Role.IsSet() {
		c.problems.AddUnknown("role", def.Role, slices.Collect(maps.Keys(wordRoles)))
	}
	if rule.Fills = rule.Role == fillingWord; rule.Fills {
		rule.Role = LinkWord
	}
	for _, s := range def.Scales {
		c.checkFactor(s)
		rule.Scales[c.knownVerb(s.Name)] = learned.Log(s.Value)
	}
	for _, w := range def.Words {
		switch parts := names.Split(w.Value); {
		case len(parts) != 1:
			c.problems.Addf(w.Pos, "%q must be one word of letters, since names are cut at everything else", w.Value)
		case rule.Role == extensionWord:
			c.Extensions[parts[0].Text] = true
		case def.Means.IsSet():
			c.Words[parts[0].Text], _ = c.concept(def.Means, kb.Noun)
			c.Rules[parts[0].Text] = []*NamingRule{rule}
		default:
			c.Rules[parts[0].Text] = append(c.Rules[parts[0].Text], rule)
		}
	}
}

// Levels of likelihood that have a meaning.
const (
	// Threshold is the likelihood from which something is taken to be true, and so a verb is suggested.
	Threshold = 0.5
	// TypicalLikelihood is the likelihood from which a verb is typical of a kind, as eating is of food.
	TypicalLikelihood = 0.85
	// DefaultConfidence is the confidence of a naming rule that states none.
	DefaultConfidence = 0.8
)
