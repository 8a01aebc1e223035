package model

import (
	"fmt"
	"testing"

	"github.com/kbd/kbd/world"
)

func TestWhatAGoalTellsBeforeItIsEvaluated(t *testing.T) {
	goal := func(when, priority string) (*Model, *Goal) {
		file, err := world.Parse("w", fmt.Appendf(nil, `kbd: 1
attributes: {heat: {min: -20, max: 100}}
classes: {pot: {attributes: [heat]}, cook: {}}
goals: {stir: {for: {p: pot}, when: '%s', want: p.heat > 0, priority: '%s'}}`, when, priority))
		if err != nil {
			t.Fatal(err)
		}
		m, problems := Compile(file)
		if m == nil {
			t.Fatal(problems)
		}
		return m, m.Goals.Get("stir")
	}
	for priority, want := range map[string]string{"50 + p.heat / 10": "48 60", "10 - 2 * p.heat": "-190 50", "min(p.heat, 5)": "-20 5"} {
		_, g := goal("true", priority)
		if got := fmt.Sprint(g.Priority.Range()); got != want {
			t.Errorf("%s ranges over %s, want %s", priority, got, want)
		}
	}
	if _, g := goal("true", "1 / p.heat"); fmt.Sprint(g.Priority.Range()) != fmt.Sprint(-Limit, Limit) {
		t.Error("a quotient by what may be 0 has a bound")
	}
	for when, want := range map[string]bool{
		"p.heat > 0 && distance(actor, p) < 3": true, "!(distance(p, actor) > 3)": true,
		"p.heat > 0 || distance(actor, p) < 3": false, "distance(actor, p) > 3": false, "distance(actor, p) < p.heat": false,
	} {
		if _, g := goal(when, "0"); (BoundOf(g.When, FirstBound, true).Centre != nil) != want {
			t.Errorf("that %s has a bound should be %v", when, want)
		}
	}
	for when, want := range map[string]bool{
		`p.heat > 0 && is(actor, "pot")`: true, `!is(actor, "cook")`: true, `p.heat > 0 || is(actor, "pot")`: false, `is(p, "cook")`: false,
	} {
		if m, g := goal(when, "0"); g.When.IsFalseFor(&[Roles]*Class{Actor: m.Classes.Get("cook")}) != want {
			t.Errorf("that %s is false for a cook should be %v", when, want)
		}
	}
}
