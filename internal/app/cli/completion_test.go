package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestCompletionNamesOnlyWhatIsThere(t *testing.T) {
	arguments, flags := new(app).argumentCompletions(), new(app).flagCompletions()
	used := map[string]bool{}
	eachCommand(Root(), func(cmd *cobra.Command, path string) {
		delete(arguments, path)
		eachOwnFlag(cmd, func(flag *pflag.Flag) { used[flagKey(flags, path, flag.Name)] = true })
	})
	for path := range arguments {
		t.Errorf("completion.go names the command %q, which is gone", path)
	}
	for key := range flags {
		if !used[key] {
			t.Errorf("completion.go names the flag %q, which is gone", key)
		}
	}
}

func TestCompletionDescribesFlagsInPlainWords(t *testing.T) {
	var out strings.Builder
	root := Root()
	root.SetArgs([]string{cobra.ShellCompRequestCmd, "plan", "--act"})
	root.SetOut(&out)
	root.SetErr(io.Discard)
	if err := root.Execute(); err != nil || !strings.HasPrefix(out.String(), "--actor\tthe id of the instance that acts\n") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestCompletionsOfALine(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("KBD_DATA", dir)
	for name, text := range map[string]string{
		"broken.yaml":  "kbd: 1\nnonsense: 1\ninstances:\n  ann: {class: gone}\n  \"two\\nlines\": {class: gone}\n  crowd: {class: gone, grid: {count: [2, 1, 1]}}\n",
		"garbage.yaml": "{[",
		"tiny.nq":      "<a:a> <a:b> <a:c> .\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	places := strings.NewReplacer("F/", "../../../fixtures/", "D/", dir+"/")
	run := func(line string) string {
		var out strings.Builder
		root, args := Root(), strings.Split(line, " ")
		for i := range args {
			args[i] = places.Replace(args[i])
		}
		root.SetOut(&out)
		root.SetErr(io.Discard)
		root.SetArgs(args)
		if err := root.ExecuteContext(t.Context()); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		return strings.Join(strings.Fields(out.String()), " ")
	}
	run("import nquads D/tiny.nq --data D/other")
	// The number is cobra's directive: 0 for any file, 4 for none, 8 for those types, 16 for folders.
	for line, want := range map[string]string{
		"check ":                                    "yaml yml json :8",
		"check F/lighthouse.yaml ":                  ":4",
		"plan --domain ":                            "pddl :8",
		"run --data ":                               ":16",
		"run --seed ":                               ":4",
		"serve --tls-cert ":                         ":0",
		"suggest ":                                  ":0",
		"demo ":                                     ":4",
		"serve --log-level ":                        "debug error info warn :4",
		"examples light":                            "lighthouse.yaml :4",
		"plan F/lighthouse.yaml --actor ":           "keeper :4",
		"plan F/restaurant.yaml --actor ":           "customer waitress :4",
		"plan F/lighthouse.yaml --goal ":            "keep_the_light :4",
		"ask why F/lighthouse.yaml --target h":      "hatch hatch_key :4",
		"ask why F/lighthouse.yaml --action ":       "buy light open pick_up unlock :4",
		"export gamexml F/lighthouse.yaml k":        "keeper key :4",
		"run F/fire-drill.yaml --playthrough takes": "takes_the_lift :4",
		"run F/lighthouse.yaml --difficulty ":       ":4",
		"plan --actor ":                             ":4",
		"plan D/missing.yaml --actor ":              ":4",
		"plan D/garbage.yaml --actor ":              ":4",
		"plan D/broken.yaml --actor ":               "ann :4",
		"suggest chair --actions eat,si":            "eat,sing eat,sit :4",
		"query parts armcha":                        "armchair armchair_liberal :4",
		"query parts a":                             ":4",
		"query parts armchair.n":                    "armchair.n.01 :4",
		"query edges --relations PartO":             "PartOf :4",
		"sources remove ":                           ":4",
		"sources remove --data D/other ":            "tiny :4",
	} {
		if got := run(cobra.ShellCompNoDescRequestCmd + " " + line); got != want {
			t.Errorf("kbd %s⇥ gives %q, want %q", line, got, want)
		}
	}
}

func TestCompletionScripts(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell", "tcsh"} {
		cmd := exec.CommandContext(t.Context(), "kbd", "completion", shell)
		out, _ := cmd.Output()
		known := shell != "tcsh"
		got := []bool{strings.Contains(string(out), cobra.ShellCompRequestCmd), cmd.ProcessState.ExitCode() != exitBad}
		if slices.Contains(got, !known) {
			t.Errorf("%s: exit code %d, and %.200s", shell, cmd.ProcessState.ExitCode(), out)
		}
	}
}
