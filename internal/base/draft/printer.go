package draft

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/internal/base/yamlfile"
)

// longestLine is the most that an edit puts on one line.
const longestLine = 120

// A printer writes new parts of a draft as a person would: what is short on one
// line, and the rest in blocks.
type printer struct {
	json bool // Whether the file is JSON, and has to stay so.
	step int  // Its indentation.
}

// A place is where a value stands.
type place struct {
	flow   bool // Inside brackets.
	key    string
	item   bool
	indent int // Of its key or dash.
	depth  int // 1 for a section of the file.
}

// inside is the place of an entry's value.
func (at place) inside(nodes []*yaml.Node, indent int) place {
	inner := place{item: len(nodes) == 1, indent: indent, depth: at.depth + 1}
	if !inner.item {
		inner.key = nodes[0].Value
	}
	return inner
}

func brackets(n *yaml.Node) string {
	if n.Kind == yaml.MappingNode {
		return "{}"
	}
	return "[]"
}

// fits reports whether a collection belongs on one line. Sections and services don't.
func (p printer) fits(n *yaml.Node, at place) bool {
	nested := slices.ContainsFunc(n.Content, func(c *yaml.Node) bool { return c.Kind != yaml.ScalarNode })
	if nested && (at.depth == 1 || at.key == "services") || n.Kind == yaml.MappingNode && indexOf(n, "services") >= 0 {
		return false
	}
	return len(n.Content) == 0 || !p.tooLong(n, at)
}

func (p printer) tooLong(n *yaml.Node, at place) bool {
	return at.indent+len(at.key)+len(": ")+len(p.flow(n)) > longestLine
}

// value writes what follows a colon or a dash, outside brackets.
func (p printer) value(n *yaml.Node, at place) string {
	if n.Kind == yaml.ScalarNode {
		return " " + p.scalar(n, false)
	}
	if n.Kind == yaml.AliasNode || p.fits(n, at) {
		return " " + p.flow(n)
	}
	indent := at.indent + p.step
	if at.item {
		indent = at.indent + len("- ")
	}
	var out strings.Builder
	for nodes := range slices.Chunk(n.Content, stride(n)) {
		if at.item && out.Len() == 0 && n.Anchor == "" {
			out.WriteString(" ")
		} else {
			out.WriteString("\n" + strings.Repeat(" ", indent))
		}
		out.WriteString(p.entry(nodes, at.inside(nodes, indent)))
	}
	return out.String()
}

func (p printer) entry(nodes []*yaml.Node, at place) string {
	if at.item {
		return "-" + p.value(nodes[0], at)
	}
	return p.flow(nodes[0]) + ":" + p.value(nodes[1], at)
}

func (p printer) flow(n *yaml.Node) string {
	switch n.Kind {
	case yaml.AliasNode:
		return "*" + n.Value
	case yaml.ScalarNode:
		return p.scalar(n, true)
	}
	var entries []string
	for nodes := range slices.Chunk(n.Content, stride(n)) {
		entries = append(entries, p.flowEntry(nodes))
	}
	return brackets(n)[:1] + strings.Join(entries, ", ") + brackets(n)[1:]
}

func (p printer) flowEntry(nodes []*yaml.Node) string {
	switch {
	case len(nodes) == 1:
		return p.flow(nodes[0])
	case p.json:
		return jsonString(nodes[0].Value) + ": " + p.flow(nodes[1])
	}
	return p.flow(nodes[0]) + ": " + p.flow(nodes[1])
}

// notPlain matches text that YAML would read as something else if it had no quotes.
var notPlain = regexp.MustCompile(`^$|^[\s?:,\[\]{}#&*!|>'"%@` + "`" + `]|^-($|[\s-])|^\.\.\.|[\s:]$|:\s|\s#|^(?i:null|~|<<)$`)

func (p printer) scalar(n *yaml.Node, flow bool) string {
	text := n.Value
	switch {
	case yamlfile.IsNull(n):
		return "null"
	case n.Tag == "!!merge", p.json && yamlfile.IsJSONLiteral(text):
		return text
	case p.json || strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }):
		return jsonString(text)
	case notPlain.MatchString(text), yamlfile.HasCurlyQuotes(text), flow && (strings.ContainsAny(text, ",[]{}?:") || strings.Count(text, "(") != strings.Count(text, ")")):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return text
}

func jsonString(text string) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(text) // A string always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}

// nodeFromJSON keeps the order of keys and the spelling of numbers.
func nodeFromJSON(data []byte) (*yaml.Node, error) {
	if !json.Valid(data) {
		return nil, errors.New("it needs a value, in JSON")
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return readJSON(dec, 0)
}

func readJSON(dec *json.Decoder, depth int) (*yaml.Node, error) {
	token, err := dec.Token()
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch {
	case err != nil:
		return nil, err
	case depth > yamlfile.MaxDepth:
		return nil, fmt.Errorf("the value is nested more than %d deep", yamlfile.MaxDepth)
	case token == nil:
		n.Tag = "!!null"
		return n, nil
	case token == json.Delim('{'):
		n.Kind = yaml.MappingNode
	case token == json.Delim('['):
		n.Kind = yaml.SequenceNode
	default:
		n.Value = fmt.Sprint(token)
		return n, nil
	}
	for dec.More() {
		child, err := readJSON(dec, depth+1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = dec.Token()
	return n, err
}
