package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/textfile"
)

func (a *app) correctCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "correct [CORRECTION]",
		Short: "Overrule a suggestion, or list the corrections",
		Long: `Adds a line to the corrections file, or with no arguments lists its corrections.
They outrank every source and carry over to similar assets. A world gets them
through 'kbd bake'.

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
  kbd correct verb Yoink pick_up`,
	}
	library := libraryFlag(cmd)
	correctionsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return a.listCorrections(cmd)
		}
		c, err := affordance.NewCorrection(args...)
		if err != nil {
			return err
		}
		path, _, err := a.correctionsFile(cmd)
		if err != nil {
			return err
		}
		corrections, err := affordance.LoadCorrections(path)
		if err != nil {
			return err
		}
		file, err := library()
		if err != nil {
			return err
		}
		// Only a correction that can be applied is saved.
		_, done, err := a.suggesterWith(cmd, file, append(corrections, c))
		if err != nil {
			return err
		}
		defer done()
		if err := affordance.AppendCorrection(path, c); err != nil {
			return err
		}
		if a.json {
			return printJSON(cmd.OutOrStdout(), correctionJSON{c.Fields()})
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", printable(path), textfile.Printable(c.String()))
		return err
	}
	return cmd
}

type correctionJSON struct {
	Fields []string `json:"fields"`
}

func (a *app) listCorrections(cmd *cobra.Command) error {
	corrections, err := a.corrections(cmd)
	for _, c := range corrections {
		if a.json {
			err = printJSON(cmd.OutOrStdout(), correctionJSON{c.Fields()})
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), textfile.Printable(c.String()))
		}
		if err != nil {
			break
		}
	}
	return err
}
