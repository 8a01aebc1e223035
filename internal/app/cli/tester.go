package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/leveltest"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

// tester is one use of kbd test.
type tester struct {
	app *app
	cmd *cobra.Command

	only  []string
	seeds int
	seed  uint64
	junit string

	names    []string // Of the tests that it has met.
	outcomes []leveltest.Outcome
}

func testCommand(a *app) *cobra.Command {
	t := &tester{app: a}
	t.cmd = &cobra.Command{
		Use:   "test WORLD...",
		Short: "Run the tests and playthroughs of world files, or of folders of them",
		Long: `Run the tests under each world file's key tests, and its scenario's playthroughs.
A folder stands for all the world files below it that have any.
The exit code is 1 if a test fails, and 2 if a file has mistakes or there is nothing to test.

'kbd schema tests' describes a test's keys. The JUnit XML has a case for each test and seed.`,
		Example: "  kbd test fixtures/fire-drill.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return t.run(args) },
	}
	flags := t.cmd.Flags()
	flags.StringArrayVar(&t.only, "only", nil, "run only the test with this `name`; it may be given again")
	flags.IntVar(&t.seeds, "seeds", 0, "run every test with this `number` of seeds, in place of its own")
	flags.Uint64Var(&t.seed, "seed", 0, "run every test with this seed alone")
	flags.StringVar(&t.junit, "junit", "", "also write the results to this `file`, as JUnit XML")
	t.cmd.MarkFlagsMutuallyExclusive("seed", "seeds")
	return t.cmd
}

func (t *tester) run(paths []string) error {
	if t.cmd.Flags().Changed("seeds") && t.seeds < 1 {
		return errors.New("--seeds must be at least 1")
	} else if err := t.checkJUnitPath(); err != nil {
		return err
	}
	var mistakes []error
	for _, path := range paths {
		mistakes = append(mistakes, t.testPath(path))
	}
	for _, name := range t.only {
		if !slices.Contains(t.names, name) {
			var problems world.Problems
			problems.AddUnknown("test", world.Text{Value: name}, t.names)
			mistakes = append(mistakes, t.noteError("--only", fmt.Errorf("--only: %w", problems)))
		}
	}
	if t.junit != "" {
		data, err := leveltest.JUnit(t.outcomes)
		mistakes = append(mistakes, cmp.Or(err, os.MkdirAll(filepath.Dir(t.junit), 0o777), os.WriteFile(t.junit, data, 0o666)))
	}
	failed, err := t.printSummary()
	if err = errors.Join(append(mistakes, err)...); err == nil && failed {
		return errNo
	}
	return err
}

// checkJUnitPath keeps `kbd test --junit *.yaml` from overwriting a level.
func (t *tester) checkJUnitPath() error {
	if data, err := textfile.ReadFile(t.junit, yamlfile.MaxBytes); err == nil {
		if text := strings.TrimSpace(string(textfile.Decode(data))); text != "" && text[0] != '<' {
			return fmt.Errorf("--junit: %s is there already, and isn't XML", t.junit)
		}
	}
	return nil
}

// noteError keeps an error, if there is one, among the outcomes.
func (t *tester) noteError(path string, err error) error {
	if err != nil {
		t.outcomes = append(t.outcomes, leveltest.Outcome{File: path, Failures: []string{}, Error: err.Error()})
	}
	return err
}

var versionKey = regexp.MustCompile(`(?im)(^\s*|[{,]\s*)["']?kbd["']?\s*:`)

// testPath tests a file, or the world files below a folder. Finding no tests is an error.
func (t *tester) testPath(root string) error {
	var mistakes []error
	found := false
	test := func(path string) {
		has, err := t.testFile(path)
		found, mistakes = found || has || err != nil, append(mistakes, t.noteError(path, err))
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		test(root)
	} else if err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || t.cmd.Context().Err() != nil:
			return cmp.Or(err, t.cmd.Context().Err())
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && filepath.Clean(path) != filepath.Clean(root):
			return filepath.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			if data, err := textfile.ReadFile(path, yamlfile.MaxBytes); err != nil || versionKey.Match(textfile.Decode(data)) {
				test(path)
			}
		}
		return nil
	}); err != nil {
		return t.noteError(root, err)
	}
	if !found {
		return t.noteError(root, fmt.Errorf("%s has no tests and no objectives; add some under the key tests", root))
	}
	return errors.Join(mistakes...)
}

func (t *tester) testFile(path string) (hasTests bool, _ error) {
	file, err := readWorld(path)
	if err != nil || !leveltest.HasAny(file) {
		return false, err
	}
	baked, err := t.app.bake(t.cmd, file)
	if err != nil {
		return true, err
	}
	printProblems(t.cmd.ErrOrStderr(), baked.Warnings)
	cases, err := leveltest.Cases(baked.File)
	for i := 0; i < len(cases) && err == nil; i++ {
		if t.names = append(t.names, cases[i].Name); len(t.only) == 0 || slices.Contains(t.only, cases[i].Name) {
			err = t.testCase(path, cases[i])
		}
	}
	return true, err
}

func (t *tester) testCase(path string, c *leveltest.Case) error {
	seeds, first := cmp.Or(t.seeds, c.Seeds), len(t.outcomes)
	if t.cmd.Flags().Changed("seed") {
		seeds = 1
	}
	for i := range uint64(seeds) {
		began := time.Now()
		r, err := c.Run(t.cmd.Context(), t.seed+i)
		if err != nil {
			return err
		}
		o := leveltest.Outcome{
			File: path, Test: c.Name, Seed: strconv.FormatUint(r.Seed, 10), OK: len(r.Failures) == 0,
			Seconds: r.Ran.Seconds(), Took: time.Since(began).Seconds(), Failures: []string{},
		}
		for _, failure := range r.Failures {
			o.Failures, o.Repeat = append(o.Failures, failure.Error()), "kbd run "+quotedPath(path)+" "+c.RunFlags(r)
		}
		t.outcomes = append(t.outcomes, o)
	}
	if !t.app.json {
		t.printCase(t.outcomes[first:])
	}
	return nil
}

func quotedPath(path string) string {
	if strings.ContainsAny(path, " &()'") {
		return `"` + path + `"`
	}
	return path
}

// printCase tells of one test's runs, with the details of the first that failed.
func (t *tester) printCase(runs []leveltest.Outcome) {
	line := func(format string, args ...any) {
		fmt.Fprintln(t.cmd.OutOrStdout(), printable(fmt.Sprintf(format, args...)))
	}
	failed := slices.DeleteFunc(slices.Clone(runs), func(o leveltest.Outcome) bool { return o.OK })
	if len(failed) == 0 {
		line("ok    %s: %s", runs[0].File, runs[0].Test)
		return
	}
	var seeds []string
	for _, o := range failed {
		seeds = append(seeds, o.Seed)
	}
	line("FAIL  %s: %s, in %d of %d runs (seed %s)", runs[0].File, runs[0].Test, len(failed), len(runs), someOf(seeds, len(seeds), ", "))
	for _, failure := range failed[0].Failures {
		line("      %s", failure)
	}
	line("      To see it: %s", failed[0].Repeat)
}

func (t *tester) printSummary() (hasFailed bool, err error) {
	passed, failed := 0, 0
	for _, o := range t.outcomes {
		if o.OK {
			passed++
		} else if o.Error == "" {
			failed++
		}
	}
	if t.app.json {
		err = printJSON(t.cmd.OutOrStdout(), map[string]any{"ok": passed == len(t.outcomes), "passed": passed, "failed": failed, "runs": t.outcomes})
	} else if passed+failed > 0 {
		_, err = fmt.Fprintf(t.cmd.OutOrStdout(), "%d of %d runs passed.\n", passed, passed+failed)
	}
	return failed > 0, err
}
