package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/internal/base/wholefile"
	"github.com/kbd/kbd/world"
)

type generateFlags struct {
	generate.Options
	output, from, room, library string
	force                       bool
}

func (a *app) generateCommand() *cobra.Command {
	var f generateFlags
	var people int
	cmd := &cobra.Command{
		Use:   "generate [KIT…]",
		Short: "Lay out a living place from a kit of assets",
		Long: `Lay out a living place from a kit of assets: rooms, furniture, streets and people.
A KIT is a folder of models or a file that lists names; with none, built-in names are
used. With --from, it furnishes one --room of a level, or applies a --filter to it.
The exit code is 1 if the planner finds that someone can't live there.

How it goes about it:

  Measure  glTF, GLB and OBJ files give sizes and pivots, and anything else is as large as such
           things usually are. A damaged file is named and left out. A folder's scale comes
           from its chairs and doors. A seat's or a bed's highest side is its back. Oversized
           small things are shrunk, and a name is read again if the size contradicts it.
  Plan     Each room is as large as its furniture needs. A place without beds gets lodgings next
           door, unless --people is 0. A settlement gets streets, a square, homes and workplaces,
           first those of which the kit has a model. A kit with candles, anvils or shields and
           no appliances is old, as is a place called medieval, western or the like: its town
           has a village's trades, and its placeholders are of that age.
  Build    Walls, windows, doorways and floors are the kit's plainest pieces, stretched to fit.
  Furnish  Each room gets what its place lists, and then what the suggester says belongs there.
           A prop whose name is read with doubt is used once at most, and no character is a prop.
           With --room, what is there counts, and each need is met once before any extras.
  Cast     A character whose trade is among the roles keeps it, and the other roles go to those
           who are left. Each owns a bed: a patient in a ward, and a prisoner in a cell.

It reports stand-ins, placeholders, and up to 40 assets that a new level leaves unused. With no
--place it takes what the kit suits best, or a home if nobody could live in that.`,
		Example: "  kbd generate --place village -o village.yaml\n  kbd generate --place tavern --people 12 --filter night -o tavern.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("people") {
				f.People = &people
			}
			if err := f.check(a.json); err != nil {
				return err
			}
			assets, err := readKits(cmd, args)
			if err == nil {
				f.Assets, err = measure(cmd, assets)
			}
			if err != nil {
				return err
			}
			l, err := a.generate(cmd, &f)
			if err != nil {
				return err
			}
			return a.saveLevel(cmd, f.output, l)
		},
	}
	cmd.Flags().StringVar(&f.Place, "place", "", "any `word` for a room, a building or a settlement (default what the kit suits best)")
	cmd.Flags().IntVar(&people, "people", 0, "the `number` of people (default what is usual for the place)")
	cmd.Flags().Uint64Var(&f.Seed, "seed", 0, "the same `number` gives the same level")
	cmd.Flags().StringSliceVar(&f.Filters, "filter", nil, "finish it for these `occasions`: abandoned, after_feast, feast, night")
	cmd.Flags().StringVar(&f.from, "from", "", "start from the level in this world `file`")
	cmd.Flags().StringVar(&f.room, "room", "", "furnish the space of this `id`, in the level that --from names")
	cmd.Flags().StringVar(&f.library, "library", "", "a world `file` with your own placements, places, filters and kinds, which the level then includes")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write to this world `file` (default standard output)")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace the output if it exists")
	cmd.MarkFlagsMutuallyExclusive("from", "library")
	correctionsFlag(cmd)
	return cmd
}

func (f *generateFlags) check(asJSON bool) error {
	switch {
	case f.room != "" && f.from == "":
		return errors.New("--room is in the level that --from names")
	case asJSON && f.output == "":
		return errors.New("--json tells what became of a world file; name it with --output")
	case namesJSON(f.output) != namesJSON(f.from) && f.output != "":
		return fmt.Errorf("%s: a new level is YAML, and a changed one is as it was; 'kbd bake' writes JSON", f.output)
	case f.library != "" && sameFile(f.output, f.library):
		return fmt.Errorf("%s is the library; choose another --output", f.output)
	}
	return mayWrite(f.output, f.force)
}

// openLevel reads a world file, and its text.
func openLevel(path string) ([]byte, *world.File, error) {
	text, file, err := openOutput(path)
	if err == nil && file == nil && path != "" {
		err = fmt.Errorf("%s: no such file, or an empty one", path)
	}
	return text, file, err
}

func (a *app) generate(cmd *cobra.Command, f *generateFlags) (*generate.Level, error) {
	text, file, err := openLevel(cmp.Or(f.from, f.library))
	if err != nil {
		return nil, err
	}
	if f.library != "" {
		include, err := relativePath(filepath.Dir(f.output), f.library)
		if f.Include = []string{include}; err != nil {
			return nil, err
		}
	}
	library := cmp.Or(file, &world.File{}).WithStd()
	corrections, err := a.corrections(cmd)
	if err != nil {
		return nil, err
	}
	graph, err := a.openKnowledge()
	if err != nil {
		return nil, err
	}
	defer graph.Close()
	suggester, err := affordance.New(graph, library, affordance.Options{Corrections: corrections})
	if err != nil {
		return nil, err
	}
	g, err := generate.New(graph, suggester, library)
	if err != nil {
		return nil, err
	} else if f.from != "" {
		return g.Change(text, file, f.room, f.Options)
	}
	return g.Generate(cmd.Context(), f.Options)
}

// relativePath gives the path from a folder to a file, with slashes.
func relativePath(folder, file string) (string, error) {
	from, err := filepath.Abs(folder)
	to, toErr := filepath.Abs(file)
	if err = cmp.Or(err, toErr); err == nil {
		to, err = filepath.Rel(from, to)
	}
	return filepath.ToSlash(to), err
}

// saveLevel writes a level, and tells what is in it.
func (a *app) saveLevel(cmd *cobra.Command, output string, l *generate.Level) (err error) {
	out := cmd.OutOrStdout()
	if output == "" {
		err, out = writeBytes(l.Text)(out), cmd.ErrOrStderr()
	} else {
		err = wholefile.Write(output, 0o666, func(f *os.File) error { return writeBytes(l.Text)(f) })
	}
	if err == nil && a.json {
		list := func(items []string) []string { return append([]string{}, items...) }
		err = printJSON(out, struct {
			api.Layout
			Text string `json:"text,omitempty"`
		}{Layout: api.Layout{
			Place: l.Place, Rooms: l.Rooms, Things: l.Things, People: l.People,
			Placeholders: list(l.Placeholders), Notes: list(l.Notes), Livable: len(l.Unmet) == 0, Unmet: list(l.Unmet),
		}})
	} else if err == nil {
		printLevel(out, cmp.Or(output, "the level"), l)
	}
	if err == nil && len(l.Unmet) > 0 {
		return errNo
	}
	return err
}

func printLevel(out io.Writer, name string, l *generate.Level) {
	if l.Rooms > 0 || l.People > 0 {
		fmt.Fprintf(out, "%s: %s, with %s, %s and %s\n", printable(name), printable(l.Place), howMany(l.Rooms, "room", "rooms"), howMany(l.Things, "thing", "things"), howMany(l.People, "person", "people"))
	} else {
		fmt.Fprintf(out, "%s: %s added\n", printable(name), howMany(l.Things, "thing", "things"))
	}
	if len(l.Placeholders) > 0 {
		fmt.Fprintln(out, "placeholders stand for what the kit lacks:", printable(strings.Join(l.Placeholders, ", ")))
	}
	for _, line := range l.Notes {
		fmt.Fprintln(out, printable(line))
	}
	for _, line := range l.Unmet {
		fmt.Fprintln(out, "not livable:", printable(line))
	}
	if l.People > 0 && len(l.Unmet) == 0 {
		fmt.Fprintln(out, "livable: everyone can eat, drink, sleep and work")
	}
}

func howMany(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", several)
}
