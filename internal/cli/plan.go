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
	"github.com/kbd/kbd/planner"
)

func (a *app) planCommand() *cobra.Command {
	var request engine.PlanRequest
	timeout := duration(10 * time.Second)
	cmd := &cobra.Command{
		Use:     "plan WORLD --actor ID --goal GOAL",
		Short:   "Find a cheapest plan, or say why there is none",
		Long:    "Find a cheapest plan, or say why there is none. The exit code is 1 if there is none.",
		Example: "  kbd plan fixtures/lighthouse.yaml --actor keeper --goal 'beacon.lit'",
		Args:    oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.Actor == "" || request.Goal == "" {
				return errors.New("kbd plan needs --actor and --goal; see 'kbd plan --help'")
			}
			w, err := startWorld(cmd, args[0], engine.Options{})
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), time.Duration(timeout))
			defer cancel()
			plan, err := w.Plan(ctx, request)
			if err != nil {
				return err
			}
			if a.json {
				err = printJSON(cmd.OutOrStdout(), plan)
			} else {
				_, err = io.WriteString(cmd.OutOrStdout(), tellPlan(plan))
			}
			if err == nil && !plan.Found {
				return errNo
			}
			return err
		},
	}
	cmd.Flags().StringVar(&request.Actor, "actor", "", "the `id` of the instance that acts")
	cmd.Flags().StringVar(&request.Goal, "goal", "", "a `condition` to bring about, or a goal's name")
	cmd.Flags().BoolVar(&request.Fast, "fast", false, "accept a dearer plan for a shorter search")
	cmd.Flags().Var(&timeout, "timeout", "give up the search after this time")
	return cmd
}

var noPlan = map[planner.Reason]string{
	planner.Unreachable: "No plan: the goal is unreachable. Missing:\n",
	planner.Unsupported: "No plan found. The goal hangs on what the planner can't reason about:\n",
	planner.Budget:      "No plan found before the search gave up. Try --fast, or a longer --timeout.\n",
}

func tellPlan(plan engine.Plan) string {
	var b strings.Builder
	switch {
	case !plan.Found:
		b.WriteString(noPlan[plan.Reason])
		for _, missing := range plan.Missing {
			fmt.Fprintf(&b, "  %s\n", missing)
		}
	case len(plan.Steps) == 0:
		b.WriteString("The goal is met already.\n")
	default:
		for i, step := range plan.Steps {
			fmt.Fprintf(&b, "%3d. %s\n", i+1, step)
		}
		verdict := "there may be a cheaper plan"
		if plan.Optimal {
			verdict = "no plan is cheaper"
		}
		fmt.Fprintf(&b, "Cost %s; %s.\n", strconv.FormatFloat(plan.Cost, 'f', -1, 64), verdict)
	}
	return b.String()
}
