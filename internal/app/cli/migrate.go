package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

type migrateFlags struct {
	output, renames, previous string
	dryRun, allowLoss         bool
}

func (a *app) migrateCommand() *cobra.Command {
	var flags migrateFlags
	cmd := &cobra.Command{
		Use:   "migrate SAVE WORLD",
		Short: "Carry a saved world over to newer rules",
		Long: `Carry a saved world over to the rules of a world file, matching its state by name,
and list what that changes. If state would be lost, nothing is written and the exit
code is 1, unless --allow-loss is given.

Each line has a kind of change, how many instances it touched, and the first five of them.

  lost       The new rules have no place for it. Only this stops a migration.
  clamped    It carries over within a new range.
  converted  It carries over in a new unit.
  renamed    It carries over under a new name.
  added      The new file brings it.
  dropped    It is gone, but told nothing of the world's history, or was deleted from the level.
  tuned      It follows the new file.
  kept       It stays, although the new file would start otherwise.
  restarted  A plan or an automatic service begins again.
  unused     It is the old name of a rename, and the world lacks it.`,
		Example: "  kbd migrate old.save game.yaml --dry-run\n  kbd migrate old.save game.yaml --renames renames.yaml -o new.save",
		Args:    argCount(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := os.Stat(flags.output); err == nil && !isSave(flags.output) {
				return fmt.Errorf("%s is there already, and is no saved world; choose another --output", flags.output)
			}
			if flags.dryRun == (flags.output != "") {
				return errors.New("give either --output, to write the new save, or --dry-run")
			}
			next, report, err := a.migrate(cmd, flags, args[0], args[1])
			refused := errors.Is(err, engine.ErrLoss)
			if err == nil && !flags.dryRun {
				err = exportTo(flags.output, next.Save)
			}
			if err != nil && !refused {
				return err
			}
			if err := a.printMigration(cmd.OutOrStdout(), report); err != nil || !refused {
				return err
			}
			cmd.PrintErrln("State would be lost, so nothing was written. Add renames for it, or pass --allow-loss.")
			return errNo
		},
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the new save to this `file`")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "only list what would change")
	cmd.Flags().StringVar(&flags.renames, "renames", "", "a YAML or JSON `file` of old names with their new ones")
	cmd.Flags().StringVar(&flags.previous, "previous", "", "the world `file` that the save was played under, to follow edits to the level too")
	cmd.Flags().BoolVar(&flags.allowLoss, "allow-loss", false, "let go of state that the new rules have no place for")
	return cmd
}

func (a *app) migrate(cmd *cobra.Command, f migrateFlags, save, path string) (*engine.World, *engine.MigrationReport, error) {
	w, err := restoreWorld(save)
	if err != nil {
		return nil, nil, err
	}
	file, err := a.loadWorld(cmd, path)
	how := engine.MigrationOptions{AllowLoss: f.allowLoss}
	if err == nil && f.previous != "" {
		how.Previous, err = a.loadWorld(cmd, f.previous)
	}
	if err == nil && f.renames != "" {
		how.Renames, err = readRenames(f.renames)
	}
	if err != nil {
		return nil, nil, err
	}
	return w.Migrate(withVisitor(file, w), how)
}

// withVisitor gives a file the player that kbd play added to the world, if it did.
func withVisitor(f *world.File, w *engine.World) *world.File {
	player, err := w.Instance(playerClass)
	if err != nil || strings.TrimRight(player.Class, "_") != "visitor" {
		return f
	}
	// If that can't be done, the migration says what is wrong or would be lost.
	if readied, _, err := cast(f, ""); err == nil && len(readied.Instances) > len(f.Instances) {
		return readied
	}
	return f
}

func (a *app) printMigration(out io.Writer, report *engine.MigrationReport) error {
	if a.json {
		return printJSON(out, report)
	}
	var text bytes.Buffer
	for _, c := range report.Changes {
		fmt.Fprintln(&text, printable(c.String()))
	}
	if len(report.Changes) == 0 {
		text.WriteString("All the state carries over as it is.\n")
	}
	_, err := text.WriteTo(out)
	return err
}
