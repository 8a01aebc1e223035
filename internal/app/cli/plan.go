package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/planner"
)

// planFlags are those of kbd plan.
type planFlags struct {
	request         engine.PlanRequest
	domain, problem string
	export          string
	timeout         duration
}

func (a *app) planCommand() *cobra.Command {
	f := planFlags{timeout: duration(10 * time.Second)}
	cmd := &cobra.Command{
		Use:   "plan {WORLD --actor ID --goal GOAL | --domain FILE --problem FILE}",
		Short: "Find a cheapest plan, or say why there is none",
		Long: `Find a cheapest plan, or say why there is none, in a world or for a task in PDDL.
The exit code is 1 if there is none.

--export-pddl writes plain STRIPS with action costs, and replaces only an earlier export.
Each variable is a predicate of its value, walks are actions, and an action that adds to a
number is written once for each value. Names are cut down to PDDL's letters, with the original
in a comment. Costs are multiplied by the least power of ten that makes them whole; at a
million, a planner with 32-bit costs overflows on plans dearer than 2,147. A number that could
take more than 4,096 values is spelled out only as far as a plan no dearer than kbd's can take
it. The export fails if that is still too far or there is no plan, and also if numbers and
places add more than 500,000 actions.`,
		Example: `  kbd plan fixtures/lighthouse.yaml --actor keeper --goal 'beacon.lit'
  kbd plan --domain fixtures/pddl/ferry.pddl --problem fixtures/pddl/crossing.pddl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.domain != "" || f.problem != "" {
				return a.planPDDL(cmd, args, f)
			}
			return a.planWorld(cmd, args, f)
		},
	}
	cmd.Flags().StringVar(&f.request.Actor, "actor", "", "the `id` of the instance that acts")
	cmd.Flags().StringVar(&f.request.Goal, "goal", "", "a `condition` to bring about, or a goal's name")
	cmd.Flags().StringVar(&f.export, "export-pddl", "", "also write the world's task to this `folder`, as domain.pddl and problem.pddl")
	cmd.Flags().StringVar(&f.domain, "domain", "", "a PDDL domain `file`, in place of a world")
	cmd.Flags().StringVar(&f.problem, "problem", "", "a PDDL problem `file`, in place of an actor and a goal")
	cmd.Flags().BoolVar(&f.request.Fast, "fast", false, "accept a dearer plan for a shorter search")
	cmd.Flags().Var(&f.timeout, "timeout", "give up the search after this time")
	return cmd
}

func (f planFlags) context(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return context.WithTimeout(cmd.Context(), time.Duration(f.timeout))
}

func (a *app) planWorld(cmd *cobra.Command, args []string, f planFlags) error {
	if err := oneWorld(cmd, args); err != nil {
		return err
	}
	if f.request.Actor == "" || f.request.Goal == "" {
		return errors.New("kbd plan needs --actor and --goal; see 'kbd plan --help'")
	}
	w, err := a.startWorld(cmd, args[0], engine.Options{})
	if err != nil {
		return err
	}
	ctx, cancel := f.context(cmd)
	defer cancel()
	plan, err := w.Plan(ctx, f.request)
	if err != nil {
		return err
	}
	if f.export != "" {
		if err := exportTask(cmd, w, plan, f); err != nil {
			return err
		}
	}
	return a.printPlan(cmd, plan, tellPlan(plan, plan.Steps, f.request.Fast), plan.Found)
}

func (a *app) printPlan(cmd *cobra.Command, plan any, text string, found bool) (err error) {
	if a.json {
		err = printJSON(cmd.OutOrStdout(), plan)
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), text)
	}
	if err == nil && !found {
		return errNo
	}
	return err
}

var noPlan = map[planner.Reason]string{
	planner.Unreachable: "No plan: the goal is unreachable. Missing:\n",
	planner.Unsupported: "No plan found. The goal hangs on what the planner can't reason about:\n",
	planner.Budget:      "No plan found before the search gave up. Try --fast, or a longer --timeout.\n",
}

const noFastPlan = "No plan found before the fast search gave up. Try a longer --timeout, or a smaller goal.\n"

// noPlanSince is noPlan for an answer that says why in a sentence.
var noPlanSince = map[planner.Reason]string{planner.Unreachable: "No plan exists", planner.Unsupported: "No plan found"}

// tellPlan tells a plan that has these steps in place of its own.
func tellPlan[S fmt.Stringer](plan engine.Plan, steps []S, fast bool) string {
	var b strings.Builder
	switch {
	case !plan.Found:
		if plan.Why != "" && plan.Reason != planner.Budget {
			return fmt.Sprintf("%s: %s.\n", noPlanSince[plan.Reason], textfile.Printable(plan.Why))
		}
		if fast && plan.Reason == planner.Budget {
			b.WriteString(noFastPlan)
		} else {
			b.WriteString(noPlan[plan.Reason])
		}
		for _, c := range plan.Causes[min(len(plan.Causes), 1):] {
			fmt.Fprintf(&b, "  It may be that %s.\n", textfile.Printable(c.Text))
		}
		for _, missing := range plan.Missing {
			fmt.Fprintf(&b, "  %s\n", textfile.Printable(missing))
		}
	case len(steps) == 0:
		b.WriteString("The goal is met already.\n")
	default:
		for i, step := range steps {
			fmt.Fprintf(&b, "%3d. %s\n", i+1, textfile.Printable(step.String()))
		}
		verdict := "there may be a cheaper plan"
		if plan.Optimal {
			verdict = "no plan is cheaper"
		}
		fmt.Fprintf(&b, "Cost %s; %s.\n", strconv.FormatFloat(plan.Cost, 'f', -1, 64), verdict)
	}
	return b.String()
}
