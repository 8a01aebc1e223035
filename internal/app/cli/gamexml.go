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
		Use:   "gamexml FILE",
		Short: "Write the objects of a Game Content Model as the classes of a world file",
		Long: `Write the objects of a Game Content Model as the classes of a world file. Objects may stand
alone or at any depth. Elements marked * are kbd's own spelling of what the paper only describes.

  gameObject, with id      A class
  mass, solid              The attributes mass, in kg, and solid, which only rules read
  vitalAttribute           A number that starts at startValue and stays between that and endValue.
                           Where objects differ in its range, the attribute has the widest, and
                           each object's actions keep to its own.
  inventorySize*           The class's capacity
  position*, with x, y, z  An instance there, with the object's id
  spriteSource             The class's model
  spriteDimension          The attributes sprite_width and sprite_height
  objectAction             An action that the object performs on itself, at once, by a service of
                           the same name
  motion                   A shift by forceValue times --scale. forceAngle is in degrees from +x
                           towards +y. Mass plays no part.
  animation, sound*        The service's animation, as walkLeft:4-8 for frames 4 to 8, and its sound
  vitalUpdate              An effect, with one of + - * / =
  gamePlayer               An abstract class, player, with its gameAttributes as vitals`,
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
		Use:   "gamexml WORLD [CLASS…]",
		Short: "Write a world's classes as a Game Technology Model",
		Long: `Write a world's classes, with what they inherit, as a Game Technology Model.
With no names, it takes all but those of the generic library.

Each class is a gameObject in one gameTechnologyModel*. Its type is actor if it can perform an
action, else dynamicObject if it has a service, else staticObject. Elements marked * are kbd's
own spelling of what the paper only describes.

  solid, mass, capacity     collidable, mass and inventory, which are true, 0 and 0 if absent.
                            A mass in another unit than kg has a unit*.
  Any other attribute       …StartValue.setValue, and for a number …EndValue.setValue with the
                            farther end of its range
  model                     appearance.value, and a call that renders it
  A service with an action  A branch of gameObject.update on actionState
  Its animation and sound   A spriteSequence, cut from a sheet of one row, and audioManager.play*
  A constant shift          physicManager.applyForce, if it is along the ground
  A change by a constant    ….add*, ….multiply*, ….divide* or ….setValue*, on the object or, for
                            another actor, on collisionObject*`,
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
