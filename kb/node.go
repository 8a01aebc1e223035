package kb

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cayleygraph/quad"
	"golang.org/x/text/unicode/norm"
)

// Term returns the node of a word or phrase in a language: Term("en", "Coffee
// table") is "/c/en/coffee_table".
func Term(language, text string) string {
	return "/c/" + language + "/" + normalize(text)
}

// SplitTerm takes a term apart: "/c/en/chair/n/wn/artifact" has the language
// "en", the text "chair" and the sense "n/wn/artifact". Most terms have no
// sense. For a node of another kind all three are empty.
func SplitTerm(node string) (language, text, sense string) {
	rest, ok := strings.CutPrefix(node, "/c/")
	if !ok {
		return "", "", ""
	}
	language, rest, _ = strings.Cut(rest, "/")
	text, sense, _ = strings.Cut(rest, "/")
	return language, text, sense
}

// Literal returns the node that holds a piece of text.
func Literal(text string) string {
	return strings.ReplaceAll(quad.String(text).String(), "\x00", `\u0000`)
}

// literalText is the inverse of Literal.
func literalText(node string) (string, bool) {
	if !strings.HasPrefix(node, `"`) {
		return "", false
	}
	text, err := strconv.Unquote(node)
	return text, err == nil
}

// normalize spells a word as the indexes do: lower case, with underscores, and
// with accents composed, which macOS leaves apart.
func normalize(word string) string {
	for i := range len(word) {
		if c := word[i]; c <= ' ' || 'A' <= c && c <= 'Z' || c >= utf8.RuneSelf {
			return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(word), "_")))
		}
	}
	return word
}

// normalizeTerm spells a term as [Term] does, and leaves other nodes alone.
func normalizeTerm(node string) string {
	language, text, sense := SplitTerm(node)
	if text == "" || normalize(language) == language && normalize(text) == text || !utf8.ValidString(node) {
		return node
	}
	if node = Term(normalize(language), text); sense != "" {
		node += "/" + sense
	}
	return node
}

// maxStem keeps the key of a long literal well inside Badger's limit.
const maxStem = 255

// splitNode divides a node into the stem that its edges are filed under and
// the rest: a term's sense, or the tail of a very long node.
func splitNode(node string) (stem, rest string) {
	n := len(node)
	if _, _, sense := SplitTerm(node); sense != "" {
		n -= len(sense) + 1
	}
	n = min(n, maxStem)
	return node[:n], node[n:]
}

// nodeMatches reports whether node is the one asked for or, for a term, one of
// its senses. The empty pattern matches everything.
func nodeMatches(pattern, node string) bool {
	rest, ok := strings.CutPrefix(node, pattern)
	return pattern == "" || ok && (rest == "" || rest[0] == '/' && strings.HasPrefix(pattern, "/c/"))
}

// A conceptID is "chair.n.01" taken apart.
type conceptID struct {
	word      string
	pos       POS
	satellite bool
	number    int
}

func parseID(id string) (conceptID, bool) {
	dot := strings.LastIndexByte(id, '.')
	if dot < 3 || id[dot-2] != '.' || strings.IndexByte(`/"<_`, id[0]) >= 0 {
		return conceptID{}, false
	}
	kind := strings.IndexByte(posLetters+"s", id[dot-1])
	number, err := strconv.ParseUint(id[dot+1:], 10, 15)
	if kind < 0 || err != nil {
		return conceptID{}, false
	}
	parsed := conceptID{word: id[:dot-2], pos: POS(kind), number: int(number)}
	if id[dot-1] == 's' {
		parsed.pos, parsed.satellite = Adjective, true
	}
	return parsed, true
}

func (id conceptID) String() string {
	letter, zero := posLetters[id.pos:id.pos+1], ""
	if id.satellite {
		letter = "s"
	}
	if id.number < 10 {
		zero = "0"
	}
	return id.word + "." + letter + "." + zero + strconv.Itoa(id.number)
}

// validNode reports whether node is of one of the five kinds, in the one
// spelling that queries and N-Quads give it.
func validNode(node string) bool {
	switch {
	case node == "":
		return false
	case node[0] == '/':
		language, text, _ := SplitTerm(node)
		return language != "" && text != "" && !strings.HasSuffix(node, "/")
	case node[0] == '"' || node[0] == '<' || strings.HasPrefix(node, "_:"):
		return validRDFNode(node)
	}
	id, ok := parseID(node)
	return ok && normalize(node) == node && id.String() == node
}

// resolveNode turns what a person would type into a node.
func resolveNode(text string) string {
	switch {
	case text == "", text[0] == '"', text[0] == '<', strings.HasPrefix(text, "_:"):
		return text
	case text[0] == '/':
		return normalizeTerm("/" + strings.TrimSuffix(text[1:], "/"))
	case strings.Contains(text, "://"):
		return IRI(text)
	}
	text = normalize(text)
	if id, ok := parseID(text); ok {
		return id.String()
	}
	return "/c/en/" + text
}
