package textfile

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kbd/kbd/internal/base/textfile/texttest"
)

func TestEveryFormIsReadAndWrittenBack(t *testing.T) {
	const text, more = "café\n\n𝄞 thé\n", "čaj"
	longer := texttest.Forms(text + more + "\n")
	for name, file := range texttest.Forms(text) {
		if got := Decode([]byte(file)); string(got) != text {
			t.Errorf("%s is read as %q", name, got)
		}
		if got := EncodeLike([]byte(file), text); string(got) != file {
			t.Errorf("%s is written as %q", name, got)
		}
		if got := file + string(NextLine([]byte(file), more)); got != longer[name] {
			t.Errorf("%s is extended to %q", name, got)
		}
	}
}

func TestNoCodePageIsGuessed(t *testing.T) {
	if got := Decode([]byte("\ufeffcaf\xe9\r\n")); string(got) != "caf\xe9\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzStreamsReadAsFilesDo(f *testing.F) {
	for _, text := range []string{"", "a", "a\n\n\r\nb\r"} {
		for _, file := range texttest.Forms(text) {
			f.Add([]byte(file))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		want := Decode(data)
		for _, r := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
			if got, err := io.ReadAll(NewReader(r)); err != nil || !bytes.Equal(got, want) || bytes.IndexByte(got, '\r') >= 0 {
				t.Fatalf("got %q and %v, want %q", got, err, want)
			}
		}
	})
}

func TestLimits(t *testing.T) {
	if _, err := ReadAll("in", texttest.Endless("y\n"), 2<<20); err == nil || err.Error() != "in: the file is larger than 2 MiB" {
		t.Errorf("an endless stream gives %v", err)
	}
	path := filepath.Join(t.TempDir(), "five")
	if err := os.WriteFile(path, []byte("12345"), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadFile(path, 5); string(data) != "12345" || err != nil {
		t.Errorf("at the limit, got %q and %v", data, err)
	}
	if _, err := ReadFile(path, 4); err == nil || !strings.HasSuffix(err.Error(), "five: the file is larger than 4 bytes") {
		t.Errorf("past the limit, got %v", err)
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("C:\\é\x1b[2J\n\u009b\u202e\xe9"), `C:\é\x1b[2J\n\u009b\u202e\xe9`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLinesAddedInAnotherEncoding(t *testing.T) {
	for tail, refused := range map[string]bool{"Table\n": true, "Sofa\r\n": true, "Sofa\n": true, "\x2e\x0a\x1c\x0a": false, "\x05\x69\x50\x5b": false} {
		if _, err := ReadRows("f", []byte("\xff\xfea\x00\n\x00"+tail), RowFormat{MaxLine: 100}); (err != nil) != refused {
			t.Errorf("%q gives %v", tail, err)
		}
	}
}

func TestRows(t *testing.T) {
	for data, want := range map[string]string{
		"a # caf\xe9 \x01\r\n\x1a\ufeffb\n\x1a": "a \nb\n",
		"a\n\u00e9\xe9":                         "f:2:2: " + NotText,
		"a\x00b\x00":                            "f:1:2: " + NotText, // UTF-16 without its mark
		"a\x1b":                                 "f:1:2: control character U+001B is not allowed",
		"\n123456789":                           "f:2:1: the line is longer than 8 bytes",
	} {
		rows, err := ReadRows("f", []byte(data), RowFormat{MaxLine: 8, Comments: true})
		if rows.Text != want && (err == nil || err.Error() != want) {
			t.Errorf("%q gives %q and %v, want %q", data, rows.Text, err, want)
		}
	}
}

func TestDecimalPoint(t *testing.T) {
	for text, want := range map[string]string{
		"1,5": "1.5", "-0,125 kg": "-0.125 kg", "1234,567": "1234.567", "1,2345s": "1.2345s",
		"1,500": "1,500", "12,500 kg": "12,500 kg", "1,5,2": "1,5,2", "1,5.2": "1,5.2", "1.000,5": "1.000,5", "1, 5": "1, 5",
	} {
		if got := DecimalPoint(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
