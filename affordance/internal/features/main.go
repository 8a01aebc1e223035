// Command features prints what the suggester knows of verbs for names, so that tools/train can fit its weights.
//
// Each line of its input has a name and then verbs, parted by tabs, with + before a goal. Each line of its output is a
// JSON list with the case and the features of each verb, or null for an unknown name. Its argument, if it has one, is
// a data folder.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
	"strings"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/corrections"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/affordance/internal/scoring"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	graph := kb.Builtin()
	if len(os.Args) > 1 {
		graph = must(kb.Open(os.Args[1], kb.OpenOptions{}))
		defer graph.Close()
	}
	lib := must(library.Compile(graph.Taxonomy(), world.Std()))
	verbs, words := library.NewResolver(lib), lexicon.New(lib, lexicon.Overrides{})
	sources := evidence.NewGatherer(graph, lib, words)
	reader := reading.NewReader(lib, words, nil)
	assets := asset.NewIdentifier(lib, reader, corrections.NewIndex(nil, lib, verbs, reader, &world.Problems{}))
	scorer := scoring.NewScorer(lib, verbs, sources)

	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fields := strings.Split(lines.Text(), "\t")
		a := must(assets.Identify(fields[0], "", nil))
		var rows [][2]any
		for _, field := range fields[1:] {
			if len(a.Reading.Meanings) == 0 {
				break
			}
			as := library.AsAction
			name, isGoal := strings.CutPrefix(field, "+")
			if isGoal {
				as = library.AsGoal
			}
			sort, features, err := scorer.Features(a, verbs.Resolve(name), as)
			rows = append(rows, [2]any{sort, must(features, err)})
		}
		must(os.Stdout.Write(append(must(json.Marshal(rows)), '\n')))
	}
}
