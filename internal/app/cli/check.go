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
The exit code is 1 if there are errors, or with --strict warnings, and 2 if the file can't be read as YAML or JSON with keys at all.

Once there is no error, it warns of these:

  Nobody can set off a service, or an automatic one never runs. No class lists its action
    under can, and no reaction or extent sets it off. Or nothing is or makes its tool, its
    target or what it demands. Or a part of its when starts false, and no rule makes it true.
  Nothing achieves a goal. A part of its want can never hold, or no service works towards
    it, or nobody there can use that service.
  A character can never plan for a goal. It has no plan at the start, and that won't change:
    a thing or an action is lacking that nobody has, or nobody else can act, or the want is
    beyond the planner. For a character from an asset, std's goals count only if none has a
    plan. This is tried in levels of up to 5,000 instances, for the first character of each
    class and for 64 goals in all.
  A character has no goals, although it is of std's class animate, or it can act and one of
    the file's goals is nobody's. A player is exempt.
  A context event happens only if the game reports it. No rule raises its stimulus, which
    isn't hit or touch. For enter and leave, nothing has an extent.
  A locked door bars nothing. It joins no spaces, or its class has no condition under passable.

A class that can act counts even if none is placed, because games spawn their characters.
There are no warnings for std's rules, for unused classes of an included file, or for a file
with no instances.`,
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
