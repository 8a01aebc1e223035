package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/cobra"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/lookup"
	"github.com/kbd/kbd/internal/base/wholefile"
	"github.com/kbd/kbd/kb"
)

func (a *app) exportCommand() *cobra.Command {
	return commandGroup("export", "Write a level as a scene, its names as typed code, the knowledge as N-Quads, or classes as serious-game XML",
		a.exportLevelCommand(), exportCodeCommand(a), a.exportNQuadsCommand(), a.exportGameXMLCommand())
}

func (a *app) exportNQuadsCommand() *cobra.Command {
	var q api.EdgeQuery
	var output string
	cmd := &cobra.Command{
		Use:   "nquads",
		Short: "Write the knowledge as N-Quads",
		Args:  argCount(0, 0),
		RunE: a.withKnowledge(func(cmd *cobra.Command, g *kb.Graph, _ []string) error {
			query, err := lookup.Query(g, q)
			if err != nil {
				return err
			}
			write := func(w io.Writer) error { return g.WriteNQuads(cmd.Context(), w, query) }
			if output == "" || output == "-" {
				return write(cmd.OutOrStdout())
			}
			return exportTo(output, write)
		}),
	}
	edgeFlags(cmd, &q)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`, gzipped if it ends in .gz (default standard output)")
	return cmd
}

// exportTo replaces the file only once all of it is written: half an export would still be valid N-Quads.
func exportTo(path string, write func(io.Writer) error) error {
	return wholefile.Write(path, 0o666, func(f *os.File) error {
		if !strings.EqualFold(filepath.Ext(path), ".gz") {
			return write(f)
		}
		z := gzip.NewWriter(f)
		return cmp.Or(write(z), z.Close())
	})
}
