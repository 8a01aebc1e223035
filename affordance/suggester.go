package affordance

import (
	"fmt"
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/corrections"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/affordance/internal/related"
	"github.com/kbd/kbd/affordance/internal/scoring"
	"github.com/kbd/kbd/affordance/internal/traits"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// A Suggester answers questions about assets' names. It is safe for concurrent
// use, and the same question always gets the same answer.
type Suggester struct {
	taxonomy *kb.Taxonomy
	lib      *library.Library
	verbs    *library.Resolver
	lexicon  *lexicon.Lexicon
	reader   *reading.Reader
	assets   *asset.Identifier
	scorer   *scoring.Scorer
	ranker   *related.Ranker
	traits   *traits.Finder

	applied []Correction // The corrections in force, by their lines' numbers.
	senses  cache.Table[kb.Concept, Sense]
}

// ErrUnknownConcept is wrapped by the error for an id that names no concept of the part of speech needed.
var ErrUnknownConcept = library.ErrUnknownConcept

// Options are what [New] takes beside the knowledge. The zero value will do.
type Options struct {
	// Corrections overrule the sources. Of two to the same thing, the later holds. They
	// don't count for a library that keeps its own, so that such a world is alike on every machine.
	Corrections []Correction
}

// New returns a Suggester that draws on graph, which must stay open while it is
// used, and on the verbs, kinds and naming rules of the library in file. Mistakes in the
// library or the corrections are returned as [world.Problems].
func New(graph *kb.Graph, file *world.File, options Options) (*Suggester, error) {
	t := graph.Taxonomy()
	lib, err := library.Compile(t, file)
	if err != nil {
		return nil, err
	}
	s := &Suggester{
		taxonomy: t, lib: lib, verbs: library.NewResolver(lib),
		applied: slices.Clone(options.Corrections), senses: cache.NewTable[kb.Concept, Sense](t.Len()),
	}
	if file.Corrections != nil {
		if s.applied, err = CorrectionsOf(file); err != nil {
			return nil, err
		}
	}
	// The corrections of naming come first, since the names in the others are read by them.
	var problems world.Problems
	lines := linesOf(s.applied)
	rules := corrections.CompileNaming(lines, t, s.verbs, &problems)
	s.lexicon = lexicon.New(lib, rules.Words)
	sources := evidence.NewGatherer(graph, lib, s.lexicon)
	s.reader = reading.NewReader(lib, s.lexicon, rules.Orders)
	s.assets = asset.NewIdentifier(lib, s.reader, corrections.NewIndex(lines, lib, s.verbs, s.reader, &problems))
	if err := problems.Err(); err != nil {
		return nil, err
	}
	s.scorer = scoring.NewScorer(lib, s.verbs, sources)
	s.traits = traits.NewFinder(lib, sources)
	s.ranker = related.NewRanker(lib, s.verbs, sources, s.assets, s.scorer)
	return s, nil
}

func linesOf(all []Correction) []corrections.Line {
	var lines []corrections.Line
	for i, c := range all {
		if len(c.fields) > 0 {
			lines = append(lines, corrections.Line{Number: i, Fields: c.fields, Text: c.String(), Pos: c.pos})
		}
	}
	return lines
}

// KnowsVerb reports whether the name of an action or a goal is the library's,
// an English verb, or mapped to one. Any other is suggested only by a correction.
func (s *Suggester) KnowsVerb(name string) bool { return s.verbs.Resolve(name).Known() }

// warningFor says why a correction may have no effect, or returns "".
func (s *Suggester) warningFor(f []string) string {
	switch {
	case len(f) == 0:
	case (f[0] == "affords" || f[0] == "goal") && !s.KnowsVerb(f[2]):
		return fmt.Sprintf("%q is no verb that kbd knows, so this holds only where it is asked for; mend its spelling, or add the correction: %s",
			f[2], Correction{fields: []string{"verb", f[2], "VERB"}})
	case f[0] == "word" && !corrections.LooksLikeID(f[2]) &&
		!slices.ContainsFunc(s.reader.Parse(f[2]).Tokens, func(t reading.Token) bool { return t.Known }):
		return fmt.Sprintf("%q is no word that kbd knows, so it doesn't explain %q", f[2], f[1])
	}
	return ""
}

// Warnings names the corrections that can be applied and yet look like mistakes.
func (s *Suggester) Warnings() world.Problems {
	var warnings world.Problems
	for _, c := range s.applied {
		if message := s.warningFor(c.fields); message != "" && len(warnings) < maxMistakes {
			warnings = append(warnings, world.Problem{Pos: c.pos, Message: message, Warning: true})
		}
	}
	return warnings
}

// A Query asks about one asset.
type Query struct {
	// Name is the asset's name or path.
	Name string
	// Concept, if set, is the id of what the asset is, whatever its name says.
	Concept string
	// Scene holds the names of the assets around it, which help to choose a
	// sense. It may include Name.
	Scene []string
	// Actions and Goals are the verbs to judge, and any English verb will do.
	// If both are empty, the library's actions are judged and, for a character, its goals,
	// with any other known verb that a correction grants the asset.
	Actions, Goals []string
}

// Kind says what sort of thing a name names.
type Kind string

// The kinds of asset.
const (
	Object    Kind = "object"
	Character Kind = "character"
	Unknown   Kind = "unknown"
)

// A Suggestion is the answer for one asset. The caller owns all of it, and no list but Corrections is nil.
type Suggestion struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Concept is nil for an unknown name.
	Concept     *Sense       `json:"concept"`
	Affordances []Affordance `json:"affordances"`
	Goals       []Goal       `json:"goals"`
	// Traits is nil for an unknown name.
	Traits *Traits `json:"traits,omitempty"`
	// Alternatives holds the next likeliest concepts.
	Alternatives []Sense `json:"alternatives"`
	// Corrections are those that settle the asset's concept or one of its verbs. It is nil if there are none.
	Corrections []Correction `json:"corrections,omitempty"`
}

// A Sense is a concept that a name may mean.
type Sense struct {
	ID string `json:"id"`
	// Parent is the word for what it is a kind of, which tells senses apart.
	Parent string  `json:"parent"`
	Score  float64 `json:"score"`
}

// Traits are what things of an asset's sort are usually like, and what its name says of this one. Places, contents
// and tools are the ids of concepts.
type Traits struct {
	// Size is the width, depth and height, in metres.
	Size [3]float64 `json:"size"`
	// Solid is set if it blocks a walker's way.
	Solid bool `json:"solid"`
	// Rests says what it stands on, hangs from or lies on: floor, ground, surface, wall, ceiling, water, air or body.
	Rests string `json:"rests"`
	// Places are where it belongs or, for a role, works.
	Places []string `json:"places,omitempty"`
	// States are such as raw, poisonous, empty or broken.
	States []string `json:"states,omitempty"`
	// Contents is what the name says that a container holds.
	Contents string `json:"contents,omitempty"`
	// Diet is a creature's: plants, meat, anything or nothing.
	Diet string `json:"diet,omitempty"`
	// Tools are what a role works with.
	Tools []string `json:"tools,omitempty"`
}

// An Affordance says whether a character can do an action to, with or on the asset.
type Affordance struct {
	Action string `json:"action"`
	Judgement
}

// A Goal says whether the character wants to do something.
type Goal struct {
	Goal string `json:"goal"`
	Judgement
}

// A Judgement is how likely a verb is, and why.
type Judgement struct {
	// Suggested is set from a Score of 0.5.
	Suggested bool `json:"suggested"`
	// Score estimates the chance that the verb is right for the asset.
	Score   float64  `json:"score"`
	Because []string `json:"because"`
}

// Suggest judges one asset. An unknown name is an answer and no error; a pinned
// concept that doesn't exist gives [ErrUnknownConcept].
func (s *Suggester) Suggest(q Query) (Suggestion, error) {
	a, err := s.assets.Identify(q.Name, q.Concept, q.Scene)
	if err != nil {
		return Suggestion{}, err
	}
	return s.suggest(q, a)
}

func (s *Suggester) suggest(q Query, a *asset.Asset) (_ Suggestion, err error) {
	out := s.describeAsset(q.Name, a)
	if a.SenseCorrection != nil {
		out.Corrections = []Correction{s.applied[a.SenseCorrection.Number]}
	}
	for _, r := range a.Corrections.Binding() {
		out.Corrections = append(out.Corrections, s.applied[r.Number])
	}
	if out.Concept != nil {
		found, err := s.traits.Of(a)
		if err != nil {
			return Suggestion{}, err
		}
		out.Traits = new(Traits(found))
	}
	actions, goals := s.scorer.VerbsFor(a, q.Actions, q.Goals)
	out.Affordances, out.Goals = make([]Affordance, len(actions.Names)), make([]Goal, len(goals.Names))
	err = s.scorer.ScoreAll(a, actions, func(i int, v scoring.Verdict) { out.Affordances[i] = Affordance{actions.Names[i], judgement(v)} })
	if err == nil {
		err = s.scorer.ScoreAll(a, goals, func(i int, v scoring.Verdict) { out.Goals[i] = Goal{goals.Names[i], judgement(v)} })
	}
	if err != nil {
		return Suggestion{}, err
	}
	return out, nil
}

// describeAsset fills in what the asset is.
func (s *Suggester) describeAsset(name string, a *asset.Asset) Suggestion {
	out := Suggestion{Name: name, Kind: Unknown, Alternatives: make([]Sense, 0, max(len(a.Reading.Meanings)-1, 0))}
	for i, m := range a.Reading.Meanings {
		x := s.describeConcept(m.Profile)
		x.Score = math.Round(m.Share*100) / 100
		if i == 0 {
			out.Kind, out.Concept = Object, new(x)
		} else {
			out.Alternatives = append(out.Alternatives, x)
		}
	}
	if a.Character {
		out.Kind = Character
	}
	return out
}

func (s *Suggester) describeConcept(p *library.Profile) Sense {
	if known := s.senses.Get(p.Concept); known != nil {
		return *known
	}
	x := Sense{ID: s.taxonomy.ID(p.Concept)}
	if len(p.Ancestors) > 1 {
		x.Parent = s.lib.Label(p.Ancestors[1].Concept)
	}
	s.senses.Put(p.Concept, &x)
	return x
}

func judgement(v scoring.Verdict) Judgement {
	return Judgement{v.Score >= library.Threshold, v.Score, append([]string{}, v.Because...)}
}
