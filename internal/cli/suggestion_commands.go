package cli

import "github.com/spf13/cobra"

func (a *app) suggestionCommands() []*cobra.Command {
	return nil
}
