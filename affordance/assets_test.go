package affordance_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kbd/kbd/affordance"
)

func TestFindAssets(t *testing.T) {
	for _, c := range []struct{ files, extensions, want string }{
		{"b/Chair.FBX b/Chair.FBX.meta b/Chair.png a.glb .git/x.obj b/._Chair.FBX", "", "a.glb b/Chair.FBX"},
		{"SM_Chair.uasset T_Chair.uasset MI_Chair.uasset", "", "SM_Chair.uasset"},
		{"chair.png notes.txt", "", "chair.png"},
		{"chair.png chair.fbx chair.xml", "*.XML .png", "chair.png chair.xml"},
	} {
		folder := fstest.MapFS{}
		for name := range strings.FieldsSeq(c.files) {
			folder[name] = &fstest.MapFile{}
		}
		if got, err := affordance.FindAssets(folder, strings.Fields(c.extensions)...); err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("in %s: got %v, %v; want %s", c.files, got, err, c.want)
		}
	}
}

func TestParseNames(t *testing.T) {
	for _, text := range []string{"a b\nc", "\ufeffa b\r\n\r\n c \r\n", "a b\rc\r", "\xff\xfea\x00 \x00b\x00\n\x00c\x00", "\x00a\x00 \x00b\x00\n\x00c"} {
		if got, err := affordance.ParseNames("names.txt", []byte(text)); err != nil || !slices.Equal(got, []string{"a b", "c"}) {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	if _, err := affordance.ParseNames("names.txt", []byte("ok\n\x89PNG")); err == nil || !strings.HasPrefix(err.Error(), "names.txt:2:1: ") {
		t.Errorf("an image gives %v", err)
	}
}
