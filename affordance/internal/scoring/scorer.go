// Package scoring gives a verb a score from 0 to 1 for an asset, with reasons.
//
// It has two layers. The model estimates a verb for one concept, from the library's kinds and the evidence. The
// [Scorer] puts corrections above that, applies the name's modifiers and contents, and averages over its meanings.
package scoring

import (
	"fmt"
	"math"
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/corrections"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/kb"
)

const (
	// minVoteShare is the share from which a runner-up meaning counts towards the scores.
	minVoteShare = 0.05
	// Only a correction is certain.
	minScore, maxScore = 0.01, 0.99
)

// A Verdict is a score with its reasons. The reasons may be shared: don't change them.
type Verdict struct {
	Score   float64
	Because []string
}

// A Scorer scores verbs for assets. It is safe for concurrent use.
type Scorer struct {
	verbs *library.Resolver
	model *model
	// defaults holds the library's actions and goals, and verdicts their scores for each concept. Both are by purpose.
	defaults [2]VerbSet
	verdicts [2]cache.Table[kb.Concept, []Verdict]
}

// NewScorer returns a Scorer. The verbs must already have their aliases.
func NewScorer(lib *library.Library, verbs *library.Resolver, sources *evidence.Gatherer) *Scorer {
	s := &Scorer{verbs: verbs, model: newModel(lib, sources)}
	for as, names := range [...][]string{library.AsAction: lib.Actions, library.AsGoal: lib.Goals} {
		s.defaults[as] = s.newVerbSet(library.Purpose(as), names)
		s.defaults[as].isDefault = true
		s.verdicts[as] = cache.NewTable[kb.Concept, []Verdict](lib.Taxonomy.Len())
	}
	return s
}

// Score scores one verb for an asset.
func (s *Scorer) Score(a *asset.Asset, v *library.Verb, as library.Purpose) (Verdict, error) {
	if r, ok := a.Corrections.Find(v, as); ok && r.IsBinding() {
		return correctedVerdict(r), nil
	}
	if len(a.Reading.Meanings) == 0 || as == library.AsGoal && !a.Character {
		return Verdict{}, nil
	}
	return vote(a, func(p *library.Profile) (Verdict, error) { return s.scoreMeaning(a, p, v, as) })
}

// vote averages the verdicts on an asset's meanings, weighted by their shares.
func vote(a *asset.Asset, verdictOn func(*library.Profile) (Verdict, error)) (Verdict, error) {
	best, err := verdictOn(a.Reading.Meanings[0].Profile)
	if err != nil {
		return Verdict{}, err
	}
	score := best.Score * a.Reading.Meanings[0].Share
	ignored := 0.0
	for _, m := range a.Reading.Meanings[1:] {
		if m.Share < minVoteShare {
			ignored += m.Share
			continue
		}
		other, err := verdictOn(m.Profile)
		if err != nil {
			return Verdict{}, err
		}
		score += other.Score * m.Share
	}
	score /= 1 - ignored
	// Runners-up can lower a score, but can't lift it to a suggestion.
	if best.Score < library.Threshold {
		score = min(score, library.Threshold-minScore)
	} else if score < library.Threshold {
		best.Because = append(slices.Clip(best.Because), "but the name may well mean something else")
	}
	return Verdict{math.Round(min(max(score, minScore), maxScore)*100) / 100, best.Because}, nil
}

func (s *Scorer) scoreMeaning(a *asset.Asset, p *library.Profile, v *library.Verb, as library.Purpose) (Verdict, error) {
	r, corrected := a.Corrections.Find(v, as)
	if corrected && r.IsBinding() {
		return correctedVerdict(r), nil
	}
	e, err := s.model.estimate(p, v, as)
	if err != nil {
		return Verdict{}, err
	}
	out := Verdict{e.likelihood, e.basis}
	if !e.stated {
		if out, err = s.scoreBySimilarVerbs(a, p, v, as); err != nil {
			return Verdict{}, err
		}
	}
	// Evidence doesn't give a character the library's actions on objects and places: a live chicken isn't eaten.
	if e.shift != 0 && (as == library.AsGoal || !p.Character || v.Role == library.AnyRole || !v.Afforded) {
		out.weigh(e.shift, e.pros, e.cons)
	}
	if corrected {
		out.weigh(siblingShift(r), []string{r.Reason()}, []string{r.Reason()})
	}
	if as == library.AsGoal {
		return out, nil
	}
	if v.Through != nil && out.Score < library.Threshold {
		if err := s.scoreContents(&out, a, p, v); err != nil {
			return Verdict{}, err
		}
	}
	out.modify(a.Reading, v)
	if v.Needs != nil && out.Score > minScore {
		needed, err := s.scoreMeaning(a, p, v.Needs, as)
		if err != nil {
			return Verdict{}, err
		}
		if needed.Score < min(out.Score, library.Threshold) {
			out = Verdict{needed.Score, append(slices.Clip(needed.Because), v.Name+" needs "+v.Needs.Name)}
		}
	}
	return out, nil
}

// scoreContents lets a container afford what its contents do.
func (s *Scorer) scoreContents(out *Verdict, a *asset.Asset, p *library.Profile, v *library.Verb) error {
	const share = 0.8
	contents := a.Reading.Contents()
	if contents == nil {
		return nil
	}
	holds, err := s.scoreMeaning(a, p, v.Through, library.AsAction)
	if err != nil || holds.Score < library.Threshold {
		return err
	}
	e, err := s.model.estimate(contents.Senses[0].Profile, v, library.AsAction)
	if err == nil && e.likelihood*share > out.Score {
		*out = Verdict{e.likelihood * share, append([]string{"it holds " + library.Prose(contents.Text)}, e.basis...)}
	}
	return err
}

// scoreBySimilarVerbs scores a verb that no kind above p names.
func (s *Scorer) scoreBySimilarVerbs(a *asset.Asset, p *library.Profile, v *library.Verb, as library.Purpose) (Verdict, error) {
	out := Verdict{Score: unknownLikelihood}
	if as == library.AsAction && v.Afforded && v.Role != library.AnyRole || as == library.AsGoal && v.Wanted || !p.UsesEvidence {
		out.Score = unlistedLikelihood
	}
	for _, like := range v.Like {
		if as == library.AsGoal && !like.Manner {
			continue
		}
		other, err := s.scoreMeaning(a, p, like.Verb, as)
		if err != nil {
			return Verdict{}, err
		}
		if score := other.Score * like.Share; score > out.Score {
			out = Verdict{Score: score}
			if len(other.Because) > 0 {
				out.Because = append(slices.Clip(other.Because), v.Name+" goes with "+like.Verb.Name)
			}
		}
	}
	return out, nil
}

// weigh shifts the log odds, and keeps the reasons that agree with the outcome.
func (v *Verdict) weigh(shift float64, pros, cons []string) {
	before := v.Score >= library.Threshold
	p := min(max(v.Score, minScore), maxScore)
	v.Score = 1 / (1 + (1-p)/p*math.Exp(-shift))
	reasons := cons
	if v.Score >= library.Threshold {
		reasons = pros
	}
	switch {
	case before != (v.Score >= library.Threshold):
		v.Because = reasons
	case len(reasons) > 0 && (shift > 0) == before:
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
			v.weigh(shift, reason, reason)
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
func siblingShift(r corrections.Match) float64 {
	const shift = 1.2
	if r.Yes {
		return shift
	}
	return -shift
}
