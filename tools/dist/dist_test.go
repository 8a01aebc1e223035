package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestAnArchiveDependsOnItsFilesAlone(t *testing.T) {
	files := []file{{"kbd", []byte("binary"), true}, {"docs/a.md", []byte("page"), false}}
	date := time.Date(2026, 1, 2, 3, 4, 6, 0, time.UTC)
	for _, p := range []platform{{"linux", "arm64"}, {"windows", "amd64"}} {
		archive, dir := must(pack(p, files, date)), t.TempDir()
		if !bytes.Equal(archive, must(pack(p, []file{files[1], files[0]}, date))) {
			t.Errorf("%s: the order of the files shows", p)
		}
		if err := unpack(p, archive, dir); err != nil {
			t.Fatal(err)
		}
		for _, f := range files {
			path := filepath.Join(dir, p.folder(), f.name)
			executable := must(os.Stat(path)).Mode()&0o100 != 0
			if data := must(os.ReadFile(path)); !bytes.Equal(data, f.data) || host.os != "windows" && executable != f.executable {
				t.Errorf("%s: %s holds %q, and executable is %v", p, f.name, data, executable)
			}
		}
	}
}

func TestTestsAndLitterAreNotShipped(t *testing.T) {
	want := []string{"README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "docs/a.md", "fixtures/pddl/a.pddl", "clients/typescript/dist/index.js", "examples/embed/main.go"}
	root := fstest.MapFS{}
	for _, name := range append([]string{"go.mod", "docs/.DS_Store", "fixtures/a_test.go", "clients/godot/logs/godot.log", "clients/.idea/a", "examples/embed/embed", "examples/tavern/node_modules/a.js", wasmFile}, want...) {
		root[name] = &fstest.MapFile{}
	}
	var got []string
	for _, f := range must(shippedFiles(root)) {
		got = append(got, f.name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// A dependency without a licence shows here, and not on the day of a release.
func TestAllThatIsLinkedHasALicence(t *testing.T) {
	var names []string
	for _, f := range must((&builder{root: filepath.Join("..", "..")}).licences(t.Context(), host)) {
		names = append(names, f.name)
	}
	for _, want := range []string{
		"licenses/editor.txt", "licenses/go/LICENSE", "licenses/github.com/spf13/cobra/LICENSE.txt",
		"licenses/github.com/prometheus/client_golang/NOTICE", "licenses/github.com/klauspost/compress/s2/LICENSE",
	} {
		if !slices.Contains(names, want) {
			t.Errorf("%s is not among %q", want, names)
		}
	}
}
