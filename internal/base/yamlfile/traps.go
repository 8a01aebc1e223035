package yamlfile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	quoteHint    = "quote the expression with '…'"
	curlyQuotes  = "“”„‘’‚«»"
	straightHint = `typographic quotes don't quote in YAML; write ' or ", also around them if they belong to the text`
	oddColon     = "the file has a no-break space after a colon, where YAML needs a plain one"
	oddSpaces    = "a line is indented with no-break or other special spaces, where YAML needs plain ones"
)

var tooDeep = fmt.Sprintf("nested more than %d deep", MaxDepth)

// Aliases may repeat parts of a file, but not blow it up: they repeat a million
// values, or ten times as many as the file has if that is more.
const (
	leastRepeats  = 1_000_000
	repeatsEach   = 10
	bytesPerValue = 32 // A long text counts as several.
	maxRejoined   = 100
)

// traps finds what YAML would misread in silence.
type traps struct {
	report   Report
	bangs    *Cursor               // Nil if the text has no !.
	anchors  map[*yaml.Node]extent // Of those that are complete.
	repeats  int                   // Values repeated by aliases so far.
	allowed  int
	rejoined int
}

// extent is the size of a node with its aliases expanded. It is zero past a limit.
type extent struct{ values, height int }

// checkTraps reports YAML's traps, and says whether the tree is safe to walk.
func checkTraps(d *Document, values int, budget *Budget, report Report) bool {
	t := traps{report: report, anchors: map[*yaml.Node]extent{}}
	t.allowed = min(max(leastRepeats, repeatsEach*values), MaxValues-budget.values)
	if bytes.IndexByte(d.Text, '!') >= 0 {
		t.bangs = &Cursor{Text: string(d.Text)}
	}
	safe := t.walk(d.Root, 0).values > 0
	budget.values += min(t.repeats, t.allowed)
	return safe
}

func (t *traps) walk(n *yaml.Node, depth int) extent {
	size := extent{values: 1 + len(n.Value)/bytesPerValue}
	if n.Kind == yaml.AliasNode {
		size = t.anchors[n.Alias]
		if t.repeats += size.values; size.values == 0 || t.repeats > t.allowed {
			t.report.at(n, "alias *%s contains itself, or aliases repeat more than %d values", n.Value, t.allowed)
			return extent{}
		}
	}
	if depth+size.height > MaxDepth {
		t.report.at(n, "%s", tooDeep)
		return extent{}
	}
	if t.isTagged(n) {
		t.report.at(n, "YAML reads a leading ! as a tag; %s", quoteHint)
		*n = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: "false", Anchor: n.Anchor, Line: n.Line, Column: n.Column}
	}
	if n.Kind == yaml.ScalarNode && n.Style == 0 {
		t.typography(n)
	} else if n.Style&yaml.FlowStyle != 0 {
		t.rejoin(n)
		t.decimalCommas(n)
	}
	for i, child := range n.Content {
		if first, _ := utf8.DecodeRuneInString(child.Value); n.Style&yaml.FlowStyle == 0 && n.Kind == yaml.MappingNode && i%2 == 0 &&
			child.Style == 0 && unicode.IsSpace(first) {
			t.report.at(child, "%s", oddSpaces)
		}
		inner := t.walk(child, depth+1)
		if inner.values == 0 {
			return extent{}
		}
		size = extent{size.values + inner.values, max(size.height, inner.height+1)}
	}
	if n.Anchor != "" {
		t.anchors[n] = size
	}
	return size
}

// isTagged also finds a lone !, of which the parser leaves no trace.
func (t *traps) isTagged(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return n.Tag != "!!str"
	}
	return n.Kind == yaml.ScalarNode && t.bangs != nil && !t.bangs.isPast(n) && strings.HasPrefix(t.bangs.Text[t.bangs.Seek(n):], "!")
}

// HasCurlyQuotes reports whether a word processor seems to have quoted the text: it
// opens with a typographic quote that closes only at its end, if at all.
func HasCurlyQuotes(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	if first < utf8.RuneSelf || !strings.ContainsRune(curlyQuotes, first) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(curlyQuotes, last) || !strings.ContainsAny(text[size:], curlyQuotes)
}

func (t *traps) typography(n *yaml.Node) {
	if HasCurlyQuotes(n.Value) {
		t.report.at(n, "%s", straightHint)
		n.Value = strings.Trim(n.Value, curlyQuotes)
	} else if strings.Contains(n.Value, ":\u00a0") {
		t.report.at(n, "%s", oddColon)
	}
}

// rejoin reports an expression that a comma has split inside [ ] or { }, and
// puts it together again so that its pieces cause no further errors.
func (t *traps) rejoin(n *yaml.Node) {
	open := func(n *yaml.Node) int { return strings.Count(n.Value, "(") - strings.Count(n.Value, ")") }
	for i := 0; i < len(n.Content) && t.rejoined <= maxRejoined; i++ {
		first := n.Content[i]
		if first.Kind != yaml.ScalarNode || first.Style != 0 || open(first) <= 0 {
			continue
		}
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		}
		// In a mapping each further piece is a key with no value.
		stride := 1
		if n.Kind == yaml.MappingNode {
			stride = 2
		}
		text, depth, end := first.Value, open(first), i+1
		for ; depth > 0 && end < len(n.Content) && end < i+MaxDepth && n.Content[end].Kind == yaml.ScalarNode; end += stride {
			text += ", " + n.Content[end].Value
			depth += open(n.Content[end])
		}
		if depth <= 0 {
			t.report.at(first, "YAML splits this expression at its comma; %s", quoteHint)
			first.Value = text
			n.Content = append(n.Content[:i+1], n.Content[end:]...)
			t.rejoined++
		}
	}
}

var (
	wholeNumber = regexp.MustCompile(`^[-+]?\d+$`)
	endsInWhole = regexp.MustCompile(`(^|[\s=(*/^<>+-])\d+$`)
	fraction    = regexp.MustCompile(`^\d+([^\d.]|$)`)
)

// decimalCommas reports a comma that stands tight between two whole numbers, as in
// `[1,5, 0]`, `{mass: 2,5 kg}` and `[self.x += 1,5]`. A list whose every comma is
// tight, as `[1,5,0]`, is read as it stands.
func (t *traps) decimalCommas(n *yaml.Node) {
	var tight *yaml.Node
	suspect := n.Kind == yaml.MappingNode
	for i := 1; i < len(n.Content); i++ {
		a, b := n.Content[i-1], n.Content[i]
		switch {
		case a.Kind != yaml.ScalarNode || a.Style != 0 || b.Style != 0 || a.Line != b.Line:
		case b.Column != a.Column+utf8.RuneCountInString(a.Value)+1:
			suspect = true
		case tight != nil || !endsInWhole.MatchString(a.Value) || !fraction.MatchString(b.Value):
		case n.Kind == yaml.SequenceNode || i%2 == 0 && IsNull(n.Content[i+1]):
			tight, suspect = a, suspect || !wholeNumber.MatchString(a.Value)
		}
	}
	if tight != nil && suspect {
		t.report.at(tight, "%s", DecimalComma)
	}
}

// DecimalComma is the message for a comma that may be a decimal one.
const DecimalComma = "this comma looks like a decimal comma; write a point, or a space after the comma if these are two values"
