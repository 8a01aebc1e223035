package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/kb"
)

func (a *app) knowledgeCommands() []*cobra.Command {
	return nil
}

// openKnowledge opens the data folder's knowledge with the game's facts. The caller closes it.
func (a *app) openKnowledge() (*kb.Graph, error) {
	dir, err := a.dataDir()
	if err != nil {
		return nil, err
	}
	return kb.Open(dir, factFiles()...)
}

// factFiles lists the files of facts that KBD_FACTS names.
func factFiles() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("KBD_FACTS")), func(path string) bool { return path == "" })
}
