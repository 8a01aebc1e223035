package affordance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/affordance"
)

var restaurantAssets = strings.Fields("chair chair_02 stool table counter cup vase steak pie lobster menu waiter customer sword tree xyzzy")

func next(t *testing.T, s *affordance.Suggester, q affordance.NextQuery) (byKind, byRelation []string) {
	t.Helper()
	if q.Assets == nil {
		q.Assets = restaurantAssets
	}
	got, err := s.Next(q)
	if err != nil {
		t.Fatal(err)
	}
	names := func(candidates []affordance.Candidate) (names []string) {
		for _, c := range candidates {
			if names = append(names, c.Name); len(c.Because) == 0 {
				t.Errorf("%s is offered for no reason", c.Name)
			} else if len(slices.Compact(slices.Clone(c.Because))) < len(c.Because) {
				t.Errorf("%s has a reason twice: %q", c.Name, c.Because)
			}
		}
		return names
	}
	return names(got.ByKind), names(got.ByRelation)
}

func TestNextAfterChair(t *testing.T) { checkNextAfterChair(t, seeded(t)) }

func checkNextAfterChair(t *testing.T, s *affordance.Suggester) {
	byKind, byRelation := next(t, s, affordance.NextQuery{Name: "chair", Limit: 2})
	slices.Sort(byRelation)
	if !slices.Equal(byKind, []string{"chair_02", "stool"}) || !slices.Equal(byRelation, []string{"counter", "table"}) {
		t.Errorf("after a chair come %v by kind and %v by relation", byKind, byRelation)
	}
}

func TestFoodGoesBesideATable(t *testing.T) {
	if _, byRelation := next(t, seeded(t), affordance.NextQuery{Name: "table"}); !slices.Contains(byRelation, "steak") {
		t.Errorf("after a table come %v", byRelation)
	}
}

func TestNextAfterStruckLobster(t *testing.T) { checkNextAfterStruckLobster(t, seeded(t)) }

func checkNextAfterStruckLobster(t *testing.T, s *affordance.Suggester) {
	if byKind, _ := next(t, s, affordance.NextQuery{Name: "lobster"}); !slices.Equal(byKind, []string{"pie", "steak"}) {
		t.Errorf("after a lobster come %v", byKind)
	}
	for how, ask := range map[string]struct {
		s *affordance.Suggester
		q affordance.NextQuery
	}{
		"struck":    {s, affordance.NextQuery{Name: "lobster", Without: []string{"eat"}}},
		"corrected": {corrected(t, "affords lobster eat no"), affordance.NextQuery{Name: "lobster"}},
		"plastic":   {s, affordance.NextQuery{Name: "plastic lobster"}},
	} {
		byKind, _ := next(t, ask.s, ask.q)
		if slices.Sort(byKind); !slices.Equal(byKind, []string{"cup", "menu", "sword", "vase"}) {
			t.Errorf("after a %s lobster come %v", how, byKind)
		}
	}
}

func TestThingsAreNotAlikeJustBecauseTheyCanBePickedUp(t *testing.T) {
	s, assets := seeded(t), strings.Fields("toaster kettle baseball_bat axe broom stethoscope pistol trumpet pencil")
	for name, want := range map[string]string{"blender": "kettle toaster", "mop": "broom", "syringe": "stethoscope", "crayon": "pencil"} {
		if byKind, _ := next(t, s, affordance.NextQuery{Name: name, Assets: assets}); strings.Join(byKind, " ") != want {
			t.Errorf("after a %s come %v, want %s", name, byKind, want)
		}
	}
}

func TestCharactersGoWithTheirWork(t *testing.T) {
	s, assets := seeded(t), strings.Fields("stove anvil sword mop stethoscope guitar saddle bench baker soldier")
	for name, want := range map[string]string{
		"SK_Chr_Chef_01": "stove", "blacksmith": "anvil", "samurai": "sword", "maid": "mop", "surgeon": "stethoscope",
		"violinist": "guitar", "pony": "saddle", "SK_Chr_Grandfather": "bench",
	} {
		if _, byRelation := next(t, s, affordance.NextQuery{Name: name, Assets: assets}); len(byRelation) == 0 || byRelation[0] != want {
			t.Errorf("after a %s come %v, want %s first", name, byRelation, want)
		}
	}
	if byKind, _ := next(t, s, affordance.NextQuery{Name: "gladiator", Assets: assets}); !slices.Equal(byKind, []string{"soldier", "baker"}) {
		t.Errorf("after a gladiator come %v", byKind)
	}
}

func TestNothingFollowsTheUnknown(t *testing.T) {
	if byKind, byRelation := next(t, seeded(t), affordance.NextQuery{Name: "zorblax"}); len(byKind)+len(byRelation) > 0 {
		t.Errorf("after an unknown name come %v and %v", byKind, byRelation)
	}
}
