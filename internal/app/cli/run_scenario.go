package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
)

// headless is a world that is played by a playthrough, if it has one.
type headless struct {
	*engine.World
	script   engine.Playthrough
	clock    time.Duration
	warnings io.Writer
	before   []engine.Event // Of setting it up.
}

func newHeadless(cmd *cobra.Command, w *engine.World, o runOptions) (*headless, error) {
	h := &headless{World: w, script: engine.Playthrough{Outcome: "won"}, warnings: cmd.ErrOrStderr()}
	name := o.playthrough
	if s := w.Scenario(); s != nil {
		h.clock = time.Duration(s.Seconds*1e6+0.5) * time.Microsecond
		name = cmp.Or(name, append(s.Playthroughs, "")[0])
	}
	if name != "" && name != "none" {
		var err error
		if h.script, err = w.Playthrough(name); err != nil {
			return nil, fmt.Errorf("--playthrough: %w", err)
		}
	}
	// A saved game has had its earlier inputs, and a flag outranks the playthrough.
	h.script.Commands = slices.DeleteFunc(h.script.Commands, func(c engine.TimedCommand) bool {
		return c.At <= h.clock-w.TickLength() || c.Type == engine.CommandConfigure && o.difficulty != ""
	})
	if o.difficulty != "" {
		h.script.Score = nil
		if err := h.configure("--difficulty", engine.Command{Difficulty: o.difficulty}); err != nil {
			return nil, err
		}
	}
	if cmd.Flags().Changed("causality") {
		return h, h.configure("--causality", engine.Command{Causality: &o.causality})
	}
	return h, nil
}

func (h *headless) configure(flag string, c engine.Command) error {
	c.Type = engine.CommandConfigure
	out, err := h.World.Step(0, c)
	if h.before = append(h.before, out.Events...); err == nil && !out.Results[0].OK {
		err = fmt.Errorf("%s: %s", flag, out.Results[0].Error)
	}
	return err
}

// Step also gives the inputs whose time has come. One that is refused is lost, as a
// player's would be.
func (h *headless) Step(d time.Duration, commands ...engine.Command) (engine.StepResult, error) {
	for ; len(h.script.Commands) > 0 && h.script.Commands[0].At <= h.clock; h.script.Commands = h.script.Commands[1:] {
		commands = append(commands, h.script.Commands[0].Command)
	}
	out, err := h.World.Step(d, commands...)
	for i, r := range out.Results {
		if !r.OK {
			fmt.Fprintln(h.warnings, printable(fmt.Sprintf("warning: %s %s at %v did nothing: %s", commands[i].Type, commands[i].Input, h.clock, r.Error)))
		}
	}
	out.Events, h.before, h.clock = slices.Insert(out.Events, 0, h.before...), nil, h.clock+d
	return out, err
}

func (h *headless) hasObjectives() bool {
	return h.Scenario() != nil && len(h.Scenario().Objectives) > 0
}

// over reports whether the scenario's outcome is decided, or its last context left.
func (h *headless) over() (bool, error) {
	s := h.Scenario()
	return s != nil && (s.Outcome != "" || len(s.Contexts) == 0), nil
}

// surprise says how the end differs from what was expected, if it does. A run that
// was told when to stop needn't have got to the end.
func (h *headless) surprise(timed bool) string {
	switch s, want := h.Scenario(), h.script; {
	case !h.hasObjectives() || s.Outcome == "" && timed:
	case s.Outcome != want.Outcome:
		return "it should have been " + want.Outcome
	case want.Score != nil && *want.Score != s.Score:
		return fmt.Sprintf("the score should have been %v", *want.Score)
	}
	return ""
}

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
