// Package scoring gives a verb a score from 0 to 1 for an asset, with reasons.
//
// The model's likelihood, the library's kinds and the evidence are features, which add up by learned weights. The
// [Scorer] puts a game's own kinds and facts above that and corrections above all, and applies the name's modifiers.
package scoring

import (
	"fmt"
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/corrections"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
)

// Only a correction is certain.
const minScore, maxScore = 0.01, 0.99

// A Verdict is a score with its reasons. The reasons may be shared: don't change them.
type Verdict struct {
	Score   float64
	Because []string
}

// A Scorer scores verbs for assets. It is safe for concurrent use.
type Scorer struct {
	lib         *library.Library
	verbs       *library.Resolver
	knowledge   *knowledge
	calibration map[string]map[string]float64
	// learned holds what the model knows of a verb, and defaults the library's actions and goals. Both are by purpose.
	learned  cache.Map[*library.Verb, [2]learned.Verb]
	defaults [2]VerbSet
}

// NewScorer returns a Scorer. The verbs must already have their aliases.
func NewScorer(lib *library.Library, verbs *library.Resolver, sources *evidence.Gatherer) *Scorer {
	s := &Scorer{lib: lib, verbs: verbs, knowledge: newKnowledge(lib, sources), calibration: learned.Calibration()}
	s.learned.Limit = maxEstimatedVerbs
	for as, names := range [...][]string{library.AsAction: lib.Actions, library.AsGoal: lib.Goals} {
		s.defaults[as] = s.newVerbSet(library.Purpose(as), names)
	}
	return s
}

// Score scores one verb for an asset.
func (s *Scorer) Score(a *asset.Asset, v *library.Verb, as library.Purpose) (Verdict, error) {
	if r, ok := a.Corrections.Find(v, as); ok && r.IsBinding() {
		return correctedVerdict(r), nil
	}
	if len(a.Reading.Meanings) == 0 || as == library.AsGoal && !a.Character || !v.Known() {
		return Verdict{}, nil
	}
	out, err := s.score(a, v, as)
	// Rounding mustn't lift a score to a suggestion.
	limit := maxScore
	if out.Score < library.Threshold {
		limit = library.Threshold - minScore
	}
	out.Score = math.Round(min(max(out.Score, minScore), limit)*100) / 100
	return out, err
}

func (s *Scorer) score(a *asset.Asset, v *library.Verb, as library.Purpose) (Verdict, error) {
	r, corrected := a.Corrections.Find(v, as)
	if corrected && r.IsBinding() {
		return correctedVerdict(r), nil
	}
	e, err := s.leadingEstimate(a.Reading, v, as)
	if err != nil {
		return Verdict{}, err
	}
	out := Verdict{e.likelihood, e.basis}
	if !e.decisive {
		if out, err = s.weighFeatures(a, v, as); err != nil {
			return Verdict{}, err
		}
	}
	if !e.stated && len(v.Like) > 0 {
		if err := s.scoreBySimilarVerbs(&out, a, e, v, as); err != nil {
			return Verdict{}, err
		}
	}
	if corrected {
		out.weigh(siblingShift(r), []string{r.Reason()})
	}
	if as == library.AsGoal {
		return out, nil
	}
	if v.Through != nil && out.Score < library.Threshold && !e.decisive {
		if err := s.scoreContents(&out, a, v); err != nil {
			return Verdict{}, err
		}
	}
	out.modify(a.Reading, v)
	if v.Needs != nil && out.Score > minScore {
		needed, err := s.score(a, v.Needs, as)
		if err != nil {
			return Verdict{}, err
		}
		if needed.Score < min(out.Score, library.Threshold) {
			out = Verdict{needed.Score, append(slices.Clip(needed.Because), v.Name+" needs "+v.Needs.Name)}
		}
	}
	return out, nil
}

// leadingEstimate returns the estimate for a name's likeliest meaning. A game may have stated its kind or fact for a
// close runner-up of the same sort, such as another sense of mushroom, and then that one decides.
func (s *Scorer) leadingEstimate(r *reading.Reading, v *library.Verb, as library.Purpose) (*estimate, error) {
	best := r.Meanings[0]
	e, err := s.knowledge.estimate(best.Profile, v, as)
	for _, m := range r.Meanings[1:] {
		if err != nil || e.decisive || as == library.AsGoal || m.Share < minVoteShare*best.Share || m.Start != best.Start || m.Character != best.Character {
			continue
		}
		var other *estimate
		if other, err = s.knowledge.estimate(m.Profile, v, as); err == nil && other.decisive {
			e = other
		}
	}
	return e, err
}

// scoreContents lets a container afford what its contents do.
func (s *Scorer) scoreContents(out *Verdict, a *asset.Asset, v *library.Verb) error {
	const share = 0.8
	contents := a.Reading.Contents()
	if contents == nil {
		return nil
	}
	holds, err := s.score(a, v.Through, library.AsAction)
	if err != nil || holds.Score < library.Threshold {
		return err
	}
	e, err := s.knowledge.estimate(contents.Senses[0].Profile, v, library.AsAction)
	if err == nil && e.likelihood*share > out.Score {
		*out = Verdict{e.likelihood * share, append([]string{"it holds " + library.Prose(contents.Text)}, e.basis...)}
	}
	return err
}

// scoreBySimilarVerbs lets a verb that no kind names follow the verbs that it is like, less what the sources deny.
// A verb that only WordNet relates to them doesn't, if the corpus labels it.
func (s *Scorer) scoreBySimilarVerbs(out *Verdict, a *asset.Asset, e *estimate, v *library.Verb, as library.Purpose) error {
	if row, _ := s.learnedVerb(a, v, as); row != "" && v.External {
		return nil
	}
	for _, like := range v.Like {
		if as == library.AsGoal && !like.Manner {
			continue
		}
		other, err := s.score(a, like.Verb, as)
		if err != nil {
			return err
		}
		if score := learned.Product(other.Score, like.Share); score > out.Score {
			*out = Verdict{Score: score}
			if len(other.Because) > 0 {
				out.Because = append(slices.Clip(other.Because), v.Name+" goes with "+like.Verb.Name)
			}
			for _, c := range e.clues {
				if c.strength < 0 {
					out.weigh(learned.One.Times(c.strength*s.calibration[unknownCase][c.feature]), []string{c.reason})
				}
			}
		}
	}
	return nil
}

// weigh shifts the log odds, and keeps the reasons that agree with the outcome.
func (v *Verdict) weigh(shift learned.Logit, reasons []string) {
	before := v.Score >= library.Threshold
	v.Score = (learned.Odds(min(max(v.Score, minScore), maxScore)) + shift).Chance()
	switch {
	case before != (v.Score >= library.Threshold):
		v.Because = reasons
	case (shift > 0) == before:
		v.Because = append(slices.Clip(v.Because), reasons...)
	}
}

// modify applies the words around the head, such as toy or huge.
func (v *Verdict) modify(r *reading.Reading, action *library.Verb) {
	for text, rule := range r.Modifiers {
		score, sets := rule.Affords[action]
		shift, scales := rule.Scales[action]
		if !sets && !scales {
			continue
		}
		reason := []string{fmt.Sprintf("the name has the word %q", text)}
		if sets && (score >= library.Threshold || v.Score >= library.Threshold) {
			*v = Verdict{score, reason}
		} else if scales {
			v.weigh(shift, reason)
		}
	}
}

// correctedVerdict is the verdict of a binding correction.
func correctedVerdict(r corrections.Match) Verdict {
	const doubt = 0.03 // in carrying a correction over to a similar asset
	v := Verdict{Because: []string{r.Reason()}}
	if r.Distance > 0 {
		v.Score = doubt
	}
	if r.Yes {
		v.Score = 1 - v.Score
	}
	return v
}

// siblingShift is what the correction of a sibling concept adds to the log odds.
func siblingShift(r corrections.Match) learned.Logit {
	const shift = 6 * learned.One / 5
	if r.Yes {
		return shift
	}
	return -shift
}
