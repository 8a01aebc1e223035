package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/kb"
)

// openKnowledge opens the data folder's knowledge with the game's facts. The caller closes it.
func (a *app) openKnowledge() (*kb.Graph, error) {
	dir, err := a.dataDir()
	if err != nil {
		return nil, err
	}
	return kb.Open(dir, kb.OpenOptions{Facts: factFiles()})
}

// factFiles lists the files of facts that KBD_FACTS names.
func factFiles() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("KBD_FACTS")), func(path string) bool { return path == "" })
}

// withKnowledge is the body of a command that reads the knowledge.
func (a *app) withKnowledge(run func(*cobra.Command, *kb.Graph, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		g, err := a.openKnowledge()
		if err != nil {
			return err
		}
		defer g.Close()
		return run(cmd, g, args)
	}
}

// commandGroup only holds other commands. Left to cobra, a misspelt one would print help and exit 0.
func commandGroup(use, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
		var names []string
		for _, c := range cmd.Commands() {
			names = append(names, c.Name())
		}
		if len(args) == 0 {
			return fmt.Errorf("%s needs one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
		}
		return fmt.Errorf("%s has no %q, only: %s", cmd.CommandPath(), args[0], strings.Join(names, ", "))
	}}
	group.AddCommand(commands...)
	return group
}

// argCount is cobra.RangeArgs with a message that shows the usage.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}
