package pddl

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/planner"
)

// Export is a task as the text of two files.
type Export struct {
	Domain, Problem []byte
	// Scale is the power of ten by which costs were multiplied, since classical
	// planners take only whole numbers.
	Scale int64
}

// Marshal writes a problem in STRIPS with action costs. Each variable is a predicate
// of its value, and actions have no parameters. The horizon and the errors are those
// of [planner.Problem.Enumerate].
//
// Names are cut down to the letters that PDDL allows, and made distinct.
func Marshal(p *planner.Problem, horizon int64) (Export, error) {
	p, err := p.Enumerate(horizon)
	if err != nil {
		return Export{}, fmt.Errorf("the task can't be written in STRIPS: %w", err)
	}
	w := &writer{Problem: p, divisor: max(p.Unit, 1)}
	for _, a := range p.Actions {
		for a.Cost%w.divisor != 0 {
			w.divisor = max(w.divisor/10, 1)
		}
	}
	scale := max(p.Unit, 1) / w.divisor
	header := "; Written by kbd.\n"
	if scale > 1 {
		header += fmt.Sprintf("; Costs are multiplied by %d, to make them whole numbers.\n", scale)
	}
	w.name()
	return Export{w.domain(header), w.problem(header), scale}, nil
}

type writer struct {
	*planner.Problem
	divisor    int64
	predicates []string
	constants  []string
	atoms      [][]string // By variable and value.
}

// names hands out distinct names.
type names map[string]int

func newNames() names {
	n := names{"and": 1, "not": 1, "either": 1, "object": 1, "number": 1, "define": 1, "domain": 1, "problem": 1, totalCost: 1}
	for keyword := range unsupported {
		n[keyword] = 1
	}
	return n
}

func (n names) of(text, fallback string) string {
	const maxLength = 80
	if strings.HasPrefix(text, "-") {
		text = "minus " + text
	}
	name := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_'
	}), "-")
	if name = name[:min(len(name), maxLength)]; name == "" || name[0] < 'a' {
		name = fallback + name
	}
	unique := name
	for ; n[unique] > 0; unique = name + "--" + strconv.Itoa(n[name]) {
		n[name]++
	}
	n[unique]++
	return unique
}

func (w *writer) name() {
	predicates, constants, constantOf := newNames(), newNames(), map[string]string{}
	for _, v := range w.Variables {
		predicate := predicates.of(v.Name, "variable")
		var atoms []string
		taken := map[string]bool{}
		for _, text := range v.Values {
			// Variables share constants, but two values of one must differ.
			constant := constantOf[text]
			if constant == "" || taken[constant] {
				constant = constants.of(text, "n")
				constantOf[text], w.constants = constant, append(w.constants, constant)
			}
			taken[constant], atoms = true, append(atoms, "("+predicate+" "+constant+")")
		}
		w.predicates, w.atoms = append(w.predicates, predicate), append(w.atoms, atoms)
	}
}

func (w *writer) conjunction(conditions []planner.Condition) string {
	atoms := make([]string, len(conditions))
	for i, c := range conditions {
		atoms[i] = w.atoms[c.Var][c.Min]
	}
	return call("and", atoms)
}

func (w *writer) domain(header string) []byte {
	b := bytes.NewBufferString(header)
	fmt.Fprintf(b, "(define (domain kbd)\n  (:requirements :strips :action-costs)\n  %s\n  (:predicates", call(":constants", w.constants))
	for i, name := range w.predicates {
		fmt.Fprintf(b, "\n    (%s ?value) ; %+q", name, w.Variables[i].Name)
	}
	b.WriteString("\n  )\n  (:functions (total-cost) - number)\n")
	actions := newNames()
	for _, a := range w.Actions {
		fmt.Fprintf(b, "\n  (:action %s ; %+q\n    :parameters ()\n    :precondition %s\n    :effect %s)\n",
			actions.of(a.Name, "step"), a.Name, w.conjunction(a.Needs), call("and", w.effects(a)))
	}
	b.WriteString(")\n")
	return b.Bytes()
}

func (w *writer) effects(a *planner.Action) (list []string) {
	for _, e := range a.Effects {
		atoms := w.atoms[e.Var]
		list = append(list, atoms[e.Value])
		former := atoms
		if i := slices.IndexFunc(a.Needs, func(c planner.Condition) bool { return c.Var == e.Var }); i >= 0 {
			former = atoms[a.Needs[i].Min:][:1]
		}
		for _, atom := range former {
			if atom != atoms[e.Value] {
				list = append(list, "(not "+atom+")")
			}
		}
	}
	return append(list, fmt.Sprintf("(increase (total-cost) %d)", a.Cost/w.divisor))
}

func (w *writer) problem(header string) []byte {
	b := bytes.NewBufferString(header)
	b.WriteString("(define (problem task)\n  (:domain kbd)\n  (:init\n")
	for i, v := range w.Variables {
		fmt.Fprintf(b, "    %s\n", w.atoms[i][v.Start])
	}
	fmt.Fprintf(b, "    (= (total-cost) 0))\n  (:goal %s)\n  (:metric minimize (total-cost)))\n", w.conjunction(w.Goal[0]))
	return b.Bytes()
}
