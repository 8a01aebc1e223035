package editor_test

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

const (
	key     = "a+key/for-the-editors-tests=="
	readKey = "a-key-that-only-reads"
)

func TestThePageAndAllThatItNamesNeedNoKey(t *testing.T) {
	s := servertest.Start(t, server.Config{Keys: []string{key}})
	page := s.Do(http.MethodGet, "/", "", "Authorization", "")
	if page.Status != http.StatusOK || !strings.Contains(page.Header.Get("Content-Security-Policy"), "default-src 'self'") {
		t.Fatalf("got %d, %v", page.Status, page.Header)
	}
	links := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(page.Body, -1)
	if len(links) < 3 {
		t.Fatalf("the page names only %q", links)
	}
	for _, link := range links {
		if !strings.HasPrefix(link[1], "/editor/") {
			t.Fatalf("the page names %s", link[1])
		}
		got := s.Do(http.MethodGet, link[1], "", "Authorization", "")
		again := s.Do(http.MethodGet, link[1], "", "If-None-Match", got.Header.Get("ETag"))
		if got.Status != http.StatusOK || got.Header.Get("Content-Type") == "" || again.Status != http.StatusNotModified {
			t.Errorf("%s: %d as %q, and then %d", link[1], got.Status, got.Header.Get("Content-Type"), again.Status)
		}
	}
}

// TestInChromium runs web/tests against the real server and the embedded files.
// KBD_EDITOR_TESTS picks some of them by a regular expression.
func TestInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("the editor's tests in Chromium are left out by -short")
	}
	const runner = "node_modules/@playwright/test/cli.js"
	lack := t.Skipf
	if os.Getenv("CI") != "" {
		lack = t.Fatalf
	}
	chromium, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		lack("the editor's tests need chromium-headless-shell on the PATH")
	}
	if _, err := exec.LookPath("node"); err != nil {
		lack("the editor's tests need Node.js")
	}
	if _, err := os.Stat("web/" + runner); err != nil {
		lack("the editor's tests need `npm ci` in internal/app/editor/web")
	}
	cmd := exec.CommandContext(t.Context(), "node", runner, "test", "--grep", os.Getenv("KBD_EDITOR_TESTS"))
	cmd.Dir, cmd.Stdout, cmd.Stderr = "web", t.Output(), t.Output()
	cmd.Env = append(os.Environ(), "CHROMIUM="+chromium, "KBD_URL="+servertest.Start(t, server.Config{}).URL,
		// Corrections hold for a whole server, so their tests have one to themselves.
		"KBD_CORRECTED_URL="+servertest.Start(t, server.Config{}).URL,
		"KBD_LOCKED_URL="+servertest.Start(t, server.Config{Keys: []string{key}, ReadKeys: []string{readKey}}).URL,
		"KBD_LOCKED_KEY="+key, "KBD_READ_KEY="+readKey)
	if err := cmd.Run(); err != nil {
		t.Error(err)
	}
}
