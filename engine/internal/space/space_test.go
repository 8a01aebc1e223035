package space_test

import (
	"slices"
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
)

func at(x, y int64) model.Point { return model.Point{model.Whole(x), model.Whole(y)} }

func TestTheGridFindsWhatIsNearAfterRemovals(t *testing.T) {
	g, index := space.Grid[int64]{}, map[int64]int32{}
	for x := range int64(400) {
		index[x] = g.Add(at(x-200, 0), x)
	}
	for x := int64(0); x < 400; x += 2 {
		index[g.Remove(at(x-200, 0), index[x])] = index[x]
	}
	found := slices.Concat(slices.Collect(g.Around(at(0, 0), model.Whole(3)))...)
	if slices.Sort(found); !slices.Equal(found, []int64{197, 199, 201, 203}) {
		t.Errorf("found %v", found)
	}
}

func TestALineMeetsABoxThatNeitherEndIsIn(t *testing.T) {
	b := space.Box{Centre: at(5, 0), Size: at(2, 2)}
	if b.Contains(at(0, 0)) || !b.Contains(at(6, 1)) || !b.Meets(at(0, 0), at(10, 1)) || b.Meets(at(0, 0), at(10, 4)) {
		t.Error("the box is somewhere else")
	}
}

func TestATravelCostHoldsNearItsEndsAndForTheWayBack(t *testing.T) {
	var costs space.TravelCosts
	if !costs.Ask(at(0, 0), at(10, 0), 1, "ada") || costs.Ask(at(10, 0), at(0, 0), 2, "bob") {
		t.Error("a walk is asked for once")
	}
	if asked := costs.Set(at(0, 0), at(10, 0), model.Whole(30)); asked.AskerID != "ada" {
		t.Errorf("it was asked for by %q", asked.AskerID)
	}
	for want, walk := range map[int64][2]model.Point{30: {at(10, 0), at(0, 0)}, 29: {at(1, 0), at(10, 0)}, 5: {at(5, 0), at(10, 0)}} {
		if got := costs.Cost(walk[0], walk[1]); got != model.Whole(want) {
			t.Errorf("%v costs %v, not %d", walk, got, want)
		}
	}
}
