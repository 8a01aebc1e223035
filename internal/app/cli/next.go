package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/textfile"
)

func (a *app) nextCommand() *cobra.Command {
	var from assetFlags
	var q affordance.NextQuery
	cmd := &cobra.Command{
		Use:   "next PLACED NAME|FOLDER...",
		Short: "Offer the assets to place after one, by kind and by relation",
		Example: `  kbd next SM_Prop_Chair_01.fbx Assets/Props
  kbd next lobster --without eat --file assets.txt`,
		Args: cobra.MinimumNArgs(1),
	}
	from.register(cmd)
	cmd.Flags().StringVar(&q.Concept, "concept", "", "take the placed asset to be this `concept`")
	cmd.Flags().StringSliceVar(&q.Without, "without", nil, "take these `actions` from the placed asset")
	cmd.Flags().IntVar(&q.Limit, "limit", 10, "offer at most this many in each list; 0 is all")
	library := libraryFlags(cmd)
	correctionsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if q.Limit < 0 {
			return fmt.Errorf("--limit must be 0 or more, not %d", q.Limit)
		}
		assets, err := from.read(cmd, args[1:])
		if err != nil {
			return err
		}
		s, done, err := a.suggesterFor(cmd, library)
		if err != nil {
			return err
		}
		defer done()
		q.Name, q.Without = args[0], askedVerbs(cmd, s, q.Without)
		for _, asset := range assets {
			q.Assets = append(q.Assets, asset.name)
		}
		next, err := s.Next(q)
		if err != nil {
			return err
		}
		if len(next.ByKind)+len(next.ByRelation) == 0 {
			if placed, err := s.Suggest(affordance.Query{Name: q.Name, Concept: q.Concept}); err == nil && placed.Concept == nil {
				cmd.PrintErrf("warning: %q is unknown; say what it is with --concept or 'kbd correct sense'\n", q.Name)
			}
		}
		if a.json {
			return printJSON(cmd.OutOrStdout(), next)
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), candidateList("By kind", next.ByKind), candidateList("By relation", next.ByRelation))
		return err
	}
	return cmd
}

func candidateList(title string, candidates []affordance.Candidate) string {
	if len(candidates) == 0 {
		return title + ": none\n"
	}
	var text strings.Builder
	text.WriteString(title + ":\n")
	for _, c := range candidates {
		fmt.Fprintf(&text, "  %.2f  %s  (%s)\n", c.Score, printable(c.Name), textfile.Printable(strings.Join(c.Because, "; ")))
	}
	return text.String()
}
