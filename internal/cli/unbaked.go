package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// warnOfCorrections names an asset that the user's corrections would change, since
// only kbd bake heeds them. Corrections that can't be read are for that command to report.
func (a *app) warnOfCorrections(cmd *cobra.Command, file *world.File, plain *affordance.Baked) {
	if len(plain.Suggestions) == 0 {
		return
	}
	corrections, _ := a.corrections(cmd)
	if len(corrections) == 0 {
		return
	}
	s, err := affordance.New(kb.Builtin(), file.WithStd(), affordance.Options{Corrections: corrections})
	if err != nil {
		return
	}
	corrected, err := s.Bake(file)
	if err != nil {
		return
	}
	// Both bakings make the same classes, in the same order.
	for i, class := range corrected.File.Classes {
		if !slices.Equal(gist(class), gist(plain.File.Classes[i])) {
			cmd.PrintErrf("warning: your corrections change %q, and count only in a baked world; make one with 'kbd bake'\n", class.Name.Value)
			return
		}
	}
}

// gist lists what baking has decided for a class.
func gist(class *world.Class) []string {
	decided := []string{class.Concept.Value}
	for _, choice := range slices.Concat(class.Affords, class.Goals) {
		decided = append(decided, choice.Name.Value)
	}
	return decided
}
