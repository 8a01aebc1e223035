package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func (a *app) bakeCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "bake WORLD",
		Short: "Write a self-contained world, its assets turned into classes",
		Long: `Write a self-contained world, its assets turned into classes by all the knowledge
and corrections at hand. The result needs no knowledge base and no other file.

Each asset's class gets the keys model, concept, ancestry, affords and goals, and under without
what is struck or corrected away. A goal that no file defines is left out. The world's own verbs,
kinds and corrections go under asset_knowledge, for assets that a game spawns later.

The output can't replace one of the world's own files, a world with assets or includes, or a
file that is no world.`,
		Example: "  kbd bake level.yaml -o level.baked.yaml",
		Args:    oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != "" && isSource(output, args[0]) {
				return fmt.Errorf("%s is no baked world, and baking over a source would lose its assets and comments; choose another --output", output)
			}
			file, err := a.bakeChecked(cmd, args[0])
			if err != nil {
				return err
			}
			data, err := a.marshalWorld(file, output)
			if err != nil {
				return err
			}
			if output != "" {
				return exportTo(output, writeBytes(data))
			}
			return writeBytes(data)(cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file` instead of standard output, as JSON if it ends in .json")
	return cmd
}

func (a *app) bakeChecked(cmd *cobra.Command, path string) (*world.File, error) {
	file, err := readWorld(path)
	if err != nil {
		return nil, err
	}
	baked, err := a.bake(cmd, file)
	if err != nil {
		return nil, err
	}
	problems := append(baked.Warnings, engine.Check(baked.File)...)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	printProblems(cmd.ErrOrStderr(), problems.Sorted())
	return baked.File, nil
}

// marshalWorld writes YAML, unless --json or the output's name asks for JSON.
func (a *app) marshalWorld(file *world.File, output string) ([]byte, error) {
	if a.json || namesJSON(output) {
		return file.MarshalJSON()
	}
	return file.Marshal()
}

func namesJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// isSource reports whether a file is among those of a world, or has what no baked
// world has: assets, includes or mistakes of form.
func isSource(path, baking string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	isPath := func(other string) bool { return sameFile(other, path) }
	if slices.ContainsFunc(world.Paths(baking), isPath) || len(slices.DeleteFunc(world.Paths(path), isPath)) > 0 {
		return true
	}
	f, err := world.Load(path)
	return err != nil || slices.ContainsFunc(f.Instances, (*world.Instance).Unbaked) ||
		slices.ContainsFunc(f.Classes, func(c *world.Class) bool { return c.Unbaked() || c.Name.Pos.InStd() })
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
