package affordance_test

import (
	"fmt"
	"log"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// A running world gains an asset that its level never had.
func ExampleBakeAssets() {
	w, err := engine.New(world.Std().PackKnowledge(), engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	const name = "SM_Prop_Chair_01"
	if !w.HasAsset(name) {
		classes, err := affordance.BakeAssets(w.Rules(), []string{name}, affordance.Bake)
		if err != nil {
			log.Fatal(err)
		}
		if err := w.AddClasses(classes); err != nil {
			log.Fatal(err)
		}
	}
	if _, err := w.Step(0, engine.Command{Type: engine.CommandSpawn, ID: "seat", Asset: name}); err != nil {
		log.Fatal(err)
	}
	seat, err := w.Instance("seat")
	fmt.Println(seat.Concept, err)
	// Output: chair.n.01 <nil>
}
