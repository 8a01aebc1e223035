package cli

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/importers/conceptnet"
	"github.com/kbd/kbd/importers/wordnet"
	"github.com/kbd/kbd/internal/app/lookup"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/kb"
)

func (a *app) importCommand() *cobra.Command {
	return commandGroup("import", "Import knowledge into the data folder, or a level or serious-game XML into a world file",
		a.importWordNetCommand(), a.importConceptNetCommand(), a.importNQuadsCommand(), a.importLevelCommand(), a.importGameXMLCommand())
}

// An importJob is what the import commands have in common.
type importJob struct {
	*app
	options  kb.ImportOptions
	sha256   string
	dataDir  string
	progress *progressLine
}

func (a *app) importWordNetCommand() *cobra.Command {
	j := &importJob{app: a}
	var name string
	cmd := j.command("wordnet [PATH]", "Import WordNet, with its glosses, in place of the built-in one",
		`PATH is a folder, a zip, a tar.gz or a web address. Without it, kbd looks for a
local copy of the release, and else downloads it.

It looks in the current folder, in the data folder's downloads and in ~/Downloads, and for
3.0 also in $WNSEARCHDIR, $WNHOME, /usr/share/wordnet and ~/nltk_data. It downloads from:

  3.0   https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz
  3.1   https://wordnetcode.princeton.edu/wn3.1.dict.tar.gz
  oewn  https://en-word.net/static/english-wordnet-2025.zip

Ids stay those of 3.0. Synsets are matched by sense keys, words and neighbours. The id of a
merged concept leads to the one that absorbed it, a dropped concept is carried over, and a new
one is numbered after 3.0's senses of its word. A word's senses come in the order of the
imported release. A copy without sense counts or exception lists gets 3.0's.`)
	cmd.Flags().StringVar(&name, "release", "3.0", "without a PATH, the `release` to find or download: 3.0, 3.1 or oewn")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, ok := wordNetReleases[strings.ToLower(name)]
		if !ok {
			return fmt.Errorf("--release is %q, want one of %s", name, strings.Join(slices.Sorted(maps.Keys(wordNetReleases)), ", "))
		}
		return j.run(cmd, args, r, func(path string) (kb.Report, error) {
			return wordnet.Import(cmd.Context(), j.dataDir, path, wordnet.Options{Progress: j.options.Progress})
		})
	}
	return cmd
}

func (a *app) importConceptNetCommand() *cobra.Command {
	j := &importJob{app: a}
	var options conceptnet.Options
	cmd := j.command("conceptnet [PATH]", "Import ConceptNet's assertions",
		`PATH is the dump, plain or gzipped, or its web address. Without it, kbd looks for
a local copy of release 5.7, and else downloads it (498 MB).

It looks in the current folder, in the data folder's downloads and in ~/Downloads, and downloads
https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz

Of an edge, kbd stores the ends with their senses, the relation, the weight and the dataset, and
drops the contributors and the surface text. Terms are stored in lower case, with composed accents.`)
	j.rowFlags(cmd)
	cmd.Flags().StringSliceVar(&options.Languages, "languages", []string{"en"}, "keep edges with both ends in these `languages`, or \"all\"")
	cmd.Flags().StringSliceVar(&options.Relations, "relations", nil, "keep only these `relations` (default all but ExternalURL)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return j.run(cmd, args, conceptNetRelease, func(path string) (kb.Report, error) {
			options.ImportOptions = j.options
			return conceptnet.Import(cmd.Context(), j.dataDir, path, options)
		})
	}
	return cmd
}

func (a *app) importNQuadsCommand() *cobra.Command {
	j := &importJob{app: a}
	var source string
	cmd := j.command("nquads PATH", "Import N-Quads or N-Triples, from kbd or from another tool",
		`PATH is a file, plain or gzipped, or its web address.

Edges that kbd exported go back into their sources, and exported facts into imported-facts. Part
of WordNet can't replace the whole, and needs another name from --source. Quads from other tools
are exported again with the same terms, datatypes, languages and graphs. A blank node's label gets
a suffix that stands for the file's statements, so _:b0 in two files is two nodes. --strict also
refuses relative IRIs and labels with colons, which N-Quads forbids.`)
	cmd.Args = argCount(1, 1)
	j.rowFlags(cmd)
	cmd.Flags().StringVar(&source, "source", "", "the source's `name` (default what kbd exported, else the file's)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return j.run(cmd, args, release{}, func(path string) (kb.Report, error) {
			return kb.ImportNQuads(cmd.Context(), j.dataDir, path, kb.NQuadsOptions{ImportOptions: j.options, Source: source})
		})
	}
	return cmd
}

func (j *importJob) command(use, short, long string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Long: short + ".\n\n" + long, Args: argCount(0, 1)}
	cmd.Flags().StringVar(&j.sha256, "sha256", "", "refuse the file unless it has this `checksum`")
	return cmd
}

func (j *importJob) rowFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&j.options.Replace, "replace", false, "drop what the source held before, instead of adding to it")
	cmd.Flags().BoolVar(&j.options.Strict, "strict", false, "fail on the first bad row, instead of counting a few")
}

func (j *importJob) run(cmd *cobra.Command, args []string, r release, from func(path string) (kb.Report, error)) (err error) {
	if sum, err := hex.DecodeString(j.sha256); err != nil || len(sum) != 0 && len(sum) != 32 {
		return fmt.Errorf("--sha256 is %q, want 64 hexadecimal digits", j.sha256)
	}
	if j.dataDir, err = j.app.dataDir(); err != nil {
		return err
	}
	j.progress = newProgressLine(cmd.ErrOrStderr())
	j.options.Progress = j.progress.update
	var report kb.Report
	path, fetched, err := j.obtain(cmd, args, r)
	if err == nil {
		report, err = from(path)
	}
	j.progress.clear()
	switch {
	case errors.Is(err, context.Canceled) || err != nil && cmd.Context().Err() != nil:
		return errors.New("interrupted: nothing was imported")
	case err != nil && fetched:
		return fmt.Errorf("%w\nto download the file afresh, delete %s", err, path)
	case err != nil:
		return err
	}
	return j.print(cmd, report)
}

func (j *importJob) print(cmd *cobra.Command, report kb.Report) error {
	out := cmd.OutOrStdout()
	if j.json {
		return printJSON(out, struct {
			Sources  []api.Source `json:"sources"`
			Changed  bool         `json:"changed"`
			BadRows  int64        `json:"bad_rows"`
			Problems []string     `json:"problems"`
		}{lookup.Sources(report.Sources).Sources, report.Changed, report.BadRows, append([]string{}, report.Problems...)})
	}
	for _, problem := range report.Problems {
		cmd.PrintErrln(textfile.Printable(problem))
	}
	if report.BadRows > 0 {
		fmt.Fprintf(out, "bad rows left out: %d\n", report.BadRows)
	}
	if !report.Changed {
		fmt.Fprintln(out, "nothing new: all of it had been imported before")
	}
	for _, s := range report.Sources {
		if fmt.Fprintf(out, "%s has %d edges", s.Name, s.Edges); s.Release != "" {
			fmt.Fprintf(out, " (%s)", textfile.Printable(s.Release))
		}
		if fmt.Fprintln(out); s.Name == conceptnet.Source {
			fmt.Fprintln(out, "ConceptNet is by the Commonsense Computing Initiative, under CC BY-SA 4.0: see https://conceptnet.io")
		}
	}
	return nil
}
