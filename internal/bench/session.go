package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/internal/bench/figure"
)

// A session runs the programs that measure. Their figures gather in values and their
// failures in err, so that a measurement reads as a plain list of commands.
type session struct {
	ctx            context.Context
	root, work     string
	paths          map[string]string
	quick, verbose bool

	values values
	err    error
}

func (s *session) fail(err error) { s.err = errors.Join(s.err, err) }

// size chooses an argument by whether the figures are to count.
func (s *session) size(full, quick string) string {
	if s.quick {
		return quick
	}
	return full
}

// command runs in the module's folder, with none of the user's knowledge or corrections.
func (s *session) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, name, args...)
	cmd.Dir, cmd.Env = s.root, slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "KBD_") })
	// The interrupt reaches the child too, which then has servers to stop.
	cmd.Cancel, cmd.WaitDelay = func() error { return nil }, 15*time.Second
	return cmd
}

// output returns a command's standard output, whether it failed or not.
func (s *session) output(cmd *exec.Cmd) (string, error) {
	var out, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaints
	if s.verbose {
		fmt.Fprintln(os.Stderr, cmd)
		cmd.Stdout, cmd.Stderr = io.MultiWriter(&out, os.Stderr), io.MultiWriter(&complaints, os.Stderr)
	}
	err := cmd.Run()
	if err != nil {
		all := out.String() + complaints.String()
		err = fmt.Errorf("%s: %w\n%s", cmd, err, all[max(0, len(all)-3000):])
	}
	return out.String(), err
}

// gather keeps the figures that a command prints, with a prefix to their names.
func (s *session) gather(prefix string, cmd *exec.Cmd) {
	out, err := s.output(cmd)
	s.fail(err)
	for name, v := range figure.Read(out) {
		s.set(prefix+name, v)
	}
}

func (s *session) set(name string, v figure.Values) {
	if s.values[name] == nil {
		s.values[name] = figure.Values{}
	}
	maps.Copy(s.values[name], v)
}

func (s *session) benchCommand(pkg, pattern, rounds string, args ...string) *exec.Cmd {
	return s.command("go", append([]string{"test", pkg, "-vet=off", "-timeout=1h", "-run=^$", "-bench=" + pattern, "-benchtime=" + s.size(rounds, "1x")}, args...)...)
}

// bench runs Go benchmarks.
func (s *session) bench(pkg, pattern, rounds string, args ...string) {
	s.gather("", s.benchCommand(pkg, pattern, rounds, args...))
}

// trial runs one of the programs beside this one.
func (s *session) trial(name string, args ...string) {
	s.gather("", s.command("go", append([]string{"run", "./internal/bench/" + name}, args...)...))
}

// tests runs Go tests, and counts under a name those that passed and failed. Each of
// counts is a pattern whose matches in their log add up to a further figure.
func (s *session) tests(name, pkg, pattern string, counts map[string]string, args ...string) {
	out, err := s.output(s.command("go", append([]string{"test", pkg, "-json", "-vet=off", "-count=1", "-timeout=1h", "-run=" + pattern}, args...)...))
	v, log := tally(out)
	if v["skipped"] > 0 || v["passed"]+v["failed"] == 0 {
		s.fail(errors.Join(err, fmt.Errorf("not all of the tests %s of %s ran:\n%.1000s", pattern, pkg, log)))
		return
	}
	if v["failed"] > 0 {
		fmt.Fprintf(os.Stderr, "a test fails; see go test %s -run '%s' %s\n", pkg, pattern, strings.Join(args, " "))
	}
	for unit, count := range counts {
		v[unit] = 0
		for _, match := range regexp.MustCompile(count).FindAllStringSubmatch(log, -1) {
			n, _ := strconv.ParseFloat(match[1], 64) // The pattern has matched a number.
			v[unit] += n
		}
	}
	s.set(name, v)
}

// tally reads the output of go test -json.
func tally(out string) (figure.Values, string) {
	v, log := figure.Values{"passed": 0, "failed": 0, "skipped": 0}, strings.Builder{}
	for text := range strings.Lines(out) {
		var e struct{ Action, Test, Output string }
		if json.Unmarshal([]byte(text), &e) != nil {
			continue
		}
		log.WriteString(e.Output)
		if outcome := map[string]string{"pass": "passed", "fail": "failed", "skip": "skipped"}[e.Action]; outcome != "" && e.Test != "" && !strings.Contains(e.Test, "/") {
			v[outcome]++
		}
	}
	return v, log.String()
}

// testsIn runs the tests that some files of one package declare.
func (s *session) testsIn(name, pkg string, files ...string) {
	var names []string
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(s.root, pkg, file))
		if err != nil {
			s.fail(err)
			return
		}
		for _, match := range regexp.MustCompile(`(?m)^func (Test\w+)\(t `).FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	s.tests(name, pkg, "^("+strings.Join(names, "|")+")$", nil)
}

// binary builds kbd once.
func (s *session) binary() string {
	path := filepath.Join(s.work, "kbd.exe")
	if _, err := os.Stat(path); err != nil {
		_, err = s.output(s.command("go", "build", "-o", path, "./cmd/kbd"))
		s.fail(err)
	}
	return path
}

// The data folders: one that stays empty, and one with ConceptNet.
const (
	seedAlone      = "seed"
	withConceptNet = "conceptnet"
)

// knowing gives a command a data folder, and imports ConceptNet when that one is first asked for.
func (s *session) knowing(knowledge string, cmd *exec.Cmd) *exec.Cmd {
	dir := filepath.Join(s.work, knowledge)
	if _, err := os.Stat(dir); err != nil && knowledge == withConceptNet {
		if _, err = s.output(s.command(s.binary(), "import", "conceptnet", s.paths["conceptnet"], "--data", dir)); err != nil {
			cmd.Err = errors.Join(err, os.RemoveAll(dir)) // Without the import, it would measure the seed.
		}
	}
	cmd.Env = append(cmd.Env, "KBD_DATA="+dir)
	return cmd
}

// exitCode runs kbd, and keeps how it ended.
func (s *session) exitCode(name string, args ...string) {
	cmd := s.knowing(seedAlone, s.command(s.binary(), args...))
	if _, err := s.output(cmd); cmd.ProcessState == nil {
		s.fail(err)
		return
	}
	s.set(name, figure.Values{"code": float64(cmd.ProcessState.ExitCode())})
}

var checkerSummary = regexp.MustCompile(`(\d+) right, (\d+) unsolved, (\d+) wrong\s*$`)

// checkPlans has the outside checker replay kbd's plans for a table of tasks.
func (s *session) checkPlans(name, table string, args ...string) {
	cmd := s.command(s.paths["checker"], slices.Concat([]string{"--kbd", filepath.ToSlash(s.binary())}, args, []string{s.paths[table]})...)
	began := time.Now()
	out, err := s.output(s.knowing(seedAlone, cmd))
	match := checkerSummary.FindStringSubmatch(out)
	if match == nil { // With a summary, its exit code only repeats that.
		s.fail(errors.Join(err, errors.New("the checker printed no summary")))
		return
	}
	v := figure.Values{"s": time.Since(began).Seconds()}
	for i, unit := range []string{"right", "unsolved", "wrong"} {
		v[unit], _ = strconv.ParseFloat(match[i+1], 64) // The pattern has matched a number.
		v["all"] += v[unit]
	}
	s.set(name, v)
}
