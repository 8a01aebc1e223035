package assetlist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kbd/kbd/internal/base/diag"
	"github.com/kbd/kbd/internal/base/textfile"
)

const (
	// MaxBytes is the size of the largest list.
	MaxBytes = 64 << 20
	maxLine  = 64 << 10
	maxName  = 4 << 10
	// maxLines bounds the time that empty rows take. A spreadsheet has at most 2²⁰ rows.
	maxLines = 4_000_000
)

// Parse reads a list of names: one a line, or a column of a spreadsheet's CSV or
// TSV. It skips blank lines and a header. column is the heading or number of the
// names, and may be empty. The file's name is for errors, and its extension marks a table.
func Parse(file string, data []byte, column string) ([]string, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, fmt.Errorf("%s: this is a workbook or an archive; save the sheet as CSV UTF-8", file)
	}
	if bytes.HasPrefix(data, []byte(`{\rtf`)) {
		return nil, fmt.Errorf("%s: this is rich text; save it as plain text", file)
	}
	var l list
	rows, err := textfile.ReadRows(file, data, textfile.RowFormat{MaxLine: maxLine})
	text := rows.Text
	if strings.Count(text, "\n") > maxLines {
		err = fmt.Errorf("there are more than %d lines; split the list, or delete its empty rows", maxLines)
	}
	format := strings.TrimPrefix(filepath.Ext(file), ".")
	if err == nil {
		text, format, err = unfence(text, format)
	}
	if err == nil {
		if start := strings.TrimSpace(text); strings.IndexAny(start, "[{") == 0 && json.Valid([]byte(start)) {
			err = l.readJSON(text)
		} else if t, ok := findTable(strings.ToLower(format), text, column); ok {
			err = t.read(&l)
		} else {
			err = l.readLines(text)
		}
	}
	if problem, placed := errors.AsType[diag.Problem](err); placed {
		problem.Pos.File = file
		return nil, problem
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return l, nil
}

// fence matches a line that opens or closes a block of code in Markdown, and its language.
var fence = regexp.MustCompile("^\\s*(?:`{3,}|~{3,})\\s*(\\w*)[^`~]*$")

// unfence empties the lines of Markdown fences, so that the others keep their numbers.
// A fence's language, as in ```csv, says what format the text has, as an extension does.
func unfence(text, format string) (string, string, error) {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return text, format, nil
	}
	var inner strings.Builder
	number, fences, firstOutside := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		if match := fence.FindStringSubmatch(line); match != nil {
			if fences, line = fences+1, "\n"; strings.EqualFold(match[1], "csv") || strings.EqualFold(match[1], "tsv") {
				format = match[1]
			}
		} else if fences%2 == 0 && firstOutside == 0 && strings.TrimSpace(line) != "" {
			firstOutside = number
		}
		inner.WriteString(line)
	}
	// A single fence is what is left when a block is copied without its other end.
	if fences > 1 && firstOutside > 0 {
		return "", "", errorAt(firstOutside, "the list has a Markdown fence, so delete all that lies outside it")
	}
	return inner.String(), format, nil
}

type list []string

// errorAt leaves the file's name to [Parse].
func errorAt(line int, format string, args ...any) error {
	return diag.Pos{Line: line, Column: 1}.Errorf(format, args...)
}

func (l *list) add(line int, name string) error {
	switch name = strings.TrimSpace(name); {
	case name == "":
	case len(name) > maxName:
		return errorAt(line, "the name is longer than %s", textfile.Size(maxName))
	case strings.Contains(name, "\n"):
		return errorAt(line, "the name %.40q has a line break in it", name)
	case len(*l) == maxNames:
		return errorAt(line, "there are more than %d names; split the list", maxNames)
	default:
		*l = append(*l, name)
	}
	return nil
}

// readJSON reads a list of strings, one by one so that the limit on names bounds the memory.
func (l *list) readJSON(text string) error {
	d := json.NewDecoder(strings.NewReader(text))
	start, _ := d.Token() // The text is valid.
	for line, counted := 1, 0; d.More(); {
		token, _ := d.Token()
		end := int(d.InputOffset())
		line, counted = line+strings.Count(text[counted:end], "\n"), end
		name, ok := token.(string)
		if !ok || start != json.Delim('[') {
			return errorAt(line, `this is JSON, and no list of names such as ["chair", "table"]`)
		}
		if textfile.Printable(name) != name {
			return errorAt(line, "the name %.40q has a character that is not text", name)
		}
		if err := l.add(line, strings.ReplaceAll(name, "\ufeff", "")); err != nil {
			return err
		}
	}
	return nil
}

// longListing starts what dir writes in PowerShell and cmd, and ls -l, or underlines PowerShell's columns.
var longListing = regexp.MustCompile(`^(Mode +LastWriteTime |-{2,} +-{2,}|Volume Serial Number is |[-d]([-r][-w][-xs]){3}\S? +\d+ )`)

func (l *list) readLines(text string) error {
	if only := strings.TrimSpace(text); !strings.Contains(only, "\n") && unquote(only) == only && max(strings.Count(only, ","), strings.Count(only, ";")) > 1 {
		return errorAt(1, "this looks like several names on one line; write one a line, or put the one name in quotes")
	}
	headed := false
	for pos, line := range (textfile.Rows{Text: text}).All() {
		switch line = unquote(strings.TrimSpace(line)); {
		case line == "":
		case len(*l) < headerRows && longListing.MatchString(line):
			return pos.Errorf("this is a folder's listing with dates and sizes; give the folder itself, or list the names alone")
		case len(*l) == 0 && !headed && headingRank(line, true) >= 0:
			headed = true
		case len(*l) == 0 && headed && strings.Trim(line, "-") == "": // PowerShell underlines its header.
		default:
			if err := l.add(pos.Line, line); err != nil {
				return err
			}
		}
	}
	return nil
}

// unquote undoes the quotes of a spreadsheet's only column, and of Windows' "Copy as path".
func unquote(line string) string {
	if n := len(line); n > 2 && line[0] == '"' && line[n-1] == '"' && !strings.Contains(strings.ReplaceAll(line[1:n-1], `""`, ""), `"`) {
		return strings.ReplaceAll(line[1:n-1], `""`, `"`)
	}
	return line
}
