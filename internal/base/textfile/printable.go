package textfile

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes users' text safe on one line of a terminal. It writes as Go's
// escapes (\x1b, \n, \u202e) the control characters, those that reorder or break
// a line, and bytes that aren't UTF-8.
func Printable(text string) string {
	if !strings.ContainsFunc(text, unprintable) {
		return text
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if unprintable(r) {
			quoted := strconv.Quote(text[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func unprintable(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && (r == utf8.RuneError || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
}
