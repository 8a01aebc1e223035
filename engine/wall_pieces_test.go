package engine_test

import (
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// The way leads round a wall that is made of several pieces, with a closed room behind it.
func TestAWalkGoesRoundAWallOfPieces(t *testing.T) {
	file, err := world.Parse("level", []byte(`kbd: 1
classes:
  wall: {solid: true}
  bell: {attributes: [rung], services: {ring: {action: ring, do: [self.rung = true]}}}
  walker: {can: [ring]}
attributes: {rung: {default: false}}
instances:
  ada: {class: walker, at: [0, -10, 0]}
  bell: {class: bell, at: [0, 10, 0]}
  west: {class: wall, at: [-3, -4, 0], extent: [3, 0.4, 3]}
  middle: {class: wall, at: [0, -4, 0], extent: [3, 0.4, 3]}
  east: {class: wall, at: [3, -4, 0], extent: [3, 0.4, 3]}
  left: {class: wall, at: [-4.3, 0, 0], extent: [0.4, 7.6, 3]}
  right: {class: wall, at: [4.3, 0, 0], extent: [0.4, 7.6, 3]}
  back: {class: wall, at: [0, 4, 0], extent: [9, 0.4, 3]}
`))
	if err != nil {
		t.Fatal(err)
	}
	w, err := engine.New(file, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if plan, err := w.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: "bell.rung"}); err != nil || !plan.Found {
		t.Error(err, plan.Why)
	}
}
