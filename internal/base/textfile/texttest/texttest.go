// Package texttest gives tests the forms in which people save a file.
package texttest

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Forms returns, by name, the files that must all read as text does, which has LF.
func Forms(text string) map[string]string {
	utf16 := func(order unicode.Endianness, text string) string {
		data, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text) // It replaces what it can't encode.
		return data
	}
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return map[string]string{
		"plain":              text,
		"BOM":                "\ufeff" + text,
		"CRLF":               crlf,
		"CR":                 strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE with CRLF": utf16(unicode.LittleEndian, crlf),
		"UTF-16BE":           utf16(unicode.BigEndian, text),
	}
}

// Endless is a stream that repeats its text for ever.
type Endless string

func (e Endless) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 || len(p)-n >= len(e) {
		n += copy(p[n:], e)
	}
	return n, nil
}
