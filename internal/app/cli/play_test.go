package cli

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/base/textfile/texttest"
	"github.com/kbd/kbd/world"
)

func lighthouseGame(t *testing.T, out io.Writer) *game {
	text, _ := fixtures.FS.ReadFile("lighthouse.yaml")
	file, err := world.Parse("lighthouse.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	g, err := newGame(t.Context(), file, "keeper", engine.Options{}, out)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestPlayReadsAScriptAsItIsSaved(t *testing.T) {
	const script = "look\n\nwhy open hatch\nme\n"
	transcript := func(saved []byte) string {
		var out strings.Builder
		if err := lighthouseGame(t, &out).follow(bytes.NewReader(saved)); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	want := transcript([]byte(script))
	for form, saved := range texttest.Forms(script) {
		if got := transcript([]byte(saved)); got != want || !strings.Contains(got, "> me") {
			t.Errorf("%s: got %s", form, got)
		}
	}
	if err := lighthouseGame(t, io.Discard).follow(texttest.Endless("y")); err == nil || !strings.Contains(err.Error(), "limit of 64 KiB") {
		t.Errorf("an endless line: %v", err)
	}
}

// FuzzPlay holds that no typed line panics, or reaches the screen as a control character.
func FuzzPlay(f *testing.F) {
	for _, seed := range []string{"open the hatch", "actions\n1\n2", "put oil in lamp\nuse key on hatch", "why take 2 \x1b[2J", "go\nlook é\nstop"} {
		f.Add(seed)
	}
	usesFilesOrTime := regexp.MustCompile(`(?i)save|load|wait`)
	f.Fuzz(func(t *testing.T, script string) {
		if usesFilesOrTime.MatchString(script) {
			return
		}
		var out strings.Builder
		g := lighthouseGame(t, &out)
		for line := range strings.SplitSeq(script, "\n") {
			g.complete(line)
			if err := g.obey(line); err != nil {
				g.say("%v", err)
			}
		}
		if g.failure != nil || strings.ContainsAny(out.String(), "\x1b\r\a") {
			t.Errorf("got %q and %v", out.String(), g.failure)
		}
	})
}
