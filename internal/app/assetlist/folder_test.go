package assetlist

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func folderOf(t *testing.T, files string) string {
	t.Helper()
	dir := t.TempDir()
	for name := range strings.FieldsSeq(files) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ files, extensions, want string }{
		{"b/Chair.FBX b/Chair.FBX.meta b/Chair.png a.glb .git/x.obj b/._Chair.FBX", "", "a.glb b/Chair.FBX"},
		{"SM_Chair.uasset T_Chair.uasset MI_Chair.uasset", "", "SM_Chair.uasset"},
		{"chair.png notes.txt", "", "chair.png"},
		{"chair.png chair.fbx chair.xml", "*.XML .png", "chair.png chair.xml"},
	} {
		if got, err := Find(folderOf(t, c.files), strings.Fields(c.extensions)); err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("in %s: got %v, %v; want %s", c.files, got, err, c.want)
		}
	}
}

func TestLinksAreFollowedOnce(t *testing.T) {
	dir := folderOf(t, "game/props/chair.fbx shared/cup.fbx other/no.fbx")
	for link, target := range map[string]string{
		"game/alias": "props", "game/props/loop": "..", "game/up": "..", "game/kit": "../shared", "shared/back": "../game",
		"game/self": "self", "game/stool.fbx": "props/chair.fbx",
	} {
		err := os.Symlink(target, filepath.Join(dir, link))
		if err == nil {
			_, err = os.Lstat(filepath.Join(dir, link)) // Wine claims success, and makes none.
		}
		if err != nil {
			t.Skipf("needs symbolic links: %v", err)
		}
	}
	if got, err := Find(filepath.Join(dir, "game"), nil); err != nil || strings.Join(got, " ") != "kit/cup.fbx props/chair.fbx stool.fbx" {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestFolderLimits(t *testing.T) {
	dir := folderOf(t, strings.Repeat("a/", maxDepth+1)+"chair.fbx")
	if got, err := Find(filepath.Join(dir, "a"), nil); err != nil || len(got) != 1 {
		t.Errorf("at the limit, got %v and %v", got, err)
	}
	if _, err := Find(dir, nil); err == nil || !strings.Contains(err.Error(), "nested more than 100 deep") {
		t.Errorf("past the limit, got %v", err)
	}
	crowded := finder{entries: maxEntries, seen: map[string]bool{}}
	if err := crowded.find(dir); err == nil || !strings.Contains(err.Error(), "more than 5000000 files") {
		t.Errorf("with too many files, got %v", err)
	}
}
