package model

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/expr-lang/expr/builtin"

	"github.com/kbd/kbd/world"
)

const kitchen = `kbd: 1
units: {stone: 6.35 kg, mana: base, °Ré: {is: 1.25 K, zero: 0 °C}}
attributes: {mass: {unit: kg}, heat: {unit: °C}, n: {}, lid: {states: [shut, ouverté]}}
classes: {pot: {attributes: [mass, heat, n, lid]}, water: {unit: l}}
families: {hot: {class: pot, when: it.heat > 50}}
instances: {café: {class: pot}, a: {class: pot}, matches: {class: pot}, if: {class: pot}}
`

func compilerOf(t testing.TB, more string) *compiler {
	t.Helper()
	file, err := world.Parse("w", []byte(kitchen+more))
	if err != nil {
		t.Fatal(err)
	}
	return compileFile(file)
}

// outcome is an expression's errors, or its value if that is constant, or else "ok".
func outcome(c *compiler, text string) string {
	e := c.exprs.parse(world.Text{Value: text}, scope{})
	switch err := c.problems.Err(); {
	case err != nil:
		return err.Error()
	case e.Op == OpConstant && e.Type == Number:
		return "= " + e.Value.String() + ";"
	}
	return "ok"
}

func TestExpressionsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"cafe\u0301.lid == \"ouverte\u0301\"": "ok",
		"a.mass >\t5\u00a0kg":                 "ok",
		"TRUE && if.n > 1":                    "ok",
		`id("matches").n`:                     "ok",
		"max(1,5)":                            "= 5;",
		"max(1.5,2, 3)":                       "= 3;",
		"min(a.n, 1,5)":                       "looks like a decimal comma",
		"a.mass > 1,500 kg":                   "write a decimal point",
		"1,5 * max(1,2) + 0,25":               "= 3.25;",
		"7 // 2":                              "write floor(a / b)",
		`a.lid == "//"`:                       "unknown state",
		"a.lid == “shut”":                     "write straight quotes",
		"a.n ≥ 2":                             "as a keyboard has them",
		"a.n > 1 AND true":                    "in lower case",
		"MAX(1, 2)":                           `did you mean "max"`,
		"1,5 KG / 1 g":                        "= 1500;",
		"a.mass > 5 MG":                       "MG may be mg or Mg",
		"a.n > 5k":                            "unknown unit",
		"matches.n":                           `write id("matches")`,

		strings.Repeat("(", 64) + "1" + strings.Repeat(")", 64):      "= 1;",
		strings.Repeat("(", 65) + "1" + strings.Repeat(")", 65):      "nested more than 64 deep",
		strings.Repeat("1+", 4999) + "1":                             "= 5000;",
		strings.Repeat("-", 1<<20) + "1":                             "longer than the limit",
		strings.Repeat("(", 40) + "1 km" + strings.Repeat(")^4", 40): "too many units",
	} {
		if got := outcome(compilerOf(t, ""), text); !strings.Contains(got, want) {
			t.Errorf("%.40s: got %.200s, want %s", text, got, want)
		}
	}
}

func TestQuantitiesAsPeopleTypeThem(t *testing.T) {
	m := compilerOf(t, "").m
	for text, want := range map[string]string{
		"1.5 kg": "1.5 <nil>", "1500\u202fg": "1.5 <nil>", "1 stone": "6.35 <nil>",
		"1,5 kg": "1.5 <nil>", "0,125": "0.125 <nil>", "1,500 kg": "write a decimal point", "5 MG": "may be mg or Mg", "1.000,5": "write a decimal point", "−5": "the - of a keyboard", "5 KG": "5 <nil>",
	} {
		if got := fmt.Sprintln(m.ParseQuantity(text, m.Unit("kg"))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if v, err := m.ParseQuantity("8 °Re\u0301", m.Unit("°C")); v != 10*One || err != nil {
		t.Errorf("got %v and %v", v, err)
	}
	for text, want := range map[string]string{"1.5\u00a0min": "1m30s <nil>", "1,5 s": "1.5s <nil>", "1,500 s": "write a decimal point", "90S": "1m30s <nil>", "1Ms": "is not a time", "5mins": "is not a time"} {
		if got := fmt.Sprintln(parseDuration(text, 0)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	file, _ := world.Parse("w", []byte("kbd: 1\nattributes: {load: {unit: MG}}"))
	if _, problems := Compile(file); !strings.Contains(problems.Error(), "warning: MG is not the unit mg") {
		t.Error(problems)
	}
}

// Names come from commands and flags too, which no reader of files has composed.
func TestNamesAreFoundInEitherUnicodeForm(t *testing.T) {
	c := compilerOf(t, "")
	lid := c.m.Attributes.Get("lid")
	if c.m.Instances.Get("cafe\u0301") == nil || c.m.Relation("de\u0301cor") != c.m.Relation("décor") ||
		c.m.ParseValue(lid, world.Text{Value: "ouverte\u0301"}, &c.problems) != lid.Values[1] {
		t.Errorf("a decomposed name is another: %v", c.problems)
	}
}

// A function that a later release or a later parser brings can't take a name from a file.
func TestAPredicateMayHaveAnyFunctionsName(t *testing.T) {
	for _, name := range slices.Concat(slices.Collect(maps.Keys(functions)), builtin.Names) {
		c := compilerOf(t, fmt.Sprintf("predicates: {%s: it.n > judge.n}", name))
		if _, hides := functions[name]; hides != strings.Contains(c.problems.Error(), "hides the function") {
			t.Errorf("%s: %v", name, c.problems)
		}
		if e := c.exprs.parse(world.Text{Value: name + "(a, café)"}, scope{}); e.Op != OpGt || c.problems.Err() != nil {
			t.Errorf("%s: %v", name, c.problems)
		}
	}
}

// A file's unit of an unknown name is a category of its own, which a new built-in unit would change.
func TestTheBuiltInUnitsAreClosed(t *testing.T) {
	if len(builtinNames) != 182 || len(compound) != 10 {
		t.Errorf("there are %d units and %d compound categories; new ones need a new version of the format", len(builtinNames), len(compound))
	}
}

func TestDefinitionsCannotBlowUp(t *testing.T) {
	chain := func(format string, length int) (text string) {
		for i := range length {
			text += "  " + strings.NewReplacer("THIS", "p"+strconv.Itoa(i), "NEXT", "p"+strconv.Itoa(i+1)).Replace(format) + "\n"
		}
		return text
	}
	for more, want := range map[string]string{
		chain("THIS: NEXT(it"+strings.Repeat(" ?? it", 40)+")", 7) + "  p7: it.n > 0":    "more than 100 terms",
		chain("THIS: NEXT(it)"+strings.Repeat(" || NEXT(it)", 14), 7) + "  p7: it.n > 0": "more than the limit of 10000 terms",
		chain("THIS: NEXT(it)", 1) + "  p1: p0(it)":                                      "by way of itself",
	} {
		if got := compilerOf(t, "predicates:\n"+more).problems.Error(); !strings.Contains(got, want) {
			t.Errorf("got %.300s, want %s", got, want)
		}
	}
	file, _ := world.Parse("w", []byte("kbd: 1\nunits:\n  a: 1e300 m\n  b: 1e300 a\n  c: 1e300 b"))
	if _, problems := Compile(file); !strings.Contains(problems.Error(), "too many digits") {
		t.Error(problems)
	}
}

// An expression has a type or an error, and its effects on later ones are none.
func FuzzExpression(f *testing.F) {
	for _, text := range []string{
		`a.mass + 2 stone > 5 lb && !(café.lid == "shut")`, `any("hot", heavy(it, a)) or count("pot", it.n ^ 2 > 1) == 2`,
		`amount(a, "water") / 2 l/s * 3 min`, `(nearest(a, "pot", 3 ft) ?? id("matches")).heat - 8 °Ré`, `max(1e-3, -sqrt(4 m²), 0.5)`,
	} {
		f.Add(text)
	}
	base := compilerOf(f, "predicates: {heavy: it.mass > judge.mass}")
	f.Fuzz(func(t *testing.T, text string) {
		c := newCompiler(base.m)
		if e := c.exprs.parse(world.Text{Value: text}, scope{}); e.Type == invalid && c.problems.Err() == nil {
			t.Error("it is invalid, and nothing says why")
		}
		c.effects.assignment(world.Text{Value: text}, scope{})
	})
}

// What is read is in range, agrees with strconv, and reads back as it is written.
func FuzzQuantity(f *testing.F) {
	for _, text := range []string{"1.5", "-1e-6", "5 Mg", "20 °F", "3 kJ/kg/K", "90s", "1.5 min", "1,5 kg"} {
		f.Add(text, "kg")
	}
	m := compilerOf(f, "").m
	f.Fuzz(func(t *testing.T, text, unit string) {
		if v, err := m.ParseQuantity(text, m.Unit(unit)); err == nil {
			if again, err := ParseNumber(v.String()); again != v || err != nil {
				t.Errorf("%v reads back as %v: %v", v, again, err)
			}
			if want, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(want-v.Float()) > 1e-6+math.Abs(want)*1e-15 {
				t.Errorf("got %v, want %v", v, want)
			}
		}
		if d, err := parseDuration(text, time.Minute); err == nil {
			seconds, err := m.ParseQuantity(text, Second)
			// The number is rounded to millionths before its unit is applied, here and not there.
			if d < 0 || d > maxDuration || err == nil && (d-time.Duration(seconds)*time.Microsecond).Abs() > 50*time.Millisecond {
				t.Errorf("it is %v as a time, and %v s as a quantity", d, seconds)
			}
		}
	})
}
