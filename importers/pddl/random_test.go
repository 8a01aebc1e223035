package pddl

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/planner"
)

var seeds = flag.Uint64("seeds", 400, "how many random tasks to compare with exhaustive search")

// A toy is a task over the objects a and b, whose actions have the parameters ?x
// and ?y. It is written as PDDL, and also searched by brute force.
type toy struct {
	actions    []toyAction
	init, goal []string
}

type toyAction struct {
	needs, effects []string // Such as "p ?x", or "!p ?x" for its negation.
	cost           int64
}

var toyAtoms = []string{"o", "p a", "p b", "q a", "q b", "r a a", "r a b", "r b a", "r b b", "s a", "s b"}

func randomToy(r *rand.Rand) (y toy) {
	atom := func(predicates string, terms ...string) string {
		text := string(predicates[r.IntN(len(predicates))])
		for range map[string]int{"p": 1, "q": 1, "s": 1, "r": 2, "=": 2}[text] {
			text += " " + terms[r.IntN(len(terms))]
		}
		return text
	}
	sign := func(odds int) string { return []string{"!", ""}[min(r.IntN(odds), 1)] }
	terms := []string{"?x", "?x", "?y", "?y", "a"}
	for range 3 + r.IntN(4) {
		// Most trade one atom for another, which is what makes groups.
		used := atom("opqr", terms...)
		a := toyAction{[]string{used}, []string{"!" + used, atom("opqr", terms...)}, r.Int64N(4)}
		for range r.IntN(2) {
			a.needs = append(a.needs, sign(3)+atom("opqrs=", terms...))
		}
		for range r.IntN(5) / 3 {
			a.effects = append(a.effects, sign(2)+atom("opqr", terms...))
		}
		a.needs = a.needs[r.IntN(10)/9:]
		y.actions = append(y.actions, a)
	}
	for range 1 + r.IntN(4) {
		y.init = append(y.init, atom("opqrs", "a", "b"))
	}
	for range 1 + r.IntN(2) {
		y.goal = append(y.goal, sign(5)+atom("opqr", "a", "b"))
	}
	return y
}

func spellAll(literals []string) (text string) {
	for _, l := range literals {
		if atom, negated := strings.CutPrefix(l, "!"); negated {
			l = "not (" + atom + ")"
		}
		text += " (" + l + ")"
	}
	return text
}

func (y toy) files() (domain, problem string) {
	domain = "(define (domain toy) (:constants a) (:predicates (o) (p ?x) (q ?x) (r ?x ?y) (s ?x))"
	for i, a := range y.actions {
		domain += fmt.Sprintf("\n(:action a%d :parameters (?x ?y) :precondition (and%s) :effect (and%s (increase (total-cost) %d)))",
			i, spellAll(a.needs), spellAll(a.effects), a.cost)
	}
	return domain + ")", fmt.Sprintf("(define (problem toy) (:domain toy) (:objects b) (:init%s) (:goal (and%s)) (:metric minimize (total-cost)))",
		spellAll(y.init), spellAll(y.goal))
}

// masks gives a bit for each atom that is said to be true, and for each said to be
// false. The two bits after the atoms' are always true and always false.
func masks(literals []string, x, y string) (yes, no uint) {
	for _, l := range literals {
		atom, negated := strings.CutPrefix(strings.ReplaceAll(strings.ReplaceAll(l, "?x", x), "?y", y), "!")
		bit := slices.Index(toyAtoms, atom)
		if atom == "= a a" || atom == "= b b" {
			bit = len(toyAtoms)
		} else if bit < 0 {
			bit = len(toyAtoms) + 1
		}
		if negated {
			no |= 1 << bit
		} else {
			yes |= 1 << bit
		}
	}
	return yes, no
}

func (y toy) cheapest() int64 {
	start, _ := masks(append(y.init, "= a a"), "", "")
	costs, best := map[uint]int64{start: 0}, planner.Never
	for todo := []uint{start}; len(todo) > 0; todo = todo[1:] {
		s := todo[0]
		if yes, no := masks(y.goal, "", ""); s&yes == yes && s&no == 0 {
			best = min(best, costs[s])
		}
		for _, a := range y.actions {
			for _, args := range []string{"aa", "ab", "ba", "bb"} {
				if yes, no := masks(a.needs, args[:1], args[1:]); s&yes != yes || s&no != 0 {
					continue
				}
				adds, erases := masks(a.effects, args[:1], args[1:])
				if old, seen := costs[s&^erases|adds]; !seen || costs[s]+a.cost < old {
					costs[s&^erases|adds], todo = costs[s]+a.cost, append(todo, s&^erases|adds)
				}
			}
		}
	}
	return best
}

func TestReadingAndWritingAgreeWithExhaustiveSearch(t *testing.T) {
	var solved, grouped uint64
	for seed := range *seeds {
		y := randomToy(rand.New(rand.NewPCG(seed, 0)))
		want := y.cheapest()
		domain, problem := y.files()
		for round := range 2 {
			p, got := solve(t, domain, problem)
			if got.Optimal != (want < planner.Never) || got.Found && got.Cost != want {
				t.Fatalf("seed %d: got %+v, and the cheapest costs %d in\n%s\n%s", seed, got, want, domain, problem)
			}
			if round == 0 && len(got.Steps) > 0 {
				solved++
			}
			if round == 0 && slices.ContainsFunc(p.Variables, func(v planner.Variable) bool { return v.Max > 1 }) {
				grouped++
			}
			x, err := Marshal(p, planner.Never)
			if err != nil {
				t.Fatal(err)
			}
			domain, problem = string(x.Domain), string(x.Problem)
		}
	}
	if min(solved, grouped) < *seeds/8 {
		t.Errorf("only %d tasks took steps, and %d had groups", solved, grouped)
	}
}
