// Package draft changes the text of a world file, and leaves all else as it is written.
package draft

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

// A Draft is the text of a world file in the hands of an editor. It has to be
// YAML or JSON, but may be wrong in any other way. A Draft never changes.
type Draft struct {
	name string
	data []byte
	doc  *yamlfile.Document
	root *yaml.Node
}

// Op is what an [Edit] does.
type Op string

// The operations.
const (
	// Set gives the path a value, and makes whatever leads to it. Parts of the
	// old value that the new one repeats stay as they are written.
	Set Op = "set"
	// Delete takes the path away, if it is there.
	Delete Op = "delete"
	// Insert adds a value to a list, before the index that ends the path.
	Insert Op = "insert"
	// Rename changes the key that ends the path to Value, a string.
	Rename Op = "rename"
)

// An Edit is one change to a [Draft].
type Edit struct {
	Op Op
	// Path has keys, and for lists indexes from 0, where "-" is the end.
	Path []string
	// Value is JSON. A world file's scalars have no types, so 3 and "3" are the same.
	Value json.RawMessage
}

// New reads the text. The name stands for the file in messages, and an error is [world.Problems].
func New(name string, data []byte) (*Draft, error) {
	var problems world.Problems
	report := yamlfile.Report(func(line, column int, format string, args ...any) {
		if len(problems) < maxProblems {
			problems.Addf(world.Pos{File: name, Line: line, Column: column}, format, args...)
		}
	})
	doc := yamlfile.Parse(data, &yamlfile.Budget{}, report)
	if doc != nil && yamlfile.IsNull(doc.Root) {
		report(1, 1, "the file is empty; a world file starts with `kbd: %d`", world.Version)
	} else if doc != nil {
		report.Expect(doc.Root, yaml.MappingNode, "a world file")
	}
	// Looking for traps mends the tree, which then no longer matches the text.
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	respell(doc.Root)
	return &Draft{name, data, doc, doc.Root}, nil
}

const maxProblems = 1000

// Name is what stands for the file in messages.
func (d *Draft) Name() string { return d.name }

// Bytes returns the text, in the encoding and with the line ends that it came in.
func (d *Draft) Bytes() []byte { return d.data }

// Apply makes all the edits or none. Everything that they don't touch stays as
// it is written: comments, order, quotes and spacing. An edit that goes by way
// of an alias changes a copy of what that stands for.
func (d *Draft) Apply(edits ...Edit) (*Draft, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(d.doc.Text, &root); err != nil {
		return nil, err
	}
	r := newRevision(string(d.doc.Text), root.Content[0])
	respell(r.root)
	for i, e := range edits {
		if err := r.apply(e); err != nil {
			return nil, fmt.Errorf("edit %d, at %.200s: %w", i+1, strings.Join(e.Path, "."), err)
		}
	}
	text := r.render()
	if text == r.text {
		return d, nil
	}
	next, err := New(d.name, d.doc.Encode(text))
	if err != nil {
		return nil, fmt.Errorf("the edits would leave a file that can't be read: %w", err)
	}
	if respell(r.root); !sameNode(next.root, r.root) {
		return nil, errors.New("the edits can't be made to text that is laid out like this; make them by hand")
	}
	return next, nil
}

func (r *revision) apply(e Edit) error {
	if len(e.Path) == 0 || len(e.Path) > yamlfile.MaxDepth || slices.Contains(e.Path, "") {
		return fmt.Errorf("a path has from 1 to %d keys, and none is empty", yamlfile.MaxDepth)
	}
	var value *yaml.Node
	var err error
	if e.Op != Delete {
		if value, err = nodeFromJSON(e.Value); err != nil {
			return err
		}
	}
	parent, last := r.root, e.Path[len(e.Path)-1]
	for i, step := range e.Path[:len(e.Path)-1] {
		if e.Op == Delete && lookUp(parent, step) == nil {
			return nil
		}
		intoList := e.Path[i+1] == "-" || e.Op == Insert && i == len(e.Path)-2
		if parent, err = r.descend(parent, step, intoList); err != nil {
			return err
		}
	}
	at := indexOf(parent, last)
	switch e.Op {
	case Set:
		if at >= 0 {
			r.assign(parent.Content[at], value)
			return nil
		}
		return r.add(parent, last, value)
	case Insert:
		if parent.Kind != yaml.SequenceNode {
			return errors.New("only a list can be inserted into")
		} else if at < 0 {
			return r.add(parent, last, value)
		}
		parent.Content = slices.Insert(parent.Content, at, value)
	case Delete:
		if at >= 0 {
			parent.Content = slices.Delete(parent.Content, at+1-stride(parent), at+1)
		}
		if parent.Kind == yaml.MappingNode && lookUp(parent, last) != nil {
			return errors.New("this key is merged in by <<, so delete it where it is written")
		}
	case Rename:
		switch taken := indexOf(parent, value.Value); {
		case at < 0 || parent.Kind != yaml.MappingNode:
			return errors.New("there is no such key")
		case value.Kind != yaml.ScalarNode || strings.TrimSpace(value.Value) == "":
			return errors.New("a key must be a name")
		case taken >= 0 && taken != at:
			return fmt.Errorf("the name %.100q is taken", value.Value)
		}
		r.assign(parent.Content[at-1], value)
	default:
		return fmt.Errorf("the operation is set, delete, insert or rename, not %.50q", e.Op)
	}
	return nil
}

// descend returns the collection under a key, which it makes if need be.
func (r *revision) descend(parent *yaml.Node, step string, list bool) (*yaml.Node, error) {
	empty := &yaml.Node{Kind: yaml.MappingNode}
	if list {
		empty.Kind = yaml.SequenceNode
	}
	at := indexOf(parent, step)
	if at < 0 {
		child := empty
		if merged := lookUp(parent, step); merged != nil && merged.Kind != yaml.ScalarNode {
			child = expanded(merged)
		}
		return child, r.add(parent, step, child)
	}
	child := parent.Content[at]
	if child.Kind == yaml.AliasNode {
		r.replace(child, expanded(child))
	}
	if yamlfile.IsNull(child) {
		r.replace(child, empty)
	} else if child.Kind == yaml.ScalarNode {
		return nil, fmt.Errorf("%.100s is a single value, with nothing inside it", step)
	}
	return child, nil
}

// add puts a value at the end of a collection.
func (r *revision) add(parent *yaml.Node, key string, value *yaml.Node) error {
	switch {
	case parent.Kind == yaml.MappingNode:
		parent.Content = append(parent.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	case key == "-" || key == strconv.Itoa(len(parent.Content)):
		parent.Content = append(parent.Content, value)
	default:
		return fmt.Errorf("a list of %d has no item %.100q", len(parent.Content), key)
	}
	return nil
}

// assign makes n equal to value by the smallest changes.
func (r *revision) assign(n, value *yaml.Node) {
	switch {
	case sameNode(n, value):
	case n.Kind != value.Kind || n.Kind == yaml.ScalarNode:
		r.replace(n, value)
	case n.Kind == yaml.MappingNode:
		var content []*yaml.Node
		for i := 0; i < len(n.Content); i += 2 {
			if at := indexOf(value, yamlfile.Unalias(n.Content[i]).Value); at >= 0 {
				r.assign(n.Content[i+1], value.Content[at])
				content = append(content, n.Content[i:i+2]...)
			}
		}
		for i := 0; i < len(value.Content); i += 2 {
			if indexOf(n, value.Content[i].Value) < 0 {
				content = append(content, value.Content[i:i+2]...)
			}
		}
		n.Content = content
	default:
		old, items, tail := n.Content, value.Content, 0
		for tail < min(len(old), len(items)) && sameNode(old[len(old)-1-tail], items[len(items)-1-tail]) {
			tail++
		}
		head := min(len(old), len(items)) - tail
		for i := range head {
			r.assign(old[i], items[i])
		}
		n.Content = slices.Concat(old[:head], items[head:len(items)-tail], old[len(old)-tail:])
	}
}

// stride is how many nodes one entry of a collection takes.
func stride(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

// indexOf finds the value of a key or an index in n.Content, or gives -1.
func indexOf(n *yaml.Node, step string) int {
	if n.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Content) {
			return i
		}
		return -1
	}
	step = yamlfile.Clean(step)
	for i := 0; i+1 < len(n.Content); i += 2 {
		if yamlfile.Clean(yamlfile.Unalias(n.Content[i]).Value) == step {
			return i + 1
		}
	}
	return -1
}

// entriesOf lists a mapping's entries as a reader of the file sees them.
func entriesOf(n *yaml.Node) []yamlfile.Pair {
	return yamlfile.Report(func(int, int, string, ...any) {}).Pairs(n)
}

// lookUp finds a value, also behind an alias or a merge.
func lookUp(n *yaml.Node, step string) *yaml.Node {
	if at := indexOf(n, step); at >= 0 {
		return yamlfile.Unalias(n.Content[at])
	}
	if n.Kind == yaml.MappingNode && indexOf(n, "<<") >= 0 {
		for _, p := range entriesOf(n) {
			if p.Name == yamlfile.Clean(step) {
				return p.Value
			}
		}
	}
	return nil
}

// expanded copies a node, with what its aliases and merges stand for.
func expanded(n *yaml.Node) *yaml.Node {
	n = yamlfile.Unalias(n)
	out := &yaml.Node{Kind: n.Kind, Value: n.Value}
	switch {
	case yamlfile.IsNull(n):
		out.Tag = n.Tag
	case n.Kind == yaml.MappingNode:
		for _, p := range entriesOf(n) {
			out.Content = append(out.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: p.Name}, expanded(p.Value))
		}
	default:
		for _, item := range n.Content {
			out.Content = append(out.Content, expanded(item))
		}
	}
	return out
}

func sameNode(a, b *yaml.Node) bool {
	if yamlfile.IsNull(a) || yamlfile.IsNull(b) {
		return yamlfile.IsNull(a) && yamlfile.IsNull(b)
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameNode)
}

// MarshalJSON gives what the text says, less its includes. Aliases are spelled
// out, and every scalar but null is a string.
func (d *Draft) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	var write func(n *yaml.Node)
	write = func(n *yaml.Node) {
		switch {
		case yamlfile.IsNull(n):
			out.WriteString("null")
		case n.Kind == yaml.ScalarNode:
			out.WriteString(jsonString(strings.TrimSpace(n.Value)))
		default:
			out.WriteByte(brackets(n)[0])
			for i, child := range n.Content {
				if i%stride(n) == 1 {
					out.WriteByte(':')
				} else if i > 0 {
					out.WriteByte(',')
				}
				write(child)
			}
			out.WriteByte(brackets(n)[1])
		}
	}
	write(expanded(d.root))
	return out.Bytes(), nil
}

// PathAt gives the path of what is written at a place, such as a [world.Problem]'s.
func (d *Draft) PathAt(pos world.Pos) (path []string) {
	if pos.File != d.name {
		return nil
	}
	for n := d.root; ; {
		found := -1
		for i := 0; i < len(n.Content); i += stride(n) {
			if c := n.Content[i]; c.Line > pos.Line || c.Line == pos.Line && c.Column > pos.Column {
				break
			}
			found = i
		}
		if found < 0 {
			return path
		}
		step := strconv.Itoa(found)
		if n.Kind == yaml.MappingNode {
			step = yamlfile.Clean(yamlfile.Unalias(n.Content[found]).Value)
		}
		path, n = append(path, step), n.Content[found+stride(n)-1]
	}
}
