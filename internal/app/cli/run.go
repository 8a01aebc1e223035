package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
)

// runOptions are the flags of run.
type runOptions struct {
	engine.Options
	limit                          duration
	until, playthrough, difficulty string
	causality                      float64
}

func (a *app) runCommand() *cobra.Command {
	o := runOptions{limit: duration(time.Minute)}
	cmd := &cobra.Command{
		Use:   "run WORLD",
		Short: "Run a world in simulated time and print what happens",
		Long: `Run a world in simulated time, as fast as possible, and print what happens.
The exit code is 1 if a rule fails, as by dividing by zero, or if the time runs out before --until holds.

A scenario is played by one of its playthroughs until its outcome is decided, and its
objectives and score are reported. The exit code is 1 if it doesn't end as expected.`,
		Example: "  kbd run fixtures/lighthouse.yaml --until 'beacon.lit'\n  kbd run fixtures/fire-drill.yaml --playthrough takes_the_lift",
		Args:    oneWorld,
		RunE:    func(cmd *cobra.Command, args []string) error { return a.run(cmd, args[0], o) },
	}
	cmd.Flags().Var(&o.limit, "for", "how much time to simulate; with --until or objectives, 1h unless given")
	cmd.Flags().StringVar(&o.until, "until", "", "stop as soon as this `condition` holds")
	cmd.Flags().Uint64Var(&o.Seed, "seed", 0, "the world's random seed")
	cmd.Flags().StringVar(&o.playthrough, "playthrough", "", "the `name` of the scenario's playthrough, or none (default its first)")
	cmd.Flags().StringVar(&o.difficulty, "difficulty", "", "the `name` of the scenario's difficulty")
	cmd.Flags().Float64Var(&o.causality, "causality", 0, "the `level` to which context events may stray, in place of the file's")
	return cmd
}

func (a *app) run(cmd *cobra.Command, path string, o runOptions) error {
	w, err := a.startWorld(cmd, path, o.Options)
	if err != nil {
		return err
	}
	game, err := newHeadless(cmd, w, o)
	if err != nil {
		return err
	}
	done, waiting, timed := game.over, cmd.Flags().Changed("until"), cmd.Flags().Changed("for")
	if waiting {
		condition, err := w.Condition(o.until)
		if err != nil {
			return fmt.Errorf("--until: %w", err)
		}
		done = condition.Holds
	}
	if !timed && (waiting || game.hasObjectives()) {
		o.limit = duration(time.Hour)
	}
	out, start := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10), w.Time()
	var hasFailed bool
	reached, err := play(cmd.Context(), game, time.Duration(o.limit), done, func(e *engine.Event) error {
		hasFailed = hasFailed || e.Type == engine.EventError
		return a.printEvent(out, w, e)
	})
	var surprise string
	if !waiting {
		surprise = game.surprise(timed)
	}
	if err == nil {
		err = a.printEnd(out, w, w.Time()-start, o.until, reached, surprise)
	}
	if err = cmp.Or(err, out.Flush()); err == nil && (waiting && !reached || surprise != "" || hasFailed) {
		return errNo
	}
	return err
}

// stepper is a world, or a world with something that gives it commands.
type stepper interface {
	TickLength() time.Duration
	Step(time.Duration, ...engine.Command) (engine.StepResult, error)
}

// play ticks a world until done says so or the time is up, showing each event.
func play(ctx context.Context, w stepper, limit time.Duration, done func() (bool, error), show func(*engine.Event) error) (bool, error) {
	for spent := time.Duration(0); ; spent += w.TickLength() {
		if reached, err := done(); reached || err != nil || spent+w.TickLength() > limit {
			return reached, err
		}
		if ctx.Err() != nil {
			return false, fmt.Errorf("interrupted after %v of simulated time", spent)
		}
		out, err := w.Step(w.TickLength())
		for i := range out.Events {
			err = cmp.Or(err, show(&out.Events[i]))
		}
		if err != nil {
			return false, err
		}
	}
}

func (a *app) printEvent(out io.Writer, w *engine.World, e *engine.Event) error {
	if a.json {
		return printJSON(out, e)
	}
	_, err := fmt.Fprintf(out, "%7.1fs  %s\n", (time.Duration(e.Tick) * w.TickLength()).Seconds(), printable(e.String()))
	return err
}

func (a *app) printEnd(out io.Writer, w *engine.World, ran time.Duration, until string, reached bool, surprise string) (err error) {
	scenario := w.Scenario()
	if scenario != nil && !a.json {
		printScenario(out, scenario, surprise)
	}
	switch {
	case a.json:
		end := map[string]any{"type": "end", "tick": w.Tick(), "seconds": w.Time().Seconds()}
		if until != "" {
			end["reached"] = reached
		}
		if scenario != nil {
			end["scenario"] = scenario
		}
		if surprise != "" {
			end["unexpected"] = surprise
		}
		return printJSON(out, end)
	case until == "":
		_, err = fmt.Fprintf(out, "Ran for %v.\n", ran)
	case reached:
		_, err = fmt.Fprintf(out, "After %v: %s\n", w.Time(), until)
	default:
		_, err = fmt.Fprintf(out, "Still false after %v: %s\n", w.Time(), until)
	}
	return err
}
