package scoring

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/library"
)

// A VerbSet holds the verbs to score, as actions or as goals.
type VerbSet struct {
	as    library.Purpose
	Names []string
	verbs []*library.Verb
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
func (s *Scorer) ScoreAll(a *asset.Asset, set VerbSet, put func(int, Verdict)) error {
	for i, v := range set.verbs {
		got, err := s.Score(a, v, set.as)
		if err != nil {
			return err
		}
		put(i, got)
	}
	return nil
}
