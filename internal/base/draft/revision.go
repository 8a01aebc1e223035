package draft

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/internal/base/yamlfile"
)

// A revision is a tree that is being changed, beside the text that it was read
// from. Rendering it touches only the text of the nodes that have changed.
type revision struct {
	text string
	root *yaml.Node
	printer
	spans    map[*yaml.Node]span         // Of every node that the text has.
	before   map[*yaml.Node][]*yaml.Node // The content that collections had.
	replaced map[*yaml.Node]bool
	splices  []splice
}

type span struct {
	start, end int
	body       int // After its anchor and tag.
	// lead is after the colon or dash that it follows, or start if there is none.
	lead int
}

type splice struct {
	start, end int
	text       string
}

func newRevision(text string, root *yaml.Node) *revision {
	r := &revision{
		text: text, root: root, spans: map[*yaml.Node]span{},
		before: map[*yaml.Node][]*yaml.Node{}, replaced: map[*yaml.Node]bool{},
	}
	r.json = isFlow(root) && len(root.Content) > 0 && root.Content[0].Style == yaml.DoubleQuotedStyle
	r.step = 2
	for i := 1; i < len(root.Content); i += 2 {
		if section := root.Content[i]; section.Kind == yaml.MappingNode && !isFlow(section) {
			r.step = max(section.Content[0].Column-root.Content[0].Column, 1)
			break
		}
	}
	r.measure(root, &yamlfile.Cursor{Text: text}, -1)
	return r
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// measure finds where a node and all in it end, which the parser doesn't say.
func (r *revision) measure(n *yaml.Node, c *yamlfile.Cursor, lead int) span {
	if yamlfile.IsNull(n) && n.Value == "" && n.Anchor == "" && lead >= 0 {
		r.spans[n] = span{lead, lead, lead, lead}
		return r.spans[n]
	}
	s := span{start: c.Seek(n), lead: lead}
	if lead < 0 {
		s.lead = s.start
	}
	s.body, s.end = s.start, s.start
	// A block mapping starts where its first key does, whose anchor is its own.
	for n.Kind != yaml.AliasNode && (r.is(s.body, '&') && n.Anchor != "" || r.is(s.body, '!') && n.Style&yaml.TaggedStyle != 0) {
		if len(n.Content) > 0 && n.Content[0].Line == n.Line && n.Content[0].Column == n.Column {
			break
		}
		for s.end = s.body; s.end < len(r.text) && !strings.ContainsRune(" \t\n,]}", rune(r.text[s.end])); {
			s.end++
		}
		s.body = r.skip(s.end)
	}
	switch {
	case n.Kind == yaml.AliasNode:
		s.end = s.start + 1 + len(n.Value)
	case n.Kind != yaml.ScalarNode:
		s.end = r.measureContent(n, c, s.body)
	case n.Value != "" || n.Style&^yaml.TaggedStyle != 0:
		s.end = r.scalarEnd(n, s.body)
	default:
		s.body = s.end
	}
	r.spans[n] = s
	return s
}

func (r *revision) measureContent(n *yaml.Node, c *yamlfile.Cursor, end int) int {
	r.before[n] = slices.Clone(n.Content)
	// In a list, `a: b` is a mapping with no brackets.
	bracketed := isFlow(n) && r.is(end, brackets(n)[0])
	if bracketed {
		end++
	}
	for i, child := range n.Content {
		lead := -1
		switch next := r.skip(end); {
		case i%stride(n) == 1 && r.is(next, ':'), n.Kind == yaml.SequenceNode && !isFlow(n) && r.is(next, '-'):
			lead = next + 1
		case i%stride(n) == 1:
			lead = end
		}
		end = r.measure(child, c, lead).end
	}
	if bracketed {
		if end = r.skip(end); r.is(end, ',') {
			end = r.skip(end + 1)
		}
		end++
	}
	return min(end, len(r.text))
}

func (r *revision) scalarEnd(n *yaml.Node, at int) int {
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && at < len(r.text) {
		quote := r.text[at]
		for at++; at < len(r.text); at++ {
			if quote == '"' && r.is(at, '\\') || quote == '\'' && r.is(at, quote) && r.is(at+1, quote) {
				at++
			} else if r.is(at, quote) {
				return at + 1
			}
		}
		return len(r.text)
	}
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		at = r.lineEnd(at)
	}
	// With no escapes, the text is the value but for its white space.
	for _, word := range strings.FieldsFunc(n.Value, func(c rune) bool { return c == ' ' || c == '\t' || c == '\n' }) {
		at += max(strings.Index(r.text[at:], word), 0) + len(word)
		at = min(at, len(r.text))
	}
	return at
}

func (r *revision) is(at int, c byte) bool { return at < len(r.text) && r.text[at] == c }

// skip passes over white space and comments.
func (r *revision) skip(at int) int {
	for ; r.is(at, ' ') || r.is(at, '\t') || r.is(at, '\n') || r.is(at, '#'); at = min(at+1, len(r.text)) {
		if r.is(at, '#') {
			at = r.lineEnd(at)
		}
	}
	return at
}

func (r *revision) lineStart(at int) int { return strings.LastIndexByte(r.text[:at], '\n') + 1 }

func (r *revision) lineEnd(at int) int {
	if i := strings.IndexByte(r.text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(r.text)
}

func (r *revision) startsLine(at int) bool {
	return strings.TrimSpace(r.text[r.lineStart(at):at]) == ""
}

// replace changes a node in place, so that it keeps its span and its anchor.
func (r *revision) replace(n, value *yaml.Node) {
	anchor := n.Anchor
	*n, r.replaced[n] = *value, true
	n.Anchor = anchor
}

func (r *revision) cut(start, end int, text string) {
	r.splices = append(r.splices, splice{start, end, text})
}

func (r *revision) render() string {
	r.renderNode(r.root, place{flow: true})
	slices.SortStableFunc(r.splices, func(a, b splice) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range r.splices {
		out.WriteString(r.text[done:max(done, s.start)])
		out.WriteString(s.text)
		done = max(done, s.end)
	}
	return out.String() + r.text[done:]
}

func (r *revision) renderNode(n *yaml.Node, at place) {
	s, old := r.spans[n], r.before[n]
	switch {
	case r.replaced[n]:
		r.rewrite(n, at)
	case n.Kind == yaml.ScalarNode || n.Kind == yaml.AliasNode || len(old)+len(n.Content) == 0:
	case !slices.ContainsFunc(n.Content, r.written):
		r.rewrite(n, at)
	case !isFlow(n):
		r.renderBlock(n, at)
	case !at.flow && r.outgrown(n, at), !r.is(s.body, brackets(n)[0]) && r.changed(n):
		r.rewrite(n, at)
	default:
		r.renderFlow(n)
	}
}

func (r *revision) written(n *yaml.Node) bool {
	_, ok := r.spans[n]
	return ok
}

func (r *revision) changed(n *yaml.Node) bool {
	return r.replaced[n] || !slices.Equal(r.before[n], n.Content) || slices.ContainsFunc(n.Content, r.changed)
}

// outgrown reports whether the edits make a collection too much for the one line that it had.
func (r *revision) outgrown(n *yaml.Node, at place) bool {
	s := r.spans[n]
	if text := r.text[s.start:s.end]; strings.ContainsAny(text, "\n&") || at.indent+len(text) > longestLine || !r.changed(n) {
		return false
	}
	services := indexOf(n, "services")
	return r.tooLong(n, at) || services >= 0 && !r.written(n.Content[services])
}

// rewrite writes a node afresh.
func (r *revision) rewrite(n *yaml.Node, at place) {
	s, anchor := r.spans[n], ""
	if n.Anchor != "" {
		anchor = " &" + n.Anchor
	}
	if at.flow {
		text := strings.TrimSpace(anchor + " " + r.flow(n))
		if s.start == s.end && !strings.HasSuffix(r.text[:s.start], ":") {
			text = ": " + text // The key stood alone.
		} else if s.start == s.end {
			text = " " + text
		}
		r.cut(s.start, s.end, text)
		return
	}
	text, gap := r.value(n, at), r.text[s.lead:s.start]
	switch comment := strings.TrimRight(gap, " \n"); {
	case strings.HasPrefix(text, "\n") && !strings.Contains(r.text[s.lead:s.end], "\n"):
		// A comment after the old value stays on the key's line.
		r.cut(s.lead, s.end, anchor)
		r.cut(r.lineEnd(s.end), r.lineEnd(s.end), text)
	case strings.HasPrefix(text, "\n"):
		r.cut(s.lead, s.end, anchor+comment+text)
	case comment != "" && !strings.Contains(text, "\n"):
		r.cut(s.lead, s.end, anchor+text+comment)
	case gap != "" && !strings.Contains(gap, "\n") && !strings.Contains(text, "\n"):
		r.cut(s.start, s.end, (anchor + text)[1:]) // Values that are lined up stay so.
	default:
		r.cut(s.lead, s.end, anchor+text)
	}
}

// An entry is a key with its value, or an item.
type entry struct {
	nodes      []*yaml.Node
	start, end int
	old, kept  bool
}

// entries lists what a collection had and has, in the order of the text.
func (r *revision) entries(n *yaml.Node) (all []entry) {
	rest := n.Content
	added := func() {
		for ; len(rest) > 0 && !r.written(rest[0]); rest = rest[stride(n):] {
			all = append(all, entry{nodes: rest[:stride(n)]})
		}
	}
	for nodes := range slices.Chunk(r.before[n], stride(n)) {
		added()
		e := entry{nodes, r.spans[nodes[0]].start, r.spans[nodes[len(nodes)-1]].end, true, len(rest) > 0 && rest[0] == nodes[0]}
		if n.Kind == yaml.SequenceNode && !isFlow(n) {
			e.start = max(r.spans[nodes[0]].lead-1, 0)
		}
		if all = append(all, e); e.kept {
			rest = rest[stride(n):]
		}
	}
	added()
	return all
}

// nextOld is where the next entry of the text starts. There is one.
func nextOld(entries []entry) int {
	return entries[slices.IndexFunc(entries, func(e entry) bool { return e.old })].start
}

func (r *revision) renderBlock(n *yaml.Node, at place) {
	entries := r.entries(n)
	first := nextOld(entries)
	indent := utf8.RuneCountInString(r.text[r.lineStart(first):first])
	newline := "\n" + strings.Repeat(" ", indent)
	after := -1 // The end of the last line of the last entry kept.
	for i, e := range entries {
		inner := at.inside(e.nodes, indent)
		switch {
		case e.kept:
			if len(e.nodes) == 2 {
				r.renderNode(e.nodes[0], place{flow: true})
			}
			r.renderNode(e.nodes[len(e.nodes)-1], inner)
			after = r.lineEnd(e.end)
		case !e.old && after < 0:
			r.cut(nextOld(entries[i:]), nextOld(entries[i:]), r.entry(e.nodes, inner)+newline)
		case !e.old && n == r.root && strings.Contains(r.text, "\n\n"):
			r.cut(after, after, "\n"+newline+r.entry(e.nodes, inner))
		case !e.old:
			r.cut(after, after, newline+r.entry(e.nodes, inner))
		case after < 0 && (!r.startsLine(first) || !entries[0].old):
			r.cut(e.start, nextOld(entries[i+1:]), "")
		case r.lineStart(e.start) == 0:
			r.cut(0, min(r.lineEnd(e.end)+1, len(r.text)), "")
		default:
			r.cut(r.lineStart(e.start)-1, r.lineEnd(e.end), "")
		}
	}
}

func (r *revision) renderFlow(n *yaml.Node) {
	entries := r.entries(n)
	separator := ", "
	if first := nextOld(entries); r.startsLine(first) {
		separator = ",\n" + r.text[r.lineStart(first):first]
	}
	after, previous := -1, 0 // The ends of the last entry kept, and of the last in the text.
	for i, e := range entries {
		switch {
		case e.kept:
			for _, child := range e.nodes {
				r.renderNode(child, place{flow: true})
			}
			after = e.end
		case !e.old && after < 0:
			r.cut(nextOld(entries[i:]), nextOld(entries[i:]), r.flowEntry(e.nodes)+separator)
		case !e.old:
			r.cut(after, after, separator+r.flowEntry(e.nodes))
		case after < 0:
			r.cut(e.start, nextOld(entries[i+1:]), "")
		case strings.Contains(r.text[previous:e.start], "#") && r.is(r.skip(previous), ','):
			r.cut(r.skip(previous), r.skip(previous)+1, "")
			r.cut(e.start, e.end, "")
		default:
			r.cut(previous, e.end, "")
		}
		if e.old {
			previous = e.end
		}
	}
}
