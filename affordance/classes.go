package affordance

import (
	"strings"
	"unicode"

	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/world"
)

// Class returns a class that, once baked by this Suggester, has just what was
// suggested in accepted, which may come from one with more knowledge. The class
// pins the concept, adds each suggested verb and strikes each other that this
// Suggester would add. It is nil if nothing is known of the asset.
func (s *Suggester) Class(accepted Suggestion) (*world.Class, error) {
	q := Query{Name: accepted.Name}
	if accepted.Concept != nil {
		q.Concept = accepted.Concept.ID
	}
	class := &world.Class{Name: world.Text{Value: s.className(accepted.Name)}, Asset: world.Text{Value: q.Name}, Concept: world.Text{Value: q.Concept}}
	sub, err := s.subject(q)
	if err != nil {
		return nil, err
	}
	choose := func(choices *[]world.Choice, name string, as purpose, suggested bool) {
		own, judgeErr := s.judge(sub, s.verb(name), as)
		if judgeErr != nil {
			err = judgeErr
		}
		if suggested || own.score >= threshold {
			*choices = append(*choices, world.Choice{Name: world.Text{Value: name}, Keep: &suggested})
		}
	}
	for _, a := range accepted.Affordances {
		choose(&class.Affords, a.Action, asAction, a.Suggested)
	}
	for _, g := range accepted.Goals {
		choose(&class.Goals, g.Goal, asGoal, g.Suggested)
	}
	if err != nil || accepted.Concept == nil && len(class.Affords)+len(class.Goals) == 0 {
		return nil, err
	}
	return class, nil
}

// className makes chair_01 of Props/SM_Prop_Chair_01.fbx.
func (s *Suggester) className(asset string) string {
	_, file := names.Cut(asset)
	parts := strings.FieldsFunc(names.Stem(file, s.isExtension), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	for len(parts) > 1 && s.word(strings.ToLower(parts[0])).role == noiseWord && names.Key(strings.Join(parts[1:], " ")) != "" {
		parts = parts[1:]
	}
	var name strings.Builder
	var last rune
	for _, r := range strings.Join(parts, "_") {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			name.WriteByte('_')
		}
		if name.Len() == 0 && unicode.IsDigit(r) {
			name.WriteString("asset_")
		}
		name.WriteRune(unicode.ToLower(r))
		last = r
	}
	return name.String()
}
