package world

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// decode fills v from n. The key is the one that n stands under, for messages.
func (s *source) decode(n *yaml.Node, v reflect.Value, key field) {
	n = unalias(n)
	switch {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.decode(n, v.Elem(), key)
	case isNamed(v.Type()):
		s.decodeNamed(n, v, key)
	case v.Kind() == reflect.Slice:
		if s.expect(n, yaml.SequenceNode, key) {
			v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
			for i, item := range n.Content {
				s.decode(item, v.Index(i), key)
			}
		}
	case shapeOf(v.Type()) != nil:
		s.decodeStruct(n, v, key)
	case s.expect(n, yaml.ScalarNode, key):
		s.decodeScalar(n, v, key)
	}
}

func (s *source) decodeScalar(n *yaml.Node, v reflect.Value, key field) {
	text := s.textOf(n)
	if !text.IsSet() {
		s.problems.Addf(text.Pos, "%s has no value", key.name)
		return
	}
	want := ""
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(strings.EqualFold(text.Value, "true"))
		if !v.Bool() && !strings.EqualFold(text.Value, "false") {
			want = "true or false"
		}
	case reflect.Float64:
		f, err := strconv.ParseFloat(text.Value, 64)
		if v.SetFloat(f); err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			want = "a number"
		}
	case reflect.Int:
		i, err := strconv.ParseInt(text.Value, 10, 32)
		if v.SetInt(i); err != nil {
			want = "a whole number"
		}
	default:
		v.Set(reflect.ValueOf(text))
	}
	if want != "" {
		s.problems.Addf(text.Pos, "%s must be %s, not %q", key.name, want, text.Value)
	}
}

func (s *source) decodeStruct(n *yaml.Node, v reflect.Value, key field) {
	shape := shapeOf(v.Type())
	if shape.pos >= 0 {
		v.Field(shape.pos).Set(reflect.ValueOf(s.pos(n)))
	}
	switch {
	case shape.key >= 0 && n.Kind == yaml.ScalarNode && (n.Value == "" || isNull(n) && shape.short < 0):
		return
	case shape.short >= 0 && (n.Kind == yaml.ScalarNode || len(shape.fields) == 0):
		s.decode(n, v.Field(shape.short), key)
		return
	case !s.expect(n, yaml.MappingNode, key):
		return
	}
	for _, p := range s.pairs(n) {
		i := slices.Index(shape.names, p.name.Value)
		if i < 0 {
			s.problems.AddUnknown("key", p.name, shape.names)
			// Reading a slip as the key that was meant keeps its absence from causing more errors.
			meant, near := nearest(p.name.Value, shape.names)
			if i = slices.Index(shape.names, meant); !near || len(meant) < 4 || !v.Field(shape.fields[i].index).IsZero() {
				continue
			}
		}
		// An explicit null, as JSON writers give for what they lack, is an
		// absent key. So is a blank list or mapping, but not a blank scalar.
		to := v.Field(shape.fields[i].index)
		if !isNull(p.value) || p.value.Value == "" && to.Kind() != reflect.Slice {
			s.decode(p.value, to, shape.fields[i])
		}
	}
}

func (s *source) decodeNamed(n *yaml.Node, v reflect.Value, key field) {
	var pairs []pair
	if n.Kind == yaml.SequenceNode && key.list {
		for _, item := range n.Content {
			if item = unalias(item); s.expect(item, yaml.ScalarNode, key) {
				pairs = append(pairs, pair{s.textOf(item), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}})
			}
		}
	} else if s.expect(n, yaml.MappingNode, key) {
		pairs = s.pairs(n)
	}
	// A level's nodes take far more memory than its values, so they go as they are read.
	if key.name == "instances" && n.Anchor == "" {
		n.Content = nil
	}
	v.Set(reflect.MakeSlice(v.Type(), len(pairs), len(pairs)))
	for i, p := range pairs {
		pairs[i].value = nil
		s.decode(p.value, v.Index(i), field{name: p.name.Value})
		item := reflect.Indirect(v.Index(i))
		item.Field(shapeOf(item.Type()).key).Set(reflect.ValueOf(p.name))
	}
}

type pair struct {
	name  Text
	value *yaml.Node
}

// pairs lists a mapping's entries, with those that it merges in by `<<` last.
func (s *source) pairs(n *yaml.Node) []pair {
	var out []pair
	var merged []*yaml.Node
	seen := make(map[string]int, len(n.Content)/2)
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := unalias(n.Content[i]), unalias(n.Content[i+1])
		name := s.textOf(key)
		switch line, again := seen[name.Value]; {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case key.Kind != yaml.ScalarNode || !name.IsSet():
			s.problems.Addf(name.Pos, "a key must be a name")
		case again:
			s.problems.Addf(name.Pos, "%q is given twice; the first is on line %d", name.Value, line)
		default:
			seen[name.Value] = key.Line
			out = append(out, pair{name, value})
		}
	}
	for _, m := range merged {
		if m = unalias(m); !s.expect(m, yaml.MappingNode, field{name: "<<"}) {
			continue
		}
		for _, p := range s.pairs(m) {
			if _, again := seen[p.name.Value]; !again {
				seen[p.name.Value] = p.name.Pos.Line
				out = append(out, p)
			}
		}
	}
	return out
}

// textOf reads a scalar. Accents compare equal in either Unicode form.
func (s *source) textOf(n *yaml.Node) Text {
	pos := s.pos(n)
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		pos.Column++
	}
	return Text{norm.NFC.String(strings.TrimSpace(n.Value)), pos}
}

var kindNames = map[yaml.Kind]string{
	yaml.ScalarNode:   "a single value",
	yaml.SequenceNode: "a list in [ ]",
	yaml.MappingNode:  "a mapping of keys to values",
}

func (s *source) expect(n *yaml.Node, kind yaml.Kind, key field) bool {
	if n.Kind != kind {
		s.problems.Addf(s.pos(n), "%s: expected %s, found %s", key.name, kindNames[kind], kindNames[n.Kind])
	}
	return n.Kind == kind
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
