package cli

import (
	"errors"
	"fmt"
	"io"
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
		Long: `List the errors and warnings of a world file, and note what the planner can only estimate.
The exit code is 1 if there are errors.`,
		Args: oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := checkFile(args[0])
			if err != nil {
				return err
			}
			if a.json {
				err = printJSON(cmd.OutOrStdout(), found.report())
			} else {
				err = found.print(cmd.OutOrStdout(), args[0])
			}
			if err == nil && found.problems.Err() != nil {
				return errNo
			}
			return err
		},
	}
}

// findings are a file's errors and warnings, and the notes on what is only estimated.
type findings struct{ problems, notes world.Problems }

// checkFile goes on through reading, baking and compiling as long as there is
// something to go on with. Its error is for a file that can't be opened.
func checkFile(path string) (findings, error) {
	file, err := world.Load(path)
	problems, ok := errors.AsType[world.Problems](err)
	if err != nil && !ok {
		return findings{}, err
	}
	if file == nil {
		return findings{problems: problems}, nil
	}
	baked, err := affordance.Bake(file)
	if refused, ok := errors.AsType[world.Problems](err); ok {
		problems = append(problems, refused...)
		baked, err = affordance.Bake(lessRefused(file, refused))
	}
	if more, ok := errors.AsType[world.Problems](err); ok {
		return findings{problems: append(problems, more...).Sorted()}, nil
	} else if err != nil {
		return findings{}, err
	}
	if len(problems) == 0 {
		return findings{slices.Concat(baked.Warnings, engine.Check(baked.File)).Sorted(), engine.Estimates(baked.File)}, nil
	}
	// What seems not to work may only lack what couldn't be read.
	mistakes := slices.DeleteFunc(engine.Check(baked.File), func(p world.Problem) bool { return p.Warning })
	return findings{problems: slices.Concat(problems, baked.Warnings, mistakes).Sorted()}, nil
}

// lessRefused copies a file without the concepts, affordances and goals that baking
// refused, so that they don't hide the file's other errors.
func lessRefused(f *world.File, refused world.Problems) *world.File {
	wrong := map[world.Pos]bool{}
	for _, p := range refused {
		wrong[p.Pos] = true
	}
	mend := func(asset world.Text, concept *world.Text, lists ...*[]world.Choice) {
		if wrong[concept.Pos] && asset.IsSet() {
			*concept = world.Text{}
		} else if wrong[concept.Pos] {
			concept.Value = "entity.n.01"
		}
		for _, list := range lists {
			*list = slices.DeleteFunc(slices.Clone(*list), func(c world.Choice) bool { return wrong[c.Name.Pos] })
		}
	}
	out := *f
	out.Classes, out.Instances = nil, nil
	for _, original := range f.Classes {
		c := *original
		mend(c.Asset, &c.Concept, &c.Affords, &c.Goals)
		out.Classes = append(out.Classes, &c)
	}
	for _, original := range f.Instances {
		inst := *original
		mend(inst.Asset, &inst.Concept, &inst.Affords, &inst.Goals)
		out.Instances = append(out.Instances, &inst)
	}
	return &out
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

func (f findings) report() any {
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
	return map[string]any{"ok": f.problems.Err() == nil, "problems": entries(f.problems, "warning"), "notes": entries(f.notes, "note")}
}
