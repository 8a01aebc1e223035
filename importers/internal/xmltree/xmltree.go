// Package xmltree reads XML into elements that know their place in the file.
package xmltree

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

const (
	maxDepth    = 200
	maxElements = 2_000_000
	// maxAttributes is counted before parsing, by equals signs, since the parser reads all of an element's at once.
	maxAttributes = 20_000_000
)

// Element is an element with what it holds. Names are without their namespaces.
type Element struct {
	Name       string
	Pos        world.Pos
	Attributes []xml.Attr // Less namespace declarations and schema locations.
	Text       string     // Its own, trimmed.
	Children   []*Element
}

// Attribute gives an attribute's value, and whether it is there.
func (e *Element) Attribute(name string) (string, bool) {
	for _, a := range e.Attributes {
		if a.Name.Local == name {
			return a.Value, true
		}
	}
	return "", false
}

var declared = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)

// Parse gives the elements at the top of a file, of which there is at least one.
// It expands no entities but XML's own five. An error is [world.Problems].
func Parse(name string, data []byte) ([]*Element, error) {
	fail := func(line, column int, format string, args ...any) ([]*Element, error) {
		return nil, world.Problems{{Pos: world.Pos{File: name, Line: line, Column: column}, Message: fmt.Sprintf(format, args...)}}
	}
	text := textfile.Decode(data)
	// Editors save as UTF-8 and leave the declaration as it was, so the bytes come first.
	if m := declared.FindSubmatch(text); m != nil && !utf8.Valid(text) {
		encoding, err := htmlindex.Get(string(m[1]))
		if err != nil {
			return fail(1, 1, "the encoding %s is unknown; save the file as UTF-8", m[1])
		}
		if encoding != unicode.UTF8 {
			text, _ = encoding.NewDecoder().Bytes(text) // Decoders replace what they can't read.
		}
	}
	if bytes.Count(text, []byte("=")) > maxAttributes {
		return fail(1, 1, "a file has at most %d attributes", maxAttributes)
	}
	if !utf8.Valid(text) {
		line := 1
		for l := range bytes.Lines(text) {
			if !utf8.Valid(l) {
				break
			}
			line++
		}
		return fail(line, 1, "%s", textfile.NotText)
	}
	const perMark = 150
	defer memory.Reserve(int64(2*len(text) + perMark*(bytes.Count(text, []byte("<"))+bytes.Count(text, []byte("=")))))()
	dec := xml.NewDecoder(bytes.NewReader(text))
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	top := &Element{}
	open, texts := []*Element{top}, [][]byte{nil}
	for count := 0; ; {
		line, column := dec.InputPos()
		token, err := dec.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return fail(syntax.Line, 1, "this is not well-formed XML: %s", syntax.Msg)
		} else if errors.Is(err, io.EOF) && len(top.Children) > 0 {
			return top.Children, nil
		} else if errors.Is(err, io.EOF) {
			return fail(1, 1, "the file has no XML element")
		} else if err != nil {
			return fail(line, column, "%v", err)
		}
		last := len(open) - 1
		switch t := token.(type) {
		case xml.StartElement:
			if count++; len(open) > maxDepth || count > maxElements {
				return fail(line, column, "a file has at most %d elements, nested %d deep", maxElements, maxDepth)
			}
			e := &Element{Name: t.Name.Local, Pos: world.Pos{File: name, Line: line, Column: column}}
			for _, a := range t.Attr {
				if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" && !strings.HasSuffix(a.Name.Space, "XMLSchema-instance") {
					e.Attributes = append(e.Attributes, a)
				}
			}
			open[last].Children, open, texts = append(open[last].Children, e), append(open, e), append(texts, nil)
		case xml.EndElement:
			open[last].Text, open, texts = string(bytes.TrimSpace(texts[last])), open[:last], texts[:last]
		case xml.CharData:
			if stray := bytes.TrimLeft(t, " \t\n\x1a\ufeff"); last == 0 && len(stray) > 0 {
				return fail(line+bytes.Count(t[:len(t)-len(stray)], []byte("\n")), 1, "this is not XML: there is text outside any element")
			}
			texts[last] = append(texts[last], t...)
		}
	}
}
