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

func (a *app) runCommand() *cobra.Command {
	var options engine.Options
	var until string
	limit := duration(time.Minute)
	cmd := &cobra.Command{
		Use:   "run WORLD",
		Short: "Run a world in simulated time and print what happens",
		Long: `Run a world in simulated time, as fast as possible, and print what happens.
With --until, the exit code is 1 if the time runs out first.`,
		Example: "  kbd run fixtures/lighthouse.yaml --until 'beacon.lit'",
		Args:    oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := startWorld(cmd, args[0], options)
			if err != nil {
				return err
			}
			done := func() (bool, error) { return false, nil }
			waiting := cmd.Flags().Changed("until")
			if waiting {
				condition, err := w.Condition(until)
				if err != nil {
					return fmt.Errorf("--until: %w", err)
				}
				if done = condition.Holds; !cmd.Flags().Changed("for") {
					limit = duration(time.Hour)
				}
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			reached, err := play(cmd.Context(), w, time.Duration(limit), done, func(e engine.Event) error { return a.printEvent(out, w, e) })
			if err == nil {
				err = a.printEnd(out, w, until, reached)
			}
			if err = cmp.Or(err, out.Flush()); err == nil && waiting && !reached {
				return errNo
			}
			return err
		},
	}
	cmd.Flags().Var(&limit, "for", "how much time to simulate; with --until, 1h unless given")
	cmd.Flags().StringVar(&until, "until", "", "stop as soon as this `condition` holds")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "the world's random seed")
	return cmd
}

// play ticks a world until done says so or the time is up, showing each event.
func play(ctx context.Context, w *engine.World, limit time.Duration, done func() (bool, error), show func(engine.Event) error) (bool, error) {
	for end := w.Time() + limit; ; {
		if reached, err := done(); reached || err != nil || w.Time()+w.TickLength() > end {
			return reached, err
		}
		if ctx.Err() != nil {
			return false, fmt.Errorf("interrupted at %v of simulated time", w.Time())
		}
		out, err := w.Step(w.TickLength())
		for _, e := range out.Events {
			err = cmp.Or(err, show(e))
		}
		if err != nil {
			return false, err
		}
	}
}

func (a *app) printEvent(out io.Writer, w *engine.World, e engine.Event) error {
	if a.json {
		return printJSON(out, e)
	}
	_, err := fmt.Fprintf(out, "%7.1fs  %s\n", (time.Duration(e.Tick) * w.TickLength()).Seconds(), e)
	return err
}

func (a *app) printEnd(out io.Writer, w *engine.World, until string, reached bool) (err error) {
	switch {
	case a.json:
		end := map[string]any{"type": "end", "tick": w.Tick(), "seconds": w.Time().Seconds()}
		if until != "" {
			end["reached"] = reached
		}
		return printJSON(out, end)
	case until == "":
		_, err = fmt.Fprintf(out, "Ran for %v.\n", w.Time())
	case reached:
		_, err = fmt.Fprintf(out, "After %v: %s\n", w.Time(), until)
	default:
		_, err = fmt.Fprintf(out, "Still false after %v: %s\n", w.Time(), until)
	}
	return err
}
