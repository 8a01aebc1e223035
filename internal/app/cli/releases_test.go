package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/download"
)

func TestEveryReleaseHasAChecksum(t *testing.T) {
	for _, r := range append(slices.Collect(maps.Values(wordNetReleases)), conceptNetRelease) {
		if sum, err := hex.DecodeString(r.SHA256); err != nil || len(sum) != sha256.Size {
			t.Errorf("%s has the checksum %q", r.URL, r.SHA256)
		}
	}
}

func TestObtainFindsACopyBeforeDownloading(t *testing.T) {
	var requests atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, r.URL.Path)
	}))
	defer site.Close()
	t.Chdir(t.TempDir())
	r := release{File: download.File{URL: site.URL + "/made-up.gz"}, names: []string{"made-up.gz"}, installed: []string{"$MADE_UP_HOME/dict"}}
	j := &importJob{dataDir: "data", progress: &progressLine{}}
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	cmd.SetErr(io.Discard)
	want := func(content string, fetches int32, args ...string) {
		t.Helper()
		path, _, err := j.obtain(cmd, args, r)
		got, _ := os.ReadFile(path)
		if err != nil || string(got) != content || requests.Load() != fetches {
			t.Errorf("got %q at %s and %v after %d requests, want %q after %d", got, path, err, requests.Load(), content, fetches)
		}
	}
	want("/made-up.gz", 1)
	want("/made-up.gz", 1)
	want("/mirror/made-up.gz", 2, site.URL+"/mirror/made-up.gz")
	want("/mirror/made-up.gz", 3, site.URL+"/mirror/made-up.gz")
	if err := os.WriteFile("made-up.gz", []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	want("mine", 3)

	j.sha256 = strings.Repeat("0", 64)
	if _, _, err := j.obtain(cmd, []string{site.URL + "/other.gz"}, r); err == nil || !strings.Contains(err.Error(), "SHA-256") {
		t.Errorf("a wrong checksum gives %v", err)
	}

	home := t.TempDir()
	t.Setenv("MADE_UP_HOME", home)
	if err := os.Mkdir(filepath.Join(home, "dict"), 0o777); err != nil {
		t.Fatal(err)
	}
	r.names = nil
	if found, ok := r.localCopy("data"); ok {
		t.Errorf("the empty folder %s passed for a copy", found)
	}
	if err := os.WriteFile(filepath.Join(home, "dict", "data.noun"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if found, _ := r.localCopy("data"); found != filepath.Join(home, "dict") {
		t.Errorf("found %q", found)
	}
}
