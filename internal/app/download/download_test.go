package download

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

var content = bytes.Repeat([]byte("0123456789"), 1000)

// A site answers its first requests in the given ways, and the rest properly.
type site struct {
	File
	path   string
	mu     sync.Mutex
	ranges []string
}

func newSite(t *testing.T, first ...http.HandlerFunc) *site {
	sum := sha256.Sum256(content)
	s := &site{path: filepath.Join(t.TempDir(), "downloads", "file")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		n := len(s.ranges)
		s.ranges = append(s.ranges, r.Header.Get("Range"))
		s.mu.Unlock()
		if w.Header().Set("ETag", `"new"`); n < len(first) {
			first[n](w, r)
		} else {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
		}
	}))
	t.Cleanup(server.Close)
	s.File = File{URL: server.URL, Size: int64(len(content)), SHA256: hex.EncodeToString(sum[:])}
	return s
}

func (s *site) want(t *testing.T, err error, ranges ...string) {
	t.Helper()
	got, _ := os.ReadFile(s.path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || !bytes.Equal(got, content) || !slices.Equal(s.ranges, ranges) {
		t.Errorf("got %d bytes and %v after the ranges %q, want %q", len(got), err, s.ranges, ranges)
	}
}

func breakAfter(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = w.Write(data)
		w.(http.Flusher).Flush()
	}
}

func hang(w http.ResponseWriter, r *http.Request) {
	breakAfter(content[:4000])(w, r)
	<-r.Context().Done()
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func TestResumesABrokenConnection(t *testing.T) {
	s := newSite(t, breakAfter(content[:4000]), status(http.StatusBadGateway))
	var done, total int64
	d := Downloader{Progress: func(d, t int64) { done, total = d, t }}
	s.want(t, d.Fetch(t.Context(), s.File, s.path), "", "bytes=4000-", "bytes=4000-")
	if done != s.Size || total != s.Size {
		t.Errorf("progress ended at %d of %d", done, total)
	}
	s.want(t, d.Fetch(t.Context(), s.File, s.path), "", "bytes=4000-", "bytes=4000-")
}

func TestResumesAfterAnInterrupt(t *testing.T) {
	s := newSite(t, hang)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Downloader{Progress: func(done, _ int64) {
		if done == 4000 {
			cancel()
		}
	}}.Fetch(ctx, s.File, s.path)
	if _, statErr := os.Stat(s.path); err == nil || statErr == nil {
		t.Fatalf("half a file passed for a whole one: %v", err)
	}
	s.want(t, Downloader{}.Fetch(t.Context(), s.File, s.path), "", "bytes=4000-")
}

func TestGivesUpOnASilentConnection(t *testing.T) {
	s := newSite(t, hang)
	s.want(t, Downloader{Stall: time.Second}.Fetch(t.Context(), s.File, s.path), "", "bytes=4000-")
}

func TestStartsAgainWhenItCannotResume(t *testing.T) {
	changed := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"old"`)
		breakAfter([]byte("stale"))(w, r)
	})
	changed.want(t, Downloader{}.Fetch(t.Context(), changed.File, changed.path), "", "bytes=5-")
	noRanges := newSite(t, breakAfter(content[:10]), breakAfter(content))
	noRanges.want(t, Downloader{}.Fetch(t.Context(), noRanges.File, noRanges.path), "", "bytes=10-")
}

func TestFailuresLeaveNoFile(t *testing.T) {
	busy := status(http.StatusServiceUnavailable)
	for want, first := range map[string][]http.HandlerFunc{
		"404 Not Found":           {status(http.StatusNotFound)},
		"503 Service Unavailable": {busy, busy, busy},
		"the file's SHA-256 is":   {breakAfter(bytes.Repeat([]byte("x"), len(content)))},
		"more than the":           {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, texttest.Endless("y\n")) }},
		"that it may have":        {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99999999999") }},
		"has 0 bytes":             {status(http.StatusOK)},
	} {
		s := newSite(t, first...)
		err := Downloader{}.Fetch(t.Context(), s.File, s.path)
		if left, _ := filepath.Glob(s.path + "*"); err == nil || !strings.Contains(err.Error(), want) || len(left) != 1 {
			t.Errorf("got %v and the files %v, want %q and only a lock", err, left, want)
		}
	}
}
