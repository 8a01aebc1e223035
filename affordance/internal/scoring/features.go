package scoring

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/internal/base/lists"
)

// The features that aren't relations. tools/train fits a weight for each feature in each case.
const (
	biasFeature  = "bias"
	modelFeature = "model" // The log odds that the model gives.
	kindFeature  = "kind"  // Those that the generic library's nearest kind gives.
	signFeature  = "sign"  // Those that a verb's signs add. A game sets them, so their weight is 1.
)

// The cases, by what the model knows of a verb.
const (
	labelledCase       = "labelled"
	guessedCase        = "guessed"
	unknownCase        = "unknown"
	goalCase           = "goal"
	unlabelledGoalCase = "unlabelled goal"
)

// minVoteShare is the share from which a runner-up meaning's evidence counts.
const minVoteShare = 0.1

// learnedVerb returns what the model has to say of a verb for an asset, and the case that this makes.
func (s *Scorer) learnedVerb(a *asset.Asset, v *library.Verb, as library.Purpose) (learned.Verb, string) {
	rows, ok := s.learned.Get(v)
	if !ok {
		// A game that names a verb in its own kinds says what affords it.
		if !v.Own || !v.Afforded && !v.Wanted {
			rows = [...]learned.Verb{library.AsAction: s.lib.LearnedAction(v), library.AsGoal: s.lib.Model.Goal(names.Key(v.Name))}
		}
		s.learned.Put(v, rows)
	}
	switch row := rows[as]; {
	case as == library.AsGoal && (row == "" || v.Wanted && a.Reading.Meanings[0].HasGoals):
		return "", unlabelledGoalCase
	case as == library.AsGoal:
		return row, goalCase
	case row.Labelled():
		return row, labelledCase
	case row == "" || len(v.Like) > 0:
		return "", unknownCase
	default:
		return row, guessedCase
	}
}

// A feature is one term of a verb's log odds, before it is weighed. One that comes from a runner-up has that in place of reasons.
type feature struct {
	name     string
	value    learned.Logit
	reasons  []string
	sort     *learned.Sort
	runnerUp *library.Profile
}

// appendFeatures lists what the model says of a verb for an asset, and what is known of each of its likely meanings.
func (s *Scorer) appendFeatures(features []feature, a *asset.Asset, v *library.Verb, as library.Purpose, row learned.Verb) ([]feature, error) {
	features = append(features, feature{name: biasFeature, value: learned.One})
	if row != "" {
		likelihood, sort := row.For(a.Reading.Sorts)
		features = append(features, feature{name: modelFeature, value: learned.Odds(likelihood), sort: sort})
	}
	for i, m := range a.Reading.Meanings {
		if i > 0 && m.Share < minVoteShare {
			break
		}
		e, err := s.knowledge.estimate(m.Profile, v, as)
		if err != nil {
			return nil, err
		}
		first := len(features)
		if e.stated {
			features = append(features, feature{name: kindFeature, value: learned.Odds(e.likelihood).Times(m.Share), reasons: e.basis})
		}
		for _, c := range e.clues {
			features = append(features, feature{name: c.feature, value: learned.One.Times(c.strength * m.Share), reasons: []string{c.reason}})
		}
		for k := first; i > 0 && k < len(features); k++ {
			features[k].reasons, features[k].runnerUp = nil, m.Profile
		}
	}
	return features, nil
}

// Features returns the case and the features of a verb for an asset that has a meaning, for training.
func (s *Scorer) Features(a *asset.Asset, v *library.Verb, as library.Purpose) (string, map[string]float64, error) {
	row, sort := s.learnedVerb(a, v, as)
	features, err := s.appendFeatures(nil, a, v, as, row)
	values := map[string]float64{}
	for _, f := range features {
		values[f.name] += learned.Product(float64(f.value), 1/float64(learned.One))
	}
	return sort, values, err
}

// weighFeatures adds a verb's features up. The reasons are those that moved the score towards where it ended, the
// model's last.
func (s *Scorer) weighFeatures(a *asset.Asset, v *library.Verb, as library.Purpose) (Verdict, error) {
	const minReasonShift, maxReasons = learned.One / 16, 3
	row, sort := s.learnedVerb(a, v, as)
	var buffer [8]feature
	features, err := s.appendFeatures(buffer[:0], a, v, as, row)
	if err != nil {
		return Verdict{}, err
	}
	weights := s.calibration[sort]
	var sum learned.Logit
	for i, f := range features {
		if f.name != signFeature {
			features[i].value = f.value.Times(weights[f.name])
		}
		sum += features[i].value
	}
	out := Verdict{Score: sum.Chance()}
	var nearest *learned.Sort // The sort that counted most for the verb.
	modelMoved := false
	slices.SortStableFunc(features, func(a, b feature) int { return cmp.Compare(max(b.value, -b.value), max(a.value, -a.value)) })
	for _, f := range features {
		if sum < 0 && f.value <= -minReasonShift || sum >= 0 && f.value >= minReasonShift {
			if modelMoved = modelMoved || f.sort != nil; len(out.Because) < maxReasons {
				out.Because = append(out.Because, f.reasons...)
				if f.runnerUp != nil {
					out.Because = lists.AppendNew(out.Because, "it may also be "+s.lib.Taxonomy.ID(f.runnerUp.Concept))
				}
			}
		}
		nearest = cmp.Or(nearest, f.sort)
	}
	if sum >= 0 && (modelMoved || out.Because == nil) {
		source := "model: "
		if out.Because == nil {
			source = "the model alone: "
		}
		out.Because = append(out.Because, source+"it is like "+cmp.Or(nearest, a.Reading.Sorts[0].Sort).Examples)
	}
	return out, nil
}
