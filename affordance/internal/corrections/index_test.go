package corrections_test

import (
	"testing"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/parttest"
)

func TestTheClosestCorrectionTakesPrecedence(t *testing.T) {
	p := parttest.New(t, "affords SM_Stool_01 sit yes", "affords seat.n.03 sit no", "affords sword throw yes")
	type match struct {
		line, distance int
	}
	for name, want := range map[string]match{"sm_stool_01.fbx": {0, 0}, "stool_red": {0, 1}, "footstool": {0, 3}, "chair": {1, 3}} {
		m, ok := p.Identify(t, name).Corrections.Find(p.Verbs.Resolve("sit"), library.AsAction)
		if !ok || (match{m.Number, m.Distance}) != want {
			t.Errorf("%s has %+v, want %+v", name, m, want)
		}
	}
	spear := p.Identify(t, "spear").Corrections
	if len(spear) != 1 || len(spear.Binding()) != 0 {
		t.Errorf("a sword's correction must reach a spear without binding it: %+v", spear)
	}
}
