package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/lookup"
	"github.com/kbd/kbd/kb"
)

func (a *app) sourcesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sources",
		Short: "List the sources of knowledge, or remove one",
		Args:  cobra.NoArgs,
		RunE: a.withKnowledge(func(cmd *cobra.Command, g *kb.Graph, _ []string) error {
			if a.json {
				return printJSON(cmd.OutOrStdout(), lookup.Sources(g.Sources()))
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tEDGES\tRELEASE\tIMPORTED\tFROM")
			for _, s := range g.Sources() {
				imported := ""
				if !s.Imported.IsZero() {
					imported = s.Imported.Local().Format(time.DateTime)
				}
				printRow(table, s.Name, s.Edges, s.Release, imported, strings.Join(s.Origins, ", "))
			}
			return table.Flush()
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "remove NAME",
		Short: "Remove an imported source; without WordNet, the built-in one serves again",
		Args:  argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := a.dataDir()
			if err != nil {
				return err
			}
			if err := kb.RemoveSource(cmd.Context(), dir, args[0]); err != nil {
				return err
			}
			if a.json {
				return printJSON(cmd.OutOrStdout(), map[string]string{"removed": args[0]})
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "removed", args[0])
			return err
		},
	})
	return cmd
}
