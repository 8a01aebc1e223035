package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/review"
	"github.com/kbd/kbd/world"
)

func (a *app) checkCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "check WORLD",
		Short: "List the errors and warnings of a world file",
		Long: `List the errors and warnings of a world file, and note what the planner can only estimate.
The exit code is 1 if there are errors, or with --strict warnings, and 2 if the file can't be read as YAML or JSON with keys at all.`,
		Args: oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.checkFile(cmd, args[0])
			if err != nil {
				return err
			}
			if a.json {
				err = printJSON(cmd.OutOrStdout(), found.report(strict))
			} else if !found.unreadable {
				err = found.print(cmd.OutOrStdout(), args[0])
			}
			switch {
			case err != nil || found.ok(strict):
				return err
			case found.unreadable:
				return found.problems
			}
			return errNo
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
}

// findings are a file's errors and warnings, and the notes on what is only estimated.
type findings struct {
	problems, notes world.Problems
	unreadable      bool // Whether nothing could be made of the file.
}

// checkFile goes on through reading, baking and compiling as long as there is
// something to go on with. Its error is for a file that can't be opened.
func (a *app) checkFile(cmd *cobra.Command, path string) (findings, error) {
	file, err := readWorld(path)
	found, err := review.File(file, err, func(f *world.File) (*affordance.Baked, error) { return a.bake(cmd, f) })
	if err == nil && found.Problems.Err() == nil {
		return findings{problems: found.Problems, notes: engine.CheckEstimates(found.Baked)}, nil
	}
	return findings{problems: found.Problems, unreadable: file == nil}, err
}

func (f findings) print(out io.Writer, path string) (err error) {
	printProblems(out, f.problems)
	for _, note := range f.notes {
		fmt.Fprintln(out, printable(note.Pos.String()+": note: "+note.Message))
	}
	if len(f.problems) == 0 {
		_, err = fmt.Fprintf(out, "%s: no problems\n", path)
	}
	return err
}

func (f findings) ok(strict bool) bool {
	return len(f.problems) == 0 || !strict && f.problems.Err() == nil
}

func (f findings) report(strict bool) any {
	type entry struct {
		File     string `json:"file"`
		Line     int    `json:"line"`
		Column   int    `json:"column"`
		Severity string `json:"severity"`
		Message  string `json:"message"`
	}
	entries := func(problems world.Problems, mild string) []entry {
		list := make([]entry, len(problems))
		for i, p := range problems {
			if list[i] = (entry{p.Pos.File, p.Pos.Line, p.Pos.Column, "error", p.Message}); p.Warning {
				list[i].Severity = mild
			}
		}
		return list
	}
	return map[string]any{"ok": f.ok(strict), "problems": entries(f.problems, "warning"), "notes": entries(f.notes, "note")}
}
