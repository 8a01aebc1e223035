package kb

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

func gzipped(text string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	must(z.Write([]byte(text)))
	z.Close()
	return b.String()
}

// readWords imports a file in which a good row is a word.
func readWords(t *testing.T, text string, options ImportOptions) (rows string, report Report, err error) {
	path, read := writeFile(t, "words", text), &strings.Builder{}
	report, err = Import(t.Context(), t.TempDir(), options, func(w *Writer) error {
		return w.ReadLines(path, func(line []byte) error {
			if line[0] == '!' {
				return fmt.Errorf("%w: no shouting", ErrBadRow)
			}
			read.WriteString(string(line) + " ")
			return w.Add(term(string(line), IsA, "word"))
		})
	})
	return read.String(), report, err
}

func TestReadLinesTakesAnySavedForm(t *testing.T) {
	for name, text := range texttest.Forms("café\n\nthé\n") {
		for _, text := range []string{text, gzipped(text), gzipped(text[:3]) + gzipped(text[3:])} {
			if rows, _, err := readWords(t, text, ImportOptions{}); rows != "café thé " || err != nil {
				t.Errorf("%s gives %q and %v", name, rows, err)
			}
		}
	}
}

func TestAFewBadRowsAreCounted(t *testing.T) {
	_, report, err := readWords(t, "a\n"+strings.Repeat("!\n", 12)+strings.Repeat("b\n", 1200), ImportOptions{})
	if err != nil || report.BadRows != 12 || len(report.Problems) != 10 || !strings.HasSuffix(report.Problems[0], "words:2: no shouting") {
		t.Errorf("got %+v and %v", report, err)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	whole := gzipped(strings.Repeat("word\n", 100))
	for text, want := range map[string]string{
		"\n":     "words: the file is empty",
		"a\n!\n": "1 of 2 rows are bad",
		strings.Repeat("a\n", 99) + strings.Repeat("!\n", 11): "words:100: no shouting",
		"a\nb\n!":                         "words:3: no shouting; the file ends in the middle of this line",
		whole[:len(whole)-2]:              "the archive is cut short",
		whole[:len(whole)/2]:              "the archive is cut short",
		whole[:5]:                         "the archive is cut short",
		whole[:len(whole)-8] + "12345678": "the archive is damaged",
		"PK\x03\x04":                      "this is a zip archive",
		strings.Repeat("a", maxLine+1):    "words:1: the line is longer than 4 MiB",
	} {
		_, _, err := readWords(t, text, ImportOptions{})
		wantError(t, err, want)
	}
	_, _, err := readWords(t, "a\n!\nb\nc\n", ImportOptions{Strict: true})
	wantError(t, err, "words:2: no shouting")
}
