package affordance

import (
	"fmt"
	"math"
	"slices"
)

const (
	// threshold is the score from which a verb is suggested.
	threshold = 0.5
	// leastVote is the share from which a runner-up has a say in the scores.
	leastVote = 0.05
	// Only a correction is certain.
	leastScore, mostScore = 0.01, 0.99
)

// A verdict is a score with its reasons. The reasons may be shared: don't change them.
type verdict struct {
	score   float64
	because []string
}

// A subject is an asset that is being judged.
type subject struct {
	*reading
	character bool
	sense     *correctedSense // Or nil.
	rulings   []ruling
}

// judge scores one verb over the meanings of a name, each by its share.
func (s *Suggester) judge(sub *subject, v *verb, as purpose) (verdict, error) {
	if r, ok := sub.ruling(v, as); ok && r.binds() {
		return r.verdict(), nil
	}
	if len(sub.meanings) == 0 || as == asGoal && !sub.character {
		return verdict{}, nil
	}
	return sub.vote(func(p *profile) (verdict, error) { return s.judgeMeaning(sub, p, v, as) })
}

// vote merges the verdicts on a subject's meanings.
func (sub *subject) vote(verdictOn func(*profile) (verdict, error)) (verdict, error) {
	best, err := verdictOn(sub.meanings[0].profile)
	if err != nil {
		return verdict{}, err
	}
	score := best.score * sub.meanings[0].share
	unheard := 0.0
	for _, m := range sub.meanings[1:] {
		if m.share < leastVote {
			unheard += m.share
			continue
		}
		other, err := verdictOn(m.profile)
		if err != nil {
			return verdict{}, err
		}
		score += other.score * m.share
	}
	score /= 1 - unheard
	// The runners-up cast doubt, but the chosen concept alone can earn a suggestion.
	if best.score < threshold {
		score = min(score, threshold-leastScore)
	} else if score < threshold {
		best.because = append(slices.Clip(best.because), "but the name may well mean something else")
	}
	return verdict{math.Round(min(max(score, leastScore), mostScore)*100) / 100, best.because}, nil
}

func (s *Suggester) judgeMeaning(sub *subject, p *profile, v *verb, as purpose) (verdict, error) {
	r, ruled := sub.ruling(v, as)
	if ruled && r.binds() {
		return r.verdict(), nil
	}
	f, err := s.find(p, v, as)
	if err != nil {
		return verdict{}, err
	}
	out := verdict{f.likelihood, f.basis}
	if !f.stated {
		if out, err = s.judgeByLikeness(sub, p, v, as); err != nil {
			return verdict{}, err
		}
	}
	// Evidence is about a concept's living sense, and characters aren't eaten or worn on hearsay.
	if f.shift != 0 && (as == asGoal || !p.character || v.role == anyRole || !v.afforded) {
		out.weigh(f.shift, f.pros, f.contrary)
	}
	if ruled {
		out.weigh(r.shift(), []string{r.reason()}, []string{r.reason()})
	}
	if as == asGoal {
		return out, nil
	}
	if v.within != nil && out.score < threshold {
		if err := s.judgeContents(&out, sub, p, v); err != nil {
			return verdict{}, err
		}
	}
	out.modify(sub.reading, v)
	if v.needs != nil && out.score > leastScore {
		needed, err := s.judgeMeaning(sub, p, v.needs, as)
		if err != nil {
			return verdict{}, err
		}
		if needed.score < min(out.score, threshold) {
			out = verdict{needed.score, append(slices.Clip(needed.because), v.name+" needs "+v.needs.name)}
		}
	}
	return out, nil
}

// judgeContents lets a container afford what its contents do.
func (s *Suggester) judgeContents(out *verdict, sub *subject, p *profile, v *verb) error {
	const share = 0.8
	contents := sub.contents()
	if contents == nil {
		return nil
	}
	holds, err := s.judgeMeaning(sub, p, v.within, asAction)
	if err != nil || holds.score < threshold {
		return err
	}
	f, err := s.find(contents.senses[0].profile, v, asAction)
	if err == nil && f.likelihood*share > out.score {
		*out = verdict{f.likelihood * share, append([]string{"it holds " + prose(contents.text)}, f.basis...)}
	}
	return err
}

// judgeByLikeness scores a verb that no kind above p names.
func (s *Suggester) judgeByLikeness(sub *subject, p *profile, v *verb, as purpose) (verdict, error) {
	out := verdict{score: unknownLikelihood}
	if as == asAction && v.afforded && v.role != anyRole || as == asGoal && v.wanted || !p.evidence {
		out.score = unlistedLikelihood
	}
	for _, like := range v.like {
		if as == asGoal && !like.manner {
			continue
		}
		other, err := s.judgeMeaning(sub, p, like.verb, as)
		if err != nil {
			return verdict{}, err
		}
		if score := other.score * like.share; score > out.score {
			out = verdict{score: score}
			if len(other.because) > 0 {
				out.because = append(slices.Clip(other.because), v.name+" goes with "+like.verb.name)
			}
		}
	}
	return out, nil
}

// weigh shifts the log odds, and keeps the reasons that agree with the outcome.
func (v *verdict) weigh(shift float64, pros, contrary []string) {
	before := v.score >= threshold
	p := min(max(v.score, leastScore), mostScore)
	v.score = 1 / (1 + (1-p)/p*math.Exp(-shift))
	reasons := contrary
	if v.score >= threshold {
		reasons = pros
	}
	switch {
	case before != (v.score >= threshold):
		v.because = reasons
	case len(reasons) > 0 && (shift > 0) == before:
		v.because = append(slices.Clip(v.because), reasons...)
	}
}

// modify applies the words around the head, such as toy or huge.
func (v *verdict) modify(r *reading, action *verb) {
	for text, rule := range r.modifiers {
		score, sets := rule.affords[action]
		shift, scales := rule.scales[action]
		if !sets && !scales {
			continue
		}
		reason := []string{fmt.Sprintf("the name has the word %q", text)}
		if sets && (score >= threshold || v.score >= threshold) {
			*v = verdict{score, reason}
		} else if scales {
			v.weigh(shift, reason, reason)
		}
	}
}
