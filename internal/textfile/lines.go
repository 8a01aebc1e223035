package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a fault at a place in a text. Lines and columns count from 1.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Plain decodes a file that people type a line at a time. It refuses, with an
// [*Error], bytes that aren't text, control characters but the tab, and a line
// of more than maxLine bytes.
func Plain(data []byte, maxLine int) (string, error) {
	// Old files can end with a control-Z, and files that were joined have a mark at the start of each.
	text := strings.ReplaceAll(string(bytes.TrimSuffix(Decode(data), []byte("\x1a"))), "\ufeff", "")
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		if len(line) > maxLine {
			return "", &Error{number, 1, "the line is longer than " + Size(int64(maxLine))}
		}
		for at, r := range line {
			if r == utf8.RuneError || unicode.IsControl(r) && r != '\t' {
				err := &Error{number, utf8.RuneCountInString(line[:at]) + 1, NotText}
				if r != utf8.RuneError && r != 0 {
					err.Message = fmt.Sprintf("control character %U is not allowed", r)
				}
				return "", err
			}
		}
	}
	if endsInOtherEncoding(data) {
		return "", &Error{number, 1, "the file is UTF-16, and lines were added to it in another encoding; retype them, and save the file as UTF-8"}
	}
	return text, nil
}

// endsInOtherEncoding finds what `echo … >>` leaves of a file that PowerShell began. Read as
// UTF-16, its last line end would be a lone letter of Gurmukhi or Gujarati.
func endsInOtherEncoding(data []byte) bool {
	n := len(data)
	return n > 4 && bytes.HasPrefix(data, []byte("\xff\xfe")) && data[n-1] == '\n' && (data[n-2] == '\r' || data[n-3] != '\n' && data[n-3] != 0)
}
