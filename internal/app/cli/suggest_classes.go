package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// writeClasses saves suggestions as a world file's classes, and says what it did.
// If only some verbs were asked about, what the file says of others stays.
func (a *app) writeClasses(cmd *cobra.Command, path string, library *world.File, suggestions []affordance.Suggestion, asked []string) error {
	// The classes have to mean the same on a machine with only the built-in knowledge.
	seeded, err := affordance.New(kb.Builtin(), library, affordance.Options{})
	if err != nil {
		return err
	}
	var classes []*world.Class
	for _, s := range suggestions {
		class, err := seeded.Class(s)
		if err != nil {
			return err
		}
		if class != nil {
			classes = append(classes, class)
		}
	}
	saved, err := draft.SaveAssetClasses(path, classes, asked...)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.ErrOrStderr(), "%s: %d added, %d updated, %d unchanged, %d kept as edited, %d unknown and left out\n",
		printable(path), saved.Added, saved.Updated, saved.Unchanged, saved.Edited, len(suggestions)-len(classes))
	return err
}
