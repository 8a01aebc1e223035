package gamexml

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/importers/internal/xmltree"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// reader notes which elements have been understood, so that the rest can be listed.
type reader struct {
	problems world.Problems
	seen     map[*xmltree.Element]bool
	valued   map[*xmltree.Element]bool // Those whose text was read.
}

func warnf(problems *world.Problems, pos world.Pos, format string, args ...any) {
	*problems = append(*problems, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}

// all finds the children of a name. The model's own tools write names in either case.
func (r *reader) all(e *xmltree.Element, name string) (list []*xmltree.Element) {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if strings.EqualFold(child.Name, name) {
			list, r.seen[child] = append(list, child), true
		}
	}
	return list
}

// one finds the only child of a name, or nil.
func (r *reader) one(e *xmltree.Element, name string) *xmltree.Element {
	list := r.all(e, name)
	if len(list) == 0 {
		return nil
	}
	for _, again := range list[1:] {
		r.problems.Addf(again.Pos, "<%s> is given twice in <%s>; the first is on line %d", again.Name, e.Name, list[0].Pos.Line)
	}
	return list[0]
}

// optional gives the text of a child, which is absent if there is none.
func (r *reader) optional(e *xmltree.Element, name string) world.Text {
	child := r.one(e, name)
	if child == nil {
		return world.Text{}
	}
	if r.valued[child] = true; child.Text == "" {
		r.problems.Addf(child.Pos, "<%s> has no value", child.Name)
	}
	return world.Text{Value: norm.NFC.String(strings.Join(strings.Fields(child.Text), " ")), Pos: child.Pos}
}

func (r *reader) required(e *xmltree.Element, name string) world.Text {
	t := r.optional(e, name)
	if t.Pos.Line == 0 {
		r.problems.Addf(e.Pos, "<%s> needs <%s>", e.Name, name)
	}
	return t
}

const maxNumber = 1e9

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

// number reads a number, which is 0 if it is absent or wrong.
func (r *reader) number(t world.Text) float64 {
	t.Value = textfile.DecimalPoint(t.Value)
	v, err := strconv.ParseFloat(t.Value, 64)
	switch {
	case !t.IsSet():
	case decimal.MatchString(strings.Replace(t.Value, ",", ".", 1)) && err != nil && strings.Contains(t.Value, ","):
		r.problems.Addf(t.Pos, "%q is not a number; write a decimal point, and no comma", t.Value)
	case !decimal.MatchString(t.Value):
		r.problems.Addf(t.Pos, "%.40q is not a number", t.Value)
	case math.Abs(v) > maxNumber || v != 0 && math.Abs(v) < 1e-6:
		r.problems.Addf(t.Pos, "%.40s is out of range: a number is 0, or from 0.000001 to 10⁹ either side of it", t.Value)
	default:
		return v
	}
	return 0
}

// integer reads a whole number that is lo or more.
func (r *reader) integer(t world.Text, lo float64) float64 {
	before := len(r.problems)
	v := r.number(t)
	if t.IsSet() && len(r.problems) == before && (v < lo || v != math.Trunc(v)) {
		r.problems.Addf(t.Pos, "this is a whole number of %v or more, not %s", lo, t.Value)
	}
	return v
}

// format writes a number to a millionth, as worlds keep it.
func format(v float64) string {
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', 6, 64), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}

// reportRest warns of whatever was not understood in an element that was.
func (r *reader) reportRest(e *xmltree.Element) {
	for _, a := range e.Attributes {
		warnf(&r.problems, e.Pos, "the attribute %s of <%s> is not understood, and is left out", a.Name.Local, e.Name)
	}
	if e.Text != "" && !r.valued[e] {
		warnf(&r.problems, e.Pos, "the text %.40q in <%s> is not understood, and is left out", e.Text, e.Name)
	}
	for _, child := range e.Children {
		if r.seen[child] {
			r.reportRest(child)
		} else {
			warnf(&r.problems, child.Pos, "<%s> in <%s> is not understood, and is left out", child.Name, e.Name)
		}
	}
}
