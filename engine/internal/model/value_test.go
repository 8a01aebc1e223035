package model

import "testing"

func TestANumberIsWrittenInTheFewestDigits(t *testing.T) {
	for v, want := range map[Value]string{
		0: "0", 1: "0.000001", -1: "-0.000001", 100 * One: "100", -One / 2: "-0.5",
		10*One + One/20: "10.05", Limit: "1000000000000", 1 - Limit: "-999999999999.999999",
	} {
		if got := v.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
