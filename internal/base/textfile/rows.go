package textfile

import (
	"bytes"
	"encoding/csv"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/base/diag"
)

// Rows is a file that people type a line at a time, or save from a spreadsheet:
// corrections, facts, a list of names or of keys.
type Rows struct{ File, Text string }

// A RowFormat says what a kind of file allows.
type RowFormat struct {
	// MaxLine is the most bytes in a line, without its comment.
	MaxLine int
	// Comments has all from a # to the end of its line left out, unchecked.
	Comments bool
}

// ReadRows decodes a file. It refuses, with a [diag.Problem], bytes that aren't text,
// control characters but the tab, and a line that is too long.
func ReadRows(file string, data []byte, format RowFormat) (Rows, error) {
	// Files that were joined have a mark at the start of each, and old ones can end with a control-Z.
	raw := Rows{file, strings.ReplaceAll(string(Decode(data)), "\ufeff", "")}
	var text strings.Builder
	var last diag.Pos
	for pos, line := range raw.All() {
		if line = strings.Trim(line, "\x1a"); format.Comments {
			line, _, _ = strings.Cut(line, "#")
		}
		if err := checkLine(pos, line, format.MaxLine); err != nil {
			return Rows{}, err
		}
		if last = pos; pos.Line > 1 {
			text.WriteByte('\n')
		}
		text.WriteString(line)
	}
	if endsInOtherEncoding(data) {
		return Rows{}, last.Errorf("the file is UTF-16, and lines were added to it in another encoding; retype them, and save the file as UTF-8")
	}
	return Rows{file, text.String()}, nil
}

// All yields each line with its place, blank ones too.
func (r Rows) All() iter.Seq2[diag.Pos, string] {
	return func(yield func(diag.Pos, string) bool) {
		pos := diag.Pos{File: r.File, Column: 1}
		for line := range strings.SplitSeq(r.Text, "\n") {
			if pos.Line++; !yield(pos, line) {
				return
			}
		}
	}
}

// CSV reads the text as a spreadsheet's rows, of any widths.
func (r Rows) CSV(separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(r.Text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// Cells reads a line as a spreadsheet's row, less the empty cells at its end.
func Cells(line string, separator rune) []string {
	r := Rows{Text: line}.CSV(separator)
	r.LazyQuotes = true
	cells, _ := r.Read() // With lazy quotes only an empty line fails, and has no cells.
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func checkLine(pos diag.Pos, line string, maxLine int) error {
	if len(line) > maxLine {
		return pos.Errorf("the line is longer than %s", Size(int64(maxLine)))
	}
	for _, r := range line {
		if r == utf8.RuneError || r == 0 {
			return pos.Errorf("%s", NotText)
		} else if unicode.IsControl(r) && r != '\t' {
			return pos.Errorf("control character %U is not allowed", r)
		}
		pos.Column++
	}
	return nil
}

// endsInOtherEncoding finds what `echo … >>` leaves of a file that PowerShell began. Read as
// UTF-16, its last line end would be a lone letter of Gurmukhi or Gujarati.
func endsInOtherEncoding(data []byte) bool {
	n := len(data)
	return n > 4 && bytes.HasPrefix(data, []byte("\xff\xfe")) && data[n-1] == '\n' && (data[n-2] == '\r' || data[n-3] != '\n' && data[n-3] != 0)
}
