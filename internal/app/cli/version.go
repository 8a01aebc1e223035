package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/version"
	"github.com/kbd/kbd/world"
)

// addVersion adds kbd version, and kbd --version, which cobra's own flag couldn't print as JSON.
func (a *app) addVersion(root *cobra.Command) {
	asked := root.Flags().Bool("version", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asked {
			return a.printVersion(cmd.OutOrStdout())
		}
		return cmd.Help()
	}
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version of kbd and of its formats",
		Long: `Print the release, the commit that it was built from, and the newest version of each
format that it reads. Two builds with the same semantics give the same history
from the same world, seed and commands.`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.printVersion(cmd.OutOrStdout()) },
	})
}

func (a *app) printVersion(out io.Writer) error {
	type formats struct {
		World     int `json:"world"`
		Save      int `json:"save"`
		Store     int `json:"store"`
		Knowledge int `json:"knowledge"`
	}
	v := struct {
		version.Build
		Formats   formats `json:"formats"`
		Semantics int     `json:"semantics"`
	}{version.Read(), formats{world.Version, version.SaveFormat, store.Format, version.KnowledgeFormat}, engine.Semantics}
	if a.json {
		return printJSON(out, v)
	}
	commit := cmp.Or(v.Commit, "unknown")
	if v.Modified {
		commit += ", modified"
	}
	_, err := fmt.Fprintf(out, `kbd %s
commit     %s
go         %s
platform   %s
formats    world %d, save %d, store %d, knowledge %d
semantics  %d
`, v.Version, commit, v.Go, v.Platform, v.Formats.World, v.Formats.Save, v.Formats.Store, v.Formats.Knowledge, v.Semantics)
	return err
}
