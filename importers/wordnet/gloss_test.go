package wordnet

import (
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/kb"
)

func TestReadDefinition(t *testing.T) {
	taxonomy := kb.Builtin().Taxonomy()
	for gloss, want := range map[string]string{
		`a small portable tool for cutting or digging; "he ate it"`: "GlossAs tool, GlossTrait portable, GlossTrait small, GlossUse cut, GlossUse dig",
		"(armor) a helmet usually worn in battle":                   "GlossAs helmet, GlossDone wear",
		"someone who hunts and sells game":                          "GlossDoes hunt, GlossDoes sell",
		"a stick used as a weapon":                                  "GlossAs stick, GlossAs weapon",
		"a tree having fruit eaten by birds":                        "GlossAs tree",
		"a person employed to guard a gate":                         "GlossAs person, GlossUse guard",
		"":                                                          "",
	} {
		var got []string
		for _, link := range readDefinition(taxonomy, gloss, false) {
			got = append(got, string(link.relation)+" "+taxonomy.Words(link.to)[0])
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != want {
			t.Errorf("%q gives %q, want %q", gloss, strings.Join(got, ", "), want)
		}
	}
}
