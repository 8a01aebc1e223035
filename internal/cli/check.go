package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check WORLD",
		Short: "List the errors and warnings of a world file",
		Long:  "List the errors and warnings of a world file. The exit code is 1 if there are errors.",
		Args:  oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			problems, err := checkFile(args[0])
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			switch {
			case a.json:
				err = printJSON(out, checkReport(problems))
			case len(problems) == 0:
				_, err = fmt.Fprintf(out, "%s: no problems\n", args[0])
			default:
				printProblems(out, problems)
			}
			if err == nil && problems.Err() != nil {
				return errNo
			}
			return err
		},
	}
}

// checkFile goes on through reading, baking and compiling as long as there is
// something to go on with. Its error is for a file that can't be opened.
func checkFile(path string) (world.Problems, error) {
	file, err := world.Load(path)
	problems, ok := errors.AsType[world.Problems](err)
	if err != nil && !ok {
		return nil, err
	}
	if file == nil {
		return problems, nil
	}
	baked, err := affordance.Bake(file)
	if more, ok := errors.AsType[world.Problems](err); ok {
		return slices.Concat(problems, more).Sorted(), nil
	} else if err != nil {
		return nil, err
	}
	return slices.Concat(problems, baked.Warnings, engine.Check(baked.File)).Sorted(), nil
}

func checkReport(problems world.Problems) any {
	type problem struct {
		File     string `json:"file"`
		Line     int    `json:"line"`
		Column   int    `json:"column"`
		Severity string `json:"severity"`
		Message  string `json:"message"`
	}
	list := make([]problem, len(problems))
	for i, p := range problems {
		if list[i] = (problem{p.Pos.File, p.Pos.Line, p.Pos.Column, "error", p.Message}); p.Warning {
			list[i].Severity = "warning"
		}
	}
	return map[string]any{"ok": problems.Err() == nil, "problems": list}
}
