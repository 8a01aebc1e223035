package engine_test

import (
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func TestLocateFollowsACharacterThroughDoors(t *testing.T) {
	f, err := world.Parse("house", []byte(`kbd: 1
classes: {room: {is: [space]}, gap: {passable: true}, walker: {}}
instances:
  street: {class: space}
  hall: {class: room, at: [0, 0, 0], extent: [10, 10, 3]}
  closet: {class: room, at: [-4, 0, 0], extent: [2, 2, 3]}
  loft: {class: room, at: [0, 0, 3], extent: [4, 4, 3]}
  front: {class: gap, joins: [street, hall], at: [5, 0, 0]}
  inner: {class: gap, joins: [hall, closet], at: [-3, 0, 0]}
  ladder: {class: gap, joins: [hall, loft], at: [0, 1, 0]}
  ada: {class: walker, in: street, at: [0, 9, 0]}
`))
	if err != nil {
		t.Fatal(err)
	}
	w, err := engine.New(f, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, move := range []struct {
		at   []float64
		want string
	}{
		{[]float64{0, 4.5, 0}, "street"}, // No door is near.
		{[]float64{6, 0, 0}, "street"},
		{[]float64{4.9, 0, 0}, "hall"},
		{[]float64{0, 1, 0}, "hall"},
		{[]float64{0, 1, 3}, "loft"},
		{[]float64{3, 1, 0}, "hall"},
		{[]float64{5.1, 0, 0}, "street"},
		{[]float64{-4, 0, 0}, "closet"},
		{[]float64{8, 0, 0}, "street"},
	} {
		if _, err := w.Step(0, engine.Command{Type: engine.CommandLocate, Positions: []engine.Position{{ID: "ada", At: move.at}}}); err != nil {
			t.Fatal(err)
		}
		if ada, _ := w.Instance("ada"); ada.In != move.want {
			t.Fatalf("at %v she is in %s, not %s", move.at, ada.In, move.want)
		}
	}
}
