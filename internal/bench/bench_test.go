package main

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/bench/figure"
)

func TestThePageHasEveryRowWithItsTarget(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("..", "..", page))
	if err != nil {
		t.Fatal(err)
	}
	text, seen := strings.Split(string(data), "\n"), map[string]bool{}
	check := func(in *table, first, want string) {
		i, err := findRow(text, first)
		if err != nil || seen[first] {
			t.Errorf("%q: declared twice, or %v", first, err)
			return
		}
		if seen[first] = true; !strings.Contains(text[i], want) {
			t.Errorf("%s\nlacks %s", text[i], want)
		}
		for !strings.HasPrefix(text[i], "|---") {
			i--
		}
		if text[i-1] != tableRow(in.columns) || !slices.Contains(tables, in) {
			t.Errorf("%q stands under %s", first, text[i-1])
		}
	}
	for _, m := range measurements {
		where := m.whereLine("")
		check(whereTable, where.cells[0], tableRow(where.cells[:2]))
		for _, r := range m.rows {
			check(r.table, r.cells[0], tableRow([]string{r.target()})[1:])
		}
	}
	for i, l := range text {
		first, _, _ := strings.Cut(strings.TrimPrefix(l, "| "), " |")
		if strings.HasPrefix(l, "| ") && !strings.HasPrefix(text[i+1], "|---") && !strings.HasPrefix(first, "`-") && !seen[first] {
			t.Errorf("nothing measures the row %q", first)
		}
	}
}

func TestOnlyMeasuredRowsAreRewritten(t *testing.T) {
	m := measurement{
		name: "some",
		run: func(s *session) {
			s.values = figure.Read("goos: linux\nBenchmarkTick/4.3-fold-2 \t 100\t 0.06812 ms\t 4.6 ratio\nBenchmarkSize 1\t12345.6 B\nBenchmarkOdd 1\tNaN ms\nPASS\n")
		},
		rows: []row{
			engineTable.row("Tick/4.3-fold", "Tick", "{ms*1000} µs, {ratio} times", "{Size B} bytes", times(4)),
			engineTable.row("Tick/4.3-fold", "Tick, roughly", "{ms}", "", about(times(4)), atLeast("Size B", 10_000, " bytes")),
			engineTable.row("Size", "Size", "{B}", ""),
			engineTable.row("Gone", "Gone", "{ms}", ""),
			engineTable.row("Odd", "Odd", "{ms}", ""),
		},
	}
	lines, err := (&session{ctx: t.Context()}).measure(m, "this machine")
	if err == nil || !strings.Contains(err.Error(), `"Gone"`) || !strings.Contains(err.Error(), `"Odd"`) {
		t.Errorf("rows without figures gave %v", err)
	}
	const rest = "| Gone | old |\n| Odd | old |\n| `some` | | that machine |\n"
	got, err := rewrite("Tick\n| Tick | old |\r\n| Tick, roughly | old |\n| Size | old |\n"+rest, lines)
	if want := "Tick\n| Tick | 68.1 µs, 4.60 times | 12,346 bytes | At most 4 times | **No** |\r\n" +
		"| Tick, roughly | 0.0681 | | At most about 4 times; at least 10,000 bytes | Nearly |\n| Size | 12,346 | | | |\n" + rest; got != want || err != nil {
		t.Errorf("got %v and\n%s", err, got)
	}
	if err := printTables(io.Discard, lines); err == nil || !strings.HasSuffix(err.Error(), ":\n  Tick") {
		t.Errorf("the misses are %v", err)
	}
	if _, err := rewrite(rest, lines); err == nil {
		t.Error("a page without the rows was rewritten")
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		limit
		value float64
		want  string
	}{
		{times(3), 3, "Yes"}, {times(3), 3.01, "**No**"}, {about(times(10)), 11.9, "Nearly"}, {about(times(10)), 12.1, "**No**"},
		{atLeast("", 0.5, ""), 0.499, "**No**"}, {about(atLeast("", 100, "")), 81, "Nearly"}, {about(atLeast("", 100, "")), 79, "**No**"},
		{none("", "none"), 0, "Yes"}, {none("", "none"), 1, "**No**"},
	} {
		if got := verdicts[c.verdict(c.value)]; got != c.want {
			t.Errorf("%v against %q: %s", c.value, c.text, got)
		}
	}
}

func TestTallyCountsWholeTests(t *testing.T) {
	got, log := tally(`{"Action":"output","Test":"TestA","Output":"hello\n"}
{"Action":"fail","Test":"TestA/part"}
{"Action":"fail","Test":"TestA"}
{"Action":"pass","Test":"TestB"}
{"Action":"skip","Test":"TestC"}
{"Action":"fail"}`)
	if !reflect.DeepEqual(got, figure.Values{"passed": 1, "failed": 1, "skipped": 1}) || log != "hello\n" {
		t.Error(got, log)
	}
}

func TestScoresOfLabelledNames(t *testing.T) {
	answers := map[string]answer{
		"chair": {Concept: concept{"chair.n.01"}, Affordances: []verb{{Action: "sit", Suggested: true}, {Action: "eat", Suggested: true}}},
		"bat":   {Concept: concept{"bat.n.01"}, Affordances: []verb{{Action: "sit"}}},
	}
	for text, want := range map[string]float64{
		"\ufeffname\taffordance\tlabel\r\nchair\tsit\t1\r\nchair\teat\t0\r\nbat\tsit\t0\r\n": 2.0 / 3,
		"name\tsynset\nchair\tchair.n.01\nchair\tchair.n.02\nbat\tbat.n.05\n":                0.5,
	} {
		column, rows, err := readLabels(text)
		if got, names := scoreOf(compare(column, rows, answers), "whole", column == "synset"); err != nil || got != want || names != 2 {
			t.Errorf("%q: %v of %v names, and %v", text, got, names, err)
		}
	}
	for _, text := range []string{"", "name synset\n", "name\tgoal\tlabel\ncook\tcook\tyes\n", "name\tsynset\nchair\n"} {
		if _, _, err := readLabels(text); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}
