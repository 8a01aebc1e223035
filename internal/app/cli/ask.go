package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/headless"
)

func (a *app) askCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask",
		Short: "Ask a world what an actor can do, why not, what it has in mind, and what is where",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("kbd ask needs a question: actions, why, mind or instances; see 'kbd ask --help'")
		},
	}
	cmd.AddCommand(a.askActions(), a.askWhy(), a.askMind(), a.askInstances())
	return cmd
}

// asking completes a command that puts a question to a world file.
func (a *app) asking(cmd *cobra.Command, ask func(w *engine.World, out io.Writer) error) *cobra.Command {
	var options engine.Options
	var after duration
	cmd.Flags().Var(&after, "run-for", "run the world for this time first")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "the world's random seed")
	cmd.Args = oneWorld
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := a.startWorld(cmd, args[0], options)
		if err == nil {
			_, err = headless.Run(cmd.Context(), w, time.Duration(after), func() (bool, error) { return false, nil }, func(*engine.Event) error { return nil })
		}
		if err != nil {
			return err
		}
		return ask(w, cmd.OutOrStdout())
	}
	return cmd
}

// ifGiven tells a flag's 0 from its absence, for which it gives nil.
func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

func actionFlags(cmd *cobra.Command, q *engine.ActionQuery) {
	cmd.Flags().StringVar(&q.Actor, "actor", "", "the `id` of the instance that acts")
	cmd.Flags().StringVar(&q.Target, "target", "", "the `id` of what it acts on")
	cmd.Flags().StringVar(&q.Action, "action", "", "the action's `name`")
	cmd.Flags().StringVar(&q.With, "with", "", "the `id` of the tool")
}

func (a *app) askActions() *cobra.Command {
	var q engine.ActionQuery
	var within float64
	cmd := a.asking(&cobra.Command{
		Use:     "actions WORLD --actor ID",
		Short:   "List the actions that are possible for an actor",
		Long:    "List the actions that are possible for an actor: on one target, or on all that it can get at.",
		Example: "  kbd ask actions fixtures/lighthouse.yaml --actor keeper --useful",
	}, func(w *engine.World, out io.Writer) error {
		offers, err := w.Actions(q)
		if err != nil {
			return err
		}
		return a.printOffers(out, offers)
	})
	actionFlags(cmd, &q)
	cmd.Flags().Float64Var(&within, "within", 0, "only on targets within so many `metres`")
	cmd.PreRun = func(*cobra.Command, []string) { q.Within = ifGiven(cmd, "within", &within) }
	cmd.Flags().BoolVar(&q.Useful, "useful", false, "only those that would change something")
	cmd.Flags().BoolVar(&q.Refused, "refused", false, "also those that wouldn't work, and why")
	return cmd
}

func (a *app) askWhy() *cobra.Command {
	q := engine.ActionQuery{Refused: true}
	cmd := a.asking(&cobra.Command{
		Use:     "why WORLD --actor ID --action NAME --target ID",
		Short:   "Say why an action is refused",
		Long:    "Say why an action is refused. The exit code is 1 if it is, and 0 if it is possible.",
		Example: "  kbd ask why fixtures/lighthouse.yaml --actor keeper --action open --target hatch",
	}, func(w *engine.World, out io.Writer) error {
		if q.Actor == "" || q.Action == "" || q.Target == "" {
			return errors.New("kbd ask why needs --actor, --action and --target; see 'kbd ask why --help'")
		}
		offers, err := w.Actions(q)
		if err == nil {
			err = a.printOffers(out, offers)
		}
		if err == nil && !slices.ContainsFunc(offers, func(o engine.Offer) bool { return o.Possible }) {
			return errNo
		}
		return err
	})
	actionFlags(cmd, &q)
	return cmd
}

func (a *app) printOffers(out io.Writer, offers []engine.Offer) error {
	if a.json {
		return printJSON(out, api.Actions{Actions: offers})
	}
	rows, names := make([][]string, len(offers)), offerNames(offers)
	for i, o := range offers {
		verdict := "refused: " + o.Why
		if o.Possible {
			verdict = "possible, at a cost of " + decimal(o.Cost)
		}
		if o.Possible && !o.Useful {
			verdict += ", but changes nothing"
		}
		rows[i] = []string{names[i], verdict}
	}
	return printRows(out, rows, "No actions.")
}

// offerNames gives each offer's step, with its service where two would read alike.
func offerNames(offers []engine.Offer) []string {
	names, count := make([]string, len(offers)), map[string]int{}
	for i, o := range offers {
		names[i] = o.String()
		count[names[i]]++
	}
	for i, name := range names {
		if count[name] > 1 {
			names[i] += " (" + offers[i].Service + ")"
		}
	}
	return names
}

func (a *app) askInstances() *cobra.Command {
	var f engine.InstanceQuery
	var within float64
	var limit int
	cmd := a.asking(&cobra.Command{
		Use:   "instances WORLD",
		Short: "List instances by class, action, family, supply, demand and distance",
		Example: `  kbd ask instances fixtures/lighthouse.yaml --supplies oil
  kbd ask instances fixtures/restaurant.yaml --action eat --near customer --within 5`,
	}, func(w *engine.World, out io.Writer) error {
		list, err := w.Instances(f)
		if err != nil {
			return err
		} else if a.json {
			return printJSON(out, api.Instances{Instances: list})
		}
		rows := make([][]string, len(list))
		for i, inst := range list {
			place := fmt.Sprintf("at %s, %s, %s", decimal(inst.At[0]), decimal(inst.At[1]), decimal(inst.At[2]))
			if inst.In != "" {
				place += " in " + inst.In
			}
			rows[i] = []string{inst.ID, inst.Class, place, condition(inst)}
		}
		return printRows(out, rows, "No instances.")
	})
	flags := cmd.Flags()
	flags.StringVar(&f.Class, "class", "", "only this `class` and its descendants")
	flags.StringVar(&f.Family, "family", "", "only the present members of this `family`")
	flags.StringVar(&f.Action, "action", "", "only those with a service for this `action`")
	flags.StringVar(&f.Supplies, "supplies", "", "only those that make or hand out this `class`")
	flags.StringVar(&f.Demands, "demands", "", "only those that take this `class`, as a demand or a tool")
	flags.StringVar(&f.In, "in", "", "only what lies directly in the space or holder of this `id`")
	flags.StringVar(&f.AccessibleTo, "accessible-to", "", "only what the actor of this `id` can get at")
	flags.StringVar(&f.Near, "near", "", "list the nearest to this `id` first")
	flags.Float64SliceVar(&f.At, "at", nil, "list the nearest to this `x,y,z` first")
	flags.Lookup("at").DefValue = "" // Or the help says "(default [])".
	flags.Float64Var(&within, "within", 0, "only those within so many `metres` of --near or --at")
	flags.BoolVar(&f.Stock, "stock", false, "also list an item of each stack of stock")
	flags.IntVar(&limit, "limit", 0, "list at most this `number`")
	cmd.PreRun = func(*cobra.Command, []string) {
		f.Within, f.Limit = ifGiven(cmd, "within", &within), ifGiven(cmd, "limit", &limit)
	}
	return cmd
}

// condition sums up an instance's attributes and what it holds.
func condition(inst engine.Instance) string {
	parts := attributeList(inst)
	var held []string
	for _, class := range slices.Sorted(maps.Keys(inst.Inventory)) {
		held = append(held, measured(inst, class, inst.Inventory[class])+" "+class)
	}
	if len(held) > 0 {
		parts = append(parts, "holds "+strings.Join(held, " and "))
	}
	return strings.Join(parts, ", ")
}

func attributeList(inst engine.Instance) (list []string) {
	for _, name := range slices.Sorted(maps.Keys(inst.Attributes)) {
		value := inst.Attributes[name]
		if number, ok := value.(float64); ok {
			value = measured(inst, name, number)
		}
		list = append(list, fmt.Sprintf("%s: %v", name, value))
	}
	return list
}

// measured writes the value of an attribute, or the amount of a class, with its unit.
func measured(inst engine.Instance, name string, number float64) string {
	return strings.TrimSpace(decimal(number) + " " + inst.Units[name])
}

// decimal writes a number for people, to three places at most.
func decimal(number float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(number, 'f', 3, 64), "0"), ".")
}

// printRows writes a table, or the given line if it has no rows.
func printRows(out io.Writer, rows [][]string, none string) error {
	if len(rows) == 0 {
		rows = [][]string{{none}}
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(table, "%s\t", printable(cell))
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // A Builder doesn't fail.
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(out, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}
