package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kbd/kbd/fixtures"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(yaml|xml|console)\n(.*?)```")
	fileName  = regexp.MustCompile(`^(?:#|<!--) (Add to )?(\S+\.(?:yaml|xml|tmx))(?: -->)?\n`)
	argument  = regexp.MustCompile(`'[^']*'|\S+`)
)

// TestTheManualsCommandsRun follows each page as a reader would. It writes each YAML
// block to the file that its first line names, and runs each command of a console
// block, typing the lines that start with a prompt.
func TestTheManualsCommandsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts kbd for every example")
	}
	pages, err := filepath.Glob(filepath.Join("..", "..", "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages:", err)
	}
	for _, path := range pages {
		page := filepath.Base(path)
		if text, _ := os.ReadFile(path); !strings.Contains(string(text), "```console\n") {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir, ran := t.TempDir(), 0
			text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
			if err == nil {
				err = os.CopyFS(filepath.Join(dir, "fixtures"), fixtures.FS)
			}
			if err != nil {
				t.Fatal(err)
			}
			for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
				if block[1] != "console" {
					writeExample(t, dir, block[2])
					continue
				}
				for _, example := range strings.Split("\n"+block[2], "\n$ ")[1:] {
					runExample(t, dir, example)
					ran++
				}
			}
			if ran == 0 {
				t.Error("no commands were found")
			}
		})
	}
}

func writeExample(t *testing.T, dir, text string) {
	t.Helper()
	match := fileName.FindStringSubmatch(text)
	if match == nil {
		return // It is only an excerpt.
	}
	path := filepath.Join(dir, match[2])
	if match[1] != "" {
		before, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text = string(before) + text
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// runExample holds a command to the output that is shown under it. There, … stands
// for any text, and the amount of space doesn't count.
func runExample(t *testing.T, dir, example string) {
	t.Helper()
	line, shown, _ := strings.Cut(example, "\n")
	var args []string
	for _, word := range argument.FindAllString(line, -1) {
		args = append(args, strings.Trim(word, "'"))
	}
	var typed strings.Builder
	for l := range strings.Lines(shown) {
		if input, ok := strings.CutPrefix(l, prompt); ok {
			typed.WriteString(input)
		}
	}
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(typed.String())
	cmd.Env = append(os.Environ(), "KBD_DATA="+filepath.Join(dir, "data"))
	out, err := cmd.CombinedOutput()
	if code := cmd.ProcessState.ExitCode(); code != exitYes && code != exitNo {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(shown)), "…", ".*")
	if !regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(string(out))) {
		t.Errorf("%s printed\n%s\nand the page shows\n%s", line, out, shown)
	}
}
