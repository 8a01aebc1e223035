package affordance

import (
	"github.com/kbd/kbd/affordance/internal/bake"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/world"
)

// Class returns a class that this Suggester bakes to exactly what was suggested in
// accepted, even if that came from a Suggester with more knowledge. The class pins
// the concept, lists each suggested verb, and denies the others that this Suggester
// would add. It is nil if nothing is known of the asset.
func (s *Suggester) Class(accepted Suggestion) (*world.Class, error) {
	q := Query{Name: accepted.Name}
	if accepted.Concept != nil {
		q.Concept = accepted.Concept.ID
	}
	class := &world.Class{
		Name:  world.Text{Value: bake.ClassName(s.lexicon, accepted.Name)},
		Asset: world.Text{Value: q.Name}, Concept: world.Text{Value: q.Concept},
	}
	a, err := s.assets.Identify(q.Name, q.Concept, nil)
	if err != nil {
		return nil, err
	}
	choose := func(choices *[]world.Choice, name string, as library.Purpose, suggested bool) {
		own, judgeErr := s.scorer.Score(a, s.verbs.Resolve(name), as)
		if judgeErr != nil {
			err = judgeErr
		}
		if suggested || own.Score >= library.Threshold {
			*choices = append(*choices, world.Choice{Name: world.Text{Value: name}, Keep: &suggested})
		}
	}
	for _, a := range accepted.Affordances {
		choose(&class.Affords, a.Action, library.AsAction, a.Suggested)
	}
	for _, g := range accepted.Goals {
		choose(&class.Goals, g.Goal, library.AsGoal, g.Suggested)
	}
	if err != nil || accepted.Concept == nil && len(class.Affords)+len(class.Goals) == 0 {
		return nil, err
	}
	return class, nil
}
