package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func (a *app) worldCommands() []*cobra.Command {
	return []*cobra.Command{
		a.demoCommand(), a.bakeCommand(), a.checkCommand(), a.planCommand(), a.runCommand(),
		a.askCommand(), a.playCommand(), schemaCommand(),
	}
}

// oneWorld is the arguments of a command that takes a world file.
func oneWorld(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one world file, not %d; see '%[1]s --help'", cmd.CommandPath(), len(args))
	}
	return nil
}

// loadWorld loads a world file, baking its assets by the built-in knowledge.
func loadWorld(cmd *cobra.Command, path string) (*world.File, error) {
	file, err := world.Load(path)
	if err != nil {
		return nil, err
	}
	baked, err := affordance.Bake(file)
	if err != nil {
		return nil, err
	}
	printProblems(cmd.ErrOrStderr(), baked.Warnings)
	return baked.File, nil
}

func startWorld(cmd *cobra.Command, path string, options engine.Options) (*engine.World, error) {
	file, err := loadWorld(cmd, path)
	if err != nil {
		return nil, err
	}
	return engine.New(file, options)
}

func printProblems(w io.Writer, problems world.Problems) {
	for _, p := range problems {
		fmt.Fprintln(w, printable(p.Error()))
	}
}
