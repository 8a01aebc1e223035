package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
)

func (a *app) askMind() *cobra.Command {
	var actor string
	var cmd *cobra.Command
	cmd = a.asking(&cobra.Command{
		Use:   "mind WORLD --actor ID",
		Short: "Show a character's goals, why it isn't pursuing them, and its plan",
		Long: `Show a character's goals, why it isn't pursuing them, and its plan.
Unless --run-for is given, the world first runs for one tick, in which characters choose their goals.

A goal is pursued, searching, waiting, blocked, queued (behind another goal), taken (by another
agent), met, or dormant (its when is false). The reason for having no plan is from the last
search, which may have been that of another agent in the same situation.`,
		Example: "  kbd ask mind fixtures/agents/07-why.yaml --actor ada",
	}, func(w *engine.World, out io.Writer) error {
		if actor == "" {
			return errors.New("kbd ask mind needs --actor; see 'kbd ask mind --help'")
		}
		if !cmd.Flags().Changed("run-for") {
			if _, err := w.Step(w.TickLength()); err != nil {
				return err
			}
		}
		mind, err := w.Mind(actor)
		if err != nil {
			return err
		} else if a.json {
			return printJSON(out, mind)
		}
		return printMind(out, mind)
	})
	cmd.Flags().StringVar(&actor, "actor", "", "the `id` of the character")
	return cmd
}

func printMind(out io.Writer, mind engine.Mind) error {
	rows := make([][]string, len(mind.Goals))
	for i, g := range mind.Goals {
		name, about := g.Goal, cmp.Or(g.Why, strings.Join(g.Missing, "; "))
		for _, role := range slices.Sorted(maps.Keys(g.For)) {
			name += fmt.Sprintf(" (%s: %s)", role, g.For[role])
		}
		if g.State == "pursued" {
			steps := make([]string, len(mind.Steps))
			for j, step := range mind.Steps {
				steps[j] = step.String()
			}
			about = strings.Join(steps, ", ")
		}
		rows[i] = []string{name, g.State, about}
	}
	return printRows(out, rows, mind.Actor+" has no goals.")
}
