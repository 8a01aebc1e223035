// Package textfile reads and extends files of lines as people's editors save them:
// UTF-8 or UTF-16, with or without a byte order mark, and with any line ends.
package textfile

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/kbd/kbd/world"
)

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case len(data) < 2:
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		return textunicode.UTF16(textunicode.BigEndian, textunicode.IgnoreBOM)
	}
	return textunicode.UTF8
}

// decode turns what it can't read into U+FFFD.
func decode(data []byte) string {
	text, _ := encodingOf(data).NewDecoder().Bytes(data)
	return string(text)
}

// Lines returns the lines of a file, without their ends. The name is for errors.
func Lines(name string, data []byte) ([]string, error) {
	// A byte order mark can stand anywhere in files that were joined.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(strings.TrimSuffix(decode(data), "\x1a"))
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		at := strings.IndexFunc(line, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && r != '\t' })
		if at >= 0 {
			pos := world.Pos{File: name, Line: i + 1, Column: utf8.RuneCountInString(line[:at]) + 1}
			return nil, world.Problems{{Pos: pos, Message: "this is not UTF-8 or UTF-16 text; save the file as UTF-8"}}
		}
	}
	return lines, nil
}

// NextLine returns the bytes that add a line to a file that holds data. The line must be valid UTF-8.
func NextLine(data []byte, line string) []byte {
	text, end := strings.TrimPrefix(decode(data), "\ufeff"), "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		line = end + line
	}
	added, _ := encodingOf(data).NewEncoder().Bytes([]byte(line + end))
	return added
}
