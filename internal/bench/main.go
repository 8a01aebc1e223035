// Command bench measures the figures of docs/performance.md, each beside its baseline,
// and prints their tables.
//
//	go run ./internal/bench                  all but the extras
//	go run ./internal/bench engine town      only those
//	go run ./internal/bench -write           and put the rows that were measured into the page
//
// It exits 1 if a target is missed, and 2 if a measurement couldn't be made.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	module = "github.com/kbd/kbd"
	page   = "docs/performance.md"
)

// outside lists the flags that name what the repository doesn't hold.
var outside = map[string]string{
	"labels":     "a `folder` of labelled names",
	"conceptnet": "a `file` of ConceptNet's assertions",
	"wordnet":    "a `folder` or archive of WordNet",
	"kits":       "a `file` of asset names, each with a tab and its kit",
	"checker":    "a `program` that replays plans",
	"ipc":        "a `table` of PDDL tasks and their cheapest costs, for the checker",
	"worlds":     "a `table` of worlds, goals and their cheapest costs, for the checker",
	"cell":       "a world `file` in which ada is thirsty, with a space hall and the classes coin and key",
}

var errMissed = errors.New("a target is missed")

func main() {
	s := &session{paths: map[string]string{}}
	write := flag.Bool("write", false, "rewrite the rows that are measured in "+page)
	flag.BoolVar(&s.quick, "quick", false, "only see that the measurements run: the figures mean nothing")
	flag.BoolVar(&s.verbose, "v", false, "show the commands and all their output")
	flag.Func("keep", "keep the generated dump of ConceptNet in this `folder`, and reuse it", s.pathFlag("keep"))
	for name, usage := range outside {
		flag.Func(name, usage, s.pathFlag(name))
	}
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: go run ./internal/bench [flags] [name...]\n\n%s\n", catalogue())
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(s, flag.Args(), *write); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func (s *session) pathFlag(name string) func(string) error {
	return func(path string) (err error) {
		if _, err = os.Stat(path); err == nil {
			s.paths[name], err = filepath.Abs(path)
		}
		return err
	}
}

func catalogue() string {
	var usual, extra []string
	for _, m := range measurements {
		if m.extra {
			extra = append(extra, m.name)
		} else {
			usual = append(usual, m.name)
		}
	}
	return fmt.Sprintf("With no name: %s\nOnly by name: %s\n", strings.Join(usual, " "), strings.Join(extra, " "))
}

func choose(names []string) ([]measurement, error) {
	for _, name := range names {
		if !slices.ContainsFunc(measurements, func(m measurement) bool { return m.name == name }) {
			return nil, fmt.Errorf("there is no measurement %q, and flags go before names\n%s", name, catalogue())
		}
	}
	return slices.DeleteFunc(slices.Clone(measurements), func(m measurement) bool {
		return !slices.Contains(names, m.name) && (m.extra || len(names) > 0)
	}), nil
}

func run(s *session, names []string, write bool) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if write && s.quick {
		return errors.New("the figures of -quick are not for the page; leave out -write")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return fmt.Errorf("finding the module's folder: %w", err)
	}
	s.ctx, s.root = ctx, strings.TrimSpace(string(root))
	if s.work, err = os.MkdirTemp("", "kbd-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(s.work)

	var all []line
	var broken []error
	machine := hardware()
	for _, m := range chosen {
		if lack := m.lacks(s); lack != "" || ctx.Err() != nil {
			fmt.Fprintf(os.Stderr, "%s: skipped: %s\n", m.name, cmp.Or(lack, "interrupted"))
			continue
		}
		began := time.Now()
		lines, err := s.measure(m, machine)
		fmt.Fprintf(os.Stderr, "%s: %d rows in %v\n", m.name, len(lines), time.Since(began).Round(time.Second))
		if write { // At once, so that an interrupt loses only the measurement at hand.
			err = errors.Join(err, rewriteFile(filepath.Join(s.root, page), lines))
		}
		if all = append(all, lines...); err != nil {
			broken = append(broken, fmt.Errorf("%s: %w", m.name, err))
		}
	}
	if s.quick {
		fmt.Print("These are figures of -quick, and mean nothing.\n\n")
	}
	missed := printTables(os.Stdout, all)
	if err := errors.Join(append(broken, ctx.Err())...); err != nil || s.quick {
		return err
	}
	return missed
}

// measure gives the rows that a measurement has filled, and if that is all of them, the one that says where.
func (s *session) measure(m measurement, machine string) (lines []line, err error) {
	s.values, s.err = values{}, nil
	m.run(s)
	if s.ctx.Err() != nil {
		return nil, s.ctx.Err()
	}
	err = s.err
	for _, r := range m.rows {
		if l, rowErr := r.fill(s.values); rowErr == nil {
			lines = append(lines, l)
		} else if s.err == nil {
			err = errors.Join(err, rowErr)
		}
	}
	if len(lines) == len(m.rows) {
		lines = append(lines, m.whereLine(machine))
	}
	return lines, err
}

// printTables prints each table that has a row among the lines, and names those that miss their targets.
func printTables(w io.Writer, lines []line) error {
	var missed []string
	for _, t := range tables {
		header := fmt.Sprintf("## %s\n\n%s\n|%s\n", t.title, tableRow(t.columns), strings.Repeat("---|", len(t.columns)))
		for _, l := range lines {
			if l.table != t {
				continue
			}
			fmt.Fprintln(w, header+tableRow(l.cells))
			if header = ""; l.missed {
				missed = append(missed, l.cells[0])
			}
		}
		if header == "" {
			fmt.Fprintln(w)
		}
	}
	if len(missed) > 0 {
		return fmt.Errorf("%w:\n  %s", errMissed, strings.Join(missed, "\n  "))
	}
	return nil
}
