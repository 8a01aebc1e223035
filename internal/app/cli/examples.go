package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/example"
)

func (a *app) examplesCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "examples [NAME]",
		Short: "List the example worlds, print one, or copy them all to a folder",
		Long: `List the example worlds that are built into kbd, print one, or copy them all to a folder.
The help pages and the manual expect them in a folder named fixtures, as a clone has them.`,
		Example: "  kbd examples -o fixtures\n  kbd examples lighthouse.yaml",
		Args:    argCount(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch out := cmd.OutOrStdout(); {
			case folder != "" && len(args) > 0:
				return errors.New("--output copies all the examples to a folder, so leave the name out")
			case folder != "":
				return copyExamples(folder)
			case len(args) > 0:
				return a.printExample(out, args[0])
			default:
				return a.listExamples(out)
			}
		},
	}
	cmd.Flags().StringVarP(&folder, "output", "o", "", "copy them to this `folder`, which must be new or empty")
	return cmd
}

func copyExamples(folder string) error {
	if held, err := os.ReadDir(folder); len(held) > 0 {
		return fmt.Errorf("%s has files in it already; name a new folder", folder)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.CopyFS(folder, fixtures.FS)
}

func (a *app) printExample(out io.Writer, name string) error {
	name = strings.ToLower(filepath.ToSlash(name))
	found, ok := example.Read(strings.TrimSuffix(name, ".yaml") + ".yaml")
	if !ok {
		return fmt.Errorf("there is no example %q; 'kbd examples' lists them", name)
	} else if a.json {
		return printJSON(out, found)
	}
	_, err := io.WriteString(out, found.Text)
	return err
}

func (a *app) listExamples(out io.Writer) error {
	if a.json {
		return printJSON(out, api.Examples{Examples: example.List()})
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, e := range example.List() {
		first, _, _ := strings.Cut(e.Summary, ". ")
		fmt.Fprintf(table, "%s\t%s\n", e.Name, strings.TrimSuffix(first, "."))
	}
	return table.Flush()
}
