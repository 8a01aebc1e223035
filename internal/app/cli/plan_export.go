package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/importers/pddl"
	"github.com/kbd/kbd/planner"
)

// exportTask writes a world's task as PDDL. The plan's cost bounds how far numbers
// have to be spelled out, since no cheaper plan can take them further.
func exportTask(cmd *cobra.Command, w *engine.World, plan engine.Plan, f planFlags) error {
	ctx, cancel := f.context(cmd)
	defer cancel()
	problem, doubts, err := w.PlanningProblem(ctx, f.request)
	if ctx.Err() != nil && err != nil {
		return errors.New("--export-pddl: listing the task's actions was cut short; try a longer --timeout")
	} else if err != nil {
		return fmt.Errorf("--export-pddl: %w", err)
	}
	horizon := planner.Never
	if plan.Found {
		horizon = int64(math.Ceil(plan.Cost * float64(max(problem.Unit, 1))))
	}
	x, err := pddl.Marshal(problem, horizon)
	if err != nil {
		return fmt.Errorf("--export-pddl: %w", err)
	}
	domainPath, problemPath := filepath.Join(f.export, "domain.pddl"), filepath.Join(f.export, "problem.pddl")
	if err := cmp.Or(os.MkdirAll(f.export, 0o777), mayReplace(domainPath, x.Domain), mayReplace(problemPath, x.Problem)); err != nil {
		return fmt.Errorf("--export-pddl: %w", err)
	}
	if err := cmp.Or(exportTo(domainPath, writeBytes(x.Domain)), exportTo(problemPath, writeBytes(x.Problem))); err != nil {
		return fmt.Errorf("--export-pddl: %w", err)
	}
	notes := cmd.ErrOrStderr()
	fmt.Fprintf(notes, "Wrote %s and %s.\n", printable(domainPath), printable(problemPath))
	if x.Scale > 1 {
		fmt.Fprintf(notes, "Their costs are multiplied by %d, to make them whole numbers.\n", x.Scale)
	}
	for _, doubt := range doubts {
		fmt.Fprintf(notes, "They are not exactly the world's task, which hangs on %s.\n", printable(doubt))
	}
	return nil
}

// mayReplace lets an export take the place of an earlier one, which has the same
// first line, but not of a file that somebody wrote.
func mayReplace(path string, export []byte) error {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	heading, _, _ := bytes.Cut(export, []byte("\n"))
	if start, err := io.ReadAll(io.LimitReader(f, int64(len(heading)))); err != nil || bytes.Equal(start, heading) {
		return err
	}
	return fmt.Errorf("%s is there already, and is not an earlier export; choose another folder", path)
}
