package kb

import "testing"

func TestFactsFromListsAndSpreadsheets(t *testing.T) {
	for _, text := range []string{
		"Facts:\n- torch is used for lighting", "1. Torch is used for lighting.", "• torch USEDFOR lighting", `"torch is used for lighting"`,
		"Subject,Relation,Object\ntorch,is used for,lighting\n,,", "torch;UsedFor;lighting", "torch is used for lighting;;", "\"torch\"\tusedfor\tlighting",
	} {
		facts, err := parseFacts("f", []byte(text))
		if err != nil || len(facts) != 1 || facts[0].subject != "torch" || facts[0].relation != UsedFor || facts[0].object != "lighting" {
			t.Errorf("%q gives %+v and %v", text, facts, err)
		}
	}
	if facts, err := parseFacts("f", []byte("torch is hot, bright, red")); err == nil {
		t.Errorf("three facts on a line give %+v", facts)
	}
}
