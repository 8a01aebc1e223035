package draft

import (
	"strings"
	"testing"
)

func TestKeysInAnotherCaseAreEditedWhereTheyStand(t *testing.T) {
	const text = "KBD: 1\nUp: Y\nClasses:\n  Can: {Can: [Sit], Speed: 1}\n"
	d, err := New("w", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := d.MarshalJSON(); string(got) != `{"kbd":"1","up":"y","classes":{"Can":{"can":["Sit"],"speed":"1"}}}` {
		t.Errorf("the editor gets %s", got)
	}
	if d, err = d.Apply(Edit{Op: Set, Path: []string{"classes", "Can", "speed"}, Value: []byte("2")}); err != nil {
		t.Fatal(err)
	}
	if got := string(d.Bytes()); got != strings.Replace(text, "Speed: 1", "Speed: 2", 1) {
		t.Errorf("got %s", got)
	}
}
