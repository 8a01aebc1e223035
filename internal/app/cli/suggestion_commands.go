package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/world"
)

func (a *app) suggestionCommands() []*cobra.Command {
	return []*cobra.Command{a.suggestCommand(), a.nextCommand(), a.correctCommand()}
}

// correctionsFlag lets commands take a corrections file, which [app.suggester] then reads.
func correctionsFlag(cmds ...*cobra.Command) {
	for _, cmd := range cmds {
		cmd.Flags().String("corrections", "", "the corrections `file` (default $KBD_CORRECTIONS, else corrections.txt in the data folder)")
	}
}

// correctionsFile names the file of corrections, and says whether the user chose it.
func (a *app) correctionsFile(cmd *cobra.Command) (path string, chosen bool, err error) {
	if flag := cmd.Flags().Lookup("corrections"); flag != nil && flag.Value.String() != "" {
		return flag.Value.String(), true, nil
	}
	if path := os.Getenv("KBD_CORRECTIONS"); path != "" {
		return path, true, nil
	}
	dir, err := a.dataDir()
	return filepath.Join(dir, "corrections.txt"), false, err
}

func (a *app) corrections(cmd *cobra.Command) ([]affordance.Correction, error) {
	path, chosen, err := a.correctionsFile(cmd)
	if err == nil && chosen {
		// A slip in the name must not pass for a file with no corrections.
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, err
	}
	return affordance.LoadCorrections(path)
}

// suggester builds a Suggester for a library from all the knowledge and
// corrections at hand. The caller calls done when it has no more to ask.
func (a *app) suggester(cmd *cobra.Command, library *world.File) (s *affordance.Suggester, done func(), err error) {
	if library.Corrections != nil {
		a.noteUnusedCorrections(cmd, library)
		return a.suggesterWith(cmd, library, nil)
	}
	corrections, err := a.corrections(cmd)
	if err != nil {
		return nil, nil, err
	}
	return a.suggesterWith(cmd, library, corrections)
}

func (a *app) suggesterFor(cmd *cobra.Command, load func() (*world.File, error)) (s *affordance.Suggester, done func(), err error) {
	library, err := load()
	if err != nil {
		return nil, nil, err
	}
	return a.suggester(cmd, library)
}

func (a *app) suggesterWith(cmd *cobra.Command, library *world.File, corrections []affordance.Correction) (s *affordance.Suggester, done func(), err error) {
	graph, err := a.openKnowledge()
	if err != nil {
		return nil, nil, err
	}
	done = func() { graph.Close() }
	if s, err = affordance.New(graph, library, affordance.Options{Corrections: corrections}); err != nil {
		done()
		return nil, nil, err
	}
	printProblems(cmd.ErrOrStderr(), s.Warnings())
	return s, done, nil
}

// libraryFlags let a command take a game's own library or a world, and return what loads it.
func libraryFlags(cmd *cobra.Command) (load func() (*world.File, error)) {
	library := cmd.Flags().String("library", "", "a world `file` whose verbs, kinds and naming rules add to the generic library's")
	level := cmd.Flags().String("world", "", "go by this world `file` as running it does: its verbs, kinds and corrections, with its assets as the scene")
	cmd.MarkFlagsMutuallyExclusive("library", "world")
	return func() (*world.File, error) {
		if *library+*level == "" {
			return world.Std(), nil
		}
		file, err := readWorld(*library + *level)
		if err != nil {
			return nil, err
		}
		return file.WithStd(), nil
	}
}
