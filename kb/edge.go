package kb

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Edge is one statement of one source. Its ends are nodes, of five kinds:
//
//	chair.n.01            a concept, by its id
//	/c/en/chair/n         a term, with or without a sense; see [Term] and [SplitTerm]
//	"a seat"              a literal, spelled as in N-Quads; see [Literal]
//	<http://example.com>  an IRI; see [IRI]
//	_:b1                  a blank node
type Edge struct {
	Start    string
	Relation Relation
	End      string
	// Source names the source that holds the edge, such as "conceptnet".
	Source string
	// Dataset says where in that source it came from: ConceptNet's dataset, the
	// graph label of a quad, or the file and line of a fact. It may be empty.
	Dataset string
	// Weight is the source's confidence, and 1 where it states none.
	Weight float64
}

// A Query selects edges. An empty field selects everything.
type Query struct {
	// Start and End are nodes. A term also matches its senses, and a plain word
	// or phrase stands for its English term.
	Start, End string
	// Relations admits an edge with any of these.
	Relations []Relation
	// Source admits only that source's edges.
	Source string
	// After is the [Edge.Cursor] of the last edge of the page before.
	After string
	// Limit is the most edges to return.
	Limit int
}

// ErrBadCursor is returned for a [Query.After] that no edge gave.
var ErrBadCursor = errors.New("not a cursor from an earlier page")

// Cursor returns the value of [Query.After] that continues a query after e.
// It marks a place in the order, so it outlives an import.
func (e Edge) Cursor() string {
	fields := []string{e.Start, string(e.Relation), e.End, e.Source, e.Dataset, strconv.FormatFloat(e.Weight, 'g', -1, 64)}
	return base64.RawURLEncoding.EncodeToString([]byte(strings.Join(fields, "\x00")))
}

func parseCursor(cursor string) (Edge, error) {
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if f := strings.Split(string(raw), "\x00"); err == nil && len(f) == 6 {
		if weight, err := strconv.ParseFloat(f[5], 64); err == nil {
			return Edge{f[0], Relation(f[1]), f[2], f[3], f[4], weight}, nil
		}
	}
	return Edge{}, fmt.Errorf("%.40q is %w", cursor, ErrBadCursor)
}

// A side is the end of its edges that an index is sorted by.
type side byte

const (
	byStart side = 's'
	byEnd   side = 'e'
)

func (s side) ends(e *Edge) (near, far string) {
	if s == byEnd {
		return e.End, e.Start
	}
	return e.Start, e.End
}

// compare is the order of one source's edges in an index.
func (s side) compare(a, b Edge) int {
	nearA, farA := s.ends(&a)
	nearB, farB := s.ends(&b)
	stemA, restA := splitNode(nearA)
	stemB, restB := splitNode(nearB)
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(a.Relation, b.Relation), cmp.Compare(restA, restB),
		cmp.Compare(farA, farB), cmp.Compare(a.Dataset, b.Dataset), cmp.Compare(a.Weight, b.Weight))
}

// A scan is the range of an index that a query has to look at.
type scan struct {
	side      side
	stem      string
	onward    bool // every later stem too
	relations []Relation
}

func (s *scan) wants(r Relation) bool {
	return len(s.relations) == 0 || slices.Contains(s.relations, r)
}

func (s *scan) covers(stem string) bool {
	return stem == s.stem || s.onward && stem > s.stem
}

// A layer holds one source's edges.
type layer interface {
	// scan yields the edges that s asks for, in its side's order, until yield
	// returns false. It leaves their Source empty.
	scan(s scan, yield func(Edge) bool) error
	describe() Source
}
