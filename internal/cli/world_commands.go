package cli

import "github.com/spf13/cobra"

func (a *app) worldCommands() []*cobra.Command {
	return nil
}
