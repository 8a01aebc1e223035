package affordance

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// A Suggester answers questions about assets' names. It is safe for concurrent
// use, and the same question always gets the same answer.
type Suggester struct {
	graph     *kb.Graph
	taxonomy  *kb.Taxonomy
	library   *library
	overruled overruled
	// sources names those that have edges beyond the taxonomy's.
	sources  []string
	hasFacts bool
	// furniture bears other things, which its name may list: couch_pillows.
	furniture kb.Concept
	// barrier is above doors and hatches, which WordNet lists as parts of no container.
	barrier kb.Concept

	dockets    [2]docket                 // By purpose.
	profiles   []atomic.Pointer[profile] // By concept.
	words      memo[string, *word]
	verbs      memo[string, *verb]
	phrases    memo[string, verbPhrase]
	usualVerbs func() map[kb.Concept]bool
	scenes     memo[sceneKey, *scene]
}

// Options are what [New] takes beside the knowledge. The zero value will do.
type Options struct {
	// Corrections overrule the sources. Of two to the same thing, the later holds. They
	// don't count for a library that keeps its own, so that such a world is alike on every machine.
	Corrections []Correction
}

// New returns a Suggester that draws on graph, which must stay open while it is
// used, and on the verbs, kinds and naming rules of library. Mistakes in the
// library or the corrections are returned as [world.Problems].
func New(graph *kb.Graph, library *world.File, options Options) (*Suggester, error) {
	s := &Suggester{graph: graph, taxonomy: graph.Taxonomy()}
	s.verbs.limit, s.scenes.limit = verbLimit, sceneLimit
	s.profiles = make([]atomic.Pointer[profile], s.taxonomy.Len())
	for _, source := range graph.Sources() {
		if source.Name != kb.WordNetSource {
			s.sources = append(s.sources, source.Name)
		}
	}
	s.hasFacts = slices.Contains(s.sources, kb.FactsSource)
	var err error
	if s.library, err = compileLibrary(s.taxonomy, library); err != nil {
		return nil, err
	}
	s.furniture, _ = s.taxonomy.Lookup("furniture.n.01") // Every release of WordNet has it.
	s.barrier, _ = s.taxonomy.Lookup("movable_barrier.n.01")
	s.completeVerbs()
	s.usualVerbs = sync.OnceValue(s.findUsualVerbs)
	if library.Corrections != nil {
		if options.Corrections, err = CorrectionsOf(library); err != nil {
			return nil, err
		}
	}
	if err := s.overrule(options.Corrections); err != nil {
		return nil, err
	}
	s.dockets = [2]docket{s.docketOf(asAction, s.library.actions), s.docketOf(asGoal, s.library.goals)}
	return s, nil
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
	sub, err := s.subject(q)
	if err != nil {
		return Suggestion{}, err
	}
	return s.suggest(q, sub)
}

func (s *Suggester) suggest(q Query, sub *subject) (_ Suggestion, err error) {
	out := s.identify(q.Name, sub)
	if sub.sense != nil {
		out.Corrections = []Correction{sub.sense.Correction}
	}
	for _, r := range sub.settled() {
		out.Corrections = append(out.Corrections, r.Correction)
	}
	actions, goals, usual := s.docketOf(asAction, q.Actions), s.docketOf(asGoal, q.Goals), len(q.Actions)+len(q.Goals) == 0
	if usual {
		if actions = s.dockets[asAction]; sub.character {
			goals = s.dockets[asGoal]
		}
		if moreActions, moreGoals := s.granted(sub, actions), s.granted(sub, goals); len(moreActions)+len(moreGoals) > 0 {
			actions, goals = s.docketOf(asAction, slices.Concat(actions.names, moreActions)), s.docketOf(asGoal, slices.Concat(goals.names, moreGoals))
		}
	}
	out.Affordances, out.Goals = make([]Affordance, len(actions.names)), make([]Goal, len(goals.names))
	err = s.judgeAll(sub, actions, usual, func(i int, j Judgement) { out.Affordances[i] = Affordance{actions.names[i], j} })
	if err == nil {
		err = s.judgeAll(sub, goals, usual, func(i int, j Judgement) { out.Goals[i] = Goal{goals.names[i], j} })
	}
	if err != nil {
		return Suggestion{}, err
	}
	return out, nil
}

func (s *Suggester) subject(q Query) (*subject, error) {
	scene, err := s.sceneOf(q.Scene)
	if err != nil {
		return nil, err
	}
	r, err := s.read(q.Name, scene)
	if err != nil {
		return nil, err
	}
	var sense *correctedSense
	if q.Concept == "" {
		sense = s.overruleSense(r)
	} else {
		c, err := lookup(s.taxonomy, q.Concept, kb.Noun)
		if err != nil {
			return nil, err
		}
		s.pin(r, c)
	}
	sub := &subject{reading: r, character: r.isCharacter(), sense: sense, rulings: s.rulingsFor(r)}
	sub.character = sub.character || slices.ContainsFunc(sub.rulings, func(r ruling) bool { return r.as == asGoal && r.yes && r.binds() })
	return sub, nil
}

// identify fills in what the asset is.
func (s *Suggester) identify(name string, sub *subject) Suggestion {
	out := Suggestion{Name: name, Kind: Unknown, Alternatives: make([]Sense, 0, max(len(sub.meanings)-1, 0))}
	for i, m := range sub.meanings {
		x := s.describe(m.profile)
		x.Score = math.Round(m.share*100) / 100
		if i == 0 {
			out.Kind, out.Concept = Object, new(x)
		} else {
			out.Alternatives = append(out.Alternatives, x)
		}
	}
	if sub.character {
		out.Kind = Character
	}
	return out
}

func (s *Suggester) describe(p *profile) Sense {
	if known := p.description.Load(); known != nil {
		return *known
	}
	x := Sense{ID: s.taxonomy.ID(p.concept)}
	if len(p.ancestors) > 1 {
		x.Parent = s.label(p.ancestors[1].concept)
	}
	p.description.Store(&x)
	return x
}

// judgeAll passes on a judgement for each verb of a docket, which is the default one if usual is set.
func (s *Suggester) judgeAll(sub *subject, d docket, usual bool, put func(int, Judgement)) (err error) {
	usual = usual && sub.speaksForItself(d.as)
	for i, v := range d.verbs {
		var got verdict
		if usual {
			got, err = sub.vote(func(p *profile) (verdict, error) {
				verdicts, err := s.usualVerdicts(sub, p, d)
				if err != nil {
					return verdict{}, err
				}
				return verdicts[i], nil
			})
		} else {
			got, err = s.judge(sub, v, d.as)
		}
		if err != nil {
			return err
		}
		put(i, Judgement{got.score >= threshold, got.score, append([]string{}, got.because...)})
	}
	return nil
}
