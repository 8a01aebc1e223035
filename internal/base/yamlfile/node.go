package yamlfile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

const nullTag = "!!null"

// IsNull reports whether the node is a null, or a value left blank.
func IsNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == nullTag }

// Unalias gives what the node stands for.
func Unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// Clean is a scalar's text as it is compared: trimmed, and with its accents composed.
func Clean(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

// Column is where a scalar's text starts, after any quote.
func Column(n *yaml.Node) int {
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		return n.Column + 1
	}
	return n.Column
}

var kindNames = map[yaml.Kind]string{
	yaml.ScalarNode:   "a single value",
	yaml.SequenceNode: "a list in [ ]",
	yaml.MappingNode:  "a mapping of keys to values",
}

// Expect reports a node of another kind, and says whether it is of this one.
func (r Report) Expect(n *yaml.Node, kind yaml.Kind, what string) bool {
	if n.Kind != kind {
		r.at(n, "%s: expected %s, found %s", what, kindNames[kind], kindNames[n.Kind])
	}
	return n.Kind == kind
}

// A Pair is an entry of a mapping. Neither of its nodes is an alias.
type Pair struct {
	Name       string // Clean.
	Key, Value *yaml.Node
}

// Pairs lists a mapping's entries, with those that it merges in by `<<` last.
func (r Report) Pairs(n *yaml.Node) []Pair {
	out := make([]Pair, 0, len(n.Content)/2)
	var merged []*yaml.Node
	seen := make(map[string]int, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := Unalias(n.Content[i]), Unalias(n.Content[i+1])
		name := Clean(key.Value)
		switch line, again := seen[name]; {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case key.Kind != yaml.ScalarNode || name == "":
			r(key.Line, Column(key), "a key must be a name")
		case again:
			r(key.Line, Column(key), "%q is given twice; the first is on line %d", name, line)
		default:
			seen[name] = key.Line
			out = append(out, Pair{name, key, value})
		}
	}
	for _, m := range merged {
		if m = Unalias(m); !r.Expect(m, yaml.MappingNode, "<<") {
			continue
		}
		for _, p := range r.Pairs(m) {
			if _, again := seen[p.Name]; !again {
				seen[p.Name] = p.Key.Line
				out = append(out, p)
			}
		}
	}
	return out
}

// Scalar makes a node that reads back as the text, and falls into none of the traps.
func Scalar(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	special := slices.Contains([]string{"null", "~", "<<"}, strings.ToLower(text))
	if special || strings.Count(text, "(") != strings.Count(text, ")") || HasCurlyQuotes(text) || strings.Contains(text, ":\u00a0") {
		n.Style = yaml.SingleQuotedStyle
	}
	if strings.ContainsFunc(text, isRefused) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// isRefused reports whether a file can have the character only as an escape.
func isRefused(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r < 0xa0 || r == '\u2028' || r == '\u2029' || r >= utf8.RuneError && r <= 0xffff
}

// Escape finishes JSON, or YAML whose scalars come from [Scalar], by escaping what the
// encoders write as it is and [Parse] refuses.
func Escape(text []byte) []byte {
	var out []byte
	for {
		i := bytes.IndexFunc(text, isRefused)
		if i < 0 && out == nil {
			return text
		} else if i < 0 {
			return append(out, text...)
		}
		r, size := utf8.DecodeRune(text[i:])
		out, text = fmt.Appendf(append(out, text[:i]...), `\u%04x`, r), text[i+size:]
	}
}

var jsonLiteral = regexp.MustCompile(`^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$`)

// IsJSONLiteral reports whether JSON can have the text without quotes, and give it back as it is.
func IsJSONLiteral(text string) bool { return jsonLiteral.MatchString(text) }
