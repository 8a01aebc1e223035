package world

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/internal/base/yamlfile"
)

// Marshal writes the file as YAML that reads back to the same values. Comments
// are not part of a File, and so are not kept.
func (f *File) Marshal() ([]byte, error) {
	root := f.node()
	root.Style = 0
	for _, section := range root.Content {
		if section.Kind == yaml.MappingNode {
			section.Style = 0
		}
	}
	var out bytes.Buffer
	enc := yaml.NewEncoder(&out)
	enc.SetIndent(2)
	if err := enc.Encode(root); err != nil {
		return nil, err
	}
	err := enc.Close()
	return yamlfile.Escape(out.Bytes()), err
}

func (f *File) node() *yaml.Node {
	whole := *f
	whole.Version = Text{Value: fmt.Sprint(Version)}
	return encode(reflect.ValueOf(whole), false)
}

// encode is the inverse of decode. With list, a named slice whose members have
// no values becomes a list of names.
func encode(v reflect.Value, list bool) *yaml.Node {
	v = reflect.Indirect(v)
	switch {
	case !v.IsValid():
		return &yaml.Node{Kind: yaml.ScalarNode}
	case v.Type() == textType:
		return yamlfile.Scalar(v.Interface().(Text).Value)
	case isNamed(v.Type()):
		return encodeNamed(v, list)
	case v.Kind() == reflect.Slice:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.Seq2() {
			n.Content = append(n.Content, encode(item, false))
		}
		return styled(n)
	case v.Kind() == reflect.Struct:
		return encodeStruct(v)
	}
	return yamlfile.Scalar(fmt.Sprint(v.Interface()))
}

func encodeNamed(v reflect.Value, list bool) *yaml.Node {
	names, pairs := &yaml.Node{Kind: yaml.SequenceNode}, &yaml.Node{Kind: yaml.MappingNode}
	for _, item := range v.Seq2() {
		name, value := yamlfile.Scalar(nameOf(item).Value), encode(item, false)
		list = list && value.Kind == yaml.ScalarNode && value.Value == ""
		names.Content = append(names.Content, name)
		pairs.Content = append(pairs.Content, name, value)
	}
	if list {
		return styled(names)
	}
	return styled(pairs)
}

func encodeStruct(v reflect.Value) *yaml.Node {
	shape := shapeOf(v.Type())
	if shape.short >= 0 && (len(shape.fields) == 0 || hasOnly(v, shape.short)) {
		return encode(v.Field(shape.short), false)
	}
	n := &yaml.Node{Kind: yaml.MappingNode}
	for _, f := range shape.fields {
		if value := v.Field(f.index); !f.absent(value) {
			n.Content = append(n.Content, yamlfile.Scalar(f.name), encode(value, f.list))
		}
	}
	return styled(n)
}

// hasOnly reports whether that field is given, and no other that has a key.
func hasOnly(v reflect.Value, index int) bool {
	return !isEmpty(v.Field(index)) &&
		!slices.ContainsFunc(shapeOf(v.Type()).fields, func(f field) bool { return f.index != index && !isEmpty(v.Field(f.index)) })
}

func isEmpty(v reflect.Value) bool {
	if v.Type() == textType {
		return !v.Interface().(Text).IsSet()
	}
	return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0
}

// styled puts a collection on one line if it is short, or a list of words.
func styled(n *yaml.Node) *yaml.Node {
	const line = 80
	words := n.Kind == yaml.SequenceNode && !slices.ContainsFunc(n.Content, func(c *yaml.Node) bool {
		return c.Kind != yaml.ScalarNode || strings.Contains(c.Value, " ")
	})
	if words || width(n, line) <= line {
		n.Style = yaml.FlowStyle
	}
	return n
}

// width is about how long the node is on one line, or anything over limit if it is longer or can't be on one line.
func width(n *yaml.Node, limit int) int {
	if n.Kind == yaml.ScalarNode && n.Value == "" {
		return limit + 1
	}
	w := len(n.Value) + 2
	for _, c := range n.Content {
		if w > limit {
			break
		}
		w += width(c, limit-w)
	}
	return w
}

// MarshalJSON is Marshal as JSON. Numbers and booleans come out as such wherever
// that reads back as the same text.
func (f *File) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	writeJSON(&out, f.node())
	out.WriteByte('\n')
	return yamlfile.Escape(out.Bytes()), nil
}

func writeJSON(out *bytes.Buffer, n *yaml.Node) {
	quoted := func(text string) {
		data, _ := json.Marshal(text) // A string always encodes.
		out.Write(data)
	}
	switch {
	case n.Kind == yaml.ScalarNode && n.Value == "":
		out.WriteString(`""`)
	case n.Kind == yaml.ScalarNode && yamlfile.IsJSONLiteral(n.Value):
		out.WriteString(n.Value)
	case n.Kind == yaml.ScalarNode:
		quoted(n.Value)
	case n.Kind == yaml.SequenceNode:
		out.WriteByte('[')
		for i, item := range n.Content {
			if i > 0 {
				out.WriteString(", ")
			}
			writeJSON(out, item)
		}
		out.WriteByte(']')
	default:
		out.WriteByte('{')
		for i := 0; i < len(n.Content); i += 2 {
			if i > 0 {
				out.WriteString(", ")
			}
			quoted(n.Content[i].Value)
			out.WriteString(": ")
			writeJSON(out, n.Content[i+1])
		}
		out.WriteByte('}')
	}
}
