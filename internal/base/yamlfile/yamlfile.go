// Package yamlfile reads YAML and JSON as people save them. It refuses what is past
// its limits before that can fill the memory, and reports what YAML would misread in silence.
package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"runtime"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/textfile"
)

// The limits of a file, or of all the files that share a [Budget].
const (
	MaxBytes = 256 << 20
	// MaxValues is counted before parsing, by the punctuation that brings a value in.
	MaxValues = 32_000_000
	MaxDepth  = 64
)

// Report takes a mistake. Lines and columns count from 1.
type Report func(line, column int, format string, args ...any)

func (r Report) at(n *yaml.Node, format string, args ...any) { r(n.Line, n.Column, format, args...) }

// A Budget holds files that are read together to one set of limits.
type Budget struct{ bytes, values int }

// Spent reports whether the files are past a limit.
func (b *Budget) Spent() bool { return b.bytes > MaxBytes || b.values > MaxValues }

// A Document is a file's one YAML document.
type Document struct {
	// Text is in UTF-8 with LF. The lines of a Markdown fence are comments in it.
	Text []byte
	// Root is a null for an empty file. Where a mistake was reported, it may have been
	// mended so as to cause no more, and no longer match the text.
	Root *yaml.Node

	data   []byte
	fenced bool
}

// Parse reads a file. It gives nil after a mistake that leaves nothing to go on with.
func Parse(data []byte, budget *Budget, report Report) *Document {
	if budget.bytes += len(data); budget.Spent() {
		report(1, 1, "this is past the limit of %s, which included files count towards", textfile.Size(MaxBytes))
		return nil
	}
	d := &Document{data: data}
	if !d.setText(report) {
		return nil
	}
	values := countValues(d.Text)
	if budget.values += values; budget.Spent() {
		report(1, 1, "this is past the limit of %d million values, which included files count towards", MaxValues/1_000_000)
		return nil
	}
	if runtime.GOARCH == "wasm" {
		if line := deepLine(d.Text); line > 0 {
			report(line, 1, "%s", tooDeep)
			return nil
		}
	}
	const bytesPerValue = 300
	defer memory.Reserve(int64(values) * bytesPerValue)()
	if d.Root = parse(d.Text, report); d.Root == nil || !checkTraps(d, values, budget, report) {
		return nil
	}
	return d
}

var (
	fence       = regexp.MustCompile("(?m)^`(``+ *[A-Za-z]* *)$")
	hiddenFence = regexp.MustCompile("(?m)^#(``+ *[A-Za-z]* *)$")
	jsonStart   = regexp.MustCompile(`^\s*(#.*\s*)?\{`)
	jsonEscape  = regexp.MustCompile(`(?i)\\[\\/]|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}`)
)

// Encode gives the file that holds an edited Text: in the encoding, and with the line
// ends and the fence, that this one came in.
func (d *Document) Encode(text string) []byte {
	if d.fenced {
		text = hiddenFence.ReplaceAllString(text, "`$1")
	}
	return textfile.EncodeLike(d.data, text)
}

func (d *Document) setText(report Report) bool {
	// Old files can end with a control-Z, and files that were joined have a mark at the start of each.
	d.Text = bytes.TrimSuffix(textfile.Decode(d.data), []byte("\x1a"))
	if joint := []byte("\n\ufeff"); bytes.Contains(d.Text, joint) {
		d.Text = bytes.ReplaceAll(d.Text, joint, []byte("\n"))
	}
	line, column := 1, 1
	for rest := d.Text; len(rest) > 0; column++ {
		r, size := utf8.DecodeRune(rest)
		switch rest = rest[size:]; {
		case r == '\n':
			line, column = line+1, 0
		case r == utf8.RuneError || r == 0:
			report(line, column, "%s", textfile.NotText)
			return false
		case isRefused(r):
			report(line, column, "control character %U is not allowed", r)
			return false
		}
	}
	// No YAML starts with a backtick, so this can only be the fence of a pasted block.
	if d.fenced = bytes.HasPrefix(bytes.TrimSpace(d.Text), []byte("```")); d.fenced {
		d.Text = fence.ReplaceAll(d.Text, []byte("#$1"))
	}
	if jsonStart.Match(d.Text[:min(len(d.Text), 1024)]) && bytes.IndexByte(d.Text, '\\') >= 0 {
		d.Text = jsonEscape.ReplaceAllFunc(d.Text, unescape)
	}
	return true
}

// unescape rewrites the escapes that JSON has and the YAML parser lacks: of a
// slash, and the pair that spells an emoji.
func unescape(escape []byte) []byte {
	var char string
	if escape[1] == '\\' || json.Unmarshal([]byte(`"`+string(escape)+`"`), &char) != nil {
		return escape
	}
	return []byte(char)
}

// countValues counts the marks that can bring a node in, each at most two. Comments
// count as well, since the parser keeps them.
func countValues(text []byte) (n int) {
	for _, mark := range []string{",", ":", "[", "{", "?", "#", "- ", "-\t", "-\n"} {
		n += bytes.Count(text, []byte(mark))
	}
	return n
}

// deepLine finds a line that is nested far too deep, or gives 0. The parser would recurse 10,000 levels into it,
// which overflows a browser's stack. It can't tell brackets from those in quotes, so it leaves a wide margin.
func deepLine(text []byte) int {
	const farTooDeep = 8 * MaxDepth
	number, open := 0, 0
	for line := range bytes.Lines(text) {
		if number++; len(line)-len(bytes.TrimLeft(line, " -?:")) > 2*farTooDeep {
			return number
		}
		for _, c := range line {
			if c == '[' || c == '{' {
				open++
			} else if (c == ']' || c == '}') && open > 0 {
				open--
			}
			if open > farTooDeep {
				return number
			}
		}
	}
	return 0
}

func parse(text []byte, report Report) *yaml.Node {
	var doc, extra yaml.Node
	dec := yaml.NewDecoder(bytes.NewReader(text))
	err := dec.Decode(&doc)
	if errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag, Line: 1, Column: 1}
	}
	for err == nil {
		if err = dec.Decode(&extra); err == nil && !IsNull(extra.Content[0]) {
			report.at(&extra, "a second YAML document starts here, and a file holds one")
			return nil
		}
	}
	if !errors.Is(err, io.EOF) {
		syntaxError(text, err, report)
		return nil
	}
	return doc.Content[0]
}
