package assetlist

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/kbd/kbd/internal/textfile"
)

const (
	// MaxBytes is the size of the largest list.
	MaxBytes = 64 << 20
	maxLine  = 64 << 10
	maxName  = 4 << 10
)

// Parse reads a list of names: one a line, or a column of a spreadsheet's CSV or
// TSV. It skips blank lines and a header. column is the heading or number of the
// names, and may be empty. The file's name is for errors, and its extension marks a table.
func Parse(file string, data []byte, column string) ([]string, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, fmt.Errorf("%s: this is a workbook or an archive; save the sheet as CSV UTF-8", file)
	}
	var l list
	text, err := textfile.Plain(data, maxLine)
	if err == nil {
		if t, ok := findTable(file, text, column); ok {
			err = t.read(&l)
		} else {
			err = l.readLines(text)
		}
	}
	if _, placed := errors.AsType[*textfile.Error](err); placed {
		return nil, fmt.Errorf("%s:%w", file, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return l, nil
}

type list []string

func errorAt(line int, format string, args ...any) error {
	return &textfile.Error{Line: line, Column: 1, Message: fmt.Sprintf(format, args...)}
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

// longListing starts what dir writes in PowerShell and cmd, and ls -l.
var longListing = regexp.MustCompile(`^(Mode +LastWriteTime |Volume Serial Number is |[-d]([-r][-w][-xs]){3}\S? +\d+ )`)

func (l *list) readLines(text string) error {
	number, headed := 0, false
	for line := range strings.SplitSeq(text, "\n") {
		number++
		switch line = unquote(strings.TrimSpace(line)); {
		case line == "":
		case len(*l) < headerRows && longListing.MatchString(line):
			return errorAt(number, "this is a folder's listing with dates and sizes; give the folder itself, or list the names alone")
		case len(*l) == 0 && !headed && headingRank(line, true) >= 0:
			headed = true
		case len(*l) == 0 && headed && strings.Trim(line, "-") == "": // PowerShell underlines its header.
		default:
			if err := l.add(number, line); err != nil {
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
