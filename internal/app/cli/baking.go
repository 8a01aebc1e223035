package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/world"
)

// loadWorld reads and bakes a world file, and prints the warnings.
func (a *app) loadWorld(cmd *cobra.Command, path string) (*world.File, error) {
	file, err := readWorld(path)
	if err != nil {
		return nil, err
	}
	baked, err := a.bake(cmd, file)
	if err != nil {
		return nil, err
	}
	printProblems(cmd.ErrOrStderr(), baked.Warnings)
	return baked.File, nil
}

// bake is how every command turns a world's assets into classes: by the knowledge
// and the corrections that kbd suggest uses.
func (a *app) bake(cmd *cobra.Command, file *world.File) (*affordance.Baked, error) {
	if !affordance.NeedsBaking(file) {
		return affordance.Bake(file)
	}
	s, done, err := a.suggester(cmd, file.WithStd())
	if err != nil {
		return nil, err
	}
	defer done()
	return s.Bake(file)
}

// noteUnusedCorrections says so if a world keeps its own corrections, and this machine has some on other subjects.
func (a *app) noteUnusedCorrections(cmd *cobra.Command, file *world.File) {
	own, _ := affordance.CorrectionsOf(file) // Their mistakes are reported when they are applied.
	machine, _ := a.corrections(cmd)         // Their mistakes don't matter to this world.
	for _, c := range slices.Backward(machine) {
		if !slices.ContainsFunc(own, func(kept affordance.Correction) bool { return kept.About(c.Fields()...) }) {
			cmd.PrintErrf("note: %s keeps its own corrections, so this machine's, such as %q, don't count; 'kbd correct --keep --world WORLD' adds them\n",
				printable(file.Pos.File), c)
			return
		}
	}
}
