package affordance_test

import (
	"reflect"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// Verbs that are asked for by name are judged afresh, and the default ones may be remembered by concept.
func TestTheDefaultVerbsAreJudgedAsIfNamed(t *testing.T) {
	correction, err := affordance.NewCorrection("affords", "lobster", "eat", "no")
	if err != nil {
		t.Fatal(err)
	}
	s, err := affordance.New(kb.Builtin(), world.Std(), affordance.Options{Corrections: []affordance.Correction{correction}})
	if err != nil {
		t.Fatal(err)
	}
	tricky := []string{"toy sword", "sword", "huge sword", "jar", "jar of honey", "empty jar", "lobster", "crab", "waitress", "dead waitress", "zzxqj"}
	for _, name := range append(tricky, generatedNames(500)...) {
		usual, err := s.Suggest(affordance.Query{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		q := affordance.Query{Name: name}
		for _, a := range usual.Affordances {
			q.Actions = append(q.Actions, a.Action)
		}
		for _, g := range usual.Goals {
			q.Goals = append(q.Goals, g.Goal)
		}
		if named, err := s.Suggest(q); err != nil || !reflect.DeepEqual(named, usual) {
			t.Fatalf("by default\n%+v\nand by name\n%+v, %v", usual, named, err)
		}
	}
}
