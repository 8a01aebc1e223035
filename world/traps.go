package world

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

const quoteHint = "quote the expression with '…'"

// Aliases may repeat parts of a file, but not blow it up.
const (
	mostAliasNodes = 1_000_000
	mostDepth      = 64
)

// traps finds what YAML would misread in silence.
type traps struct {
	*source
	bangs map[Pos]bool       // Where a lone ! stands.
	sizes map[*yaml.Node]int // Of anchored nodes, once they are complete.
	alias int                // Nodes repeated by aliases so far.
}

// checkTraps reports YAML's traps, and says whether the tree is safe to walk.
func (s *source) checkTraps(root *yaml.Node) bool {
	t := traps{source: s, bangs: map[Pos]bool{}, sizes: map[*yaml.Node]int{}}
	for pos, rest := range s.runes {
		if rest[0] == '!' {
			t.bangs[pos] = true
		}
	}
	return t.walk(root, 0) > 0
}

// walk returns the node's size with aliases expanded, or 0 past a limit.
func (t *traps) walk(n *yaml.Node, depth int) int {
	if depth > mostDepth {
		t.problems.Addf(t.pos(n), "nested more than %d deep", mostDepth)
		return 0
	}
	if n.Kind == yaml.AliasNode {
		size, complete := t.sizes[n.Alias]
		if t.alias += size; !complete || t.alias > mostAliasNodes {
			t.problems.Addf(t.pos(n), "alias *%s contains itself, or aliases repeat more than %d values", n.Value, mostAliasNodes)
			return 0
		}
		return size
	}
	if t.isTagged(n) {
		t.problems.Addf(t.pos(n), "YAML reads a leading ! as a tag; %s", quoteHint)
		*n = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: "false", Line: n.Line, Column: n.Column}
	}
	if n.Style&yaml.FlowStyle != 0 {
		t.rejoin(n)
		t.decimalCommas(n)
	}
	size := 1
	for _, child := range n.Content {
		s := t.walk(child, depth+1)
		if s == 0 {
			return 0
		}
		size += s
	}
	if n.Anchor != "" {
		t.sizes[n] = size
	}
	return size
}

func (t *traps) isTagged(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return n.Tag != "!!str"
	}
	return n.Kind == yaml.ScalarNode && t.bangs[t.pos(n)]
}

// rejoin reports an expression that a comma has split inside [ ] or { }, and
// puts it together again so that its pieces cause no further errors.
func (t *traps) rejoin(n *yaml.Node) {
	open := func(n *yaml.Node) int { return strings.Count(n.Value, "(") - strings.Count(n.Value, ")") }
	for i := 0; i < len(n.Content); i++ {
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
		for ; depth > 0 && end < len(n.Content) && end < i+mostDepth && n.Content[end].Kind == yaml.ScalarNode; end += stride {
			text += ", " + n.Content[end].Value
			depth += open(n.Content[end])
		}
		if depth <= 0 {
			t.problems.Addf(t.pos(first), "YAML splits this expression at its comma; %s", quoteHint)
			first.Value = text
			n.Content = append(n.Content[:i+1], n.Content[end:]...)
		}
	}
}

var digits = regexp.MustCompile(`^-?\d+$`)

// decimalCommas reports `[1,5, 0]` and `{cost: 2,5}`: two whole numbers tight
// around a comma, where the other commas are not tight.
func (t *traps) decimalCommas(n *yaml.Node) {
	var tight *yaml.Node
	spaced := n.Kind == yaml.MappingNode
	for i := 1; i < len(n.Content); i++ {
		a, b := n.Content[i-1], n.Content[i]
		if a.Kind != yaml.ScalarNode || a.Style != 0 || b.Style != 0 || a.Line != b.Line {
			continue
		}
		if b.Column != a.Column+len(a.Value)+1 {
			spaced = true
		} else if tight == nil && digits.MatchString(a.Value) && digits.MatchString(b.Value) && b.Value[0] != '-' {
			if n.Kind == yaml.SequenceNode || i%2 == 0 && isNull(n.Content[i+1]) {
				tight = a
			}
		}
	}
	if tight != nil && spaced {
		t.problems.Addf(t.pos(tight), "this comma looks like a decimal comma; write a point, or a space after the comma if these are two values")
	}
}
