package bench

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/base/textfile"
)

var labels = flag.String("labels", "", "a `folder` of .tsv files of labelled names, for BenchmarkScores")

// heldOut reports whether a name is in the third that is kept from tuning: its hash is a multiple of three.
func heldOut(name string) bool {
	sum := 0
	for _, b := range sha256.Sum256([]byte(strings.ToLower(name))) {
		sum += int(b) // Every power of 256 leaves 1.
	}
	return sum%3 == 0
}

// BenchmarkScores scores kbd suggest on the held-out names of each file. A file's header is
// "name affordance label" or "name goal label", with labels of 0 or 1, or else "name synset",
// with a row for each sense that is accepted. KBD_DATA chooses the knowledge.
func BenchmarkScores(b *testing.B) {
	if *labels == "" {
		b.Skip("this needs -labels")
	}
	for _, path := range must(filepath.Glob(filepath.Join(*labels, "*.tsv"))) {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".tsv"), func(b *testing.B) {
			var rows [][]string
			for line := range strings.Lines(string(textfile.Decode(must(os.ReadFile(path))))) {
				rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
			}
			column := rows[0][1]
			rows = slices.DeleteFunc(rows[1:], func(row []string) bool { return !heldOut(row[0]) })
			var said map[[2]string]bool
			for b.Loop() {
				said = suggest(b, column, rows)
			}
			var hits, mistakes float64
			for _, row := range rows {
				truth, suggested := column == "synset" || row[2] == "1", said[[2]string(row)]
				if truth != suggested {
					mistakes++
				} else if truth {
					hits++
				}
			}
			if b.ReportMetric(0, "ns/op"); column == "synset" {
				b.ReportMetric(hits/float64(len(distinct(rows, 0))), "right")
			} else {
				b.ReportMetric(2*hits/(2*hits+mistakes), "F1")
			}
		})
	}
}

func distinct(rows [][]string, column int) (cells []string) {
	for _, row := range rows {
		cells = append(cells, row[column])
	}
	slices.Sort(cells)
	return slices.Compact(cells)
}

// suggest gives each name paired with its sense, and with each verb that is suggested for it.
func suggest(b *testing.B, column string, rows [][]string) map[[2]string]bool {
	names, args := distinct(rows, 0), []string{"suggest", "--json", "--file", "-"}
	if flag := map[string]string{"affordance": "--actions", "goal": "--goals"}[column]; flag != "" {
		args = append(args, flag, strings.Join(distinct(rows, 1), ","))
	}
	answers := json.NewDecoder(kbd(b, strings.NewReader(strings.Join(names, "\n")), args...))
	said := map[[2]string]bool{}
	for _, name := range names {
		var s api.Suggestion
		if err := answers.Decode(&s); err != nil {
			b.Fatalf("the answer about %q: %v", name, err)
		}
		if s.Concept != nil {
			said[[2]string{name, s.Concept.ID}] = true
		}
		for _, a := range s.Affordances {
			said[[2]string{name, a.Action}] = a.Suggested
		}
		for _, g := range s.Goals {
			said[[2]string{name, g.Goal}] = g.Suggested
		}
	}
	return said
}
