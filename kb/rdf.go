package kb

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cayleygraph/quad"
	"github.com/cayleygraph/quad/nquads"

	"github.com/kbd/kbd/internal/base/textfile"
)

// IRI returns the node for an address. Characters that N-Quads forbids in one are escaped.
func IRI(address string) string {
	return quad.IRI(escapeBytes(address, `\u%04X`, "")).String()
}

// escapeBytes rewrites what can't stand in an IRI, and also the bytes of more.
func escapeBytes(s, format, more string) string {
	var b strings.Builder
	done := 0
	for i := range len(s) {
		if c := s[i]; c <= ' ' || c == 0x7f || strings.IndexByte("<>\"{}|^`\\", c) >= 0 || strings.IndexByte(more, c) >= 0 {
			b.WriteString(s[done:i])
			fmt.Fprintf(&b, format, c)
			done = i + 1
		}
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

// unescape undoes N-Quads' escapes. The library's own panics on some, and
// mistakes a quote inside a literal for its end.
func unescape(s string) (string, error) {
	if !strings.Contains(s, `\`) {
		return s, nil
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		if b.WriteString(before); !found {
			return b.String(), nil
		}
		escape := s[len(before):]
		if after == "" || !strings.Contains(`tbnrf"'\uU`, after[:1]) {
			return "", fmt.Errorf("%.2s isn't an escape", escape)
		}
		quote := byte('"')
		if after[0] == '\'' {
			quote = '\''
		}
		r, _, rest, err := strconv.UnquoteChar(escape, quote)
		if err != nil {
			return "", fmt.Errorf("%.10s isn't a character", escape)
		}
		b.WriteRune(r)
		s = rest
	}
}

var (
	blankNode   = regexp.MustCompile(`^_:[^\s<>"#]*[^\s<>"#.]`)
	languageTag = regexp.MustCompile(`^@[a-zA-Z]+(-[a-zA-Z0-9]+)*`)
	errNoNode   = errors.New("want an <IRI>, a _:blank or a \"literal\"")
)

// cutNode takes one node from the front of N-Quads text, and gives it its standard spelling.
func cutNode(s string) (node, rest string, err error) {
	switch {
	case strings.HasPrefix(s, "<"):
		address, rest, closed := strings.Cut(s[1:], ">")
		if !closed {
			return "", "", errors.New("an IRI has no closing >")
		}
		address, err = unescape(address)
		return IRI(address), rest, err
	case strings.HasPrefix(s, `"`):
		return cutLiteral(s)
	}
	if node = blankNode.FindString(s); node == "" {
		return "", "", errNoNode
	}
	return node, s[len(node):], nil
}

func cutLiteral(s string) (node, rest string, err error) {
	end := 1
	for ; end < len(s) && s[end] != '"'; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	if end >= len(s) {
		return "", "", errors.New("a literal has no closing quote")
	}
	text, err := unescape(s[1:end])
	if err != nil {
		return "", "", err
	}
	node, rest = Literal(text), s[end+1:]
	if strings.HasPrefix(rest, "^^<") {
		datatype, rest, err := cutNode(rest[2:])
		return node + "^^" + datatype, rest, err
	}
	if strings.HasPrefix(rest, "@") {
		tag := languageTag.FindString(rest)
		return node + tag, rest[len(tag):], nil
	}
	return node, rest, nil
}

func validRDFNode(node string) bool {
	standard, rest, err := cutNode(node)
	if err == nil && node[0] == '_' {
		_, err = nquads.ParseRaw(node + " <p:> <o:> .")
	}
	return err == nil && rest == "" && standard == node
}

// parseQuad returns a statement's subject, predicate, object and label, which may be empty.
func parseQuad(line string) (nodes [4]string, err error) {
	if !utf8.ValidString(line) {
		return nodes, errors.New(textfile.NotText)
	}
	rest := line
	for i, part := range [...]string{"subject", "predicate", "object", "graph label"} {
		if rest = strings.TrimLeft(rest, " \t"); i == 3 && (rest == "" || rest[0] == '.') {
			break
		}
		if nodes[i], rest, err = cutNode(rest); err != nil {
			return nodes, fmt.Errorf("the %s: %w", part, err)
		}
	}
	if !strings.HasPrefix(strings.TrimLeft(rest, " \t"), ".") {
		return nodes, errors.New("the statement doesn't end with a full stop")
	}
	// Every escape is now known to be sound, so the library can judge the grammar.
	_, err = nquads.ParseRaw(line)
	return nodes, err
}

var absoluteIRI = regexp.MustCompile(`^<[a-zA-Z][a-zA-Z0-9+.-]*:`)

// checkStandard finds what N-Quads forbids and the library's grammar lets through.
func checkStandard(nodes [4]string) error {
	for _, node := range nodes {
		if strings.HasPrefix(node, `"`) {
			node = strings.TrimPrefix(node[strings.LastIndexByte(node, '"')+1:], "^^") // the datatype, if it has one
		}
		if strings.HasPrefix(node, "<") && !absoluteIRI.MatchString(node) {
			return fmt.Errorf("%.80s is a relative IRI, and N-Quads needs an absolute one, such as <http://example.com/a>", node)
		}
		if label, blank := strings.CutPrefix(node, "_:"); blank && strings.Contains(label, ":") {
			return fmt.Errorf("the label of the blank node %.80s has a colon, which N-Quads forbids", node)
		}
	}
	return nil
}

// kbd's own nodes and relations are IRIs with these beginnings in N-Quads.
const (
	termIRI     = "<kbd:c/"
	conceptIRI  = "<kbd:concept/"
	relationIRI = "<kbd:r/"
	graphIRI    = "<kbd:graph?"
)

func ownIRI(prefix, name string) string { return prefix + escapeBytes(name, "%%%02X", "%#?[]") + ">" }

// ownName inverts ownIRI. Another spelling of the same name stays an IRI, and so comes out as it came in.
func ownName(prefix, node string) (string, bool) {
	escaped, ok := strings.CutPrefix(node, prefix)
	if !ok {
		return "", false
	}
	name, err := url.PathUnescape(strings.TrimSuffix(escaped, ">"))
	return name, err == nil && name != "" && ownIRI(prefix, name) == node
}

func nodeToRDF(node string) string {
	if term, ok := strings.CutPrefix(node, "/c/"); ok {
		return ownIRI(termIRI, term)
	}
	if _, ok := parseID(node); ok {
		return ownIRI(conceptIRI, node)
	}
	return node
}

func nodeFromRDF(node string) string {
	if term, ok := ownName(termIRI, node); ok {
		return "/c/" + term
	}
	if id, ok := ownName(conceptIRI, node); ok {
		if _, ok := parseID(id); ok {
			return id
		}
	}
	return node
}

// statement spells an edge in N-Quads. Its source, dataset and weight go into
// the graph label, unless it is a plain quad that has a label of its own, or none.
func (e Edge) statement() string {
	predicate, label := string(e.Relation), e.Dataset
	foreign := predicate[0] == '<'
	if !foreign {
		predicate = ownIRI(relationIRI, predicate)
	}
	plainLabel := label == "" || label[0] != '"' && !strings.HasPrefix(label, graphIRI) && validRDFNode(label)
	if !foreign || e.Weight != 1 || !plainLabel {
		label = graphIRI + "source=" + url.QueryEscape(e.Source)
		if e.Dataset != "" {
			label += "&dataset=" + strings.ReplaceAll(url.QueryEscape(e.Dataset), "%2F", "/")
		}
		if e.Weight != 1 {
			label += "&weight=" + url.QueryEscape(strconv.FormatFloat(e.Weight, 'g', -1, 64))
		}
		label += ">"
	}
	if label != "" {
		label += " "
	}
	return escapeControls(nodeToRDF(e.Start)+" "+predicate+" "+nodeToRDF(e.End)+" "+label) + ".\n"
}

// escapeControls rewrites, as both N-Quads and JSON read them, the characters
// that a terminal would obey, and those that some tools take for a line's end.
func escapeControls(line string) string {
	var b strings.Builder
	done := 0
	for i, r := range line {
		if r < ' ' || r > '~' && (unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp)) {
			fmt.Fprintf(&b, `%s\u%04X`, line[done:i], r)
			done = i + utf8.RuneLen(r)
		}
	}
	if done == 0 {
		return line
	}
	return b.String() + line[done:]
}

// parseStatement inverts statement. A plain quad's Source is empty.
func parseStatement(line string, strict bool) (Edge, error) {
	nodes, err := parseQuad(line)
	if err == nil && strict {
		err = checkStandard(nodes)
	}
	if err != nil {
		return Edge{}, err
	}
	e := Edge{Start: nodeFromRDF(nodes[0]), Relation: Relation(nodes[1]), End: nodeFromRDF(nodes[2]), Dataset: nodes[3], Weight: 1}
	if name, ok := ownName(relationIRI, nodes[1]); ok && name[0] != '<' {
		e.Relation = Relation(name)
	}
	query, ok := strings.CutPrefix(nodes[3], graphIRI)
	if !ok {
		return e, nil
	}
	values, err := url.ParseQuery(strings.TrimSuffix(query, ">"))
	if err != nil {
		return e, fmt.Errorf("the graph label: %w", err)
	}
	e.Source, e.Dataset = values.Get("source"), values.Get("dataset")
	if e.Source != "" && !sourceName.MatchString(e.Source) {
		return e, fmt.Errorf("%.80q can't name a source", e.Source)
	}
	if values.Has("weight") {
		if e.Weight, err = strconv.ParseFloat(values.Get("weight"), 64); err != nil {
			return e, fmt.Errorf("the weight %.40q isn't a number", values.Get("weight"))
		}
	}
	return e, nil
}
