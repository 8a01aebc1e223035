package scoring

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/library"
)

// A VerbSet holds the verbs to score, as actions or as goals.
type VerbSet struct {
	as        library.Purpose
	Names     []string
	verbs     []*library.Verb
	isDefault bool // It is the library's list, unchanged.
}

func (s *Scorer) newVerbSet(as library.Purpose, names []string) VerbSet {
	set := VerbSet{as: as, Names: names, verbs: make([]*library.Verb, len(names))}
	for i, name := range names {
		set.verbs[i] = s.verbs.Resolve(name)
	}
	return set
}

// VerbsFor resolves the actions and goals that were asked about. If there are none, it gives the
// library's actions and, for a character, its goals, with any other verbs that corrections grant the asset.
func (s *Scorer) VerbsFor(a *asset.Asset, actionNames, goalNames []string) (actions, goals VerbSet) {
	actions, goals = s.newVerbSet(library.AsAction, actionNames), s.newVerbSet(library.AsGoal, goalNames)
	if len(actionNames)+len(goalNames) > 0 {
		return actions, goals
	}
	if a.Character {
		goals = s.defaults[library.AsGoal]
	}
	return s.withGranted(a, s.defaults[library.AsAction]), s.withGranted(a, goals)
}

// withGranted adds to a set the known verbs that corrections give to an asset.
func (s *Scorer) withGranted(a *asset.Asset, set VerbSet) VerbSet {
	var granted []string
	for _, r := range a.Corrections.Binding() {
		if r.As == set.as && r.Yes && !slices.Contains(set.verbs, r.Verb) && s.verbs.Resolve(r.Verb.Name).Known() {
			granted = append(granted, r.Verb.Name)
		}
	}
	if granted == nil {
		return set
	}
	return s.newVerbSet(set.as, slices.Concat(set.Names, granted))
}

// ScoreAll passes on the verdict on each verb of a set, with its index.
func (s *Scorer) ScoreAll(a *asset.Asset, set VerbSet, put func(int, Verdict)) (err error) {
	cached := set.isDefault && dependsOnlyOnConcept(a, set.as)
	for i, v := range set.verbs {
		var got Verdict
		if cached {
			got, err = vote(a, func(p *library.Profile) (Verdict, error) {
				verdicts, err := s.defaultVerdicts(a, p, set)
				if err != nil {
					return Verdict{}, err
				}
				return verdicts[i], nil
			})
		} else {
			got, err = s.Score(a, v, set.as)
		}
		if err != nil {
			return err
		}
		put(i, got)
	}
	return nil
}

// dependsOnlyOnConcept reports whether an asset's scores follow from its concepts alone: it has no correction and,
// for actions, no modifier such as toy and no contents.
func dependsOnlyOnConcept(a *asset.Asset, as library.Purpose) bool {
	if len(a.Corrections) > 0 || len(a.Reading.Meanings) == 0 || as == library.AsGoal && !a.Character {
		return false
	}
	if as == library.AsGoal {
		return true
	}
	for _, rule := range a.Reading.Modifiers {
		if len(rule.Affords)+len(rule.Scales) > 0 {
			return false
		}
	}
	return a.Reading.Contents() == nil
}

// defaultVerdicts returns a concept's verdicts on a default set. They are cached, so the asset must be one that
// dependsOnlyOnConcept.
func (s *Scorer) defaultVerdicts(a *asset.Asset, p *library.Profile, set VerbSet) ([]Verdict, error) {
	if known := s.verdicts[set.as].Get(p.Concept); known != nil {
		return *known, nil
	}
	verdicts := make([]Verdict, len(set.verbs))
	for i, v := range set.verbs {
		var err error
		if verdicts[i], err = s.scoreMeaning(a, p, v, set.as); err != nil {
			return nil, err
		}
	}
	s.verdicts[set.as].Put(p.Concept, &verdicts)
	return verdicts, nil
}
