package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

type correctFlags struct {
	library        func() (*world.File, error)
	withdraw, keep bool
}

func (a *app) correctCommand() *cobra.Command {
	var f correctFlags
	cmd := &cobra.Command{
		Use:   "correct [CORRECTION]",
		Short: "Overrule a suggestion, or list or withdraw corrections",
		Long: `Adds a line to the corrections file, or with no arguments lists its corrections.
They outrank every source, carry over to similar assets, and count in every world
that isn't baked yet. With --world they are kept in that world's file, and those
alone then count for it, on every machine.

  affords NAME ACTION yes|no   NAME is an asset's name, or a concept's id for all below it
  goal NAME GOAL yes|no
  sense NAME CONCEPT           what the asset is
  word WORD MEANING            what a word in names stands for: other words, or a concept
  ignore WORD                  a word in names that means nothing, such as a pack's prefix
  head first|last [PREFIX]     where names, or those with this prefix, put the thing itself
  verb COMMAND VERB            what one of the game's own commands means`,
		Example: `  kbd correct affords SM_Prop_Lobster_01 eat no
  kbd correct sense SM_Bat bat.n.01
  kbd correct word tbl table
  kbd correct verb Yoink pick_up
  kbd correct --withdraw affords SM_Prop_Lobster_01 eat`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.correct(cmd, args, f) },
	}
	f.library = libraryFlags(cmd)
	correctionsFlag(cmd)
	cmd.Flag("world").Usage = "keep the corrections in this world `file`, which at first also gets this machine's"
	cmd.Flags().BoolVar(&f.withdraw, "withdraw", false, "delete the corrections about this subject; the answer, such as no, may be left out")
	cmd.Flags().BoolVar(&f.keep, "keep", false, "copy this machine's corrections into the file of --world")
	cmd.MarkFlagsMutuallyExclusive("withdraw", "keep")
	return cmd
}

func (a *app) correct(cmd *cobra.Command, args []string, f correctFlags) error {
	library, err := f.library()
	if err != nil {
		return err
	}
	path, inWorld := cmd.Flag("world").Value.String(), cmd.Flags().Changed("world")
	switch {
	case f.keep && !inWorld:
		return errors.New("--keep needs --world, the file to keep the corrections in")
	case f.withdraw && len(args) < 2:
		return errors.New("say which correction to withdraw, as in: kbd correct --withdraw affords SM_Prop_Lobster_01 eat")
	case !f.withdraw && !f.keep && len(args) == 0:
		return a.listCorrections(cmd, library)
	case !inWorld && library.Corrections != nil:
		return fmt.Errorf("%s keeps its own corrections; give it as --world to change those", library.Pos.File)
	case !inWorld:
		if path, _, err = a.correctionsFile(cmd); err != nil {
			return err
		}
	}
	var changed []affordance.Correction
	switch {
	case f.withdraw && inWorld:
		changed, err = withdrawFromWorld(library, args)
	case f.withdraw:
		changed, err = affordance.WithdrawCorrections(path, args...)
	case inWorld:
		changed, err = a.correctWorld(cmd, path, library, args, f.keep)
	default:
		changed, err = a.correctMachine(cmd, path, library, args)
	}
	prefix := printable(path) + ": "
	if f.withdraw {
		if prefix += "withdrew "; err == nil && len(changed) == 0 {
			cmd.PrintErrf("%s has no correction about %q\n", printable(path), strings.Join(args, " "))
			return errNo
		}
	}
	if err != nil {
		return err
	}
	return a.printCorrections(cmd, prefix, changed)
}

// checkCorrections makes sure that they can be applied, since only then are they saved.
func (a *app) checkCorrections(cmd *cobra.Command, library *world.File, corrections []affordance.Correction) error {
	plain := *library
	plain.Corrections = nil
	_, done, err := a.suggesterWith(cmd, &plain, corrections)
	if err == nil {
		done()
	}
	return err
}

// correctMachine adds a correction to the corrections file at path.
func (a *app) correctMachine(cmd *cobra.Command, path string, library *world.File, fields []string) ([]affordance.Correction, error) {
	c, err := affordance.NewCorrection(fields...)
	if err != nil {
		return nil, err
	}
	corrections, err := affordance.LoadCorrections(path)
	if err == nil {
		err = a.checkCorrections(cmd, library, append(corrections, c))
	}
	if err == nil {
		err = affordance.AppendCorrection(path, c)
	}
	return []affordance.Correction{c}, err
}

// listCorrections prints those that count for a library.
func (a *app) listCorrections(cmd *cobra.Command, library *world.File) error {
	corrections, err := affordance.CorrectionsOf(library)
	if library.Corrections == nil {
		corrections, err = a.corrections(cmd)
	}
	if err != nil {
		return err
	}
	return a.printCorrections(cmd, "", corrections)
}

func (a *app) printCorrections(cmd *cobra.Command, prefix string, corrections []affordance.Correction) (err error) {
	for _, c := range corrections {
		if a.json {
			err = printJSON(cmd.OutOrStdout(), c)
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), prefix+textfile.Printable(c.String()))
		}
		if err != nil {
			break
		}
	}
	return err
}
