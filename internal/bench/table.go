package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/internal/bench/figure"
)

// values holds what has been measured, by the benchmark's name.
type values map[string]figure.Values

type table struct {
	title   string
	columns []string
}

// judged is the columns of a table that has targets.
var judged = []string{"What", "Figure", "Baseline", "Target", "Holds"}

// A row is known in the page by its first cell. In the others, {unit} stands for a value of the
// benchmark that the row is from, {Name unit} for one of another, and {unit*1000} for a multiple.
type row struct {
	table  *table
	from   string
	cells  []string
	limits []limit
}

// A limit is a bound on one value.
type limit struct {
	key, text   string
	least, most float64
	// rough is for a target of "about" so much, which a value within a fifth of it nearly meets.
	rough bool
}

func atMost(key string, bound float64, unit string) limit {
	return limit{key: key, text: "at most " + number(bound, 15) + unit, least: math.Inf(-1), most: bound}
}

func atLeast(key string, bound float64, unit string) limit {
	return limit{key: key, text: "at least " + number(bound, 15) + unit, least: bound, most: math.Inf(1)}
}

func none(key, text string) limit { return limit{key: key, text: text} }

func about(l limit) limit {
	l.text, l.rough = strings.NewReplacer("most ", "most about ", "least ", "least about ").Replace(l.text), true
	return l
}

// The verdicts, from best to worst.
var verdicts = []string{"Yes", "Nearly", "**No**"}

func (l limit) verdict(v float64) int {
	switch {
	case v >= l.least && v <= l.most:
		return 0
	case l.rough && v >= l.least*0.8 && v <= l.most*1.2:
		return 1
	}
	return 2
}

func (r row) target() string {
	var texts []string
	for _, l := range r.limits {
		texts = append(texts, l.text)
	}
	text := strings.Join(texts, "; ")
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// A line is a row with its figures filled in.
type line struct {
	table  *table
	cells  []string
	missed bool
}

var placeholder = regexp.MustCompile(`\{[^}]+\}`)

func (r row) fill(measured values) (l line, err error) {
	value := func(key string) float64 {
		key, scale, _ := strings.Cut(key, "*")
		name, unit, other := strings.Cut(key, " ")
		if !other {
			name, unit = r.from, key
		}
		v, found := measured[name][unit]
		if !found || math.IsNaN(v) || math.IsInf(v, 0) {
			err = fmt.Errorf("%s gave no figure of %s, for the row %q", name, unit, r.cells[0])
		}
		if factor, noScale := strconv.ParseFloat(scale, 64); noScale == nil {
			v *= factor
		}
		return v
	}
	l.table = r.table
	for _, cell := range r.cells {
		l.cells = append(l.cells, placeholder.ReplaceAllStringFunc(cell, func(key string) string { return number(value(key[1:len(key)-1]), 3) }))
	}
	if slices.Equal(r.table.columns, judged) {
		worst, holds := 0, ""
		for _, limit := range r.limits {
			worst = max(worst, limit.verdict(value(limit.key)))
			holds = verdicts[worst]
		}
		l.cells, l.missed = append(l.cells, r.target(), holds), worst == len(verdicts)-1
	}
	return l, err
}

// number writes whole numbers in full, and others with so many significant digits.
func number(v float64, digits int) string {
	switch size := math.Abs(v); {
	case v != math.Trunc(v) && digits > 9:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case v != math.Trunc(v) && size < 100:
		return strconv.FormatFloat(v, 'f', digits-1-int(math.Floor(math.Log10(size))), 64)
	}
	text := strconv.FormatFloat(v, 'f', 0, 64)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func tableRow(cells []string) string {
	text := "|"
	for _, cell := range cells {
		text += strings.TrimRight(" "+cell, " ") + " |"
	}
	return text
}

// findRow gives the index of the one line of a page that starts with a cell.
func findRow(text []string, first string) (int, error) {
	starts := func(l string) bool { return strings.HasPrefix(l, "| "+first+" |") }
	i := slices.IndexFunc(text, starts)
	if i < 0 || slices.ContainsFunc(text[i+1:], starts) {
		return 0, fmt.Errorf("%s has to have exactly one row %q", page, first)
	}
	return i, nil
}

// rewrite changes nothing of a page but the given rows.
func rewrite(page string, lines []line) (string, error) {
	text := strings.SplitAfter(page, "\n")
	for _, l := range lines {
		i, err := findRow(text, l.cells[0])
		if err != nil {
			return "", err
		}
		text[i] = tableRow(l.cells) + text[i][len(strings.TrimRight(text[i], "\r\n")):]
	}
	return strings.Join(text, ""), nil
}

func rewriteFile(path string, lines []line) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := rewrite(string(old), lines)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}
