package asset_test

import (
	"testing"

	"github.com/kbd/kbd/affordance/internal/parttest"
)

func TestCorrectionsChooseTheSenseAndMakeCharacters(t *testing.T) {
	p := parttest.New(t, "sense bat bat.n.05", "goal statue guard yes")
	if a := p.Identify(t, "SM_Bat_02"); a.SenseCorrection == nil || p.Library.Taxonomy.ID(a.Reading.Meanings[0].Concept) != "bat.n.05" {
		t.Errorf("the correction of bat was not applied: %+v", a)
	}
	if a, err := p.Assets.Identify("bat", "bat.n.01", nil); err != nil || a.SenseCorrection != nil || p.Library.Taxonomy.ID(a.Reading.Meanings[0].Concept) != "bat.n.01" {
		t.Errorf("a pinned concept must outrank the correction: %+v, %v", a, err)
	}
	if !p.Identify(t, "statue").Character {
		t.Error("a goal must make the statue a character")
	}
}

func TestScenesWithOneCacheKeyStayApart(t *testing.T) {
	p := parttest.New(t)
	office := p.Identify(t, "mouse", "a", "keyboard", "computer", "b", "monitor", "c")
	forest := p.Identify(t, "mouse", "a", "rat", "squirrel", "b", "owl", "c")
	if office.Reading.Meanings[0].Profile == forest.Reading.Meanings[0].Profile {
		t.Error("both scenes give the same mouse")
	}
}
