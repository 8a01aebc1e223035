package cli

import (
	"github.com/spf13/cobra"

	"github.com/kbd/kbd/world"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of world files, for editors",
		Long: `Print a JSON Schema of world files. It gives an editor completion, and marks misspelt
keys. For those that use yaml-language-server, start a world file with this line:

  # yaml-language-server: $schema=kbd.schema.json`,
		Example: "  kbd schema > kbd.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(world.JSONSchema())
			return err
		},
	}
}
