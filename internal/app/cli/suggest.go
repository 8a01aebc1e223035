package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

type suggestFlags struct {
	assetFlags
	query   affordance.Query
	library func() (*world.File, error)
	csv     bool
	write   string
}

func (a *app) suggestCommand() *cobra.Command {
	var f suggestFlags
	cmd := &cobra.Command{
		Use:   "suggest NAME|FOLDER...",
		Short: "Suggest what assets afford and what characters want",
		Example: `  kbd suggest SM_Prop_Chair_01.fbx SK_Chr_Waitress_01
  kbd suggest ball sofa --actions throw,sit
  kbd suggest Assets/Props --csv > props.csv
  kbd suggest Assets/Props --write props.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.suggest(cmd, args, &f) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.query.Actions, "actions", nil, "judge exactly these `verbs` as affordances")
	flags.StringSliceVar(&f.query.Goals, "goals", nil, "judge exactly these `verbs` as goals")
	flags.StringSliceVar(&f.query.Scene, "scene", nil, "the `names` of other assets nearby, which help to choose a sense")
	flags.StringVar(&f.query.Concept, "concept", "", "take every name to mean this `concept`, such as bat.n.05")
	flags.BoolVar(&f.csv, "csv", false, "print a table for a spreadsheet")
	flags.StringVar(&f.write, "write", "", "save the suggestions as the classes of this world `file`, and keep those that were edited")
	f.library = libraryFlags(cmd)
	correctionsFlag(cmd)
	return cmd
}

func (a *app) suggest(cmd *cobra.Command, args []string, f *suggestFlags) error {
	if f.csv && a.json {
		return errors.New("give --csv or --json, not both")
	}
	assets, err := f.read(cmd, args)
	if err != nil {
		return err
	}
	if _, err := os.Stat(f.write); err == nil && !cmd.Flags().Changed("library") && !cmd.Flags().Changed("world") {
		if err := cmd.Flags().Set("library", f.write); err != nil {
			return err
		}
	}
	library, err := f.library()
	if err != nil {
		return err
	}
	s, done, err := a.suggester(cmd, library)
	if err != nil {
		return err
	}
	defer done()
	f.query.Actions, f.query.Goals = askedVerbs(cmd, s, f.query.Actions), askedVerbs(cmd, s, f.query.Goals)
	if cmd.Flags().Changed("world") {
		f.query.Scene = append(f.query.Scene, affordance.SceneOf(library)...)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	show := func(suggestion affordance.Suggestion) error {
		if a.json {
			return printJSON(out, suggestion)
		}
		printSuggestion(out, suggestion, len(f.query.Actions)+len(f.query.Goals) > 0)
		return nil
	}
	// Only a table and a world file need all the suggestions at once.
	var held []affordance.Suggestion
	for _, asset := range assets {
		q := f.query
		if q.Name = asset.name; len(q.Scene) == 0 && !cmd.Flags().Changed("world") {
			q.Scene = asset.scene
		}
		suggestion, err := s.Suggest(q)
		if err = cmp.Or(err, cmd.Context().Err()); err != nil {
			return err
		}
		if f.csv || f.write != "" {
			held = append(held, suggestion)
		} else if err := show(suggestion); err != nil {
			return err
		}
	}
	if f.write != "" {
		if err := a.writeClasses(cmd, f.write, library, held, slices.Concat(f.query.Actions, f.query.Goals)); err != nil || !f.csv && !a.json {
			return err
		}
	}
	if f.csv {
		return writeTable(cmd.OutOrStdout(), held)
	}
	for _, suggestion := range held {
		if err := show(suggestion); err != nil {
			return err
		}
	}
	return out.Flush()
}

// askedVerbs tidies a list of verbs as it was typed, and warns of those that aren't understood.
func askedVerbs(cmd *cobra.Command, s *affordance.Suggester, typed []string) []string {
	var verbs []string
	for _, verb := range typed {
		if verb = strings.TrimSpace(verb); verb == "" || slices.Contains(verbs, verb) {
			continue
		}
		if verbs = append(verbs, verb); !s.KnowsVerb(verb) {
			cmd.PrintErrf("warning: %q is no verb that kbd knows; say what it means with 'kbd correct verb %s VERB'\n", verb, printable(verb))
		}
	}
	return verbs
}

// printSuggestion lists the suggested verbs and, with all, the others too.
func printSuggestion(w io.Writer, s affordance.Suggestion, all bool) {
	fmt.Fprintf(w, "%s: %s", printable(s.Name), s.Kind)
	if s.Concept != nil {
		fmt.Fprintf(w, ", %s", describeSense(*s.Concept))
	}
	const worthShowing = 0.05
	for _, other := range s.Alternatives {
		if other.Score >= worthShowing {
			fmt.Fprintf(w, ", or %s", describeSense(other))
		}
	}
	fmt.Fprintln(w)
	row := func(sort, verb string, j affordance.Judgement) {
		if !j.Suggested {
			if sort = "no"; !all {
				return
			}
		}
		line := fmt.Sprintf("  %-7s %-8s %.2f  %s", sort, printable(verb), j.Score, strings.Join(j.Because, "; "))
		fmt.Fprintln(w, textfile.Printable(strings.TrimRight(line, " ")))
	}
	for _, x := range s.Affordances {
		row("affords", x.Action, x.Judgement)
	}
	for _, x := range s.Goals {
		row("goal", x.Goal, x.Judgement)
	}
}

func describeSense(s affordance.Sense) string {
	if s.Parent != "" {
		s.ID += " (" + s.Parent + ")"
	}
	return textfile.Printable(s.ID)
}

// printable quotes a name that would otherwise move a terminal's cursor.
func printable(name string) string {
	if textfile.Printable(name) != name {
		return strconv.Quote(name)
	}
	return name
}
