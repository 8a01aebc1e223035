package affordance

import (
	"slices"

	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

// BakeAssets makes classes for more assets of a world that is baked already, as if they had been in its level: by the
// world's own kinds and corrections, with its other assets as the scene. rules is what a running world's Rules gives, and
// the result is for its AddClasses. bake is [Bake], or a function that calls [Suggester.Bake] with other knowledge.
// An error is [world.Problems], unless the knowledge base fails.
func BakeAssets(rules *world.File, assets []string, bake func(*world.File) (*Baked, error)) (*world.File, error) {
	f := rules.UnpackKnowledge().WithStd()
	f.Instances = nil
	for _, asset := range assets {
		name := world.Text{Value: yamlfile.Clean(asset), Pos: world.Pos{File: "asset"}}
		f.Instances = append(f.Instances, &world.Instance{ID: name, Asset: name})
	}
	baked, err := bake(f)
	if err != nil {
		return nil, err
	}
	added := &world.File{Classes: baked.File.Classes[len(f.Classes):], Actions: baked.File.Actions[len(f.Actions):]}
	// The world may know an action's name and lack its behaviour, which no compiler would notice.
	var problems world.Problems
	for _, class := range added.Classes {
		for _, choice := range class.Affords {
			gives := func(a *world.Action) bool { return a.Name.Value == choice.Name.Value && a.Gives.IsSet() }
			if slices.ContainsFunc(f.Actions, gives) && !slices.ContainsFunc(rules.Actions, gives) {
				problems.Addf(class.Name.Pos, "%s affords %s, and the world lacks std's rules for that", class.Name.Value, choice.Name.Value)
			}
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return added, nil
}
