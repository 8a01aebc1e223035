package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/headless"
)

// runOptions are the flags of run.
type runOptions struct {
	byGameClock bool // Whether limit is.
	engine.Options
	eventFilter
	limit                          duration
	until, playthrough, difficulty string
	causality                      float64
	report                         bool
}

func (a *app) runCommand() *cobra.Command {
	o := runOptions{limit: duration(time.Minute)}
	cmd := &cobra.Command{
		Use:   "run WORLD",
		Short: "Run a world in simulated time and print what happens",
		Long: `Run a world in simulated time, as fast as possible, and print what happens.
The exit code is 1 if a rule fails, as by dividing by zero, or if the time runs out before --until holds.

A scenario is played by one of its playthroughs until its outcome is decided, and its
objectives and score are reported. The exit code is 1 if it doesn't end as expected.

With --playthrough none, or no playthrough in the file, the player gives no inputs and is
expected to win. --until goes by its condition alone, whatever the outcome and the score,
and --difficulty accepts any score.

--report has three parts. With --json it is in the last line, whose type is end.

  Time    Each agent's time by the goal that it had a plan for, sampled once a second. What
          it did with no goal, such as staying seated, goes by the action.
  Needs   The goals that have no plan at the end, or had none for a twenty-fourth of the
          run. One that waited as long behind other goals counts if it never got a turn.
  Things  What offers an action, and nobody acted on, with or took from. Characters and what
          they carry, doors between spaces and things that rules made are left out.`,
		Example: "  kbd run fixtures/lighthouse.yaml --until 'beacon.lit'\n  kbd run fixtures/lighthouse.yaml --report --quiet\n" +
			"  kbd run fixtures/fire-drill.yaml --playthrough takes_the_lift",
		Args: oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := a.startWorld(cmd, args[0], o.Options)
			if err != nil {
				return err
			}
			return o.run(cmd, w, a.json)
		},
	}
	flags := cmd.Flags()
	flags.Var(gameDuration{&o.limit, &o.byGameClock}, "for", "how much time to simulate, such as 90s or '2 game d'; unless given, 1h with --until or objectives, and the world's day with --report")
	flags.StringVar(&o.until, "until", "", "stop as soon as this `condition` holds")
	flags.Uint64Var(&o.Seed, "seed", 0, "the world's random seed")
	flags.StringVar(&o.playthrough, "playthrough", "", "the `name` of the scenario's playthrough, or none (default its first)")
	flags.StringVar(&o.difficulty, "difficulty", "", "the `name` of the scenario's difficulty")
	flags.Float64Var(&o.causality, "causality", 0, "the `level` to which context events may stray, in place of the file's")
	flags.BoolVar(&o.report, "report", false, "end with who spent the time on what, which needs went unmet and what nobody used")
	o.addFlags(cmd)
	return cmd
}

// runEnd is how a run ended, and the last line of its JSON.
type runEnd struct {
	Clock      *engine.Clock    `json:"clock,omitempty"`
	Reached    *bool            `json:"reached,omitempty"`
	Report     *engine.Report   `json:"report,omitempty"`
	Scenario   *engine.Scenario `json:"scenario,omitempty"`
	Seconds    float64          `json:"seconds"`
	Tick       int64            `json:"tick"`
	Type       string           `json:"type"`
	Unexpected string           `json:"unexpected,omitempty"`
}

func (o runOptions) run(cmd *cobra.Command, w *engine.World, asJSON bool) error {
	game, err := o.newGame(cmd, w)
	if err = cmp.Or(err, o.check(w)); err != nil {
		return err
	}
	done, waiting := func() (bool, error) { return game.Over(), nil }, cmd.Flags().Changed("until")
	if waiting {
		condition, err := w.Condition(o.until)
		if err != nil {
			return fmt.Errorf("--until: %w", err)
		}
		done = condition.Holds
	}
	switch {
	case o.byGameClock:
		o.limit = duration(min(float64(o.limit)/float64(24*time.Hour)*float64(w.DayLength())+0.5, math.MaxInt64/2))
	case cmd.Flags().Changed("for"):
	case waiting || game.HasObjectives():
		o.limit = duration(time.Hour)
	case o.report && w.HasDay():
		o.limit = duration(w.DayLength())
	}
	if o.report {
		w.Keep(&engine.Tally{})
	}
	out, start := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10), w.Time()
	var hasFailed bool
	reached, err := headless.Run(cmd.Context(), game, time.Duration(o.limit), done, func(e *engine.Event) error {
		if hasFailed = hasFailed || e.Type == engine.EventError; !o.shows(e) {
			return nil
		}
		return eventPrinter{out, w, asJSON, w.HasDay()}.print(e)
	})
	if err != nil {
		_ = out.Flush() // The first error is the one to tell.
		return err
	}
	end := o.end(w)
	if waiting {
		end.Reached = &reached
	} else {
		end.Unexpected = game.Surprise()
	}
	if asJSON {
		err = printJSON(out, end)
	} else {
		o.printEnd(out, w, end, w.Time()-start)
	}
	if err = cmp.Or(err, out.Flush()); err == nil && (waiting && !reached || end.Unexpected != "" || hasFailed) {
		return errNo
	}
	return err
}

func (o runOptions) newGame(cmd *cobra.Command, w *engine.World) (*headless.Game, error) {
	game, err := headless.New(w, o.playthrough)
	if err != nil {
		return nil, fmt.Errorf("--playthrough: %w", err)
	}
	game.Warn = func(message string) { cmd.PrintErrln(printable("warning: " + message)) }
	if o.difficulty != "" {
		if err := game.SetDifficulty(o.difficulty); err != nil {
			return nil, fmt.Errorf("--difficulty: %w", err)
		}
	}
	if cmd.Flags().Changed("causality") {
		if err := game.SetUp(engine.Command{Type: engine.CommandConfigure, Causality: &o.causality}); err != nil {
			return nil, fmt.Errorf("--causality: %w", err)
		}
	}
	return game, nil
}

func (o runOptions) end(w *engine.World) runEnd {
	end := runEnd{Type: "end", Tick: w.Tick(), Seconds: w.Time().Seconds(), Scenario: w.Scenario()}
	if w.HasDay() {
		end.Clock = new(w.Clock(w.Tick()))
	}
	if report, err := w.Report(); err == nil {
		end.Report = o.narrow(report)
	}
	return end
}

// printEnd leaves errors to the writer, which keeps them.
func (o runOptions) printEnd(out *bufio.Writer, w *engine.World, end runEnd, ran time.Duration) {
	if end.Report != nil {
		printReport(out, end.Report)
	}
	if end.Scenario != nil {
		printScenario(out, end.Scenario, end.Unexpected)
	}
	switch {
	case end.Reached == nil:
		fmt.Fprintf(out, "Ran for %v.\n", ran)
	case *end.Reached:
		fmt.Fprintf(out, "After %v: %s\n", w.Time(), o.until)
	default:
		fmt.Fprintf(out, "Still false after %v: %s\n", w.Time(), o.until)
	}
}

// eventPrinter writes events, as JSON or each with its time.
type eventPrinter struct {
	out             io.Writer
	world           *engine.World
	json, timeOfDay bool
}

func (p eventPrinter) print(e *engine.Event) error {
	if p.json {
		return printJSON(p.out, e)
	}
	clock := ""
	if p.timeOfDay {
		clock = p.world.Clock(e.Tick).Time() + "  "
	}
	_, err := fmt.Fprintf(p.out, "%7.1fs  %s%s\n", (time.Duration(e.Tick) * p.world.TickLength()).Seconds(), clock, printable(e.String()))
	return err
}
