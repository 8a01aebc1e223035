package world

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// source is one file on its way from bytes to values.
type source struct {
	name     string
	text     []byte
	problems *Problems
}

func (s *source) pos(n *yaml.Node) Pos { return Pos{s.name, n.Line, n.Column} }

// parse returns the file's one YAML document, or nil after reporting why not.
func (s *source) parse(data []byte) *yaml.Node {
	if !s.setText(data) {
		return nil
	}
	var doc, extra yaml.Node
	dec := yaml.NewDecoder(bytes.NewReader(s.text))
	err := dec.Decode(&doc)
	if errors.Is(err, io.EOF) {
		s.problems.Addf(Pos{s.name, 1, 1}, "the file is empty; a world file starts with `kbd: %d`", Version)
		return nil
	}
	for err == nil {
		if err = dec.Decode(&extra); err == nil && !isNull(extra.Content[0]) {
			s.problems.Addf(s.pos(&extra), "a second YAML document starts here; a world file holds one")
			return nil
		}
	}
	if !errors.Is(err, io.EOF) {
		s.syntaxError(err)
		return nil
	}
	return doc.Content[0]
}

// setText converts UTF-8 or UTF-16, with any line ends, to UTF-8 with LF.
func (s *source) setText(data []byte) bool {
	fallback := transform.Transformer(transform.Nop)
	if len(data) > 1 && data[1] == 0 {
		fallback = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(fallback), data)
	if err != nil {
		s.problems.Addf(Pos{s.name, 1, 1}, "not text: %v", err)
		return false
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	s.text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if bytes.HasPrefix(bytes.TrimSpace(s.text), []byte("{")) {
		s.text = jsonEscape.ReplaceAllFunc(s.text, unescape)
	}
	for pos, rest := range s.runes {
		switch r, _ := utf8.DecodeRune(rest); {
		case r == utf8.RuneError:
			s.problems.Addf(pos, "this is not UTF-8 text; save the file as UTF-8")
			return false
		case r < ' ' && r != '\n' && r != '\t', r >= 0x7f && r < 0xa0, r == '\u2028', r == '\u2029':
			s.problems.Addf(pos, "control character %U is not allowed", r)
			return false
		}
	}
	return true
}

var jsonEscape = regexp.MustCompile(`(?i)\\[\\/]|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}`)

// unescape rewrites the escapes that JSON has and the YAML parser lacks: of a
// slash, and the pair that spells an emoji.
func unescape(escape []byte) []byte {
	var char string
	if escape[1] == '\\' || json.Unmarshal([]byte(`"`+string(escape)+`"`), &char) != nil {
		return escape
	}
	return []byte(char)
}

// runes yields the position of each character and the text from there on.
func (s *source) runes(yield func(Pos, []byte) bool) {
	pos := Pos{s.name, 1, 1}
	for rest := s.text; len(rest) > 0 && yield(pos, rest); {
		if pos.Column++; rest[0] == '\n' {
			pos.Line, pos.Column = pos.Line+1, 1
		}
		_, size := utf8.DecodeRune(rest)
		rest = rest[size:]
	}
}

var (
	yamlError   = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	unknownName = regexp.MustCompile(`unknown anchor '(.*)'`)
	// An expression that YAML takes for a tag, a quoted string, a mapping or a list.
	bareExpression = regexp.MustCompile(`(?:[:,-]\s+|\[\s*)(?:!|"[^"]*"\s*[=!]=|[^"'#\s][^"'#]*\?.*:\s)|[\[{][^']*\([^)]*,`)
)

// syntaxError reports what the YAML parser refused. The parser names a line
// only, and that may be where the enclosing block starts.
func (s *source) syntaxError(err error) {
	line, message := 1, err.Error()
	if m := yamlError.FindStringSubmatch(message); m != nil {
		n, _ := strconv.Atoi(m[1])
		line, message = max(n, 1), m[2]
	}
	lines := strings.Split(string(s.text), "\n")
	if m := unknownName.FindStringSubmatch(message); m != nil {
		before, _, _ := bytes.Cut(s.text, []byte("*"+m[1]))
		line = min(len(lines), 1+bytes.Count(before, []byte("\n")))
	} else {
		line = firstBadLine(lines, min(line, len(lines)), err)
	}
	text := lines[line-1]
	pos := Pos{s.name, line, 1 + len(text) - len(strings.TrimLeft(text, " "))}
	switch {
	case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
		message = "YAML is indented with spaces, not tabs"
	case bytes.Contains(s.text, []byte(":\u00a0")):
		message += "; the file has a no-break space after a colon, where YAML needs a plain one"
	case bareExpression.MatchString(text):
		message += "; " + quoteHint
	}
	s.problems.Addf(pos, "%s", message)
}

// firstBadLine finds the line that causes err: the shortest head of the file
// that fails in the same words, by bisection from the parser's own guess.
func firstBadLine(lines []string, guess int, err error) int {
	lo, hi := guess, len(lines)
	for lo < hi {
		mid := (lo + hi) / 2
		var n yaml.Node
		if e := yaml.Unmarshal([]byte(strings.Join(lines[:mid], "\n")+"\n"), &n); e != nil && e.Error() == err.Error() {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }
