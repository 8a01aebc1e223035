package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/importers/gamexml"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// A conversion is what the commands that write one format from another share.
type conversion struct {
	output        string
	strict, force bool
	options       gamexml.Options
}

func (c *conversion) flags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "write to this `file` instead of standard output")
	cmd.Flags().BoolVar(&c.force, "force", false, "replace the output if it is there already")
	cmd.Flags().BoolVar(&c.strict, "strict", false, "write nothing and exit 1 if anything would be left out")
	cmd.Flags().Float64Var(&c.options.Scale, "scale", 0.1, "how many `metres` a force of 1 moves an object")
}

func (c *conversion) finish(cmd *cobra.Command, source string, data []byte, warnings world.Problems) error {
	if printProblems(cmd.ErrOrStderr(), warnings); c.strict && len(warnings) > 0 {
		return errNo
	}
	if c.output == "" {
		return writeBytes(data)(cmd.OutOrStdout())
	}
	if sameFile(source, c.output) {
		return fmt.Errorf("%s is the source; choose another --output", c.output)
	}
	if info, err := os.Stat(c.output); !errors.Is(err, fs.ErrNotExist) && !c.force && (err != nil || info.Mode().IsRegular()) {
		if old, err := textfile.ReadFile(c.output, int64(len(data))); err != nil || !bytes.Equal(old, data) {
			return fmt.Errorf("%s is there already; pass --force to replace it", c.output)
		}
	}
	return exportTo(c.output, writeBytes(data))
}

func writeBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func (a *app) importGameXMLCommand() *cobra.Command {
	var c conversion
	cmd := &cobra.Command{
		Use:     "gamexml FILE",
		Short:   "Write the objects of a Game Content Model as the classes of a world file",
		Example: "  kbd import gamexml fixtures/fireman.xml -o fireman.yaml",
		Args:    argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := textfile.ReadFile(args[0], gamexml.MaxBytes)
			if err != nil {
				return err
			}
			file, warnings, err := gamexml.Import(args[0], data, c.options)
			if err == nil {
				err = engine.Check(file).Err()
			}
			if err == nil {
				data, err = a.marshalWorld(file, c.output)
			}
			if err != nil {
				return err
			}
			return c.finish(cmd, args[0], data, warnings)
		},
	}
	c.flags(cmd)
	return cmd
}

func (a *app) exportGameXMLCommand() *cobra.Command {
	var c conversion
	cmd := &cobra.Command{
		Use:     "gamexml WORLD [CLASS…]",
		Short:   "Write a world's classes as a Game Technology Model",
		Long:    "Write a world's classes, with what they inherit, as a Game Technology Model.\nWith no names, it takes all but those of the generic library.",
		Example: "  kbd export gamexml fireman.yaml -o fireman.gtm.xml",
		Args:    argCount(1, 1<<20),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := a.loadWorld(cmd, args[0])
			if err == nil {
				file, err = outline.Flatten(file, args[1:]...)
			}
			if err != nil {
				return err
			}
			data, warnings, err := gamexml.Export(file, c.options)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return c.finish(cmd, args[0], data, warnings)
		},
	}
	c.flags(cmd)
	return cmd
}
