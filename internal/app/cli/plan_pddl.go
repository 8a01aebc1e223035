package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/importers/pddl"
	"github.com/kbd/kbd/planner"
)

// pddlPlan is a world's plan with another kind of steps.
type pddlPlan struct {
	engine.Plan
	Steps []pddl.Step `json:"steps"`
}

const shrinkTask = "Use fewer objects, or give the actions fewer parameters or narrower types.\n"

func (a *app) planPDDL(cmd *cobra.Command, args []string, f planFlags) error {
	if len(args) > 0 || f.request.Actor != "" || f.request.Goal != "" || f.export != "" {
		return errors.New("--domain and --problem don't go with a world, --actor, --goal or --export-pddl; see 'kbd plan --help'")
	}
	if f.domain == "" || f.problem == "" {
		return errors.New("a task in PDDL needs both --domain and --problem; see 'kbd plan --help'")
	}
	ctx, cancel := f.context(cmd)
	defer cancel()
	plan := pddlPlan{engine.Plan{Reason: planner.Budget, Missing: []string{}}, []pddl.Step{}}
	advice := "" // in place of the usual one for a search that gave up
	switch problem, err := pddl.Load(ctx, f.domain, f.problem); {
	case err == nil:
		if err := plan.solve(ctx, problem, f.request.Fast); err != nil {
			return err
		}
		if plan.Reason == planner.Budget && ctx.Err() == nil {
			advice = "No plan found before the search reached its limit of memory. More time won't help.\n"
		}
	case errors.Is(err, pddl.ErrTooLarge):
		fmt.Fprintln(cmd.ErrOrStderr(), err)
		advice = "No search was made, and more time won't help. " + shrinkTask
	case errors.Is(err, ctx.Err()):
		advice = "The time ran out while the actions were being ground, before any search. " + shrinkTask
	default:
		return err
	}
	return a.printPlan(cmd, plan, cmp.Or(advice, tellPlan(plan.Plan, plan.Steps, f.request.Fast)), plan.Found)
}

func (p *pddlPlan) solve(ctx context.Context, problem *planner.Problem, fast bool) error {
	task, err := problem.Task()
	if err != nil {
		return err
	}
	r := planner.Search(ctx, task, planner.Options{Fast: fast})
	p.Found, p.Optimal, p.Cost, p.Reason = r.Found, r.Optimal, float64(r.Cost)/float64(problem.Unit), r.Reason
	for _, a := range r.Steps {
		p.Steps = append(p.Steps, a.Data.(pddl.Step))
	}
	for _, c := range r.Missing {
		p.Missing = append(p.Missing, problem.Variables[c.Var].Describe(c))
	}
	return nil
}
