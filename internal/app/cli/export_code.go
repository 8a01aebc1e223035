package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/codegen"
	"github.com/kbd/kbd/internal/base/textfile"
)

func exportCodeCommand(a *app) *cobra.Command {
	var outputs []string
	var name string
	cmd := &cobra.Command{
		Use:   "code WORLD",
		Short: "Write a world's names as typed C#, GDScript or TypeScript",
		Long: `Write a world's classes, actions, goals, relations, attributes, animations, sounds and
events as typed code for kbd's clients, so that a typo in a game is a compile error.
The output's ending chooses the language: .cs, .gd or .ts. Only a file that this
command wrote is replaced.`,
		Example: "  kbd export code fixtures/restaurant.yaml --name Restaurant -o Restaurant.cs -o restaurant.ts",
		Args:    oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(outputs) == 0 {
				return errors.New("name an --output that ends in .cs, .gd or .ts")
			}
			file, err := a.bakeChecked(cmd, args[0])
			if err != nil {
				return err
			}
			if name == "" {
				stem, _, _ := strings.Cut(filepath.Base(args[0]), ".")
				name = codegen.TypeName(stem)
			}
			codes := make([][]byte, len(outputs))
			for i, output := range outputs {
				if codes[i], err = codegen.Generate(file, name, filepath.Ext(output)); err != nil {
					return err
				} else if err := mayReplaceCode(output); err != nil {
					return err
				}
			}
			for i, output := range outputs {
				if err := exportTo(output, writeBytes(codes[i])); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().StringArrayVarP(&outputs, "output", "o", nil, "write to this `file`; may be repeated")
	cmd.Flags().StringVar(&name, "name", "", "the `name` of the generated type (default InnNames, for inn.yaml)")
	correctionsFlag(cmd)
	return cmd
}

func mayReplaceCode(path string) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	data, err := textfile.ReadFile(path, 1<<30)
	if first, _, _ := strings.Cut(string(textfile.Decode(data)), "\n"); err == nil && !strings.Contains(first, codegen.Mark) {
		return fmt.Errorf("%s wasn't written by this command; choose another --output, or delete it", path)
	}
	return err
}
