package assetlist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
)

// headerRows is how many rows may hold the header, below a title and notes.
const headerRows = 10

// headings are what a column of names is called, the surest first. Those from
// "file" on could also be an asset, and so head no list of one column.
var headings = strings.Fields(`name names assetname assetnames filename filenames prefabname modelname meshname objectname itemname
	assetpath filepath fullname asset assets prefabs file path prefab model mesh object item`)

// headingKey ignores case, accents' form, spaces and punctuation.
func headingKey(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(cell))
}

// headingRank is a cell's place among the headings, or -1.
func headingRank(cell string, alone bool) int {
	rank := slices.Index(headings, headingKey(cell))
	if alone && rank >= slices.Index(headings, "file") {
		return -1
	}
	return rank
}

// A table is text in columns.
type table struct {
	text   string
	comma  rune
	column string // As the user gave it.
	// header is the line of the headings, or 0, at is the column of the names, or -1, and width the header's.
	header, at, width int
	headings          []string
}

// markdownRule is the line below the header of a table in Markdown.
var markdownRule = regexp.MustCompile(`(?m)^\|( *:?-+:? *\|)+ *$`)

// findTable reports whether text has columns. A comma alone doesn't say so, since names have them too.
func findTable(format, text, column string) (table, bool) {
	t := table{text: text, column: column, at: -1}
	commas := "\t;,"
	if first, _, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n"); len(first) == len("sep=;") && strings.EqualFold(first[:4], "sep=") && strings.Contains("\t;,|", first[4:]) {
		commas, t.text = first[4:], strings.Replace(text, first, "", 1) // Excel's hint.
	}
	if rule := markdownRule.FindStringIndex(text[:min(len(text), maxLine)]); rule != nil {
		commas, t.text = "|", text[:rule[0]]+text[rule[1]:]
	}
	declared := column != "" || len(commas) == 1 || format == "csv" || format == "tsv"
	if format == "tsv" && len(commas) > 1 {
		commas = "\t"
	}
	var best table
	bestWidth := -1
	for _, t.comma = range commas {
		rows, lines := t.firstRows()
		if t.findHeader(rows, lines, declared) {
			return t, true
		}
		if width := t.leastWidth(rows, declared); width > bestWidth {
			best, bestWidth = t, width
		}
	}
	if bestWidth < 2 && declared {
		// A spreadsheet quotes the commas in its only column, but not the semicolons.
		best.comma = rune(commas[len(commas)-1])
	}
	return best, declared || bestWidth > 1
}

func filled(row []string) (n int) {
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// firstRows returns the rows, bar empty ones, that may hold the header, and their lines.
func (t *table) firstRows() (rows [][]string, lines []int) {
	r := textfile.Rows{Text: t.text}.CSV(t.comma)
	r.LazyQuotes = true // Mistakes are named later, once the separator is known.
	for len(rows) < headerRows {
		row, err := r.Read()
		if err != nil {
			break
		}
		if filled(row) > 0 {
			line, _ := r.FieldPos(0)
			rows, lines = append(rows, row), append(lines, line)
		}
	}
	return rows, lines
}

// findHeader looks for the names' heading in a row of several cells, below rows of fewer.
func (t *table) findHeader(rows [][]string, lines []int, declared bool) bool {
	widest := 0
	for i, row := range rows {
		at, bestRank := -1, len(headings)
		for k, cell := range row {
			rank := headingRank(cell, filled(row) == 1)
			if t.column != "" && t.number() == 0 {
				rank = slices.Index([]string{headingKey(t.column)}, headingKey(cell))
			}
			if rank >= 0 && rank < bestRank {
				at, bestRank = k, rank
			}
		}
		// In a plain list, "model, wooden" is a name.
		sure := declared || t.comma == '\t' || at >= 0 && headingRank(row[at], true) >= 0
		below := i+1 == len(rows) || len(rows[i+1]) > 1 || declared
		if at >= 0 && len(row) > 1 && filled(row) > widest && sure && below {
			t.header, t.at, t.width, t.headings = lines[i], at, len(row), row
			return true
		}
		widest = max(widest, filled(row))
	}
	return false
}

// leastWidth is how many columns the separator surely makes of these rows.
func (t *table) leastWidth(rows [][]string, declared bool) int {
	width := 0
	for i, row := range rows {
		switch {
		case t.comma == '\t' && filled(row) > 1:
			return maxLine // No name has a tab in it.
		case i == 0 || len(row) < width:
			width = len(row)
		}
	}
	// Prose has a space after its commas.
	if !declared && (t.comma == '\t' || len(rows) < 2 || strings.Contains(t.text, string(t.comma)+" ")) {
		return 1
	}
	return width
}

// number is the column's number if the user gave one, else 0.
func (t *table) number() int {
	n, _ := strconv.ParseUint(t.column, 10, 31)
	return int(n)
}

func (t *table) read(l *list) error {
	if t.number() > 0 {
		t.at = t.number() - 1
	}
	r := textfile.Rows{Text: t.text}.CSV(t.comma)
	r.ReuseRecord = true
	for first := t.header == 0; ; {
		row, err := r.Read()
		if wrong, ok := errors.AsType[*csv.ParseError](err); ok {
			return errorAt(wrong.StartLine, `a quote is out of place or not closed; put the cell in quotes, and write those in it twice`)
		} else if errors.Is(err, io.EOF) {
			break
		}
		line, _ := r.FieldPos(0)
		// Exports that were joined have the header again.
		if line <= t.header || filled(row) == 0 || slices.Equal(row, t.headings) {
			continue
		}
		name, err := t.cell(line, row)
		if err != nil {
			return err
		}
		if first {
			first = false
			if skip, err := t.startsWithHeading(line, name); err != nil {
				return err
			} else if skip {
				continue
			}
		}
		if err := l.add(line, name); err != nil {
			return err
		}
	}
	if len(*l) == 0 && t.number() > 0 {
		return fmt.Errorf("there are no names in column %d", t.number())
	}
	return nil
}

// cell picks a row's name. With no heading and no number, only one column may be filled.
func (t *table) cell(line int, row []string) (string, error) {
	if t.header == 0 && t.number() == 0 {
		if t.at < 0 {
			t.at = slices.IndexFunc(row, func(cell string) bool { return strings.TrimSpace(cell) != "" })
		}
		if filled(row) > 1 || t.at >= len(row) || strings.TrimSpace(row[t.at]) == "" {
			if t.column != "" {
				return "", errorAt(line, "no column is headed %q", t.column)
			}
			return "", errorAt(line, `there are several columns, split at %q, and none is headed "name"; give its heading or number with --column`, t.comma)
		}
	}
	if t.header > 0 && len(row) > t.width && filled(row[t.width:]) > 0 {
		return "", errorAt(line, "the row has %d cells and the header %d; put a cell with a %q in it in quotes", len(row), t.width, t.comma)
	}
	if t.at >= len(row) {
		return "", nil
	}
	return row[t.at], nil
}

// startsWithHeading judges the first name of a table in which no row of headings was found.
func (t *table) startsWithHeading(line int, name string) (bool, error) {
	if t.column == "" || t.number() > 0 {
		return headingRank(name, true) >= 0, nil
	}
	if headingKey(name) != headingKey(t.column) {
		return false, errorAt(line, "no column is headed %q", t.column)
	}
	return true, nil
}
