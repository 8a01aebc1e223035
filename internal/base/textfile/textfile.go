// Package textfile turns files into text and back, as people's editors save
// them: UTF-8, or UTF-16 with a byte order mark, with any line ends.
//
// It guesses no encoding. Bytes that aren't UTF-8 stay as they are, and broken
// UTF-16 becomes U+FFFD, so that a parser can say where they stand, in the words of [NotText].
package textfile

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NotText is the message for bytes that could not be decoded.
const NotText = "this is not UTF-8 or UTF-16 text; save the file as UTF-8"

// decode keeps the line ends.
func decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // It replaces what it can't read.
	return text
}

// Decode returns a file's text in a new slice, as UTF-8 with LF and no byte order mark.
func Decode(data []byte) []byte {
	text := decode(data)
	return text[:new(lineEnds).convert(text)]
}

// NewReader is [Decode] for a stream. It waits for the first three bytes of r.
func NewReader(r io.Reader) io.Reader {
	return &lineEnds{r: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}
}

// lineEnds turns CRLF and CR into LF.
type lineEnds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	for {
		read, err := l.r.Read(p)
		if n := l.convert(p[:read]); n > 0 || read == 0 || err != nil {
			return n, err
		}
	}
}

// convert works in place, and returns the new length.
func (l *lineEnds) convert(p []byte) (n int) {
	for rest := p; len(rest) > 0; {
		if l.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, l.afterCR = bytes.Cut(rest, []byte{'\r'})
		if n += copy(p[n:], line); l.afterCR {
			p[n] = '\n'
			n++
		}
	}
	return n
}

// EncodeLike returns a whole file that holds text, which has LF, in the encoding
// and with the byte order mark and line ends of the original.
func EncodeLike(original []byte, text string) []byte {
	mark, _ := encodingOf(original)
	return append([]byte(mark), encode(original, text)...)
}

// NextLine returns the bytes that add a line to a file that holds data.
func NextLine(data []byte, line string) []byte {
	if text := Decode(data); len(text) > 0 && text[len(text)-1] != '\n' {
		line = "\n" + line
	}
	return encode(data, line+"\n")
}

// encodingOf gives a file's byte order mark, and the encoding of what follows it.
func encodingOf(data []byte) (mark string, e encoding.Encoding) {
	for mark, e = range marks {
		if bytes.HasPrefix(data, []byte(mark)) {
			return mark, e
		}
	}
	return "", encoding.Nop
}

var marks = map[string]encoding.Encoding{
	"\ufeff":   encoding.Nop,
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

func encode(original []byte, text string) []byte {
	switch old := decode(original); {
	case bytes.Contains(old, []byte("\r\n")):
		text = strings.ReplaceAll(text, "\n", "\r\n")
	case bytes.IndexByte(old, '\r') >= 0 && bytes.IndexByte(old, '\n') < 0:
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	_, e := encodingOf(original)
	data, _ := e.NewEncoder().Bytes([]byte(text)) // These replace what they can't encode.
	return data
}
