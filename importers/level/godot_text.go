package level

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// maxSceneValues limits the values in a scene. Those of packed arrays don't count, since they aren't kept.
const maxSceneValues = 10_000_000

// section is a part of a text scene: a heading, such as [node name="Chair"], and
// the assignments under it. A value is nil, a bool, a float64, a string, a []any,
// a map[string]any or a call.
type section struct {
	kind    string
	heading map[string]any
	keys    []string
	values  map[string]any
	pos     world.Pos
	size    int // How many values it holds, at any depth.
}

// text gives a string of the heading.
func (s *section) text(key string) string {
	value, _ := s.heading[key].(string)
	return value
}

// call is a value such as Vector2(1, 2) or ExtResource("1_x").
type call struct {
	name string
	args []any
	// packed is the text between the brackets of a packed array, which has no args.
	packed string
}

func (c call) String() string { return c.name + "(…)" }

// sceneParser reads the text that Godot 3 and 4 write. After a mistake it is at
// the end of the text.
type sceneParser struct {
	name, rest string
	line       int
	values     int
	packed     bool // Whether values are being passed over.
	err        world.Problems
	memory     memory.Gauge
}

// parseScene reads a file whose first section is of a kind: gd_scene, gd_resource, or remap for an .import file.
func parseScene(name string, data []byte, kind string) ([]*section, world.Problems) {
	p := &sceneParser{name: name, rest: string(textfile.Decode(data)), line: 1}
	if !utf8.ValidString(p.rest) {
		p.fail("%s", textfile.NotText)
	}
	var sections []*section
	for p.skip(); p.rest != ""; p.skip() {
		before := p.values
		switch {
		case len(sections) == maxNodes:
			p.fail("the scene has more than the limit of %d nodes and resources", maxNodes)
		case p.rest[0] == '[':
			p.memory.Add(500)
			sections = append(sections, p.heading())
		case len(sections) == 0:
			p.fail("this is not a Godot scene, which starts with [gd_scene")
		default:
			p.assignment(sections[len(sections)-1])
		}
		if len(sections) > 0 {
			sections[len(sections)-1].size += p.values - before
		}
	}
	if len(sections) == 0 || sections[0].kind != kind {
		p.line = 1
		p.fail("this is not a Godot scene, which starts with [gd_scene")
	}
	return sections, p.err
}

func (p *sceneParser) fail(format string, args ...any) {
	if p.rest = ""; p.err == nil {
		p.err.Addf(world.Pos{File: p.name, Line: p.line}, format, args...)
	}
}

func (p *sceneParser) take(n int) string {
	text := p.rest[:n]
	p.rest, p.line = p.rest[n:], p.line+strings.Count(text, "\n")
	return text
}

// until takes the text before the first of some characters.
func (p *sceneParser) until(stops string) string {
	if n := strings.IndexAny(p.rest, stops); n >= 0 {
		return p.take(n)
	}
	return p.take(len(p.rest))
}

// skip passes over space and comments.
func (p *sceneParser) skip() {
	for p.take(len(p.rest) - len(strings.TrimLeft(p.rest, " \t\n\x1a"))); strings.HasPrefix(p.rest, ";"); {
		p.until("\n")
		p.take(len(p.rest) - len(strings.TrimLeft(p.rest, " \t\n")))
	}
}

func (p *sceneParser) accept(token string) bool {
	p.skip()
	var ok bool
	p.rest, ok = strings.CutPrefix(p.rest, token)
	return ok
}

func (p *sceneParser) expect(token string) {
	if p.accept(token) {
		return
	}
	if found, _, _ := strings.Cut(p.rest, "\n"); found != "" {
		p.fail("expected %s, found %.30q", token, found)
	}
	p.fail("expected %s, but the file ends", token)
}

const wordEnds = " \t\n=[](){},:\";"

func (p *sceneParser) heading() *section {
	s := &section{heading: map[string]any{}, values: map[string]any{}, pos: world.Pos{File: p.name, Line: p.line}}
	p.take(1)
	s.kind = p.until(wordEnds)
	for p.err == nil && !p.accept("]") {
		key := p.until(wordEnds)
		p.expect("=")
		s.heading[key] = p.value(0)
	}
	return s
}

func (p *sceneParser) assignment(s *section) {
	var key string
	switch {
	case strings.HasPrefix(p.rest, "<<<<<<<"):
		p.fail("the file has a merge conflict here")
	case p.rest[0] == ',':
		p.fail("expected the end of the line; write a decimal point, and no comma")
	case p.rest[0] == '"':
		key = p.quoted()
	default:
		key = strings.TrimSpace(p.until("=\n"))
	}
	if p.rest = strings.TrimLeft(p.rest, " \t"); !strings.HasPrefix(p.rest, "=") {
		p.fail("expected = after %.30q", key)
	}
	p.accept("=")
	s.keys, s.values[key] = append(s.keys, key), p.value(0)
}

func (p *sceneParser) value(depth int) any {
	if depth > maxDepth {
		p.fail("values are nested more than %d deep", maxDepth)
	}
	if !p.packed {
		p.values++
		p.memory.Add(100)
	}
	if p.values > maxSceneValues {
		p.fail("the scene has more than the limit of %d values", maxSceneValues)
	}
	switch p.skip(); {
	case p.rest == "":
		p.fail("expected a value, but the file ends")
		return nil
	case p.rest[0] == '"':
		return p.quoted()
	case len(p.rest) > 1 && strings.Contains("&^@", p.rest[:1]) && p.rest[1] == '"':
		p.take(1)
		return p.quoted()
	case p.accept("["):
		return p.list("]", depth)
	case p.accept("{"):
		items, object := p.list("}", depth), map[string]any{}
		for i := 0; i+1 < len(items); i += 2 {
			object[fmt.Sprint(items[i])] = items[i+1]
		}
		return object
	}
	word := p.until(wordEnds)
	if word == "" {
		p.fail("expected a value, found %.1q", p.rest)
	}
	if n, err := strconv.ParseFloat(word, 64); err == nil {
		return n
	}
	if strings.HasPrefix(p.rest, "[") { // The types of Array[int]([1, 2]).
		p.take(1)
		p.list("]", depth)
	}
	if rest := strings.TrimLeft(p.rest, " "); strings.HasPrefix(rest, "(") {
		p.rest = rest[1:]
		if strings.HasPrefix(word, "Packed") || strings.HasPrefix(word, "Pool") {
			// A mesh's numbers would only fill the memory.
			outer, start := p.packed, p.rest
			p.packed = true
			p.items(")", depth, func(any) {})
			p.packed = outer
			return call{name: word, packed: strings.TrimSuffix(start[:len(start)-len(p.rest)], ")")}
		}
		return call{name: word, args: p.list(")", depth)}
	}
	switch word {
	case "true", "false":
		return word == "true"
	case "null", "nil":
		return nil
	}
	return call{name: word}
}

func (p *sceneParser) list(end string, depth int) (items []any) {
	p.items(end, depth, func(item any) {
		if !p.packed {
			items = append(items, item)
		}
	})
	return items
}

// items reads values up to the end. Keys and their values count alike.
func (p *sceneParser) items(end string, depth int, each func(any)) {
	for p.err == nil && !p.accept(end) {
		if each(p.value(depth + 1)); !p.accept(",") && !p.accept(":") {
			p.expect(end)
			return
		}
	}
}

func (p *sceneParser) quoted() string {
	var out strings.Builder
	start := p.line
	for p.take(1); ; {
		out.WriteString(p.until(`"\`))
		switch {
		case strings.HasPrefix(p.rest, `"`):
			p.take(1)
			return out.String()
		case len(p.rest) < 2:
			p.line = start
			p.fail("this string has no end")
			return ""
		}
		if r, _, tail, err := strconv.UnquoteChar(p.rest, '"'); err == nil {
			p.rest = tail
			out.WriteRune(r)
		} else {
			// A backslash that starts no escape is a separator in a path that was typed on Windows.
			out.WriteString(strings.Replace(p.take(2), `\'`, "'", 1))
		}
	}
}
