package library_test

import (
	"testing"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func std(t *testing.T) *library.Library {
	t.Helper()
	lib, err := library.Compile(kb.Builtin().Taxonomy(), world.Std())
	if err != nil {
		t.Fatal(err)
	}
	return lib
}

func TestTheNearestKindGivesTheLikelihood(t *testing.T) {
	file, err := world.Parse("game.yaml", []byte(`kbd: 1
kinds:
  stools: {concepts: [stool.n.01], affords: {sit: 0.6}}
  seats: {concepts: [seat.n.03], affords: {sit: 0.9}}`))
	if err != nil {
		t.Fatal(err)
	}
	lib, err := library.Compile(kb.Builtin().Taxonomy(), file)
	if err != nil {
		t.Fatal(err)
	}
	sit := library.NewResolver(lib).Resolve("sit")
	for id, want := range map[string]float64{"stool.n.01": 0.6, "armchair.n.01": 0.9, "apple.n.01": 0} {
		c, _ := lib.Taxonomy.Lookup(id)
		if got, _ := lib.Profile(c).KindFor(sit, false); got != want {
			t.Errorf("%s has %v, want %v", id, got, want)
		}
	}
}

func TestNamesResolveToVerbs(t *testing.T) {
	verbs := library.NewResolver(std(t))
	if !verbs.AddAlias("Yoink", "pick_up") || !verbs.AddAlias("Nab", "yoink") || verbs.AddAlias("Blip", "zzq") {
		t.Error("an alias must be accepted just if its verb exists")
	}
	for _, name := range []string{"pick_up", "PickUp", "OnPickUp", "yoink", "Nab"} {
		if got := verbs.Resolve(name).Name; got != "pick_up" {
			t.Errorf("%s is %s, want pick_up", name, got)
		}
	}
	if !verbs.Resolve("sharpen").External || verbs.Resolve("zzq").Known() {
		t.Error("sharpen must be an English verb, and zzq none")
	}
}
