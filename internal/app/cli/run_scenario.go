package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/kbd/kbd/engine"
)

func printScenario(out io.Writer, s *engine.Scenario, surprise string) {
	if len(s.Objectives)+len(s.Points) == 0 {
		return
	}
	line := func(format string, args ...any) { fmt.Fprintln(out, printable(fmt.Sprintf(format, args...))) }
	title := cmp.Or(s.Title, "The scenario")
	if s.Difficulty != "" {
		title += " (" + s.Difficulty + ")"
	}
	fmt.Fprintln(out)
	line("%s: %s, with a score of %v", title, cmp.Or(s.Outcome, "undecided"), s.Score)
	rest := maps.Clone(s.Points)
	for _, o := range s.Objectives {
		text := cmp.Or(o.Text, o.Name)
		if delete(rest, o.Name); o.Optional {
			text += " (optional)"
		}
		line("  %-8s %6v  %s", o.Status, s.Points[o.Name], text)
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		line("  %-8s %6v  %s", "", rest[name], name)
	}
	if surprise != "" {
		line("Not as expected: %s.", surprise)
	}
}
