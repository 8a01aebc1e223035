package world

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/yamlfile"
)

// The limits of a world with all that it includes, beside those of package yamlfile.
const (
	maxInstances = 2_000_000
	// maxRules counts definitions, services, demands and effects, each far larger in memory than in the file.
	maxRules = 500_000
	// maxMembers is for each list within a definition, whose members are compared with one another.
	maxMembers  = 10_000
	maxProblems = 1000
)

// A budget is what a world's files have used of those limits.
type budget struct {
	yamlfile.Budget
	instances, rules int
	memory           memory.Gauge
}

func (b *budget) spent() bool { return b.Spent() || b.instances > maxInstances || b.rules > maxRules }

// decoder is one file on its way from nodes to values.
type decoder struct {
	name     string
	problems *Problems
	budget   *budget
}

func (s *decoder) pos(n *yaml.Node) Pos { return Pos{File: s.name, Line: n.Line, Column: n.Column} }

func (s *decoder) report(line, column int, format string, args ...any) {
	if len(*s.problems) < maxProblems {
		s.problems.Addf(Pos{File: s.name, Line: line, Column: column}, format, args...)
	}
}

func (s *decoder) stopped() bool { return s.budget.spent() || len(*s.problems) >= maxProblems }

var memberTypes = []reflect.Type{
	textType, reflect.TypeFor[Entry](), reflect.TypeFor[Choice](), reflect.TypeFor[Score](),
	reflect.TypeFor[*Service](), reflect.TypeFor[*Demand](), reflect.TypeFor[*Effect](), reflect.TypeFor[*Inventory](),
}

// reserve counts values of a type against the limits before they are made, and reports whether they fit.
func (s *decoder) reserve(n *yaml.Node, t reflect.Type, count int) bool {
	switch {
	case s.stopped():
		return false
	case count > maxMembers && slices.Contains(memberTypes, t):
		s.problems.Addf(s.pos(n), "this has %d entries, and the limit is %d", count, maxMembers)
		return false
	case t == reflect.TypeFor[*Instance]():
		if s.budget.instances += count; s.budget.spent() {
			s.problems.Addf(s.pos(n), "the world has more than the limit of %d instances", maxInstances)
		}
	case t.Kind() == reflect.Pointer:
		if s.budget.rules += count; s.budget.spent() {
			s.problems.Addf(s.pos(n), "the world has more than the limit of %d definitions, services, demands and effects", maxRules)
		}
	}
	return !s.stopped()
}

// decode fills v from n. The key is the one that n stands under, for messages.
func (s *decoder) decode(n *yaml.Node, v reflect.Value, key field) {
	n = yamlfile.Unalias(n)
	s.budget.memory.Add(int(v.Type().Size()))
	switch {
	case s.stopped():
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.decode(n, v.Elem(), key)
	case isNamed(v.Type()):
		s.decodeNamed(n, v, key)
	case v.Kind() == reflect.Slice && key.one && n.Kind == yaml.ScalarNode:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		s.decode(n, v.Index(0), key)
	case v.Kind() == reflect.Slice:
		if s.expect(n, yaml.SequenceNode, key) && s.reserve(n, v.Type().Elem(), len(n.Content)) {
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

func (s *decoder) decodeScalar(n *yaml.Node, v reflect.Value, key field) {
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
		f, err := strconv.ParseFloat(textfile.DecimalPoint(text.Value), 64)
		if v.SetFloat(f); err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			want = "a number"
		}
		if want != "" && strings.Contains(text.Value, ",") {
			want = "a number with a decimal point, and no comma"
		}
	default:
		if key.word {
			text.Value = strings.ToLower(text.Value)
		}
		v.Set(reflect.ValueOf(text))
	}
	if want != "" {
		s.problems.Addf(text.Pos, "%s must be %s, not %q", key.name, want, text.Value)
	}
}

func (s *decoder) decodeStruct(n *yaml.Node, v reflect.Value, key field) {
	shape := shapeOf(v.Type())
	if shape.pos >= 0 {
		v.Field(shape.pos).Set(reflect.ValueOf(s.pos(n)))
	}
	switch {
	case shape.key >= 0 && n.Kind == yaml.ScalarNode && (n.Value == "" || yamlfile.IsNull(n) && shape.short < 0):
		return
	case shape.short >= 0 && (n.Kind == yaml.ScalarNode || len(shape.fields) == 0):
		s.decode(n, v.Field(shape.short), key)
		return
	case !s.expect(n, yaml.MappingNode, key):
		return
	}
	pairs := yamlfile.Report(s.report).Pairs(n)
	for _, p := range pairs {
		i := slices.Index(shape.names, p.Name)
		if i < 0 {
			i = slices.IndexFunc(shape.names, func(name string) bool { return strings.EqualFold(name, p.Name) })
			if first := slices.IndexFunc(pairs, func(q yamlfile.Pair) bool { return i >= 0 && q != p && strings.EqualFold(q.Name, p.Name) }); first >= 0 {
				s.problems.Addf(s.pos(p.Key), "%q is given twice; %q is on line %d", p.Name, pairs[first].Name, pairs[first].Key.Line)
			}
		}
		if s.stopped() {
			return
		} else if i < 0 {
			// Reading a typo as the key that was meant keeps its absence from causing more errors.
			meant := s.unknownKey(n, p, shape.names)
			if i = slices.Index(shape.names, meant); len(meant) < 4 || !v.Field(shape.fields[i].index).IsZero() {
				continue
			}
		}
		// An explicit null, as JSON writers give for what they lack, is an
		// absent key. So is a blank list or mapping, but not a blank scalar.
		to := v.Field(shape.fields[i].index)
		if !yamlfile.IsNull(p.Value) || p.Value.Value == "" && (to.Kind() != reflect.Slice || shape.fields[i].one) {
			s.decode(p.Value, to, shape.fields[i])
		}
	}
}

func (s *decoder) decodeNamed(n *yaml.Node, v reflect.Value, key field) {
	var pairs []yamlfile.Pair
	if n.Kind == yaml.SequenceNode && key.list {
		blank := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
		for _, item := range n.Content {
			if item = yamlfile.Unalias(item); s.expect(item, yaml.ScalarNode, key) {
				pairs = append(pairs, yamlfile.Pair{Name: yamlfile.Clean(item.Value), Key: item, Value: blank})
			}
		}
	} else if s.expect(n, yaml.MappingNode, key) {
		pairs = yamlfile.Report(s.report).Pairs(n)
	}
	if !s.reserve(n, v.Type().Elem(), len(pairs)) {
		return
	}
	// A level's nodes take far more memory than its values, so they are released as they are read.
	if key.name == "instances" && n.Anchor == "" {
		n.Content = nil
	}
	v.Set(reflect.MakeSlice(v.Type(), len(pairs), len(pairs)))
	for i, p := range pairs {
		pairs[i] = yamlfile.Pair{}
		if s.decode(p.Value, v.Index(i), field{name: p.Name}); s.stopped() {
			return
		}
		item := reflect.Indirect(v.Index(i))
		item.Field(shapeOf(item.Type()).key).Set(reflect.ValueOf(s.textOf(p.Key)))
	}
}

// textOf reads a scalar. Accents compare equal in either Unicode form.
func (s *decoder) textOf(n *yaml.Node) Text {
	return Text{yamlfile.Clean(n.Value), Pos{File: s.name, Line: n.Line, Column: yamlfile.Column(n)}}
}

func (s *decoder) expect(n *yaml.Node, kind yaml.Kind, key field) bool {
	return yamlfile.Report(s.report).Expect(n, kind, key.name)
}

// keyAliases maps other formats' words to our keys, for hints.
var keyAliases = map[string]string{
	"position": "at", "pos": "at", "location": "at", "type": "class", "extends": "is", "inherits": "is", "effects": "do", "duration": "takes",
}

// unknownKey reports a key, and gives the known one that it is a typo for, if any. Another format's word doesn't
// count as one, since its value may be of another form too.
func (s *decoder) unknownKey(in *yaml.Node, p yamlfile.Pair, known []string) (meant string) {
	if ours := keyAliases[strings.ToLower(p.Name)]; slices.Contains(known, ours) {
		s.problems.Addf(s.pos(p.Key), "unknown key %q; did you mean %q?", p.Name, ours)
		return ""
	}
	if best, near := nearest(p.Name, known); near {
		meant = best
	}
	if meant == "" && in.Style == yaml.FlowStyle && p.Key != in.Content[0] && yamlfile.IsNull(p.Value) && p.Value.Value == "" {
		s.problems.Addf(s.pos(p.Key), "unknown key %q; if it is the rest of a text with a comma in it, put that text in quotes", p.Name)
	} else {
		s.problems.AddUnknown("key", s.textOf(p.Key), known)
	}
	return meant
}
