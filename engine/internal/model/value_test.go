package model

import (
	"testing"
)

func TestANumberIsWrittenInTheFewestDigits(t *testing.T) {
	for v, want := range map[Value]string{
		0: "0", 1: "0.000001", -1: "-0.000001", 100 * One: "100", -One / 2: "-0.5",
		10*One + One/20: "10.05", Limit: "1000000000000", 1 - Limit: "-999999999999.999999",
	} {
		if got := v.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if back, err := ParseNumber(want); back != v || err != nil {
			t.Errorf("%s came back as %v and %v", want, back, err)
		}
	}
}

func TestWhatOnlyLooksLikeAPlainNumberIsRefused(t *testing.T) {
	for _, text := range []string{".", "-.", ".-5", ".+5", "1.2.3", "1._5", "0x1.8", "1. 5", "1000000000000.5"} {
		if v, err := ParseNumber(text); err == nil {
			t.Errorf("%q was read as %v", text, v)
		}
	}
}
