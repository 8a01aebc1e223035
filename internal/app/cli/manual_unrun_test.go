package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/tools/test/manual"
)

// notRun has the manual's commands that its test leaves out: by page, how each starts, and why.
var notRun = map[string]map[string]string{
	"README": {
		"go run ./tools/test":  "it runs this test",
		"go install ./cmd/kbd": "it writes to Go's bin folder",
	},
	"architecture": {
		"go run ./tools/test":        "it runs this test",
		".ci/run":                    "it runs this test",
		"go run ./tools/fuzz":        "it takes an hour",
		"cd internal/app/editor/web": "it is for a clone",
		"npm ":                       "it downloads packages, or changes the clone",
		"../check":                   "CI runs it by itself",
		"go test -C ..":              "CI runs those tests by themselves",
	},
	"install": {
		"go install ./cmd/kbd": "a test of tools/dist does that in a clone",
		"go run ./tools/dist":  "six builds take minutes",
	},
	"performance": {
		"go ": "benchmarks take minutes",
	},
}

func whyNotRun(page manual.Page, line string) string {
	for start, reason := range notRun[page.Name()] {
		if strings.HasPrefix(line, start) {
			return reason
		}
	}
	return ""
}

func TestTheManualHasWhatIsListedAsNotRun(t *testing.T) {
	lines := map[string][]string{}
	for _, page := range manual.Pages(t) {
		for _, block := range page.Blocks {
			for _, command := range block.Commands() {
				lines[page.Name()] = append(lines[page.Name()], command.Line)
			}
		}
		// A go command at least names packages that exist.
		for _, line := range slices.Concat(lines[page.Name()], page.Spans()) {
			for _, word := range manual.Words(line) {
				if strings.HasPrefix(line, "go ") && strings.HasPrefix(word, "./") {
					if _, err := os.Stat(filepath.Join(manual.Root, strings.TrimSuffix(word, "..."))); err != nil {
						t.Errorf("%s: %s: %v", page.Path, line, err)
					}
				}
			}
		}
	}
	for page, starts := range notRun {
		for start := range starts {
			if !slices.ContainsFunc(lines[page], func(line string) bool { return strings.HasPrefix(line, start) }) {
				t.Errorf("%s has no command that starts with %q, so take that out of notRun", page, start)
			}
		}
	}
}
