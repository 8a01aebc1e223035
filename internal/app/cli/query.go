package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/lookup"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/kb"
)

func (a *app) queryCommand() *cobra.Command {
	commands := []*cobra.Command{a.wordsCommand(), a.conceptCommand(), a.edgesCommand(), a.pathCommand()}
	for _, walk := range lookup.Walks {
		commands = append(commands, a.relativesCommand(walk))
	}
	return commandGroup("query", "Look up words, concepts, edges and paths in the knowledge", commands...)
}

// printAnswer prints v as JSON, or the rows of its table. With nothing found, the answer is no.
func (a *app) printAnswer(cmd *cobra.Command, v any, found bool, next string, rows func(table io.Writer)) error {
	var err error
	if a.json {
		err = printJSON(cmd.OutOrStdout(), v)
	} else {
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		rows(table)
		if err = table.Flush(); !found {
			cmd.PrintErrln("nothing found")
		} else if next != "" {
			cmd.PrintErrf("there is more: add --after %q, or --limit 0 for all\n", next)
		}
	}
	if err == nil && !found {
		return errNo
	}
	return err
}

// printRow writes a table's row, in which no cell can move the cursor.
func printRow(table io.Writer, cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = textfile.Printable(fmt.Sprint(cell))
	}
	fmt.Fprintln(table, strings.Join(texts, "\t"))
}

func pageFlags(cmd *cobra.Command, page *api.Page) {
	cmd.Flags().IntVar(&page.Limit, "limit", 100, "the most `results` to print, or 0 for all")
	cmd.Flags().StringVar(&page.After, "after", "", "continue from this `cursor`, which the page before printed")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if page.Limit < 0 {
			return fmt.Errorf("--limit is %d, and can't be negative", page.Limit)
		}
		return nil
	}
}

func edgeFlags(cmd *cobra.Command, q *api.EdgeQuery) {
	cmd.Flags().StringVar(&q.Start, "start", "", "only edges from this `node`: a word, a concept's id, a term such as /c/fr/chaise, or an IRI")
	cmd.Flags().StringVar(&q.End, "end", "", "only edges to this `node`")
	cmd.Flags().StringSliceVar(&q.Relations, "relations", nil, "only edges of these `relations`")
	cmd.Flags().StringVar(&q.Source, "source", "", "only edges of this `source`")
}

func summarize(c api.Concept) string {
	summary := strings.ReplaceAll(strings.Join(c.Words, ", "), "_", " ")
	if definition, _, _ := strings.Cut(c.Gloss, `; "`); definition != "" {
		return summary + ": " + definition
	}
	if len(c.Parents) > 0 {
		return summary + " (a kind of " + c.Parents[0] + ")"
	}
	return summary
}

func printEdges(table io.Writer, edges []api.Edge) {
	for _, e := range edges {
		printRow(table, e.Start, e.Relation, e.End, e.Source, e.Weight)
	}
}

func (a *app) wordsCommand() *cobra.Command {
	var q api.WordQuery
	var prefix bool
	cmd := &cobra.Command{
		Use:   "words WORD",
		Short: "List the senses of a word, or of the words that start with it",
		Args:  argCount(1, 1),
		RunE: a.withKnowledge(func(cmd *cobra.Command, g *kb.Graph, args []string) error {
			if q.Word = args[0]; prefix {
				q.Word, q.Prefix = "", args[0]
			}
			page, err := lookup.Words(g, q)
			if err != nil {
				return err
			}
			return a.printAnswer(cmd, page, len(page.Words) > 0, page.Next, func(table io.Writer) {
				for _, w := range page.Words {
					for _, c := range w.Senses {
						printRow(table, w.Word, c.ID, summarize(c))
					}
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&prefix, "prefix", false, "take WORD as the start of a word")
	cmd.Flags().StringVar(&q.POS, "pos", "", "only this `part` of speech: noun, verb, adjective or adverb")
	pageFlags(cmd, &q.Page)
	return cmd
}

func (a *app) conceptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "concept CONCEPT",
		Short: "Describe a concept, given by its id or as a word's first sense",
		Args:  argCount(1, 1),
		RunE: a.withKnowledge(func(cmd *cobra.Command, g *kb.Graph, args []string) error {
			c, err := lookup.Concept(g, args[0])
			if err != nil {
				return err
			}
			return a.printAnswer(cmd, c, true, "", func(table io.Writer) {
				for _, row := range [][2]string{
					{"id", c.ID}, {"words", strings.Join(c.Words, ", ")}, {"class", c.LexFile},
					{"parents", strings.Join(c.Parents, ", ")}, {"gloss", c.Gloss},
				} {
					if row[1] != "" {
						printRow(table, row[0], row[1])
					}
				}
			})
		}),
	}
}

func (a *app) relativesCommand(walk lookup.Walk) *cobra.Command {
	var p api.Page
	cmd := &cobra.Command{
		Use:   string(walk.Kinship) + " CONCEPT",
		Short: walk.Summary,
		Args:  argCount(1, 1),
		RunE: a.withKnowledge(func(cmd *cobra.Command, g *kb.Graph, args []string) error {
			page, err := walk.Relatives(g, args[0], p)
			if err != nil {
				return err
			}
			if page.Of != args[0] && !a.json {
				cmd.PrintErrf("taking %s as %s\n", printable(args[0]), printable(page.Of))
			}
			return a.printAnswer(cmd, page, len(page.Relatives) > 0, page.Next, func(table io.Writer) {
				for _, r := range page.Relatives {
					printRow(table, r.Distance, r.ID, summarize(r.Concept))
				}
			})
		}),
	}
	pageFlags(cmd, &p)
	return cmd
}

func (a *app) edgesCommand() *cobra.Command {
	var q api.EdgeQuery
	cmd := &cobra.Command{
		Use:     "edges",
		Short:   "List edges by start, relation and end",
		Example: "  kbd query edges --start chair --relations UsedFor,AtLocation",
		Args:    argCount(0, 0),
		RunE: a.withKnowledge(func(cmd *cobra.Command, g *kb.Graph, _ []string) error {
			page, err := lookup.Edges(g, q)
			if err != nil {
				return err
			}
			return a.printAnswer(cmd, page, len(page.Edges) > 0, page.Next, func(table io.Writer) { printEdges(table, page.Edges) })
		}),
	}
	edgeFlags(cmd, &q)
	pageFlags(cmd, &q.Page)
	return cmd
}

func (a *app) pathCommand() *cobra.Command {
	var relations []string
	cmd := &cobra.Command{
		Use:   "path FROM TO",
		Short: "Find a shortest chain of edges between two words or concepts",
		Args:  argCount(2, 2),
		RunE: a.withKnowledge(func(cmd *cobra.Command, g *kb.Graph, args []string) error {
			path, err := lookup.Path(cmd.Context(), g, api.PathQuery{From: args[0], To: args[1], Relations: relations})
			if err != nil {
				return err
			}
			return a.printAnswer(cmd, path, path.Found, "", func(table io.Writer) {
				if printEdges(table, path.Edges); path.Found && len(path.Edges) == 0 {
					fmt.Fprintf(table, "%s and %s can mean the same\n", printable(args[0]), printable(args[1]))
				}
			})
		}),
	}
	cmd.Flags().StringSliceVar(&relations, "relations", nil, "follow these `relations`, or \"any\" (default IsA,InstanceOf)")
	return cmd
}
