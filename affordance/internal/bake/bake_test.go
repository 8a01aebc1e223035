package bake_test

import (
	"testing"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/bake"
	"github.com/kbd/kbd/affordance/internal/parttest"
	"github.com/kbd/kbd/affordance/internal/traits"
	"github.com/kbd/kbd/world"
)

func TestLikeInstancesShareAClassMadeOfWhatIsSuggested(t *testing.T) {
	file, err := world.Parse("w", []byte("kbd: 1\ninstances: {a: {asset: chair}, b: {asset: chair}}"))
	if err != nil {
		t.Fatal(err)
	}
	p := parttest.New(t)
	baked, _, err := bake.World(file, bake.Knowledge{
		Lib: p.Library, Verbs: p.Verbs, Assets: p.Assets, Traits: traits.NewFinder(p.Library, p.Evidence),
		Suggest: func(string, *asset.Asset) (actions, goals []string, _ error) { return []string{"juggle"}, nil, nil },
	})
	if err != nil || len(baked.Classes) != 1 {
		t.Fatalf("got %+v, %v", baked, err)
	}
	if c := baked.Classes[0]; c.Concept.Value != "chair.n.01" || len(c.Affords) != 1 || c.Affords[0].Name.Value != "juggle" {
		t.Errorf("the class is %+v", c)
	}
	if len(file.Classes) != 0 || !file.Instances[0].Unbaked() {
		t.Error("the original file was changed")
	}
}

func TestClassNames(t *testing.T) {
	words := parttest.New(t).Lexicon
	for name, want := range map[string]string{"Props/SM_Prop_Chair_01.fbx": "chair_01", "coffeeTable": "coffee_table", "3 coins": "asset_3_coins"} {
		if got := bake.ClassName(words, name); got != want {
			t.Errorf("%s is named %s, want %s", name, got, want)
		}
	}
}
