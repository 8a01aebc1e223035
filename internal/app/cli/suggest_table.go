package cli

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/textfile"
)

// writeTable writes CSV for a spreadsheet: a row for each asset, and a column for each verb's score.
func writeTable(w io.Writer, suggestions []affordance.Suggestion) error {
	header := []string{"name", "kind", "concept", "kind of", "affords", "goals", "because"}
	fixed := len(header)
	rows := make([][]string, len(suggestions))
	for i, s := range suggestions {
		row := make([]string, fixed)
		var because []string
		judged := func(list *string, column, verb string, j affordance.Judgement) {
			at := slices.Index(header[fixed:], column) + fixed
			if at < fixed {
				at, header = len(header), append(header, column)
			}
			row = append(row, make([]string, max(0, at+1-len(row)))...)
			// A whole percentage reads the same in every locale.
			row[at] = strconv.FormatFloat(j.Score*100, 'f', 0, 64)
			if j.Suggested {
				*list = strings.TrimSpace(*list + " " + verb)
				because = append(because, verb+": "+strings.Join(j.Because, ", "))
			}
		}
		var concept affordance.Sense
		if s.Concept != nil {
			concept = *s.Concept
		}
		var affords, goals string
		for _, a := range s.Affordances {
			judged(&affords, a.Action+" %", a.Action, a.Judgement)
		}
		for _, g := range s.Goals {
			judged(&goals, "goal "+g.Goal+" %", g.Goal, g.Judgement)
		}
		copy(row, asText([]string{s.Name, string(s.Kind), concept.ID, concept.Parent, affords, goals, strings.Join(because, " | ")}))
		rows[i] = row
	}
	// Excel takes a file without a byte order mark for the system's code page.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	for i, row := range rows {
		rows[i] = append(row, make([]string, len(header)-len(row))...)
	}
	table := csv.NewWriter(w)
	table.UseCRLF = true
	return table.WriteAll(append([][]string{asText(header)}, rows...))
}

var (
	// A formula starts a cell, also in a locale that splits cells at semicolons.
	formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)
	// What a spreadsheet would turn into a number, a date or a truth value.
	valueLike = regexp.MustCompile(`(?i)^\s*([\d(.$][\d\s.,:/%$()+-]*(e[+-]?\d+)?|true|false|` +
		`(\d+[ /-]?)?(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|march|april|june|july)[ /-]?\d+)\s*$`)
)

// asText marks, in place, the cells that a spreadsheet would not take for text with an apostrophe.
// Control characters become escapes, since the table may be printed on a terminal.
func asText(cells []string) []string {
	for i, cell := range cells {
		cell = textfile.Printable(cell)
		if cells[i] = formulaStart.ReplaceAllString(cell, "$1'$2"); valueLike.MatchString(cell) {
			cells[i] = "'" + cell
		}
	}
	return cells
}
