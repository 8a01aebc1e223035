package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/tools/test/manual"
)

var (
	flagName    = regexp.MustCompile(`^[\[{]?(--[a-z][a-z0-9-]*|-[a-z]\b)`)
	commandName = regexp.MustCompile(`^[a-z]+$`)
	lookedUp    = regexp.MustCompile(`^[a-z_.]+$`)
	routeName   = regexp.MustCompile(`^(?:(GET|PUT|POST|DELETE) )?(/v1/[^\s?]*)(?:\?(\S*))?$`)
)

// TestTheManualNamesRealCommandsAndFlags covers the prose, and the commands that aren't run.
func TestTheManualNamesRealCommandsAndFlags(t *testing.T) {
	root := Root()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, page := range manual.Pages(t) {
		lines := page.Spans()
		for _, block := range page.Blocks {
			for _, command := range block.Commands() {
				lines = append(lines, command.Line)
			}
		}
		for _, line := range lines {
			if err := checkUsage(root, line); err != nil {
				t.Errorf("%s: %s: %v", page.Path, line, err)
			}
		}
	}
	for _, wrong := range []string{"kbd walk", "kbd ask who", "kbd run a.yaml --fast", "cat a | kbd bake -x", "--no-such-flag 1"} {
		if checkUsage(root, wrong) == nil {
			t.Errorf("%s passed", wrong)
		}
	}
}

// checkUsage looks at the kbd commands in a line, or at a flag by itself.
func checkUsage(root *cobra.Command, line string) error {
	if name := flagName.FindString(line); strings.HasPrefix(name, "--") && !anyHasFlag(root, name) {
		return fmt.Errorf("no command has %s", name)
	}
	var cmd *cobra.Command
	words := manual.Words(strings.Replace(line, "go run ./cmd/kbd", "kbd", 1))
	for i, word := range words {
		switch flag := flagName.FindStringSubmatch(word); {
		case word == "kbd" && (i == 0 || slices.Contains([]string{"|", "&&", ";"}, words[i-1])):
			cmd = root
		case cmd == nil || word == "|" || word == "&&" || word == ">":
			cmd = nil
		case flag != nil:
			if !hasFlag(cmd, flag[1]) {
				return fmt.Errorf("%s has no %s", cmd.CommandPath(), flag[1])
			}
		case cmd.HasSubCommands() && commandName.MatchString(word) && words[i-1] == cmd.Name():
			next, _, err := cmd.Find([]string{word})
			if err != nil || next == cmd {
				return fmt.Errorf("%s has no command %s", cmd.CommandPath(), word)
			}
			cmd = next
		}
	}
	return nil
}

func hasFlag(cmd *cobra.Command, flag string) bool {
	cmd.InitDefaultHelpFlag() // It also takes in the parents' flags.
	if name, long := strings.CutPrefix(flag, "--"); long {
		return cmd.Flags().Lookup(name) != nil
	}
	return cmd.Flags().ShorthandLookup(flag[1:]) != nil
}

func anyHasFlag(cmd *cobra.Command, flag string) bool {
	return hasFlag(cmd, flag) || slices.ContainsFunc(cmd.Commands(), func(c *cobra.Command) bool { return anyHasFlag(c, flag) })
}

func TestTheManualListsEveryCommand(t *testing.T) {
	text := map[string]string{}
	for _, page := range manual.Pages(t) {
		text[page.Name()] = page.Prose
	}
	for _, cmd := range Root().Commands() {
		if !cmd.Hidden && !strings.Contains(text["command-line"], "`"+cmd.CommandPath()) {
			t.Errorf("command-line.md lacks %s", cmd.CommandPath())
		}
	}
}

func TestTheManualNamesRealKeys(t *testing.T) {
	reference, err := newKeyReference()
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range manual.Pages(t) {
		for _, span := range page.Spans() {
			var err error
			if key, ok := strings.CutPrefix(span, "kbd schema "); ok && lookedUp.MatchString(key) {
				_, err = reference.find(key)
			} else if name, ok := strings.CutPrefix(span, "kbd std "); ok && lookedUp.MatchString(name) {
				_, err = stdExcerpt(name)
			}
			if err != nil {
				t.Errorf("%s: %s: %v", page.Path, span, err)
			}
		}
	}
}

func TestTheManualNamesRealRoutes(t *testing.T) {
	s := servertest.Start(t, server.Config{})
	response, err := http.Get(s.URL + "/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var document struct {
		Paths map[string]map[string]struct{ Parameters []struct{ Name string } }
	}
	if err := json.NewDecoder(response.Body).Decode(&document); err != nil {
		t.Fatal(err)
	}
	// Each is a method and a path, and then those with each parameter.
	var routes []string
	for path, operations := range document.Paths {
		path = regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, `[^/?]+`)
		for method, operation := range operations {
			names := []string{""}
			for _, parameter := range operation.Parameters {
				names = append(names, parameter.Name)
			}
			routes = append(routes, fmt.Sprintf(`(%s)? %s\?(%s)`, strings.ToUpper(method), path, strings.Join(names, "|")))
		}
	}
	known := regexp.MustCompile("^(" + strings.Join(routes, "|") + ")$")
	for _, page := range manual.Pages(t) {
		for _, span := range page.Spans() {
			match := routeName.FindStringSubmatch(span)
			if match == nil || strings.Contains(match[2], "…") {
				continue
			}
			for parameter := range strings.SplitSeq(match[3], "&") {
				if name, _, _ := strings.Cut(parameter, "="); !known.MatchString(match[1] + " " + match[2] + "?" + name) {
					t.Errorf("%s: the API has no %s %s?%s", page.Path, match[1], match[2], name)
				}
			}
		}
	}
}
